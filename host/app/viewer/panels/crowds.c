// What the window does when a step is refused, because a crowd is past the limit of work.
#include "app/viewer/playground.h"

bool play_pause_if_refused(Playground *play, const ShoalError *error) {
    if (!handle_was_refused(play->session.world)) {
        return false;
    }
    fprintf(stderr, "shoal: %s\n", error->message);
    snprintf(play->refusal, sizeof play->refusal, "Paused: %.480s.", error->message);
    play->paused = true;
    play->session.is_seeking = false;
    return true;
}

void show_refusal(Playground *play) {
    const SceneWorld *world = &play_scene(play)->world;
    if (!play_world(play)->was_refused || world->crowds != CROWDS_EXACT) {
        *play->refusal = '\0';
    }
    if (!*play->refusal) {
        return;
    }
    ui_begin_box("refusal", play->picture, (UiPoint){0.5F, 0.5F}, true);
    ui_text(UI_WARNING, "%s", play->refusal);
    ui_text(UI_FAINT,
            "With a sample, a step stays quick, but fish in a crowd miss some neighbors.");
    if (ui_button("Set crowds = sample and go on", ICON_NONE, UI_PRIMARY)) {
        play_set(play, &world->section, section_key(&world->section, &world->crowds), "sample",
                 COMMIT_FINAL);
        play->paused = false;
    }
    ui_same_line();
    if (ui_button("Close##refusal", ICON_NONE, UI_NORMAL)) {
        *play->refusal = '\0';
    }
    ui_end();
}
