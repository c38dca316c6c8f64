// The files that a scene holds, and which of them each key names.
#ifndef SHOAL_SCENE_HELD_H
#define SHOAL_SCENE_HELD_H

#include "scene/held_file.h"

struct HeldEntry {
    HeldFile *file;
    char *name; // the value of a key that names it, or NULL if it was only inherited
};

// Adds a reference to the file. `name` may be NULL.
bool scene_hold(Scene *scene, HeldFile *file, const char *name, ShoalError *error);
void scene_release_files(Scene *scene);

// For a scene that is not yet finalized: takes the files that `earlier` uses.
bool scene_inherit_files(Scene *scene, const Scene *earlier, ShoalError *error);

// The file that a key names. It is read only if the scene does not hold it yet.
const HeldFile *scene_open_file(Scene *scene, HeldRequest request, ShoalError *error);

// The same for a path's `file`, whose points it fills in.
bool scene_open_path(Scene *scene, ScenePath *path, ShoalError *error);

// What was opened under this name, or NULL. HELD_KINDS stands for any kind.
HeldFile *scene_held_file(const Scene *scene, HeldKind kind, const char *name);

// Whether the scene uses an entry's file, and this is the first entry that says so.
bool scene_uses_entry(const Scene *scene, size_t index);

// For a scene that is not yet finalized: lets go of a file that has changed, so that it is read
// again.
void scene_forget_if_changed(Scene *scene, const char *name);

// Keeps outputs from replacing a file that the scene does not hold, or any that it names.
bool scene_spare_file(Scene *scene, HeldKind kind, const char *name, ShoalError *error);

// Warns once of each file in use that is no longer as it was read.
bool scene_report_changes(Scene *scene, Warner warner, ShoalError *error);

// Rejects an output that would overwrite a held file, or one that such a file names.
bool scene_spare_held_files(const Scene *scene, const char *path, Location where,
                            ShoalError *error);

#endif
