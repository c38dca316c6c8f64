#include "base/os/os.h"
#include "field_fixture.h"
#include "mesh/heightmap.h"

#include <stdlib.h>
#include <string.h>
#include <threads.h>

FIELD_TEST(a_sphere_is_tight_outside_and_deep_inside) {
    add_round(&fixture->mesh, 0, 1.5, PI);
    const DistanceField *field = bake(fixture, FILL_SOLID);
    for (int i = 0; i < 5000; i++) {
        Point point = within(fixture, 1.69);
        double distance = point_length(point) - 1.5;
        assert_within(read_at(field, point), distance, distance > 0 ? 0.12 : 0.6);
    }
}

FIELD_TEST(a_box_is_within_a_spacing_at_its_edges) {
    Point half = xyz(0.87, 0.52, 0.335);
    add_box(&fixture->mesh, xyz(0, 0, 0), half);
    const DistanceField *field = bake(fixture, FILL_SOLID);
    for (int i = 0; i < 20000; i++) {
        Point point = within(fixture, 1);
        Point past;
        for (int axis = 0; axis < 3; axis++) {
            point.at[axis] *= half.at[axis] + 0.19;
            past.at[axis] = fmax(fabs(point.at[axis]) - half.at[axis], 0);
        }
        if (point_length(past) > 0) {
            assert_within(read_at(field, point), point_length(past), 1);
        }
    }
}

FIELD_TEST(a_sheet_at_any_angle_has_water_on_both_sides) {
    for (int i = 0; i < 12; i++) {
        Point u = i ? within(fixture, 1) : xyz(1, 0, 0);
        Point normal = point_cross(u, i ? within(fixture, 1) : xyz(0, 1, 0));
        u = point_scale(u, 1 / point_length(u));
        normal = point_scale(normal, 1 / point_length(normal));
        fixture->mesh.vertex_count = fixture->mesh.triangle_count = 0;
        // Copies must not add up to a winding number over one half.
        for (int copy = 0; copy <= i % 3; copy++) {
            add_sheet(&fixture->mesh, xyz(0, 0, 0), u, point_cross(normal, u));
        }
        const DistanceField *field = bake(fixture, FILL_SOLID);
        for (int n = 0; n < 1000; n++) {
            Point point = within(fixture, 0.19);
            assert_within(read_at(field, point), fabs(point_dot(point, normal)), 1);
        }
    }
}

FIELD_TEST(specks_and_needles_between_samples_are_obstacles) {
    for (int i = 0; i < 90; i++) {
        Point at = within(fixture, 1);
        Point tip = point_add(at, within(fixture, i % 3 * 0.3));
        add_triangle(&fixture->mesh, at, point_add(at, within(fixture, i % 2 * 0.001)), tip);
    }
    bake(fixture, FILL_SOLID);
    bake(fixture, FILL_HOLLOW);
}

FIELD_TEST(a_heap_of_crossing_triangles_keeps_the_promises) {
    for (int i = 0; i < 200; i++) {
        Point a = within(fixture, 1);
        Point b = within(fixture, 1);
        add_triangle(&fixture->mesh, a, b, within(fixture, 1));
    }
    bake(fixture, FILL_SOLID);
}

FIELD_TEST(a_rock_open_at_its_base_is_solid_down_to_the_opening) {
    add_round(&fixture->mesh, 0, 1.5, PI / 2);
    // Tilted, so that the opening does not lie along the samples.
    for (uint32_t i = 0; i < fixture->mesh.vertex_count; i++) {
        Point at = point_from(fixture->mesh.vertices[i]);
        point_store(fixture->mesh.vertices[i], xyz(0.8 * at.at[0] + 0.6 * at.at[1],
                                                   0.8 * at.at[1] - 0.6 * at.at[0], at.at[2]));
    }
    const DistanceField *field = bake(fixture, FILL_SOLID);
    for (int i = 0; i < 2000; i++) {
        Point point = within(fixture, 0.4);
        double below = -point_dot(point, xyz(0.6, 0.8, 0));
        assert_within(read_at(field, point), below, below > -0.2 ? 0.05 : 0.25);
    }
}

