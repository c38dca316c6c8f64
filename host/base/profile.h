// Time by stage, of a step or a frame.
#ifndef SHOAL_BASE_PROFILE_H
#define SHOAL_BASE_PROFILE_H

#include <stdbool.h>
#include <stddef.h>

enum { MAX_PROFILED = 48 };

typedef struct {
    size_t count;
    struct {
        const char *label;
        double seconds;
    } passes[MAX_PROFILED]; // in the order of their first runs
    double started;
} Profile;

// The first starts the wall clock. The second adds its reading to a stage, and starts it anew.
// Both do nothing to NULL.
void profile_start(Profile *profile);
void profile_lap(Profile *profile, const char *label);

// Borrows `label`.
void profile_add(Profile *profile, const char *label, double seconds);

#endif
