// The bar along the window's top: the scene's file, and undo.
#include "app/viewer/playground.h"

static void command(Playground *play, const char *label, UiIcon icon, UiLook look, Press press,
                    const char *help) {
    if (ui_button(label, icon, look)) {
        play_press(play, press);
    }
    ui_help(help);
    ui_same_line();
}

static void show_undo(Playground *play, int way) {
    const char *label = history_label(&play->session.history, way);
    char help[2 * LABEL_SIZE];
    snprintf(help, sizeof help, "%s %s (Ctrl+%c)", way < 0 ? "Undo" : "Redo",
             label ? label : "an edit", way < 0 ? 'Z' : 'Y');
    command(play, way < 0 ? "##Undo" : "##Redo", way < 0 ? ICON_UNDO : ICON_REDO,
            label ? UI_QUIET : UI_DISABLED, way < 0 ? PRESS_UNDO : PRESS_REDO, help);
}

void show_top_bar(Playground *play) {
    const Session *session = &play->session;
    bool is_edited = session_is_edited(session);
    ui_begin_panel("top", (UiRect){0, 0, play->screen.width, BAR_HEIGHT}, UI_BAR);
    command(play, "Scenes", ICON_GALLERY, UI_NORMAL, PRESS_OPEN,
            "A new scene, a built-in one or a file (Ctrl+O)");
    command(play, "Save", ICON_NONE, is_edited ? UI_CHOSEN : UI_QUIET, PRESS_SAVE,
            "To the scene's own file, with its comments (Ctrl+S)");
    command(play, "Save as", ICON_NONE, UI_QUIET, PRESS_SAVE_AS, "To another file (Ctrl+Shift+S)");
    show_undo(play, -1);
    show_undo(play, 1);
    ui_same_line_at_right(play->screen.width - PANEL_WIDTH - 22);
    ui_label(UI_PLAIN, "%s", os_file_name(session->source));
    ui_help(session->has_file ? session->source : "It has no file of its own until it is saved");
    ui_same_line();
    if (is_edited) {
        ui_label(UI_WARNING, "edited");
    } else {
        ui_label(UI_FAINT, "%s", session_is_replay(session) ? "replay" : "");
    }
    ui_same_line_at_right(48);
    command(play, "Help", ICON_NONE, play->shows_help ? UI_CHOSEN : UI_QUIET, PRESS_HELP, "F1");
    ui_end();
}
