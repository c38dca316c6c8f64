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
    char defines[256]; // that tell the shaders of the effects
    GLuint empty_array;

    // As of the frame that is being drawn.
    Scene *shown; // at its time
    Scape scape;
    Buffer scape_block, view_block, breeds;
} Studio;

// What glsl/render/frame.glsl uses, and fish.glsl.
// clang-format off
#define FRAME_USES(studio)                                  \
    {"ViewBlock",  &(studio)->view_block,  ACCESS_UNIFORM}, \
    {"ScapeBlock", &(studio)->scape_block, ACCESS_UNIFORM}
#define FISH_USES(studio) FRAME_USES(studio),                                   \
    {"BreedBlock", &(studio)->breeds,                          ACCESS_UNIFORM}, \
    {"motions",    gpu_fish((studio)->world->backend).motions, ACCESS_TEXELS},  \
    {"bodies",     gpu_fish((studio)->world->backend).bodies,  ACCESS_TEXELS}
// clang-format on

// One invocation a fish, a species at a time. Ends the pass.
void studio_for_fish(Studio *studio, Pass pass);

// Draws glsl/render/screen.vert's triangle. Ends the pass.
void studio_cover(Studio *studio, Pass pass);

// Of a scene's color.
float3 linear_color(const double srgb[3]);

#endif
