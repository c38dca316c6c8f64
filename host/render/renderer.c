#include "render/renderer.h"

#include "body/shape.h"
#include "render/camera/camera.h"
#include "render/fish/school.h"
#include "render/overlay/legend.h"
#include "render/overlay/overlay.h"
#include "render/post.h"
#include "render/scenery/rocks.h"
#include "render/scenery/water.h"
#include "scene/timeline.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_VIEW_AGE = 8 }; // frames without a poll, after which a polled view is stale

struct Renderer {
    RenderContext context;
    Camera camera;
    Water water;
    Rocks rocks;
    School school;
    Overlay overlay;
    Quality quality;
    bool lacks_overlays; // the driver has rejected one of their shaders
    Post post;
    double drift[3]; // how far the water has flowed, in meters

    Readback view_readback;
    View recent_view;
    bool has_recent_view;
    uint32_t frames_since_poll;
};

Quality renderer_quality(const Renderer *renderer) {
    return renderer->quality;
}

void renderer_step(Renderer *renderer) {
    world_step(renderer->context.world);
    renderer_follow(renderer, 1);
}

void renderer_follow(Renderer *renderer, uint32_t steps) {
    const World *world = renderer->context.world;
    camera_follow(&renderer->camera, &renderer->context, steps);
    if (!renderer->context.is_embedded) {
        overlay_follow(&renderer->overlay, &renderer->context, &renderer->camera, steps);
    }
    const SceneWorld *now = &world->model.scene_step->now.world;
    for (int axis = 0; axis < 3; axis++) {
        renderer->drift[axis] += now->current[axis] * now->time_step * steps;
    }
}

bool renderer_recount(Renderer *renderer, ShoalError *error) {
    camera_recount(&renderer->camera, &renderer->context);
    renderer->overlay.trail_length = 0;
    renderer->overlay.inspections.count = 0;
    return school_recount(&renderer->school, &renderer->context, error);
}

void renderer_save(Renderer *renderer, CameraState *state) {
    camera_save(&renderer->camera, &renderer->context, state);
    memcpy(state->drift, renderer->drift, sizeof state->drift);
}

void renderer_restore(Renderer *renderer, const CameraState *state) {
    camera_restore(&renderer->camera, &renderer->context, state);
    if (state->sample) {
        memcpy(renderer->drift, state->drift, sizeof renderer->drift);
    }
}

void renderer_select(Renderer *renderer, uint32_t id) {
    ASSERT(world_species_of(renderer->context.world, id) >= 0);
    camera_select(&renderer->camera, &renderer->context, id);
}

static bool resize(Renderer *renderer, int width, int height, ShoalError *error) {
    RenderContext *context = &renderer->context;
    if (context->solids.width == width && context->solids.height == height) {
        return true;
    }
    canvas_destroy(&context->solids);
    splats_resize(&renderer->school.splats, context, width, height);
    CanvasDesc desc = {width, height, FORMAT_RGBA16F, .has_depth = true,
                       .samples = context->settings.samples};
    return canvas_create(&context->solids, context->device, desc, error) &&
           water_resize(context, width, height, error) &&
           post_resize(&renderer->post, context, width, height, error);
}

// Brings the context's scene and environment to the frame's time.
static void begin_frame(Renderer *renderer, Frame frame, float width, float height) {
    RenderContext *context = &renderer->context;
    const Scene *scene = context->world->scene;
    double time = fmax(scene_time(scene, context->world->step - frame.lag), 0);
    context->time = time;
    context->frame_time =
        fmax(scene_time(scene, context->world->step - frame.lag - frame.delay), 0);
    scene_assign(context->shown, scene);
    scene_seek(context->shown, time);
    // All the samples of a frame use one camera mode, so that a cut is never blurred.
    track_seek(scene_track(scene, &scene->camera.mode),
               context->frame_time * (1 + (frame.delay != 0) * TIME_SLACK),
               &context->shown->camera.mode);
    if (frame.adjust) {
        frame.adjust(frame.user, context->shown);
    }
    double drift[3];
    for (int axis = 0; axis < 3; axis++) {
        drift[axis] = renderer->drift[axis] -
                      frame.lag * scene->world.time_step * context->shown->world.current[axis];
    }
    context->env = (Environment){
        .exposure = (float)exp2(context->shown->render.exposure),
        .width = width,
        .height = height,
        .lag = (float)frame.lag,
        .unit = context->world->model.species[0].tank.unit,
        .subject = renderer->camera.subject,
        .culls = !frame.draws_all,
        .max_beat = frame.rate > 0 ? (float)swim_max_beat(frame.rate) : FLT_MAX,
        .keeps_highlights = frame.keeps_highlights,
        .splat_grid = renderer->school.splats.grid,
    };
    water_light(&context->env, context->shown, time, drift);
    legend_set_coloring(&context->env, context->shown);
}

