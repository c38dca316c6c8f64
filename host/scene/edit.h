// A change to a finished scene, in the scene's own terms.
#ifndef SHOAL_SCENE_EDIT_H
#define SHOAL_SCENE_EDIT_H

#include "scene/keys.h"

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

#endif
