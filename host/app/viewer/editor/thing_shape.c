// The outline of a thing, and where a line of sight meets it.
#include "app/viewer/editor/scene_object.h"

#include "scene/builder.h"
#include "scene/files/bake.h"
#include "sim/model/exact.h"

enum { CIRCLE_PIECES = 48 };

// Draws in a thing's own axes, which carry its scale.
typedef struct {
    TracePen pen;
    Point origin, axes[3];
} Tracer;

static Point in_world(const Tracer *tracer, Point own) {
    Point point = tracer->origin;
    for (int axis = 0; axis < 3; axis++) {
        point = point_along(point, tracer->axes[axis], own.at[axis]);
    }
    return point;
}

static void trace_line(const Tracer *tracer, Point from, Point to) {
    tracer->pen.line(tracer->pen.user, in_world(tracer, from), in_world(tracer, to));
}

static void trace_box(const Tracer *tracer, Bounds box) {
    for (int corner = 0; corner < 8; corner++) {
        Point from;
        for (int axis = 0; axis < 3; axis++) {
            from.at[axis] = corner >> axis & 1 ? box.high.at[axis] : box.low.at[axis];
        }
        for (int axis = 0; axis < 3; axis++) {
            Point to = from;
            to.at[axis] = box.high.at[axis];
            if (!(corner >> axis & 1)) {
                trace_line(tracer, from, to);
            }
        }
    }
}

static Bounds box_of(const double size[3]) {
    return (Bounds){point_scale(point_of(size), -0.5), point_scale(point_of(size), 0.5)};
}

// A ball whose halves are drawn apart by `stretch` each way along y.
static void trace_capsule(const Tracer *tracer, double radius, double stretch) {
    for (int about = 0; about < 3; about++) {
        Point last = {{0}};
        for (int i = 0; i <= CIRCLE_PIECES; i++) {
            double angle = 360 * RADIANS_PER_DEGREE * (i + 0.5) / CIRCLE_PIECES;
            Point next = {{0}};
            next.at[(about + 1) % 3] = radius * cos(angle);
            next.at[(about + 2) % 3] = radius * sin(angle);
            next.at[1] += about == 1 ? 0 : copysign(stretch, next.at[1]);
            if (i > 0) {
                trace_line(tracer, last, next);
            }
            last = next;
        }
    }
}

static double capsule_stretch(const SceneObstacle *obstacle) {
    return obstacle->shape == SHAPE_CAPSULE ? fmax(obstacle->length / 2 - obstacle->radius, 0) : 0;
}

// A baked mesh has the scale in it that it was baked with, which a drag may have left behind.
static Bounds unscaled_bounds(const Thing *thing) {
    const DistanceField *field = &thing->obstacle.baked_sdf->field;
    double margin = thing->obstacle.shape == SHAPE_MESH ? 2 : 0;
    Bounds box;
    for (int axis = 0; axis < 3; axis++) {
        double origin = (double)field->origin[axis];
        double spacing = (double)field->spacing;
        box.low.at[axis] = (origin + margin * spacing) / thing->baked_scale.at[axis];
        box.high.at[axis] =
            (origin + (field->size[axis] - 1 - margin) * spacing) / thing->baked_scale.at[axis];
    }
    return box;
}

static void trace_obstacle(Tracer *tracer, const Thing *thing) {
    const SceneObstacle *obstacle = &thing->obstacle;
    for (int axis = 0; axis < 3; axis++) {
        tracer->axes[axis] = point_scale(tracer->axes[axis], obstacle->scale[axis]);
    }
    if (obstacle->shape == SHAPE_BOX || obstacle->shape == SHAPE_HEIGHTMAP) {
        trace_box(tracer, box_of(obstacle->size));
    } else if (obstacle->shape == SHAPE_MESH) {
        trace_box(tracer, unscaled_bounds(thing));
    } else {
        trace_capsule(tracer, obstacle->radius, capsule_stretch(obstacle));
    }
}

static void trace_start(const Tracer *tracer, const SceneSpecies *species) {
    double reach = fmax(species->spawn_radius, point_length(point_of(species->spawn_size)) / 2);
    double speed = point_length(point_of(species->heading));
    if (HAS(species, spawn_size)) {
        trace_box(tracer, box_of(species->spawn_size));
    } else if (HAS(species, spawn_radius)) {
        trace_capsule(tracer, species->spawn_radius, 0);
    }
    if (speed > 0) {
        trace_line(tracer, (Point){{0}},
                   point_scale(point_of(species->heading), fmax(reach, species->length) / speed));
    }
}

