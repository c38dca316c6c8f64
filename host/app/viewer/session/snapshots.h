// States of one run at even intervals, within a bound on memory. When they would pass it, every
// other one goes and the interval doubles.
#ifndef SHOAL_APP_VIEWER_SNAPSHOTS_H
#define SHOAL_APP_VIEWER_SNAPSHOTS_H

#include "camera/camera_state.h"
#include "sim/state.h"

enum { MAX_SNAPSHOTS = 128, FIRST_INTERVAL = 30 };

typedef struct {
    State state;
    CameraState camera;
} RunSnapshot;

// Set `max_bytes` in a zeroed one.
typedef struct {
    size_t max_bytes;
    RunSnapshot *kept[MAX_SNAPSHOTS]; // by step
    uint32_t count;
    uint32_t doublings; // of the interval
} Snapshots;

// For a run of so many fish: makes room, and returns whether this step is one to keep.
bool snapshots_want(Snapshots *snapshots, uint32_t step, uint32_t fish);

// One that was wanted, from allocate(). Takes it over.
void snapshots_add(Snapshots *snapshots, RunSnapshot *snapshot);

// The latest up to a step, or NULL.
const RunSnapshot *snapshots_find(const Snapshots *snapshots, uint32_t step);

void snapshots_clear(Snapshots *snapshots);
size_t snapshots_bytes(const Snapshots *snapshots);

#endif
