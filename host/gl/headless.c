#include "gl/headless.h"

#include "base/os/os.h"

#include <stdlib.h>
#include <string.h>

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

// Opens each device in turn to learn what it is. One that works beats any that does not, and of two
// of a kind, the one with more memory wins.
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
