// The box that describes the inspected fish.
#include "app/viewer/panels/panels.h"

#include "render/overlay/overlay.h"

#include "glsl/model/quaternion.h"

#include <math.h>

static const float DEGREES = 57.29578F;

static void show_forces(const Inspection *inspection, const Species *species) {
    ui_text(UI_FAINT, "force of each rule, m/s²");
    for (int rule = 0; rule < RULE_COUNT; rule++) {
        float size = polar(vector_part(inspection->forces[rule])).size;
        char text[48];
        snprintf(text, sizeof text, "%.2f  %s", (double)size, FORCE_NAMES[rule]);
        if (inspection->forces[rule].w > 0) {
            ui_bar(sqrtf(size / fmaxf(4 * species->rules.unit_force, TINY)), FORCE_COLORS[rule],
                   text);
        }
    }
}

static void show_pose(const Inspection *inspection) {
    float3 heading = polar(inspection->motion.velocity).direction;
    float3 nose = rotate(inspection->body.orientation, make3(0, 0, 1));
    float3 up = rotate_back(inspection->body.orientation, make3(0, 1, 0));
    ui_text(UI_PLAIN, "climb %+.0f°   roll %+.0f°",
            (double)(DEGREES * asinf(clamp_float(heading.y, -1, 1))),
            (double)(DEGREES * atan2f(up.x, up.y)));
    ui_text(UI_PLAIN, "nose off course %.0f°",
            (double)(DEGREES * atan2f(polar(cross3(nose, heading)).size, dot3(nose, heading))));
    ui_text(UI_PLAIN, "body turns %.0f°/s", (double)polar(inspection->body.spin).size);
}

static void show_inspection(const Player *player, const Inspection *inspection) {
    const Species *species = &handle_world(player->world)->model.species[inspection->species];
    ui_text(UI_WARNING, "%s %u",
            handle_scene(player->world)->species[inspection->species].section.name,
            inspection->motion.id);
    ui_text(UI_PLAIN, "%.2f m/s, %u neighbors", (double)polar(inspection->motion.velocity).size,
            inspection->neighbor_count);
    if (inspection->listed_count > 0) {
        ui_text(UI_PLAIN, "the nearest at %.3g m", (double)inspection->neighbors[0].w);
    } else {
        ui_text(UI_FAINT, "none in sight");
    }
    show_pose(inspection);
    if (species->rules.hunt > 0) {
        const char *const states[] = {"resting", "stalking", "attacking"};
        ui_text(UI_PLAIN, "%s, %u catches",
                states[1 + (inspection->behavior.clock > 0) - (inspection->behavior.clock < 0)],
                inspection->behavior.catches);
    } else if (model_uses(&handle_world(player->world)->model, FEATURE_ALARM)) {
        ui_bar(inspection->behavior.alarm, UI_ERROR, "alarm");
    }
    ui_rule();
    if (species->rules.model == MODEL_DRIVEN) {
        ui_text(UI_FAINT, "driven: it follows its path");
    } else {
        show_forces(inspection, species);
    }
}

void show_fish_box(Player *player) {
    if (!player->is_inspecting) {
        return;
    }
    const Inspection *inspection =
        renderer_inspection(handle_renderer(player->world), player->inspected);
    UiRect below_tools = player->picture;
    below_tools.y += BAR_HEIGHT;
    ui_begin_box("fish", below_tools, (UiPoint){1, 0}, true);
    if (inspection) {
        show_inspection(player, inspection);
    } else {
        ui_text(UI_FAINT, "fish %u is not here", player->inspected);
    }
    bool follows = player->rig.shown.mode == CAMERA_CHASE;
    if (ui_switch("Follow", &follows)) {
        player->rig = follows ? rig_following() : (CameraRig){0};
    }
    ui_same_line();
    if (ui_button("Close", ICON_NONE, UI_NORMAL)) {
        player_stop_inspecting(player);
    }
    ui_end();
}
