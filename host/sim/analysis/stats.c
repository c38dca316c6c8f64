#include "sim/analysis/stats.h"

#include "scene/timeline.h"
#include "sim/analysis/groups.h"
#include "sim/analysis/point_tree.h"
#include "sim/model/tank.h"

#include "glsl/model/measure.h"

#include <math.h>
#include <stdlib.h>

static double length_of(const double v[3]) {
    return sqrt(v[0] * v[0] + v[1] * v[1] + v[2] * v[2]);
}

// Returns the length that `v` had.
static double normalize(double v[3]) {
    double length = length_of(v);
    for (int axis = 0; axis < 3 && length > 0; axis++) {
        v[axis] /= length;
    }
    return length;
}

static bool belongs(const Fish *fish, uint32_t species) {
    return fish->species == species && fish_is_present(fish);
}

static double widest_radius(const Scene *scene, const SceneSpecies *species, uint32_t step) {
    const double *radii[] = {&species->separation_radius, &species->alignment_radius,
                             &species->cohesion_radius};
    double widest = 0;
    for (size_t i = 0; i < COUNT_OF(radii); i++) {
        double radius = *radii[i];
        track_seek(scene_track(scene, radii[i]), scene_time(scene, step), &radius);
        widest = fmax(widest, radius);
    }
    return widest;
}

bool school_structure(const Scene *scene, const State *state, uint32_t species,
                      SchoolStructure *structure, ShoalError *error) {
    int3 *positions = allocate(state->count, sizeof *positions, error);
    if (!positions) {
        return false;
    }
    uint32_t count = 0;
    for (const Fish *fish = state->fish; fish < state->fish + state->count; fish++) {
        if (belongs(fish, species)) {
            positions[count++] = fish->motion.position;
        }
    }
    Groups groups = {0};
    double link = 2 * widest_radius(scene, &scene->species[species], state->step);
    PointTree tree = {0};
    bool ok = find_groups(tank_of(scene), positions, count, link, &groups, error) &&
              (count == 0 || point_tree_build(&tree, positions, count, error));
    *structure = (SchoolStructure){tree.nodes ? mean_spacing(tank_of(scene), &tree).meters : 0,
                                   groups.count, groups.largest / fmax(count, 1)};
    free(tree.nodes);
    free(positions);
    return ok;
}

typedef struct {
    double sides[3]; // in units; 0 where nothing wraps
    double cuts[3];  // fish below these count as a side farther up
} Unwrapping;

static void unwrap(const Unwrapping *unwrapping, const Fish *fish, double at[3]) {
    const int position[3] = {fish->motion.position.x, fish->motion.position.y,
                             fish->motion.position.z};
    for (int axis = 0; axis < 3; axis++) {
        at[axis] = position[axis] +
                   (position[axis] < unwrapping->cuts[axis] ? unwrapping->sides[axis] : 0);
    }
}

static Unwrapping unwrapping_of(Tank tank, const State *state, uint32_t species) {
    if (!tank.wraps) {
        return (Unwrapping){0};
    }
    Measures counted = {0};
    for (const Fish *fish = state->fish; fish < state->fish + state->count; fish++) {
        if (fish->species == species) {
            count_in_slices(&counted, tank, fish->motion);
        }
    }
    int3 cut = cut_open(&counted, tank);
    int3 half = tank.half_size;
    return (Unwrapping){{2.0 * half.x, 2.0 * half.y, 2.0 * half.z}, {cut.x, cut.y, cut.z}};
}

ShoalStatistics school_stats(const Scene *scene, const State *state, uint32_t species) {
    Unwrapping unwrapping = unwrapping_of(tank_of(scene), state, species);
    ShoalStatistics stats = {0};
    double sum[3] = {0};
    for (const Fish *fish = state->fish; fish < state->fish + state->count; fish++) {
        if (fish->species == species) {
            stats.catches += fish->behavior.catches;
            stats.caught += fish->behavior.times_caught;
        }
        if (belongs(fish, species)) {
            double at[3];
            unwrap(&unwrapping, fish, at);
            for (int axis = 0; axis < 3; axis++) {
                sum[axis] += at[axis];
            }
            stats.mean_alarm += (double)fish->behavior.alarm;
            stats.count++;
        }
    }
    if (stats.count == 0) {
        return stats;
    }

    for (int axis = 0; axis < 3; axis++) {
        double units = sum[axis] / stats.count;
        units -= units > unwrapping.sides[axis] / 2 ? unwrapping.sides[axis] : 0;
        stats.centroid[axis] = units * (double)tank_of(scene).unit;
    }
    double headings[3] = {0};
    double moments[3] = {0};
    double known = 0;
    for (const Fish *fish = state->fish; fish < state->fish + state->count; fish++) {
        if (!belongs(fish, species) || !fish_has_velocity(fish)) {
            continue;
        }
        known++;
        double r[3];
        unwrap(&unwrapping, fish, r);
        for (int axis = 0; axis < 3; axis++) {
            r[axis] -= sum[axis] / stats.count;
        }
        float3 v = fish->motion.velocity;
        double h[3] = {(double)v.x, (double)v.y, (double)v.z};
        normalize(r);
        stats.mean_speed += normalize(h);
        for (int axis = 0; axis < 3; axis++) {
            headings[axis] += h[axis];
            moments[axis] +=
                r[(axis + 1) % 3] * h[(axis + 2) % 3] - r[(axis + 2) % 3] * h[(axis + 1) % 3];
        }
    }
    known = known > 0 ? known : (double)NAN;
    stats.polarization = length_of(headings) / known;
    stats.milling = length_of(moments) / known;
    stats.mean_speed /= known;
    stats.mean_alarm /= stats.count;
    return stats;
}

bool school_measure(const Scene *scene, const State *state, uint32_t species,
                    ShoalStatistics *statistics, ShoalError *error) {
    SchoolStructure structure;
    if (!school_structure(scene, state, species, &structure, error)) {
        return false;
    }
    *statistics = school_stats(scene, state, species);
    statistics->nearest_distance = structure.nearest_distance;
    statistics->groups = structure.groups;
    statistics->largest_group = structure.largest_group;
    return true;
}
