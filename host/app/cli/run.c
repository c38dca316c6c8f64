// `shoal run` and `shoal render`. They know worlds through the public header alone.
#include "app/cli/commands.h"
#include "app/cli/json.h"
#include "app/cli/messages.h"
#include "app/cli/world_def.h"
#include "base/os/os.h"
#include "base/path.h"

#include <inttypes.h>
#include <string.h>

static const char *const BACKENDS[] = {"auto", "gpu", "cpu", "reference"};

static bool is_render(const Options *options) {
    return options->command == &RENDER_COMMAND;
}

static bool check_output(const Options *options, const char *path, Location where,
                         ShoalError *error) {
    if (options_has(options, OPTION_JSON) && strcmp(path, "-") == 0) {
        return REJECT(error, where,
                      "--json needs standard output for itself; write the CSV to a file");
    }
    bool is_picture = path_has_extension(path, ".png") || path_has_extension(path, ".exr") ||
                      path_has_extension(path, ".mp4");
    return is_render(options) || !is_picture ||
           REJECT(error, where,
                  "`shoal run` writes .csv, .ply, .usda and .shoal files, or - for standard "
                  "output, not '%s'; `shoal render` makes pictures",
                  path);
}

// The library checks the rest.
static bool check_options(const Options *options, ShoalError *error) {
    if (!options->operands[0] && !options->from && !options->replay) {
        return REJECT(
            error, argument_location(1),
            "no scene is named; usage: shoal %s %s. `shoal scenes` lists the built-in ones",
            options->command->name, options->command->usage);
    }
    if (is_render(options) && options->out_count == 0) {
        return REJECT(error, argument_location(1),
                      "say where the picture goes, as in --out school.png");
    }
    if (options->every && options->out_count == 0) {
        return REJECT(
            error, options->given[OPTION_EVERY],
            "--every says when to write, and there is no --out; for statistics, use --stats-every");
    }
    if (!options->stats && options_has(options, OPTION_STATS_EVERY)) {
        return REJECT(error, options->given[OPTION_STATS_EVERY],
                      "--stats-every says when to write, and there is no --stats");
    }
    bool ok = !options->stats ||
              check_output(options, options->stats, options->given[OPTION_STATS], error);
    for (size_t i = 0; ok && i < options->out_count; i++) {
        ok = check_output(options, options->outs[i], options->out_locations[i], error);
    }
    return ok;
}

// This follows the loading of the scene, so that `shoal run SCENE` alone reports the scene's
// faults.
static bool check_length(const Options *options, ShoalError *error) {
    return is_render(options) || options_has(options, OPTION_STEPS) ||
           options_has(options, OPTION_FRAMES) ||
           REJECT(error, argument_location(1),
                  "say how long to run, as in --steps 600 or --frames 1:240");
}

static ShoalWorld *create_world(const Options *options, ShoalError *error) {
    ShoalWorldDef def = world_def_of(options);
    def.filmed = is_render(options);
    if (wants_auto_count(options)) {
        ShoalWorldDef timed = def;
        timed.warn = NULL; // the world itself gives the same warnings
        timed.strict_gl = false;
        def.fish = shoal_real_time_fish(&timed, (uint32_t)options->width, (uint32_t)options->height,
                                        error);
        if (def.fish == 0) {
            return NULL;
        }
    }
    ShoalWorld *world = shoal_create(&def, error);
    if (world && wants_auto_count(options)) {
        print_auto_count(def.fish, shoal_device(world));
    }
    if (shoal_device_error(world)) {
        fprintf(stderr, "shoal: %s.\nshoal: using the cpu backend, which gives the same results.\n",
                shoal_device_error(world));
    }
    return world;
}

typedef struct {
    const Options *options;
    ShoalRunReport report;
    bool has_begun;
} Job;

static bool show_progress(void *user, const char *task, double done, double total) {
    Job *job = user;
    for (size_t i = 0; !job->has_begun && i < job->options->out_count; i++) {
        if (path_has_extension(job->options->outs[i], ".mp4")) {
            fprintf(stderr, "shoal: encoding %s as %s, with %s.\n", job->options->outs[i],
                    job->report.codec, job->report.encoder);
        }
    }
    job->has_begun = true;
    return progress_show(NULL, task, done, total);
}

static ShoalRunDef run_def_of(const Options *options, Job *job) {
    ShoalRunDef def = shoal_default_run_def();
    def.steps = options->steps;
    def.every = options->every;
    if (options_has(options, OPTION_FRAMES)) {
        def.first_frame = options->frames[0];
        def.frame_count = options->frames[1] - options->frames[0] + 1;
    }
    def.out = options->outs;
    def.out_count = options->out_count;
    def.stats = options->stats;
    def.stats_every = options->stats_every;
    def.width = (uint32_t)options->width;
    def.height = (uint32_t)options->height;
    def.supersample = options->supersample;
    def.progress = show_progress;
    def.user = job;
    return def;
}

