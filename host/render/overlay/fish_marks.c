// What one fish sees, and what the rules do to it.
#include "render/overlay/overlay.h"

#include "sim/model/exact.h"

#include "glsl/model/quaternion.h"

#include <stdio.h>

enum { LABELED_NEIGHBORS = 10, CONE_RIBS = 8 };

static const float FORCE_LENGTHS = 3; // of an arrow for one unit of force
static const float AXIS_LENGTHS = 0.7F;

#define RULE_COLOR(name, number, value, gain, color, help) [number] = (color),
#define FORCE_COLOR(name, number, color, label) [number] = (color),
const uint32_t FORCE_COLORS[RULE_COUNT] = {EACH_RULE(RULE_COLOR) EACH_FORCE(FORCE_COLOR)};

// At the fish as it is drawn, which may be a little behind its state.
static Pen pen_at(Overlay *overlay, const RenderContext *context, const Inspection *inspection) {
    const Species *species = &context->world->model.species[inspection->species];
    float3 drift = species_drift(species);
    float3 back = scale3(add3(inspection->motion.velocity, drift),
                         -context->env.lag * species->tank.time_step);
    return (Pen){&overlay->marks, inspection->motion.position, back, 0xffffff, 0.9F, 1};
}

// The cone that bounds the view. Past 180 degrees it opens backward, and holds the blind spot.
static void mark_view(Pen pen, float3 heading, double field_of_view, float sight) {
    float half_angle = (float)(field_of_view / 2 * RADIANS_PER_DEGREE);
    float3 center = scale3(heading, sight * cosf(half_angle));
    float3 across[2];
    axes_across(heading, across);
    across[0] = scale3(across[0], sight * sinf(half_angle));
    across[1] = scale3(across[1], sight * sinf(half_angle));
    pen.opacity = 0.45F;
    mark_ring(pen, center, across[0], across[1]);
    pen.opacity = 0.25F;
    for (int rib = 0; rib < CONE_RIBS; rib++) {
        float angle = 2 * PI_F * (float)rib / CONE_RIBS;
        mark_line(pen, zero3(),
                  add_scaled3(add_scaled3(center, across[0], cosf(angle)), across[1], sinf(angle)));
    }
}

void mark_zones(Overlay *overlay, const RenderContext *context, const Inspection *inspection) {
    const SceneSpecies *species = &context->shown->species[inspection->species];
    const float radii[3] = {inspection->room, (float)species->alignment_radius,
                            (float)species->cohesion_radius};
    Pen pen = pen_at(overlay, context, inspection);
    if (species->field_of_view < 360) {
        mark_view(pen, polar(inspection->motion.velocity).direction, species->field_of_view,
                  fmaxf(radii[0], fmaxf(radii[1], radii[2])));
    }
    for (int zone = 0; zone < 3; zone++) {
        pen.color = FORCE_COLORS[zone];
        pen.width = 1.5F;
        mark_sphere(pen, radii[zone]);
    }
    // Where many fish are marked, each labels only its nearest.
    uint32_t labels = overlay->inspections.count > 3 ? 1 : LABELED_NEIGHBORS;
    for (uint32_t i = 0; i < inspection->listed_count; i++) {
        float4 neighbor = inspection->neighbors[i];
        float3 offset = make3(neighbor.x, neighbor.y, neighbor.z);
        int zone = 0;
        while (zone < 2 && neighbor.w > radii[zone]) {
            zone++;
        }
        pen.color = FORCE_COLORS[zone];
        pen.opacity = i < labels ? 0.9F : 0.4F;
        pen.width = 1;
        mark_line(pen, zero3(), offset);
        if (i < labels) {
            char label[32];
            snprintf(label, sizeof label, "%.3g m", (double)neighbor.w);
            mark_text(pen, scale3(offset, overlay->inspections.count > 1 ? 0.5F : 1), label);
        }
    }
}

// Left, back and nose, in red, green and blue.
static void mark_frame(Pen pen, float3 at, const float3 axes[3], float length, const char *name,
                       const View *view) {
    const uint32_t colors[3] = {0xff5050, 0x50ff50, 0x60b0ff};
    mark_text(pen, add_scaled3(at, view->up, -0.8F * length), name);
    for (int axis = 0; axis < 3; axis++) {
        pen.color = colors[axis];
        mark_arrow(pen, at, scale3(axes[axis], length));
    }
}

// The frame that a look-at would give stands beside the one that the fish has.
static void mark_frames(Pen pen, const Inspection *inspection, float length, const View *view) {
    float4 q = inspection->body.orientation;
    const float3 body[3] = {rotate(q, make3(1, 0, 0)), rotate(q, make3(0, 1, 0)),
                            rotate(q, make3(0, 0, 1))};
    float3 heading = polar(inspection->motion.velocity).direction;
    float3 left = polar(cross3(make3(0, 1, 0), heading)).direction;
    const float3 course[3] = {left, cross3(heading, left), heading};
    float3 below = scale3(view->up, -2.4F * length);
    mark_frame(pen, add_scaled3(below, view->right, -1.5F * length), course, length, "velocity",
               view);
    mark_frame(pen, add_scaled3(below, view->right, 1.5F * length), body, length, "body", view);
}

void mark_forces(Overlay *overlay, const RenderContext *context, const Inspection *inspection) {
    const Species *species = &context->world->model.species[inspection->species];
    float length = species->swim.fish_length;
    Pen pen = pen_at(overlay, context, inspection);
    pen.width = 2;
    if (overlay->marks.view.hidden) {
        return;
    }
    mark_ring(pen, zero3(), scale3(overlay->marks.view.right, 0.6F * length),
              scale3(overlay->marks.view.up, 0.6F * length));
    mark_frames(pen, inspection, AXIS_LENGTHS * length, &overlay->marks.view);
    pen.width = 3;
    for (int rule = 0; rule < RULE_COUNT; rule++) {
        // By the root, so that weak and strong rules can be seen together.
        Polar force = polar(vector_part(inspection->forces[rule]));
        float size =
            FORCE_LENGTHS * length * sqrtf(force.size / fmaxf(species->rules.unit_force, TINY));
        pen.color = FORCE_COLORS[rule];
        mark_arrow(pen, zero3(), scale3(force.direction, size));
    }
}
