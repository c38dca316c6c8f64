// The camera stands at z = 10 and looks down -z. At the origin, a meter is 50 points.
#include "support.h"

#include "app/viewer/editor/scene_object.h"
#include "scene/files/bake.h"
#include "sim/model/scenery.h"

#include "glsl/model/quaternion.h"

static const Projection FRONT = {{{0, 0, 10}}, {{1, 0, 0}}, {{0, 1, 0}}, {{0, 0, -1}},       0.8,
                                 0.4,          0.1,         false,       {100, 50, 800, 400}};
static const UiPoint MIDDLE = {500, 250};

static Scene *scene;

// The scene's last section with a place.
static SceneObject object_of(const char *text) {
    char all[512];
    snprintf(all, sizeof all, "[world]\nsize = 12 6 12\n[species a]\n%s", text);
    scene_free(scene);
    scene = scene_parse("own", all, NULL, 0, &test_error);
    MUST(scene && scene_bake(scene, (BakeOptions){0}, &test_error));
    SceneObject object;
    object_at(&object, scene, scene_section(scene, 2), 0);
    return object;
}

static const char *drag(SceneObject *object, GizmoMode mode, int point, UiPoint from, UiPoint to,
                        bool snaps) {
    Gizmo gizmo = object_gizmo(object, mode, point);
    int handle = gizmo_hit(&gizmo, &FRONT, from);
    assert_int_not_equal(handle, NO_HANDLE);
    return object_transform(object, scene, point,
                            gizmo_drag(&gizmo, &FRONT, handle, from, to, snaps))
        ->name;
}

static void assert_at(const double at[3], double x, double y, double z) {
    assert_near(point_length(point_sub(point_of(at), (Point){{x, y, z}})), 0, 1e-9);
}

TEST(an_arrow_moves_along_its_axis_alone_and_the_middle_with_the_pointer) {
    SceneObject object = object_of("[goal g]");
    assert_string_equal(
        drag(&object, GIZMO_MOVE, WHOLE_OBJECT, (UiPoint){560, 253}, (UiPoint){660, 100}, false),
        "center");
    assert_at(object.goal.center, 2, 0, 0);
    drag(&object, GIZMO_MOVE, WHOLE_OBJECT, (UiPoint){600, 250}, (UiPoint){530, 185}, true);
    assert_at(object.goal.center, 1, 1, 0);
    drag(&object, GIZMO_MOVE, WHOLE_OBJECT, (UiPoint){550, 200}, (UiPoint){550, -900}, false);
    assert_at(object.goal.center, 1, 3, 0); // the tank's top
}

TEST(an_arrow_that_points_at_the_eye_is_not_offered) {
    SceneObject object = object_of("[goal g]");
    Gizmo gizmo = object_gizmo(&object, GIZMO_MOVE, WHOLE_OBJECT);
    UiPoint points[MAX_HANDLE_POINTS];
    assert_int_equal(gizmo_outline(&gizmo, &FRONT, 2, points), 0);
    assert_int_equal(gizmo_hit(&gizmo, &FRONT, (UiPoint){460, 290}), NO_HANDLE);
}

TEST(a_ring_turns_by_the_angle_that_the_pointer_sweeps) {
    SceneObject object = object_of("[obstacle o]\nsize = 1 2 3");
    drag(&object, GIZMO_TURN, WHOLE_OBJECT, (UiPoint){547, 203}, (UiPoint){400, 150}, false);
    assert_at(object.obstacle.rotation, 0, 0, 90);
    // Seen edge on, its near side goes with the pointer: 66 points are a radian.
    object = object_of("[obstacle o]\nsize = 1 2 3");
    drag(&object, GIZMO_TURN, WHOLE_OBJECT, (UiPoint){520, 250}, (UiPoint){555, 250}, true);
    assert_at(object.obstacle.rotation, 0, 30, 0);
}

TEST(a_turn_adds_to_any_pose_as_the_simulation_reads_its_angles) {
    const char *const poses[] = {"20 -50 110", "0 90 0", "400 170 -30"};
    for (uint32_t i = 0; i < 3 * COUNT_OF(poses); i++) {
        char text[64];
        snprintf(text, sizeof text, "[obstacle o]\nrotation = %s", poses[i / 3]);
        SceneObject object = object_of(text);
        Point axis = axis_direction(2 * (i % 3));
        Point before = point_of_float3(rotate(obstacle_rotation(&object.obstacle), make3(1, 2, 3)));
        object_transform(&object, scene, WHOLE_OBJECT,
                         (GizmoDelta){GIZMO_TURN, .axis = axis, .degrees = 90});
        Point after = point_of_float3(rotate(obstacle_rotation(&object.obstacle), make3(1, 2, 3)));
        Point expected = point_along(point_cross(axis, before), axis, point_dot(axis, before));
        assert_near(point_length(point_sub(after, expected)), 0, 1e-3); // angles have two decimals
    }
}

TEST(each_kind_is_scaled_by_its_own_key) {
    SceneObject object = object_of("[obstacle o]\nrotation = 0 0 90");
    drag(&object, GIZMO_SCALE, WHOLE_OBJECT, (UiPoint){500, 172}, (UiPoint){500, 94}, false);
    assert_at(object.obstacle.scale, 2, 1, 1); // its own x is up
    object = object_of("[home h]\nradius = 3");
    assert_string_equal(
        drag(&object, GIZMO_SCALE, WHOLE_OBJECT, MIDDLE, (UiPoint){410, 250}, false), "radius");
    assert_near(object.home.radius, 1.5, 0);
    assert_int_equal(object_gizmo(&object, GIZMO_TURN, WHOLE_OBJECT).handles, 0);
}

TEST(a_point_of_a_scaled_path_stays_under_the_pointer) {
    SceneObject object = object_of("[path p]\npoints = -1 0 0 | 1 0 0\nscale = 2");
    assert_string_equal(
        drag(&object, GIZMO_MOVE, 1, (UiPoint){600, 250}, (UiPoint){600, 200}, false), "points");
    assert_at(object.path.points.points[0].at, -1, 0, 0);
    assert_at(object.path.points.points[1].at, 1, 0.5, 0);
}

TEST(a_line_of_sight_meets_each_shape_at_its_surface) {
    test_file("flat.obj", "v -1 -1 1\nv 1 -1 1\nv 0 1 1\nf 1 2 3\n");
    const struct {
        const char *text;
        double distance;
    } cases[] = {{"[obstacle o]\nradius = 1\nscale = 1 1 2", 8},
                 {"[obstacle o]\nsize = 6 1 1\nrotation = 0 90 0", 7},
                 {"[obstacle o]\nradius = 0.5\nlength = 5\ncenter = 0 1.5 0", 9.5},
                 {"[obstacle o]\nfile = flat.obj\nscale = 2\nresolution = 8", 8}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        SceneObject object = object_of(cases[i].text);
        assert_near(obstacle_distance(&object, ray_through(&FRONT, MIDDLE)), cases[i].distance,
                    1e-9);
        assert_true(isinf(obstacle_distance(&object, ray_through(&FRONT, (UiPoint){700, 250}))));
    }
}
