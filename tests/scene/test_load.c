#include "support.h"

#include "base/embedded.h"
#include "scene/files/bake.h"
#include "sim/spawn.h"

#include <stdlib.h>
#include <string.h>

static void assert_rejected(const char *text, const char *place, const char *cause) {
    assert_null(scene_parse("sea.ini", text, NULL, 0, &test_error));
    assert_bad_input(&test_error, place, cause);
}

TEST(a_bad_scene_gets_its_line_and_the_cause) {
    assert_rejected("[species a]\n\ncohesoin = 1", "sea.ini:3: ", "did you mean 'cohesion'");
    assert_rejected("[species a]\nseed = 1", "sea.ini:2: ", "belongs in [world]");
    assert_rejected("[speceis a]", "sea.ini:1: ", "did you mean 'species'");
    assert_rejected("count = 1", "sea.ini:1: ", "before any section");
    assert_rejected("[species a]\ncount", "sea.ini:2: ", "KEY = VALUE");
    assert_rejected("[species a]\ncount =", "sea.ini:2: ", "no value");
    assert_rejected("[species a]\ncount = -1", "sea.ini:2: ", "0 to 100000000");
    assert_rejected("[species a]\ncount = 1.5", "sea.ini:2: ", "whole number");
    assert_rejected("[species a]\ncount = 1,000", "sea.ini:2: ", "thousands or decimals");
    assert_rejected("[species a]\nlength = nan", "sea.ini:2: ", "not a number");
    assert_rejected("[species a]\ncenter = 1 2", "sea.ini:2: ", "three numbers");
    assert_rejected("[species a]\ncount = 1\nCOUNT = 2", "sea.ini:3: ", "on line 2");
    assert_rejected("[species a]\n[species A]", "sea.ini:2: ", "already has a section");
    assert_rejected("[species water]", "sea.ini:1: ", "reserved");
    assert_rejected("[species None]", "sea.ini:1: ", "reserved");
    assert_rejected("[world]\nwalls = hard\n[species a]", "sea.ini:2: ", "soft | wrap | open");
    assert_rejected("[world]\nsize = 0 0 4\n[species a]", "sea.ini:2: ", "one axis only");
    assert_rejected("[world]\nsize = 4 4 4\n[species a]\ncenter = 3 0 0", "sea.ini:4: ", "outside");
    assert_rejected("[species a]\nmin_speed = 2\nmax_speed = 1", "sea.ini:2: ", "above max_speed");
    assert_rejected("[world]", "sea.ini:1: ", "no fish");
}

TEST(a_bad_name_time_or_shape_gets_its_line_and_the_cause) {
    assert_rejected("[species a]\nflees = shrak\n[species shark]",
                    "sea.ini:2: ", "did you mean 'shark'");
    assert_rejected("[species a]\n[goal g]\nspecies = a, b", "sea.ini:3: ", "'b'");
    assert_rejected("[species a]\nflees =", "sea.ini:2: ", "no value");
    assert_rejected("[species a]\nhunts = a", "sea.ini:2: ", "itself");
    assert_rejected("[species a]\ncount@3 = 5", "sea.ini:2: ", "cannot change");
    assert_rejected("[species a]\nwander@soon = 1", "sea.ini:2: ", "soon");
    assert_rejected("[species a]\nwander@1 = 1\nwander@1.0 = 2", "sea.ini:3: ", "twice");
    assert_rejected("[species a]\ncenter@1 = 1 0 0", "sea.ini:2: ", "model = driven");
    assert_rejected("[species a]\nmax_speed = 1\nmin_speed@2 = 3",
                    "sea.ini:3: ", "above max_speed");
    assert_rejected("[species a]\n[obstacle o]\nshape = box\nradius = 1",
                    "sea.ini:4: ", "no radius");
    assert_rejected("[species a]\n[obstacle o]\nshape = mesh", "sea.ini:3: ", "needs its `file`");
    assert_rejected("[species a]\n[obstacle o]\nrotation@1 = 0 3600 0",
                    "sea.ini:3: ", "60 degrees in one step");
}

TEST(a_missing_empty_or_corrupt_asset_gets_the_line_that_names_it) {
    test_file("empty.obj", "");
    test_file("empty.png", "");
    test_file("corrupt.glb", "glTF and then some");
    test_file("corrupt.png", "\x89PNG\r\n\x1a\nand then some");
    const char *files[] = {"absent.stl", "absent.png",  "empty.obj",
                           "empty.png",  "corrupt.glb", "corrupt.png"};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        char text[128];
        snprintf(text, sizeof text, "[species a]\n[obstacle o]\n\nfile = %s", files[i]);
        Scene *scene = scene_parse("sea.ini", text, NULL, 0, &test_error);
        MUST(scene);
        assert_false(scene_bake(scene, (BakeOptions){0}, &test_error));
        assert_bad_input(&test_error, "sea.ini:4: ", files[i]);
        scene_free(scene);
    }
}

