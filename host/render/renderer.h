// Draws a world that runs on the gpu backend, from that backend's own buffers.
#ifndef SHOAL_RENDER_RENDERER_H
#define SHOAL_RENDER_RENDERER_H

#include "render/camera.h"
#include "render/fish_mesh.h"
#include "sim/world.h"

typedef struct Renderer Renderer;

typedef struct {
    int width, height;
    Camera camera;
    float lag;    // how far the picture is behind the world's state, in steps from 0 to 1
    float follow; // the share of the way to the school that the camera goes; 1 jumps there
} Frame;

// The finest mesh that keeps a frame of this world within so many triangles.
Detail renderer_detail_within(const World *world, double triangles);

// Borrows `world` and `device`. `start` is the state that the world was created from.
Renderer *renderer_create(World *world, const State *start, GlDevice *device, Detail detail,
                          ShoalError *error);
void renderer_destroy(Renderer *renderer);

// Draws into the bound framebuffer, and reads nothing back. The first frame's `follow` must be 1.
void renderer_draw(Renderer *renderer, const Frame *frame);

#endif
