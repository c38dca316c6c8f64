// What the parts of the renderer share.
#ifndef SHOAL_RENDER_CONTEXT_H
#define SHOAL_RENDER_CONTEXT_H

#include "gl/canvas.h"
#include "gl/pass.h"
#include "render/quality.h"
#include "sim/gpu/gpu.h"
#include "sim/world.h"

typedef struct {
    GlDevice *device;
    World *world;
    Effects effects;
    bool is_embedded;  // draws only fish, in another program's picture
    bool has_water;    // or else only fish are seen
    char defines[256]; // that tell the shaders of the effects
    GLuint empty_array;

    // As of the frame that is being drawn.
    double time, frame_time; // they differ within an open shutter
    Scene *shown;            // at its time
    Environment env;
    Buffer env_block, view_block, species_draws;
} RenderContext;

// What glsl/render/frame.glsl uses, and fish.glsl.
// clang-format off
#define FRAME_USES(context)                                  \
    {"ViewBlock",  &(context)->view_block,  ACCESS_UNIFORM}, \
    {"EnvironmentBlock", &(context)->env_block, ACCESS_UNIFORM}
#define FISH_USES(context) FRAME_USES(context),                                   \
    {"SpeciesDrawBlock", &(context)->species_draws,                          ACCESS_UNIFORM}, \
    {"motions",    gpu_fish((context)->world->backend).motions, ACCESS_TEXELS},  \
    {"bodies",     gpu_fish((context)->world->backend).bodies,  ACCESS_TEXELS}
// clang-format on

// One invocation a fish, a species at a time. Ends the pass.
void dispatch_for_fish(RenderContext *context, Pass pass);

// Draws glsl/render/fullscreen.vert's triangle. Ends the pass.
void draw_fullscreen(RenderContext *context, Pass pass);

// `set` is glEnable or glDisable. It acts where glsl/render/frame.glsl defines ALPHA_TO_COVERAGE.
void set_alpha_to_coverage(const RenderContext *context, PFNGLENABLEPROC set);

// Of a scene's color.
float3 linear_color(const double srgb[3]);

#endif
