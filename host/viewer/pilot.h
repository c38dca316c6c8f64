// What the user has done to the scene's camera.
#ifndef SHOAL_VIEWER_PILOT_H
#define SHOAL_VIEWER_PILOT_H

#include "render/renderer.h"
#include "viewer/window.h"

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
