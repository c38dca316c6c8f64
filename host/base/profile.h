// The time that each stage of a step or a frame takes.
#pragma once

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

// profile_start starts the clock. profile_lap adds the elapsed time to a stage, and restarts the
// clock. Both accept NULL, and then do nothing.
void profile_start(Profile *profile);
void profile_lap(Profile *profile, const char *label);

// Borrows `label`.
void profile_add(Profile *profile, const char *label, double seconds);