FIELD_TEST(the_winding_of_faces_and_their_copies_do_not_matter) {
    TriangleMesh *mesh = &fixture->mesh;
    for (int variant = 0; variant < 8; variant++) {
        mesh->vertex_count = mesh->triangle_count = 0;
        add_box(mesh, xyz(0, 0, 0), xyz(0.6, 0.6, 0.6));
        uint32_t count = mesh->triangle_count = variant % 2 ? 10 : 12; // open toward +z, or closed
        for (uint32_t i = 0; i < count; i++) {
            if (variant / 2 == 1 || (variant / 2 == 2 && i % 3 == 0)) {
                flip(mesh, i);
            } else if (variant / 2 == 3) {
                add_triangle(mesh, corner_of(mesh, i, 2), corner_of(mesh, i, 1),
                             corner_of(mesh, i, 0));
                add_triangle(mesh, corner_of(mesh, i, 0), corner_of(mesh, i, 0),
                             corner_of(mesh, i, 1));
            }
        }
        const DistanceField *field = bake(fixture, FILL_SOLID);
        assert_within(read_at(field, xyz(0, 0, 0)), -0.6, 0.1);
        for (int face = 0; face < 6; face++) {
            Point point = {{0}};
            point.at[face / 2] = face % 2 ? 0.75 : -0.75;
            assert_within(read_at(field, point), 0.15, 0.1);
        }
    }
}

FIELD_TEST(a_tunnel_through_a_closed_mesh_stays_water) {
    add_round(&fixture->mesh, 1, 0.5, 2 * PI);
    const DistanceField *field = bake(fixture, FILL_SOLID);
    assert_within(read_at(field, xyz(0.2, 0, 0)), 0.3, 0.2);
    assert_within(read_at(field, xyz(0.8, 0, 0)), -0.3, 0.3);
}

FIELD_TEST(sheets_that_only_cross_still_seal_a_space) {
    for (int face = 0; face < 6; face++) {
        Point arms[3] = {0};
        arms[0].at[face / 2] = face % 2 ? 0.52 : -0.52;
        arms[1].at[(face / 2 + 1) % 3] = arms[2].at[(face / 2 + 2) % 3] = 0.6;
        add_sheet(&fixture->mesh, arms[0], arms[1], arms[2]);
    }
    assert_between(read_at(bake(fixture, FILL_SOLID), xyz(0, 0, 0)), -0.65, -0.42);
}

FIELD_TEST(faces_buried_in_a_solid_do_not_count_as_its_surface) {
    add_box(&fixture->mesh, xyz(-0.5, 0, 0), xyz(0.7, 0.6, 0.6));
    add_box(&fixture->mesh, xyz(0.5, 0, 0), xyz(0.7, 0.6, 0.6));
    assert_within(read_at(bake(fixture, FILL_SOLID), xyz(0.2, 0, 0)), -0.6, 0.1);
}

FIELD_TEST(a_stack_of_touching_slabs_has_no_solid_beyond_it) {
    for (int i = 0; i < 8; i++) {
        add_box(&fixture->mesh, xyz(0, -0.0625 - 0.125 * i, 0), xyz(1, 0.0625, 1));
    }
    add_triangle(&fixture->mesh, xyz(1, 1, 1), xyz(1, 1, 0.9), xyz(0.9, 1, 1));
    const DistanceField *field = bake(fixture, FILL_SOLID);
    assert_within(read_at(field, xyz(0, 0.2, 0)), 0.2, 0.1);
    assert_within(read_at(field, xyz(0, -0.5, 0)), -0.5, 0.1);
}

FIELD_TEST(a_hollow_mesh_has_water_within) {
    add_round(&fixture->mesh, 0, 1.5, PI);
    const DistanceField *field = bake(fixture, FILL_HOLLOW);
    for (int i = 0; i < 5000; i++) {
        Point point = within(fixture, 1.69);
        assert_within(read_at(field, point), fabs(point_length(point) - 1.5), 1);
    }
}

static const DistanceField *bake_seabed(Fixture *fixture, const Heightmap *map,
                                        const double size[3]) {
    ShoalError error;
    mesh_free(&fixture->mesh);
    assert_true(heightmap_mesh(&fixture->mesh, map, size, &error));
    return bake(fixture, FILL_BELOW);
}

