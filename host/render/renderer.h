// Draws a world. It reads the gpu backend's own buffers, or for another backend a copy of them: see
// sim/gpu/mirror.c.
#pragma once

#include "camera/shot.h"
#include "gl/state.h"
#include "sim/gpu/inspect.h"

typedef struct Renderer Renderer;

// How to draw one frame. A zeroed one shows the world's present state.
typedef struct {
    double lag;     // how far the picture is behind that state, in steps from 0 to 1
    float pan[2];   // right and up, in units of the distance from the camera to what it looks at
    bool draws_all; // skips culling, to test that it changes nothing
    double rate;    // frames a second; if set, fast tails are slowed so that they do not strobe
    bool has_alpha; // if false, a picture with no background is black behind the fish

    // For one sample of a blurred frame.
    double delay;          // from the frame's time to the sample's, in steps; `lag` is the sample's
    float lens[2];         // the sample's point on the lens, in radii
    bool keeps_highlights; // skips the tone curve

    // If set, it gets the scene as of the frame's time, and may change it, for example its camera.
    void (*adjust)(void *user, Scene *shown);
    void *user;
} Frame;

// Borrows `world` and `device`. `fallback` is the quality to use if the scene says auto. A renderer
// stays valid across a world_update that changes only keys that can have keyframes.
Renderer *renderer_create(World *world, GlDevice *device, Quality fallback, ShoalError *error);
void renderer_destroy(Renderer *renderer);

// What `auto` means in a window.
Quality quality_for(const GlDevice *device);

// The quality in use, which differs from the one asked for if the driver rejected a shader.
Quality renderer_quality(const Renderer *renderer);

// An embedded renderer draws only the fish, into another program's picture. It also stays valid
// across a change of scenery.
Renderer *renderer_create_embedded(World *world, GlDevice *device, ShoalError *error);
// Call it after gl_state_enter, with a camera that has passed external_camera_check.
void renderer_draw_embedded(Renderer *renderer, const ShoalCamera *camera,
                            const ExternalTarget *target);

// Call it after fish were added or removed. It compiles nothing.
bool renderer_recount(Renderer *renderer, ShoalError *error);

// Advances the camera and the trails, after the world has taken `steps` steps. Following several
// steps at once is coarser than following each. renderer_step takes one step and follows it.
void renderer_follow(Renderer *renderer, uint32_t steps);
void renderer_step(Renderer *renderer);

// With these two, a film that resumes from a checkpoint has the same pixels as an uninterrupted
// one. renderer_save waits for the GPU.
void renderer_save(Renderer *renderer, CameraState *state);
void renderer_restore(Renderer *renderer, const CameraState *state);

// Chooses the fish that a chase camera follows and the overlays explain. It must exist.
void renderer_select(Renderer *renderer, uint32_t id);

// Unless overlays are on, this reads nothing back, and allocates only when the size has changed.
bool renderer_draw(Renderer *renderer, const Canvas *target, Frame frame, ShoalError *error);

// The same in two parts, for a frame of several samples. renderer_accumulate adds one sample to a
// canvas of premultiplied floats. renderer_present draws that sum with bloom, legend and overlays.
bool renderer_accumulate(Renderer *renderer, const Canvas *sum, Frame frame, float share,
                         ShoalError *error);
bool renderer_present(Renderer *renderer, const Canvas *sum, const Canvas *target, Frame frame,
                      ShoalError *error);

// Draws the linear depth of the nearest surface in each pixel, in meters.
bool renderer_draw_distances(Renderer *renderer, const Canvas *distances, Frame frame,
                             ShoalError *error);

// Places the camera for renderer_view, and draws nothing.
void renderer_aim(Renderer *renderer, int width, int height, Frame frame);

// These three wait for the GPU. They give the last frame's view, and how many fish it drew with
// each mesh LOD and then as splats.
void renderer_finish(Renderer *renderer);
View renderer_view(Renderer *renderer);
void renderer_count_drawn(Renderer *renderer, uint64_t counts[MESH_LODS + 1]);

// Returns the view of a recent frame without waiting. Call it in each frame that needs the view;
// the first few calls return NULL.
const View *renderer_poll_view(Renderer *renderer);

typedef struct {
    bool found;
    uint32_t id;
} Hit;

// Asks which fish is at a point of the last frame. renderer_collect_hit returns true once, when the
// answer has arrived.
void renderer_pick(Renderer *renderer, const float clip_point[2]);
bool renderer_collect_hit(Renderer *renderer, Hit *hit);

// What the last frame's overlays learned about a fish, or NULL.
const Inspection *renderer_inspection(const Renderer *renderer, uint32_t id);
