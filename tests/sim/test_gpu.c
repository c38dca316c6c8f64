// Behavior that only the gpu backend has: device limits, dispatch sizes, barriers and readbacks.
#include "support.h"

#include "base/text.h"
#include "gl/opengl.h"
#include "gl_spy.h"
#include "sim/gpu/gpu.h"
#include "sim/gpu/step.h"

static Trial school(void) {
    return trial_of("[species a]\n count = 2500\n [species b]\n count = 77\n length = 0.5");
}

TEST(the_work_group_size_changes_no_bit) {
    uint64_t expected = trial_checksum(school(), test_options(BACKEND_CPU), 20);
    const uint32_t sizes[] = {1, 32, 1024};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        WorldOptions options = test_options(BACKEND_GPU);
        options.gpu.group_size = sizes[i];
        assert_int_equal(trial_checksum(school(), options, 20), expected);
    }
}

TEST(the_sort_puts_each_fish_in_its_bucket_once_and_the_validator_notices_if_not) {
    Trial trial = school();
    trial_start(&trial, test_options(BACKEND_GPU));
    trial_run(&trial, 3);
    Gpu *gpu = (Gpu *)trial.world->backend;
    const Model *model = gpu->model;
    static Motion motions[2577];
    static uint32_t sources[2 * COUNT_OF(motions)];
    static uint32_t starts[1 << 16];
    MUST(model->layers.entry_count <= COUNT_OF(sources) &&
         model->layers.bucket_count < COUNT_OF(starts));
    gpu_sort(gpu);
    buffer_download(gpu->device, &gpu->motions[gpu->now], 0, sizeof motions, motions);
    buffer_download(gpu->device, &gpu->sources, 0, model->layers.entry_count * sizeof *sources,
                    sources);
    buffer_download(gpu->device, &gpu->buckets.values, 0,
                    (model->layers.bucket_count + 1) * sizeof *starts, starts);
    assert_null(model_sort_fault(model, motions, starts, sources));

    sources[0] = sources[2499];
    assert_string_equal(model_sort_fault(model, motions, starts, sources),
                        "a fish is outside its bucket");
    sources[0] = 2500;
    assert_string_equal(model_sort_fault(model, motions, starts, sources),
                        "a slot holds a fish of another species");
    trial_free(&trial);
}

TEST(the_least_limits_of_opengl_suffice) {
    uint64_t expected = trial_checksum(school(), test_options(BACKEND_CPU), 20);
    GlLimits own = test_device()->limits;
    test_device()->limits = MIN_DEVICE_LIMITS;
    // So few work groups split every pass, as 65,535 do for many millions of fish.
    test_device()->limits.work_groups = 3;
    spy_begin();
    uint64_t checksum = trial_checksum(school(), test_options(BACKEND_GPU), 20);
    Spied seen = spy_end();
    test_device()->limits = own;
    assert_int_equal(checksum, expected);
    assert_int_equal(seen.max_groups, 2); // one under the limit
    assert_between(seen.storage_bindings, 1, MIN_DEVICE_LIMITS.storage_blocks);
}

// So that a crowd cannot hold the device until Windows resets it.
TEST(a_weak_device_ranks_many_neighbors_in_more_dispatches) {
    const char *scene = "[species a]\n count = 9000\n max_neighbors = 256";
    uint64_t expected = trial_checksum(trial_of("%s", scene), test_options(BACKEND_CPU), 1);
    GlDevice *device = test_device();
    const GlDevice own = *device;
    uint64_t dispatches[2];
    for (size_t strong = 0; strong < 2; strong++) {
        device->kind = strong ? DEVICE_DISCRETE : DEVICE_INTEGRATED;
        device->limits.memory_bytes = strong ? UINT64_C(8) << 30 : 0;
        uint64_t before = device->calls.dispatches;
        assert_int_equal(trial_checksum(trial_of("%s", scene), test_options(BACKEND_GPU), 1),
                         expected);
        dispatches[strong] = device->calls.dispatches - before;
    }
    device->kind = own.kind;
    device->limits = own.limits;
    assert_int_equal(dispatches[0], dispatches[1] + 2); // 131,072 searches hold 3,971 such fish
}

