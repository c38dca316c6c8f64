#include "app/cli/commands.h"
#include "app/cli/setup.h"
#include "io/load.h"
#include "io/tracks/recording.h"

#include <string.h>

static bool check_arguments(const Options *options, ShoalError *error) {
    if (!options->operands[0]) {
        return REJECT(error, argument_location(1), "no file is named; usage: shoal stats %s",
                      options->command->usage);
    }
    if (options->out_count > 1) {
        return REJECT(error, options->out_locations[1], "`shoal stats` writes one file");
    }
    const char *path = options->outs[0];
    return !path || strcmp(path, "-") == 0 || path_has_extension(path, ".csv") ||
           REJECT(error, options->out_locations[0],
                  "`shoal stats` writes a .csv file, or - for standard output, not '%s'", path);
}

static bool stats_command(const Options *options, ShoalError *error) {
    LoadOptions load = {.name = options->operands[1],
                        .replay = options->operands[0],
                        .overrides = options->overrides,
                        .override_count = options->override_count,
                        .baking.on_warning = setup_warning_handler(),
                        .tracks = setup_tracks(options)};
    const char *path = options->out_count ? options->outs[0] : "-";
    Checkpoint start = {0};
    Output output = {0};
    bool ok = check_arguments(options, error) && load_start(load, &start, error) &&
              (options->out_count == 0 ||
               scene_check_output(start.scene, path, options->out_locations[0], error));
    os_catch_interrupt();
    ok = ok && output_open(&output, path, error);
    if (ok) {
        stats_csv_write_header(output.file);
    }
    ok = ok && recording_write_stats(start.recording, start.scene, &output, error) &&
         output_commit(&output, error);
    output_discard(&output);
    checkpoint_free(&start);
    return ok;
}

const Command STATS_COMMAND = {
    .name = "stats",
    .usage = "FILE [SCENE] [OPTIONS]",
    .summary = "measure recorded or exported fish, as `run --stats` does simulated ones",
    .details =
        "Writes the statistics CSV of every moment of a state CSV or a track file. A scene says "
        "how\n"
        "near the fish of a group are, and whether the tank wraps. With none, the species are the\n"
        "file's own, or one named `fish`. Where a file has frames and no times, a frame lasts a\n"
        "step: give its length, as in --set world.time_step=1/25.",
    .max_operands = 2,
    .helps =
        {
            [OPTION_SET] = "override a scene key, as in fish.length=0.05; repeatable",
            [OPTION_COLUMNS] = HELP_COLUMNS,
            [OPTION_SCALE] = HELP_SCALE,
            [OPTION_OUT] = "a .csv file; standard output by default",
            [OPTION_THREADS] = HELP_THREADS,
        },
    .run = stats_command,
};
