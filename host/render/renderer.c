#include "render/renderer.h"

#include "render/camera.h"
#include "render/legend.h"
#include "render/overlay/overlay.h"
#include "render/postprocess.h"
#include "render/rocks.h"
#include "render/school.h"
#include "render/shade.h"
#include "render/water.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { MAX_VIEW_AGE = 8 }; // frames for which nobody has asked

struct Renderer {
    Studio studio;
    Camera camera;
    Water water;
    Shade shade;
    Rocks rocks;
    School school;
    Legend legend;
    Overlay overlay;
    Lens lens;
    Canvas solids;   // with alpha for how much of the water they hide
    double drift[3]; // how far the water has flowed

    Readback view_readback;
    View recent_view;
    bool has_recent_view;
    uint32_t frames_since_poll;
};

void renderer_step(Renderer *renderer) {
    world_step(renderer->studio.world);
    renderer_follow(renderer);
}

void renderer_follow(Renderer *renderer) {
    const World *world = renderer->studio.world;
    camera_follow(&renderer->camera, &renderer->studio);
    overlay_follow(&renderer->overlay, &renderer->studio, &renderer->camera);
    const SceneWorld *now = &world->model.moment->now.world;
    for (int axis = 0; axis < 3; axis++) {
        renderer->drift[axis] += now->current[axis] * now->time_step;
    }
}

void renderer_retune(Renderer *renderer) {
    *renderer->studio.shown = *renderer->studio.world->scene;
}

void renderer_select(Renderer *renderer, uint32_t id) {
    camera_select(&renderer->camera, &renderer->studio, id);
}

static bool resize(Renderer *renderer, int width, int height, ShoalError *error) {
    Studio *studio = &renderer->studio;
    if (renderer->solids.width == width && renderer->solids.height == height) {
        return true;
    }
    canvas_destroy(&renderer->solids);
    school_resize(&renderer->school, studio, width, height);
    CanvasPlan plan = {width, height, GL_RGBA16F, .has_depth = true,
                       .samples = studio->effects.samples};
    return canvas_create(&renderer->solids, studio->device, plan, error) &&
           water_resize(&renderer->water, studio, width, height, error) &&
           lens_resize(&renderer->lens, studio, width, height, error);
}

static void set_the_scene(Renderer *renderer, Frame frame) {
    Studio *studio = &renderer->studio;
    const Scene *scene = studio->world->scene;
    double time = fmax(studio->world->step - frame.lag, 0) * scene->world.time_step;
    studio->shown->camera = scene->camera;
    studio->shown->render = scene->render;
    scene_seek(studio->shown, time);
    if (frame.adjust) {
        frame.adjust(frame.user, studio->shown);
    }
    double drift[3];
    for (int axis = 0; axis < 3; axis++) {
        drift[axis] = renderer->drift[axis] -
                      frame.lag * scene->world.time_step * studio->shown->world.current[axis];
    }
    studio->scape = (Scape){
        .exposure = (float)exp2(studio->shown->render.exposure),
        .width = (float)renderer->solids.width,
        .height = (float)renderer->solids.height,
        .lag = (float)frame.lag,
        .unit = studio->world->model.species[0].tank.unit,
        .subject = renderer->camera.subject,
        .culls = !frame.draws_all,
    };
    water_light(&studio->scape, studio->shown, time, drift);
    legend_color(&studio->scape, studio->shown);
    rocks_pose(&renderer->rocks, studio);
    buffer_upload(studio->device, &studio->scape_block, 0, sizeof studio->scape, &studio->scape);
    camera_place(&renderer->camera, studio, frame.pan);
}

typedef enum { LAYER_FLAT, LAYER_SOLID, LAYER_CLEAR, LAYER_OVER } Layer;

// Clear things are hidden by what is solid, but hide nothing. What is laid over is only blended.
static void begin_layer(Layer layer) {
    (layer == LAYER_SOLID || layer == LAYER_CLEAR ? glEnable : glDisable)(GL_DEPTH_TEST);
    (layer == LAYER_CLEAR || layer == LAYER_OVER ? glEnable : glDisable)(GL_BLEND);
    glDepthMask(layer == LAYER_SOLID);
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
}

