// Lines and labels that are drawn over the picture, at points of the world.
#ifndef SHOAL_RENDER_OVERLAY_MARKS_H
#define SHOAL_RENDER_OVERLAY_MARKS_H

#include "render/context.h"
#include "render/overlay/font.h"

#include "glsl/model/arithmetic.h"

typedef struct Mark Mark;

enum { MAX_LABELS = 256 };

typedef struct {
    Buffer buffer;
    VertexInput input;
    Mark *marks;
    uint32_t count;
    const RenderContext *context;
    View view;
    Box labels[MAX_LABELS]; // where text stands, in the picture
    uint32_t label_count;
} Marks;

// Points are in meters from `anchor` plus `shift`.
typedef struct {
    Marks *marks;
    int3 anchor;
    float3 shift;
    uint32_t color; // sRGB, as 0xRRGGBB
    float opacity;
    float width; // 1 is thin
} Pen;

// Start from a zeroed one, and call marks_destroy even after a failure.
bool marks_create(Marks *marks, RenderContext *context, ShoalError *error);
void marks_destroy(Marks *marks);

// Draws them, and forgets them.
void marks_draw(Marks *marks, RenderContext *context, const Canvas *target);

// Darkens the whole picture, so that the marks after it stand out.
void mark_veil(Pen pen);

// Those that find no room are dropped, and so is text that would cover earlier text.
void mark_line(Pen pen, float3 from, float3 to);
void mark_arrow(Pen pen, float3 from, float3 way);
void mark_text(Pen pen, float3 at, const char *text);
void mark_box(Pen pen, float3 half_size);

// About `center`, in the plane of two radii at right angles.
void mark_ring(Pen pen, float3 center, float3 first, float3 second);

// As its outline in the picture, and fainter, its equator.
void mark_sphere(Pen pen, float radius);

// Two unit vectors at right angles to a unit vector and to each other.
void axes_across(float3 axis, float3 across[2]);

#endif
