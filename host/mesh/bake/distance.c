// Searching the tree is quick near the surface, but slow far from it, where many triangles are
// almost equally near. So only a band is searched. The samples along the boundary become sites, and
// a site's foot is its nearest point on the surface. The feet are then propagated along x, y and z
// by the lower envelope of parabolas (Felzenszwalb and Huttenlocher, "Distance Transforms of
// Sampled Functions", 2012).
#include "mesh/bake/lattice.h"

#include <stdlib.h>

#define NO_SITE UINT32_MAX
#define BAND 4.0   // spacings
#define BURIED 0.5 // spacings; a triangle this much nearer than any foot is inside a solid

typedef struct {
    float at[3];
    uint32_t triangle; // the caps' are numbered after the surface's
} Foot;

typedef struct {
    const Bvh *surface, *caps;
    Foot *feet;      // by sample, where it is a site
    uint32_t *sites; // by sample: the site with the nearest foot so far
} Measurer;

// One of the six next to a sample, or the sample itself where the lattice ends.
static size_t neighbor_of(const Lattice *lattice, size_t sample, Point point, int side) {
    int axis = side / 2;
    if (side % 2) {
        return point.at[axis] + 1 < lattice->size[axis] ? sample + lattice->stride[axis] : sample;
    }
    return point.at[axis] > 0 ? sample - lattice->stride[axis] : sample;
}

static bool lines_boundary(const Lattice *lattice, size_t sample, Point point) {
    int differences = 0;
    for (int side = 0; side < 6; side++) {
        differences |=
            lattice->marks[sample] ^ lattice->marks[neighbor_of(lattice, sample, point, side)];
    }
    return (differences & MARK_INSIDE) != 0;
}

static void search_line(const Line *line, const void *context) {
    const Measurer *measurer = context;
    const Lattice *lattice = line->lattice;
    const Triangles *surface = &measurer->surface->triangles;
    for (uint32_t i = 0; i < line->count; i++) {
        size_t sample = line_sample(line, i);
        Point point = line_point(line, i);
        Closest closest = {.gap_squared = BAND * BAND};
        bvh_approach(measurer->surface, point, &closest);
        const Triangle *on_surface = closest.triangle;
        bvh_approach(measurer->caps, point, &closest);
        lattice->values[sample] = closest.triangle ? (float)sqrt(closest.gap_squared) : HUGE_VALF;
        measurer->sites[sample] = NO_SITE;
        // Only samples in water become sites. Otherwise the way out of a solid could lead to a face
        // that is buried in it.
        if (closest.triangle && !(lattice->marks[sample] & MARK_INSIDE) &&
            (closest.gap_squared <= 1 || lines_boundary(lattice, sample, point))) {
            measurer->sites[sample] = (uint32_t)sample;
            point_store(measurer->feet[sample].at, closest.foot);
            measurer->feet[sample].triangle =
                closest.triangle == on_surface
                    ? (uint32_t)(on_surface - surface->items)
                    : (uint32_t)(closest.triangle - measurer->caps->triangles.items) +
                          surface->count;
        }
    }
}

// The squared distance from a foot to the point t of a line is t * t - 2 * t * along + base.
typedef struct {
    double along, base;
    double from; // the t from which it is the lowest
    uint32_t site;
} Parabola;

// A foot is within the band of its site, so feet arrive nearly sorted and insertion sort is quick.
static uint32_t gather(const Line *line, const Measurer *measurer, Parabola *parabolas) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < line->count; i++) {
        uint32_t site = measurer->sites[line_sample(line, i)];
        if (site == NO_SITE) {
            continue;
        }
        Point foot = point_from(measurer->feet[site].at);
        uint32_t slot = count++;
        for (; slot > 0 && parabolas[slot - 1].along > foot.at[line->axis]; slot--) {
            parabolas[slot] = parabolas[slot - 1];
        }
        parabolas[slot] =
            (Parabola){foot.at[line->axis], point_gap_squared(foot, line->start), -HUGE_VAL, site};
    }
    return count;
}

