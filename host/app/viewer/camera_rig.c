#include "app/viewer/camera_rig.h"

#include "sim/model/exact.h"

static const double DEGREES_PER_DRAG = 180;
static const double ZOOM_PER_NOTCH = 1.12;
static const double MOST_NOTCHES = 36;
static const double FOLLOWING_NOTCHES = -14;
static const double MOST_ELEVATION = 88.9;
static const double RADII_A_SECOND = 0.8;  // of the school, in free flight
static const double LONGEST_FLIGHT = 0.25; // s a frame

static double within(double value, double most) {
    return fmin(fmax(value, -most), most);
}

static bool flies(const Pilot *pilot) {
    return pilot->has_mode && pilot->mode == CAMERA_FREE;
}

// Takes off from where the camera is.
static void take_off(Pilot *pilot, View view) {
    *pilot = (Pilot){
        .has_mode = true,
        .mode = CAMERA_FREE,

        .azimuth = atan2(-(double)view.forward.x, -(double)view.forward.z) / RADIANS_PER_DEGREE,
        .elevation = asin(within(-(double)view.forward.y, 1)) / RADIANS_PER_DEGREE,
        .position = {(double)view.place.x, (double)view.place.y, (double)view.place.z},
        .speed = RADII_A_SECOND * (double)view.radius,
    };
}

static void fly(Pilot *pilot, const Input *input) {
    double azimuth = pilot->azimuth * RADIANS_PER_DEGREE;
    double elevation = pilot->elevation * RADIANS_PER_DEGREE;
    const double right[3] = {cos(azimuth), 0, -sin(azimuth)};
    const double back[3] = {sin(azimuth) * cos(elevation), sin(elevation),
                            cos(azimuth) * cos(elevation)};
    double stride = pilot->speed * pow(ZOOM_PER_NOTCH, pilot->zoom_notches) *
                    fmin(input->seconds, LONGEST_FLIGHT);
    for (int axis = 0; axis < 3; axis++) {
        pilot->position[axis] +=
            stride * (input->fly[0] * right[axis] + (axis == 1 ? input->fly[1] : 0) -
                      input->fly[2] * back[axis]);
    }
}

static void next_camera(Pilot *pilot) {
    static const CameraMode NEXT[] = {
        [CAMERA_ORBIT] = CAMERA_CHASE, [CAMERA_CHASE] = CAMERA_FISH, [CAMERA_FISH] = CAMERA_SIDE,
        [CAMERA_SIDE] = CAMERA_ORBIT,  [CAMERA_PATH] = CAMERA_ORBIT, [CAMERA_FREE] = CAMERA_ORBIT};
    *pilot = (Pilot){.has_mode = true, .mode = NEXT[pilot->shown.mode]};
}

void pilot_steer(Pilot *pilot, const Input *input, Renderer *renderer) {
    if (input_has(input, PRESS_HOME)) {
        *pilot = (Pilot){0};
    } else if (input_has(input, PRESS_CAMERA)) {
        next_camera(pilot);
    }
    // A camera on a path cannot be turned, so a drag takes it off its path.
    bool dragged = input->orbit[0] != 0 || input->orbit[1] != 0;
    bool leaves = input->fly[0] || input->fly[1] || input->fly[2] ||
                  (dragged && pilot->shown.mode == CAMERA_PATH);
    const View *view =
        leaves && !flies(pilot) && pilot->shown.zoom > 0 ? renderer_poll_view(renderer) : NULL;
    if (view) {
        take_off(pilot, *view);
    }
    double slope = tan(pilot->shown.field_of_view / 2 * RADIANS_PER_DEGREE);
    pilot->azimuth -= (double)input->orbit[0] * DEGREES_PER_DRAG;
    pilot->elevation += (double)input->orbit[1] * DEGREES_PER_DRAG;
    pilot->pan[0] -= (float)(2 * slope) * input->pan[0];
    pilot->pan[1] += (float)(2 * slope) * input->pan[1];
    pilot->zoom_notches = within(pilot->zoom_notches + (double)input->scroll, MOST_NOTCHES);
    if (flies(pilot)) {
        fly(pilot, input);
    }
}

Pilot pilot_following(void) {
    return (Pilot){.has_mode = true, .mode = CAMERA_CHASE, .zoom_notches = FOLLOWING_NOTCHES};
}

bool pilot_has_steered(const Pilot *pilot) {
    return pilot->has_mode || pilot->azimuth != 0 || pilot->elevation != 0 ||
           pilot->zoom_notches != 0;
}

void pilot_adjust(Pilot *pilot, Scene *shown) {
    SceneCamera *camera = &shown->camera;
    // The scene's angles and zoom are for its own mode.
    if (pilot->has_mode && (pilot->mode != camera->mode || flies(pilot))) {
        camera->mode = pilot->mode;
        camera->azimuth = camera->elevation = camera->distance = 0;
        camera->zoom = 1;
    }
    if (fabs(camera->elevation + pilot->elevation) > MOST_ELEVATION) {
        pilot->elevation =
            within(camera->elevation + pilot->elevation, MOST_ELEVATION) - camera->elevation;
    }
    camera->azimuth += pilot->azimuth;
    camera->elevation += pilot->elevation;
    camera->zoom *= pow(ZOOM_PER_NOTCH, pilot->zoom_notches);
    for (int axis = 0; axis < 3 && flies(pilot); axis++) {
        camera->position[axis] = pilot->position[axis];
    }
    pilot->shown = *camera;
}