TEST(small_fish_in_a_tank_that_is_fitted_to_large_ones_start_together) {
    Trial trial =
        trial_of("[species sardine]\n count = 300\n [species shark]\n count = 1\n length = 3");
    trial_run(&trial, 1);
    assert_at_least(trial.scene->world.size[0], 60);
    assert_at_least(state_mean_neighbors(&trial.state), 3);
    trial_free(&trial);
}

TEST(a_spawn_volume_inside_an_obstacle_is_an_error) {
    Scene *scene = scene_parse("sea.ini", "[obstacle o]\nradius = 2\n[species a]\nspawn_radius = 1",
                               NULL, 0, &test_error);
    State state = {0};
    MUST(scene);
    assert_false(spawn_school(scene, &state, &test_error));
    assert_bad_input(&test_error, "sea.ini:3: ", "inside an obstacle");
    state_free(&state);
    scene_free(scene);
}

TEST(an_untidy_scene_file_reads_like_a_clean_one) {
    Trial clean = trial_of("[world]\nsize = 4 2.5 4\ntime_step = 0.02\n[species a]\ncount = 100");
    Trial messy = trial_of("\xef\xbb\xbf# a title\r\n[ World ] ; here\r\n  SIZE=4, 2.5, 4\r\n"
                           "\ttime_step = 1/50\xc2\xa0# s\r\n\r\n[Species  a]\r\nCount = 1e2\r\n");
    assert_int_equal(trial_checksum(messy, test_options(BACKEND_CPU), 5),
                     trial_checksum(clean, test_options(BACKEND_CPU), 5));
}

TEST(defaults_follow_the_length) {
    Trial trial = trial_of("[species a]\n length = 0.2\n [species b]\n length = 0.8");
    const SceneSpecies *small = &trial.scene->species[0];
    const SceneSpecies *large = &trial.scene->species[1];
    assert_near(large->cohesion_radius / small->cohesion_radius, 4, 1e-12);
    assert_near(large->max_speed / small->max_speed, 2, 1e-12);
    assert_near(large->turn_rate / small->turn_rate, 0.5, 1e-12);
    trial_free(&trial);
}

TEST(an_override_replaces_a_key_and_splits_at_the_last_dot) {
    const Override overrides[] = {{"S.Pilchardus.length=0.4", {"options", 1}},
                                  {"world.seed = 9", {"options", 2}}};
    Scene *scene =
        scene_parse("sea.ini", "[species s.pilchardus]\nlength = 1", overrides, 2, &test_error);
    MUST(scene);
    assert_near(scene->species[0].length, 0.4, 0);
    assert_near(scene->species[0].separation_radius, 0.5, 1e-12);
    assert_int_equal(scene->world.seed, 9);
    scene_free(scene);
}

TEST(every_built_in_scene_loads) {
    for (const Embedded *built_in = embedded_scenes; built_in->name; built_in++) {
        Scene *scene = scene_parse(built_in->name, NULL, NULL, 0, &test_error);
        MUST(scene);
        assert_at_least(scene_fish_count(scene), 2);
        scene_free(scene);
    }
}

// A comment of fish, U+1F41F, is long enough that one's two units lie in different reads.
static Scene *load_utf16(bool is_big, bool has_mark, uint16_t last_unit) {
    static uint16_t units[20000];
    size_t count = 0;
    units[0] = 0xFEFF;
    count += has_mark;
    for (size_t i = 0; i < 3000; i++) {
        const uint16_t line[] = {';', 0xD83D, 0xDC1F, '\r', '\n'};
        memcpy(units + count, line, sizeof line);
        count += COUNT_OF(line);
    }
    for (const char *at = "[species s\xE9]\r\ncount = 7 ;"; *at; at++) {
        units[count++] = (unsigned char)*at;
    }
    units[count++] = last_unit;
    for (size_t i = 0; is_big && i < count; i++) {
        units[i] = (uint16_t)(units[i] << 8 | units[i] >> 8);
    }
    return scene_parse(test_bytes("wide.ini", units, 2 * count), NULL, NULL, 0, &test_error);
}

TEST(utf16_reads_in_either_byte_order_with_or_without_its_mark) {
    for (int form = 0; form < 4; form++) {
        Scene *scene = load_utf16(form & 1, form & 2, '\n');
        MUST(scene);
        assert_string_equal(scene->species[0].section.name, "s\xC3\xA9");
        assert_int_equal(scene->species[0].count, 7);
        scene_free(scene);
    }
    assert_null(load_utf16(false, true, 0xDC1F));
    assert_bad_input(&test_error, "wide.ini:3002: ", "not valid UTF-16");
}
