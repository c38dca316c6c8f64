// What the user has done to the scene's camera.
#ifndef SHOAL_APP_VIEWER_CAMERA_RIG_H
#define SHOAL_APP_VIEWER_CAMERA_RIG_H

#include "app/viewer/window.h"
#include "render/renderer.h"

// A zeroed one leaves the scene as it is.
typedef struct {
    bool has_mode;
    CameraMode mode;

    double azimuth, elevation; // degrees: added to the scene's, or in free flight, its own
    double zoom_notches;
    float pan[2];
    double position[3]; // in free flight
    double speed;       // m/s
    SceneCamera shown;  // in the last frame
} CameraRig;

// Entering free flight asks `renderer` where the camera was.
void rig_steer(CameraRig *rig, const Input *input, Renderer *renderer);

// Changes the camera of the scene as it is about to be drawn.
void rig_adjust(CameraRig *rig, Scene *shown);

// From far enough off to see the fish's neighbors.
CameraRig rig_following(void);

bool rig_has_steered(const CameraRig *rig);

#endif
