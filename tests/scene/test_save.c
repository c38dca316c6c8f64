#include "support.h"

#include "base/asset.h"
#include "base/embedded.h"
#include "base/os/os.h"
#include "scene/builder.h"
#include "scene/edit/edit.h"
#include "scene/files/bake.h"
#include "scene/keys.h"

#include <stdlib.h>

static Scene *saved_and_loaded(const Scene *scene, const char *path) {
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    scene_write(file, scene);
    assert_int_equal(fclose(file), 0);
    Scene *loaded = scene_parse(path, NULL, NULL, 0, &test_error);
    MUST(loaded);
    return loaded;
}

static void assert_same_at(const Scene *a, const Scene *b, double time) {
    SceneStep *steps[2] = {scene_step_create(a, (uint32_t)(time * 60), &test_error),
                           scene_step_create(b, (uint32_t)(time * 60), &test_error)};
    MUST(steps[0] && steps[1]);
    const Section *section = NULL;
    for (uint32_t i = 0; (section = scene_section(&steps[0]->now, i)); i++) {
        const Section *twin = scene_section(&steps[1]->now, i);
        assert_string_equal(section->name, twin->name);
        const SectionType *type = &SECTION_TYPES[section->kind];
        for (const Key *key = type->keys; key < type->keys + type->key_count; key++) {
            assert_memory_equal((const char *)section + key->offset,
                                (const char *)twin + key->offset, value_size(key));
        }
    }
    free(steps[0]);
    free(steps[1]);
}

static void assert_survives(const char *text) {
    Scene *scene = scene_parse("own.ini", text, NULL, 0, &test_error);
    MUST(scene);
    Scene *loaded = saved_and_loaded(scene, "saved.ini");
    const double times[] = {0, 0.5, 7, 11, 500};
    for (size_t i = 0; i < COUNT_OF(times); i++) {
        assert_same_at(scene, loaded, times[i]);
    }
    scene_free(scene);
    scene_free(loaded);
}

TEST(saving_and_loading_changes_no_value_at_any_time) {
    for (const Embedded *scene = embedded_scenes; scene->name; scene++) {
        assert_survives(scene->text);
    }
    assert_survives("[world]\n time_step = 1/7\n [species two words]\n length = 0.1\n max_speed@1 "
                    "= 1/3\n avoids = all\n"
                    "flees@0.1 = b\n blended_up@9 = off\n [species b]\n length = 3\n model@8 = "
                    "couzin\n [camera]\n position@3 = 1 2 3");
}

TEST(a_path_still_leads_to_its_file_from_another_folder) {
    os_make_parent_folders("in here/");
    os_make_parent_folders("elsewhere/");
    test_file("in here/rock #1.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    Scene *scene =
        scene_parse(test_file("in here/a.ini", "[species a]\n[obstacle o]\nfile = \"rock #1.obj\""),
                    NULL, NULL, 0, &test_error);
    MUST(scene);
    Scene *beside = saved_and_loaded(scene, "in here/b.ini");
    Scene *away = saved_and_loaded(scene, "elsewhere/c.ini");
    assert_true(path_is_same_file(beside->obstacles[0].file, "in here/rock #1.obj"));
    MUST(scene_bake(away, (BakeOptions){0}, &test_error));
    scene_free(scene);
    scene_free(beside);
    scene_free(away);
}

TEST(a_changed_key_replaces_its_timed_values_and_moves_the_defaults_that_follow_it) {
    Scene *scene = scene_parse("own.ini", "[species a]\n wander@5 = 3", NULL, 0, &test_error);
    MUST(scene);
    const SceneSpecies *species = scene->species;
    Edit edit = {EDIT_SET,
                 {"edit", 0},
                 &species->section,
                 section_key(&species->section, &species->wander),
                 .text = "0"};
    Scene *calm = scene_edited(scene, &edit, &test_error);
    edit.key = section_key(&species->section, &species->length);
    edit.text = "0.8";
    Scene *large = scene_edited(scene, &edit, &test_error);
    MUST(calm && large);
    assert_int_equal(calm->keyframe_count, 0);
    assert_near(large->species[0].cruise_speed, 1.6, 1e-12);
    assert_near(scene_max(large, &large->species[0].wander), 3, 0);
    scene_free(scene);
    scene_free(calm);
    scene_free(large);
}

TEST(a_fitted_tank_does_not_grow_when_it_is_saved) {
    Trial trial = trial_of("[species a]\n count = 5\n center = 0 0 9");
    Scene *again = saved_and_copied(trial.scene);
    MUST(again);
    assert_memory_equal(again->world.size, trial.scene->world.size, sizeof again->world.size);
    scene_free(again);
    trial_free(&trial);
}

TEST(a_path_typed_with_backslashes_leads_to_its_file_on_any_system) {
    os_make_parent_folders("typed/meshes/");
    test_file("typed/meshes/rock.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    test_file("typed/a.ini", "[species a]\n[obstacle o]\nfile = ..\\typed\\meshes\\rock.obj");
    Scene *scene = scene_parse("typed/a.ini", NULL, NULL, 0, &test_error);
    MUST(scene && scene_bake(scene, (BakeOptions){0}, &test_error));
    scene_free(saved_and_loaded(scene, "typed/b.ini"));
    Asset saved = {.kind = "scene", .path = "typed/b.ini"};
    MUST(asset_read(&saved, &test_error));
    assert_contains(saved.bytes, "/typed/meshes/rock.obj\"\n");
    free(saved.bytes);
    scene_free(scene);
}
