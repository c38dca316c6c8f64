#include "app/viewer/camera_rig.h"

#include "sim/model/exact.h"

static const double DEGREES_PER_DRAG = 180;
static const double ZOOM_PER_NOTCH = 1.12;
static const double MAX_NOTCHES = 36;
static const double FOLLOWING_NOTCHES = -14;
static const double MAX_ELEVATION = 88.9;
static const double RADII_A_SECOND = 0.8;  // of the school, in free flight
static const double LONGEST_FLIGHT = 0.25; // s a frame

static double within(double value, double most) {
    return fmin(fmax(value, -most), most);
}

static bool flies(const CameraRig *rig) {
    return rig->has_mode && rig->mode == CAMERA_FREE;
}

// Takes off from where the camera is.
static void take_off(CameraRig *rig, View view) {
    *rig = (CameraRig){
        .has_mode = true,
        .mode = CAMERA_FREE,

        .azimuth = atan2(-(double)view.forward.x, -(double)view.forward.z) / RADIANS_PER_DEGREE,
        .elevation = asin(within(-(double)view.forward.y, 1)) / RADIANS_PER_DEGREE,
        .position = {(double)view.place.x, (double)view.place.y, (double)view.place.z},
        .speed = RADII_A_SECOND * (double)view.radius,
    };
}

static void fly(CameraRig *rig, const Input *input) {
    double azimuth = rig->azimuth * RADIANS_PER_DEGREE;
    double elevation = rig->elevation * RADIANS_PER_DEGREE;
    const double right[3] = {cos(azimuth), 0, -sin(azimuth)};
    const double back[3] = {sin(azimuth) * cos(elevation), sin(elevation),
                            cos(azimuth) * cos(elevation)};
    double stride =
        rig->speed * pow(ZOOM_PER_NOTCH, rig->zoom_notches) * fmin(input->seconds, LONGEST_FLIGHT);
    for (int axis = 0; axis < 3; axis++) {
        rig->position[axis] +=
            stride * (input->fly[0] * right[axis] + (axis == 1 ? input->fly[1] : 0) -
                      input->fly[2] * back[axis]);
    }
}

static void next_camera(CameraRig *rig) {
    static const CameraMode NEXT[] = {
        [CAMERA_ORBIT] = CAMERA_CHASE, [CAMERA_CHASE] = CAMERA_FISH, [CAMERA_FISH] = CAMERA_SIDE,
        [CAMERA_SIDE] = CAMERA_ORBIT,  [CAMERA_PATH] = CAMERA_ORBIT, [CAMERA_FREE] = CAMERA_ORBIT,
        [CAMERA_FILE] = CAMERA_ORBIT};
    *rig = (CameraRig){.has_mode = true, .mode = NEXT[rig->shown.mode]};
}

void rig_steer(CameraRig *rig, const Input *input, Renderer *renderer) {
    if (input_has(input, PRESS_HOME)) {
        *rig = (CameraRig){0};
    } else if (input_has(input, PRESS_CAMERA)) {
        next_camera(rig);
    }
    // A camera on a path cannot be turned, so a drag takes it off its path.
    bool dragged = input->orbit[0] != 0 || input->orbit[1] != 0;
    bool leaves = input->fly[0] || input->fly[1] || input->fly[2] ||
                  (dragged && (rig->shown.mode == CAMERA_PATH || rig->shown.mode == CAMERA_FILE));
    const View *view =
        leaves && !flies(rig) && rig->shown.zoom > 0 ? renderer_poll_view(renderer) : NULL;
    if (view) {
        take_off(rig, *view);
    }
    double slope = tan(rig->shown.field_of_view / 2 * RADIANS_PER_DEGREE);
    rig->azimuth -= (double)input->orbit[0] * DEGREES_PER_DRAG;
    rig->elevation += (double)input->orbit[1] * DEGREES_PER_DRAG;
    rig->pan[0] -= (float)(2 * slope) * input->pan[0];
    rig->pan[1] += (float)(2 * slope) * input->pan[1];
    rig->zoom_notches = within(rig->zoom_notches + (double)input->scroll, MAX_NOTCHES);
    if (flies(rig)) {
        fly(rig, input);
    }
}

CameraRig rig_following(void) {
    return (CameraRig){.has_mode = true, .mode = CAMERA_CHASE, .zoom_notches = FOLLOWING_NOTCHES};
}

bool rig_has_steered(const CameraRig *rig) {
    return rig->has_mode || rig->azimuth != 0 || rig->elevation != 0 || rig->zoom_notches != 0;
}

void rig_adjust(CameraRig *rig, Scene *shown) {
    SceneCamera *camera = &shown->camera;
    // The scene's angles and zoom are for its own mode.
    if (rig->has_mode && (rig->mode != camera->mode || flies(rig))) {
        camera->mode = rig->mode;
        camera->azimuth = camera->elevation = camera->distance = 0;
        camera->zoom = 1;
    }
    if (fabs(camera->elevation + rig->elevation) > MAX_ELEVATION) {
        rig->elevation =
            within(camera->elevation + rig->elevation, MAX_ELEVATION) - camera->elevation;
    }
    camera->azimuth += rig->azimuth;
    camera->elevation += rig->elevation;
    camera->zoom *= pow(ZOOM_PER_NOTCH, rig->zoom_notches);
    for (int axis = 0; axis < 3 && flies(rig); axis++) {
        camera->position[axis] = rig->position[axis];
    }
    rig->shown = *camera;
}
