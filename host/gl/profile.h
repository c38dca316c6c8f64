// Time by pass. Timer queries read 0 for compute on some drivers, so each pass is waited for and
// timed by the wall clock. That stalls the GPU: profile a frame now and then, not all the time.
#ifndef SHOAL_GL_PROFILE_H
#define SHOAL_GL_PROFILE_H

#include <stddef.h>

enum { MOST_PROFILED = 48 };

typedef struct {
    size_t count;
    struct {
        const char *label;
        double seconds;
    } passes[MOST_PROFILED]; // in the order of their first runs
    double started;
} Profile;

void profile_begin(Profile *profile);
void profile_end(Profile *profile, const char *label);

#endif
