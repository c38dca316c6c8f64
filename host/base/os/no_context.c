// Stands in for egl.c in a build without OpenGL.
#include "base/os/context.h"

int os_context_count(void) {
    return 0;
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