static void place_camera(Renderer *renderer, Shot shot) {
    RenderContext *context = &renderer->context;
    buffer_upload(context->device, &context->env_block, 0, sizeof context->env, &context->env);
    camera_place(&renderer->camera, context, shot);
}

static Shot shot_for(Renderer *renderer, Frame frame) {
    Shot shot = camera_shot(&renderer->camera, &renderer->context);
    float radius = (float)renderer->context.shown->camera.aperture / 2;
    shot.pan_x = frame.pan[0];
    shot.pan_y = frame.pan[1];
    shot.lens_x = frame.lens[0] * radius;
    shot.lens_y = frame.lens[1] * radius;
    return shot;
}

void renderer_aim(Renderer *renderer, int width, int height, Frame frame) {
    begin_frame(renderer, frame, (float)width, (float)height);
    place_camera(renderer, shot_for(renderer, frame));
}

// The compute stages that come before the first triangle.
static void prepare(Renderer *renderer, Shot shot) {
    RenderContext *context = &renderer->context;
    place_camera(renderer, shot);
    school_cull(&renderer->school, context);
    school_shade(&renderer->school, context);
    water_ripple(&renderer->water, context);
}

// Without water, obstacles only hide fish, so their depths must come first.
static void draw_solids(Renderer *renderer) {
    RenderContext *context = &renderer->context;
    canvas_clear(&context->solids, NULL);
    if (context->has_water) {
        school_draw_meshes(&renderer->school, context);
        rocks_draw(&renderer->rocks, context);
    } else {
        rocks_draw(&renderer->rocks, context);
        school_draw_meshes(&renderer->school, context);
    }
}

// Draws the frame into the context's `solids` and `backdrop`, at the size of `like`. For depths, it
// leaves out the water, which has none.
static bool draw_layers(Renderer *renderer, const Canvas *like, Frame frame, bool for_depths,
                        ShoalError *error) {
    RenderContext *context = &renderer->context;
    ASSERT(!context->is_embedded);
    if (!resize(renderer, like->width, like->height, error)) {
        return false;
    }
    bool draws_water = context->has_water && !for_depths;
    renderer->frames_since_poll++;
    begin_frame(renderer, frame, (float)like->width, (float)like->height);
    context->env.keeps_depths = for_depths;
    rocks_pose(&renderer->rocks, context);
    prepare(renderer, shot_for(renderer, frame));
    if (draws_water) {
        water_draw_backdrop(context);
    }
    rocks_cast_shadows(&renderer->rocks, context);
    draw_solids(renderer);
    splats_sum(&renderer->school.splats, context, renderer->school.models);
    splats_blend(&renderer->school.splats, context);
    if (draws_water) {
        water_draw_specks(context);
    }
    return true;
}

static bool draw_overlays(Renderer *renderer, const Canvas *target, ShoalError *error) {
    RenderContext *context = &renderer->context;
    legend_draw(&renderer->overlay.marks, context, target);
    if (renderer->lacks_overlays ||
        overlay_draw(&renderer->overlay, context, target, renderer->camera.subject, error)) {
        return true;
    }
    renderer->lacks_overlays = gl_is_rejection(error);
    if (renderer->lacks_overlays) {
        gl_device_warn(context->device, error, "the overlays are left out");
    }
    return renderer->lacks_overlays;
}

