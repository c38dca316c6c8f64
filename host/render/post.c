#include "render/post.h"

#include <math.h>

// Texels across the picture's narrower side, so that a halo looks the same at any size.
static const double HALO_SIDE = 120;
static const double BLOOM_STRENGTH = 0.4;

// What glsl/render/post/layers.glsl declares.
// clang-format off
#define LAYER_USES(context, solids) {"solids", solids}, {"backdrop", &(context)->backdrop.color}
// clang-format on

static bool runs(const RenderContext *context, RenderStage stage) {
    return context->programs[stage].id != 0;
}

void post_destroy(Post *post) {
    canvas_destroy(&post->halos[0]);
    canvas_destroy(&post->halos[1]);
    canvas_destroy(&post->aliased);
}

bool post_resize(Post *post, RenderContext *context, int width, int height, ShoalError *error) {
    post_destroy(post);
    double scale = fmin(HALO_SIDE / fmin(width, height), 1);
    CanvasDesc halo = {(int)ceil(width * scale), (int)ceil(height * scale),
                       .color_format = FORMAT_RGBA16F};
    CanvasDesc copy = {width, height, .color_format = FORMAT_RGBA8};
    bool ok = !runs(context, RENDER_ANTIALIAS) ||
              canvas_create(&post->aliased, context->device, copy, error);
    for (int i = 0; ok && i < 2 && runs(context, RENDER_BLOOM); i++) {
        ok = canvas_create(&post->halos[i], context->device, halo, error);
    }
    return ok;
}

// A separable blur of the glare, which ends in the first halo.
static void bloom(Post *post, RenderContext *context, RenderStage glare, const Texture *solids) {
    draw_fullscreen(RENDER_PASS(context, glare, TEXTURES(LAYER_USES(context, solids)),
                                .target = &post->halos[0]));
    for (int axis = 0; axis < 2; axis++) {
        Pass pass =
            RENDER_PASS(context, RENDER_BLOOM, TEXTURES({"glare", &post->halos[axis].color}),
                        .target = &post->halos[!axis]);
        PASS_PARAMETERS(pass, float[], (float)!axis, (float)axis);
        draw_fullscreen(pass);
    }
}

// `sum` is NULL to present the solids.
static void present(Post *post, RenderContext *context, const Canvas *sum, const Canvas *target,
                    bool has_alpha) {
    const SceneRender *render = &context->shown->render;
    const Texture *solids = sum ? &sum->color : &context->solids.color;
    if (runs(context, RENDER_BLOOM)) {
        bloom(post, context, sum ? RENDER_GLARE_SUM : RENDER_GLARE, solids);
    }
    // A false color must stay as the legend shows it, so it gets no bloom.
    const struct {
        float bloom_strength;
        uint32_t has_alpha;
    } parameters = {render->color_by == COLORING_SKIN ? (float)(BLOOM_STRENGTH * render->bloom) : 0,
                    has_alpha};
    Pass pass = RENDER_PASS(context, sum ? RENDER_PRESENT_SUM : RENDER_PRESENT,
                            TEXTURES(LAYER_USES(context, solids), {"bloom", &post->halos[0].color}),
                            .target = target);
    pass_set_parameters(pass, &parameters, sizeof parameters);
    draw_fullscreen(pass);
}

// For a picture with one sample a pixel. A software driver runs both sides of every branch, so the
// work is confined to the tiles with an outline by drawing only those tiles, each as a point.
static void antialias(Post *post, RenderContext *context, const Canvas *picture) {
    int columns = (picture->width + ANTIALIAS_TILE - 1) / ANTIALIAS_TILE;
    int rows = (picture->height + ANTIALIAS_TILE - 1) / ANTIALIAS_TILE;
    texture_copy(&post->aliased.color, &picture->color);
    Pass pass =
        RENDER_PASS(context, RENDER_ANTIALIAS, BUFFERS(FRAME_USES(context)),
                    TEXTURES({"picture", &post->aliased.color}, {"depths", &context->solids.depth}),
                    .target = picture);
    pass_draw(pass, (DrawCall){.topology = TOPOLOGY_POINTS, .count = (uint32_t)(columns * rows)});
    pass_end(pass);
}

void post_present(Post *post, RenderContext *context, const Canvas *target, bool has_alpha) {
    present(post, context, NULL, target, has_alpha);
    if (runs(context, RENDER_ANTIALIAS)) {
        antialias(post, context, target);
    }
}

bool post_accumulate(RenderContext *context, const Canvas *sum, float share, ShoalError *error) {
    if (!render_load_stage(context, RENDER_ACCUMULATE, error)) {
        return false;
    }
    Pass pass = RENDER_PASS(context, RENDER_ACCUMULATE, BUFFERS(FRAME_USES(context)),
                            TEXTURES(LAYER_USES(context, &context->solids.color)), .target = sum,
                            .blend = BLEND_ADD);
    PASS_PARAMETERS(pass, float, share);
    draw_fullscreen(pass);
    return true;
}

bool post_present_sum(Post *post, RenderContext *context, const Canvas *sum, const Canvas *target,
                      ShoalError *error) {
    bool ok = render_load_stage(context, RENDER_PRESENT_SUM, error) &&
              (!runs(context, RENDER_BLOOM) || render_load_stage(context, RENDER_GLARE_SUM, error));
    if (ok) {
        present(post, context, sum, target, true);
    }
    return ok;
}

bool post_distance(RenderContext *context, Buffer *splat_depths, const Canvas *target,
                   ShoalError *error) {
    ASSERT(context->env.keeps_depths);
    if (!render_load_stage(context, RENDER_DISTANCE, error)) {
        return false;
    }
    draw_fullscreen(RENDER_PASS(
        context, RENDER_DISTANCE,
        BUFFERS(FRAME_USES(context), {"SplatDepths", splat_depths, ACCESS_WRITE}),
        TEXTURES(LAYER_USES(context, &context->solids.color), {"depths", &context->solids.depth}),
        .target = target));
    return true;
}
