// Setting, pushing, adding and removing many fish.
#include "gl_spy.h"
#include "worlds.h"

#include <string.h>

enum { FISH = 302 };

static const char SEA[] =
    "[world]\n size = 12 6 12\n [species sardine]\n model = natural\n count = 300\n spawn_radius = "
    "1\n flees = shark\n"
    "[species shark]\n count = 2\n length = 1\n hunts = sardine\n [obstacle ball]\n center = 3 0 0";

static void push(ShoalWorld *world, float strength) {
    float forces[2 * FISH][3];
    uint32_t count = shoal_fish_count(world);
    for (uint32_t i = 0; i < count; i++) {
        forces[i][0] = strength * sinf((float)i);
        forces[i][1] = strength * (float)(i % 3);
        forces[i][2] = 1e-42F;
    }
    MUST(shoal_set_forces(world, forces[0], count, &test_error));
}

static void add(ShoalWorld *world, uint32_t count) {
    ShoalFish fish[FISH] = {0};
    for (uint32_t i = 0; i < count; i++) {
        fish[i] = (ShoalFish){
            .species = i % 50 == 0, .position = {i * 0.01 - 2, 1, sin(i)}, .velocity = {0.3F}};
    }
    MUST(shoal_add_fish(world, fish, count, &test_error));
}

static uint64_t play(ShoalWorld *world) {
    ShoalFish moved[40];
    for (uint32_t i = 0; i < COUNT_OF(moved); i++) {
        moved[i] = (ShoalFish){
            .id = FISH - 1 - 7 * i, .position = {-3, 0, i * 0.05}, .velocity = {0, 0, 0.4F}};
    }
    push(world, 2);
    MUST(shoal_step(world, 5, &test_error) &&
         shoal_set_many_fish(world, moved, COUNT_OF(moved), &test_error) &&
         shoal_step(world, 3, &test_error) &&
         shoal_remove_fish(world, (const uint32_t[]){300, 0, 150, 151}, 4, &test_error) &&
         shoal_step(world, 2, &test_error));
    add(world, 200);
    MUST(shoal_step(world, 4, &test_error));
    push(world, -1);
    return checksum_after(world, 10);
}

TEST(the_gpu_and_the_cpu_give_the_same_bits_and_so_does_a_checkpoint) {
    ShoalWorld *gpu = world_of(SEA, SHOAL_BACKEND_GPU, true);
    ShoalWorld *cpu = world_of(SEA, SHOAL_BACKEND_CPU, false);
    assert_int_equal(play(gpu), play(cpu));
    MUST(shoal_save(gpu, "pushed.shoal", &test_error));
    ShoalWorldDef def = shoal_default_world_def();
    def.scene = "pushed.shoal";
    def.backend = SHOAL_BACKEND_CPU;
    ShoalWorld *resumed = shoal_create(&def, &test_error);
    MUST(resumed && shoal_set_forces(cpu, NULL, 0, &test_error));
    uint64_t expected = checksum_after(gpu, 5);
    assert_int_equal(checksum_after(resumed, 5), expected);
    assert_int_not_equal(checksum_after(cpu, 5), expected);
    shoal_destroy(gpu);
    shoal_destroy(cpu);
    shoal_destroy(resumed);
}

TEST(a_force_is_an_acceleration_of_its_own_fish_until_it_is_replaced) {
    for (ShoalBackend backend = SHOAL_BACKEND_GPU; backend <= SHOAL_BACKEND_REFERENCE; backend++) {
        ShoalWorld *world = world_of(
            "[world]\n walls = open\n [species a]\n model = reynolds\n"
            "count = 3\n wander = 0\n cruise_speed = 0\n variation = 0\n vertical_damping = 0",
            backend, true);
        ShoalFish fish[3];
        for (uint32_t i = 0; i < 3; i++) {
            fish[i] = (ShoalFish){.id = i, .position = {10.0 * i}, .velocity = {0, 0, 0.4F}};
        }
        MUST(shoal_set_many_fish(world, fish, 3, &test_error) &&
             shoal_set_forces(world, (const float[]){0, 0, 9, 0, 0, 0, 0.6F, 0, 0}, 3,
                              &test_error) &&
             shoal_remove_fish(world, (const uint32_t[]){0}, 1, &test_error) &&
             shoal_step(world, 6, &test_error));
        assert_near(all_fish(world)[0].velocity[2], 0.4, 1e-6);
        assert_near(all_fish(world)[1].velocity[0], 0.06, 1e-4);
        MUST(shoal_set_forces(world, NULL, 0, &test_error) && shoal_step(world, 6, &test_error));
        assert_near(all_fish(world)[1].velocity[0], 0.06, 1e-4);
        shoal_destroy(world);
    }
}

