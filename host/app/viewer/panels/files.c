// Opening, saving and leaving a scene.
#include "app/viewer/playground.h"

#include "base/output.h"
#include "base/text.h"

#include <string.h>

static const char NEW_NAME[] = "untitled";

static const SceneSpecies *largest_school(const Scene *scene) {
    const SceneSpecies *largest = scene->species;
    for (uint32_t i = 1; i < scene->species_count; i++) {
        largest = scene->species[i].count > largest->count ? &scene->species[i] : largest;
    }
    return largest;
}

void play_begin_scene(Playground *play) {
    play->rig = (CameraRig){0};
    play->monitor = (Monitor){0};
    play->timeline = (Timeline){0};
    play->is_inspecting = play->drag.is_on = play->has_view = play->file_changed = false;
    *play->selection = *play->search = '\0';
    memcpy(play->school, largest_school(play_scene(play))->section.name, NAME_SIZE);
    play->reveals_selection = true;
    memset(play->switched_off, 0, sizeof play->switched_off);
    play_take_over(play);
}

void play_leave_now(Playground *play) {
    Dialog *dialog = &play->dialog;
    Leaving leaving = dialog->leaving;
    dialog_close(play);
    play->quit = leaving == LEAVE_QUIT;
    if (leaving != LEAVE_OPEN && leaving != LEAVE_NEW) {
        return;
    }
    ShoalError error;
    bool opened = leaving == LEAVE_NEW
                      ? session_open_text(&play->session, NEW_NAME, NEW_SCENE, &error)
                      : session_open(&play->session, dialog->opens, &error);
    if (play_check(play, opened, &error)) {
        play_begin_scene(play);
        play_keep_edits(play);
        play->offers_any_scene = false;
        play_offer_recovery(play);
    }
}

void play_leave(Playground *play, Leaving leaving, const char *name) {
    play->dialog.leaving = leaving;
    snprintf(play->dialog.opens, sizeof play->dialog.opens, "%s", name ? name : "");
    if (session_is_edited(&play->session)) {
        dialog_open(play, DIALOG_UNSAVED);
    } else {
        play_leave_now(play);
    }
}

void play_restart(Playground *play, bool new_seed) {
    const SceneWorld *world = &play_scene(play)->world;
    if (new_seed) {
        char seed[16];
        snprintf(seed, sizeof seed, "%u", world->seed + 1);
        play_set(play, &world->section, section_key(&world->section, &world->seed), seed,
                 COMMIT_FINAL);
        play_commit(play);
    }
    ShoalError error;
    if (play_check(play, session_restart(&play->session, &error), &error)) {
        play_take_over(play);
        play_notify(play, "Restarted with seed %u", play_scene(play)->world.seed);
    }
}

void play_reload(Playground *play) {
    ShoalError error;
    if (play_check(play, session_reload(&play->session, &error), &error)) {
        play_take_over(play);
        play_notify(play, "Reloaded %s", play->session.source);
    }
}

void play_watch_file(Playground *play) {
    play->file_changed |= session_file_changed(&play->session);
    if (!play->file_changed || play->edit.exists || play->dialog.kind != DIALOG_NONE ||
        play->drag.is_on || ui_is_busy()) {
        return;
    }
    play->file_changed = false;
    if (session_is_edited(&play->session)) {
        dialog_open(play, DIALOG_CHANGED);
    } else {
        play_reload(play);
    }
}

void play_save(Playground *play, bool asks_name) {
    const Session *session = &play->session;
    if (asks_name || !session->has_file) {
        free_scene_path(session->source, strcmp(session->source, NEW_NAME) == 0 ? "" : "-tuned",
                        play->dialog.path, sizeof play->dialog.path);
        dialog_open(play, DIALOG_SAVE_AS);
    } else {
        memcpy(play->dialog.path, session->source, PATH_SIZE);
        play_save_to(play, false);
    }
}

void play_save_to(Playground *play, bool may_replace) {
    Session *session = &play->session;
    Dialog *dialog = &play->dialog;
    play->file_changed |= session_file_changed(session);
    bool is_own = session->has_file && !session->file_is_unseen &&
                  path_is_same_file(dialog->path, session->source);
    if (!is_own && !may_replace && os_file_info(dialog->path).kind == FILE_REGULAR) {
        dialog_open(play, DIALOG_REPLACE);
        return;
    }
    ShoalError error;
    if (session_save(session, dialog->path, &error)) {
        play->file_changed = false;
        play_keep_edits(play);
        play_notify(play, "Saved %s", session->source);
        play_leave_now(play);
    } else {
        dialog_open(play, DIALOG_SAVE_AS);
        dialog_fail(play, &error);
    }
}

void play_drop(Playground *play, const char *path, UiPoint pointer) {
    if (!is_mesh_file(path)) {
        play_leave(play, LEAVE_OPEN, path);
        return;
    }
    dialog_close(play);
    snprintf(play->dialog.path, sizeof play->dialog.path, "%s", path);
    play->dialog.place = (Point){{0}};
    if (play->has_view) {
        UiRect picture = play->picture;
        Projection projection = projection_of(&play->view, picture);
        bool is_inside = pointer.x > picture.x && pointer.y > picture.y &&
                         pointer.y < picture.y + picture.height;
        UiPoint middle = {picture.x + picture.width / 2, picture.y + picture.height / 2};
        double depth = play->rig.range > 0 ? play->rig.range : (double)play->view.focus_distance;
        sightline_meets(sightline_through(&projection, is_inside ? pointer : middle),
                        point_along(projection.eye, projection.forward, depth), projection.forward,
                        &play->dialog.place);
    }
    dialog_open(play, DIALOG_MESH);
}

void play_keep_edits(Playground *play) {
    Recovery *recovery = &play->recovery;
    bool had_failed = recovery->has_failed;
    bool was_elsewhere = *recovery->path && recovery->is_elsewhere;
    ShoalError cause;
    if (!recovery_update(recovery, &play->session, os_seconds(), &cause) && !had_failed) {
        ShoalError error;
        play_check(play, FAIL(&error, "A crash would lose the unsaved edits: %s", cause.message),
                   &error);
    } else if (*recovery->path && recovery->is_elsewhere && !was_elsewhere) {
        play_notify(play, "The scene's folder cannot be written, so unsaved edits are kept in %s",
                    recovery->path);
    }
}

void play_offer_recovery(Playground *play) {
    if (leftover_find(&play->leftover, &play->session, play->offers_any_scene)) {
        dialog_open(play, DIALOG_RECOVER);
    }
}

void play_recover(Playground *play) {
    Session *session = &play->session;
    ShoalError error;
    bool recovered = leftover_recover(&play->leftover, &play->recovery, session, &error);
    play_begin_scene(play); // which may be another one even after a failure
    if (!recovered) {
        dialog_fail(play, &error);
        return;
    }
    dialog_close(play);
    play_notify(play, "Recovered the edits. They are not saved yet.");
    // The edits may have changed where the fish start.
    if (!session->has_given_start && play_check(play, session_restart(session, &error), &error)) {
        play_take_over(play);
    }
}

void play_discard_leftover(Playground *play) {
    ShoalError error;
    if (leftover_discard(&play->leftover, &error)) {
        dialog_close(play);
        play_offer_recovery(play);
    } else {
        dialog_fail(play, &error);
    }
}
