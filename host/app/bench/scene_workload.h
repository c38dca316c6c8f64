// A scene or a checkpoint as a workload.
#ifndef SHOAL_APP_BENCH_SCENE_WORKLOAD_H
#define SHOAL_APP_BENCH_SCENE_WORKLOAD_H

#include "app/bench/workload.h"

// Fills in the workload's `source` and `scene_hash`.
bool scene_workload_load(Workload *workload, LoadOptions load, ShoalError *error);

// How many fish the scene has as it is written, of all species.
uint32_t scene_workload_fish(const Workload *workload);

// An unbaked copy with `count` fish in all, scaled as --fish scales it.
Scene *scene_workload_scaled(const Workload *workload, uint32_t count, ShoalError *error);

#endif
