// Paths of files that need not exist yet, and lists of paths.
#pragma once

#include "base/error.h"
#include "base/os/os.h"

// Makes a path absolute. Links are resolved only where a `.` or `..` follows them.
void path_absolute(const char *path, char absolute[OS_PATH_SIZE]);

// The folder that a file is in or would be in: absolute, with links followed and a / at its end.
void path_folder(const char *path, char folder[OS_PATH_SIZE]);

// The relative path from `folder`, a result of path_folder, to an absolute path. It is empty if
// they are on different drives.
void path_relative(const char *folder, const char *path, char relative[OS_PATH_SIZE]);

// Copies `pattern`, with `number` in place of its %d or %04d. Returns whether it had one. A %d that
// runs on into a word, as in "50%done", is part of the name.
bool path_with_number(const char *pattern, uint32_t number, char path[OS_PATH_SIZE]);

// Whether two paths lead to one file that exists.
bool path_is_same_file(const char *a, const char *b);

// Whether two paths lead to the same file, or would if it existed.
bool path_is_same_place(const char *a, const char *b);

// `extension` has its dot. Letter case is ignored.
bool path_has_extension(const char *path, const char *extension);

// Start from a zeroed one.
typedef struct {
    char **paths;
    size_t count;
} PathList;

// The files that another file names.
typedef struct {
    PathList read, unread;
} NamedFiles;

// Makes the path absolute, since the working folder may change.
bool path_list_add(PathList *list, const char *path, ShoalError *error);
bool path_list_add_all(PathList *list, const PathList *other, ShoalError *error);
void path_list_free(PathList *list);
