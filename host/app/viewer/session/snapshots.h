// States of one run at even intervals, within a bound on memory. When they would exceed it, every
// other one is dropped and the interval doubles.
#ifndef SHOAL_APP_VIEWER_SNAPSHOTS_H
#define SHOAL_APP_VIEWER_SNAPSHOTS_H

#include "api/handle.h"

enum { MAX_SNAPSHOTS = 128, FIRST_INTERVAL = 30 };

typedef struct {
    State state;
    CameraState camera;
} RunSnapshot;

// Set `max_bytes` in a zeroed one.
typedef struct {
    size_t max_bytes;
    RunSnapshot *kept[MAX_SNAPSHOTS]; // sorted by step
    uint32_t count;
    uint32_t doublings; // of the interval
} Snapshots;

// Keeps the world's present state, if a snapshot is due at its step. That waits for the GPU.
bool snapshots_take(Snapshots *snapshots, ShoalWorld *world, ShoalError *error);

// Its two halves. The first makes room, and returns whether a snapshot is due. The second takes
// ownership of one from allocate().
bool snapshots_want(Snapshots *snapshots, uint32_t step, uint32_t fish);
void snapshots_add(Snapshots *snapshots, RunSnapshot *snapshot);

// The latest at or before a step, or NULL.
const RunSnapshot *snapshots_find(const Snapshots *snapshots, uint32_t step);

void snapshots_clear(Snapshots *snapshots);

#endif
