#include "render/overlay/marks.h"

#include "glsl/model/grid.h"

#include <stb_easy_font.h>

#include <math.h>

enum { RING_SIDES = 48 };

static const float FONT_PIXELS_HIGH = 360; // the height of a picture, in the font's pixels
static const float LABEL_SHARE = 0.7F;     // of the legend's size
static const float VEIL_REACH = 1e4F;      // font pixels
static const float BARB_SHARE = 0.16F;     // of an arrow's length

int font_lay_out(const char *text, float x, float y, float align, Box boxes[MAX_TEXT_BOXES]) {
    char plain[MAX_LETTERS + 1] = "";
    for (size_t length = 0; *text && length < MAX_LETTERS; text++) {
        if ((*text & 0xc0) != 0x80) {
            plain[length++] = (char)(*text >= ' ' && *text <= '~' ? *text : '?');
        }
    }
    struct {
        float x, y, z;
        uint8_t color[4];
    } quads[MAX_TEXT_BOXES][4];
    x -= roundf(align * (float)stb_easy_font_width(plain));
    int count = stb_easy_font_print(x, y, plain, NULL, quads, sizeof quads);
    for (int i = 0; i < count; i++) {
        boxes[i] = (Box){quads[i][0].x, quads[i][0].y, quads[i][2].x, quads[i][2].y};
    }
    return count;
}

// The side of one of the font's pixels, in those of a picture this high.
static float font_pixel(float picture_height) {
    return fmaxf(roundf(picture_height / FONT_PIXELS_HIGH), 1);
}

void marks_add(Marks *marks, Mark mark) {
    if (marks->count < MAX_MARKS) {
        marks->marks[marks->count++] = mark;
    }
}

static void add(Pen pen, float3 from, float4 to, bool is_box) {
    marks_add(pen.marks, (Mark){pen.anchor, add3(from, pen.shift), to,
                                .paint = {(uint8_t)(pen.color >> 16), (uint8_t)(pen.color >> 8),
                                          (uint8_t)pen.color, (uint8_t)(255 * pen.opacity)},
                                .is_box = is_box});
}

void mark_line(Pen pen, float3 from, float3 to) {
    to = add3(to, pen.shift);
    add(pen, from, make4(to.x, to.y, to.z, pen.width), false);
}

void mark_arrow(Pen pen, float3 from, float3 way) {
    const View *view = &pen.marks->view;
    float3 tip = add3(from, way);
    float3 neck = add_scaled3(tip, way, -BARB_SHARE);
    float3 aside =
        scale3(polar(cross3(way, view->forward)).direction, 0.45F * BARB_SHARE * polar(way).size);
    mark_line(pen, from, tip);
    mark_line(pen, add3(neck, aside), tip);
    mark_line(pen, subtract3(neck, aside), tip);
}

static float mark_pixel(const RenderContext *context) {
    return font_pixel(LABEL_SHARE * context->env.height);
}

void mark_veil(Pen pen) {
    add(pen, zero3(), make4(-VEIL_REACH, -VEIL_REACH, VEIL_REACH, VEIL_REACH), true);
}

// Reserves a part of the picture for a label, unless that is behind the camera or already taken.
static bool claim_room(Pen pen, float3 at, float half_width) {
    Marks *marks = pen.marks;
    const View *view = &marks->view;
    const Environment *env = &marks->context->env;
    int3 units = offset_to((Grid){0}, false, view->anchor, pen.anchor);
    float3 point =
        subtract3(add_scaled3(add3(at, pen.shift), to_float3(units), env->unit), view->eye);
    float ahead = view->is_flat ? 1 : dot3(point, view->forward);
    float scale = env->height / 2 / mark_pixel(marks->context) / (view->half_height * ahead);
    float x = dot3(point, view->right) * scale;
    float y = dot3(point, view->up) * scale;
    Box own = {x - half_width, y - 5, x + half_width, y + 5};
    bool free = ahead > 0 && marks->label_count < MAX_LABELS;
    for (const Box *other = marks->labels; free && other < marks->labels + marks->label_count;
         other++) {
        free = own.left >= other->right || other->left >= own.right || own.top >= other->bottom ||
               other->top >= own.bottom;
    }
    if (free) {
        marks->labels[marks->label_count++] = own;
    }
    return free;
}

