// Timed keys: KEY@SECONDS = VALUE.
#ifndef SHOAL_SCENE_TIMELINE_H
#define SHOAL_SCENE_TIMELINE_H

#include "scene/keys.h"

// A relative one. 600 steps of 1/60 s must reach 10 s, however the product rounds.
#define TIME_SLACK 1e-12

#define LATEST_KEYFRAME 1e9 // s

// One key's value at one time. A finalized scene's keyframes are sorted by field and then by time,
// and each field's first is at time 0.
struct Keyframe {
    size_t offset; // of the field in the Scene
    const Key *key;
    double time;
    Location where;
    size_t order; // of arrival
    bool replaces;
    char *names; // a list as written, until every species is known
    union {
        double numbers[3];
        uint32_t choice;
        bool on;
        SpeciesSet set;
    } value;
    bool is_default; // not the user's: a default that follows another key, and changes at once
    bool is_smooth;  // whether the way to the next is a cubic
    double slope[3]; // of that, for each number, a second
};

// Adds a keyframe with no value yet. With `replaces`, it may take the place of one at the same
// time.
Keyframe *timeline_add(Scene *scene, Section *section, const Key *key, double time, Location where,
                       bool replaces, ShoalError *error);

// For a number that the user has not set, once the keyframes are sorted: from the time of `cause`,
// its default is `value`.
bool timeline_add_default(Scene *scene, Section *section, const Key *key, const Keyframe *cause,
                          double value, ShoalError *error);

// Turns names into sets, stores those of time 0 in their fields, and sorts the rest.
bool timeline_sort(Scene *scene, ShoalError *error);

// Gives each timed field a keyframe at time 0, from what it holds now.
bool timeline_anchor(Scene *scene, ShoalError *error);

typedef struct {
    const Keyframe *first;
    size_t count; // 0 for a field that never changes
} Track;

// The keyframes that the user gave `field`, which is a member of `scene`.
Track scene_track(const Scene *scene, const void *field);

// Those, or else the keyframes of its default.
Track scene_values(const Scene *scene, const void *field);

// The most that any number changes in a second on the way to this keyframe, from the one before.
double keyframe_max_speed(const Keyframe *to);

// Leaves `value` as it is if the track is empty.
void track_seek(Track track, double time, void *value);

// From now on `field` keeps the value that it has.
void timeline_remove(Scene *scene, const void *field);

// Whether the user set `field` at any time. It is a member of the struct that `section` heads.
bool scene_sets(const Scene *scene, const Section *section, const void *field);

// Over all time: a number's largest value, a list's union, and whether a choice is ever made.
double scene_max(const Scene *scene, const double *field);
SpeciesSet scene_union(const Scene *scene, const SpeciesSet *field);
bool scene_ever(const Scene *scene, const uint32_t *field, uint32_t choice);

// The integral of a number over `duration` seconds from `start` on. It must not be a smooth one.
double scene_integral(const Scene *scene, const double *field, double start, double duration);

// Whether a species' fish enter over time, and not all at once. `scene` may be a draft.
bool species_emits(const Scene *scene, const SceneSpecies *species);

// Whether a species' center means anything after the start: it is driven, emits or respawns.
bool species_can_move(const Scene *scene, const SceneSpecies *species);

// Sets every timed field to its value at `time`.
void scene_seek(Scene *scene, double time);

// A scene at the start and at the end of one step.
typedef struct {
    const Scene *scene;
    uint32_t step;
    Scene now, next;
} Moment;

// For free(). It borrows the scene.
Moment *moment_create(const Scene *scene, uint32_t step, ShoalError *error);

// Returns whether something in the scene was moved since the last time.
bool moment_seek(Moment *moment, uint32_t step);

#endif
