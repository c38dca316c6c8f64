#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void error_fail(ShoalError *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    error->status = SHOAL_FAILURE;
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
}

void error_reject(ShoalError *error, Location where, const char *format, ...) {
    error->status = SHOAL_BAD_INPUT;
    if (where.line > 0) {
        snprintf(error->message, sizeof error->message, "%s:%ld: ", where.file, where.line);
    } else {
        snprintf(error->message, sizeof error->message, "%s: ", where.file);
    }
    size_t used = strlen(error->message);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message + used, sizeof error->message - used, format, arguments);
    va_end(arguments);
}

void warn_at(WarningHandler on_warning, Location where, const char *format, ...) {
    char message[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    if (on_warning.callback) {
        on_warning.callback(on_warning.user, where, message);
    }
}

static void *check_memory(void *memory, size_t count, size_t size, ShoalError *error) {
    if (!memory) {
        error_fail(error, "out of memory: %.0f MiB more were needed",
                   (double)count * (double)size / (1 << 20));
    }
    return memory;
}

void *allocate(size_t count, size_t size, ShoalError *error) {
    return check_memory(calloc(count ? count : 1, size), count, size, error);
}

char *copy_text(const char *text, ShoalError *error) {
    return check_memory(strdup(text), strlen(text), 1, error);
}

// The capacity is the count rounded up to a power of two, so the array is full at each such power.
void *grow_array(void *array, size_t count, size_t size, ShoalError *error) {
    size_t room = count ? 2 * count : 1;
    return count & (count - 1) ? array
                               : check_memory(realloc(array, room * size), room, size, error);
}

void *resize_array(void *array, size_t count, size_t size, bool *ok) {
    void *resized = realloc(array, (count ? count : 1) * size);
    *ok &= resized != NULL;
    return resized ? resized : array;
}
