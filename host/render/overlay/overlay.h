// The overlays that [render] can switch on. Unlike the rest of a frame, they read from the GPU.
#pragma once

#include "render/camera/camera.h"
#include "render/overlay/marks.h"
#include "sim/gpu/inspect.h"

enum { TRAIL_COUNT = 160, TRAIL_POINTS = 60 };

// sRGB, as 0xRRGGBB.
extern const uint32_t FORCE_COLORS[RULE_COUNT];

typedef struct {
    int3 position;
    int present;
} TrailPoint;

typedef struct {
    Marks marks;

    Inspections inspections;                      // none unless zones, forces or cells are on
    State state;                                  // for the cells
    TrailPoint trails[TRAIL_POINTS][TRAIL_COUNT]; // a ring
    uint32_t trail_steps[TRAIL_POINTS];           // at which each of those was taken
    uint32_t trail_length;                        // points that were ever added
} Overlay;

// Start from a zeroed one, and create its marks.
void overlay_destroy(Overlay *overlay);

// Extends the trails. Call it after camera_follow, with the same `steps`.
void overlay_follow(Overlay *overlay, RenderContext *context, Camera *camera, uint32_t steps);

// `subject` is the id of the fish whose forces are shown.
bool overlay_draw(Overlay *overlay, RenderContext *context, const Canvas *target, uint32_t subject,
                  ShoalError *error);