static Trial crowd_in_a_thin_school(void) {
    Trial trial = trial_of("[world]\n size = 40 40 40\n [species a]\n count = 40000");
    for (uint32_t i = 0; i < 2100; i++) {
        trial_place(&trial, i, vec_scale(position_of(&trial, i), 0.005), (Vec){1, 0, 0});
    }
    return trial;
}

// 40,000 fish could have three times the pairs that such a device takes in one dispatch.
TEST(a_weak_device_takes_a_crowd_in_slices) {
    uint64_t expected = trial_checksum(crowd_in_a_thin_school(), test_options(BACKEND_CPU), 1);
    GlDevice *device = test_device();
    const DeviceKind own = device->kind;
    uint64_t dispatches[2];
    for (size_t weak = 0; weak < 2; weak++) {
        device->kind = weak ? DEVICE_INTEGRATED : DEVICE_SOFTWARE;
        uint64_t before = device->calls.dispatches;
        assert_int_equal(trial_checksum(crowd_in_a_thin_school(), test_options(BACKEND_GPU), 1),
                         expected);
        dispatches[weak] = device->calls.dispatches - before;
    }
    device->kind = own;
    assert_int_equal(dispatches[1], dispatches[0] + 2);
}

// What the host issues depends on no result, so the dispatches themselves are left out.
static void GLAD_API_PTR skip_dispatch(GLuint x, GLuint y, GLuint z) {
    (void)x, (void)y, (void)z;
}

static void GLAD_API_PTR skip_indirect_dispatch(GLintptr offset) {
    (void)offset;
}

static GlCalls calls_of_a_step(const char *text, DeviceKind kind) {
    GlDevice *device = test_device();
    const DeviceKind own = device->kind;
    PFNGLDISPATCHCOMPUTEPROC direct = glad_glDispatchCompute;
    PFNGLDISPATCHCOMPUTEINDIRECTPROC indirect = glad_glDispatchComputeIndirect;
    glad_glDispatchCompute = skip_dispatch;
    glad_glDispatchComputeIndirect = skip_indirect_dispatch;
    Trial trial = trial_of("%s", text);
    trial_start(&trial, test_options(BACKEND_GPU));
    device->kind = kind;
    gl_device_flush(device);
    device->calls = (GlCalls){0};
    world_step(trial.world);
    device->kind = own;
    glad_glDispatchCompute = direct;
    glad_glDispatchComputeIndirect = indirect;
    trial_free(&trial);
    return device->calls;
}

// An integrated GPU takes 131,072 searches in a dispatch, and four times that between flushes.
TEST(only_the_search_of_an_ordinary_step_is_split) {
    const char *scene = "[world]\n crowds = sample\n [species a]\n count = 300000";
    GlCalls whole = calls_of_a_step(scene, DEVICE_SOFTWARE);
    GlCalls split = calls_of_a_step(scene, DEVICE_INTEGRATED);
    assert_int_equal(split.dispatches, whole.dispatches + 2);
    assert_int_equal(split.flushes, 1);
}

// A species of 20,000 can have 4e8 pairs, so no three fit in the 2^30 between two flushes.
TEST(the_crowds_of_many_species_are_not_submitted_at_once) {
    char text[1024] = "";
    for (int i = 0; i < 12; i++) {
        text_append(text, sizeof text, "[species s%d]\n count = 20000\n", i);
    }
    assert_between(calls_of_a_step(text, DEVICE_INTEGRATED).flushes, 6, 8);
}

TEST(only_the_fish_near_a_predator_watch_it) {
    Trial trial = trial_of("[world]\n size = 30 30 30\n"
                           "[species a]\n count = 20000\n flees = shark\n flee_radius = 3\n"
                           "[species shark]\n count = 1\n length = 0.5\n spawn_radius = 0");
    uint32_t near = 0;
    for (uint32_t i = 0; i < 20000; i++) {
        near += distance_between(&trial, i, 20000) < 3;
    }
    trial_run(&trial, 1);
    Gpu *gpu = (Gpu *)trial.world->backend;
    DispatchArgs listed;
    buffer_download(gpu->device, gpu_detected(gpu), 0, sizeof listed, &listed);
    assert_at_least(near, 50);
    assert_near(listed.count, near, 1); // offsets are rounded to ticks
    trial_free(&trial);
}

