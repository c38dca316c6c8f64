// Draws a world: on the gpu backend from its own buffers, and on another from sim/gpu/mirror.h's.
#ifndef SHOAL_RENDER_RENDERER_H
#define SHOAL_RENDER_RENDERER_H

#include "camera/camera_state.h"
#include "gl/state.h"
#include "sim/gpu/inspect.h"

typedef struct Renderer Renderer;

// Start from a zeroed one.
typedef struct {
    double lag;     // how far the picture is behind the world's state, in steps from 0 to 1
    float pan[2];   // right and up, in distances from the camera to what it looks at
    bool draws_all; // even the fish that are out of view, to test that culling changes nothing
    double rate;    // at which frames are shown, if tails are to be kept from strobing at it
    bool has_alpha; // or else fish with no background lie on black

    // For one of a frame's samples.
    double delay;          // of its moment after the frame's own, in steps; `lag` is to the moment
    float lens[2];         // its point of the lens, in radii
    bool keeps_highlights; // no tone curve

    // If set, may change the scene as it stands at the frame's time: its camera, for one.
    void (*adjust)(void *user, Scene *shown);
    void *user;
} Frame;

// Borrows `world` and `device`. `fallback` is the quality if the scene says auto. It outlasts a
// world_update in which only keys that can be timed have changed.
Renderer *renderer_create(World *world, GlDevice *device, Quality fallback, ShoalError *error);
void renderer_destroy(Renderer *renderer);

// The one that it draws at, which is another than was asked for if the driver rejected that.
Quality renderer_quality(const Renderer *renderer);

// One that draws only the fish, in another program's picture. It outlasts a change of scenery too.
Renderer *renderer_create_embedded(World *world, GlDevice *device, ShoalError *error);
// Starts from OpenGL's default state. The camera has passed external_camera_check.
void renderer_draw_embedded(Renderer *renderer, const ShoalCamera *camera,
                            const ExternalTarget *target);

// After fish were added or removed. It compiles nothing.
bool renderer_recount(Renderer *renderer, ShoalError *error);

// Lets the camera follow, after each step of the world. renderer_step takes the step too.
void renderer_follow(Renderer *renderer);
void renderer_step(Renderer *renderer);
// The same after several steps, which is coarser.
void renderer_catch_up(Renderer *renderer, uint32_t steps);

// With these two, a film that goes on from a checkpoint has the pixels of an unbroken one. The
// first waits for the GPU.
void renderer_save(Renderer *renderer, CameraState *state);
void renderer_restore(Renderer *renderer, const CameraState *state);

// The fish, one of the world's, that a chase follows and the overlays explain.
void renderer_select(Renderer *renderer, uint32_t id);

// Without overlays, reads nothing back and allocates only when the target's size is new.
bool renderer_draw(Renderer *renderer, const Canvas *target, Frame frame, ShoalError *error);

// The same in parts, for a frame of several samples. The first adds a share to a sum of floats,
// with premultiplied colors. The second lays bloom, the legend and the overlays over that sum.
bool renderer_accumulate(Renderer *renderer, const Canvas *sum, Frame frame, float share,
                         ShoalError *error);
bool renderer_present(Renderer *renderer, const Canvas *sum, const Canvas *target, Frame frame,
                      ShoalError *error);

// Draws how far ahead the nearest thing in each pixel is, in meters.
bool renderer_draw_distances(Renderer *renderer, const Canvas *distances, Frame frame,
                             ShoalError *error);

// Only places the camera, for renderer_view.
void renderer_aim(Renderer *renderer, int width, int height, Frame frame);

// Waits until the GPU has done all that was asked of it.
void renderer_finish(Renderer *renderer);

// These tell of the last frame, and wait for the GPU. `counts` is by LOD: meshes, then splats.
View renderer_view(Renderer *renderer);
void renderer_count_drawn(Renderer *renderer, uint64_t counts[MESH_LODS + 1]);

// The view of a recent frame, without a wait. Ask in each frame that needs it: for the first few,
// the answer is NULL.
const View *renderer_poll_view(Renderer *renderer);

typedef struct {
    bool found;
    uint32_t id;
} Hit;

// Asks which fish lies at a point of the last frame. The second is true once, when the answer has
// come.
void renderer_pick(Renderer *renderer, const float clip_point[2]);
bool renderer_collect_hit(Renderer *renderer, Hit *hit);

// What the last frame's overlays learned of a fish, or NULL.
const Inspection *renderer_inspection(const Renderer *renderer, uint32_t id);

#endif
