// What the user has done to the scene's camera.
#ifndef SHOAL_APP_VIEWER_CAMERA_RIG_H
#define SHOAL_APP_VIEWER_CAMERA_RIG_H

#include "app/viewer/player/window.h"
#include "render/renderer.h"

// A zeroed one leaves the scene as it is.
typedef struct {
    bool has_mode;
    CameraMode mode;

    double azimuth, elevation; // degrees: added to the scene's, or in free flight, its own
    double zoom_notches;
    float pan[2];
    Point position;    // in free flight
    double speed;      // m/s
    double range;      // if not 0, free flight is held, and orbits the point this far ahead
    SceneCamera shown; // in the last frame
} CameraRig;

// `view` is where the camera was in a recent frame, or NULL if that is not known yet.
void rig_steer(CameraRig *rig, const Input *input, const View *view);

// Stops following the fish, so that what is being placed keeps still in the picture. From then on
// it orbits at the depth of `point`.
void rig_hold(CameraRig *rig, const View *view, Point point);

// The same, and brings a ball into the middle of the picture.
void rig_frame(CameraRig *rig, const View *view, Point center, double radius);

// Changes the camera of the scene as it is about to be drawn.
void rig_adjust(CameraRig *rig, Scene *shown);

// From far enough off to see the fish's neighbors.
CameraRig rig_following(void);

bool rig_has_steered(const CameraRig *rig);

#endif
