#include "base/profile.h"

#include "base/os/os.h"

#include <string.h>

void profile_start(Profile *profile) {
    if (profile) {
        profile->started = os_seconds();
    }
}

void profile_lap(Profile *profile, const char *label) {
    if (profile) {
        double now = os_seconds();
        profile_add(profile, label, now - profile->started);
        profile->started = now;
    }
}

void profile_add(Profile *profile, const char *label, double seconds) {
    size_t i = 0;
    while (i < profile->count && strcmp(profile->passes[i].label, label) != 0) {
        i++;
    }
    if (i == profile->count && i < MAX_PROFILED) {
        profile->passes[profile->count].label = label;
        profile->passes[profile->count++].seconds = 0;
    }
    if (i < MAX_PROFILED) {
        profile->passes[i].seconds += seconds;
    }
}
