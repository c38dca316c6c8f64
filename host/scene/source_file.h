// A file on disk that a scene's data came from: where it is, and whether it has changed since.
#ifndef SHOAL_SCENE_SOURCE_FILE_H
#define SHOAL_SCENE_SOURCE_FILE_H

#include "base/error.h"

#include <stdint.h>

typedef struct {
    char *path;  // absolute; empty if only its contents are known
    char *moved; // where it is if it has moved with its checkpoint; empty if that has not moved
    uint64_t size, hash; // of its contents when it was read; the size is 0 if it was not read
    int64_t modified;    // its time stamp when it last had those contents
    bool is_reported;    // whether the user has been told that it changed
} SourceFile;

// Copies both paths. Call source_file_free even after a failure.
bool source_file_create(SourceFile *source, const char *path, const char *moved, ShoalError *error);
void source_file_free(SourceFile *source);

// The more likely of its two paths.
const char *source_file_location(const SourceFile *source);

// Takes the size and hash that it has now.
void source_file_measure(SourceFile *source);

// False for one that is gone or was not read.
bool source_file_has_changed(SourceFile *source);

// Rejects an output that would replace it at either path, or replace its contents if those alone
// are known.
bool source_file_check_output(const SourceFile *source, const char *path, Location where,
                              ShoalError *error);

#endif
