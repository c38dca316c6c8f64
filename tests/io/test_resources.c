// A world and its checkpoints keep the contents of the files that the scene names.
#include "project.h"

#include "base/path.h"

#include <unistd.h>

static const char *const REBAKES[] = {
    "rock.scale=1.3 0.9 1", "rock.hollow=on", "twin.resolution=14", "bed.size=7 2 7",
    "bed.scale=1.1",        "a.length=0.4",   "a.nose=+x",          "way.scale=0.8",
    "camera.scale=2"};

static void remove_files(const char *folder) {
    for (size_t i = 0; i < COUNT_OF(FILES); i++) {
        os_remove(within(folder, FILES[i][0]));
    }
}

static void edit_project(const char *folder) {
    test_file(within(folder, "parts/rock.obj"), OTHER_WEDGE);
    test_file(within(folder, "eel.obj"), "mtllib eel.mtl\nusemtl m\n" OTHER_WEDGE);
    test_file(within(folder, "bed.pgm"), "P2 2 2 9 9 3 0 5\n");
    test_file(within(folder, "shot.gltf"), CAMERA("7", CAMERA_FILES));
    write_picture(within(folder, "skin.png"), 100);
    write_picture(within(folder, "scales.png"), 101);
}

static void move_project(const char *from, const char *to) {
    remove_files(to);
    const char *const rest[] = {"s.ini", "k.shoal", "parts"};
    for (size_t i = 0; i < COUNT_OF(rest); i++) {
        remove(within(to, rest[i]));
    }
    remove(to);
    assert_int_equal(rename(from, to), 0);
}

static uint64_t hash_mesh(uint64_t hash, const TriangleMesh *mesh) {
    for (uint32_t i = 0; i < mesh->texture_count; i++) {
        hash = hash_bytes(hash, mesh->textures[i].bytes, mesh->textures[i].size);
    }
    return hash_bytes(hash, mesh->vertices, mesh->vertex_count * sizeof *mesh->vertices);
}

// Of the fish some steps on, and of all that came from files. Destroys the world.
static uint64_t outcome(ShoalWorld *world) {
    ShoalSummary summary;
    MUST(shoal_step(world, 20, &test_error) && shoal_summarize(world, &summary, &test_error));
    const Scene *scene = handle_scene(world);
    uint64_t hash = summary.checksum;
    for (uint32_t i = 0; i < scene->species_count; i++) {
        const SpeciesAssets *assets = scene->species[i].assets;
        hash = hash_mesh(hash_bytes(hash, assets->skin.bytes, assets->skin.size), &assets->mesh);
    }
    for (uint32_t i = 0; i < scene->baked_sdf_count; i++) {
        hash = hash_mesh(hash, &scene->baked_sdfs[i].mesh);
    }
    const CameraTrack *track = &scene->camera.track;
    hash = hash_bytes(hash, track->numbers, track->header.number_count * sizeof(float));
    hash = hash_bytes(hash, scene->paths->line.points, scene->paths->line.count * sizeof(Point));
    shoal_destroy(world);
    return hash;
}

static uint64_t outcome_of_rebakes(const char *scene, const char *from) {
    return outcome(open_with(scene, from, REBAKES, COUNT_OF(REBAKES)));
}

static uint64_t outcome_of_edits(ShoalWorld *world) {
    for (size_t i = 0; i < COUNT_OF(REBAKES); i++) {
        MUST(shoal_set(world, REBAKES[i], &test_error));
    }
    return outcome(world);
}

static int count_changes(void) {
    int count = 0;
    for (const char *at = warnings; (at = strstr(at, "has changed since")); at++) {
        count++;
    }
    return count;
}

static void assert_edits_were_named(int count) {
    const char *const names[] = {"rock.obj has",  "eel.obj has",  "bed.pgm has",
                                 "shot.gltf has", "skin.png has", "scales.png has"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        assert_contains(warnings, names[i]);
    }
    assert_int_equal(count_changes(), count);
}

