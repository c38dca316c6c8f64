// A slice of the distance field: its contours, and its gradient.
#include "render/overlay/overlay.h"

#include "sim/model/exact.h"
#include "sim/model/tank.h"

#include "glsl/model/distance.h"

enum { SLICE_CELLS = 96, ARROW_EVERY = 4, CONTOURS = 8 };

static const float CONTOUR_CELLS = 2.5F; // from one to the next

typedef struct {
    Pen pen;
    float3 steps[2]; // from one sample to the next, each way
    float spacing;   // between contours
} Slice;

static float3 point_of(const Slice *slice, float i, float j) {
    return add_scaled3(scale3(slice->steps[0], i - SLICE_CELLS / 2.0F), slice->steps[1],
                       j - SLICE_CELLS / 2.0F);
}

// The nearest obstacle's, as the fish read it.
static Surface field_at(const Model *model, int3 anchor, float3 point) {
    Tank tank = model->species[0].tank;
    Surface nearest = {HUGE_VALF, zero3()};
    for (uint32_t i = 0; i < tank.obstacle_count; i++) {
        Obstacle obstacle = model->scenery->obstacles[i];
        float3 offset = add3(offset_between(tank, obstacle.center, anchor), point);
        Surface surface =
            surface_from((SceneryRef){model->scenery, model->samples}, obstacle, offset);
        nearest = surface.gap < nearest.gap ? surface : nearest;
    }
    return nearest;
}

// Joins, in pairs, the points at which a level crosses the sides of one cell.
static void mark_contours(const Slice *slice, int i, int j, const float gaps[4]) {
    static const float CORNERS[5][2] = {{0, 0}, {1, 0}, {1, 1}, {0, 1}, {0, 0}};
    for (int contour = 0; contour < CONTOURS; contour++) {
        float level = (float)contour * slice->spacing;
        float3 crossings[4];
        int count = 0;
        for (int side = 0; side < 4; side++) {
            float from = gaps[side] - level;
            float to = gaps[(side + 1) % 4] - level;
            if ((from < 0) != (to < 0)) {
                float share = from / (from - to);
                crossings[count++] =
                    point_of(slice, (float)i + blend(CORNERS[side][0], CORNERS[side + 1][0], share),
                             (float)j + blend(CORNERS[side][1], CORNERS[side + 1][1], share));
            }
        }
        Pen pen = slice->pen;
        pen.color = contour ? pen.color : 0xff6b5e;
        pen.width = contour ? 1 : 2.5F;
        pen.opacity = 1 - (float)contour / CONTOURS;
        for (int k = 0; k + 1 < count; k += 2) {
            mark_line(pen, crossings[k], crossings[k + 1]);
        }
    }
}

static Slice slice_of(Overlay *overlay, const RenderContext *context) {
    const Scene *scene = context->shown;
    uint32_t axis = scene->render.slice - SLICE_X;
    double center[3] = {0};
    center[axis] = scene->render.slice_at;
    Slice slice = {.pen = {&overlay->marks,
                           tank_position(context->world->model.species[0].tank, center), zero3(),
                           0xffe9a8, 0.8F, 1}};
    for (uint32_t way = 0; way < 2; way++) {
        double step[3] = {0};
        uint32_t along = (axis + 1 + way) % 3;
        step[along] = scene->world.size[along] / SLICE_CELLS;
        slice.steps[way] = narrow3(step);
        slice.spacing += CONTOUR_CELLS * (float)step[along] / 2;
    }
    return slice;
}

void mark_field(Overlay *overlay, const RenderContext *context) {
    const Model *model = &context->world->model;
    Slice slice = slice_of(overlay, context);
    float rows[2][SLICE_CELLS + 1];
    for (int j = 0; j <= SLICE_CELLS && model->species[0].tank.obstacle_count > 0; j++) {
        float *row = rows[j % 2];
        const float *last = rows[(j + 1) % 2];
        for (int i = 0; i <= SLICE_CELLS; i++) {
            float3 point = point_of(&slice, (float)i, (float)j);
            Surface surface = field_at(model, slice.pen.anchor, point);
            row[i] = surface.gap;
            if (i > 0 && j > 0) {
                mark_contours(&slice, i - 1, j - 1,
                              (const float[]){last[i - 1], last[i], row[i], row[i - 1]});
            }
            if (i % ARROW_EVERY == 0 && j % ARROW_EVERY == 0 && surface.gap > 0 &&
                surface.gap < CONTOURS * slice.spacing) {
                mark_arrow(slice.pen, point, scale3(surface.normal, 0.8F * slice.spacing));
            }
        }
    }
}
