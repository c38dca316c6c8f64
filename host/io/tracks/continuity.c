#include "io/tracks/continuity.h"

#include "scene/builder.h"
#include "scene/timeline.h"
#include "sim/analysis/point_tree.h"
#include "sim/model/tank.h"
#include "sim/state.h"

#include <stdlib.h>
#include <string.h>

Point way_between(const SceneWorld *world, Point from, Point to) {
    Point way = point_sub(to, from);
    for (int axis = 0; axis < 3; axis++) {
        if (world->walls == WALLS_WRAP && world->size[axis] > 0) {
            way.at[axis] = remainder(way.at[axis], world->size[axis]);
        }
    }
    return way;
}

Point drift_at(const Scene *scene, uint32_t species, double time) {
    Point drift;
    memcpy(drift.at, scene->world.current, sizeof drift.at);
    track_seek(scene_track(scene, scene->world.current), time, drift.at);
    for (int axis = 0; axis < 3; axis++) {
        drift.at[axis] *=
            scene->world.size[axis] > 0 && scene->species[species].model != SPECIES_DRIVEN;
    }
    return drift;
}

bool check_derived_speed(double speed, Location where, ShoalError *error) {
    return speed <= MAX_GIVEN_SPEED ||
           REJECT(error, where,
                  "since its last row the fish has moved at %g m/s, and the most is %g; if the "
                  "file is not in meters, give --scale",
                  speed, MAX_GIVEN_SPEED);
}

// ---- Gaps in time ----

// The longest intervals that are not gaps, in usual intervals. One frame that the whole file drops
// is bridged. One that only this fish misses is not, since the tracker looked and did not find it.
static const double MAX_INTERVALS = 2.5;
static const double MAX_MISSED_INTERVALS = 1.5;

// Uneven sampling widens those limits by this many spreads, up to this many usual intervals. With
// rows at random (Poisson) times, one interval in a thousand is then a gap.
static const double UNEVEN_SPREADS = 12;
static const double MAX_UNEVEN_INTERVALS = 10;

Sampling sampling_of(double *intervals, size_t count) {
    if (count == 0) {
        return (Sampling){0};
    }
    qsort(intervals, count, sizeof *intervals, compare_doubles);
    double usual = intervals[(count - 1) / 2];
    for (size_t i = 0; i < count; i++) {
        intervals[i] = fabs(intervals[i] - usual);
    }
    qsort(intervals, count, sizeof *intervals, compare_doubles);
    return (Sampling){usual, intervals[count / 2]};
}

bool sampling_has_gap(Sampling sampling, double interval, bool is_missed) {
    const double rounding = 1 + 1e-6;
    double even = (is_missed ? MAX_MISSED_INTERVALS : MAX_INTERVALS) * sampling.usual;
    return interval > rounding * fmin(even + UNEVEN_SPREADS * sampling.spread,
                                      MAX_UNEVEN_INTERVALS * sampling.usual);
}

bool intervals_are_steady(const double intervals[3]) {
    return fmax(fmax(intervals[0], intervals[1]), intervals[2]) <
           1.25 * fmin(fmin(intervals[0], intervals[1]), intervals[2]);
}

// ---- The order of rows ----

// A row that lies this near to a position in the previous moment is taken for the same fish. It is
// a fraction of the mean distance between neighbors.
static const double SAME_FISH_SHARE = 0.25;

// A move is sudden if it exceeds this many typical moves plus a tracker's jitter. The jitter is a
// fraction of the mean distance between neighbors.
static const double SUDDEN_MOVES = 4;
static const double JITTER_SHARE = 0.06;

// Rows count as sorted if this share of them is in order. Fewer rows are often so by chance.
static const double SORTED_SHARE = 0.8;
enum { MIN_SORTED_ROWS = 5 };

bool velocities_are_alike(Point own, Point other) {
    return point_gap_squared(own, other) < point_dot(own, own) / 4;
}

// The rows' moves, after their mean move is subtracted.
typedef struct {
    double longest;
    bool are_random; // whether they are about as long as the school is wide
} OwnMoves;

