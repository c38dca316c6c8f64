#include "app/viewer/editor/scene_object.h"

#include "scene/builder.h"
#include "scene/files/bake.h"
#include "scene/timeline.h"
#include "sim/model/exact.h"

#include <stdlib.h>
#include <string.h>

enum { AXES = 7, MIDDLE = 1 << HANDLE_MIDDLE };

// A goal that does not roam has no size to multiply, so it starts from this many grains.
static const double FIRST_ROAM = 300;

void object_at(SceneObject *object, const Scene *scene, const Section *section, double time) {
    const SectionType *type = &SECTION_TYPES[section->kind];
    ASSERT(section_center(section) && type->stride <= sizeof *object);
    memcpy(object, section, type->stride);
    for (const Key *key = type->keys; key < type->keys + type->key_count; key++) {
        track_seek(scene_track(scene, (const char *)section + key->offset), time,
                   (char *)object + key->offset);
    }
    if (section->kind == SECTION_OBSTACLE) {
        object->baked_scale = point_of(object->obstacle.scale);
    }
}

void object_axes(const SceneObject *object, Point axes[3]) {
    for (uint32_t i = 0; i < 3; i++) {
        axes[i] = axis_direction(2 * i);
        for (uint32_t about = 0; object->section.kind == SECTION_OBSTACLE && about < 3; about++) {
            axes[i] =
                point_turned(axes[i], axis_direction(2 * about), object->obstacle.rotation[about]);
        }
    }
}

Point object_point(const SceneObject *object, int point) {
    ASSERT(point == WHOLE_OBJECT ||
           (object->section.kind == SECTION_PATH && point < (int)object->path.points.count));
    Point place = point_of(section_center(&object->section));
    for (int axis = 0; point != WHOLE_OBJECT && axis < 3; axis++) {
        place.at[axis] += object->path.points.points[point].at[axis] * object->path.scale[axis];
    }
    return place;
}

static unsigned handles_of(const SceneObject *object, GizmoMode mode) {
    SectionKind kind = object->section.kind;
    if (mode == GIZMO_TURN) {
        bool has_points = kind == SECTION_PATH && !*object->path.file;
        return kind == SECTION_SPECIES || kind == SECTION_OBSTACLE || has_points ? AXES : 0;
    }
    if (mode == GIZMO_SCALE && kind == SECTION_SPECIES && !HAS(&object->species, spawn_size)) {
        return HAS(&object->species, spawn_radius) ? MIDDLE : 0;
    }
    return mode == GIZMO_SCALE && kind == SECTION_HOME ? MIDDLE : AXES | MIDDLE;
}

Gizmo object_gizmo(const SceneObject *object, GizmoMode mode, int point) {
    Gizmo gizmo = {mode,
                   object_point(object, mode == GIZMO_MOVE ? point : WHOLE_OBJECT),
                   {axis_direction(0), axis_direction(2), axis_direction(4)},
                   handles_of(object, mode)};
    if (mode == GIZMO_SCALE) {
        object_axes(object, gizmo.axes);
    }
    return gizmo;
}

// It goes through text, because scaling by a power of ten leaves a number such as 0.30000000000004.
double round_to_digits(double number, int digits) {
    char text[32];
    snprintf(text, sizeof text, "%.*g", digits, number);
    return strtod(text, NULL) + 0.0; // adding 0 turns -0 into 0
}

double round_to_grain(double number, double grain) {
    return round_to_digits(grain * round(number / grain), 12);
}

Point place_in_tank(const Scene *scene, Point point) {
    const SceneWorld *world = &scene->world;
    for (int axis = 0; axis < 3; axis++) {
        if (HAS(world, size) && (world->walls != WALLS_OPEN || world->size[axis] == 0)) {
            double half = world->size[axis] / 2;
            point.at[axis] = fmin(fmax(point.at[axis], -half), half) + 0.0;
        }
    }
    return point;
}

// ---- What a gizmo changes. Each function returns the field. ----

static void *move(SceneObject *object, const Scene *scene, int point, GizmoDelta delta) {
    bool is_whole = point == WHOLE_OBJECT;
    double *at = is_whole ? section_center(&object->section) : object->path.points.points[point].at;
    for (int axis = 0; axis < 3; axis++) {
        double shift = delta.shift.at[axis] / (is_whole ? 1 : object->path.scale[axis]);
        at[axis] = shift != 0 ? round_to_grain(at[axis] + shift, delta.grain) : at[axis];
    }
    if (is_whole && object->section.kind != SECTION_OBSTACLE) {
        memcpy(at, place_in_tank(scene, point_of(at)).at, sizeof(Point));
    }
    return is_whole ? (void *)at : &object->path.points;
}

