// What the benchmark runs. A workload is fixed: any change to one raises its version.
#ifndef SHOAL_APP_BENCH_WORKLOAD_H
#define SHOAL_APP_BENCH_WORKLOAD_H

#include "sim/state.h"

enum { MIN_BENCH_FISH = 512, STANDARD_BENCH_FISH = 131072 };

static const double LIVE_ASPECT = 16.0 / 9; // that the camera of `live` is placed for

typedef struct {
    const char *name;
    uint32_t version;
    const char *help;
    const char *text; // a scene, in which each $ is followed by a length that grows with the count
    bool is_plain;    // whether a run that names no workload includes it
    bool is_tiled;    // whether it starts as copies of a small tank that has run for a while
    bool has_baseline;
    bool is_live;              // whether it is both stepped and drawn
    Quality drawn_at;          // auto if it is only stepped
    const char *while_forming; // keys that only a tile has, or NULL
} Workload;

extern const Workload WORKLOADS[]; // the plain ones first, and last one that has no name

// NULL if there is none.
const Workload *workload_find(const char *name);

// A workload at one size.
typedef struct {
    const Workload *workload;
    Scene *scene;
    State start;
} BenchCase;

// Call bench_case_free even after a failure.
bool bench_case_create(BenchCase *bench_case, const Workload *workload, uint32_t count, int threads,
                       ShoalError *error);
void bench_case_free(BenchCase *bench_case);

// The scene alone, unbaked.
Scene *workload_scene(const Workload *workload, uint32_t count, ShoalError *error);

#endif