static OwnMoves own_moves_of(const SceneWorld *world, const RowPair *pairs, uint32_t count) {
    Point shared = {{0}};
    Point centers[2] = {{{0}}};
    for (const RowPair *pair = pairs; pair < pairs + count; pair++) {
        Point way = way_between(world, pair->from, pair->to);
        shared = point_add(shared, point_scale(way, 1.0 / count));
        centers[0] = point_add(centers[0], point_scale(pair->from, 1.0 / count));
        centers[1] = point_add(centers[1], point_scale(pair->to, 1.0 / count));
    }
    double longest = 0;
    double moves = 0;
    double widths[2] = {0};
    for (const RowPair *pair = pairs; pair < pairs + count; pair++) {
        double square = point_gap_squared(way_between(world, pair->from, pair->to), shared);
        longest = fmax(longest, square);
        moves += square;
        widths[0] += point_gap_squared(pair->from, centers[0]);
        widths[1] += point_gap_squared(pair->to, centers[1]);
    }
    // Shuffled rows make `moves` the sum of both widths.
    return (OwnMoves){sqrt(longest), moves > 1.01 * fmax(widths[0], widths[1])};
}

// Whether nearly all rows of the later moment rise or fall along one axis, as a detector that scans
// each picture writes them.
static bool are_sorted(const RowPair *pairs, uint32_t count) {
    bool sorted = false;
    for (int axis = 0; axis < 3; axis++) {
        uint32_t rises = 0;
        uint32_t falls = 0;
        for (uint32_t i = 1; i < count; i++) {
            rises += pairs[i].to.at[axis] > pairs[i - 1].to.at[axis];
            falls += pairs[i].to.at[axis] < pairs[i - 1].to.at[axis];
        }
        sorted |= fmax(rises, falls) >= SORTED_SHARE * (count - 1);
    }
    return sorted && count >= MIN_SORTED_ROWS;
}

// A row belongs to another fish if it lies much nearer to another position in the previous moment
// than to its own, or if it suddenly moves far more than the rest, as when one fish is lost and
// another is found. Those tests are weak if fish move far compared with their spacing. The order is
// then trusted, unless the rows are sorted by position, in which case only a smooth move shows that
// two rows are one fish.
static void compare_with_nearest(const Scene *scene, const PointTree *earlier, double spacing,
                                 RowPair *pairs, uint32_t count) {
    Tank tank = tank_of(scene);
    double near = SAME_FISH_SHARE * spacing;
    uint32_t near_count = 0;
    double near_moves = 0;
    for (RowPair *pair = pairs; pair < pairs + count; pair++) {
        double least = nearest_distance(tank, earlier, tank_inside(tank, pair->to.at));
        double own = point_length(way_between(&scene->world, pair->from, pair->to));
        near_count += least < near;
        near_moves += least < near ? least : 0;
        pair->is_one_fish = own <= 2 * least + near;
    }
    double sudden = SUDDEN_MOVES * near_moves / fmax(near_count, 1) + JITTER_SHARE * spacing;
    bool are_fast = 2 * near_count < count;
    bool trusts_order = are_fast && !are_sorted(pairs, count);
    for (RowPair *pair = pairs; pair < pairs + count; pair++) {
        double own = point_length(way_between(&scene->world, pair->from, pair->to));
        bool is_sudden = !pair->is_smooth && own > sudden;
        pair->is_one_fish = are_fast ? trusts_order || (pair->is_smooth && pair->is_one_fish)
                                     : pair->is_one_fish && !is_sudden;
    }
}

bool check_row_order(const Scene *scene, RowPair *pairs, uint32_t count, bool may_lack,
                     ShoalError *error) {
    OwnMoves moves = own_moves_of(&scene->world, pairs, count);
    for (uint32_t i = 0; i < count; i++) {
        pairs[i].is_one_fish = !moves.are_random;
    }
    if (count < 2 || moves.are_random) {
        return true;
    }
    Tank tank = tank_of(scene);
    int3 *positions = allocate(count, sizeof *positions, error);
    for (uint32_t i = 0; positions && i < count; i++) {
        positions[i] = tank_inside(tank, pairs[i].from.at);
    }
    PointTree earlier = {0};
    bool ok = positions && point_tree_build(&earlier, positions, count, error);
    double spacing = ok ? mean_spacing(tank, &earlier).meters : 0;
    // A school that moves rigidly may move any distance. Missing rows could look like such a move,
    // so then it is checked anyway.
    if (ok && (may_lack || moves.longest > JITTER_SHARE * spacing)) {
        compare_with_nearest(scene, &earlier, spacing, pairs, count);
    }
    free(earlier.nodes);
    free(positions);
    return ok;
}

void warn_of_frame_length(const Scene *scene, const char *path, WarningHandler on_warning) {
    if (!HAS(&scene->world, time_step)) {
        warn_at(on_warning, (Location){path, 0},
                "it has no times, so a frame is taken to last 1/%g s, which sets every speed; give "
                "the true rate, as in --set world.time_step=1/25",
                1 / scene->world.time_step);
    }
}
