// What the keys do, and the buttons that stand for them.
#include "app/viewer/playground.h"

static void next_coloring(Playground *play) {
    const SceneRender *render = &play_scene(play)->render;
    const Key *key = section_key(&render->section, &render->color_by);
    uint32_t shown = play_world(play)->model.moment->next.render.color_by;
    shown = play_key_state(play, &render->section, key) == UI_UNTIMED ? render->color_by : shown;
    play_set(play, &render->section, key, key->choices[(shown + 1) % COLORING_KINDS], COMMIT_FINAL);
}

// The key that the gizmo changes, or with nothing selected, the view.
static void key_selection(Playground *play) {
    Thing thing;
    if (!tools_selected_thing(play, &thing)) {
        play_keep_view(play, true);
        return;
    }
    bool turns = play->tool == TOOL_TURN && thing.section.kind == SECTION_OBSTACLE;
    const Key *key = section_key(&thing.section,
                                 turns ? thing.obstacle.rotation : section_center(&thing.section));
    play_toggle_key(play, play_selection(play), key);
}

// Each press closes one thing, the one on top.
static void escape(Playground *play) {
    if (ui_close_list() || tools_cancel(play)) {
        return;
    }
    if (play->dialog.kind != DIALOG_NONE) {
        dialog_close(play);
    } else if (ui_is_busy()) {
        return;
    } else if (play->session.is_seeking) {
        play->session.is_seeking = false;
    } else if (play->shows_help) {
        play->shows_help = false;
    } else if (play->is_inspecting) {
        play_let_go(play);
    } else if (*play->search && !play->hides_panel) {
        *play->search = '\0';
    } else if (play_selection(play) && !play->hides_panel) {
        play_select(play, "");
    } else {
        play_leave(play, LEAVE_QUIT, NULL);
    }
}

static void obey_editing(Playground *play, Press press) {
    switch (press) {
    case PRESS_COLORING:
        next_coloring(play);
        break;
    case PRESS_RESTART:
    case PRESS_NEW_SEED:
        play_restart(play, press == PRESS_NEW_SEED);
        break;
    case PRESS_DELETE:
        play_delete(play);
        break;
    case PRESS_DUPLICATE:
        play_duplicate(play);
        break;
    case PRESS_KEY:
        key_selection(play);
        break;
    case PRESS_OPEN:
        *play->dialog.path = '\0';
        dialog_open(play, DIALOG_GALLERY);
        break;
    case PRESS_NEW:
        play_leave(play, LEAVE_NEW, NULL);
        break;
    case PRESS_SAVE:
    case PRESS_SAVE_AS:
        play_save(play, press == PRESS_SAVE_AS);
        break;
    default:
        if (press >= PRESS_TOOL && press <= PRESS_LAST_TOOL) {
            play->tool = (Tool)(press - PRESS_TOOL);
        }
    }
    play_commit(play);
}

static void obey_viewing(Playground *play, const Input *input) {
    play->paused ^= input_has(input, PRESS_PAUSE);
    play->single_step |= input_has(input, PRESS_STEP);
    play->hides_panel ^= input_has(input, PRESS_PANEL);
    play->shows_help ^= input_has(input, PRESS_HELP);
    play->wants_screenshot |= input_has(input, PRESS_SCREENSHOT);
    play->wants_video |= input_has(input, PRESS_VIDEO);
    play->focuses_search |= input_has(input, PRESS_SEARCH);
    play->focuses_name |= input_has(input, PRESS_RENAME);
    play->hides_panel &= !input_has(input, PRESS_SEARCH);
    if (input_has(input, PRESS_FULL_SCREEN)) {
        window_toggle_full_screen(play->window);
    }
    if (input_has(input, PRESS_HOME)) {
        play->rig = (CameraRig){.shown = play->rig.shown};
    }
    if (input_has(input, PRESS_FOCUS)) {
        play_frame_selection(play);
    }
}

// A save takes in what is still being typed.
static void delay_saving(Playground *play, Input *input) {
    uint32_t saves = input->pressed & (1U << PRESS_SAVE | 1U << PRESS_SAVE_AS);
    if (!ui_wants_keys()) {
        input->pressed |= play->saves;
        play->saves = 0;
    } else if (saves) {
        ui_stop_typing();
        play->saves = saves;
        input->pressed &= ~saves;
    }
}

void play_obey(Playground *play, const Input *input) {
    Input all = *input;
    all.pressed |= play->presses;
    all.undos += (int)(play->presses >> PRESS_UNDO & 1) - (int)(play->presses >> PRESS_REDO & 1);
    play->presses = 0;
    play->edit.waits = all.pressed || all.quit ? 0 : play->edit.waits - (play->edit.waits > 0);
    play_commit(play);
    if (play->dialog.kind == DIALOG_NONE) {
        delay_saving(play, &all);
        obey_viewing(play, &all);
    }
    // In the middle of a drag, the text is not yet what the user means.
    if (play->dialog.kind == DIALOG_NONE && !play->drag.is_on && !play->session.history.is_open) {
        play_undo(play, all.undos);
        for (Press press = 0; press < PRESS_KINDS; press++) {
            if (input_has(&all, press)) {
                obey_editing(play, press);
            }
        }
    }
    if (*all.dropped) {
        play_drop(play, all.dropped,
                  (UiPoint){all.pointer[0] / all.density, all.pointer[1] / all.density});
    }
    if (all.quit) {
        play_leave(play, LEAVE_QUIT, NULL);
    } else if (input_has(&all, PRESS_ESCAPE)) {
        escape(play);
    }
}
