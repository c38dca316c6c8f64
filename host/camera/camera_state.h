// The part of a picture that depends on earlier steps. A checkpoint stores it.
#ifndef SHOAL_CAMERA_CAMERA_STATE_H
#define SHOAL_CAMERA_CAMERA_STATE_H

#include "glsl/render/layout.h"

typedef struct {
    uint64_t sample; // a hash of the fish that were followed; 0 if none have been
    double drift[3]; // how far the water has flowed, in meters
    Tracking tracking;
    Member members[MAX_FOCUS_SAMPLES];
} CameraState;

#endif