// Two sets of Euler angles give each pose. Taking the set that is nearer to the old angles keeps a
// timed rotation from spinning between its keyframes.
static void turn_obstacle(SceneObject *object, GizmoDelta delta) {
    Point axes[3];
    object_axes(object, axes);
    for (int i = 0; i < 3; i++) {
        axes[i] = point_turned(axes[i], delta.axis, delta.degrees);
    }
    double level = hypot(axes[0].at[0], axes[0].at[1]);
    double x =
        level > 1e-9 ? atan2(axes[1].at[2], axes[2].at[2]) : atan2(-axes[2].at[1], axes[1].at[1]);
    double y = atan2(-axes[0].at[2], level);
    double z = level > 1e-9 ? atan2(axes[0].at[1], axes[0].at[0]) : 0;
    Point first = point_scale((Point){{x, y, z}}, 1 / RADIANS_PER_DEGREE);
    Point second = {{first.at[0] + 180, 180 - first.at[1], first.at[2] + 180}};
    double *old = object->obstacle.rotation;
    for (int i = 0; i < 3; i++) {
        first.at[i] = remainder(first.at[i] - old[i], 360);
        second.at[i] = remainder(second.at[i] - old[i], 360);
    }
    Point way = point_length(first) <= point_length(second) ? first : second;
    for (int i = 0; i < 3; i++) {
        old[i] = round_to_grain(old[i] + way.at[i], 0.01);
    }
}

static void turn_vector(double at[3], const double scale[3], GizmoDelta delta, double grain) {
    Point scaled = {{at[0] * scale[0], at[1] * scale[1], at[2] * scale[2]}};
    scaled = point_turned(scaled, delta.axis, delta.degrees);
    for (int axis = 0; axis < 3; axis++) {
        at[axis] = round_to_grain(scaled.at[axis] / scale[axis], grain / ceil(scale[axis]));
    }
}

static void *turn(SceneObject *object, GizmoDelta delta) {
    if (object->section.kind == SECTION_OBSTACLE) {
        turn_obstacle(object, delta);
        return object->obstacle.rotation;
    }
    if (object->section.kind == SECTION_SPECIES) {
        double *heading = object->species.heading;
        heading[0] += point_length(point_of(heading)) == 0;
        turn_vector(heading, (const double[]){1, 1, 1}, delta, 0.001);
        return heading;
    }
    for (uint32_t i = 0; i < object->path.points.count; i++) {
        turn_vector(object->path.points.points[i].at, object->path.scale, delta, delta.grain / 10);
    }
    return &object->path.points;
}

static void *scale_numbers(double *numbers, int count, GizmoDelta delta) {
    for (int i = 0; i < count; i++) {
        double factor = delta.factors.at[i];
        numbers[i] = factor != 1 ? round_to_digits(numbers[i] * factor, 3) : numbers[i];
    }
    return numbers;
}

static void *scale(SceneObject *object, const Scene *scene, GizmoDelta delta) {
    switch (object->section.kind) {
    case SECTION_SPECIES:
        return HAS(&object->species, spawn_size)
                   ? scale_numbers(object->species.spawn_size, 3, delta)
                   : scale_numbers(&object->species.spawn_radius, 1, delta);
    case SECTION_OBSTACLE:
        return scale_numbers(object->obstacle.scale, 3, delta);
    case SECTION_HOME:
        return scale_numbers(&object->home.radius, 1, delta);
    case SECTION_PATH:
        return scale_numbers(object->path.scale, 3, delta);
    default:
        for (int axis = 0; axis < 3; axis++) {
            double *size = &object->goal.size[axis];
            if (*size == 0 && delta.factors.at[axis] > 1 && scene->world.size[axis] > 0) {
                *size = FIRST_ROAM * delta.grain;
                delta.factors.at[axis] -= 1;
            }
        }
        return scale_numbers(object->goal.size, 3, delta);
    }
}

const Key *object_transform(SceneObject *object, const Scene *scene, int point, GizmoDelta delta) {
    if (delta.mode == GIZMO_MOVE) {
        return section_key(&object->section, move(object, scene, point, delta));
    }
    return section_key(&object->section, delta.mode == GIZMO_TURN ? turn(object, delta)
                                                                  : scale(object, scene, delta));
}

// ---- Outlines ----

enum { CIRCLE_PIECES = 48 };

