#include "render/renderer.h"

#include "body/shape.h"
#include "render/camera/camera.h"
#include "render/camera/external_camera.h"
#include "render/fish/school.h"
#include "render/fish/shade.h"
#include "render/overlay/legend.h"
#include "render/overlay/overlay.h"
#include "render/post/accumulate.h"
#include "render/post/antialias.h"
#include "render/post/postprocess.h"
#include "render/scenery/rocks.h"
#include "render/scenery/water.h"
#include "scene/timeline.h"
#include "sim/gpu/mirror.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_VIEW_AGE = 8 }; // frames for which nobody has asked

struct Renderer {
    RenderContext context;
    Camera camera;
    Water water;
    Shade shade;
    Rocks rocks;
    School school;
    Legend legend;
    Overlay overlay;
    Quality quality;
    bool lacks_overlays; // the driver has rejected one of their shaders
    PostProcess postprocess;
    Antialias antialias;
    Exposure exposure;
    Canvas solids;   // with alpha for how much of the water they hide
    double drift[3]; // how far the water has flowed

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
    renderer_follow(renderer);
}

void renderer_follow(Renderer *renderer) {
    renderer_catch_up(renderer, 1);
}

void renderer_catch_up(Renderer *renderer, uint32_t steps) {
    const World *world = renderer->context.world;
    camera_follow(&renderer->camera, &renderer->context, steps);
    if (!renderer->context.is_embedded) {
        overlay_follow(&renderer->overlay, &renderer->context, &renderer->camera, steps);
    }
    const SceneWorld *now = &world->model.moment->now.world;
    for (int axis = 0; axis < 3; axis++) {
        renderer->drift[axis] += now->current[axis] * now->time_step * steps;
    }
}

bool renderer_recount(Renderer *renderer, ShoalError *error) {
    camera_recount(&renderer->camera, &renderer->context);
    overlay_destroy(&renderer->overlay);
    memset(&renderer->overlay, 0, sizeof renderer->overlay);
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
    camera_select(&renderer->camera, &renderer->context, id);
}

static bool resize(Renderer *renderer, int width, int height, ShoalError *error) {
    RenderContext *context = &renderer->context;
    if (renderer->solids.width == width && renderer->solids.height == height) {
        return true;
    }
    canvas_destroy(&renderer->solids);
    splats_resize(&renderer->school.splats, context, width, height);
    CanvasPlan plan = {width, height, GL_RGBA16F, .has_depth = true,
                       .samples = context->effects.samples};
    return canvas_create(&renderer->solids, context->device, plan, error) &&
           water_resize(&renderer->water, context, width, height, error) &&
           antialias_resize(&renderer->antialias, context, width, height, error) &&
           postprocess_resize(&renderer->postprocess, context, width, height, error);
}

static void set_the_scene(Renderer *renderer, Frame frame, float width, float height) {
    RenderContext *context = &renderer->context;
    const Scene *scene = context->world->scene;
    double time = fmax(scene_time(scene, context->world->step - frame.lag), 0);
    context->time = time;
    context->frame_time =
        fmax(scene_time(scene, context->world->step - frame.lag - frame.delay), 0);
    scene_assign(context->shown, scene);
    scene_seek(context->shown, time);
    // No shutter is open across a cut.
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
    legend_color(&context->env, context->shown);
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
    set_the_scene(renderer, frame, (float)width, (float)height);
    place_camera(renderer, shot_for(renderer, frame));
}

// All that comes before the first triangle.
static void prepare(Renderer *renderer, Shot shot) {
    RenderContext *context = &renderer->context;
    place_camera(renderer, shot);
    school_cull(&renderer->school, context);
    shade_cast(&renderer->shade, context);
    water_ripple(&renderer->water, context);
}

typedef enum { LAYER_FLAT, LAYER_SOLID, LAYER_CLEAR, LAYER_OVER, LAYER_ADDED } Layer;

// Clear things are hidden by what is solid, but hide nothing. What is laid over is only blended.
static void begin_layer(Layer layer) {
    (layer == LAYER_SOLID || layer == LAYER_CLEAR ? glEnable : glDisable)(GL_DEPTH_TEST);
    (layer >= LAYER_CLEAR ? glEnable : glDisable)(GL_BLEND);
    glDepthMask(layer == LAYER_SOLID);
    glBlendFunc(GL_ONE, layer == LAYER_ADDED ? GL_ONE : GL_ONE_MINUS_SRC_ALPHA);
}

