// The panel at the window's left.
#include "app/viewer/playground.h"

#include "app/viewer/ui.h"
#include "base/embedded.h"
#include "scene/builder.h"

#include <string.h>

enum { MAX_BUILT_IN = 32 };

// These replace the scene, so they wait until the panel has been drawn.
typedef struct {
    const char *open;
    bool restart, new_seed, save;
} Requests;

static void show_scene_picker(Playground *play, Requests *requests) {
    const char *names[MAX_BUILT_IN + 2] = {0};
    uint32_t count = 0;
    uint32_t chosen = UINT32_MAX;
    for (const Embedded *scene = embedded_scenes; scene->name && count < MAX_BUILT_IN; scene++) {
        chosen = strcmp(scene->name, play->session.source) == 0 ? count : chosen;
        names[count++] = scene->name;
    }
    if (chosen == UINT32_MAX) {
        chosen = count;
        names[count] = os_file_name(play->session.source);
    }
    ui_label("scene", "A built-in scene. To open a file, drop it on the window.", true, NULL);
    if (ui_choice("##scene", names, &chosen)) {
        requests->open = names[chosen];
    }
}

static void show_controls(Playground *play, Requests *requests) {
    show_scene_picker(play, requests);
    play->paused ^= ui_button(play->paused ? "Play ###pause" : "Pause###pause");
    ui_help("Space");
    ui_same_line();
    play->single_step |= ui_button("Step");
    ui_help("One step: the . key");
    ui_same_line();
    requests->restart = ui_button("Restart");
    ui_help("From step 0, with the present settings: R");
    ui_same_line();
    requests->new_seed = ui_button("New seed");
    ui_same_line();
    play->shows_help ^= ui_button("Help");
    ui_label("speed", "Simulated seconds for each real one", true, NULL);
    ui_sliders("##pace", &play->pace, 1, (UiRange){0.02, 2, .logarithmic = true, .unit = "x"});
    play->pace = play->pace > 0 && play->pace <= 100 ? play->pace : 1;

    requests->save = ui_button(play->may_overwrite ? "Replace###save" : "Save as###save");
    ui_help("A scene file that gives these settings and this camera");
    ui_same_line();
    play->may_overwrite &= !ui_text_field("##path", play->save_path, sizeof play->save_path);
}

static void show_tools(Playground *play) {
    static const char *const NAMES[TOOL_KINDS] = {"Look, inspect", "Lure", "Scare", "Move"};
    static const char *const HELPS[TOOL_KINDS] = {
        "Drag to orbit, and click a fish to inspect it",
        "Hold the button to draw the fish to the pointer",
        "Hold the button to drive the fish from the pointer", "Drag a goal, a home or an obstacle"};
    for (Tool tool = 0; tool < TOOL_KINDS; tool++) {
        if (tool > 0) {
            ui_same_line();
        }
        play->tool = ui_option(NAMES[tool], play->tool == tool) ? tool : play->tool;
        ui_help(HELPS[tool]);
    }
}

static void show_overlays(Playground *play, const SceneRender *render) {
    const struct {
        const char *label;
        const bool *field;
        bool shares_line;
    } switches[] = {
        {"Show fish", &render->show_fish, false},
        {"Radius spheres & distances", &render->zones, true},
        {"Tank", &render->tank, false},
        {"Goals, homes", &render->goals, true},
        {"Cells", &render->cells, true},
        {"Trails", &render->trails, true},
    };
    for (size_t i = 0; i < COUNT_OF(switches); i++) {
        if (switches[i].shares_line) {
            ui_same_line();
        }
        bool on = *switches[i].field;
        if (ui_switch(switches[i].label, &on)) {
            play_ask(play, &render->section, switches[i].field, on ? "on" : "off");
        }
        ui_help(section_key(&render->section, switches[i].field)->help);
    }
    show_key(play, &render->section, &render->color_by, "color by");
    if (play_scene(play)->obstacle_count > 0) {
        show_key(play, &render->section, &render->slice, "distance field slice");
    }
}

void show_panel(Playground *play) {
    Scene *scene = play_scene(play);
    Requests requests = {0};
    ui_begin_panel();
    show_controls(play, &requests);
    show_tools(play);
    ui_rule();
    show_overlays(play, &scene->render);
    ui_rule();
    monitor_show(play);
    for (uint32_t i = 0; i < scene->species_count; i++) {
        show_section(play, &scene->species[i].section, i == 0);
    }
    const Section *section = NULL;
    for (uint32_t i = 0; (section = scene_section(scene, i)); i++) {
        if (section->kind != SECTION_SPECIES) {
            show_section(play, section, false);
        }
    }
    ui_end();

    play_apply_edit(play);
    if (requests.open) {
        play_open(play, requests.open);
    } else if (requests.restart || requests.new_seed) {
        play_restart(play, requests.new_seed);
    } else if (requests.save) {
        play_save(play);
    }
}
