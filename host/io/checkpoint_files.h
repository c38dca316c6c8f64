// Between the held files of a checkpoint's scene and the sections whose data stands for them.
#ifndef SHOAL_IO_CHECKPOINT_FILES_H
#define SHOAL_IO_CHECKPOINT_FILES_H

#include "base/os/os.h"
#include "scene/files/resource.h"

// The folder that its files move with: for a link, that of the checkpoint itself.
void checkpoint_folder(const char *path, char folder[OS_PATH_SIZE]);

// The value of the section's key that names a file of this kind, or NULL.
const char *section_file_name(const Section *section, ResourceKind kind);

// Copies the section's mesh, skin, camera or points. An obstacle's mesh is still scaled.
bool resource_copy_section(Resource *file, const Section *section, ShoalError *error);

// Checkpoints before format 3 have no list of their files. This makes a held file for each key that
// has none, by comparing the section's data with what is on disk.
bool recover_resources(Scene *scene, const char *checkpoint, ShoalError *error);

// The same for the points of each path, whose files those checkpoints do not name.
bool recover_paths(Scene *scene, ShoalError *error);

#endif
