// What the benchmark runs. A fixed workload is written here, and any change to one raises its
// version. Any scene is a workload too, and a hash tells its versions apart.
#ifndef SHOAL_APP_BENCH_WORKLOAD_H
#define SHOAL_APP_BENCH_WORKLOAD_H

#include "io/load.h"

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

    // A workload with no `text` is a scene, and workload_open fills these in.
    Checkpoint source;   // with no fish in its state, unless it is a checkpoint
    char scene_hash[17]; // in hexadecimal
    uint32_t own_fish;   // the count that it runs at unless others are named; 0 if its counts rise
} Workload;

extern const Workload WORKLOADS[]; // the plain ones first, and last one that has no name

// NULL if there is none.
const Workload *workload_find(const char *name);

// `origin.name` is one of WORKLOADS, or else a built-in scene, a scene file or a checkpoint. After
// "scene:" it is always one of the last three. Call workload_close even after a failure.
bool workload_open(Workload *workload, LoadOptions load, Location where, ShoalError *error);
void workload_close(Workload *workload);

// A workload at one size.
typedef struct {
    const Workload *workload;
    uint32_t fish; // as a report counts them: a scene's in all, or a fixed workload's sardines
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
