// What a gizmo does to each kind of thing.
#include "app/viewer/editor/scene_object.h"

#include "scene/builder.h"
#include "scene/timeline.h"
#include "sim/model/exact.h"

#include <stdlib.h>
#include <string.h>

enum { AXES = 7, MIDDLE = 1 << HANDLE_MIDDLE };

// A goal that does not roam has no size to multiply, so it starts from this many grains.
static const double FIRST_ROAM = 300;

void thing_at(Thing *thing, const Scene *scene, const Section *section, double time) {
    const SectionType *type = &SECTION_TYPES[section->kind];
    memcpy(thing, section, type->stride);
    for (const Key *key = type->keys; key < type->keys + type->key_count; key++) {
        track_seek(scene_track(scene, (const char *)section + key->offset), time,
                   (char *)thing + key->offset);
    }
    if (section->kind == SECTION_OBSTACLE) {
        thing->baked_scale = point_of(thing->obstacle.scale);
    }
}

void thing_axes(const Thing *thing, Point axes[3]) {
    for (uint32_t i = 0; i < 3; i++) {
        axes[i] = axis_direction(2 * i);
        for (uint32_t about = 0; thing->section.kind == SECTION_OBSTACLE && about < 3; about++) {
            axes[i] =
                point_turned(axes[i], axis_direction(2 * about), thing->obstacle.rotation[about]);
        }
    }
}

Point thing_point(const Thing *thing, int point) {
    Point place = point_of(section_center(&thing->section));
    for (int axis = 0; point != WHOLE_THING && axis < 3; axis++) {
        place.at[axis] += thing->path.points.points[point].at[axis] * thing->path.scale[axis];
    }
    return place;
}

static unsigned handles_of(const Thing *thing, GizmoMode mode) {
    bool turns = mode == GIZMO_TURN;
    switch (mode == GIZMO_MOVE ? SECTION_KINDS : thing->section.kind) {
    case SECTION_SPECIES:
        if (turns || HAS(&thing->species, spawn_size)) {
            return turns ? AXES : AXES | MIDDLE;
        }
        return HAS(&thing->species, spawn_radius) ? MIDDLE : 0;
    case SECTION_OBSTACLE:
        return turns ? AXES : AXES | MIDDLE;
    case SECTION_HOME:
        return turns ? 0 : MIDDLE;
    case SECTION_PATH:
        if (turns) {
            return *thing->path.file ? 0 : AXES;
        }
        return AXES | MIDDLE;
    default:
        return turns ? 0 : AXES | MIDDLE;
    }
}

Gizmo thing_gizmo(const Thing *thing, GizmoMode mode, int point) {
    Gizmo gizmo = {mode,
                   thing_point(thing, mode == GIZMO_MOVE ? point : WHOLE_THING),
                   {axis_direction(0), axis_direction(2), axis_direction(4)},
                   handles_of(thing, mode)};
    if (mode == GIZMO_SCALE) {
        thing_axes(thing, gizmo.axes);
    }
    return gizmo;
}

