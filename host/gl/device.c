// What needs no OpenGL function: telling devices apart, choosing one, and its errors and warnings.
#include "gl/device.h"

#include "base/hash.h"
#include "base/os/os.h"
#include "base/text.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *const DEVICE_KIND_NAMES[] = {"discrete", "integrated", "software"};

// An integrated GPU may report the part of the host's memory that the firmware has set aside for
// it, which is seldom over 1 GiB.
static const uint64_t MIN_DISCRETE_BYTES = UINT64_C(3) << 29;

static bool contains(const char *text, const char *part) {
    size_t same = 0;
    while (text[same] && part[same]) {
        bool matches = tolower((unsigned char)text[same]) == tolower((unsigned char)part[same]);
        text += !matches;
        same = matches ? same + 1 : 0;
    }
    return !part[same];
}

static bool contains_any(const char *text, const char *const *parts) {
    while (*parts && !contains(text, *parts)) {
        parts++;
    }
    return *parts != NULL;
}

const OsAdapter *gl_find_adapter(const OsAdapter *adapters, size_t count, uint64_t luid,
                                 const char *name) {
    for (size_t i = 0; luid && i < count; i++) {
        if (adapters[i].luid == luid) {
            return &adapters[i];
        }
    }
    // NVIDIA's driver adds "/PCIe/SSE2" to the adapter's name.
    for (size_t i = 0; i < count; i++) {
        size_t length = strlen(adapters[i].name);
        if (strncmp(name, adapters[i].name, length) == 0 &&
            (name[length] == '\0' || name[length] == '/')) {
            return &adapters[i];
        }
    }
    return NULL;
}

DeviceKind gl_device_kind(const char *name, uint64_t dedicated_bytes) {
    static const char *const SOFTWARE[] = {"llvmpipe",    "softpipe",     "swrast",
                                           "SwiftShader", "Basic Render", NULL};
    // AMD's integrated GPUs. Mesa reports the memory that the firmware sets aside for them as
    // dedicated.
    static const char *const INTEGRATED[] = {
        "raven",   "renoir",  "vangogh", "yellow_carp", "rembrandt", "raphael", "gfx1036",
        "gfx1103", "phoenix", "gfx115",  "strix",       "krackan",   NULL};
    if (contains_any(name, SOFTWARE)) {
        return DEVICE_SOFTWARE;
    }
    return dedicated_bytes >= MIN_DISCRETE_BYTES && !contains_any(name, INTEGRATED)
               ? DEVICE_DISCRETE
               : DEVICE_INTEGRATED;
}

bool gl_device_is_named(const GlDevice *device, const char *part) {
    return contains(device->name, part);
}

// ---- Errors and warnings ----

void gl_device_report(GlDevice *device, const char *format, ...) {
    if (!device->first_error[0]) {
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(device->first_error, sizeof device->first_error, format, arguments);
        va_end(arguments);
    }
}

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

// ---- Devices without a window ----

GlDevice *headless_open_number(int number, bool strict, GlDevice *seen, ShoalError *error) {
    GlDevice *device = allocate(1, sizeof *device, error);
    OsContext *context = device ? os_context_open(number, strict, error) : NULL;
    if (!context) {
        free(device);
        return NULL;
    }
    os_lock(); // glad has one table for the process
    bool ok = gl_device_attach(device, os_context_function, strict, error);
    os_unlock();
    device->context = context;
    if (seen) {
        *seen = *device;
    }
    if (!ok) {
        headless_close(device);
    }
    return ok ? device : NULL;
}

// Opens each device in turn to learn what it is. Devices rank by whether they work, then by kind,
// and then by memory.
static int find_device(const char *name, int count) {
    int best = -1;
    int best_rank = 0;
    uint64_t best_memory = 0;
    for (int number = 0; number < count; number++) {
        GlDevice seen = {0};
        ShoalError ignored;
        GlDevice *device = headless_open_number(number, false, &seen, &ignored);
        int rank = device ? (int)seen.kind : DEVICE_SOFTWARE + 1 + !seen.name[0];
        headless_close(device);
        uint64_t memory = seen.limits.memory_bytes;
        bool better = best < 0 || rank < best_rank || (rank == best_rank && memory > best_memory);
        if (better && (!name || gl_device_is_named(&seen, name))) {
            best_memory = memory;
            best = number;
            best_rank = rank;
        }
    }
    return best;
}

GlDevice *headless_open(const char *choice, Location where, bool strict, ShoalError *error) {
    int count = os_context_count();
    if (count == 0 || (count == 1 && !choice)) {
        return headless_open_number(0, strict, NULL, error);
    }
    // Digits past the last device's number are part of a name: "4090".
    long number =
        choice && !choice[strspn(choice, "0123456789")] ? strtol(choice, NULL, 10) : count;
    if (number >= count) {
        number = choice && strlen(choice) < 2 ? -1 : find_device(choice, count);
    }
    if (number < 0) {
        error_reject(error, where, "no device matches '%s'; `shoal devices` lists them", choice);
        return NULL;
    }
    return headless_open_number((int)number, strict, NULL, error);
}

void headless_close(GlDevice *device) {
    os_context_close(device ? device->context : NULL);
    free(device);
}
