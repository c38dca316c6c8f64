#include "app/cli/commands.h"
#include "app/cli/exporter.h"
#include "app/cli/json.h"
#include "app/cli/sampling.h"
#include "base/os/os.h"
#include "sim/analysis/candidates.h"

#include <inttypes.h>

// A shorter run would not win back the time that tuning takes.
enum { MIN_STEPS_TO_TUNE = 100 };

static bool create_world(Setup *setup, const Options *options, ShoalError *error) {
    if (options->backend == BACKEND_GPU &&
        !setup_device(setup, options, setup_wants_strict(), error)) {
        if (options_has(options, OPTION_BACKEND) || options_has(options, OPTION_DEVICE)) {
            return false;
        }
        fprintf(stderr, "shoal: %s.\nshoal: using the cpu backend, which gives the same results.\n",
                error->message);
    }
    return setup_world(setup, options, error);
}

// Before the steps, so that their time is one search's.
static void tune(Exporter *exporter) {
    while (exporter->steps >= MIN_STEPS_TO_TUNE && !exporter->options->replay &&
           !os_was_interrupted() && world_tune(exporter->setup.world->world, TUNE_NOW)) {
    }
}

static cJSON *summary_json(const Exporter *exporter, const ShoalSummary *summary,
                           double milliseconds, double candidates) {
    const ShoalWorld *world = exporter->setup.world;
    const GlDevice *device = handle_device(world);
    char checksum[17];
    snprintf(checksum, sizeof checksum, "%016" PRIx64, summary->checksum);
    cJSON *json = cJSON_CreateObject();
    cJSON_AddNumberToObject(json, "fish", summary->fish);
    cJSON_AddNumberToObject(json, "steps", exporter->taken);
    cJSON_AddNumberToObject(json, "step", shoal_step_number(world));
    json_add_text(json, "backend", BACKEND_NAMES[world->options.backend]);
    json_add_text(json, "device", device ? device->name : "cpu");
    json_add_text(json, "search", shoal_search(world));
    cJSON_AddItemToObject(json, "group_size",
                          device
                              ? cJSON_CreateNumber(world->world->backend->tuning.search.group_size)
                              : cJSON_CreateNull());
    json_add_text(json, "checksum", checksum);
    json_add_measure(json, "ms_per_step", milliseconds);
    sampling_add_json(json, summary->crowded);
    json_add_measure(json, "candidates_per_fish", candidates);
    json_add_measure(json, "neighbors_per_fish", state_mean_neighbors(&world->state));
    cJSON_AddNumberToObject(json, "present", summary->present);
    cJSON_AddNumberToObject(json, "catches", (double)summary->catches);
    cJSON_AddNumberToObject(json, "hard_stops", (double)summary->hard_stops);
    cJSON_AddNumberToObject(json, "model", SHOAL_MODEL_VERSION);
    return json;
}

static bool print_summary(const Exporter *exporter, bool json, ShoalError *error) {
    ShoalWorld *world = exporter->setup.world;
    ShoalSummary summary;
    if (!shoal_summarize(world, &summary, error)) {
        return false;
    }
    const char *backend = BACKEND_NAMES[world->options.backend];
    const GlDevice *device = handle_device(world);
    bool ok = true;
    double milliseconds = exporter->taken ? 1000 * exporter->seconds / exporter->taken : 0;
    if (json) {
        double candidates = 0;
        ok = mean_candidates(&world->world->model, &world->state, &candidates, error) &&
             json_print(summary_json(exporter, &summary, milliseconds, candidates), error);
    } else {
        fprintf(stderr, "%u fish, %u steps at %.3g ms each on %s; checksum %016" PRIx64 "\n",
                summary.fish, exporter->taken, milliseconds, device ? device->name : backend,
                summary.checksum);
    }
    sampling_print(summary.crowded);
    return ok;
}

static bool run_command(const Options *options, ShoalError *error) {
    Exporter exporter;
    bool done = exporter_prepare(&exporter, options, false, error) &&
                (options_has(options, OPTION_STEPS) || options_has(options, OPTION_FRAMES) ||
                 REJECT(error, argument_location(1),
                        "say how long to run, as in --steps 600 or --frames 1:240")) &&
                create_world(&exporter.setup, options, error);
    if (done) {
        tune(&exporter);
        done = exporter_all(&exporter, error) &&
               print_summary(&exporter, options_has(options, OPTION_JSON), error) &&
               exporter_check_whole(&exporter, error);
    }
    exporter_free(&exporter);
    return done;
}

const Command RUN_COMMAND = {
    .name = "run",
    .usage = "SCENE --steps N [OPTIONS]",
    .summary = "simulate with no window, and export the fish",
    .details =
        "Simulates with no window, and reports the time a step and a checksum of the last state.",
    .max_operands = 1,
    .helps =
        {
            [OPTION_SET] = HELP_SET,
            [OPTION_FISH] = HELP_FISH,
            [OPTION_FROM] = HELP_FROM,
            [OPTION_REPLAY] = "take the fish from the moments of a CSV, instead of simulating",
            [OPTION_COLUMNS] = HELP_COLUMNS,
            [OPTION_SCALE] = HELP_SCALE,
            [OPTION_STEPS] = "steps to take from here; with --frames, before the first frame",
            [OPTION_EVERY] =
                "write the starting state, every Kth after it and the last; else only the last",
            [OPTION_FRAMES] =
                "write these frames of a film at the scene's frame_rate, both included",
            [OPTION_OUT] = ".csv, .ply, .usda, .shoal or -; %04d is the frame or step; repeatable",
            [OPTION_STATS] = "write polarization, milling, spacing and catches over time, as CSV",
            [OPTION_STATS_EVERY] = "write statistics every Kth step; 1 by default",
            [OPTION_BACKEND] = HELP_BACKEND,
            [OPTION_DEVICE] = HELP_DEVICE,
            [OPTION_THREADS] = HELP_THREADS,
            [OPTION_SIMD] = HELP_SIMD,
            [OPTION_SEARCH] = HELP_SEARCH,
            [OPTION_GROUP_SIZE] = HELP_GROUP_SIZE,
            [OPTION_JSON] = "print the summary as one JSON object on standard output",
        },
    .run = run_command,
};
