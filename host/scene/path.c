// The line feeds the simulation, so this uses only operations that IEEE 754 rounds the same way on
// every machine.
#include "scene/path.h"

#include "scene/builder.h"
#include "scene/held.h"

enum { SPAN_SAMPLES = 16, MAX_SAMPLES = SPAN_SAMPLES * MAX_PATH_POINTS + 1 };

static const double TOLERANCE = 1.0 / 16; // of the radius, between the curve and the line
static const double SAME_POINT = 1e-6;    // m

static bool is_same_point(Point a, Point b) {
    return point_gap_squared(a, b) < SAME_POINT * SAME_POINT;
}

// Scaled, in the world's plane if it has one, and with no point twice in a row.
static Polyline place_knots(const Scene *scene, const ScenePath *path) {
    Polyline knots = {0};
    for (uint32_t i = 0; i < path->points.count; i++) {
        Point point = path->points.points[i];
        for (int axis = 0; axis < 3; axis++) {
            bool is_flat = HAS(&scene->world, size) && scene->world.size[axis] == 0;
            point.at[axis] = is_flat ? 0 : point.at[axis] * path->scale[axis];
        }
        if (knots.count == 0 || !is_same_point(point, knots.points[knots.count - 1])) {
            knots.points[knots.count++] = point;
        }
    }
    return knots;
}

// An open curve goes straight on past its ends.
static Point knot_at(const Polyline *knots, bool closed, int index) {
    int count = (int)knots->count;
    if (closed || (index >= 0 && index < count)) {
        return knots->points[(index + count) % count];
    }
    const Point *end = index < 0 ? knots->points : &knots->points[count - 1];
    return point_mix(index < 0 ? end[1] : end[-1], *end, 2);
}

// A centripetal Catmull-Rom spline, which has no loop or cusp between two knots, from the second of
// four to the third. This is Barry and Goldman's pyramid.
static Point spline_point(const Point knots[4], double share) {
    double times[4] = {0};
    Point level[4] = {knots[0]};
    for (int i = 1; i < 4; i++) {
        times[i] = times[i - 1] + sqrt(point_length(point_sub(knots[i], knots[i - 1])));
        level[i] = knots[i];
    }
    double time = times[1] + share * (times[2] - times[1]);
    for (int width = 1; width <= 2; width++) {
        for (int i = 0; i + width < 4; i++) {
            level[i] = point_mix(level[i], level[i + 1],
                                 (time - times[i]) / (times[i + width] - times[i]));
        }
    }
    return point_mix(level[0], level[1], share);
}

static uint32_t sample_curve(const Polyline *knots, bool closed, Point samples[MAX_SAMPLES]) {
    int spans = (int)knots->count - !closed;
    uint32_t count = 0;
    for (int span = 0; span < spans; span++) {
        Point around[4];
        for (int i = 0; i < 4; i++) {
            around[i] = knot_at(knots, closed, span + i - 1);
        }
        samples[count++] = around[1];
        for (int i = 1; i < SPAN_SAMPLES; i++) {
            samples[count++] = spline_point(around, (double)i / SPAN_SAMPLES);
        }
    }
    samples[count++] = knot_at(knots, closed, spans);
    return count;
}

static double gap_to_chord(Point point, Point from, Point to) {
    Point chord = point_sub(to, from);
    double along = is_same_point(from, to)
                       ? 0
                       : point_dot(point_sub(point, from), chord) / point_dot(chord, chord);
    return point_length(point_sub(point, point_mix(from, to, greater(lesser(along, 1), 0))));
}

// The sample that lies farthest from the line through those that are kept, if beyond `least`.
static uint32_t farthest_sample(const Point *samples, const bool *kept, uint32_t count,
                                double least) {
    uint32_t farthest = 0;
    for (uint32_t from = 0, to = 1; to < count; from = to++) {
        while (!kept[to]) {
            to++;
        }
        // A loop that is smaller than the tolerance must still keep a direction.
        double bonus = is_same_point(samples[from], samples[to]) ? least : 0;
        for (uint32_t i = from + 1; i < to; i++) {
            double gap = gap_to_chord(samples[i], samples[from], samples[to]) + bonus;
            farthest = gap > least ? i : farthest;
            least = greater(least, gap);
        }
    }
    return farthest;
}

