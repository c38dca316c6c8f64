#include "cli/commands.h"
#include "cli/setup.h"

#if SHOAL_GL
#include "gl/canvas.h"
#include "io/png.h"
#include "render/renderer.h"

#include <stdlib.h>

static const uint32_t SAMPLES = 8;
static const double MOST_TRIANGLES = 1e7;

static bool open_picture(Output *output, const Options *options, size_t index, uint32_t step,
                         ShoalError *error) {
    char path[OUTPUT_PATH_SIZE];
    path_with_number(options->outs[index], step, path);
    return (path_has_extension(path, ".png") ||
            REJECT(error, options->out_places[index], "`shoal render` writes .png files, not '%s'",
                   path)) &&
           output_open(output, path, error);
}

// Finds a path that cannot be written before the simulation, not after.
static bool check_pictures(const Options *options, uint32_t step, ShoalError *error) {
    for (size_t i = 0; i < options->out_count; i++) {
        Output output;
        if (!open_picture(&output, options, i, step, error)) {
            return false;
        }
        output_discard(&output);
    }
    return options->out_count > 0 ||
           REJECT(error, argument_place(1), "say where the picture goes, as in --out school.png");
}

static bool write_pictures(const Options *options, uint32_t step, const uint8_t *pixels,
                           ShoalError *error) {
    bool written = true;
    for (size_t i = 0; written && i < options->out_count; i++) {
        Output output = {0};
        written = open_picture(&output, options, i, step, error) &&
                  png_write(&output, options->width, options->height, pixels, error) &&
                  output_commit(&output, error);
        output_discard(&output);
    }
    return written;
}

static bool take_steps(World *world, uint32_t steps, ShoalError *error) {
    for (uint32_t i = 0; i < steps; i++) {
        world_step(world);
    }
    return world_finish(world, error);
}

// Drawing needs a gpu world, so another backend takes its steps first and hands its fish over.
static bool create_world(Setup *setup, const Options *options, ShoalError *error) {
    if (!setup_world(setup, options, options->backend, setup->device, error)) {
        return false;
    }
    return options->backend == BACKEND_GPU ||
           (take_steps(setup->world, options->steps, error) &&
            world_read(setup->world, &setup->start, error) &&
            setup_world(setup, options, BACKEND_GPU, setup->device, error));
}

static bool render_picture(Setup *setup, const Options *options, ShoalError *error) {
    World *world = setup->world;
    Canvas canvas = {0};
    uint8_t *pixels = NULL;
    Renderer *renderer = renderer_create(world, &setup->start, setup->device,
                                         renderer_detail_within(world, MOST_TRIANGLES), error);
    if (renderer &&
        canvas_create(&canvas, setup->device, options->width, options->height, SAMPLES, error) &&
        take_steps(world, options->backend == BACKEND_GPU ? options->steps : 0, error)) {
        Frame frame = {options->width, options->height, camera_from_scene(&setup->scene->camera),
                       .follow = 1};
        renderer_draw(renderer, &frame);
        pixels = canvas_read(&canvas, setup->device, error);
    }
    bool written = pixels && write_pictures(options, world->step, pixels, error);
    free(pixels);
    canvas_destroy(&canvas);
    renderer_destroy(renderer);
    return written;
}

static bool render_command(const Options *options, ShoalError *error) {
    Setup setup = {0};
    bool done = setup_require_scene(options, &RENDER_COMMAND, error) &&
                setup_scene(&setup, options->operand, options, error) &&
                setup_read_start(&setup, options, error) &&
                check_pictures(options, setup.start.step + options->steps, error) &&
                setup_device(&setup, options, setup_wants_strict(), error) &&
                create_world(&setup, options, error) && render_picture(&setup, options, error);
    setup_free(&setup);
    return done;
}

#else

static bool render_command(const Options *options, ShoalError *error) {
    (void)options;
    return FAIL(error, "this build of Shoal has no OpenGL, and cannot draw");
}

#endif

const Command RENDER_COMMAND = {
    .name = "render",
    .usage = "SCENE --out PATH.png [OPTIONS]",
    .summary = "draw a picture with no window",
    .details = "Draws a picture with no window or display. The scene's [camera] says from where.",
    .takes_operand = true,
    .helps =
        {
            [OPTION_SET] = HELP_SET,
            [OPTION_FROM] = HELP_FROM,
            [OPTION_STEPS] = "steps to take before the picture; 0 by default",
            [OPTION_OUT] = "a .png; %04d stands for the step; repeatable",
            [OPTION_SIZE] = "in pixels; 1280x720 by default",
            [OPTION_BACKEND] = "gpu, cpu or reference: which takes the steps; gpu by default",
            [OPTION_DEVICE] = HELP_DEVICE,
            [OPTION_THREADS] = HELP_THREADS,
        },
    .run = render_command,
};
