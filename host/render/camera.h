// A camera that orbits the school.
#ifndef SHOAL_RENDER_CAMERA_H
#define SHOAL_RENDER_CAMERA_H

#include "scene/scene.h"

#include "glsl/render/layout.h"

typedef struct {
    float azimuth, elevation; // degrees
    float zoom;
    float field_of_view; // degrees, from bottom to top
    float pan[2];        // right and up, in orbits
} Camera;

Camera camera_from_scene(const SceneCamera *described);

// `right` and `down` are how far the pointer moved, as shares of the picture's height.
void camera_orbit(Camera *camera, float right, float down);
void camera_pan(Camera *camera, float right, float down);
void camera_zoom(Camera *camera, float notches);

// Fills in all of a View but its time, lag and unit. `aspect` is width over height.
View camera_view(const Camera *camera, float aspect);

#endif
