// What is on disk for recovery.c: the recovery files, and an index of them in the state folder, by
// which a window finds those that are not beside its own scene.
#ifndef SHOAL_APP_VIEWER_RECOVERY_FILE_H
#define SHOAL_APP_VIEWER_RECOVERY_FILE_H

#include "base/output.h"
#include "scene/edit/document.h"

// Writes a scene's text and the last line. `original` is a hash of the file that was edited.
void recovery_file_write(FILE *file, const char *text, const char *source, uint64_t original);

// The text and the hash again. False unless the file is as that wrote it, for a source of that
// name.
bool recovery_file_read(const char *path, const char *source, Document *document,
                        uint64_t *original);

// Also from the index.
void recovery_file_remove(const char *path);

// `path` is in full. A failure costs only the offer at the start of another scene.
void recovery_index_add(const char *path, const char *source);

// Drops the entries whose files are gone.
typedef void RecoveryVisitor(void *user, const char *path, const char *source);
void recovery_index_list(RecoveryVisitor *visit, void *user);

#endif
