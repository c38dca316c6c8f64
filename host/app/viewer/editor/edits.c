// Changing the values of keys, now or at a time, and taking changes back.
#include "app/viewer/playground.h"

#include "scene/keys.h"
#include "scene/timeline.h"

#include <stdarg.h>
#include <string.h>

static const double VIEW_GRAIN = 1e-4; // m or degrees, to which a view is written

Document *play_draft(Playground *play, CommitKind kind, const char *label, ...) {
    PendingEdit *edit = &play->edit;
    if (!edit->exists) {
        *edit = (PendingEdit){true, session_draft(&play->session), .kind = kind};
    }
    edit->kind = kind == COMMIT_FINAL ? kind : edit->kind;
    va_list arguments;
    va_start(arguments, label);
    vsnprintf(edit->label, sizeof edit->label, label, arguments);
    va_end(arguments);
    return &edit->draft;
}

// A drag or a number that is half typed may pass through what is wrong, so only its end is judged.
void play_commit(Playground *play) {
    PendingEdit *edit = &play->edit;
    Session *session = &play->session;
    if (!edit->exists || edit->waits > 0) {
        return;
    }
    edit->exists = false;
    bool was_seeking = session->is_seeking;
    double time = session_time(session);
    ShoalError error;
    bool done = session_commit(session, edit->draft, edit->label, edit->kind, &error);
    if (edit->kind == COMMIT_FINAL && play_check(play, done, &error)) {
        play->notice_seconds = 0;
        if (*edit->selects) {
            play_select(play, edit->selects);
        }
        // With no run yet to keep, a new start costs nothing, and shows where the fish begin.
        bool is_at_start = play_world(play)->step == 0 && play->paused;
        if (!session->is_exact && (was_seeking || is_at_start)) {
            play->timeline.wants_seek = true;
            play->timeline.seek_time = time;
        }
    }
    play_take_over(play);
}

void play_undo(Playground *play, int count) {
    int way = count > 0 ? -1 : 1;
    for (; count != 0; count += way) {
        const char *label = history_label(&play->session.history, way);
        ShoalError error;
        if (!label) {
            play_notify(play, "There is nothing to %s", way < 0 ? "undo" : "redo");
            break;
        }
        if (!play_check(play, session_undo(&play->session, way, &error), &error)) {
            break;
        }
        play_notify(play, "%s %s", way < 0 ? "Undid" : "Redid", label);
    }
    play_take_over(play);
}

static bool find_present_key(const Playground *play, const Section *section, const Key *key,
                             double *time) {
    size_t count = 0;
    const TimedKey *keys = session_track(&play->session, section, key, &count);
    double now = session_time(&play->session);
    double least = play_scene(play)->world.time_step * (0.5 + 1e-6);
    bool found = count > 0 && now < least;
    *time = 0;
    for (size_t i = 0; i < count; i++) {
        if (fabs(keys[i].time - now) < least) {
            least = fabs(keys[i].time - now);
            *time = keys[i].time;
            found = true;
        }
    }
    return found;
}

// A new one is rounded down, so that a word or a list has switched by now.
double play_key_time(const Playground *play, const Section *section, const Key *key) {
    double time = 0;
    double parts = play_scene(play)->world.time_step > 0.002 ? 1e3 : 1e5; // of a second
    return find_present_key(play, section, key, &time)
               ? time
               : fmax(floor(session_time(&play->session) * parts + 1e-6), 0) / parts;
}

UiKeyState play_key_state(const Playground *play, const Section *section, const Key *key) {
    size_t count = 0;
    double time = 0;
    if (!session_track(&play->session, section, key, &count)) {
        return UI_UNTIMED;
    }
    return find_present_key(play, section, key, &time) ? UI_KEYED : UI_TIMED;
}

// Time stops, or each frame of a drag would leave a key.
static void write_key(Playground *play, Document *draft, const Section *section, const Key *key,
                      const char *value) {
    double time = play_key_time(play, section, key);
    if (time > 0 && !scene_sets(play_scene(play), section, (const char *)section + key->offset)) {
        document_choose(draft, section, key, UNTIMED, value);
    }
    document_choose(draft, section, key, time, value);
    play->paused = true;
}

void play_set(Playground *play, const Section *section, const Key *key, const char *value,
              CommitKind kind) {
    Document *draft = play_draft(play, kind, "the change of %s.%s", section->name, key->name);
    if (!value) {
        document_unset(draft, section, key, ALL_TIMES);
    } else if (play_key_state(play, section, key) == UI_UNTIMED) {
        document_choose(draft, section, key, UNTIMED, value);
    } else {
        write_key(play, draft, section, key, value);
    }
    // The panel shows the scene's camera, so that is the one to see when it is changed.
    if (section->kind == SECTION_CAMERA) {
        play->rig = (CameraRig){0};
    }
}