TEST(a_checkpoint_bakes_again_as_its_files_would_when_they_are_gone) {
    start_project("gone", 3);
    ShoalWorld *fresh = open_with("gone/s.ini", NULL, REBAKES, COUNT_OF(REBAKES));
    uint64_t expected = outcome_of_rebakes("gone/k.shoal", NULL);
    assert_int_not_equal(outcome(open_world("gone/k.shoal", NULL)), expected);
    remove_files("gone");
    assert_int_equal(outcome_of_rebakes("gone/k.shoal", NULL), expected);
    assert_int_equal(outcome_of_rebakes("gone/s.ini", "gone/k.shoal"), expected);
    assert_int_equal(outcome_of_edits(open_world("gone/k.shoal", NULL)), expected);
    assert_int_equal(count_changes(), 0);

    ShoalWorld *resumed = open_with("gone/k.shoal", NULL, REBAKES, COUNT_OF(REBAKES));
    for (int i = 0; i < 3; i++) {
        const DistanceField *held = &handle_scene(resumed)->obstacles[i].baked_sdf->field;
        const DistanceField *read = &handle_scene(fresh)->obstacles[i].baked_sdf->field;
        assert_int_equal(field_sample_count(held), field_sample_count(read));
        assert_memory_equal(held->distances, read->distances,
                            field_sample_count(read) * sizeof(float));
    }
    shoal_destroy(resumed);
    shoal_destroy(fresh);
}

TEST(edited_files_are_named_and_not_used_however_the_scene_is_spelled) {
    for (int format = 2; format <= 3; format++) {
        start_project("edited", format);
        uint64_t expected = outcome_of_rebakes("edited/k.shoal", NULL);
        assert_int_equal(count_changes(), 0);
        edit_project("edited");
        if (format == 3) {
            test_file("edited/way.csv", "x,y,z\n-3,1,0\n0,3,0\n3,1,0\n");
        }
        char absolute[OS_PATH_SIZE];
        path_absolute("edited/s.ini", absolute);
        remove("alias");
        assert_int_equal(symlink("edited", "alias"), 0);
        const char *const scenes[] = {NULL, "edited/s.ini", absolute, "alias/parts/../s.ini"};
        for (size_t i = 0; i < COUNT_OF(scenes); i++) {
            assert_int_equal(outcome_of_rebakes(scenes[i], "edited/k.shoal"), expected);
            assert_edits_were_named(format == 3 ? 7 : 6);
        }
    }
}

TEST(a_checkpoint_finds_its_files_after_their_folder_has_moved) {
    for (int format = 2; format <= 3; format++) {
        start_project("before", format);
        uint64_t expected = outcome_of_rebakes("before/k.shoal", NULL);
        move_project("before", "after");
        assert_spares_files(open_world("after/k.shoal", NULL), "after");
        edit_project("after");
        assert_int_equal(outcome_of_rebakes("after/s.ini", "after/k.shoal"), expected);
        assert_edits_were_named(6);

        ShoalWorld *world = open_world("after/k.shoal", NULL);
        MUST(shoal_save(world, "elsewhere.shoal", &test_error));
        shoal_destroy(world);
        assert_spares_files(open_world("elsewhere.shoal", NULL), "after");
        assert_edits_were_named(6);
        remove_files("after");
        assert_int_equal(outcome_of_rebakes("after/s.ini", "elsewhere.shoal"), expected);
    }
}

TEST(a_checkpoint_and_its_scene_go_on_together_without_their_files_in_another_folder) {
    for (int format = 2; format <= 3; format++) {
        start_project("here", format);
        uint64_t expected = outcome_of_rebakes("here/k.shoal", NULL);
        remove_files("here");
        move_project("here", "there");
        assert_int_equal(outcome_of_rebakes("there/s.ini", "there/k.shoal"), expected);
        assert_int_equal(rename("there/k.shoal", "apart.shoal"), 0);
        assert_int_equal(outcome_of_edits(open_world("there/s.ini", "apart.shoal")), expected);
    }
}

TEST(a_list_of_files_with_a_wrong_number_is_refused_or_does_no_harm) {
    start_project("forged", 3);
    ShoalWorld *world = open_world("forged/k.shoal", NULL);
    Asset file = {.kind = "checkpoint", .path = "forged/k.shoal"};
    MUST(shoal_save(world, file.path, &test_error) && asset_read(&file, &test_error));
    size_t size = 0;
    size_t start = find_list(handle_scene(world), &file, &size);
    shoal_destroy(world);
    int refused = 0;
    for (size_t at = start; at < start + size; at++) {
        // The letters of a path are left as they are, so that no file outside this folder is named.
        int bit = file.bytes[at] >= ' ' ? 0 : 1 << at % 3;
        if (bit == 0) {
            continue;
        }
        file.bytes[at] = (char)(file.bytes[at] ^ bit);
        write_with_hash("forged/bad.shoal", file.bytes, file.size);
        Checkpoint stored;
        char *text = NULL;
        if (!checkpoint_read("forged/bad.shoal", &stored, &text, &(uint32_t){0}, &test_error)) {
            assert_bad_input(&test_error, "forged/bad.shoal", "damaged");
            refused++;
        }
        checkpoint_free(&stored);
        free(text);
        file.bytes[at] = (char)(file.bytes[at] ^ bit);
    }
    assert_at_least(refused, 100);
    free(file.bytes);
}

