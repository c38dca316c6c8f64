// The files that a run reads, so that it writes over none of them.
#ifndef SHOAL_BASE_PATH_LIST_H
#define SHOAL_BASE_PATH_LIST_H

#include "base/error.h"

// Start from a zeroed one.
typedef struct {
    char **paths;
    size_t count;
} PathList;

// Does nothing if `list` is NULL.
bool path_list_add(PathList *list, const char *path, ShoalError *error);
void path_list_free(PathList *list);

#endif
