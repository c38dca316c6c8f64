#include "base/path.h"

#include "base/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

// Follows the links in the first `length` bytes, which name a folder and end with a separator, and
// adds the rest. False if there is no such folder.
static bool resolve_start(const char *path, size_t length, char resolved[OS_PATH_SIZE]) {
    char start[OS_PATH_SIZE];
    snprintf(start, sizeof start, "%.*s.", (int)length, path);
    if (!os_full_path(start, resolved)) {
        return false;
    }
    bool is_root = resolved[strlen(resolved) - 1] == '/';
    text_append(resolved, OS_PATH_SIZE, "%s%s", is_root ? "" : "/", path + length);
    return true;
}

// The length of the folder that holds the folder which the first `length` bytes name.
static size_t parent_length(const char *path, size_t length) {
    char start[OS_PATH_SIZE];
    snprintf(start, sizeof start, "%.*s", (int)length - 1, path);
    return (size_t)(os_file_name(start) - start);
}

static size_t folder_length(const char *path) {
    return (size_t)(os_file_name(path) - path);
}

static void make_absolute(const char *path, char absolute[OS_PATH_SIZE]) {
    for (size_t length = folder_length(path); length > 0;) {
        size_t parent = parent_length(path, length);
        size_t dots = strspn(path + parent, ".");
        if (dots > 0 && parent + dots + 1 == length && resolve_start(path, length, absolute)) {
            return;
        }
        length = parent;
    }
    if (os_is_absolute(path) || !resolve_start(path, 0, absolute)) {
        snprintf(absolute, OS_PATH_SIZE, "%s", path);
    }
}

void path_absolute(const char *path, char absolute[OS_PATH_SIZE]) {
    make_absolute(path, absolute);
    // Paths are compared as text, so on Windows a backslash becomes a slash.
    bool backslash_separates = folder_length("\\") > 0;
    for (char *at = absolute; backslash_separates && (at = strchr(at, '\\'));) {
        *at = '/';
    }
}

void path_folder(const char *path, char folder[OS_PATH_SIZE]) {
    char absolute[OS_PATH_SIZE];
    path_absolute(path, absolute);
    size_t length = folder_length(absolute);
    absolute[length] = '\0';
    while (length > 0 && !resolve_start(absolute, length, folder)) {
        length = parent_length(absolute, length);
    }
    if (length == 0) {
        memcpy(folder, absolute, strlen(absolute) + 1);
    }
}

void path_relative(const char *folder, const char *path, char relative[OS_PATH_SIZE]) {
    // A link within the folder moves with it, so it is not followed.
    if (strncmp(path, folder, strlen(folder)) == 0) {
        snprintf(relative, OS_PATH_SIZE, "%s", path + strlen(folder));
        return;
    }
    char own[OS_PATH_SIZE];
    path_folder(path, own);
    size_t shared = 0;
    for (size_t i = 0; own[i] && own[i] == folder[i]; i++) {
        shared = own[i] == '/' ? i + 1 : shared;
    }
    *relative = '\0';
    if (shared > 0) {
        for (const char *at = folder + shared; (at = strchr(at, '/')); at++) {
            text_append(relative, OS_PATH_SIZE, "../");
        }
        text_append(relative, OS_PATH_SIZE, "%s%s", own + shared, os_file_name(path));
    }
}

bool path_with_number(const char *pattern, uint32_t number, char path[OS_PATH_SIZE]) {
    for (const char *mark = strchr(pattern, '%'); mark; mark = strchr(mark + 1, '%')) {
        size_t digits = strspn(mark + 1, "0123456789");
        const unsigned char *letter = (const unsigned char *)mark + 1 + digits;
        if (digits <= 2 && *letter == 'd' &&
            (mark[1] == '0' || !isalpha(letter[1]) || !isalpha(letter[2]))) {
            snprintf(path, OS_PATH_SIZE, "%.*s%0*u%s", (int)(mark - pattern), pattern,
                     (int)strtol(mark + 1, NULL, 10), number, mark + digits + 2);
            return true;
        }
    }
    snprintf(path, OS_PATH_SIZE, "%s", pattern);
    return false;
}

bool path_is_same_file(const char *a, const char *b) {
    FileInfo first = os_file_info(a);
    FileInfo second = os_file_info(b);
    return first.kind != FILE_ABSENT && first.kind == second.kind &&
           first.volume == second.volume && first.index == second.index;
}

bool path_has_extension(const char *path, const char *extension) {
    const char *dot = strrchr(path, '.');
    return dot && text_same(dot, extension);
}

bool path_is_same_place(const char *a, const char *b) {
    if (os_file_info(a).kind != FILE_ABSENT) {
        return path_is_same_file(a, b);
    }
    if (strcmp(os_file_name(a), os_file_name(b)) != 0) {
        return false;
    }
    char folders[2][OS_PATH_SIZE];
    path_folder(a, folders[0]);
    path_folder(b, folders[1]);
    return strcmp(folders[0], folders[1]) == 0;
}

bool path_list_add(PathList *list, const char *path, ShoalError *error) {
    char absolute[OS_PATH_SIZE];
    path_absolute(path, absolute);
    char **paths = grow_array(list->paths, list->count, sizeof *paths, error);
    list->paths = paths ? paths : list->paths;
    char *copy = paths ? copy_text(absolute, error) : NULL;
    if (copy) {
        paths[list->count++] = copy;
    }
    return copy != NULL;
}

bool path_list_add_all(PathList *list, const PathList *other, ShoalError *error) {
    bool ok = true;
    for (size_t i = 0; ok && i < other->count; i++) {
        ok = path_list_add(list, other->paths[i], error);
    }
    return ok;
}

void path_list_free(PathList *list) {
    for (size_t i = 0; i < list->count; i++) {
        free(list->paths[i]);
    }
    free(list->paths);
    *list = (PathList){0};
}
