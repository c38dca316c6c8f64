#include "render/camera/external_camera.h"

#include <cglm/cglm.h>

#include <math.h>

static const float SKEW_TOLERANCE = 1e-3F;

static float4 row_of(const float matrix[16], int row, float scale) {
    return (float4){matrix[row] * scale, matrix[4 + row] * scale, matrix[8 + row] * scale,
                    matrix[12 + row] * scale};
}

static void rotation_of(const ShoalCamera *camera, mat3 rotation) {
    for (int i = 0; i < 9; i++) {
        rotation[i / 3][i % 3] = camera->view[4 * (i / 3) + i % 3];
    }
}

static bool is_rigid(const ShoalCamera *camera) {
    const float *view = camera->view;
    mat3 rotation;
    rotation_of(camera, rotation);
    float skew = fabsf(view[3]) + fabsf(view[7]) + fabsf(view[11]) + fabsf(view[15] - 1);
    for (int i = 0; i < 9; i++) {
        skew = fmaxf(skew, fabsf(glm_vec3_dot(rotation[i / 3], rotation[i % 3]) -
                                 (i / 3 == i % 3 ? 1.0F : 0.0F)));
    }
    return skew < SKEW_TOLERANCE;
}

// Clip space's w is this times the distance ahead, or with no perspective, this alone.
static float scale_of(const float projection[16]) {
    return projection[11] == 0 ? projection[15] : -projection[11];
}

bool external_camera_check(const ShoalCamera *camera, Location where, ShoalError *error) {
    const float *p = camera->projection;
    for (int i = 0; i < 16; i++) {
        if (!isfinite(camera->view[i]) || !isfinite(p[i])) {
            return REJECT(error, where, "`%s[%d]` is not a finite number",
                          isfinite(p[i]) ? "view" : "projection", i);
        }
    }
    if (!is_rigid(camera)) {
        return REJECT(error, where,
                      "`view` must be a rotation and a shift, with no scale, and with the shift in "
                      "[12] to [14]");
    }
    if (p[3] != 0 || p[7] != 0 || (p[11] != 0 && p[15] != 0) || !(scale_of(p) > 0) || p[0] == 0 ||
        p[5] == 0) {
        return REJECT(error, where,
                      "`projection` must look along -z, column by column: with -1 in [11] for "
                      "perspective, or 1 in [15] for none");
    }
    return (camera->lag >= 0 && camera->lag <= 1) ||
           REJECT(error, where, "`lag` is %g; it takes 0 to 1", (double)camera->lag);
}

bool external_camera_apply(const ShoalCamera *camera, Shot *shot, Environment *env) {
    const float *view = camera->view;
    const float *projection = camera->projection;
    mat3 rotation;
    rotation_of(camera, rotation);
    vec3 shift = {-view[12], -view[13], -view[14]};
    shot->mode = SHOT_GIVEN;
    shot->roll = 0;
    shot->position = make3(glm_vec3_dot(rotation[0], shift), glm_vec3_dot(rotation[1], shift),
                           glm_vec3_dot(rotation[2], shift));
    shot->right = make3(view[0], view[4], view[8]);
    shot->up = make3(view[1], view[5], view[9]);
    shot->look_at = make3(-view[2], -view[6], -view[10]);
    shot->is_flat = projection[11] == 0;
    shot->slope_x = fabsf(scale_of(projection) / projection[0]);
    shot->slope_y = fabsf(scale_of(projection) / projection[5]);
    for (int row = 0; row < 4; row++) {
        env->projection[row] = row_of(projection, row, 1 / scale_of(projection));
    }
    env->is_linear = camera->linear;
    return glm_mat3_det(rotation) * projection[0] * projection[5] < 0;
}
