#include "app/bench/contender.h"
#include "app/bench/gl/baseline.h"
#include "base/os/os.h"

#include <math.h>
#include <stdlib.h>

static bool rewind_baseline(Entrant *entrant, ShoalError *error) {
    return baseline_write(entrant->own, &entrant->course->start, error);
}

static bool run(Entrant *entrant, uint32_t steps, ShoalError *error) {
    for (uint32_t i = 0; i < steps; i++) {
        baseline_step(entrant->own);
    }
    glFinish();
    return gl_device_check(entrant->options.gpu.device, error);
}

// The ways of fetching take turns, and the one with the best time stays. The first round compiles.
static bool choose_fetch(Entrant *entrant, ShoalError *error) {
    static const char *const NAMES[FETCH_KINDS] = {
        [FETCH_TEXTURE] = "texture", [FETCH_STORAGE] = "storage"};
    enum { ROUNDS = 4 };
    Baseline *baseline = entrant->own;
    double seconds[FETCH_KINDS] = {HUGE_VAL, HUGE_VAL};
    for (int turn = 0; turn < ROUNDS * FETCH_KINDS; turn++) {
        baseline->fetch = (uint32_t)(turn % FETCH_KINDS);
        double start = os_seconds();
        if (!run(entrant, 1, error)) {
            return false;
        }
        seconds[baseline->fetch] = fmin(seconds[baseline->fetch], os_seconds() - start);
    }
    for (int fetch = 0; fetch < FETCH_KINDS; fetch++) {
        timings_add(&entrant->result->searches, seconds[fetch], "%s", NAMES[fetch]);
    }
    baseline->fetch =
        seconds[FETCH_TEXTURE] < seconds[FETCH_STORAGE] ? (uint32_t)FETCH_TEXTURE : FETCH_STORAGE;
    snprintf(entrant->result->search, sizeof entrant->result->search, "%s", NAMES[baseline->fetch]);
    return true;
}

static bool create(Entrant *entrant, ShoalError *error) {
    GpuOptions options = entrant->options.gpu;
    uint32_t group_size = options.group_size ? options.group_size : DEFAULT_GROUP_SIZE;
    entrant->result->group_size = group_size;
    entrant->own = allocate(1, sizeof(Baseline), error);
    return entrant->own &&
           baseline_create(entrant->own, options.device, entrant->course->scene, group_size,
                           error) &&
           rewind_baseline(entrant, error) && choose_fetch(entrant, error) &&
           rewind_baseline(entrant, error);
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