FIELD_TEST(a_sloping_seabed_is_solid_below_and_level_past_its_edge) {
    Heightmap ramp = {2, 2, (float[]){0, 1, 0, 1}};
    const DistanceField *field = bake_seabed(fixture, &ramp, (double[]){4.04, 3.03, 1.01});
    assert_between((double)field->origin[0], -2.0201, -2.0199);
    assert_int_equal(field->size[0], 42);
    assert_int_equal(field->size[2], 12);
    for (int i = 0; i < 2000; i++) {
        Point point = within(fixture, 0.5);
        double above = point_dot(point, xyz(-0.6, 0.8, 0));
        assert_within(read_at(field, point), above, above > -0.1 ? 0.02 : 0.25);
    }
    assert_within(read_at(field, xyz(2.079, 1.7, 0.59)), 1.7 - 1.515, 0.2);
    assert_between(read_at(field, xyz(2.079, -1.5, 0.59)), -3.1, -2.3);
}

FIELD_TEST(a_flat_seabed_gives_the_height_above_it) {
    Heightmap flat = {3, 2, (float[]){0, 1, 0, 1, 0, 1}};
    const DistanceField *field = bake_seabed(fixture, &flat, (double[]){2, 0, 2});
    for (int i = 0; i < 2000; i++) {
        Point point = within(fixture, 1);
        point.at[1] *= 0.19;
        assert_within(read_at(field, point), point.at[1], 0.002);
    }
}

FIELD_TEST(no_water_gets_under_a_rough_seabed) {
    float levels[40 * 40];
    for (size_t i = 0; i < COUNT_OF(levels); i++) {
        levels[i] = (float)uniform(fixture);
    }
    const DistanceField *field =
        bake_seabed(fixture, &(Heightmap){40, 40, levels}, (double[]){3, 1, 2.05});
    for (size_t z = 0; z < field->size[2]; z++) {
        for (size_t x = 0; x < field->size[0]; x++) {
            assert_true(sample(field, x, 0, z) < 0 && sample(field, x, field->size[1] - 1, z) > 0);
        }
    }
}

FIELD_TEST(the_spacing_grows_no_more_than_the_budget_needs) {
    add_box(&fixture->mesh, xyz(0, 0, 0), xyz(10, 10, 10));
    BakePlan plan = plan_for(FILL_SOLID);
    plan.max_samples = 25 * 25 * 25;
    assert_between((double)bake_with(fixture, plan)->spacing, 1, 1.01);
    plan.max_samples = FIELD_FEWEST_SAMPLES;
    bake_with(fixture, plan);
}

FIELD_TEST(a_small_mesh_far_from_its_origin_keeps_the_promises) {
    add_box(&fixture->mesh, xyz(900000, -3000, 0), xyz(2, 1, 1));
    bake(fixture, FILL_SOLID);
}

FIELD_TEST(the_thread_count_changes_no_bit) {
    add_round(&fixture->mesh, 0, 1, 2);
    add_box(&fixture->mesh, xyz(0.5, 0.3, 0), xyz(0.9, 0.2, 0.33));
    BakePlan plan = plan_for(FILL_SOLID);
    const DistanceField *alone = bake_with(fixture, plan);
    plan.threads = 5;
    DistanceField shared;
    ShoalError error;
    assert_true(field_bake(&shared, &fixture->mesh, plan, &error));
    assert_memory_equal(shared.size, alone->size, sizeof shared.size);
    assert_memory_equal(shared.distances, alone->distances, count_of(alone) * sizeof(float));
    field_free(&shared);
}

// Dunes come without libm, and as a solid they are open, so every stage has a part in these bits.
FIELD_TEST(every_machine_bakes_the_same_bits) {
    Heightmap dunes;
    ShoalError error;
    assert_true(heightmap_generate(&dunes, 1, &error));
    dunes.depth = 40;
    mesh_free(&fixture->mesh);
    assert_true(heightmap_mesh(&fixture->mesh, &dunes, (double[]){4, 2, 2}, &error));
    heightmap_free(&dunes);
    uint32_t checksum = 0;
    for (Fill fill = FILL_SOLID; fill <= FILL_BELOW; fill++) {
        const DistanceField *field = bake(fixture, fill);
        for (size_t i = 0; i < count_of(field); i++) {
            uint32_t bits = 0;
            memcpy(&bits, &field->distances[i], sizeof bits);
            checksum = (checksum ^ checksum >> 15 ^ bits) * 0x9E3779B1u;
        }
    }
    assert_int_equal(checksum, 0x8544C6E3);
}

