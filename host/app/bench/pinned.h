// Scenes that give the same checksum on every backend and machine. The tests and `shoal checksums`
// run them.
#pragma once

#include "sim/world.h"

typedef struct {
    const char *name;
    uint64_t checksum;
    uint32_t steps;
    // If true, the gpu runs the whole scene once with each search. Otherwise the searches share the
    // steps of one run.
    bool repeats_each_search;
    const char *text; // a species is `reynolds` unless it names a model
} Pinned;

extern const Pinned PINNED[]; // the last has no name

// NULL if there is none.
const Pinned *pinned_find(const char *name);

typedef struct {
    uint64_t checksum; // if the searches disagree, one that differs from the pinned value
    uint64_t crowded, stopped, catches;
} PinnedRun;

bool pinned_run(const Pinned *pinned, WorldOptions options, PinnedRun *run, ShoalError *error);
