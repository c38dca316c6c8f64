#include "app/cli/commands.h"

const Command RENDER_COMMAND = {
    .name = "render",
    .usage = "SCENE --out PATH [OPTIONS]",
    .summary = "make a picture, numbered frames or a film with no window",
    .details = "Draws with no window or display. The scene's [camera] says from where.\nSome "
               "frames drawn alone are the very pixels that the whole film has.",
    .max_operands = 1,
    .helps =
        {
            [OPTION_SET] = HELP_SET,
            [OPTION_FISH] = HELP_FISH,
            [OPTION_FROM] = HELP_FROM,
            [OPTION_REPLAY] = HELP_REPLAY,
            [OPTION_COLUMNS] = HELP_COLUMNS,
            [OPTION_SCALE] = HELP_SCALE,
            [OPTION_STEPS] = "steps to take before the first picture; 0 by default",
            [OPTION_FRAMES] =
                "draw these frames of a film at the scene's frame_rate, both included",
            [OPTION_OUT] =
                ".png, .exr, .mp4 or as for `run`; %04d is the frame or step; repeatable",
            [OPTION_SIZE] = "in pixels; 1280x720 by default",
            [OPTION_SUPERSAMPLE] = "draw N times as large each way, and shrink; 1 by default",
            [OPTION_STATS] = "write statistics as `run` does",
            [OPTION_STATS_EVERY] = "write statistics every Kth step; 1 by default",
            [OPTION_BACKEND] = HELP_BACKEND,
            [OPTION_DEVICE] = HELP_DEVICE,
            [OPTION_THREADS] = HELP_THREADS,
            [OPTION_SIMD] = HELP_SIMD,
            [OPTION_SEARCH] = HELP_SEARCH,
            [OPTION_GROUP_SIZE] = HELP_GROUP_SIZE,
            [OPTION_JSON] =
                "print the time a step and a frame, and the last frame's fish by level of detail",
        },
    .run = render_command,
};
