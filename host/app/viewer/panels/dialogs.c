// The questions that the window asks before it goes on.
#include "app/viewer/playground.h"

#include "base/output.h"
#include "base/text.h"

#include <string.h>
#include <time.h>

enum { WIDTH = 460 };

void dialog_open(Playground *play, DialogKind kind) {
    play->dialog.kind = kind;
    play->dialog.age = 0;
    *play->dialog.error = '\0';
}

void dialog_close(Playground *play) {
    play->dialog.kind = DIALOG_NONE;
    play->dialog.leaving = LEAVE_NOT;
}

void dialog_fail(Playground *play, const ShoalError *error) {
    fprintf(stderr, "%s\n", error->message);
    *play->dialog.error = '\0';
    text_append(play->dialog.error, sizeof play->dialog.error, "%s", error->message);
}

static bool button(const char *label, UiLook look) {
    bool pressed = ui_button(label, ICON_NONE, look);
    ui_same_line();
    return pressed;
}

// At the right end of a row.
static void show_cancel(Playground *play) {
    ui_same_line_at_right(62);
    if (ui_button("Cancel", ICON_NONE, UI_QUIET)) {
        dialog_close(play);
    }
}

static void ask_unsaved(Playground *play, bool confirms) {
    ui_text(UI_FAINT, "%s has edits that are not saved.", os_file_name(play->session.source));
    ui_space(8);
    if (button("Save##dialog", UI_PRIMARY) || confirms) {
        play_save(play, false);
    }
    if (button("Don't save", UI_NORMAL)) {
        play_leave_now(play);
    }
    show_cancel(play);
}

static void ask_changed(Playground *play, bool confirms) {
    (void)confirms; // an Enter may be meant for the program that has just saved
    ui_text(UI_FAINT,
            "Another program has changed %s, and there are edits here that are not saved. "
            "A reload can be undone.",
            os_file_name(play->session.source));
    ui_space(8);
    if (button("Keep my edits", UI_PRIMARY)) {
        dialog_close(play);
    }
    if (button("Reload", UI_NORMAL)) {
        dialog_close(play);
        play_reload(play);
    }
}

static void ask_name(Playground *play, bool confirms) {
    Dialog *dialog = &play->dialog;
    char folder[OS_PATH_SIZE];
    if (dialog->age == 2) {
        ui_focus_next();
    }
    ui_next_width(-1);
    ui_text_field("##path", "a file's name or path", dialog->path,
                  sizeof dialog->path - strlen(".ini"));
    if (*dialog->error) {
        ui_text(UI_ERROR, "%s", dialog->error);
    } else if (!os_is_absolute(dialog->path) && os_full_path(".", folder)) {
        ui_text(UI_FAINT, "In %s", folder);
    }
    ui_space(8);
    bool has_name = *os_file_name(dialog->path) != '\0';
    if ((button("Save##dialog", has_name ? UI_PRIMARY : UI_DISABLED) || confirms) && has_name) {
        if (!strchr(os_file_name(dialog->path), '.')) {
            text_append(dialog->path, sizeof dialog->path, ".ini");
        }
        play_save_to(play, false);
    }
    show_cancel(play);
}

static void ask_replace(Playground *play, bool confirms) {
    (void)confirms; // or a second Enter would replace it unseen
    const char *path = play->dialog.path;
    ui_text(UI_FAINT,
            path_is_same_file(path, play->session.source)
                ? "%s holds changes from another program, which would be lost."
                : "%s exists, and what it holds would be lost.",
            path);
    ui_space(8);
    if (button("Choose another name", UI_PRIMARY)) {
        play_save(play, true);
    }
    if (button("Replace", UI_NORMAL)) {
        play_save_to(play, true);
    }
    show_cancel(play);
}

static void ask_mesh(Playground *play, bool confirms) {
    (void)confirms;
    char body[2 * NAME_SIZE];
    snprintf(body, sizeof body, "The body of %s", play_school(play)->section.name);
    const struct {
        const char *label, *detail;
        UiIcon icon;
    } uses[] = {[MESH_AS_SPECIES] = {"A fish", "a new species", ICON_FISH},
                [MESH_AS_OBSTACLE] = {"An obstacle", "where it was dropped", ICON_ROCK},
                [MESH_AS_BODY] = {body, "in place of its own", ICON_FISH}};
    ui_text(UI_FAINT, "%s", os_file_name(play->dialog.path));
    ui_space(4);
    for (MeshUse use = session_is_replay(&play->session); use < COUNT_OF(uses); use++) {
        if (ui_item(uses[use].label, uses[use].icon, uses[use].detail, false)) {
            dialog_close(play);
            play_add_mesh(play, play->dialog.path, use, play->dialog.place);
        }
    }
    ui_space(4);
    ui_label(UI_FAINT, "%s", "");
    show_cancel(play);
}

static void ask_recover(Playground *play, bool confirms) {
    const Leftover *leftover = &play->leftover;
    const char *name = os_file_name(leftover->source);
    const struct tm *when = localtime(&(time_t){(time_t)(leftover->modified / 1000000000)});
    char date[32] = "";
    if (when) {
        strftime(date, sizeof date, "%Y-%m-%d at %H:%M", when);
    }
    ui_text(UI_PLAIN, "Shoal ended before the edits to %s were saved.", name);
    ui_text(UI_FAINT, "The last was made on %s. They are in %s", date, leftover->path);
    if (leftover->is_outdated) {
        ui_text(UI_WARNING, "%s has changed since, and the recovered scene lacks those changes.",
                name);
    }
    if (*play->dialog.error) {
        ui_text(UI_ERROR, "%s", play->dialog.error);
    }
    ui_space(8);
    if (button("Recover", UI_PRIMARY) || confirms) {
        play_recover(play);
    }
    if (button("Discard", UI_NORMAL)) {
        play_discard_leftover(play);
    }
    ui_same_line_at_right(72);
    if (ui_button("Not now", ICON_NONE, UI_QUIET)) {
        dialog_close(play);
    }
}

void show_dialog(Playground *play, bool confirms) {
    static const struct {
        const char *title;
        void (*show)(Playground *play, bool confirms);
        float width;
    } DIALOGS[] = {[DIALOG_GALLERY] = {"Scenes", show_gallery, 900},
                   [DIALOG_UNSAVED] = {"Save your edits?", ask_unsaved, WIDTH},
                   [DIALOG_CHANGED] = {"The file has changed", ask_changed, WIDTH},
                   [DIALOG_SAVE_AS] = {"Save as", ask_name, WIDTH},
                   [DIALOG_REPLACE] = {"Replace the file?", ask_replace, WIDTH},
                   [DIALOG_MESH] = {"What is this mesh to be?", ask_mesh, WIDTH},
                   [DIALOG_RECOVER] = {"Recover your edits?", ask_recover, WIDTH}};
    DialogKind kind = play->dialog.kind;
    if (DIALOGS[kind].show && ui_begin_dialog(DIALOGS[kind].title, DIALOGS[kind].width)) {
        play->dialog.age++;
        DIALOGS[kind].show(play, confirms && play->dialog.age > 1);
        ui_end_dialog();
    }
}