// Text has a dark plate behind it, so that it can be read against bright water.
void mark_text(Pen pen, float3 at, const char *text) {
    Box boxes[MAX_TEXT_BOXES];
    int count = font_lay_out(text, 0, -3, 0.5F, boxes);
    float half_width = 0;
    for (int i = 0; i < count; i++) {
        half_width = fmaxf(half_width, fmaxf(-boxes[i].left, boxes[i].right) + 1);
    }
    if (!claim_room(pen, at, half_width)) {
        return;
    }
    Pen plate = pen;
    plate.color = 0x031020;
    plate.opacity = 0.7F;
    add(plate, at, make4(-half_width, -4, half_width, 5), true);
    pen.opacity = 1;
    for (int i = 0; i < count; i++) {
        add(pen, at, make4(boxes[i].left, boxes[i].top, boxes[i].right, boxes[i].bottom), true);
    }
}

static float3 corner_of(int bits, float3 half_size) {
    return multiply3(half_size, make3(bits & 1 ? 1 : -1, bits & 2 ? 1 : -1, bits & 4 ? 1 : -1));
}

void mark_box(Pen pen, float3 half_size) {
    for (int corner = 0; corner < 8; corner++) {
        for (int bit = 1; bit < 8; bit *= 2) {
            if (!(corner & bit)) {
                mark_line(pen, corner_of(corner, half_size), corner_of(corner | bit, half_size));
            }
        }
    }
}

void mark_ring(Pen pen, float3 center, float3 first, float3 second) {
    float3 last = add3(center, first);
    for (int side = 1; side <= RING_SIDES; side++) {
        float angle = 2 * PI_F * (float)side / RING_SIDES;
        float3 next = add_scaled3(add_scaled3(center, first, cosf(angle)), second, sinf(angle));
        mark_line(pen, last, next);
        last = next;
    }
}

void axes_across(float3 axis, float3 across[2]) {
    across[0] =
        polar(cross3(fabsf(axis.y) < 0.99F ? make3(0, 1, 0) : make3(1, 0, 0), axis)).direction;
    across[1] = cross3(axis, across[0]);
}

void mark_sphere(Pen pen, float radius) {
    const View *view = &pen.marks->view;
    mark_ring(pen, zero3(), scale3(view->right, radius), scale3(view->up, radius));
    pen.opacity *= 0.35F;
    mark_ring(pen, zero3(), make3(radius, 0, 0), make3(0, 0, radius));
}

void marks_draw(Marks *marks, RenderContext *context, RenderStage stage, const Canvas *target) {
    render_reserve(context, &marks->buffer, "marks", marks->count * sizeof(Mark));
    buffer_upload(context->device, &marks->buffer, 0, marks->count * sizeof(Mark), marks->marks);
    Pass pass = RENDER_PASS(context, stage,
                            BUFFERS(FRAME_USES(context), {NULL, &marks->buffer, ACCESS_VERTICES}),
                            .target = target, .blend = BLEND_OVER);
    if (stage == RENDER_LEGEND) {
        float size = font_pixel(context->env.height);
        PASS_PARAMETERS(pass, float[], 2 * size / context->env.width,
                        -2 * size / context->env.height);
    } else {
        PASS_PARAMETERS(pass, float, mark_pixel(context));
    }
    if (marks->count > 0) {
        pass_draw(pass,
                  (DrawCall){&marks->input, TOPOLOGY_TRIANGLE_STRIP, 4, .instances = marks->count});
    }
    pass_end(pass);
    marks->count = marks->label_count = 0;
}

void marks_create(Marks *marks, RenderContext *context) {
    const VertexAttribute attributes[] = {{0, FORMAT_RGB32I, offsetof(Mark, anchor)},
                                          {1, FORMAT_RGB32F, offsetof(Mark, from)},
                                          {2, FORMAT_RGBA32F, offsetof(Mark, to)},
                                          {3, FORMAT_RGBA8, offsetof(Mark, paint)},
                                          {4, FORMAT_R32UI, offsetof(Mark, is_box)},
                                          {5, FORMAT_RGBA8, offsetof(Mark, right_paint)},
                                          {0}};
    marks->context = context;
    render_reserve(context, &marks->buffer, "marks", sizeof(Mark));
    vertex_input_add(&marks->input, &marks->buffer, sizeof(Mark), true, attributes);
}