TEST(forces_of_zero_change_no_bit) {
    ShoalWorld *plain = world_of(SEA, SHOAL_BACKEND_CPU, false);
    ShoalWorld *pushed = world_of(SEA, SHOAL_BACKEND_CPU, false);
    push(pushed, 0);
    assert_int_equal(checksum_after(pushed, 20), checksum_after(plain, 20));
    shoal_destroy(plain);
    shoal_destroy(pushed);
}

TEST(fish_come_and_go_with_no_shader_and_no_wait) {
    ShoalWorld *world = world_of(SEA, SHOAL_BACKEND_GPU, true);
    checksum_after(world, 1);
    spy_begin();
    add(world, 3);
    MUST(shoal_step(world, 1, &test_error) &&
         shoal_remove_fish(world, (const uint32_t[]){5, 301}, 2, &test_error));
    add(world, FISH);
    MUST(shoal_step(world, 1, &test_error));
    Spied spied = spy_end();
    assert_int_equal(spied.programs, 0);
    assert_int_equal(spied.readbacks, 0);
    assert_int_equal(all_fish(world)[5].id, 6);
    shoal_destroy(world);
}

TEST(a_species_can_lose_all_its_fish_and_gain_others) {
    uint64_t checksums[2];
    for (int i = 0; i < 2; i++) {
        ShoalWorld *world = world_of(SEA, i ? SHOAL_BACKEND_CPU : SHOAL_BACKEND_GPU, true);
        uint32_t ids[FISH];
        for (uint32_t id = 0; id < FISH; id++) {
            ids[id] = id;
        }
        MUST(shoal_remove_fish(world, ids + 300, 2, &test_error) &&
             shoal_step(world, 2, &test_error) && shoal_remove_fish(world, ids, 300, &test_error) &&
             shoal_step(world, 2, &test_error));
        assert_int_equal(shoal_fish_count(world), 0);
        add(world, 100);
        checksums[i] = checksum_after(world, 10);
        shoal_destroy(world);
    }
    assert_int_equal(checksums[0], checksums[1]);
}

TEST(a_bad_batch_is_refused_and_none_of_it_is_applied) {
    ShoalWorld *world = world_of(SEA, SHOAL_BACKEND_CPU, false);
    ShoalWorld *untouched = world_of(SEA, SHOAL_BACKEND_CPU, false);
    float forces[FISH][3] = {{1}, [200] = {0, NAN}};
    ShoalError *error = &test_error;
    assert_refused(shoal_set_forces(world, forces[0], FISH, error), "shoal_set_forces", "200");
    assert_refused(shoal_set_forces(world, forces[0], 9, error), "shoal_set_forces",
                   "`count` is 9");
    assert_refused(shoal_set_forces(world, NULL, FISH, error), "shoal_set_forces",
                   "`forces` is NULL");
    assert_refused(
        shoal_set_many_fish(world, (ShoalFish[]){{.id = 4}, {.id = 2}, {.id = 4}}, 3, error),
        "shoal_set_many_fish", "twice");
    assert_refused(shoal_set_many_fish(world, (ShoalFish[]){{.id = 4}, {.id = FISH}}, 2, error),
                   "shoal_set_many_fish", "302");
    assert_refused(shoal_add_fish(world, NULL, 1, error), "shoal_add_fish", "`fish` is NULL");
    assert_refused(shoal_remove_fish(NULL, NULL, 0, error), "shoal_remove_fish", "`world` is NULL");
    assert_int_equal(checksum_after(world, 5), checksum_after(untouched, 5));
    shoal_destroy(world);
    shoal_destroy(untouched);
}
