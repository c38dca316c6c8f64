#include "base/path_list.h"

#include <stdlib.h>
#include <string.h>

bool path_list_add(PathList *list, const char *path, ShoalError *error) {
    if (!list) {
        return true;
    }
    char **paths = grow_array(list->paths, list->count, sizeof *paths, error);
    list->paths = paths ? paths : list->paths;
    char *copy = paths ? allocate(strlen(path) + 1, 1, error) : NULL;
    if (copy) {
        paths[list->count++] = memcpy(copy, path, strlen(path) + 1);
    }
    return copy != NULL;
}

void path_list_free(PathList *list) {
    for (size_t i = 0; i < list->count; i++) {
        free(list->paths[i]);
    }
    free(list->paths);
    *list = (PathList){0};
}