void thing_trace(const Thing *thing, TracePen pen) {
    Tracer tracer = {pen, thing_point(thing, WHOLE_THING), {{{0}}}};
    thing_axes(thing, tracer.axes);
    switch (thing->section.kind) {
    case SECTION_SPECIES:
        trace_start(&tracer, &thing->species);
        break;
    case SECTION_OBSTACLE:
        trace_obstacle(&tracer, thing);
        break;
    case SECTION_GOAL:
        trace_box(&tracer, box_of(thing->goal.size));
        break;
    case SECTION_HOME:
        trace_capsule(&tracer, thing->home.radius, 0);
        break;
    default:
        for (uint32_t i = 1; i < thing->path.line.count; i++) {
            trace_line(&tracer, thing->path.line.points[i - 1], thing->path.line.points[i]);
        }
    }
}

static void widen(void *user, Point from, Point to) {
    Bounds *bounds = user;
    for (int axis = 0; axis < 3; axis++) {
        bounds->low.at[axis] = fmin(bounds->low.at[axis], fmin(from.at[axis], to.at[axis]));
        bounds->high.at[axis] = fmax(bounds->high.at[axis], fmax(from.at[axis], to.at[axis]));
    }
}

Bounds thing_bounds(const Thing *thing) {
    Bounds bounds = {thing_point(thing, WHOLE_THING), thing_point(thing, WHOLE_THING)};
    thing_trace(thing, (TracePen){widen, &bounds});
    return bounds;
}

// In these three, the line's direction may have any length, and the answer counts in those.

static double box_distance(Bounds box, Sightline line) {
    double enters = 0;
    double leaves = HUGE_VAL;
    for (int axis = 0; axis < 3; axis++) {
        double way = line.direction.at[axis] != 0 ? line.direction.at[axis] : 1e-30;
        double a = (box.low.at[axis] - line.origin.at[axis]) / way;
        double b = (box.high.at[axis] - line.origin.at[axis]) / way;
        enters = fmax(enters, fmin(a, b));
        leaves = fmin(leaves, fmax(a, b));
    }
    return enters <= leaves && enters > 0 ? enters : HUGE_VAL;
}

// By the ball about the point of its axis that the line passes nearest.
static double capsule_distance(double radius, double stretch, Sightline line) {
    Point from = line.origin;
    Point way = line.direction;
    double level = way.at[0] * way.at[0] + way.at[2] * way.at[2];
    double nearest = level > 0 ? -(from.at[0] * way.at[0] + from.at[2] * way.at[2]) / level : 0;
    from.at[1] -= fmin(fmax(from.at[1] + nearest * way.at[1], -stretch), stretch);
    double square = point_dot(way, way);
    double half = point_dot(from, way);
    double rest = half * half - square * (point_dot(from, from) - radius * radius);
    double distance = rest >= 0 ? (-half - sqrt(rest)) / square : 0;
    return distance > 0 ? distance : HUGE_VAL;
}

static double mesh_distance(const TriangleMesh *mesh, Sightline line) {
    double least = HUGE_VAL;
    for (uint32_t i = 0; i < mesh->triangle_count; i++) {
        Point corners[3];
        for (int corner = 0; corner < 3; corner++) {
            corners[corner] =
                point_sub(point_from(mesh->vertices[mesh->triangles[i][corner]]), line.origin);
        }
        // The line is inside if it passes all three edges on the same side.
        double a = point_dot(point_cross(corners[1], corners[2]), line.direction);
        double b = point_dot(point_cross(corners[2], corners[0]), line.direction);
        double c = point_dot(point_cross(corners[0], corners[1]), line.direction);
        if (a * b >= 0 && b * c >= 0 && c * a >= 0 && a + b + c != 0) {
            double distance =
                point_dot(point_cross(corners[0], corners[1]), corners[2]) / (a + b + c);
            least = distance > 0 ? fmin(least, distance) : least;
        }
    }
    return least;
}

double obstacle_distance(const Thing *thing, Sightline line) {
    const SceneObstacle *obstacle = &thing->obstacle;
    Point axes[3];
    thing_axes(thing, axes);
    Sightline own;
    for (int axis = 0; axis < 3; axis++) {
        double scale = obstacle->baked_sdf ? 1 : obstacle->scale[axis];
        own.origin.at[axis] =
            point_dot(point_sub(line.origin, point_of(obstacle->center)), axes[axis]) / scale;
        own.direction.at[axis] = point_dot(line.direction, axes[axis]) / scale;
    }
    if (obstacle->baked_sdf) {
        return mesh_distance(&obstacle->baked_sdf->mesh, own);
    }
    return obstacle->shape == SHAPE_BOX
               ? box_distance(box_of(obstacle->size), own)
               : capsule_distance(obstacle->radius, capsule_stretch(obstacle), own);
}
