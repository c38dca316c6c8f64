// Errors, warnings, assertions and checked allocation. FAIL and REJECT fill a ShoalError and
// evaluate to false, so that a caller can `return FAIL(...)`. REJECT is for bad input.
#pragma once

#include <shoal/shoal.h>

#include <stdbool.h>
#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

// -1, 0 or 1, for the comparisons of qsort and bsearch.
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

static inline int compare_doubles(const void *a, const void *b) {
    return COMPARE(*(const double *)a, *(const double *)b);
}

// MinGW's plain `printf` is Microsoft's old one, which lacks %zu.
#if defined(__MINGW32__) && !defined(__clang__)
#define PRINTF_LIKE(text, values) __attribute__((format(gnu_printf, text, values)))
#else
#define PRINTF_LIKE(text, values) __attribute__((format(printf, text, values)))
#endif

// States an invariant. Builds with SHOAL_TESTS abort if it is false, and others do not evaluate it.
// Never assert something that bad input can violate: reject the input.
#ifdef SHOAL_ASSERTS
#undef NDEBUG
#include <assert.h>
#define ASSERT(condition) assert(condition)
#else
#define ASSERT(condition) ((void)sizeof(!(condition)))
#endif

typedef ShoalLocation Location; // where some input came from; `file` is borrowed

// A "NAME.KEY=VALUE" from outside a scene's file.
typedef struct {
    const char *text;
    Location where;
} Override;

PRINTF_LIKE(2, 3) void error_fail(ShoalError *error, const char *format, ...);
PRINTF_LIKE(3, 4) void error_reject(ShoalError *error, Location where, const char *format, ...);

#define FAIL(error, ...) (error_fail(error, __VA_ARGS__), false)
#define REJECT(error, where, ...) (error_reject(error, where, __VA_ARGS__), false)

// Receives warnings about input that is valid, but probably not what was meant. `callback` may be
// NULL.
typedef struct {
    void (*callback)(void *user, Location where, const char *message);
    void *user;
} WarningHandler;

PRINTF_LIKE(3, 4) void warn_at(WarningHandler on_warning, Location where, const char *format, ...);

// Zeroed memory for free(), or NULL and an error. A count of 0 succeeds.
void *allocate(size_t count, size_t size, ShoalError *error);

// A copy for free(), or NULL and an error.
char *copy_text(const char *text, ShoalError *error);

// As realloc, but a failure clears `*ok` and returns the old array unchanged.
void *resize_array(void *array, size_t count, size_t size, bool *ok);

// Makes room for one more item in an array that only this function has allocated. A failure returns
// NULL and leaves the array unchanged.
void *grow_array(void *array, size_t count, size_t size, ShoalError *error);
