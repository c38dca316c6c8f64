// An OpenGL context with no window or display.
#pragma once

#include "base/error.h"

#define NO_OPENGL "this build of Shoal has no OpenGL"

typedef struct OsContext OsContext;

// How many devices there are. Some may be too old, or may not open at all.
int os_context_count(void);

// Opens a context and makes it current. It has OpenGL 4.3, or an older version if the device lacks
// that.
OsContext *os_context_open(int device, bool debug, ShoalError *error);
void os_context_close(OsContext *context); // may be NULL

ShoalGlFunction os_context_function(const char *name);

// A graphics adapter as the operating system knows it.
typedef struct {
    char name[256];
    uint64_t luid; // its locally unique identifier
    uint64_t dedicated_bytes;
    bool shares_memory; // whether `dedicated_bytes` is a part of the host's memory
} OsAdapter;

enum { MAX_ADAPTERS = 16 };

// Returns the number of adapters. Only Windows lists any.
size_t os_list_adapters(OsAdapter adapters[MAX_ADAPTERS]);

// The thread's current context, if it has one, saved for os_context_restore.
typedef struct {
    void *display, *draw, *read, *context;
    unsigned api; // 0 if there is nothing to restore
} SavedContext;

SavedContext os_context_save(void);
bool os_context_use(OsContext *context, ShoalError *error);
void os_context_restore(SavedContext saved);
