#include "sim/gpu/search.h"

#include <stdio.h>

uint32_t gpu_search_features(const Model *model) {
    const uint32_t unused = FEATURE_NOISE | FEATURE_ATTRACTORS | FEATURE_OBSTACLES |
                            FEATURE_DRIVEN | FEATURE_REGROUP | FEATURE_MEANDER | FEATURE_GAPS |
                            FEATURE_PATHS | FEATURE_FORCES;
    return (model->features & ~unused) | (model->watches_grids ? FEATURE_WATCH_GRIDS : 0);
}

bool gpu_search_load(GpuSearch *search, const GlDevice *device, const Model *model,
                     SearchChoice choice, ShoalError *error) {
    char defines[128];
    snprintf(defines, sizeof defines,
             "#define GROUP_SIZE %u\n#define FEATURES %uu\n#define LOOP %u\n#define FETCH %u\n",
             choice.group_size, gpu_search_features(model), search_loop(choice.kind),
             search_fetch(choice.kind));
    *search = (GpuSearch){.choice = choice};
    bool ok = program_load_compute(&search->school, device, "sim/school.comp", defines, error) &&
              (!model_uses(model, FEATURE_WATCH) ||
               program_load_compute(&search->watch, device, "sim/watch.comp", defines, error));
    if (!ok) {
        gpu_search_destroy(search);
    }
    return ok;
}

void gpu_search_destroy(GpuSearch *search) {
    program_destroy(&search->watch);
    program_destroy(&search->school);
}