// By way of text, since a product with a power of ten is not the number that its digits spell.
double round_to_digits(double number, int digits) {
    char text[32];
    snprintf(text, sizeof text, "%.*g", digits, number);
    return strtod(text, NULL) + 0.0; // which is never -0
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

static void *move(Thing *thing, const Scene *scene, int point, GizmoDelta transform) {
    bool is_whole = point == WHOLE_THING;
    double *at = is_whole ? section_center(&thing->section) : thing->path.points.points[point].at;
    for (int axis = 0; axis < 3; axis++) {
        double shift = transform.shift.at[axis] / (is_whole ? 1 : thing->path.scale[axis]);
        at[axis] = shift != 0 ? round_to_grain(at[axis] + shift, transform.grain) : at[axis];
    }
    if (is_whole && thing->section.kind != SECTION_OBSTACLE) {
        memcpy(at, place_in_tank(scene, point_of(at)).at, sizeof(Point));
    }
    return is_whole ? (void *)at : &thing->path.points;
}

// Two sets of angles give each pose. The one nearer the old keeps a timed turn from spinning.
static void turn_obstacle(Thing *thing, GizmoDelta transform) {
    Point axes[3];
    thing_axes(thing, axes);
    for (int i = 0; i < 3; i++) {
        axes[i] = point_turned(axes[i], transform.axis, transform.degrees);
    }
    double level = hypot(axes[0].at[0], axes[0].at[1]);
    double x =
        level > 1e-9 ? atan2(axes[1].at[2], axes[2].at[2]) : atan2(-axes[2].at[1], axes[1].at[1]);
    double y = atan2(-axes[0].at[2], level);
    double z = level > 1e-9 ? atan2(axes[0].at[1], axes[0].at[0]) : 0;
    Point first = point_scale((Point){{x, y, z}}, 1 / RADIANS_PER_DEGREE);
    Point second = {{first.at[0] + 180, 180 - first.at[1], first.at[2] + 180}};
    double *old = thing->obstacle.rotation;
    for (int i = 0; i < 3; i++) {
        first.at[i] = remainder(first.at[i] - old[i], 360);
        second.at[i] = remainder(second.at[i] - old[i], 360);
    }
    Point way = point_length(first) <= point_length(second) ? first : second;
    for (int i = 0; i < 3; i++) {
        old[i] = round_to_grain(old[i] + way.at[i], 0.01);
    }
}

static void turn_vector(double at[3], const double scale[3], GizmoDelta transform, double grain) {
    Point scaled = {{at[0] * scale[0], at[1] * scale[1], at[2] * scale[2]}};
    scaled = point_turned(scaled, transform.axis, transform.degrees);
    for (int axis = 0; axis < 3; axis++) {
        at[axis] = round_to_grain(scaled.at[axis] / scale[axis], grain / ceil(scale[axis]));
    }
}

static void *turn(Thing *thing, GizmoDelta transform) {
    if (thing->section.kind == SECTION_OBSTACLE) {
        turn_obstacle(thing, transform);
        return thing->obstacle.rotation;
    }
    if (thing->section.kind == SECTION_SPECIES) {
        double *heading = thing->species.heading;
        heading[0] += point_length(point_of(heading)) == 0;
        turn_vector(heading, (const double[]){1, 1, 1}, transform, 0.001);
        return heading;
    }
    for (uint32_t i = 0; i < thing->path.points.count; i++) {
        turn_vector(thing->path.points.points[i].at, thing->path.scale, transform,
                    transform.grain / 10);
    }
    return &thing->path.points;
}

static void *scale_numbers(double *numbers, int count, GizmoDelta transform) {
    for (int i = 0; i < count; i++) {
        double factor = transform.factors.at[i];
        numbers[i] = factor != 1 ? round_to_digits(numbers[i] * factor, 3) : numbers[i];
    }
    return numbers;
}

static void *scale(Thing *thing, const Scene *scene, GizmoDelta transform) {
    switch (thing->section.kind) {
    case SECTION_SPECIES:
        return HAS(&thing->species, spawn_size)
                   ? scale_numbers(thing->species.spawn_size, 3, transform)
                   : scale_numbers(&thing->species.spawn_radius, 1, transform);
    case SECTION_OBSTACLE:
        return scale_numbers(thing->obstacle.scale, 3, transform);
    case SECTION_HOME:
        return scale_numbers(&thing->home.radius, 1, transform);
    case SECTION_PATH:
        return scale_numbers(thing->path.scale, 3, transform);
    default:
        for (int axis = 0; axis < 3; axis++) {
            double *size = &thing->goal.size[axis];
            if (*size == 0 && transform.factors.at[axis] > 1 && scene->world.size[axis] > 0) {
                *size = FIRST_ROAM * transform.grain;
                transform.factors.at[axis] -= 1;
            }
        }
        return scale_numbers(thing->goal.size, 3, transform);
    }
}

const Key *thing_transform(Thing *thing, const Scene *scene, int point, GizmoDelta transform) {
    if (transform.mode == GIZMO_MOVE) {
        return section_key(&thing->section, move(thing, scene, point, transform));
    }
    return section_key(&thing->section, transform.mode == GIZMO_TURN
                                            ? turn(thing, transform)
                                            : scale(thing, scene, transform));
}