bool renderer_draw(Renderer *renderer, const Canvas *target, Frame frame, ShoalError *error) {
    Studio *studio = &renderer->studio;
    if (!resize(renderer, target->width, target->height, error)) {
        return false;
    }
    renderer->frames_since_poll++;
    set_the_scene(renderer, frame);
    school_cull(&renderer->school, studio);
    shade_cast(&renderer->shade, studio);
    water_ripple(&renderer->water, studio);
    begin_layer(LAYER_FLAT);
    water_draw_backdrop(&renderer->water, studio);

    begin_layer(LAYER_SOLID);
    rocks_cast_shadows(&renderer->rocks, studio);
    canvas_bind(&renderer->solids);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    school_draw_meshes(&renderer->school, studio);
    rocks_draw(&renderer->rocks, studio);
    texture_bind(&renderer->solids.depth, UNIT_DEPTH);
    school_splat(&renderer->school, studio);

    begin_layer(LAYER_OVER);
    school_blend(&renderer->school, studio);
    begin_layer(LAYER_CLEAR);
    water_draw_specks(&renderer->water, studio);
    begin_layer(LAYER_FLAT);
    lens_present(&renderer->lens, studio, &renderer->solids.color, target);
    begin_layer(LAYER_OVER);
    legend_draw(&renderer->legend, studio);
    return overlay_draw(&renderer->overlay, studio, renderer->camera.subject, error);
}

View renderer_view(Renderer *renderer) {
    View view;
    buffer_download(renderer->studio.device, &renderer->studio.view_block, 0, sizeof view, &view);
    return view;
}

void renderer_census(Renderer *renderer, uint64_t counts[MESH_TIERS + 1]) {
    school_census(&renderer->school, &renderer->studio, counts);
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
        readback_request(readback, renderer->studio.device, &renderer->studio.view_block,
                         sizeof(View));
    }
    return renderer->has_recent_view ? &renderer->recent_view : NULL;
}

void renderer_aim(Renderer *renderer, const float clip_point[2]) {
    school_aim(&renderer->school, &renderer->studio, clip_point);
}

bool renderer_collect_hit(Renderer *renderer, Hit *hit) {
    return school_collect_hit(&renderer->school, hit);
}

const Insight *renderer_insight(const Renderer *renderer, uint32_t id) {
    const Insights *insights = &renderer->overlay.insights;
    for (const Insight *insight = insights->of; insight < insights->of + insights->count;
         insight++) {
        if (insight->motion.id == id) {
            return insight;
        }
    }
    return NULL;
}

static bool create_studio(Studio *studio, Quality fallback, ShoalError *error) {
    const Scene *scene = studio->world->scene;
    Effects effects = effects_of(
        scene->render.quality == QUALITY_AUTO ? fallback : scene->render.quality, studio->device);
    studio->effects = effects;
    snprintf(studio->defines, sizeof studio->defines,
             "#define SAMPLES %u\n#define SHAFT_STEPS %d\n#define RIPPLE_SIDE %d\n#define "
             "PHOTON_SIDE %d\n#define SHADE_SIDE %d\n%s%s",
             effects.samples, effects.shaft_steps, effects.ripple_side, effects.photon_side,
             effects.shade_side, effects.plain ? "#define PLAIN\n" : "",
             scene->obstacle_count ? "" : "#define NO_ROCKS\n");
    studio->scape_block = buffer_create(studio->device, "scape", sizeof(Scape), NULL);
    studio->view_block = buffer_create(studio->device, "view", sizeof(View), NULL);
    glGenVertexArrays(1, &studio->empty_array);
    studio->shown = allocate(1, sizeof *studio->shown, error);
    if (studio->shown) {
        *studio->shown = *scene;
    }
    return studio->shown != NULL;
}

Renderer *renderer_create(World *world, GlDevice *device, Quality fallback, ShoalError *error) {
    Renderer *renderer = allocate(1, sizeof *renderer, error);
    if (!renderer) {
        return NULL;
    }
    Studio *studio = &renderer->studio;
    *studio = (Studio){.device = device, .world = world};
    if (create_studio(studio, fallback, error) && camera_create(&renderer->camera, studio, error) &&
        school_create(&renderer->school, studio, error) &&
        shade_create(&renderer->shade, studio, error) &&
        water_create(&renderer->water, studio, error) &&
        rocks_create(&renderer->rocks, studio, error) &&
        legend_create(&renderer->legend, studio, error) &&
        lens_create(&renderer->lens, studio, error) && gl_device_check(device, error)) {
        camera_follow(&renderer->camera, studio);
        return renderer;
    }
    renderer_destroy(renderer);
    return NULL;
}

void renderer_destroy(Renderer *renderer) {
    if (!renderer) {
        return;
    }
    readback_destroy(&renderer->view_readback);
    canvas_destroy(&renderer->solids);
    lens_destroy(&renderer->lens);
    overlay_destroy(&renderer->overlay);
    legend_destroy(&renderer->legend);
    rocks_destroy(&renderer->rocks);
    water_destroy(&renderer->water);
    shade_destroy(&renderer->shade);
    school_destroy(&renderer->school);
    camera_destroy(&renderer->camera);
    Studio *studio = &renderer->studio;
    buffer_destroy(&studio->scape_block);
    buffer_destroy(&studio->view_block);
    buffer_destroy(&studio->breeds);
    glDeleteVertexArrays(1, &studio->empty_array);
    free(studio->shown);
    free(renderer);
}