bool renderer_draw(Renderer *renderer, const Canvas *target, Frame frame, ShoalError *error) {
    if (!draw_layers(renderer, target, frame, false, error)) {
        return false;
    }
    post_present(&renderer->post, &renderer->context, target, frame.has_alpha);
    return draw_overlays(renderer, target, error);
}

bool renderer_accumulate(Renderer *renderer, const Canvas *sum, Frame frame, float share,
                         ShoalError *error) {
    return draw_layers(renderer, sum, frame, false, error) &&
           post_accumulate(&renderer->context, sum, share, error);
}

bool renderer_present(Renderer *renderer, const Canvas *sum, const Canvas *target, Frame frame,
                      ShoalError *error) {
    renderer_aim(renderer, target->width, target->height, frame);
    return resize(renderer, sum->width, sum->height, error) &&
           post_present_sum(&renderer->post, &renderer->context, sum, target, error) &&
           draw_overlays(renderer, target, error);
}

bool renderer_draw_distances(Renderer *renderer, const Canvas *distances, Frame frame,
                             ShoalError *error) {
    return draw_layers(renderer, distances, frame, true, error) &&
           post_distance(&renderer->context, &renderer->school.splats.depths, distances, error);
}

void renderer_draw_embedded(Renderer *renderer, const ShoalCamera *camera,
                            const ExternalTarget *target) {
    RenderContext *context = &renderer->context;
    const Canvas *canvas = &target->canvas;
    ASSERT(context->is_embedded && canvas->width > 0 && canvas->height > 0);
    splats_resize(&renderer->school.splats, context, canvas->width, canvas->height);
    begin_frame(renderer, (Frame){.lag = (double)camera->lag}, (float)canvas->width,
                (float)canvas->height);
    Shot shot = camera_shot(&renderer->camera, context);
    context->target = canvas;
    context->is_mirrored = external_camera_apply(camera, &shot, &context->env);
    context->env.keeps_depths = true;
    context->env.depth_from_zero = target->depth_from_zero;
    context->env.depth_is_reversed = target->depth_is_reversed;
    prepare(renderer, shot);
    splats_sum(&renderer->school.splats, context, renderer->school.models);
    school_draw_meshes(&renderer->school, context);
    splats_blend(&renderer->school.splats, context);
}

void renderer_finish(Renderer *renderer) {
    gl_device_finish(renderer->context.device);
}

View renderer_view(Renderer *renderer) {
    View view;
    buffer_download(renderer->context.device, &renderer->context.view_block, 0, sizeof view, &view);
    return view;
}

void renderer_count_drawn(Renderer *renderer, uint64_t counts[MESH_LODS + 1]) {
    school_count_drawn(&renderer->school, &renderer->context, counts);
}

const View *renderer_poll_view(Renderer *renderer) {
    Readback *readback = &renderer->view_readback;
    if (renderer->frames_since_poll > MAX_VIEW_AGE) {
        readback_cancel(readback);
        renderer->has_recent_view = false;
    }
    renderer->frames_since_poll = 0;
    renderer->has_recent_view |= readback_collect(readback, &renderer->recent_view);
    if (!readback_is_pending(readback)) {
        readback_request(readback, renderer->context.device, &renderer->context.view_block,
                         sizeof(View));
    }
    return renderer->has_recent_view ? &renderer->recent_view : NULL;
}

void renderer_pick(Renderer *renderer, const float clip_point[2]) {
    school_pick(&renderer->school, &renderer->context, clip_point);
}

bool renderer_collect_hit(Renderer *renderer, Hit *hit) {
    return school_collect_hit(&renderer->school, hit);
}

const Inspection *renderer_inspection(const Renderer *renderer, uint32_t id) {
    const Inspections *inspections = &renderer->overlay.inspections;
    for (uint32_t i = 0; i < inspections->count; i++) {
        if (inspections->of[i].motion.id == id) {
            return &inspections->of[i];
        }
    }
    return NULL;
}

