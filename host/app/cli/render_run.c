// What `shoal render` does. no_render.c stands in for it in a build that cannot.
#include "app/cli/commands.h"
#include "app/cli/exporter.h"

#include "app/cli/json.h"
#include "base/os/os.h"
#include "render/renderer.h"
#include "render/shrink.h"

typedef struct {
    GlDevice *device;
    Renderer *renderer;
    Canvas canvas;
    int supersample;
    uint32_t frames;
    double seconds; // a frame: the mean of all but the first, which compiles its shaders
} RenderJob;

static void follow(void *own) {
    renderer_follow(((RenderJob *)own)->renderer);
}

static void save(void *own, CameraState *state) {
    renderer_save(((RenderJob *)own)->renderer, state);
}

static uint8_t *draw(void *own, double lag, ShoalError *error) {
    RenderJob *job = own;
    double start = os_seconds();
    bool drawn = renderer_draw(job->renderer, &job->canvas, (Frame){.lag = lag}, error);
    glFinish();
    job->seconds += (os_seconds() - start - job->seconds) / (job->frames ? job->frames : 1);
    job->frames++;
    uint8_t *pixels = drawn ? canvas_read(&job->canvas, job->device, error) : NULL;
    if (pixels && job->supersample > 1) {
        shrink_picture(pixels, job->canvas.width, job->canvas.height, job->supersample);
    }
    return pixels;
}

// Drawing needs a gpu world, so another backend takes its steps first and hands its fish over.
static bool create_world(Exporter *exporter, ShoalError *error) {
    Setup *setup = &exporter->setup;
    const Options *options = exporter->options;
    if (!setup_world(setup, options, options->backend, error)) {
        return false;
    }
    ShoalWorld *world = setup->world;
    return options->backend == BACKEND_GPU ||
           (exporter_lead_in(exporter, error) && handle_state(world, error) &&
            handle_rebuild(world, world->now.scene, &world->now.state,
                           setup_world_options(options, BACKEND_GPU, setup->device), error));
}

static bool create_canvas(RenderJob *job, const Exporter *exporter, ShoalError *error) {
    const Options *options = exporter->options;
    job->device = exporter->setup.device;
    job->supersample = (int)options->supersample;
    CanvasPlan plan = {options->width * job->supersample, options->height * job->supersample,
                       .color_format = GL_RGBA8};
    return canvas_create(&job->canvas, job->device, plan, error);
}

static bool create_renderer(RenderJob *job, Exporter *exporter, ShoalError *error) {
    ShoalWorld *world = exporter->setup.world;
    job->renderer = renderer_create(world->world, job->device, QUALITY_HIGH, error);
    world->tunes_while_stepping = true;
    exporter->drawer = (FrameDrawer){job, follow, save, draw};
    if (job->renderer) {
        renderer_restore(job->renderer, &world->now.camera);
    }
    return job->renderer != NULL;
}

static cJSON *summary_json(const Exporter *exporter, const RenderJob *job) {
    uint64_t counts[MESH_LODS + 1] = {0};
    if (job->frames > 0) {
        renderer_count_drawn(job->renderer, counts);
    }
    cJSON *json = cJSON_CreateObject();
    cJSON_AddNumberToObject(json, "fish", exporter->setup.world->world->model.fish_count);
    cJSON_AddNumberToObject(json, "steps", exporter->taken);
    cJSON_AddNumberToObject(json, "frames", job->frames);
    json_add_text(json, "device", job->device->name);
    json_add_text(json, "search", shoal_search(exporter->setup.world));
    json_add_measure(json, "ms_per_step",
                     exporter->taken ? 1000 * exporter->seconds / exporter->taken : 0);
    json_add_measure(json, "ms_per_frame", 1000 * job->seconds);
    cJSON_AddNumberToObject(json, "splats", (double)counts[LOD_SPLAT]);
    cJSON *meshes = cJSON_AddArrayToObject(json, "meshes");
    for (int lod = 0; lod < MESH_LODS; lod++) {
        cJSON_AddItemToArray(meshes, cJSON_CreateNumber((double)counts[lod]));
    }
    return json;
}

bool render_command(const Options *options, ShoalError *error) {
    Exporter exporter;
    RenderJob job = {0};
    bool done =
        exporter_prepare(&exporter, options, true, error) &&
        (options->out_count > 0 ||
         REJECT(error, argument_place(1), "say where the picture goes, as in --out school.png")) &&
        setup_device(&exporter.setup, options, setup_wants_strict(), error) &&
        create_canvas(&job, &exporter, error) && create_world(&exporter, error) &&
        create_renderer(&job, &exporter, error) && exporter_all(&exporter, error);
    if (done && options_has(options, OPTION_JSON)) {
        done = json_print(summary_json(&exporter, &job), error);
    }
    done = done && exporter_check_whole(&exporter, error);
    if (job.device) {
        canvas_destroy(&job.canvas);
        renderer_destroy(job.renderer);
    }
    exporter_free(&exporter);
    return done;
}
