// What `shoal render` does. no_render.c stands in for it in a build that cannot.
#include "app/cli/commands.h"
#include "app/cli/exporter.h"

#include "app/cli/json.h"
#include "app/cli/sampling.h"
#include "base/os/os.h"
#include "render/film.h"

#include <math.h>
#include <stdlib.h>

static const double ASPECT_TOLERANCE = 0.01;

typedef struct {
    GlDevice *device;
    Renderer *renderer;
    Film film;
    const Recorder *recorder;
    double rate;
    View view;
    uint8_t *pixels;
    float *light;
    double drawing; // seconds, in this frame so far
    uint32_t frames;
    double seconds; // a frame: the mean of all but the first, which compiles its shaders
} RenderJob;

// Waiting after each sample keeps Ctrl-C prompt.
static bool expose(void *own, uint32_t sample, double lag, double delay, ShoalError *error) {
    RenderJob *job = own;
    double start = os_seconds();
    bool ok = film_expose(&job->film, job->renderer, sample,
                          (Frame){.lag = lag, .delay = delay, .rate = job->rate}, error);
    glFinish();
    job->drawing += os_seconds() - start;
    return ok;
}

static bool measure(void *own, double lag, Snapshot *snapshot, ShoalError *error) {
    RenderJob *job = own;
    Frame frame = {.lag = lag, .rate = job->rate};
    if (job->recorder->needs & NEEDS_VIEW) {
        renderer_aim(job->renderer, job->film.plan.width, job->film.plan.height, frame);
        job->view = renderer_view(job->renderer);
        snapshot->view = &job->view;
    }
    return !(job->recorder->needs & NEEDS_PICTURE) ||
           film_measure(&job->film, job->renderer, frame, error);
}

static bool develop(void *own, double lag, Snapshot *snapshot, ShoalError *error) {
    RenderJob *job = own;
    job->seconds += (job->drawing - job->seconds) / (job->frames ? job->frames : 1);
    job->drawing = 0;
    job->frames++;
    if (job->film.plan.wants_light) {
        free(job->light);
        snapshot->light = job->light = film_read_light(&job->film, error);
        if (!job->light) {
            return false;
        }
    }
    snapshot->pixels = job->pixels;
    return !job->pixels ||
           film_read_pixels(&job->film, job->renderer, (Frame){.lag = lag, .rate = job->rate},
                            3 + job->recorder->frame_format.has_alpha, job->pixels, error);
}

static void warn_of_aspect(const SceneCamera *camera, const Options *options) {
    double aspect = (double)camera->track.header.aspect;
    if (aspect > 0 && fabs(aspect * options->height / options->width - 1) > ASPECT_TOLERANCE) {
        warn_at(
            setup_warning_handler(), section_location(&camera->section, camera->file),
            "the camera's picture is %.4g times as wide as high, so only the heights match; for "
            "the same picture, use --size %.0fx%d",
            aspect, aspect * options->height, options->height);
    }
}

static bool create_film(RenderJob *job, const Exporter *exporter, ShoalError *error) {
    const Options *options = exporter->options;
    const Scene *scene = exporter->setup.start.scene;
    unsigned needs = exporter->recorder.needs;
    job->device = exporter->setup.device;
    job->recorder = &exporter->recorder;
    job->rate = scene->world.frame_rate;
    warn_of_aspect(&scene->camera, options);
    FilmPlan plan = {options->width,
                     options->height,
                     (int)options->supersample,
                     shutter_sample_count(scene),
                     needs & NEEDS_PIXELS,
                     needs & NEEDS_LIGHT};
    if (!film_create(&job->film, job->device, plan, error)) {
        return false;
    }
    const Canvas *canvas = &job->film.pixels;
    job->pixels = plan.wants_pixels
                      ? allocate((size_t)canvas->height, 4 * (size_t)canvas->width, error)
                      : NULL;
    return job->pixels || !plan.wants_pixels;
}

static bool create_renderer(RenderJob *job, Exporter *exporter, ShoalError *error) {
    ShoalWorld *world = exporter->setup.world;
    handle_allow_tuning(world);
    exporter->drawer = (FrameDrawer){job, expose, measure, develop};
    bool ok = drawing_start(world, QUALITY_HIGH, error);
    job->renderer = handle_renderer(world);
    return ok;
}

// Returns the encoder, which is the same for all videos of a run, or NULL if there are none.
static const char *announce_videos(const Recorder *recorder) {
    const char *encoder = NULL;
    for (const Sink *sink = recorder->sinks; sink < recorder->sinks + MAX_OUTS; sink++) {
        const Video *video = sink_video(sink);
        if (video) {
            fprintf(stderr, "shoal: encoding %s as %s, with %s.\n", sink->output.path,
                    video->format, video->encoder);
            encoder = video->encoder;
        }
    }
    return encoder;
}

static cJSON *summary_json(const Exporter *exporter, const RenderJob *job, const char *encoder) {
    uint64_t counts[MESH_LODS + 1] = {0};
    if (job->frames > 0) {
        renderer_count_drawn(job->renderer, counts);
    }
    cJSON *json = cJSON_CreateObject();
    cJSON_AddNumberToObject(json, "fish", exporter->setup.world->world->model.fish_count);
    cJSON_AddNumberToObject(json, "steps", fmin(exporter->taken, exporter->steps));
    cJSON_AddNumberToObject(json, "frames", job->frames);
    json_add_text(json, "backend", BACKEND_NAMES[exporter->setup.world->options.backend]);
    json_add_text(json, "device", job->device->name);
    json_add_text(json, "search", shoal_search(exporter->setup.world));
    if (encoder) {
        json_add_text(json, "encoder", encoder);
    }
    json_add_measure(json, "ms_per_step",
                     exporter->taken ? 1000 * exporter->seconds / exporter->taken : 0);
    json_add_measure(json, "ms_per_frame", 1000 * job->seconds);
    sampling_add_json(json, handle_sampled(exporter->setup.world));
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
        (options->out_count > 0 || REJECT(error, argument_location(1),
                                          "say where the picture goes, as in --out school.png")) &&
        setup_device(&exporter.setup, options, setup_wants_strict(), error) &&
        create_film(&job, &exporter, error) && setup_world(&exporter.setup, options, error) &&
        create_renderer(&job, &exporter, error);
    const char *encoder = done ? announce_videos(&exporter.recorder) : NULL;
    done = done && exporter_all(&exporter, error);
    if (done) {
        sampling_print(handle_sampled(exporter.setup.world));
    }
    if (done && options_has(options, OPTION_JSON)) {
        done = json_print(summary_json(&exporter, &job, encoder), error);
    }
    done = done && exporter_check_whole(&exporter, error);
    if (job.device) {
        film_destroy(&job.film);
    }
    free(job.pixels);
    free(job.light);
    exporter_free(&exporter);
    return done;
}
