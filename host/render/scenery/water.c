#include "render/scenery/water.h"

#include "scene/timeline.h"
#include "sim/model/exact.h"

enum { MAX_PLAIN_ROWS = 200 }; // of the backdrop at `low`, which has no finer detail

// The water's constants are for a scale of 1.
static const double ABSORPTION[3] = {0.34, 0.033, 0.011}; // a meter
static const double SCATTERING = 0.055;

// A diver's camera gives back much of the red that the water takes.
static const double VIEW_ABSORPTION_SHARE = 0.2;
static const double DEPTH_ABSORPTION_SHARE = 0.16;
static const double DEPTH_SCATTERING_SHARE = 0.25;

static const double SUN_STRENGTH = 2.6;
static const double REFRACTION = 1.333;

static float3 toward(double azimuth, double across) {
    return make3((float)(sin(azimuth) * across), (float)sqrt(1 - across * across),
                 (float)(cos(azimuth) * across));
}

void water_light(Environment *env, const Scene *scene, double time, const double drift[3]) {
    const SceneWater *water = &scene->water;
    double scale = scene_water_scale(scene);
    double extinction[3];
    double dimming[3];
    double flowed[3];
    for (int i = 0; i < 3; i++) {
        extinction[i] = (VIEW_ABSORPTION_SHARE * ABSORPTION[i] + SCATTERING) / scale;
        dimming[i] =
            (DEPTH_ABSORPTION_SHARE * ABSORPTION[i] + DEPTH_SCATTERING_SHARE * SCATTERING) / scale;
        flowed[i] = fmod(drift[i], (double)SPECK_BOX * scale);
    }
    double azimuth = scene->sun.azimuth * RADIANS_PER_DEGREE;
    double across = cos(scene->sun.elevation * RADIANS_PER_DEGREE);
    float3 tint = scale3(linear_color(scene->sun.color), (float)scene->sun.brightness);
    env->sun = toward(azimuth, across / REFRACTION);
    env->sun_in_air = toward(azimuth, across);
    env->sunlight = scale3(tint, (float)SUN_STRENGTH);
    env->haze = multiply3(linear_color(water->color), tint);
    env->extinction = narrow3(extinction);
    env->dimming = narrow3(dimming);
    env->drift = narrow3(flowed);
    env->time = (float)fmod(time, (double)WATER_PERIOD);
    env->scale = (float)scale;
    env->shafts = (float)water->shafts;
    env->caustics = (float)water->caustics;
    env->waves = (float)water->waves;
    env->specks = (float)water->specks;
}

bool water_create(Water *water, RenderContext *context, ShoalError *error) {
    int side = context->effects.ripple_side;
    size_t texels = (size_t)side * (size_t)side;
    water->landed = buffer_create(context->device, "photons", texels * sizeof(uint32_t), NULL);
    water->texels = buffer_create(context->device, "ripples", texels * 4 * sizeof(uint16_t), NULL);
    water->texture = texture_create((TexturePlan){GL_RGBA16F, side, side, .repeats = true,
                                                  .levels = effects_levels(&context->effects)});
    const char *defines = context->defines;
    return program_load_compute(&water->caustics, context->device, "render/scenery/caustics.comp",
                                defines, error) &&
           program_load_compute(&water->ripples, context->device, "render/scenery/ripples.comp",
                                defines, error) &&
           (context->is_embedded ||
            (program_load_graphics(&water->backdrop, context->device, "render/fullscreen.vert",
                                   "render/scenery/backdrop.frag", defines, error) &&
             program_load_graphics(&water->specks, context->device, "render/scenery/specks.vert",
                                   "render/scenery/specks.frag", defines, error)));
}

void water_destroy(Water *water) {
    program_destroy(&water->caustics);
    program_destroy(&water->ripples);
    program_destroy(&water->backdrop);
    program_destroy(&water->specks);
    buffer_destroy(&water->landed);
    buffer_destroy(&water->texels);
    texture_destroy(&water->texture);
    canvas_destroy(&water->canvas);
}

bool water_resize(Water *water, RenderContext *context, int width, int height, ShoalError *error) {
    int divisor = context->effects.backdrop_divisor;
    if (context->effects.plain && height > divisor * MAX_PLAIN_ROWS) {
        divisor = (height + MAX_PLAIN_ROWS - 1) / MAX_PLAIN_ROWS;
    }
    CanvasPlan plan = {(width + divisor - 1) / divisor, (height + divisor - 1) / divisor,
                       .color_format = GL_RGBA16F};
    canvas_destroy(&water->canvas);
    return canvas_create(&water->canvas, context->device, plan, error);
}

void water_ripple(Water *water, RenderContext *context) {
    const Effects *effects = &context->effects;
    buffer_clear(context->device, &water->landed);
    Pass pass = PASS_BEGIN(context->device, &water->caustics, FRAME_USES(context),
                           {"Photons", &water->landed, ACCESS_WRITE});
    pass_dispatch(pass, 0, (uint32_t)(effects->photon_side * effects->photon_side));
    pass_end(pass);

    pass = PASS_BEGIN(context->device, &water->ripples, FRAME_USES(context),
                      {"Photons", &water->landed, ACCESS_WRITE},
                      {"Texels", &water->texels, ACCESS_WRITE});
    pass_dispatch(pass, 0, (uint32_t)(effects->ripple_side * effects->ripple_side));
    pass_end(pass);
    texture_copy(&water->texture, GL_RGBA, GL_HALF_FLOAT, context->device, &water->texels);
    texture_bind(&water->texture, UNIT_RIPPLES);
}

void water_draw_backdrop(Water *water, RenderContext *context) {
    canvas_bind(&water->canvas);
    draw_fullscreen(context, PASS_BEGIN(context->device, &water->backdrop, FRAME_USES(context)));
    texture_bind(&water->canvas.color, UNIT_BACKDROP);
}

void water_draw_specks(Water *water, RenderContext *context) {
    Pass pass = PASS_BEGIN(context->device, &water->specks, FRAME_USES(context));
    glBindVertexArray(context->empty_array);
    glDrawArrays(GL_TRIANGLES, 0, context->env.specks > 0 ? 3 * context->effects.speck_count : 0);
    pass_end(pass);
}
