// What the benchmark runs. A fixed workload is written here, and any change to one raises its
// version. Any scene is a workload too, and a hash tells its versions apart.
#pragma once

#include "io/load.h"

enum { MIN_BENCH_FISH = 512, STANDARD_BENCH_FISH = 131072 };

static const double LIVE_ASPECT = 16.0 / 9; // that the camera of `live` is placed for

typedef struct {
    const char *name;
    uint32_t version;
    const char *help;
    const char *text; // a scene; a length after $ is scaled with the count of fish
    bool is_default;  // whether a run that names no workload includes it
    bool is_tiled;    // whether it starts as copies of a small tank that has run for a while
    bool has_baseline;
    bool is_live;              // whether it is both stepped and drawn
    Quality drawn_at;          // auto if it is only stepped
    const char *while_forming; // keys that apply only while that small tank runs, or NULL

    // A workload with no `text` is a scene, and workload_open fills these in.
    WorldStart source;   // its state has fish only if it came from a checkpoint
    char scene_hash[17]; // in hexadecimal
    uint32_t own_fish;   // its default count, or 0 if the sweep chooses counts
} Workload;

extern const Workload WORKLOADS[]; // the default ones come first, and the last has no name

// Returns NULL if no workload has that name.
const Workload *workload_find(const char *name);

// `load.name` is one of WORKLOADS, or else a built-in scene, a scene file or a checkpoint. After
// "scene:" it is always one of the last three. Free its `source` even after a failure.
bool workload_open(Workload *workload, LoadOptions load, Location where, ShoalError *error);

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

// Returns the workload's scene with `count` fish, not yet baked. The caller frees it.
Scene *workload_scene(const Workload *workload, uint32_t count, ShoalError *error);
