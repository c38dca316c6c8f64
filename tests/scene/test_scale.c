// The same scene at another count.
#include "support.h"

#include "base/embedded.h"
#include "scene/edit/edit.h"
#include "scene/timeline.h"

static Scene *scaled(const char *text, uint32_t count) {
    Scene *scene = scene_parse("scene", text, NULL, 0, &test_error);
    MUST(scene);
    return scene_scaled(scene, count, (Location){"asked", 1}, &test_error);
}

TEST(eight_times_the_fish_take_twice_the_distances) {
    Scene *scene =
        scaled("[world]\n size = 20 10 20\n"
               "[species a]\n count = 997\n spawn_radius = 2\n emit_rate = 10\n emit_rate@2 = 3\n"
               "[species b]\n count = 3\n length = 2\n hunts = a\n"
               "[species hero]\n count = 1\n model = driven\n center@5 = 3 0 0\n"
               "[home h]\n radius = 3\n [path p]\n points = 0 0 0 | 4 0 0\n"
               "[obstacle o]\n radius = 1\n center = 5 0 0\n [camera]\n position = 0 0 9",
               8001);
    MUST(scene);
    const SceneSpecies *species = scene->species;
    assert_true(species[0].count == 7976 && species[1].count == 24 && species[2].count == 1);
    assert_true(species[0].length == 0.2 && species[1].length == 2);
    assert_near(species[0].emit_rate, 80, 1e-9);
    assert_near(scene_integral(scene, &species[0].emit_rate, 2, 1), 24, 1e-9);
    const double doubled[][2] = {
        {scene->world.size[1], 10},
        {species[0].spawn_radius, 2},
        {scene_track(scene, species[2].center).first[1].value.numbers[0], 3},
        {scene->homes->radius, 3},
        {scene->paths->radius, 1},
        {scene->paths->line.points[1].at[0], 4},
        {scene->obstacles->center[0], 5},
        {scene->obstacles->radius * scene->obstacles->scale[0], 1},
        {scene->camera.position[2], 9},
    };
    for (size_t i = 0; i < COUNT_OF(doubled); i++) {
        assert_near(doubled[i][0], 2 * doubled[i][1], 1e-9);
    }
    scene_free(scene);
}

TEST(a_plane_grows_by_the_square_root) {
    Scene *scene = scaled("[world]\n size = 20 0 10\n [species a]\n count = 100", 900);
    MUST(scene);
    assert_near(scene->world.size[2], 30, 1e-9);
    scene_free(scene);
}

TEST(every_built_in_scene_takes_exactly_the_count) {
    const uint32_t counts[] = {20, 1001, 200000, 10000000};
    for (const Embedded *built_in = embedded_scenes; built_in->name; built_in++) {
        for (size_t i = 0; i < COUNT_OF(counts); i++) {
            Scene *scene = scaled(built_in->text, counts[i]);
            MUST(scene);
            assert_int_equal(scene_fish_count(scene), counts[i]);
            scene_free(scene);
        }
    }
}

TEST(an_impossible_count_is_refused_with_its_range) {
    assert_null(scaled("[species a]\n [species b]\n [species c]", 2));
    assert_bad_input(&test_error, "asked:1", "it takes 3 to");
    assert_null(scaled("[species a]\n count = 1\n model = driven", 5));
    assert_bad_input(&test_error, "asked:1", "no school to scale");
}