static void assert_two_rocks(ShoalWorld *world) {
    MUST(shoal_set(world, "inner.scale=2", &test_error) &&
         shoal_set(world, "outer.scale=2", &test_error));
    assert_near(handle_scene(world)->obstacles[0].baked_sdf->mesh.vertices[0][2], 2 * 1.9, 1e-6);
    assert_near(handle_scene(world)->obstacles[1].baked_sdf->mesh.vertices[0][2], 2 * 1.1, 1e-6);
    assert_int_equal(count_changes(), 0);
    MUST(shoal_save(world, "rocks.shoal", &test_error));
    shoal_destroy(world);
}

TEST(files_of_one_name_in_two_folders_are_never_taken_for_each_other) {
    os_make_parent_folders("two/sub/");
    os_make_parent_folders("far/");
    const char *text =
        "[species a]\n count = 1\n [obstacle inner]\n file = sub/rock.obj\n resolution = 8\n"
        "[obstacle outer]\n file = rock.obj\n resolution = 8\n";
    test_file("two/sub/rock.obj", OTHER_WEDGE);
    os_remove("two/rock.obj");
    ShoalWorldDef def = shoal_default_world_def();
    def.scene = test_file("two/s.ini", text);
    assert_null(shoal_create(&def, &test_error));
    assert_contains(test_error.message, "two/rock.obj cannot be opened");

    test_file("two/rock.obj", WEDGE);
    ShoalWorld *world = open_world("two/s.ini", NULL);
    MUST(shoal_save(world, "two/k.shoal", &test_error));
    shoal_destroy(world);
    assert_int_equal(rename("two/k.shoal", "two/sub/k.shoal"), 0);
    assert_two_rocks(open_world("two/sub/k.shoal", NULL));
    assert_two_rocks(open_world("rocks.shoal", NULL));
    assert_two_rocks(open_world(test_file("far/s.ini", text), "rocks.shoal"));
}

TEST(a_running_world_keeps_its_files_when_they_or_the_working_folder_change) {
    write_project("live");
    write_project("decoy");
    edit_project("decoy");
    uint64_t expected = outcome_of_edits(open_world("live/s.ini", NULL));
    assert_int_equal(chdir("live"), 0);
    ShoalWorld *worlds[] = {open_world("s.ini", NULL), open_world("s.ini", NULL),
                            open_world("s.ini", NULL)};
    assert_int_equal(chdir("../decoy"), 0);
    MUST(shoal_save(worlds[0], "../live.shoal", &test_error));
    assert_int_equal(outcome_of_edits(worlds[0]), expected);
    assert_int_equal(chdir(".."), 0);
    assert_int_equal(count_changes(), 0);
    assert_spares_files(worlds[1], "live");
    assert_spares_files(open_world("live.shoal", NULL), "live");
    edit_project("live");
    os_remove("live/way.csv");
    assert_int_equal(outcome_of_edits(worlds[2]), expected);
    assert_edits_were_named(6);
}

TEST(a_file_that_is_newly_named_is_read) {
    start_project("named", 3);
    const char *const settings[] = {"rock.file=named/new.obj", "way.file=named/new.csv"};
    test_file("named/new.obj", OTHER_WEDGE);
    test_file("named/new.csv", "x,y,z\n-1,0,0\n1,0,0\n");
    ShoalWorld *world = open_with("named/k.shoal", NULL, settings, COUNT_OF(settings));
    assert_near(handle_scene(world)->obstacles[0].baked_sdf->mesh.vertices[0][2], 0.7 * 1.9, 1e-6);
    assert_int_equal(handle_scene(world)->paths->points.count, 2);

    // So is one that is named again after the scene has let go of it.
    test_file("named/new.obj", WEDGE);
    MUST(shoal_set(world, "rock.file=named/parts/rock.obj", &test_error) &&
         shoal_set(world, "rock.file=named/new.obj", &test_error));
    assert_near(handle_scene(world)->obstacles[0].baked_sdf->mesh.vertices[0][2], 0.7 * 1.1, 1e-6);
    assert_false(shoal_set(world, "rock.file=named/absent.obj", &test_error));
    assert_contains(test_error.message, "cannot be opened");
    shoal_destroy(world);
}

