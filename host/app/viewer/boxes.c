// What floats over the picture: the selected fish, notices and the help.
#include "app/viewer/playground.h"

#include "app/viewer/controls.h"
#include "app/viewer/ui.h"
#include "render/overlay/overlay.h"

#include "glsl/model/quaternion.h"

#include <math.h>

static const float DEGREES = 57.29578F;

static void show_forces(const Inspection *inspection, const Species *species) {
    bool zones = species->rules.model == MODEL_COUZIN;
    bool watches = species_watches(species);
    const bool hidden[FORCE_KINDS] = {[FORCE_SEPARATION] = zones,
                                      [FORCE_ALIGNMENT] = zones,
                                      [FORCE_COHESION] = zones,
                                      [FORCE_ZONES] = !zones,
                                      [FORCE_REGROUP] = species->rules.regroup == 0,
                                      [FORCE_CRUISE] = zones,
                                      [FORCE_AVOID] = !watches,
                                      [FORCE_FLEE] = !watches,
                                      [FORCE_DODGE] = !watches || species->rules.dodge == 0,
                                      [FORCE_PATH] = species->tube_count == 0,
                                      [FORCE_HUNT] = species->predation.hunt == 0,
                                      [FORCE_ATTRACTORS] = species->tank.attractor_count == 0};
    ui_text(UI_FAINT, "force of each rule, m/s^2");
    for (int rule = 0; rule < FORCE_KINDS; rule++) {
        float size = polar(vector_part(inspection->forces[rule])).size;
        char text[48];
        snprintf(text, sizeof text, "%6.2f %s", (double)size, FORCE_NAMES[rule]);
        if (!hidden[rule]) {
            ui_bar(sqrtf(size / fmaxf(4 * species->rules.unit_force, TINY)), FORCE_COLORS[rule],
                   text);
        }
    }
}

static void show_pose(const Inspection *inspection) {
    float3 heading = polar(inspection->motion.velocity).direction;
    float3 nose = rotate(inspection->body.orientation, make3(0, 0, 1));
    float3 up = rotate_back(inspection->body.orientation, make3(0, 1, 0));
    ui_text(UI_PLAIN, "climb %+4.0f deg   roll %+4.0f deg",
            (double)(DEGREES * asinf(clamp_float(heading.y, -1, 1))),
            (double)(DEGREES * atan2f(up.x, up.y)));
    ui_text(UI_PLAIN, "nose off course %3.0f deg",
            (double)(DEGREES * atan2f(polar(cross3(nose, heading)).size, dot3(nose, heading))));
    ui_text(UI_PLAIN, "body turns %4.0f deg/s", (double)polar(inspection->body.spin).size);
}

static void show_inspection(const Playground *play, const Inspection *inspection) {
    const Species *species = &play_world(play)->model.species[inspection->species];
    ui_text(UI_WARNING, "%s %u", play_scene(play)->species[inspection->species].section.name,
            inspection->motion.id);
    ui_text(UI_PLAIN, "%.2f m/s, %u neighbors", (double)polar(inspection->motion.velocity).size,
            inspection->neighbor_count);
    if (inspection->neighbor_count > 0) {
        ui_text(UI_PLAIN, "the nearest at %.3g m", (double)inspection->neighbors[0].w);
    } else {
        ui_text(UI_FAINT, "none in sight");
    }
    show_pose(inspection);
    if (species->predation.hunt > 0) {
        const char *const states[] = {"resting", "stalking", "attacking"};
        ui_text(UI_PLAIN, "%s, %u catches",
                states[1 + (inspection->behavior.clock > 0) - (inspection->behavior.clock < 0)],
                inspection->behavior.catches);
    } else if (model_uses(&play_world(play)->model, FEATURE_ALARM)) {
        ui_bar(inspection->behavior.alarm, UI_ERROR, "alarm");
    }
    ui_rule();
    if (species->rules.model == MODEL_DRIVEN) {
        ui_text(UI_FAINT, "driven: it follows its path");
    } else {
        show_forces(inspection, species);
    }
}

static void show_selected(Playground *play, float left) {
    const Inspection *inspection = renderer_inspection(play->session.renderer, play->selected);
    ui_begin_box("selected", left, 1, 0, true);
    if (inspection) {
        show_inspection(play, inspection);
    } else {
        ui_text(UI_FAINT, "fish %u is not here", play->selected);
    }
    bool follows = play->rig.shown.mode == CAMERA_CHASE;
    if (ui_switch("Follow", &follows)) {
        play->rig = follows ? rig_following() : (CameraRig){0};
    }
    ui_same_line();
    if (ui_button("Close")) {
        play_let_go(play);
    }
    ui_end();
}

static void show_notices(const Playground *play, float left) {
    bool noticed = play->notice_is_error || play->notice_seconds > 0;
    bool slow = play->pacer.behind && !play->paused;
    if (!noticed && !slow && !play->monitor.crowded && !play->video.format) {
        return;
    }
    ui_begin_box("notices", left, 0, 1, false);
    if (noticed) {
        ui_text(play->notice_is_error ? UI_ERROR : UI_PLAIN, "%s", play->notice);
    }
    if (play->monitor.crowded) {
        ui_text(UI_WARNING, "Crowded: some fish see only a sample of their neighbors");
    }
    if (play->video.format) {
        ui_text(UI_ERROR, "Recording %s. F9 stops.", play->video.output.path);
    } else if (slow) {
        ui_text(UI_WARNING,
                play->monitor.waits ? "Waiting while you use the panel" : "Slower than real time");
    }
    ui_end();
}

void show_boxes(Playground *play) {
    float left = play->hides_panel ? 0 : UI_PANEL_WIDTH;
    if (play->has_selected) {
        show_selected(play, left);
    }
    show_notices(play, left);
    if (play->shows_help) {
        ui_begin_box("help", left, 0.5F, 0.5F, true);
        ui_text(UI_PLAIN, "%s", VIEWER_CONTROLS);
        ui_rule();
        ui_text(UI_FAINT, "Rest the pointer on a setting to learn what it does. Ctrl-click a "
                          "slider to type a number, and "
                          "right-click it for the default. Pale names are at their default; @ "
                          "marks a timed key.");
        play->shows_help = !ui_button("Close");
        ui_end();
    }
}
