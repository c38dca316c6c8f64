// Stands in for egl.c in a build without OpenGL.
#include "base/os/context.h"

int os_context_count(void) {
    return 0;
}

OsContext *os_context_open(int device, bool debug, ShoalError *error) {
    (void)device, (void)debug;
    error_fail(error, NO_OPENGL);
    return NULL;
}

void os_context_close(OsContext *context) {
    (void)context;
}

ShoalGlFunction os_context_function(const char *name) {
    (void)name;
    return NULL;
}

SavedContext os_context_save(void) {
    return (SavedContext){0};
}

bool os_context_use(OsContext *context, ShoalError *error) {
    (void)context;
    return FAIL(error, NO_OPENGL);
}

void os_context_restore(SavedContext saved) {
    (void)saved;
}