// The t from which `later` lies below `earlier`.
static double overtakes(const Parabola *earlier, const Parabola *later) {
    if (later->along == earlier->along) {
        return later->base < earlier->base ? -HUGE_VAL : HUGE_VAL;
    }
    return (later->base - earlier->base) / (2 * (later->along - earlier->along));
}

// Keeps the parabolas of the lower envelope, and returns their count.
static uint32_t keep_lowest(Parabola *parabolas, uint32_t count) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        Parabola next = parabolas[i];
        for (; kept > 0; kept--) {
            double from = overtakes(&parabolas[kept - 1], &next);
            if (from > parabolas[kept - 1].from) {
                next.from = from;
                break;
            }
        }
        parabolas[kept++] = next;
    }
    return kept;
}

static void spread_line(const Line *line, const void *context) {
    const Measurer *measurer = context;
    Parabola *parabolas = line->scratch;
    uint32_t count = keep_lowest(parabolas, gather(line, measurer, parabolas));
    uint32_t lowest = 0;
    for (uint32_t i = 0; count > 0 && i < line->count; i++) {
        while (lowest + 1 < count && parabolas[lowest + 1].from < i) {
            lowest++;
        }
        measurer->sites[line_sample(line, i)] = parabolas[lowest].site;
    }
}

// Measuring to the foot's whole triangle makes the field over a large face exact.
static double gap_to_triangle(const Measurer *measurer, const Foot *foot, Point point) {
    const Triangles *surface = &measurer->surface->triangles;
    const Triangle *triangle =
        foot->triangle < surface->count
            ? &surface->items[foot->triangle]
            : &measurer->caps->triangles.items[foot->triangle - surface->count];
    return sqrt(point_gap_squared(triangle_nearest(triangle, point), point));
}

// Feet lie between samples, so the transform may miss the nearest; a neighbor often has it. Every
// sample has a site by now: a surface either lies within a spacing of water, or has an inside.
static const Foot *best_foot(const Line *line, const Measurer *measurer, uint32_t i) {
    size_t sample = line_sample(line, i);
    Point point = line_point(line, i);
    const Foot *best = &measurer->feet[measurer->sites[sample]];
    double least = point_gap_squared(point_from(best->at), point);
    for (int side = 0; side < 6; side++) {
        const Foot *foot =
            &measurer->feet[measurer->sites[neighbor_of(line->lattice, sample, point, side)]];
        double gap_squared = point_gap_squared(point_from(foot->at), point);
        best = gap_squared < least ? foot : best;
        least = lesser(gap_squared, least);
    }
    return best;
}

static void settle_line(const Line *line, const void *context) {
    const Measurer *measurer = context;
    for (uint32_t i = 0; i < line->count; i++) {
        size_t sample = line_sample(line, i);
        Point point = line_point(line, i);
        float *value = &line->lattice->values[sample];
        if (line->lattice->marks[sample] & MARK_INSIDE) {
            double depth =
                point_length(point_sub(point_from(best_foot(line, measurer, i)->at), point));
            double searched = (double)*value;
            bool buried =
                searched < depth - BURIED && !lines_boundary(line->lattice, sample, point);
            *value = (float)-(buried ? depth : lesser(searched, depth));
        } else if (*value == HUGE_VALF) {
            *value = (float)gap_to_triangle(measurer, best_foot(line, measurer, i), point);
        }
    }
}

bool distance_measure(Lattice *lattice, const Bvh *surface, const Bvh *caps, ShoalError *error) {
    Measurer measurer = {surface, caps, allocate(lattice->count, sizeof(Foot), error), NULL};
    measurer.sites = measurer.feet ? allocate(lattice->count, sizeof(uint32_t), error) : NULL;
    bool ok = measurer.sites &&
              lattice_sweep(lattice, 0, (LatticeSweep){search_line, &measurer, 0, 0.36}, error) &&
              lattice_sweep_all(
                  lattice, (LatticeSweep){spread_line, &measurer, sizeof(Parabola), 0.06}, error) &&
              lattice_sweep(lattice, 0, (LatticeSweep){settle_line, &measurer, 0, 0.04}, error);
    free(measurer.sites);
    free(measurer.feet);
    return ok;
}
