#include "app/bench/pinned.h"
#include "app/cli/commands.h"
#include "app/cli/setup.h"

#include <inttypes.h>

// A scene that fails does not keep the others from running.
static bool check(const Pinned *pinned, WorldOptions options) {
    printf("%-8s %s  ", pinned->name, BACKEND_NAMES[options.backend]);
    fflush(stdout);
    ShoalError error;
    PinnedRun run;
    bool ran = pinned_run(pinned, options, &run, &error);
    if (!ran) {
        printf("FAIL  %s\n", error.message);
    } else if (run.checksum == pinned->checksum) {
        printf("%016" PRIx64 "  as pinned\n", run.checksum);
    } else {
        printf("%016" PRIx64 "  DIFFERS from the pinned %016" PRIx64 "\n", run.checksum,
               pinned->checksum);
    }
    return ran && run.checksum == pinned->checksum;
}

static bool checksums_command(const Options *options, ShoalError *error) {
    const Pinned *named = options->operands[0] ? pinned_find(options->operands[0]) : NULL;
    if (options->operands[0] && !named) {
        return REJECT(error, options->operand_locations[0],
                      "no pinned scene is called '%s'; `shoal checksums --help` lists them",
                      options->operands[0]);
    }
    if (options->backend == BACKEND_REFERENCE) {
        return REJECT(error, options->given[OPTION_BACKEND],
                      "the reference has bits of its own; name gpu or cpu");
    }
    Setup setup = {0};
    if (options->backend == BACKEND_GPU && !setup_device(&setup, options, false, error)) {
        return false;
    }
    bool runs_cpu = !options_has(options, OPTION_BACKEND) || options->backend == BACKEND_CPU;
    int failures = 0;
    for (const Pinned *pinned = PINNED; pinned->name; pinned++) {
        if (runs_cpu && (!named || named == pinned)) {
            failures += !check(pinned, setup_world_options(options, BACKEND_CPU, NULL));
        }
        if (setup.device && (!named || named == pinned)) {
            failures += !check(pinned, setup_world_options(options, BACKEND_GPU, setup.device));
        }
    }
    setup_free(&setup);
    return failures == 0 ||
           FAIL(error,
                "%d did not give the pinned checksum. `shoal verify` tells whether that is only "
                "rounding",
                failures);
}

const Command CHECKSUMS_COMMAND = {
    .name = "checksums",
    .usage = "[NAME] [OPTIONS]",
    .summary = "check that this machine gives the same bits as every other",
    .details = "Runs the scenes long, crowd, sea and natural, whose checksums are pinned for this "
               "model.\nThe exit status is 1 if any differs.",
    .max_operands = 1,
    .helps =
        {
            [OPTION_BACKEND] = "gpu or cpu; both by default",
            [OPTION_DEVICE] = HELP_DEVICE,
            [OPTION_THREADS] = HELP_THREADS,
            [OPTION_SIMD] = HELP_SIMD,
        },
    .run = checksums_command,
};
