#include "body/swim.h"

#include "glsl/render/spine.h"

#include <cglm/cglm.h>

// A tail that beats over half as fast as frames are shown seems to beat backward.
static const double MAX_BEATS_PER_FRAME = 0.4;
static const double MIN_MOTION_RATE = 24; // slower frames are no film, but a time-lapse

Vertex swim_bend(const Anatomy *anatomy, Vertex rest, float phase) {
    const float *p = rest.position;
    const float *n = rest.normal;
    Stroke stroke = {2 * PI_F * phase, sweep_at(anatomy->sweep, 1), anatomy->waves,
                     anatomy->stiffness, 0};
    Bent bent = bend(stroke, row(stroke, make3(p[0], p[1], p[2]), rest.detail[2], rest.detail[3]),
                     make3(n[0], n[1], n[2]));
    glm_vec3_copy((vec3){bent.position.x, bent.position.y, bent.position.z}, rest.position);
    glm_vec3_normalize_to((vec3){bent.normal.x, bent.normal.y, bent.normal.z}, rest.normal);
    return rest;
}

double swim_max_beat(double frame_rate) {
    return MAX_BEATS_PER_FRAME * fmax(frame_rate, MIN_MOTION_RATE);
}