// Draws in an object's own axes, which include its scale.
typedef struct {
    LineVisitor visitor;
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
    tracer->visitor.line(tracer->visitor.user, in_world(tracer, from), in_world(tracer, to));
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

// A sphere whose halves are each moved by `stretch` along y.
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

// A baked mesh includes the scale that it was baked with, which a drag may have changed since.
static Bounds unscaled_bounds(const SceneObject *object) {
    const DistanceField *field = &object->obstacle.baked_sdf->field;
    double margin = object->obstacle.shape == SHAPE_MESH ? 2 : 0;
    Bounds box;
    for (int axis = 0; axis < 3; axis++) {
        double origin = (double)field->origin[axis];
        double spacing = (double)field->spacing;
        box.low.at[axis] = (origin + margin * spacing) / object->baked_scale.at[axis];
        box.high.at[axis] =
            (origin + (field->size[axis] - 1 - margin) * spacing) / object->baked_scale.at[axis];
    }
    return box;
}

static void trace_obstacle(Tracer *tracer, const SceneObject *object) {
    const SceneObstacle *obstacle = &object->obstacle;
    for (int axis = 0; axis < 3; axis++) {
        tracer->axes[axis] = point_scale(tracer->axes[axis], obstacle->scale[axis]);
    }
    if (obstacle->shape == SHAPE_BOX || obstacle->shape == SHAPE_HEIGHTMAP) {
        trace_box(tracer, box_of(obstacle->size));
    } else if (obstacle->shape == SHAPE_MESH) {
        trace_box(tracer, unscaled_bounds(object));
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

void object_trace(const SceneObject *object, LineVisitor visitor) {
    Tracer tracer = {visitor, object_point(object, WHOLE_OBJECT), {{{0}}}};
    object_axes(object, tracer.axes);
    switch (object->section.kind) {
    case SECTION_SPECIES:
        trace_start(&tracer, &object->species);
        break;
    case SECTION_OBSTACLE:
        trace_obstacle(&tracer, object);
        break;
    case SECTION_GOAL:
        trace_box(&tracer, box_of(object->goal.size));
        break;
    case SECTION_HOME:
        trace_capsule(&tracer, object->home.radius, 0);
        break;
    default:
        for (uint32_t i = 1; i < object->path.line.count; i++) {
            trace_line(&tracer, object->path.line.points[i - 1], object->path.line.points[i]);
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

Bounds object_bounds(const SceneObject *object) {
    Bounds bounds = {object_point(object, WHOLE_OBJECT), object_point(object, WHOLE_OBJECT)};
    object_trace(object, (LineVisitor){widen, &bounds});
    return bounds;
}

// ---- Ray casts. A ray's direction may have any length, and is the unit of the result. ----

// The slab test of Kay and Kajiya, "Ray Tracing Complex Scenes", 1986.
static double box_distance(Bounds box, Ray ray) {
    double enters = 0;
    double leaves = HUGE_VAL;
    for (int axis = 0; axis < 3; axis++) {
        double way = ray.direction.at[axis] != 0 ? ray.direction.at[axis] : 1e-30;
        double a = (box.low.at[axis] - ray.origin.at[axis]) / way;
        double b = (box.high.at[axis] - ray.origin.at[axis]) / way;
        enters = fmax(enters, fmin(a, b));
        leaves = fmin(leaves, fmax(a, b));
    }
    return enters <= leaves && enters > 0 ? enters : HUGE_VAL;
}

// Approximates the capsule by a sphere, at the point of its axis that is nearest to the ray.
static double capsule_distance(double radius, double stretch, Ray ray) {
    Point from = ray.origin;
    Point way = ray.direction;
    double level = way.at[0] * way.at[0] + way.at[2] * way.at[2];
    double nearest = level > 0 ? -(from.at[0] * way.at[0] + from.at[2] * way.at[2]) / level : 0;
    from.at[1] -= fmin(fmax(from.at[1] + nearest * way.at[1], -stretch), stretch);
    double square = point_dot(way, way);
    double half = point_dot(from, way);
    double rest = half * half - square * (point_dot(from, from) - radius * radius);
    double distance = rest >= 0 ? (-half - sqrt(rest)) / square : 0;
    return distance > 0 ? distance : HUGE_VAL;
}

static double mesh_distance(const TriangleMesh *mesh, Ray ray) {
    double least = HUGE_VAL;
    for (uint32_t i = 0; i < mesh->triangle_count; i++) {
        Point corners[3];
        for (int corner = 0; corner < 3; corner++) {
            corners[corner] =
                point_sub(point_from(mesh->vertices[mesh->triangles[i][corner]]), ray.origin);
        }
        // The ray hits the triangle if it passes all three edges on the same side.
        double a = point_dot(point_cross(corners[1], corners[2]), ray.direction);
        double b = point_dot(point_cross(corners[2], corners[0]), ray.direction);
        double c = point_dot(point_cross(corners[0], corners[1]), ray.direction);
        if (a * b >= 0 && b * c >= 0 && c * a >= 0 && a + b + c != 0) {
            double distance =
                point_dot(point_cross(corners[0], corners[1]), corners[2]) / (a + b + c);
            least = distance > 0 ? fmin(least, distance) : least;
        }
    }
    return least;
}

double obstacle_distance(const SceneObject *object, Ray ray) {
    const SceneObstacle *obstacle = &object->obstacle;
    Point axes[3];
    object_axes(object, axes);
    Ray own;
    for (int axis = 0; axis < 3; axis++) {
        double scale = obstacle->baked_sdf ? 1 : obstacle->scale[axis];
        own.origin.at[axis] =
            point_dot(point_sub(ray.origin, point_of(obstacle->center)), axes[axis]) / scale;
        own.direction.at[axis] = point_dot(ray.direction, axes[axis]) / scale;
    }
    if (obstacle->baked_sdf) {
        return mesh_distance(&obstacle->baked_sdf->mesh, own);
    }
    return obstacle->shape == SHAPE_BOX
               ? box_distance(box_of(obstacle->size), own)
               : capsule_distance(obstacle->radius, capsule_stretch(obstacle), own);
}
