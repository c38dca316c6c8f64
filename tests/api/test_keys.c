// Listing keys, reading them back, and setting those that change what a world is made of.
#include "worlds.h"

#include <stdlib.h>
#include <string.h>

static const char SEA[] =
    "[world]\n size = 12 6 12\n [species sardine]\n model = natural\n count = 60\n spawn_radius = "
    "1\n flees = shark\n"
    "cohesion@2 = 3\n [species shark]\n count = 1\n length = 1\n hunts = sardine\n [obstacle "
    "ball]\n center = 4 0 0\n"
    "[goal food]\n [home den]\n [path way]\n points = -3 0 0 | 0 1 0 | 2 0 2\n spawn = off";

static const float CORNERS[] = {0, 0, 1, 1, 0, -1, -1, 0, -1, 0, 1, -1};
static const uint32_t FACES[] = {0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3};
static const ShoalMesh TETRAHEDRON = {CORNERS, NULL, FACES, 4, 4};

static const char *get(ShoalWorld *world, const char *name) {
    const char *value = shoal_get(world, name, NULL, &test_error);
    MUST(value);
    return value;
}

TEST(every_key_that_is_read_can_be_set_to_that_and_changes_nothing) {
    ShoalWorld *world = world_of(SEA, SHOAL_BACKEND_CPU, false);
    int tried = 0;
    ShoalKey key;
    for (uint32_t i = 0; shoal_section_name(world, i); i++) {
        for (uint32_t k = 0; shoal_key(k, &key); k++) {
            if (strcmp(key.section, shoal_section_kind(world, i)) != 0) {
                continue;
            }
            char name[128];
            char setting[1024];
            snprintf(name, sizeof name, "%s.%s", shoal_section_name(world, i), key.name);
            const char *value = get(world, name);
            snprintf(setting, sizeof setting, "%s=%s", name, value);
            if (*value && strcmp(name, "sardine.cohesion") != 0) {
                MUST(shoal_set(world, setting, &test_error));
                assert_string_equal(get(world, name), strchr(setting, '=') + 1);
                tried++;
            }
        }
    }
    assert_at_least(tried, 120);
    ShoalWorld *untouched = world_of(SEA, SHOAL_BACKEND_CPU, false);
    assert_int_equal(checksum_after(world, 30), checksum_after(untouched, 30));
    shoal_destroy(world);
    shoal_destroy(untouched);
}

TEST(a_key_is_read_at_a_time_and_reset) {
    ShoalWorld *world = world_of(SEA, SHOAL_BACKEND_CPU, false);
    ShoalKeyType type = SHOAL_KEY_PATH;
    double start = strtod(get(world, "sardine.cohesion"), NULL);
    assert_string_equal(shoal_get(world, "sardine.cohesion@2", &type, &test_error), "3");
    assert_int_equal(type, SHOAL_KEY_NUMBER);
    checksum_after(world, 60);
    assert_near(strtod(get(world, "sardine.cohesion"), NULL), (start + 3) / 2, 1e-9);
    MUST(shoal_reset(world, "sardine.cohesion", &test_error));
    assert_near(strtod(get(world, "sardine.cohesion@2"), NULL), start, 0);
    assert_string_equal(get(world, "sardine.flees"), "shark");
    assert_string_equal(get(world, "ball.file"), "");
    assert_refused(shoal_get(world, "sardine.cohsion", NULL, &test_error), "shoal_get",
                   "'cohesion'");
    assert_refused(shoal_get(world, NULL, NULL, &test_error), "shoal_get", "`name` is NULL");
    assert_refused(shoal_get(NULL, "a.b", NULL, &test_error), "shoal_get", "`world` is NULL");
    shoal_destroy(world);
}

TEST(a_count_spawns_fish_or_removes_the_newest) {
    ShoalWorld *world = world_of(SEA, SHOAL_BACKEND_CPU, false);
    checksum_after(world, 5);
    ShoalFish first = all_fish(world)[0];
    MUST(shoal_set(world, "sardine.count=80", &test_error));
    assert_int_equal(shoal_fish_count(world), 81);
    assert_int_equal(all_fish(world)[80].id, 80);
    MUST(shoal_remove_fish(world, (const uint32_t[]){7}, 1, &test_error));
    assert_string_equal(get(world, "sardine.count"), "79");
    MUST(shoal_set(world, "sardine.count=80", &test_error));
    assert_int_equal(all_fish(world)[80].id, 81);
    MUST(shoal_set(world, "sardine.count=10", &test_error));
    assert_int_equal(shoal_fish_count(world), 11);
    assert_int_equal(all_fish(world)[9].id, 10);
    assert_memory_equal(all_fish(world)[0].position, first.position, sizeof first.position);
    shoal_destroy(world);
}

TEST(a_shape_drops_the_keys_that_it_rules_out) {
    ShoalWorld *world = world_of(SEA, SHOAL_BACKEND_CPU, false);
    MUST(shoal_set(world, "ball.radius=0.7", &test_error) &&
         shoal_set(world, "ball.shape=box", &test_error) &&
         shoal_set(world, "ball.size=1 2 1", &test_error));
    assert_string_equal(get(world, "ball.radius"), "");
    assert_string_equal(get(world, "ball.size"), "1 2 1");
    shoal_destroy(world);
}