void play_set_key(Playground *play, const Section *section, const Key *key, const char *value) {
    write_key(play, play_draft(play, COMMIT_FINAL, "the key of %s.%s", section->name, key->name),
              section, key, value);
}

static void format_at(const Playground *play, const Section *section, const Key *key, double time,
                      char text[VALUE_TEXT_SIZE]) {
    const void *field = (const char *)section + key->offset;
    Track track = scene_track(play_scene(play), field);
    Keyframe at;
    memcpy(&at.value, field, value_size(key));
    track_seek(track, time, &at.value);
    for (size_t i = 0; i < value_numbers(key); i++) {
        at.value.numbers[i] = round_to_digits(at.value.numbers[i], 6);
    }
    value_format(key, time > 0 && track.count ? &at.value : field, play_scene(play), text,
                 VALUE_TEXT_SIZE);
}

void play_toggle_key(Playground *play, const Section *section, const Key *key) {
    double time = play_key_time(play, section, key);
    if (play_key_state(play, section, key) == UI_KEYED) {
        play_remove_key(play, section, key, time);
        return;
    }
    char value[VALUE_TEXT_SIZE];
    format_at(play, section, key, time, value);
    play_set_key(play, section, key, value);
}

void play_remove_key(Playground *play, const Section *section, const Key *key, double time) {
    if (time == 0 && scene_track(play_scene(play), (const char *)section + key->offset).count) {
        play_notify(play, "%s needs a value at 0 s for as long as it has later ones", key->name);
        return;
    }
    Document *draft =
        play_draft(play, COMMIT_FINAL, "the removal of %s.%s@%g", section->name, key->name, time);
    if (time > 0) {
        document_unset(draft, section, key, time);
    } else {
        document_retime(draft, section, key, 0, UNTIMED);
    }
}

// The value at 0 stays too, and so is held until its new time.
void play_move_key(Playground *play, const Section *section, const Key *key, double from,
                   double to) {
    size_t count = 0;
    const TimedKey *keys = session_track(&play->session, section, key, &count);
    for (size_t i = 0; i < count; i++) {
        if (to == 0 || keys[i].time == to) {
            play_notify(play, "%s already has a value at %g s", key->name, to);
            return;
        }
    }
    Document *draft =
        play_draft(play, COMMIT_FINAL, "the move of %s.%s@%g", section->name, key->name, from);
    if (from > 0) {
        document_retime(draft, section, key, from, to);
    } else {
        char value[VALUE_TEXT_SIZE];
        format_at(play, section, key, 0, value);
        document_set(draft, section, key, to, value);
    }
}

// A free camera is kept as a path, whose keys are a place and what it looks at. So is a pan, for
// which a scene has no key.
static size_t describe_view(const Playground *play, SceneCamera *camera, const void *fields[4]) {
    *camera = play->rig.shown;
    bool is_panned = (play->rig.pan[0] != 0 || play->rig.pan[1] != 0) && !play->view.is_flat;
    fields[0] = &camera->mode;
    if (camera->mode != CAMERA_FREE && camera->mode != CAMERA_PATH && !is_panned) {
        fields[1] = &camera->azimuth;
        fields[2] = &camera->elevation;
        fields[3] = &camera->zoom;
        return 4;
    }
    Point eye = point_of_float3(play->view.place);
    double range = play->rig.range > 0 ? play->rig.range : (double)play->view.focus_distance;
    Point target = point_along(eye, point_of_float3(play->view.forward), range);
    camera->mode = CAMERA_PATH;
    memcpy(camera->position, eye.at, sizeof eye);
    memcpy(camera->look_at, target.at, sizeof target);
    fields[1] = camera->position;
    fields[2] = camera->look_at;
    return 3;
}

void play_keep_view(Playground *play, bool keys) {
    const SceneCamera *own = &play_scene(play)->camera;
    SceneCamera camera;
    const void *fields[4];
    size_t count = play->has_view ? describe_view(play, &camera, fields) : 0;
    for (size_t i = 0; i < count; i++) {
        const Key *key = section_key(&camera.section, fields[i]);
        for (size_t j = 0; j < value_numbers(key); j++) {
            ((double *)fields[i])[j] = round_to_grain(((const double *)fields[i])[j], VIEW_GRAIN);
        }
        char value[128];
        value_format(key, fields[i], play_scene(play), value, sizeof value);
        if (keys && i > 0) {
            play_set_key(play, &own->section, key, value);
        } else if (i > 0 || camera.mode != own->mode ||
                   scene_track(play_scene(play), &own->mode).count) {
            play_set(play, &own->section, key, value, COMMIT_FINAL);
        }
    }
    play_draft(play, COMMIT_FINAL, "the change of view");
    play->rig = (CameraRig){0};
}
