// Text files compiled into the binary by cmake/embed.cmake.
#ifndef SHOAL_BASE_EMBEDDED_H
#define SHOAL_BASE_EMBEDDED_H

typedef struct {
    const char *name;
    const char *text;
} Embedded;

// Each list ends with a NULL name.
extern const Embedded embedded_scenes[];  // named without folder or extension: "school"
extern const Embedded embedded_shaders[]; // named by their path under glsl/: "sim/move.comp"

// The text of that name, or NULL.
const char *embedded_find(const Embedded *list, const char *name);

#endif
