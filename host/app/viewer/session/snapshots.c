#include "app/viewer/session/snapshots.h"

#include <stdlib.h>

static size_t bytes_for(uint32_t fish) {
    return sizeof(RunSnapshot) + fish * sizeof(Fish);
}

static void drop(RunSnapshot *snapshot) {
    state_free(&snapshot->state);
    free(snapshot);
}

static bool is_scheduled(const Snapshots *snapshots, uint32_t step) {
    return step % ((uint64_t)FIRST_INTERVAL << snapshots->doublings) == 0;
}

// The first stays, since a run from a file's fish can start nowhere else.
static void thin_out(Snapshots *snapshots) {
    snapshots->doublings++;
    uint32_t count = 1;
    for (uint32_t i = 1; i < snapshots->count; i++) {
        if (is_scheduled(snapshots, snapshots->kept[i]->state.step)) {
            snapshots->kept[count++] = snapshots->kept[i];
        } else {
            drop(snapshots->kept[i]);
        }
    }
    snapshots->count = count;
}

bool snapshots_want(Snapshots *snapshots, uint32_t step, uint32_t fish) {
    size_t room = snapshots->max_bytes / bytes_for(fish);
    room = room < MAX_SNAPSHOTS ? room : MAX_SNAPSHOTS;
    const RunSnapshot *latest = snapshots_find(snapshots, step);
    if (snapshots->count == 0 || room < 2 || (latest && latest->state.step == step)) {
        return snapshots->count == 0 && room > 0;
    }
    while (is_scheduled(snapshots, step) && snapshots->count >= room) {
        thin_out(snapshots);
    }
    return is_scheduled(snapshots, step);
}

void snapshots_add(Snapshots *snapshots, RunSnapshot *snapshot) {
    uint32_t at = snapshots->count++;
    for (; at > 0 && snapshots->kept[at - 1]->state.step > snapshot->state.step; at--) {
        snapshots->kept[at] = snapshots->kept[at - 1];
    }
    snapshots->kept[at] = snapshot;
}

const RunSnapshot *snapshots_find(const Snapshots *snapshots, uint32_t step) {
    const RunSnapshot *found = NULL;
    for (uint32_t i = 0; i < snapshots->count && snapshots->kept[i]->state.step <= step; i++) {
        found = snapshots->kept[i];
    }
    return found;
}

void snapshots_clear(Snapshots *snapshots) {
    for (uint32_t i = 0; i < snapshots->count; i++) {
        drop(snapshots->kept[i]);
    }
    snapshots->count = snapshots->doublings = 0;
}

size_t snapshots_bytes(const Snapshots *snapshots) {
    size_t bytes = 0;
    for (uint32_t i = 0; i < snapshots->count; i++) {
        bytes += bytes_for(snapshots->kept[i]->state.count);
    }
    return bytes;
}