static bool create_parts(Renderer *renderer, ShoalError *error) {
    RenderContext *context = &renderer->context;
    const Scene *scene = context->world->scene;
    context->shown = allocate(1, sizeof *context->shown, error);
    if (!context->shown) {
        return false;
    }
    scene_assign(context->shown, scene);
    context->settings = quality_settings(renderer->quality, context->device);
    context->has_water = scene->render.background == BACKGROUND_WATER;
    context->target = &context->solids;
    render_reserve(context, &context->env_block, "env", sizeof(Environment));
    render_reserve(context, &context->view_block, "view", sizeof(View));
    if (context->device->kind == DEVICE_SOFTWARE && !context->is_embedded &&
        !render_load_stage(context, RENDER_MIPMAP, error)) {
        return false;
    }
    water_create(&renderer->water, context);
    marks_create(&renderer->overlay.marks, context);
    return camera_create(&renderer->camera, context, error) &&
           school_create(&renderer->school, context, error) &&
           (context->is_embedded || rocks_create(&renderer->rocks, context, error)) &&
           render_load_stages(context, error) && gl_device_check(context->device, error);
}

static Renderer *create_at(World *world, GlDevice *device, Quality quality, bool is_embedded,
                           ShoalError *error) {
    Renderer *renderer =
        world_mirror(world, device, error) ? allocate(1, sizeof *renderer, error) : NULL;
    if (!renderer) {
        return NULL;
    }
    renderer->context =
        (RenderContext){.device = device, .world = world, .is_embedded = is_embedded};
    renderer->quality = quality;
    if (!create_parts(renderer, error)) {
        renderer_destroy(renderer);
        return NULL;
    }
    camera_follow(&renderer->camera, &renderer->context, 0);
    return renderer;
}

// What to try if the driver rejects a shader: first the lower qualities, and then the higher.
static const Quality OTHER_QUALITIES[][2] = {[QUALITY_LOW] = {QUALITY_MEDIUM, QUALITY_HIGH},
                                             [QUALITY_MEDIUM] = {QUALITY_LOW, QUALITY_HIGH},
                                             [QUALITY_HIGH] = {QUALITY_MEDIUM, QUALITY_LOW}};

static Renderer *create(World *world, GlDevice *device, Quality fallback, bool is_embedded,
                        ShoalError *error) {
    Quality wanted =
        world->scene->render.quality == QUALITY_AUTO ? fallback : world->scene->render.quality;
    Renderer *renderer = create_at(world, device, wanted, is_embedded, error);
    for (int i = 0; i < 2 && !renderer && gl_is_rejection(error); i++) {
        Quality other = OTHER_QUALITIES[wanted][i];
        renderer = create_at(world, device, other, is_embedded, &(ShoalError){0});
        if (renderer) {
            gl_device_warn(device, error, "the quality is %s instead of %s", QUALITY_NAMES[other],
                           QUALITY_NAMES[wanted]);
        }
    }
    return renderer;
}

Renderer *renderer_create(World *world, GlDevice *device, Quality fallback, ShoalError *error) {
    return create(world, device, fallback, false, error);
}

Renderer *renderer_create_embedded(World *world, GlDevice *device, ShoalError *error) {
    return create(world, device, quality_for(device), true, error);
}

void renderer_destroy(Renderer *renderer) {
    if (!renderer) {
        return;
    }
    readback_destroy(&renderer->view_readback);
    post_destroy(&renderer->post);
    overlay_destroy(&renderer->overlay);
    rocks_destroy(&renderer->rocks);
    school_destroy(&renderer->school);
    RenderContext *context = &renderer->context;
    for (Buffer **buffer = context->buffers; *buffer; buffer++) {
        buffer_destroy(*buffer);
    }
    buffer_destroy(&context->species_draws);
    texture_destroy(&context->ripples);
    texture_destroy(&context->shade);
    canvas_destroy(&context->shadow_map);
    canvas_destroy(&context->backdrop);
    canvas_destroy(&context->solids);
    for (RenderStage stage = 0; stage < RENDER_STAGES; stage++) {
        program_destroy(&context->programs[stage]);
    }
    free(context->shown);
    free(renderer);
}
