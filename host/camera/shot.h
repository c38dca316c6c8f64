// What a scene asks of the camera. None of this needs OpenGL.
#ifndef SHOAL_CAMERA_SHOT_H
#define SHOAL_CAMERA_SHOT_H

#include "sim/state.h"

#include "glsl/render/layout.h"

// That the focus takes to catch up with the school, and a chase with its fish's heading.
#define FOCUS_SECONDS 0.6
#define HEADING_SECONDS 0.35

// All but the subject. `shown` is the scene at `time`, which lies in the frame at `frame_time`.
// `aspect` is the picture's width over its height.
Shot shot_of(const Scene *shown, double time, double frame_time, double aspect);

// The view without a GPU. It is the renderer's, unless the camera follows fish: then it frames all
// of them and not their largest group, and follows them from one call to the next. Start from a
// zeroed `tracking`. `seconds` have passed since the last call.
View shot_estimate_view(Tracking *tracking, Shot shot, const Scene *shown, const State *state,
                        double seconds);

#endif