TEST(a_key_that_is_set_to_its_own_file_reads_it_again_if_it_has_changed) {
    write_project("again");
    ShoalWorld *world = open_world("again/s.ini", NULL);
    test_file("again/way.csv", "x,y,z\n-1,0,0\n1,0,0\n");
    test_file("again/parts/rock.obj", OTHER_WEDGE);
    MUST(shoal_set(world, "way.file=again/way.csv", &test_error) &&
         shoal_set(world, "rock.file=again/parts/rock.obj", &test_error));
    remove_files("again");
    MUST(shoal_set(world, "rock.file=again/parts/rock.obj", &test_error));
    assert_int_equal(handle_scene(world)->paths->points.count, 2);
    assert_near(handle_scene(world)->obstacles[0].baked_sdf->mesh.vertices[0][2], 0.7 * 1.9, 1e-6);
    shoal_destroy(world);
}

TEST(a_mesh_gets_its_textures_back_with_its_skin_taken_off_unless_its_file_is_gone) {
    start_project("bare", 3);
    for (uint32_t is_gone = 0; is_gone < 2; is_gone++) {
        ShoalWorld *world = open_world("bare/k.shoal", NULL);
        MUST(shoal_reset(world, "b.skin", &test_error));
        const TriangleMesh *mesh = &handle_scene(world)->species[1].assets->mesh;
        assert_int_equal(mesh->triangle_count, 4);
        assert_int_equal(mesh->texture_count, 1 - is_gone);
        assert_int_equal(strstr(warnings, "eel.obj is gone") != NULL, is_gone);
        shoal_destroy(world);
        remove_files("bare");
    }
}

TEST(a_released_checkpoint_is_scaled_and_baked_again_from_what_it_holds) {
    const char *const fixtures[] = {FIXTURES "/format-1.shoal", FIXTURES "/format-2.shoal"};
    for (size_t i = 0; i < COUNT_OF(fixtures); i++) {
        ShoalWorld *stored = open_world(fixtures[i], NULL);
        const Scene *scene = handle_scene(stored);
        ShoalWorld *world = open_world(fixtures[i], NULL);
        for (const SceneObstacle *old = scene->obstacles;
             old < scene->obstacles + scene->obstacle_count; old++) {
            if (!*old->file) {
                continue;
            }
            char setting[128];
            snprintf(setting, sizeof setting, "%s.scale=%.17g", old->section.name,
                     old->scale[0] / 2);
            MUST(shoal_set(world, setting, &test_error) &&
                 shoal_save(world, "half.shoal", &test_error));
            shoal_destroy(world);
            world = open_world("half.shoal", NULL);
            const TriangleMesh *mesh =
                &handle_scene(world)->obstacles[old - scene->obstacles].baked_sdf->mesh;
            assert_int_equal(mesh->texture_count, old->baked_sdf->mesh.texture_count);
            for (uint32_t j = 0; j < mesh->vertex_count; j++) {
                assert_near(mesh->vertices[j][0], (double)old->baked_sdf->mesh.vertices[j][0] / 2,
                            1e-6);
            }
        }
        assert_int_not_equal(scene_sample_count(handle_scene(world)), 0);
        shoal_destroy(world);
        shoal_destroy(stored);
    }
}

TEST(a_checkpoint_holds_a_mesh_from_memory_and_takes_no_other_under_its_name) {
    float corners[] = {0, 0, 1, 1, 0, -1, -1, 0, -1, 0, 1, -1};
    const ShoalMesh mesh = {corners, NULL, (const uint32_t[]){0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3},
                            4, 4};
    ShoalWorld *world = open_world(test_file("lent.ini", "[species a]\ncount = 3"), NULL);
    MUST(shoal_add_mesh(world, "m", &mesh, &test_error) &&
         shoal_add_section(world, "[obstacle o]\n file = memory:m\n resolution = 8", &test_error) &&
         shoal_save(world, "lent.shoal", &test_error));
    shoal_destroy(world);
    world = open_world("lent.shoal", NULL);
    MUST(shoal_set(world, "o.scale=2", &test_error));
    assert_near(handle_scene(world)->baked_sdfs->mesh.vertices[0][2], 2, 0);
    corners[2] = 3;
    assert_false(shoal_add_mesh(world, "m", &mesh, &test_error));
    assert_contains(test_error.message, "o uses the mesh");
    corners[2] = 1;
    MUST(shoal_add_mesh(world, "m", &mesh, &test_error));
    shoal_destroy(world);
}
