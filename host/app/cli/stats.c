#include "app/cli/commands.h"
#include "app/cli/messages.h"
#include "app/cli/world_def.h"
#include "base/os/os.h"

#include <string.h>

// Until the first row there is no file to clear away, so Ctrl-C ends a long read at once.
static bool show_progress(void *user, const char *task, double done, double total) {
    if (strcmp(task, "moment") != 0) {
        return progress_show(user, task, done, total);
    }
    if (done == 0) {
        os_catch_interrupt();
    }
    return !os_was_interrupted();
}

static bool stats_command(const Options *options, ShoalError *error) {
    if (!options->operands[0]) {
        return REJECT(error, argument_location(1), "no file is named; usage: shoal stats %s",
                      options->command->usage);
    }
    if (options->out_count > 1) {
        return REJECT(error, options->out_locations[1], "`shoal stats` writes one file");
    }
    ShoalWorldDef def = world_def_of(options);
    def.replay = options->operands[0];
    def.scene = options->operands[1];
    def.progress = show_progress;
    return shoal_replay_statistics(&def, options->out_count ? options->outs[0] : "-", error);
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
