// What the user can do to the session.
#include "app/viewer/playground.h"

#include "base/os/os.h"
#include "base/text.h"

#include <stdarg.h>
#include <string.h>

static const double NOTICE_SECONDS = 4;

void play_notify(Playground *play, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(play->notice, sizeof play->notice, format, arguments);
    va_end(arguments);
    play->notice_is_error = false;
    play->notice_seconds = NOTICE_SECONDS;
}

bool play_check(Playground *play, bool succeeded, const ShoalError *error) {
    if (succeeded) {
        play->notice_is_error = false;
        return true;
    }
    // The lines of an edited scene are nowhere to be seen.
    const char *message = error->message;
    if (strncmp(message, EDITED_NAME ":", sizeof EDITED_NAME) == 0 && strstr(message, ": ")) {
        message = strstr(message, ": ") + 2;
    }
    if (!play->notice_is_error || strncmp(play->notice, message, sizeof play->notice - 1) != 0) {
        fprintf(stderr, "%s\n", message);
    }
    play_notify(play, "%s", message);
    play->notice_is_error = true;
    play->notice_seconds = 0;
    return false;
}

void play_select(Playground *play, uint32_t id) {
    play->has_selected = world_species_of(play_world(play), id) >= 0;
    play->selected = id;
    if (play->has_selected) {
        renderer_select(play->session.renderer, id);
    }
}

void play_let_go(Playground *play) {
    if (play->has_selected && play->rig.mode == CAMERA_CHASE) {
        play->rig = (CameraRig){0};
    }
    play->has_selected = false;
}

// After the session has got a new renderer.
static void take_over(Playground *play) {
    const Scene *scene = play_scene(play);
    play->pacer = (Pacer){.time_step = scene->world.time_step};
    play->monitor.next_step = 0;
    play->monitor.awaits_order = false;
    play->monitor.crowded_before = play_world(play)->totals.crowded;
    play->monitor.species =
        play->monitor.species < scene->species_count ? play->monitor.species : 0;
    if (play->has_selected) {
        play_select(play, play->selected);
    }
}

void play_ask(Playground *play, const Section *section, const void *field, const char *value) {
    play->edit.section = section;
    play->edit.key = section_key(section, field);
    play->edit.resets = !value;
    snprintf(play->edit.value, sizeof play->edit.value, "%s", value ? value : "");
}

static bool apply_edit(Playground *play) {
    PendingEdit *edit = &play->edit;
    uint32_t generation = play->session.generation;
    ShoalError error;
    Edit set = {EDIT_SET,
                {EDITED_NAME, 0},
                edit->section,
                edit->key,
                .text = edit->resets ? NULL : edit->value};
    bool done = play_check(play, session_edit(&play->session, set, &error), &error);
    edit->section = NULL;
    if (play->session.generation != generation) {
        take_over(play);
    }
    return done;
}

void play_apply_edit(Playground *play) {
    if (play->edit.section) {
        // The panel shows the scene's camera, so that is the one to see when it is changed.
        if (play->edit.section->kind == SECTION_CAMERA) {
            play->rig = (CameraRig){0};
        }
        apply_edit(play);
    }
}

static void suggest_save_path(Playground *play) {
    const char *source = play->session.source;
    const char *dot = strrchr(os_file_name(source), '.');
    int stem = (int)(dot ? (size_t)(dot - source) : strlen(source));
    *play->save_path = '\0';
    text_append(play->save_path, sizeof play->save_path, "%.*s-tuned.ini", stem, source);
    play->may_overwrite = play->has_saved = false;
}

void play_open(Playground *play, const char *name) {
    ShoalError error;
    if (!name || play_check(play, session_open(&play->session, name, &error), &error)) {
        play->rig = (CameraRig){0};
        play->monitor = (Monitor){0};
        play->has_selected = play->is_moving = false;
        memset(play->switched_off, 0, sizeof play->switched_off);
        suggest_save_path(play);
        take_over(play);
    }
}

void play_restart(Playground *play, bool new_seed) {
    const SceneWorld *world = &play_scene(play)->world;
    if (new_seed) {
        char seed[16];
        snprintf(seed, sizeof seed, "%u", world->seed + 1);
        play_ask(play, &world->section, &world->seed, seed);
        apply_edit(play);
    }
    ShoalError error;
    if (play_check(play, session_restart(&play->session, &error), &error)) {
        take_over(play);
        play_notify(play, "Restarted with seed %u", play_scene(play)->world.seed);
    }
}

void play_watch_file(Playground *play) {
    ShoalError error;
    if (session_file_changed(&play->session) &&
        play_check(play, session_reload(&play->session, &error), &error)) {
        take_over(play);
        play_notify(play, "Reloaded %s", play->session.source);
    }
}

// What the user has done to the camera becomes the scene's.
static void keep_camera(Playground *play) {
    const SceneCamera shown = play->rig.shown;
    const void *fields[] = {&shown.mode,     &shown.azimuth, &shown.elevation,
                            &shown.distance, &shown.zoom,    shown.position};
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        const Scene *scene = play_scene(play);
        const Key *key = section_key(&shown.section, fields[i]);
        char value[128];
        char own[128];
        value_format(key, fields[i], scene, value, sizeof value);
        value_format(key, (const char *)&scene->camera + key->offset, scene, own, sizeof own);
        if (i == 0 || strcmp(value, own) != 0) {
            play_ask(play, &scene->camera.section, (const char *)&scene->camera + key->offset,
                     value);
            apply_edit(play);
        }
    }
    play->rig = (CameraRig){0};
}

void play_save(Playground *play) {
    bool is_own = play->has_saved && strcmp(play->save_path, play->session.source) == 0;
    if (os_file_info(play->save_path).kind != FILE_ABSENT && !is_own && !play->may_overwrite) {
        play->may_overwrite = true;
        play_notify(play, "%s exists. Save again to replace it, comments and all.",
                    play->save_path);
        return;
    }
    if (rig_has_steered(&play->rig)) {
        keep_camera(play);
    }
    ShoalError error;
    play->may_overwrite = false;
    if (play_check(play, session_save(&play->session, play->save_path, &error), &error)) {
        play->has_saved = true;
        play_notify(play, "Saved %s. It reloads when it changes.", play->save_path);
    }
}