static bool print_run(ShoalWorld *world, const ShoalRunReport *report, bool as_json,
                      ShoalError *error) {
    ShoalSummary summary;
    ShoalSearchCost cost;
    if (!shoal_summarize(world, &summary, error) ||
        (as_json && !shoal_measure_search(world, &cost, error))) {
        return false;
    }
    const char *backend = BACKENDS[shoal_backend(world)];
    const char *device = shoal_backend(world) == SHOAL_BACKEND_GPU ? shoal_device(world) : NULL;
    char checksum[17];
    snprintf(checksum, sizeof checksum, "%016" PRIx64, summary.checksum);
    if (!as_json) {
        fprintf(stderr, "%u fish, %u steps at %.3g ms each on %s; checksum %s\n", summary.fish,
                report->steps, 1000 * report->step_seconds, device ? device : backend, checksum);
        return true;
    }
    cJSON *json = cJSON_CreateObject();
    cJSON_AddNumberToObject(json, "fish", summary.fish);
    cJSON_AddNumberToObject(json, "steps", report->steps);
    cJSON_AddNumberToObject(json, "step", shoal_step_number(world));
    json_add_text(json, "backend", backend);
    json_add_text(json, "device", device ? device : "cpu");
    json_add_text(json, "search", shoal_search(world));
    cJSON_AddItemToObject(json, "group_size",
                          device ? cJSON_CreateNumber(cost.group_size) : cJSON_CreateNull());
    json_add_text(json, "checksum", checksum);
    json_add_measure(json, "ms_per_step", 1000 * report->step_seconds);
    json_add_sampling(json, summary.crowded);
    json_add_measure(json, "candidates_per_fish", cost.candidates);
    json_add_measure(json, "neighbors_per_fish", cost.neighbors);
    cJSON_AddNumberToObject(json, "present", summary.present);
    cJSON_AddNumberToObject(json, "catches", (double)summary.catches);
    cJSON_AddNumberToObject(json, "hard_stops", (double)summary.hard_stops);
    cJSON_AddNumberToObject(json, "model", SHOAL_MODEL_VERSION);
    return json_print(json, error);
}

static bool print_render(const ShoalWorld *world, const ShoalRunReport *report, ShoalError *error) {
    cJSON *json = cJSON_CreateObject();
    cJSON_AddNumberToObject(json, "fish", shoal_fish_count(world));
    cJSON_AddNumberToObject(json, "steps", report->steps);
    cJSON_AddNumberToObject(json, "frames", report->pictures);
    json_add_text(json, "backend", BACKENDS[shoal_backend(world)]);
    json_add_text(json, "device", shoal_device(world));
    json_add_text(json, "search", shoal_search(world));
    if (report->encoder) {
        json_add_text(json, "encoder", report->encoder);
    }
    json_add_measure(json, "ms_per_step", 1000 * report->step_seconds);
    json_add_measure(json, "ms_per_frame", 1000 * report->picture_seconds);
    json_add_sampling(json, report->crowded);
    cJSON_AddNumberToObject(json, "splats", (double)report->splats);
    cJSON *meshes = cJSON_AddArrayToObject(json, "meshes");
    for (int lod = SHOAL_LODS - 1; lod >= 0; lod--) {
        cJSON_AddItemToArray(meshes, cJSON_CreateNumber((double)report->meshes[lod]));
    }
    return json_print(json, error);
}

static bool run_command(const Options *options, ShoalError *error) {
    ShoalWorld *world = check_options(options, error) ? create_world(options, error) : NULL;
    if (!world) {
        return false;
    }
    Job job = {.options = options};
    ShoalRunDef def = run_def_of(options, &job);
    os_catch_interrupt(); // before there is any file to clear away
    bool ok = check_length(options, error) && shoal_run(world, &def, &job.report, error);
    progress_end();
    // A run that ended early has a summary too, and keeps its error unless that cannot be printed.
    if (ok || job.report.ended_early) {
        bool as_json = options_has(options, OPTION_JSON);
        ok &= is_render(options) ? !as_json || print_render(world, &job.report, error)
                                 : print_run(world, &job.report, as_json, error);
        print_sampling(job.report.crowded);
    }
    shoal_destroy(world);
    return ok;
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
            SCENE_HELPS,
            [OPTION_REPLAY] = "take the fish from the moments of a CSV, instead of simulating",
            [OPTION_STEPS] = "steps to take from here; with --frames, before the first frame",
            [OPTION_EVERY] =
                "write the starting state, every Kth after it and the last; else only the last",
            [OPTION_FRAMES] =
                "write these frames of a film at the scene's frame_rate, both included",
            [OPTION_OUT] = ".csv, .ply, .usda, .shoal or -; %04d is the frame or step; repeatable",
            [OPTION_STATS] = "write polarization, milling, spacing and catches over time, as CSV",
            [OPTION_STATS_EVERY] = "write statistics every Kth step; 1 by default",
            BACKEND_HELPS,
            [OPTION_JSON] = "print the summary as one JSON object on standard output",
        },
    .run = run_command,
};

const Command RENDER_COMMAND = {
    .name = "render",
    .usage = "SCENE --out PATH [OPTIONS]",
    .summary = "make a picture, numbered frames or a film with no window",
    .details = "Draws with no window or display. The scene's [camera] says from where.\nSome "
               "frames drawn alone are the very pixels that the whole film has.",
    .max_operands = 1,
    .helps =
        {
            SCENE_HELPS,
            [OPTION_REPLAY] = HELP_REPLAY,
            [OPTION_STEPS] = "steps to take before the first picture; 0 by default",
            [OPTION_FRAMES] =
                "draw these frames of a film at the scene's frame_rate, both included",
            [OPTION_OUT] =
                ".png, .exr, .mp4 or as for `run`; %04d is the frame or step; repeatable",
            [OPTION_SIZE] = "in pixels; 1280x720 by default",
            [OPTION_SUPERSAMPLE] = "draw N times as large each way, and shrink; 1 by default",
            [OPTION_STATS] = "write statistics as `run` does",
            [OPTION_STATS_EVERY] = "write statistics every Kth step; 1 by default",
            BACKEND_HELPS,
            [OPTION_JSON] =
                "print the time a step and a frame, and the last frame's fish by level of detail",
        },
    .run = run_command,
};
