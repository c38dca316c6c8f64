// The camera. It follows the fish on the GPU a step at a time, so a frame depends only on its time.
#ifndef SHOAL_RENDER_CAMERA_CAMERA_H
#define SHOAL_RENDER_CAMERA_CAMERA_H

#include "camera/camera_state.h"
#include "render/context.h"

typedef struct {
    Buffer ids, samples, members, tracking, shot;
    uint32_t sample_count, greatest_hash;
    uint64_t signature;                // for CameraState.sample
    uint32_t subject, subject_species; // the fish that a chase follows
    float min_radius;                  // of the focus
    bool has_followed;
} Camera;

// Start from a zeroed one, and call camera_destroy even after a failure.
bool camera_create(Camera *camera, RenderContext *context, ShoalError *error);
void camera_destroy(Camera *camera);

// Once for the world as it is created, and then after so many steps: for a film, after each.
void camera_follow(Camera *camera, RenderContext *context, uint32_t steps);

// After fish were added or removed.
void camera_recount(Camera *camera, RenderContext *context);

// Neither touches the drift. The first waits for the GPU. The second does nothing unless the
// same fish were followed.
void camera_save(Camera *camera, RenderContext *context, CameraState *state);
void camera_restore(Camera *camera, RenderContext *context, const CameraState *state);

// Makes another fish the subject at once, without moving the focus.
void camera_select(Camera *camera, RenderContext *context, uint32_t id);

// What the scene asks for, in the frame that is being drawn.
Shot camera_shot(const Camera *camera, const RenderContext *context);

// Fills `context->view_block`.
void camera_place(Camera *camera, RenderContext *context, Shot shot);

#endif
