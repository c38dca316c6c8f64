#include "app/cli/commands.h"
#include "app/cli/messages.h"
#include "app/cli/setup.h"
#include "app/cli/verify_report.h"
#include "base/embedded.h"
#include "gl/device.h"
#include "io/load.h"
#include "scene/edit/edit.h"

enum {
    DEFAULT_STEPS = 20,
    SEARCH_STEPS = 3,
    MAX_SOFTWARE_FISH = 32768,
    MAX_INTERPRETED_FISH = 128
};

// How many fish of a built-in scene this machine checks in seconds.
static uint32_t affordable_count(const GlDevice *device) {
    if (device && gl_device_is_named(device, "softpipe")) {
        return MAX_INTERPRETED_FISH;
    }
    if (device && device->kind != DEVICE_SOFTWARE) {
        return MAX_FISH;
    }
    return MAX_SOFTWARE_FISH;
}

static void show_progress(void *user, uint32_t steps_taken) {
    progress_show(NULL, "step", steps_taken, *(const uint32_t *)user);
}

// Leaves the last state in `end`, unless that is NULL.
static bool verify_backend(const Checkpoint *start, WorldOptions chosen, SceneResult *result,
                           State *end, ShoalError *error) {
    VerifyPlan plan = result->plan;
    plan.progress = show_progress;
    plan.user = &plan.steps;
    World *world = world_create(start->scene, &start->state, chosen, error);
    bool ran = world &&
               verify_world(start->scene, world, plan, &result->verdicts[chosen.backend], error) &&
               (end ? world_read(world, end, error) : world_finish(world, error));
    result->sampled = ran ? world->totals.crowded : 0;
    progress_end();
    world_destroy(world);
    return ran;
}

static bool verify_scene(Checkpoint *start, const Options *options, GlDevice *device,
                         VerifyReport *report, uint64_t full_count, ShoalError *error) {
    if (!start->state.fish && !world_check_room(start->scene, device, error)) {
        return false;
    }
    SceneResult result = {.name = start->scene->file,
                          .count = start->state.fish ? start->state.count
                                                     : (uint32_t)scene_fish_count(start->scene),
                          .full_count = full_count};
    State end = {0};
    bool ran = true;
    for (BackendKind backend = BACKEND_GPU; ran && backend <= BACKEND_CPU; backend++) {
        WorldOptions chosen = setup_world_options(options, backend, device);
        result.ran[backend] = !options_has(options, OPTION_BACKEND) || options->backend == backend;
        result.plan = (VerifyPlan){
            .steps = options_has(options, OPTION_STEPS) ? options->steps : DEFAULT_STEPS,
            .every = options->every ? options->every : 1,
            .sample = options->sample ? options->sample : verify_default_sample(result.count),
            .threads = chosen.threads,
        };
        bool tries_searches = backend == BACKEND_GPU && options->search == SEARCH_AUTO;
        ran = !result.ran[backend] ||
              verify_backend(start, chosen, &result, tries_searches ? &end : NULL, error);
    }
    // From where the steps have led, if that is sound: a school that has formed is the harder case.
    if (ran && end.fish) {
        bool failed = verdict_fault(&result.verdicts[BACKEND_GPU]) != NULL;
        ran = verify_searches(start->scene, failed ? &start->state : &end,
                              setup_world_options(options, BACKEND_GPU, device), SEARCH_STEPS,
                              &result.searches, error);
    }
    state_free(&end);
    if (ran) {
        verify_report_scene(report, &result);
    }
    return ran;
}

static bool verify_built_in(const Embedded *built_in, const Options *options, GlDevice *device,
                            VerifyReport *report, ShoalError *error) {
    Scene *scene = scene_parse(built_in->name, built_in->text, options->overrides,
                               options->override_count, error);
    if (!scene) {
        return false;
    }
    uint64_t count = scene_fish_count(scene);
    bool shrinks = options->fish == 0 && count > affordable_count(device);
    if (options->fish > 0 || shrinks) {
        scene = scene_scaled(scene, shrinks ? affordable_count(device) : options->fish,
                             (Location){built_in->name, 0}, error);
    }
    Checkpoint start = {.scene = scene};
    bool ran = scene && setup_bake(scene, error) &&
               verify_scene(&start, options, device, report, shrinks ? count : 0, error);
    checkpoint_free(&start);
    return ran;
}

// The checks open a strict device of their own, which would be too slow to time.
static bool scale_to_real_time(Setup *setup, const Options *options, ShoalError *error) {
    bool ok = setup_device(setup, options, false, error) &&
              setup_auto_count(setup, options, setup->device, error);
    headless_close(setup->device);
    setup->device = NULL;
    return ok;
}

static bool verify_command(const Options *options, ShoalError *error) {
    Setup setup = {0};
    VerifyReport report = {0};
    bool named = options->operands[0] || options->from;
    bool ran = (options->backend != BACKEND_REFERENCE ||
                REJECT(error, options->given[OPTION_BACKEND],
                       "the reference is the judge; verify gpu or cpu")) &&
               (named || !wants_auto_count(options) ||
                REJECT(error, options->given[OPTION_FISH], "--fish auto needs a scene to time")) &&
               (!named || setup_read(&setup, options->operands[0], options, error)) &&
               (!wants_auto_count(options) || scale_to_real_time(&setup, options, error)) &&
               (options->backend == BACKEND_CPU || setup_device(&setup, options, true, error)) &&
               verify_report_begin(&report, options_has(options, OPTION_JSON), setup.device, error);
    if (ran) {
        ran = !named || verify_scene(&setup.start, options, setup.device, &report, 0, error);
        for (const Embedded *scene = embedded_scenes; ran && !named && scene->name; scene++) {
            ran = verify_built_in(scene, options, setup.device, &report, error);
        }
        ran = verify_report_end(&report, ran, error) && ran;
    }
    setup_free(&setup);
    return ran && (report.failures == 0 ||
                   FAIL(error, "%u of %u checks failed", report.failures, report.checks));
}

const Command VERIFY_COMMAND = {
    .name = "verify",
    .usage = "[SCENE] [OPTIONS]",
    .summary = "hold the gpu and cpu backends against the reference",
    .details =
        "Recomputes steps with an independent, double-precision, all-pairs reference, and "
        "compares.\n"
        "With no scene, checks every built-in one, with fewer fish where the device is slow.\n"
        "Also says whether gpu and cpu agree bit for bit, with each of the gpu's searches.\n"
        "The exit status is 1 for a mismatch.",
    .max_operands = 1,
    .helps =
        {
            [OPTION_SET] = HELP_SET,
            [OPTION_FISH] = HELP_FISH,
            [OPTION_FROM] = HELP_FROM,
            [OPTION_COLUMNS] = HELP_COLUMNS,
            [OPTION_SCALE] = HELP_SCALE,
            [OPTION_STEPS] = "steps to take; 20 by default",
            [OPTION_EVERY] = "check only every Kth step, to reach a formed school sooner",
            [OPTION_SAMPLE] =
                "fish of each species to recompute a step; by default all of up to 7,000",
            [OPTION_BACKEND] = "check only gpu or only cpu; auto, the default, checks both",
            [OPTION_DEVICE] = HELP_DEVICE,
            [OPTION_THREADS] = HELP_THREADS,
            [OPTION_SIMD] = HELP_SIMD,
            [OPTION_SEARCH] = "check only this neighbor search, from `shoal devices`",
            [OPTION_GROUP_SIZE] = HELP_GROUP_SIZE,
            [OPTION_JSON] = "print the report as one JSON object",
        },
    .run = verify_command,
};
