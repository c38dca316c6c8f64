// What floats over the picture: the tools, the overlays' switches and the help.
#include "app/viewer/playground.h"

#include "app/viewer/controls.h"

#include <string.h>

static const float ROOM_FOR_NAMES =
    720; // of the picture's width, below which tools have icons only

static const float HELP_WIDTH = 400;

static void show_tools(Playground *play) {
    static const struct {
        const char *label, *help;
        UiIcon icon;
    } TOOLS[TOOL_KINDS] = {
        {"##Move", "Move (1): click a thing, and drag its arrows. Ctrl snaps.", ICON_MOVE},
        {"##Turn", "Turn (2): click a thing, and drag its rings. Ctrl snaps.", ICON_TURN},
        {"##Scale", "Scale (3): click a thing, and drag its squares. Ctrl snaps.", ICON_SCALE},
        {"##Lure", "Lure (4): hold the button to draw the fish to the pointer", ICON_GOAL},
        {"##Scare", "Scare (5): hold the button to drive the fish from the pointer", ICON_SCARE}};
    size_t hidden = play->picture.width >= ROOM_FOR_NAMES ? 2 : 0;
    ui_begin_box("tools", play->picture, (UiPoint){0, 0}, true);
    for (Tool tool = 0; tool < (session_is_replay(&play->session) ? TOOL_LURE : TOOL_KINDS);
         tool++) {
        if (ui_button(TOOLS[tool].label + hidden, TOOLS[tool].icon,
                      play->tool == tool ? UI_CHOSEN : UI_QUIET)) {
            play->tool = tool;
        }
        ui_help(TOOLS[tool].help);
        ui_same_line();
    }
    ui_end();
}

static void show_overlays(Playground *play, const SceneRender *render) {
    const struct {
        const char *label;
        const void *field;
    } rows[] = {
        {"Show fish", &render->show_fish}, {"Radii", &render->zones},
        {"Tank", &render->tank},           {"Goals, paths", &render->goals},
        {"Cells", &render->cells},         {"Trails", &render->trails},
        {"Color by", &render->color_by},   {"Distance field", &render->slice},
    };
    ui_area("##width", 250, 1);
    for (size_t i = 0; i < COUNT_OF(rows) - (play_scene(play)->obstacle_count == 0); i++) {
        show_key(play, &render->section, rows[i].field, rows[i].label, NULL);
    }
}

static void show_view_box(Playground *play) {
    ui_begin_box("view", play->picture, (UiPoint){1, 0}, true);
    if (rig_has_steered(&play->rig)) {
        if (ui_button("Scene's camera", ICON_NONE, UI_NORMAL)) {
            play_press(play, PRESS_HOME);
        }
        ui_help("Back to the view that a render has (Home)");
        ui_same_line();
    }
    if (ui_begin_list("overlays", ui_button("Overlays", ICON_NONE, UI_QUIET))) {
        show_overlays(play, &play_scene(play)->render);
        ui_end_list();
    }
    ui_end();
}

static void show_help(Playground *play) {
    bool fits = play->picture.width > HELP_WIDTH + 40 && play->picture.height > HELP_WIDTH;
    ui_begin_box("help", fits ? play->picture : play->screen, (UiPoint){0.5F, 0.5F}, true);
    for (const char *line = VIEWER_CONTROLS; *line; line += *line == '\n') {
        int length = (int)strcspn(line, "\n");
        char text[128];
        UiRect rect = ui_area("##control", HELP_WIDTH, 16).rect;
        snprintf(text, sizeof text, "%.*s", CONTROLS_COLUMN, line);
        ui_paint_caption((UiPoint){rect.x + 6, rect.y + 10}, UI_ACCENT, text);
        snprintf(text, sizeof text, "%.*s", length - CONTROLS_COLUMN, line + CONTROLS_COLUMN);
        ui_paint_caption((UiPoint){rect.x + 120, rect.y + 10}, UI_PLAIN, text);
        line += length;
    }
    ui_rule();
    ui_text(UI_FAINT, "Rest the pointer on a setting to learn what it does. Ctrl-click a number to "
                      "type it, and right-click it for the default. A diamond keys it.");
    play->shows_help = !ui_button("Close", ICON_NONE, UI_NORMAL);
    ui_end();
}

void show_boxes(Playground *play) {
    if (!play->hides_panel) {
        show_tools(play);
        show_view_box(play);
    }
    monitor_show_rates(play);
    if (play->is_inspecting) {
        show_fish_box(play);
    }
    show_notices(play);
    show_refusal(play);
    if (play->shows_help) {
        show_help(play);
    }
}
