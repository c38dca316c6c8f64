#include "bench/entrant.h"
#include "bench/gl/baseline.h"

#include <stdlib.h>

static bool rewind_baseline(Entrant *entrant, ShoalError *error) {
    return baseline_write(entrant->own, &entrant->course->start, error);
}

static bool create(Entrant *entrant, ShoalError *error) {
    entrant->own = allocate(1, sizeof(Baseline), error);
    return entrant->own &&
           baseline_create(entrant->own, entrant->options.gpu.device, entrant->course->scene,
                           entrant->options.gpu.group_size, error) &&
           rewind_baseline(entrant, error);
}

static bool run(Entrant *entrant, uint32_t steps, ShoalError *error) {
    for (uint32_t i = 0; i < steps; i++) {
        baseline_step(entrant->own);
    }
    glFinish();
    return gl_device_check(entrant->options.gpu.device, error);
}

static bool describe(Entrant *entrant, ShoalError *error) {
    Result *result = entrant->result;
    result->bytes_per_fish = (double)baseline_bytes(entrant->own) / result->fish;
    return baseline_read(entrant->own, &result->neighbors, &result->candidates, error);
}

static void destroy(Entrant *entrant) {
    if (entrant->own) {
        baseline_destroy(entrant->own);
        free(entrant->own);
    }
}

const EntrantType BASELINE_ENTRANT = {create, rewind_baseline, run, describe, NULL, destroy};