TEST(too_many_fish_are_refused_with_the_count_that_fits) {
    Trial trial = trial_of("[world]\n walls = open\n [species a]\n count = 20000");
    GlLimits own = test_device()->limits;
    test_device()->limits = MIN_DEVICE_LIMITS;
    World *world = world_create(trial.scene, &trial.state, test_options(BACKEND_GPU), &test_error);
    uint32_t fits = gpu_capacity(test_device(), trial.scene);
    test_device()->limits = own;
    assert_null(world);
    char count[32];
    snprintf(count, sizeof count, "holds %u", fits);
    assert_contains(test_error.message, count);
    trial_free(&trial);

    trial = trial_of("[world]\n walls = open\n [species a]\n count = %u", fits);
    trial_start(&trial, test_options(BACKEND_GPU));
    assert_at_most(trial.world->model.layers.bucket_count + 1, MIN_DEVICE_LIMITS.buffer_texels);
    trial_free(&trial);
}

TEST(the_capacity_of_a_card_follows_from_its_memory) {
    Trial trial = trial_of("[species a]\n count = 100000");
    trial_run(&trial, 0);
    GlDevice card = *test_device();
    card.limits.memory_bytes = trial.world->backend->bytes;
    assert_between(gpu_capacity(&card, trial.scene), 100000, 101000);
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

        state_free(&trial.state);
        spy_begin();
        trial_run(&trial, 0);
        Spied reading = spy_end();
        assert_int_equal(reading.readbacks > 0, backend == BACKEND_GPU);
        assert_at_least(reading.allocations, 1);
        trial_free(&trial);
    }
}

TEST(a_loop_that_the_driver_cuts_short_is_an_error) {
    // No scene gets this far, so the lone fish is given no budget for the crowd that it joins.
    enum { CROWD = 70000 };
    Trial trial = trial_of("[world]\n crowds = sample\n"
                           "[species lone]\n count = 1\n spawn_radius = 0\n schools_with = crowd\n"
                           "[species crowd]\n count = %d\n spawn_radius = 0",
                           CROWD);
    trial_start(&trial, test_options(BACKEND_GPU));
    trial.world->model.species[0].rules.budget = UINT32_MAX;
    gpu_upload_model((Gpu *)trial.world->backend);
    world_step(trial.world);
    if (world_read(trial.world, &trial.state, &test_error)) {
        assert_int_equal(fish_neighbors(&trial.state.fish[0]), CROWD);
    } else {
        assert_contains(test_error.message, "cut a shader's loop short");
    }
    trial_free(&trial);
}

TEST(the_driver_rounds_as_the_cpu_does) {
    Arithmetic arithmetic;
    MUST(probe_arithmetic(test_device(), &arithmetic, &test_error));
    assert_true(arithmetic.rounds_to_nearest);
    assert_true(arithmetic.honors_precise);
}

TEST(fish_that_have_no_room_are_refused) {
    Trial trial = trial_of("[species a]\n count = 900\n spawn_radius = 0.5\n"
                           "[obstacle ball]\n radius = 0.1");
    trial.scene->obstacles[0].radius = 2;
    assert_null(world_create(trial.scene, &(State){0}, test_options(BACKEND_GPU), &test_error));
    assert_bad_input(&test_error, "test.ini:1: ", "a would start inside an obstacle");
    trial_free(&trial);
}

static GlCalls calls_with(int species) {
    char text[4096] = "[obstacle ball]\n radius = 0.3\n"
                      "[species shark]\n count = 3\n hunts = all\n";
    for (int i = 0; i < species; i++) {
        text_append(text, sizeof text,
                    "[species s%d]\n count = 100\n flees = shark\n rule_interval = 2\n", i);
    }
    Trial trial = trial_of("%s", text);
    trial_start(&trial, test_options(BACKEND_GPU));
    world_step(trial.world);
    test_device()->calls = (GlCalls){0};
    world_step(trial.world);
    GlCalls calls = test_device()->calls;
    trial_free(&trial);
    return calls;
}

TEST(barriers_do_not_grow_with_the_number_of_species) {
    GlCalls few = calls_with(1);
    GlCalls many = calls_with(20);
    assert_at_least(few.barriers, 5);
    assert_at_least(many.dispatches, 3.0 * (double)few.dispatches);
    assert_int_equal(many.barriers, few.barriers);
}
