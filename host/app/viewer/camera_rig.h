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
} Pilot;

// Entering free flight asks `renderer` where the camera was.
void pilot_steer(Pilot *pilot, const Input *input, Renderer *renderer);

// Changes the camera of the scene as it is about to be drawn.
void pilot_adjust(Pilot *pilot, Scene *shown);

// From far enough off to see the fish's neighbors.
Pilot pilot_following(void);

bool pilot_has_steered(const Pilot *pilot);

#endif
