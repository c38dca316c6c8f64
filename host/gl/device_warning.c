// Saying what was given up on a device.
#include "gl/device.h"

#include "base/hash.h"
#include "base/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

bool gl_is_rejection(const ShoalError *error) {
    return error->status == SHOAL_FAILURE &&
           strncmp(error->message, SHADER_REJECTED, strlen(SHADER_REJECTED)) == 0;
}

static bool is_new(GlDevice *device, const char *text) {
    uint64_t hash = hash_text(HASH_START, text) | 1;
    uint64_t *slot = device->warnings;
    while (slot < device->warnings + MAX_DEVICE_WARNINGS - 1 && *slot && *slot != hash) {
        slot++;
    }
    bool is_known = *slot == hash;
    *slot = hash;
    return !is_known;
}

void gl_device_warn(GlDevice *device, const ShoalError *cause, const char *format, ...) {
    char text[sizeof device->latest_warning];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    if (!is_new(device, text)) {
        return;
    }
    if (cause) {
        // The driver's log follows the first line, and its own first line says the most.
        int length = (int)strcspn(cause->message, "\n");
        const char *log = cause->message + length + (cause->message[length] != '\0');
        text_append(text, sizeof text, ", because %.*s %.*s", length, cause->message,
                    (int)strcspn(log, "\n"), log);
    }
    memcpy(device->latest_warning, text, sizeof text);
    warn_at(device->on_warning, (Location){device->name, 0}, "%s", text);
}