// With no water, obstacles only hide what is behind them.
static void draw_solids(Renderer *renderer) {
    RenderContext *context = &renderer->context;
    canvas_bind(&renderer->solids);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    if (context->has_water) {
        school_draw_meshes(&renderer->school, context);
        rocks_draw(&renderer->rocks, context);
    } else {
        glColorMask(GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
        rocks_draw(&renderer->rocks, context);
        glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
        school_draw_meshes(&renderer->school, context);
    }
}

// Leaves the frame in `solids` and the backdrop. For depths, it leaves out what has none.
static bool draw_layers(Renderer *renderer, const Canvas *like, Frame frame, bool for_depths,
                        ShoalError *error) {
    RenderContext *context = &renderer->context;
    if (!resize(renderer, like->width, like->height, error)) {
        return false;
    }
    bool draws_water = context->has_water && !for_depths;
    renderer->frames_since_poll++;
    set_the_scene(renderer, frame, (float)like->width, (float)like->height);
    context->env.keeps_depths = for_depths;
    rocks_pose(&renderer->rocks, context);
    prepare(renderer, shot_for(renderer, frame));
    begin_layer(LAYER_FLAT);
    if (draws_water) {
        water_draw_backdrop(&renderer->water, context);
    }

    begin_layer(LAYER_SOLID);
    rocks_cast_shadows(&renderer->rocks, context);
    draw_solids(renderer);
    texture_bind(&renderer->solids.depth, UNIT_DEPTH);
    school_splat(&renderer->school, context);

    begin_layer(LAYER_OVER);
    splats_blend(&renderer->school.splats, context);
    begin_layer(LAYER_CLEAR);
    if (draws_water) {
        water_draw_specks(&renderer->water, context);
    }
    begin_layer(LAYER_FLAT);
    return true;
}

static bool draw_labels(Renderer *renderer, ShoalError *error) {
    begin_layer(LAYER_OVER);
    legend_draw(&renderer->legend, &renderer->context);
    if (renderer->lacks_overlays ||
        overlay_draw(&renderer->overlay, &renderer->context, renderer->camera.subject, error)) {
        return true;
    }
    renderer->lacks_overlays = gl_is_rejection(error);
    if (renderer->lacks_overlays) {
        gl_device_warn(renderer->context.device, error, "the overlays are left out");
    }
    return renderer->lacks_overlays;
}

bool renderer_draw(Renderer *renderer, const Canvas *target, Frame frame, ShoalError *error) {
    if (!draw_layers(renderer, target, frame, false, error)) {
        return false;
    }
    postprocess_present(&renderer->postprocess, &renderer->context, &renderer->solids.color, target,
                        frame.has_alpha);
    antialias_draw(&renderer->antialias, &renderer->context, target);
    return draw_labels(renderer, error);
}

bool renderer_expose(Renderer *renderer, const Canvas *sum, Frame frame, float share,
                     ShoalError *error) {
    if (!draw_layers(renderer, sum, frame, false, error)) {
        return false;
    }
    begin_layer(LAYER_ADDED);
    return exposure_add(&renderer->exposure, &renderer->context, &renderer->solids, sum, share,
                        error);
}

bool renderer_present(Renderer *renderer, const Canvas *sum, const Canvas *target, Frame frame,
                      ShoalError *error) {
    renderer_aim(renderer, target->width, target->height, frame);
    begin_layer(LAYER_FLAT);
    return exposure_present(&renderer->exposure, &renderer->context, sum, target, error) &&
           draw_labels(renderer, error);
}

bool renderer_measure(Renderer *renderer, const Canvas *distances, Frame frame, ShoalError *error) {
    return draw_layers(renderer, distances, frame, true, error) &&
           exposure_measure(&renderer->exposure, &renderer->context, &renderer->solids,
                            &renderer->school.splats, distances, error);
}

void renderer_draw_embedded(Renderer *renderer, const ShoalCamera *camera, const GlTarget *target) {
    RenderContext *context = &renderer->context;
    const float *size = &target->viewports[0][2];
    splats_resize(&renderer->school.splats, context, (int)size[0], (int)size[1]);
    set_the_scene(renderer, (Frame){.lag = (double)camera->lag}, floorf(size[0]), floorf(size[1]));
    Shot shot = camera_shot(&renderer->camera, context);
    glFrontFace(external_camera_apply(camera, &shot, &context->env) ? GL_CW : GL_CCW);
    context->env.keeps_depths = true;
    context->env.depth_from_zero = target->clip_depth == GL_ZERO_TO_ONE;
    bool greater_is_nearer =
        target->depth_function == GL_GREATER || target->depth_function == GL_GEQUAL;
    context->env.depth_is_reversed =
        greater_is_nearer != (target->depth_range[0] > target->depth_range[1]);
    prepare(renderer, shot);
    school_splat(&renderer->school, context);

    gl_target_use(target);
    begin_layer(LAYER_SOLID);
    school_draw_meshes(&renderer->school, context);
    begin_layer(LAYER_CLEAR);
    splats_blend(&renderer->school.splats, context);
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
    for (const Inspection *inspection = inspections->of;
         inspection < inspections->of + inspections->count; inspection++) {
        if (inspection->motion.id == id) {
            return inspection;
        }
    }
    return NULL;
}

static bool create_context(RenderContext *context, Quality quality, ShoalError *error) {
    const Scene *scene = context->world->scene;
    Effects effects = effects_of(quality, context->device);
    context->effects = effects;
    context->has_water = scene->render.background == BACKGROUND_WATER;
    snprintf(context->defines, sizeof context->defines,
             "#define SAMPLES %u\n#define SHAFT_STEPS %d\n#define RIPPLE_SIDE %d\n#define "
             "PHOTON_SIDE %d\n#define SHADE_SIDE %d\n%s%s%s%s",
             effects.samples, effects.shaft_steps, effects.ripple_side, effects.photon_side,
             effects.shade_side, effects.plain ? "#define PLAIN\n" : "",
             scene->obstacle_count && !context->is_embedded ? "" : "#define NO_ROCKS\n",
             context->has_water ? "" : "#define NO_WATER\n",
             context->is_embedded ? "#define EMBEDDED\n" : "");
    context->env_block = buffer_create(context->device, "env", sizeof(Environment), NULL);
    context->view_block = buffer_create(context->device, "view", sizeof(View), NULL);
    glGenVertexArrays(1, &context->empty_array);
    context->shown = allocate(1, sizeof *context->shown, error);
    if (context->shown) {
        scene_assign(context->shown, scene);
    }
    return context->shown != NULL;
}

static Renderer *create_at(World *world, GlDevice *device, Quality quality, bool is_embedded,
                           ShoalError *error) {
    Renderer *renderer =
        world_mirror(world, device, error) ? allocate(1, sizeof *renderer, error) : NULL;
    if (!renderer) {
        return NULL;
    }
    RenderContext *context = &renderer->context;
    *context = (RenderContext){.device = device, .world = world, .is_embedded = is_embedded};
    renderer->quality = quality;
    if (create_context(context, quality, error) &&
        camera_create(&renderer->camera, context, error) &&
        school_create(&renderer->school, context, error) &&
        shade_create(&renderer->shade, context, error) &&
        water_create(&renderer->water, context, error) &&
        (is_embedded ||
         (rocks_create(&renderer->rocks, context, error) &&
          legend_create(&renderer->legend, context, error) &&
          antialias_create(&renderer->antialias, context, error) &&
          postprocess_create(&renderer->postprocess, context, context->defines, error))) &&
        gl_device_check(device, error)) {
        camera_follow(&renderer->camera, context, 0);
        return renderer;
    }
    renderer_destroy(renderer);
    return NULL;
}

static Renderer *create(World *world, GlDevice *device, Quality fallback, bool is_embedded,
                        ShoalError *error) {
    Quality wanted =
        world->scene->render.quality == QUALITY_AUTO ? fallback : world->scene->render.quality;
    Renderer *renderer = create_at(world, device, wanted, is_embedded, error);
    for (Quality other = quality_after(wanted, wanted);
         !renderer && other != QUALITY_AUTO && gl_is_rejection(error);
         other = quality_after(other, wanted)) {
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
    canvas_destroy(&renderer->solids);
    postprocess_destroy(&renderer->postprocess);
    antialias_destroy(&renderer->antialias);
    exposure_destroy(&renderer->exposure);
    overlay_destroy(&renderer->overlay);
    legend_destroy(&renderer->legend);
    rocks_destroy(&renderer->rocks);
    water_destroy(&renderer->water);
    shade_destroy(&renderer->shade);
    school_destroy(&renderer->school);
    camera_destroy(&renderer->camera);
    RenderContext *context = &renderer->context;
    buffer_destroy(&context->env_block);
    buffer_destroy(&context->view_block);
    buffer_destroy(&context->species_draws);
    glDeleteVertexArrays(1, &context->empty_array);
    free(context->shown);
    free(renderer);
}
