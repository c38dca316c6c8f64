// When the samples of a frame are taken. None of this needs OpenGL.
#pragma once

#include "scene/timeline.h"

static inline uint32_t shutter_sample_count(const Scene *scene) {
    bool blurs = scene->render.shutter > 0 || scene_max(scene, &scene->camera.aperture) > 0;
    return blurs ? scene->render.samples : 1;
}

// In frames after the frame's own time. The shutter is open as long before that as after.
static inline double shutter_delay(const Scene *scene, uint32_t sample) {
    return scene->render.shutter * ((sample + 0.5) / shutter_sample_count(scene) - 0.5);
}
