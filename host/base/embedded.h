// Files compiled into the binary by cmake/embed.cmake.
#pragma once

#include <string.h>

typedef struct {
    const char *name;
    const char *text; // a 0 follows it
    size_t size;
} Embedded;

// Each list ends with a NULL name.
extern const Embedded embedded_scenes[];  // named without folder or extension: "school"
extern const Embedded embedded_shaders[]; // named by their path under glsl/: "sim/move.comp"

// Only in a build with a window.
extern const Embedded embedded_fonts[];   // its one typeface
extern const Embedded embedded_gallery[]; // JPEGs, named as their scenes

// The text of that name, or NULL.
static inline const char *embedded_find(const Embedded *list, const char *name) {
    while (list->name != NULL && strcmp(list->name, name) != 0) {
        list++;
    }
    return list->name != NULL ? list->text : NULL;
}
