// A camera that another program animated.
#pragma once

#include "base/path.h"
#include "mesh/point.h"

#include <stdint.h>

enum { CAMERA_MAX_NUMBERS = 1 << 24 };

// The enums and CameraChannel are stored in checkpoints.
typedef enum {
    CHANNEL_TRANSLATION,
    CHANNEL_ROTATION, // a quaternion, w last
    CHANNEL_SCALE,
    CHANNEL_MATRIX,        // 4 by 4, column by column
    CHANNEL_FIELD_OF_VIEW, // radians, from bottom to top
    CHANNEL_HALF_HEIGHT,   // of a view without perspective
    CHANNEL_KINDS
} ChannelKind;

typedef enum { KEYS_STEP, KEYS_LINEAR, KEYS_CUBIC } KeyInterpolation;

// A channel's numbers are its times and then its values. A cubic key has a tangent on each side of
// its value.
typedef struct {
    uint32_t kind;          // a ChannelKind
    uint32_t interpolation; // a KeyInterpolation
    uint32_t key_count;     // 1 for a constant
} CameraChannel;

typedef struct {
    uint32_t channel_count, number_count;
    uint32_t starts_at_frame_0; // whether time 0 is frame 0, and not the first frame
    float near_clip;
    float aspect; // 0 if the file does not say
} CameraTrackHeader;

// The lens comes first. The rest are the transforms from the camera out to the world.
typedef struct {
    CameraTrackHeader header;
    CameraChannel *channels;
    float *numbers; // of one channel after another
} CameraTrack;

typedef struct {
    Point position;
    Point right, up, forward; // orthonormal
    double half_height;       // the tangent of half the field of view, or if `is_flat`, a length
    bool is_flat;
} CameraPose;

// The first camera of a glTF or GLB. Call camera_track_free even after a failure.
bool camera_track_load(CameraTrack *track, const char *path, Location where, NamedFiles *named,
                       ShoalError *error);
bool camera_track_copy(CameraTrack *track, const CameraTrack *from, ShoalError *error);
void camera_track_free(CameraTrack *track);

// How many numbers one value of that kind has.
uint32_t camera_channel_width(ChannelKind kind);

// Returns what is wrong with a track, or NULL. Its arrays must be as long as its header says.
const char *camera_track_fault(const CameraTrack *track);

// Stepped keys are sampled at `cut_time`, so that no frame's shutter is open across a cut.
CameraPose camera_track_pose(const CameraTrack *track, double time, double cut_time);
