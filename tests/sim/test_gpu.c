// What only the gpu backend can get wrong.
#include "support.h"

#include "gl_spy.h"
#include "sim/gpu.h"
#include "sim/probe.h"

static Trial school(void) {
    return trial_of("[species a]\n count = 2500\n [species b]\n count = 77\n length = 0.5");
}

TEST(the_work_group_size_changes_no_bit) {
    uint64_t expected = trial_checksum(school(), test_options(BACKEND_CPU), 20);
    const uint32_t sizes[] = {1, 32, 1024};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        WorldOptions options = test_options(BACKEND_GPU);
        options.group_size = sizes[i];
        assert_int_equal(trial_checksum(school(), options, 20), expected);
    }
}

TEST(the_least_limits_of_opengl_suffice) {
    uint64_t expected = trial_checksum(school(), test_options(BACKEND_CPU), 20);
    GlLimits own = test_device()->limits;
    test_device()->limits = GL_LEAST_LIMITS;
    // So few work groups split every pass, as 65,535 do for many millions of fish.
    test_device()->limits.work_groups = 3;
    spy_begin();
    uint64_t checksum = trial_checksum(school(), test_options(BACKEND_GPU), 20);
    Spied seen = spy_end();
    test_device()->limits = own;
    assert_int_equal(checksum, expected);
    assert_int_equal(seen.most_groups, 3);
    assert_between(seen.storage_bindings, 1, GL_LEAST_LIMITS.storage_blocks);
}

TEST(too_many_fish_are_refused_with_the_count_that_fits) {
    Trial trial = trial_of("[species a]\n count = 20000");
    GlLimits own = test_device()->limits;
    test_device()->limits = GL_LEAST_LIMITS;
    World *world = world_create(trial.scene, &trial.state, test_options(BACKEND_GPU), &test_error);
    uint32_t fits = gpu_capacity(test_device(), 1);
    test_device()->limits = own;
    assert_null(world);
    char count[32];
    snprintf(count, sizeof count, "holds %u", fits);
    assert_contains(test_error.message, count);
    trial_free(&trial);

    trial = trial_of("[world]\n walls = open\n [species a]\n count = %u", fits);
    trial_start(&trial, test_options(BACKEND_GPU));
    assert_at_most(trial.world->model.bucket_count + 1, GL_LEAST_LIMITS.buffer_texels);
    trial_free(&trial);
}

TEST(a_step_reads_nothing_back_and_allocates_nothing) {
    for (BackendKind backend = BACKEND_GPU; backend <= BACKEND_CPU; backend++) {
        Trial trial = school();
        trial_start(&trial, test_options(backend));
        spy_begin();
        for (int i = 0; i < 3; i++) {
            world_step(trial.world);
        }
        Spied stepping = spy_end();
        assert_int_equal(stepping.readbacks, 0);
        assert_int_equal(stepping.allocations, 0);

        spy_begin();
        trial_run(&trial, 0);
        Spied reading = spy_end();
        assert_int_equal(reading.readbacks > 0, backend == BACKEND_GPU);
        assert_at_least(reading.allocations, 1);
        trial_free(&trial);
    }
}

TEST(a_loop_that_the_driver_cuts_short_is_an_error) {
    // No scene gets this far, so the lone fish is given the crowd's buckets and no budget.
    enum { CROWD = 70000 };
    Trial trial = trial_of("[species a]\n count = 1\n spawn_radius = 0\n"
                           "[species b]\n count = %d\n spawn_radius = 0",
                           CROWD);
    Model model;
    model_derive(&model, trial.scene, &trial.state);
    model.species[0].grid = model.species[1].grid;
    model.species[0].grid.budget = UINT32_MAX;
    Slotted fish;
    MUST(slotted_allocate(&fish, CROWD + 1, &test_error));
    for (uint32_t i = 0; i <= CROWD; i++) {
        fish.motion[i] = trial.state.fish[i].motion;
        fish.body[i] = trial.state.fish[i].body;
    }
    Backend *gpu = gpu_create(&model, fish, test_device(), 128, &test_error);
    MUST(gpu);
    uint64_t crowded = 0;
    gpu->step(gpu, 0);
    if (gpu->finish(gpu, &crowded, &test_error)) {
        gpu->read(gpu, fish);
        uint32_t most = 0;
        for (uint32_t i = 0; i <= CROWD; i++) {
            uint32_t seen = fish.motion[i].tally & TALLY_NEIGHBORS;
            most = seen > most ? seen : most;
        }
        assert_int_equal(most, CROWD & TALLY_NEIGHBORS);
    } else {
        assert_contains(test_error.message, "cut a neighbor search short");
    }
    gpu->destroy(gpu);
    slotted_free(&fish);
    trial_free(&trial);
}

TEST(the_driver_rounds_as_the_cpu_does) {
    Arithmetic arithmetic;
    MUST(probe_arithmetic(test_device(), &arithmetic, &test_error));
    assert_true(arithmetic.rounds_to_nearest);
    assert_true(arithmetic.honors_precise);
}