// A fish measures from the middle of its segment by the shortest way, so in a wrapping tank none
// may span over half of an axis. Gives the sample that halves the first that does, or 0.
static uint32_t halving_sample(const SceneWorld *world, const Point *samples, const bool *kept,
                               uint32_t count) {
    bool wraps = world->walls == WALLS_WRAP && HAS(world, size);
    for (uint32_t from = 0, to = 1; wraps && to < count; from = to++) {
        while (!kept[to]) {
            to++;
        }
        for (int axis = 0; axis < 3 && to > from + 1; axis++) {
            if (fabs(samples[to].at[axis] - samples[from].at[axis]) > world->size[axis] / 2) {
                return (from + to) / 2;
            }
        }
    }
    return 0;
}

// A scene has room for only so many segments, so there are as few as will do (Douglas and Peucker).
static void simplify(Polyline *line, const SceneWorld *world, const Point *samples, uint32_t count,
                     double tolerance) {
    bool kept[MAX_SAMPLES] = {true};
    kept[count - 1] = true;
    for (uint32_t segments = 1, next = 1; next && segments < MAX_PATH_POINTS; segments++) {
        next = farthest_sample(samples, kept, count, tolerance);
        next = next ? next : halving_sample(world, samples, kept, count);
        kept[next] = true;
    }
    line->count = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (kept[i] && (i == 0 || !is_same_point(samples[i], line->points[line->count - 1]))) {
            line->points[line->count++] = samples[i];
        }
    }
}

static bool build_path(Scene *scene, ScenePath *path, ShoalError *error) {
    if (HAS(path, points) == HAS(path, file)) {
        return REJECT(error, PLACE(path, file),
                      HAS(path, file)
                          ? "%s has both points and a file; keep one"
                          : "%s needs a `file`, or points = -8 0 0 | 0 2 0 | 8 0 0 or the like",
                      path->section.name);
    }
    Location where = HAS(path, file) ? PLACE(path, file) : PLACE(path, points);
    if (HAS(path, file) && !scene_open_path(scene, path, error)) {
        return false;
    }
    Polyline knots = place_knots(scene, path);
    bool is_loop = knots.count > 2 && is_same_point(knots.points[0], knots.points[knots.count - 1]);
    path->closed = HAS(path, closed) ? path->closed : is_loop;
    knots.count -= is_loop && path->closed;
    uint32_t least = path->closed ? 3 : 2;
    if (knots.count < least) {
        return REJECT(error, where, "%s path needs %u different points or more, and %s has %u",
                      path->closed ? "a closed" : "a", least, path->section.name, knots.count);
    }
    Point samples[MAX_SAMPLES];
    simplify(&path->line, &scene->world, samples, sample_curve(&knots, path->closed, samples),
             TOLERANCE * path->radius * lesser(path->aspect, 1));
    return true;
}

bool paths_build(Scene *scene, ShoalError *error) {
    uint32_t segments = 0;
    for (ScenePath *path = scene->paths; path < scene->paths + scene->path_count; path++) {
        if (!build_path(scene, path, error)) {
            return false;
        }
        segments += path->line.count - 1;
        if (segments > MAX_SEGMENTS) {
            return REJECT(error, path->section.where,
                          "the scene's paths take over %d straight pieces to follow; give them "
                          "fewer bends or a larger radius",
                          MAX_SEGMENTS);
        }
    }
    return true;
}

Point path_reach(const ScenePath *path) {
    Point reach = {{0}};
    for (uint32_t i = 0; i < path->line.count; i++) {
        for (int axis = 0; axis < 3; axis++) {
            double radius = path->radius * (axis == 1 ? path->aspect : 1);
            reach.at[axis] = greater(reach.at[axis], fabs(path->line.points[i].at[axis]) + radius);
        }
    }
    return reach;
}