typedef struct {
    thrd_t caller;
    double share;
    int calls;
    bool orderly;
} Listener;

static void listen_to(void *user, double share) {
    Listener *listener = user;
    listener->orderly &= thrd_equal(thrd_current(), listener->caller) && share > listener->share;
    listener->share = share;
    listener->calls++;
}

FIELD_TEST(progress_rises_to_one_on_the_calling_thread) {
    add_round(&fixture->mesh, 0, 1, 2);
    Listener listener = {.caller = thrd_current(), .orderly = true};
    bake_with(fixture, (BakePlan){FILL_SOLID, SPACING, 100000, 3, listen_to, .user = &listener});
    assert_true(listener.orderly && listener.calls > 5 && listener.share == 1);
}

static void remove_cached(void *user, const char *name, FileInfo info) {
    (void)user, (void)info;
    char path[OS_PATH_SIZE];
    snprintf(path, sizeof path, "cache/%s", name);
    os_remove(path);
}

// Returns whether it had to be baked. Either way it must be what a bake with no cache gives.
static bool bakes_with_cache(const TriangleMesh *mesh, Fill fill, double spacing) {
    Listener listener = {.caller = thrd_current()};
    BakePlan plan = {fill, spacing, .max_samples = 100000};
    DistanceField fresh;
    DistanceField cached;
    ShoalError error;
    assert_true(field_bake(&fresh, mesh, plan, &error));
    plan.progress = listen_to;
    plan.user = &listener;
    plan.cache_folder = "cache";
    assert_true(field_bake(&cached, mesh, plan, &error));
    assert_memory_equal(cached.size, fresh.size, sizeof fresh.size);
    assert_memory_equal(cached.distances, fresh.distances,
                        field_sample_count(&fresh) * sizeof(float));
    field_free(&fresh);
    field_free(&cached);
    return listener.calls > 0;
}

FIELD_TEST(a_field_comes_from_the_cache_only_for_the_same_mesh_and_plan) {
    os_list_files("cache", "field-", remove_cached, NULL);
    TriangleMesh *mesh = &fixture->mesh;
    add_box(mesh, xyz(0, 0, 0), xyz(0.5, 0.5, 0.5));
    assert_true(bakes_with_cache(mesh, FILL_SOLID, 0.1));
    assert_true(bakes_with_cache(mesh, FILL_HOLLOW, 0.1));
    assert_true(bakes_with_cache(mesh, FILL_SOLID, 0.101));
    assert_false(bakes_with_cache(mesh, FILL_SOLID, 0.1));
    // Neither of these changes the grid.
    mesh->vertices[0][1] *= 0.5F;
    assert_true(bakes_with_cache(mesh, FILL_SOLID, 0.1));
    mesh->triangles[0][0] = mesh->triangles[0][1];
    assert_true(bakes_with_cache(mesh, FILL_SOLID, 0.1));
    assert_false(bakes_with_cache(mesh, FILL_SOLID, 0.1));
}

static void assert_refused(Fixture *fixture, BakePlan plan, const char *words) {
    ShoalError error;
    assert_false(field_bake(&fixture->field, &fixture->mesh, plan, &error));
    assert_non_null(strstr(error.message, words));
    assert_null(fixture->field.distances);
}

FIELD_TEST(an_impossible_plan_or_mesh_is_an_error) {
    assert_refused(fixture, plan_for(FILL_SOLID), "triangles");
    add_box(&fixture->mesh, xyz(0, 0, 0), xyz(1, 1, 1));
    assert_refused(fixture, (BakePlan){.spacing = 0, .max_samples = 1000}, "spacing");
    assert_refused(fixture, (BakePlan){.spacing = 1, .max_samples = 8}, "216 samples");
    fixture->mesh.vertices[4][1] = NAN;
    assert_refused(fixture, plan_for(FILL_SOLID), "vertex lies");
}
