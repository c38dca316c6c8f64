#include "render/postprocess.h"

#include <math.h>

// Texels across the picture's narrower side, so that a halo looks the same at any size.
static const double HALO_SIDE = 120;
static const double BLOOM_STRENGTH = 0.55;

enum { AXIS_LOCATION = 1, STRENGTH_LOCATION = 1 }; // see glsl/render/bloom.frag and present.frag

bool lens_create(Lens *lens, Studio *studio, ShoalError *error) {
    const char *screen = "render/screen.vert";
    const char *defines = studio->defines;
    return program_load_graphics(&lens->present, studio->device, screen, "render/present.frag",
                                 defines, error) &&
           (studio->effects.plain || (program_load_graphics(&lens->glare, studio->device, screen,
                                                            "render/glare.frag", defines, error) &&
                                      program_load_graphics(&lens->bloom, studio->device, screen,
                                                            "render/bloom.frag", defines, error)));
}

void lens_destroy(Lens *lens) {
    program_destroy(&lens->glare);
    program_destroy(&lens->bloom);
    program_destroy(&lens->present);
    canvas_destroy(&lens->halos[0]);
    canvas_destroy(&lens->halos[1]);
}

bool lens_resize(Lens *lens, Studio *studio, int width, int height, ShoalError *error) {
    double scale = fmin(HALO_SIDE / fmin(width, height), 1);
    CanvasPlan plan = {(int)ceil(width * scale), (int)ceil(height * scale),
                       .color_format = GL_RGBA16F};
    bool sound = true;
    for (int i = 0; sound && i < 2 && !studio->effects.plain; i++) {
        canvas_destroy(&lens->halos[i]);
        sound = canvas_create(&lens->halos[i], studio->device, plan, error);
    }
    return sound;
}

static void bloom(Lens *lens, Studio *studio) {
    canvas_bind(&lens->halos[0]);
    studio_cover(studio, pass_begin(studio->device, &lens->glare, NULL, 0));
    for (int axis = 0; axis < 2; axis++) {
        texture_bind(&lens->halos[axis].color, UNIT_BLOOM);
        canvas_bind(&lens->halos[!axis]);
        Pass pass = pass_begin(studio->device, &lens->bloom, NULL, 0);
        glUniform2f(AXIS_LOCATION, (float)!axis, (float)axis);
        studio_cover(studio, pass);
    }
    texture_bind(&lens->halos[0].color, UNIT_BLOOM);
}

void lens_present(Lens *lens, Studio *studio, const Texture *solids, const Canvas *target) {
    const SceneRender *render = &studio->shown->render;
    texture_bind(solids, UNIT_COLOR);
    if (!studio->effects.plain) {
        bloom(lens, studio);
    }
    canvas_bind(target);
    Pass pass = pass_begin(studio->device, &lens->present, NULL, 0);
    if (!studio->effects.plain) {
        // A false color must stay as its legend shows it.
        double strength = render->color_by == COLORING_SKIN ? BLOOM_STRENGTH * render->bloom : 0;
        glUniform1f(STRENGTH_LOCATION, (float)strength);
    }
    studio_cover(studio, pass);
}
