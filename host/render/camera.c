#include "render/camera.h"

#include <cglm/cglm.h>

#include <string.h>

static const float DEGREES_PER_DRAG = 180;
static const float ZOOM_PER_NOTCH = 1.12F;
static const float NEAR_PLANE = 0.01F; // orbits
static const float FAR_PLANE = 2000;

Camera camera_from_scene(const SceneCamera *described) {
    return (Camera){.azimuth = (float)described->azimuth,
                    .elevation = (float)described->elevation,
                    .zoom = (float)described->zoom,
                    .field_of_view = (float)described->field_of_view};
}

static float half_height(const Camera *camera) {
    return tanf(glm_rad(camera->field_of_view) / 2);
}

void camera_orbit(Camera *camera, float right, float down) {
    camera->azimuth = fmodf(camera->azimuth - right * DEGREES_PER_DRAG, 360);
    camera->elevation = glm_clamp(camera->elevation + down * DEGREES_PER_DRAG, -89, 89);
}

void camera_pan(Camera *camera, float right, float down) {
    camera->pan[0] -= 2 * half_height(camera) * right;
    camera->pan[1] += 2 * half_height(camera) * down;
}

void camera_zoom(Camera *camera, float notches) {
    camera->zoom = glm_clamp(camera->zoom * powf(ZOOM_PER_NOTCH, notches), 0.01F, 1000);
}

static float3 scaled(const vec3 v, float factor) {
    return make3(v[0] * factor, v[1] * factor, v[2] * factor);
}

View camera_view(const Camera *camera, float aspect) {
    float azimuth = glm_rad(camera->azimuth);
    float elevation = glm_rad(camera->elevation);
    vec3 forward = {-sinf(azimuth) * cosf(elevation), -sinf(elevation),
                    -cosf(azimuth) * cosf(elevation)};
    vec3 right = {cosf(azimuth), 0, -sinf(azimuth)};
    vec3 up;
    vec3 eye;
    glm_vec3_cross(right, forward, up);
    glm_vec3_negate_to(forward, eye);
    glm_vec3_muladds(right, camera->pan[0], eye);
    glm_vec3_muladds(up, camera->pan[1], eye);

    mat4 look;
    mat4 projection;
    mat4 both;
    glm_look(eye, forward, up, look);
    glm_perspective(glm_rad(camera->field_of_view), aspect, NEAR_PLANE, FAR_PLANE, projection);
    glm_mat4_mul(projection, look, both);

    // At zoom 1 the focus just fits the narrower side of the picture.
    float slope = half_height(camera);
    View view = {
        .eye = scaled(eye, 1),
        .orbit_per_radius = 1 / (sinf(atanf(slope * fminf(aspect, 1))) * camera->zoom),
        .forward = scaled(forward, 1),
        .right = scaled(right, slope * aspect),
        .up = scaled(up, slope),
    };
    memcpy(view.clip_from_orbit, both, sizeof both);
    return view;
}
