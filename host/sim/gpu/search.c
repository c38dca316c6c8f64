#include "sim/gpu/search.h"

#include <stdio.h>

uint64_t gpu_search_features(const Model *model) {
    const uint32_t used = FEATURE_FOLDS | FEATURE_MIXED_SCHOOL | FEATURE_ZONES | FEATURE_INTERVAL |
                          FEATURE_ALARM | FEATURE_HUNTS | FEATURE_WRAPS | FEATURE_BLIND_ANGLE |
                          FEATURE_NEAR_COHESION | FEATURE_NEAREST | FEATURE_SAMPLES;
    return (uint64_t)(model->rules & NEIGHBOR_RULES) << 32 | (model->features & used);
}

bool gpu_search_load(GpuSearch *search, const GlDevice *device, const Model *model,
                     SearchChoice choice, ShoalError *error) {
    char defines[128];
    snprintf(defines, sizeof defines,
             "#define GROUP_SIZE %u\n#define FEATURES %uu\n#define RULES %uu\n"
             "#define LOOP %u\n#define FETCH %u\n",
             choice.group_size, (uint32_t)gpu_search_features(model), model->rules & NEIGHBOR_RULES,
             search_loop(choice.kind), search_fetch(choice.kind));
    *search = (GpuSearch){.choice = choice};
    return program_load_compute(&search->school, device, "sim/school.comp", defines, error);
}

void gpu_search_destroy(GpuSearch *search) {
    program_destroy(&search->school);
}
