// Until the caps are made, the lattice's values are the magnitudes of winding numbers.
#include "mesh/bake/inside.h"

#include "mesh/bake/raycast.h"
#include "mesh/bake/winding.h"

#include <stdlib.h>

#define WOUND 0.5f

static void cut_line(const Line *line, const void *context) {
    RayHit hit;
    for (raycast_start(&hit, context, line); raycast_next(&hit);) {
        line->lattice->marks[line_sample(line, hit.before)] |= (uint8_t)(MARK_CUT << line->axis);
    }
}

// Stacked sheets wind round points beyond their own bounds, but the margin must stay water.
static void unwind_margin(const Line *line, const void *context) {
    (void)context;
    for (uint32_t i = 0; i < LATTICE_MARGIN; i++) {
        float *near = &line->lattice->values[line_sample(line, i)];
        float *far = &line->lattice->values[line_sample(line, line->count - 1 - i)];
        *near = *near > WOUND ? 0 : *near;
        *far = *far > WOUND ? 0 : *far;
    }
}

static bool is_cut(const Lattice *lattice, size_t sample, int axis) {
    return (lattice->marks[sample] & MARK_CUT << axis) != 0;
}

typedef struct {
    uint32_t *samples;
    size_t count;
} Flood;

static void wet(const Lattice *lattice, Flood *flood, size_t sample) {
    if (lattice->marks[sample] & MARK_INSIDE && lattice->values[sample] <= WOUND) {
        lattice->marks[sample] ^= MARK_INSIDE;
        flood->samples[flood->count++] = (uint32_t)sample;
    }
}

static bool flood_water(const Lattice *lattice, ShoalError *error) {
    Flood flood = {allocate(lattice->count, sizeof *flood.samples, error), 0};
    if (!flood.samples) {
        return false;
    }
    for (size_t sample = 0; sample < lattice->count; sample++) {
        lattice->marks[sample] |= MARK_INSIDE;
    }
    wet(lattice, &flood, lattice->count - 1);
    while (flood.count > 0) {
        uint32_t sample = flood.samples[--flood.count];
        uint32_t rest = sample;
        for (int axis = 2; axis >= 0; axis--) {
            uint32_t stride = (uint32_t)lattice->stride[axis];
            uint32_t at = rest / stride;
            rest %= stride;
            if (at > 0 && !is_cut(lattice, sample - stride, axis)) {
                wet(lattice, &flood, sample - stride);
            }
            if (at + 1 < lattice->size[axis] && !is_cut(lattice, sample, axis)) {
                wet(lattice, &flood, sample + stride);
            }
        }
    }
    free(flood.samples);
    return true;
}

// Whether the inside ends on the way to the next sample, with no triangle there.
static bool is_capped(const Lattice *lattice, size_t sample, int axis) {
    size_t next = sample + lattice->stride[axis];
    return next < lattice->count && (lattice->marks[sample] ^ lattice->marks[next]) & MARK_INSIDE &&
           !is_cut(lattice, sample, axis);
}

// The mean of the points where the winding number passes one half on a cell's capped edges.
static Point cap_corner(const Lattice *lattice, size_t cell) {
    Point sum = {{0}};
    int count = 0;
    for (int edge = 0; edge < 12; edge++) {
        int axis = edge / 4;
        size_t sample = cell + (edge & 1 ? lattice->stride[(axis + 1) % 3] : 0) +
                        (edge & 2 ? lattice->stride[(axis + 2) % 3] : 0);
        if (is_capped(lattice, sample, axis)) {
            double here = (double)lattice->values[sample];
            double there = (double)lattice->values[sample + lattice->stride[axis]];
            Point crossing = lattice_point(lattice, sample);
            crossing.at[axis] += ((double)WOUND - here) / (there - here);
            sum = point_add(sum, crossing);
            count++;
        }
    }
    return point_scale(sum, 1.0 / count);
}

// A surface net: each capped edge gets a quad with a corner in each of the four cells round it.
// The margin is water, so those cells exist.
static bool add_caps(const Lattice *lattice, Triangles *caps, ShoalError *error) {
    for (int axis = 0; axis < 3; axis++) {
        size_t u = lattice->stride[(axis + 1) % 3];
        size_t v = lattice->stride[(axis + 2) % 3];
        for (size_t sample = 0; sample < lattice->count; sample++) {
            if (!is_capped(lattice, sample, axis)) {
                continue;
            }
            Point first = cap_corner(lattice, sample);
            Point opposite = cap_corner(lattice, sample - u - v);
            if (!triangles_add(caps, first, cap_corner(lattice, sample - u), opposite, error) ||
                !triangles_add(caps, first, opposite, cap_corner(lattice, sample - v), error)) {
                return false;
            }
        }
    }
    return true;
}

bool inside_mark(Lattice *lattice, const Bvh *surface, const Bvh *lids, Triangles *caps,
                 ShoalError *error) {
    if (!lattice_sweep_all(lattice, (Sweep){cut_line, surface, 0, 0.06}, error) ||
        !flood_water(lattice, error)) {
        return false;
    }
    // A closed surface winds round nothing that water can reach.
    if (!lids->triangles.count) {
        return true;
    }
    return winding_measure(lattice, surface, lids, error) &&
           lattice_sweep_all(lattice, (Sweep){.visit = unwind_margin}, error) &&
           flood_water(lattice, error) && add_caps(lattice, caps, error);
}
