// Marks are the lines and labels that overlays draw over the picture, at points of the world.
#pragma once

#include "render/context.h"

#include "glsl/model/arithmetic.h"

// ---- Text as small boxes, from stb_easy_font, which has only ASCII ----

// In the font's pixels, of which a letter is about 7 high, with y down.
typedef struct {
    float left, top, right, bottom;
} Box;

enum { MAX_LETTERS = 20, MAX_TEXT_BOXES = 16 * MAX_LETTERS };

// Returns how many boxes there are. `align` is the share of the text that lies left of x.
int font_lay_out(const char *text, float x, float y, float align, Box boxes[MAX_TEXT_BOXES]);

// ---- Marks ----

// The attributes of marks.vert and legend.vert in glsl/render/overlay.
typedef struct {
    int3 anchor;
    float3 from;
    float4 to;
    uint8_t paint[4], right_paint[4]; // only the legend's boxes fade to another paint
    uint32_t is_box;
} Mark;

enum { MAX_MARKS = 1 << 17, MAX_LABELS = 256 };

typedef struct {
    Buffer buffer;
    VertexInput input;
    Mark marks[MAX_MARKS];
    uint32_t count;
    const RenderContext *context;
    View view;
    Box labels[MAX_LABELS]; // the parts of the picture that text already covers
    uint32_t label_count;
} Marks;

// The style and the origin of a mark. Its points are in meters from `anchor` plus `shift`.
typedef struct {
    Marks *marks;
    int3 anchor;
    float3 shift;
    uint32_t color; // sRGB, as 0xRRGGBB
    float opacity;
    float width; // 1 is thin
} Pen;

// Start from a zeroed one.
void marks_create(Marks *marks, RenderContext *context);

// Draws the marks that have been added with RENDER_MARKS or RENDER_LEGEND, and empties the list.
void marks_draw(Marks *marks, RenderContext *context, RenderStage stage, const Canvas *target);

// Darkens the whole picture, so that the marks after it stand out.
void mark_veil(Pen pen);

// A mark is dropped if the list is full, and so is text that would cover earlier text.
void marks_add(Marks *marks, Mark mark);
void mark_line(Pen pen, float3 from, float3 to);
void mark_arrow(Pen pen, float3 from, float3 way);
void mark_text(Pen pen, float3 at, const char *text);
void mark_box(Pen pen, float3 half_size);

// `first` and `second` are two of its radii, at right angles.
void mark_ring(Pen pen, float3 center, float3 first, float3 second);

// Draws the sphere's outline, and more faintly its equator.
void mark_sphere(Pen pen, float radius);

// Two unit vectors at right angles to a unit vector and to each other.
void axes_across(float3 axis, float3 across[2]);
