// A change to a finished scene, in the scene's own terms.
#ifndef SHOAL_SCENE_EDIT_EDIT_H
#define SHOAL_SCENE_EDIT_EDIT_H

#include "scene/keys.h"
#include "scene/scene.h"

typedef enum { EDIT_SET, EDIT_ADD, EDIT_REMOVE, EDIT_MOVE } EditKind;

typedef struct {
    EditKind kind;
    Location where;         // where it came from
    const Section *section; // of the scene that is edited; none for EDIT_ADD

    // EDIT_SET gives a key this value for all time, or the default for NULL. With a `time`, it adds
    // a keyframe instead. EDIT_ADD takes sections as a file has them.
    const Key *key;
    char *time;
    const char *text;

    // EDIT_MOVE: see shoal_move. With `jumps`, nothing travels.
    const double *center, *rotation;
    bool jumps;
} Edit;

// What stands for the file of an edited scene.
#define EDITED_NAME "the scene"

// A new scene, as if its file had been written with the edit: any edit but a move, or NULL for a
// copy. Keys that the edit rules out are left out. It needs scene_bake.
Scene *scene_edited(const Scene *scene, const Edit *edit, ShoalError *error);

// Whether a key of the edited section cannot stand beside the one that is set.
bool edit_rules_out(const Edit *edit, const Key *key);

// Nothing else in a scene follows from a move, so it is made in place, for the step that is to
// come. After a failure the scene is as it was.
bool scene_move(Scene *scene, const Edit *edit, uint32_t step, ShoalError *error);

// Once that step has been taken.
void scene_end_moves(Scene *scene);

// How one finished scene differs from another.

typedef struct {
    bool species; // in number, in name, or in a key that cannot be timed
    bool scenery; // the same of any other section
    bool run;     // in anything that may move a fish, or change which the camera follows
    int renamed;  // a species that differs only in its name, or -1
} SceneDifference;

SceneDifference scene_compare(const Scene *a, const Scene *b);

// The same scene with more fish or fewer, at the same density.

// A new scene with `count` fish in all, which needs scene_bake. It takes `scene`, and frees it.
// `where` is where the count was asked for.
Scene *scene_scaled(Scene *scene, uint32_t count, Location where, ShoalError *error);

// The fewest that it can have: every driven fish, and one of each other species.
uint32_t scene_fewest_fish(const Scene *scene);

#endif
