#include "gl/profile.h"

#include <glad/gl.h>
#include <omp.h>

#include <string.h>

void profile_begin(Profile *profile) {
    glFinish();
    profile->started = omp_get_wtime();
}

void profile_end(Profile *profile, const char *label) {
    glFinish();
    size_t i = 0;
    while (i < profile->count && strcmp(profile->passes[i].label, label) != 0) {
        i++;
    }
    if (i == profile->count && i < MOST_PROFILED) {
        profile->passes[profile->count].label = label;
        profile->passes[profile->count++].seconds = 0;
    }
    if (i < MOST_PROFILED) {
        profile->passes[i].seconds += omp_get_wtime() - profile->started;
    }
}
