#include "gl_spy.h"

#include <glad/gl.h>

#include <stdbool.h>
#include <stddef.h>

static Spied seen;
static bool has_polled; // a fence, since the last read

static void count_read(void) {
    seen.readbacks++;
    seen.waits += !has_polled;
    has_polled = false;
}

// Each row is a function's name, its result, parameters and arguments, and what a call counts as.
// clang-format off
#define SPIED_FUNCTIONS(ROW) \
    ROW(glClientWaitSync, GLenum, (GLsync a, GLbitfield b, GLuint64 c), (a, b, c), (seen.waits += c > 0, has_polled = true)) \
    ROW(glCreateProgram, GLuint, (void), (), seen.programs++) \
    ROW(glFinish, void, (void), (), (has_polled = false, count_read())) \
    ROW(glGetBufferSubData, void, (GLenum a, GLintptr b, GLsizeiptr c, void *d), (a, b, c, d), count_read()) \
    ROW(glMapBuffer, void *, (GLenum a, GLenum b), (a, b), count_read()) \
    ROW(glMapBufferRange, void *, (GLenum a, GLintptr b, GLsizeiptr c, GLbitfield d), (a, b, c, d), count_read()) \
    ROW(glReadPixels, void, (GLint a, GLint b, GLsizei c, GLsizei d, GLenum e, GLenum f, void *g), (a, b, c, d, e, f, g), count_read()) \
    ROW(glBufferData, void, (GLenum a, GLsizeiptr b, const void *c, GLenum d), (a, b, c, d), seen.allocations++) \
    ROW(glDispatchCompute, void, (GLuint x, GLuint y, GLuint z), (x, y, z), raise_to(&seen.max_groups, x)) \
    ROW(glBindBufferBase, void, (GLenum a, GLuint b, GLuint c), (a, b, c), raise_to(&seen.storage_bindings, a == GL_SHADER_STORAGE_BUFFER ? b + 1 : 0))
// clang-format on

static void raise_to(unsigned *most, unsigned value) {
    *most = value > *most ? value : *most;
}

#define DEFINE_SPY(name, result, parameters, arguments, count)                                     \
    static __typeof__(glad_##name) real_##name;                                                    \
    static result GLAD_API_PTR spy_##name parameters {                                             \
        count;                                                                                     \
        return real_##name arguments;                                                              \
    }
SPIED_FUNCTIONS(DEFINE_SPY)

void spy_begin(void) {
    seen = (Spied){0};
#define INSTALL(name, ...)                                                                         \
    real_##name = glad_##name;                                                                     \
    glad_##name = spy_##name;
    SPIED_FUNCTIONS(INSTALL)
}

Spied spy_end(void) {
#define REMOVE(name, ...) glad_##name = real_##name;
    SPIED_FUNCTIONS(REMOVE)
    return seen;
}

// The linker's --wrap sends Shoal's own calls here, and fixes these names.
// NOLINTBEGIN(bugprone-reserved-identifier)
#define WRAP(name, parameters, arguments)                                                          \
    void *__real_##name parameters;                                                                \
    void *__wrap_##name parameters {                                                               \
        seen.allocations++;                                                                        \
        return __real_##name arguments;                                                            \
    }
WRAP(malloc, (size_t size), (size))
WRAP(calloc, (size_t count, size_t size), (count, size))
WRAP(realloc, (void *old, size_t size), (old, size))
// NOLINTEND(bugprone-reserved-identifier)