TEST(a_message_cites_no_line_that_nobody_wrote) {
    ShoalWorldDef def = shoal_default_world_def();
    def.scene = "pair";
    def.settings = (const char *const[]){"world.seed=1", "world.sede=2"};
    def.setting_count = 2;
    assert_refused(shoal_create(&def, &test_error), "settings", "'seed'");

    ShoalWorld *world = world_of(SEA, SHOAL_BACKEND_CPU, false);
    MUST(shoal_set(world, "sardine.min_speed=0.3", &test_error) &&
         shoal_save(world, "keys.shoal", &test_error));
    assert_refused(shoal_set(world, "sardine.max_speed=0.1", &test_error), "shoal_set",
                   "min_speed");
    shoal_destroy(world);
}

TEST(a_mesh_from_memory_acts_as_its_file_and_lasts_in_a_checkpoint) {
    test_file("tetrahedron.obj",
              "v 0 0 1\nv 1 0 -1\nv -1 0 -1\nv 0 1 -1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n");
    ShoalWorld *worlds[3];
    for (int i = 0; i < 3; i++) {
        worlds[i] = world_of(SEA, SHOAL_BACKEND_CPU, false);
    }
    MUST(shoal_add_section(worlds[0],
                           "[obstacle rock]\n file = tetrahedron.obj\n center = 0 -1.5 0",
                           &test_error) &&
         shoal_add_mesh(worlds[1], "spike", &TETRAHEDRON, &test_error) &&
         shoal_add_section(worlds[1], "[obstacle rock]\n file = memory:spike\n center = 0 -1.5 0",
                           &test_error) &&
         shoal_save(worlds[1], "spike.shoal", &test_error));
    assert_refused(shoal_remove_mesh(worlds[1], "spike", &test_error), "shoal_remove_mesh",
                   "rock uses");
    assert_refused(shoal_set(worlds[1], "rock.file=memory:spoke", &test_error), "shoal_set",
                   "spoke");
    ShoalMesh broken = {CORNERS, NULL, (const uint32_t[]){0, 1, 4}, 4, 1};
    assert_refused(shoal_add_mesh(worlds[1], "broken", &broken, &test_error), "shoal_add_mesh",
                   "4");
    uint64_t expected = checksum_after(worlds[0], 90);
    assert_int_equal(checksum_after(worlds[1], 90), expected);
    assert_int_not_equal(checksum_after(worlds[2], 90), expected);
    MUST(shoal_remove_section(worlds[1], "rock", &test_error) &&
         shoal_remove_mesh(worlds[1], "spike", &test_error));
    for (int i = 0; i < 3; i++) {
        shoal_destroy(worlds[i]);
    }
    ShoalWorldDef def = shoal_default_world_def();
    def.scene = "spike.shoal";
    def.backend = SHOAL_BACKEND_CPU;
    ShoalWorld *resumed = shoal_create(&def, &test_error);
    MUST(resumed && shoal_set(resumed, "food.weight=1", &test_error));
    assert_int_equal(checksum_after(resumed, 90), expected);
    shoal_destroy(resumed);
}

TEST(the_caller_can_read_the_mesh_and_the_skin_of_a_species) {
    ShoalWorld *world = world_of(SEA, SHOAL_BACKEND_CPU, false);
    uint32_t finer = UINT32_MAX;
    for (uint32_t lod = 0; lod < SHOAL_LODS; lod++) {
        const ShoalModel *model = shoal_species_model(world, 0, lod, &test_error);
        MUST(model);
        assert_between(model->triangle_count, 4, finer - 1);
        finer = model->triangle_count;
        double nose = 0;
        for (uint32_t i = 0; i < 3 * model->triangle_count; i++) {
            assert_at_most(model->indices[i], model->vertex_count - 1);
            nose = fmax(nose, (double)model->vertices[model->indices[i]].position[2]);
        }
        assert_near(nose, 0.5, 0.01);
        assert_int_equal(model->texture_count, 1);
        const ShoalImage *skin = model->textures;
        size_t width = skin->width;
        const uint8_t *back = &skin->pixels[4 * (skin->height * 2 / 5 * width + width / 2)];
        const uint8_t *belly = &skin->pixels[4 * (skin->height * 3 / 5 * width + width / 2)];
        assert_true(back[0] < belly[0]);
    }
    MUST(shoal_add_mesh(world, "dart", &TETRAHEDRON, &test_error) &&
         shoal_set(world, "shark.mesh=memory:dart", &test_error));
    assert_int_equal(shoal_species_model(world, 1, 0, &test_error)->triangle_count, 4);
    assert_refused(shoal_species_model(world, 2, 0, &test_error), "shoal_species_model",
                   "species 2");
    assert_refused(shoal_species_model(world, 0, 4, &test_error), "shoal_species_model", "`lod`");
    shoal_destroy(world);
}
