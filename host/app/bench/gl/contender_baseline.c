#include "app/bench/contender.h"
#include "app/bench/gl/baseline.h"
#include "base/os/os.h"

#include <math.h>
#include <stdlib.h>

static bool rewind_baseline(Contender *contender, ShoalError *error) {
    return baseline_write(contender->own, &contender->bench_case->start, error);
}

static bool run(Contender *contender, uint32_t steps, ShoalError *error) {
    for (uint32_t i = 0; i < steps; i++) {
        baseline_step(contender->own);
    }
    gl_device_finish(contender->options.gpu.device);
    return gl_device_check(contender->options.gpu.device, error);
}

// The ways of fetching take turns, and the one with the best time stays. The first round compiles.
static bool choose_fetch(Contender *contender, ShoalError *error) {
    static const char *const NAMES[FETCH_KINDS] = {
        [FETCH_TEXTURE] = "texture", [FETCH_STORAGE] = "storage"};
    enum { ROUNDS = 4 };
    Baseline *baseline = contender->own;
    double seconds[FETCH_KINDS] = {HUGE_VAL, HUGE_VAL};
    for (int turn = 0; turn < ROUNDS * FETCH_KINDS; turn++) {
        baseline->fetch = (uint32_t)(turn % FETCH_KINDS);
        double start = os_seconds();
        if (!run(contender, 1, error)) {
            return false;
        }
        seconds[baseline->fetch] = fmin(seconds[baseline->fetch], os_seconds() - start);
    }
    for (int fetch = 0; fetch < FETCH_KINDS; fetch++) {
        timings_add(&contender->result->searches, seconds[fetch], "%s", NAMES[fetch]);
    }
    baseline->fetch =
        seconds[FETCH_TEXTURE] < seconds[FETCH_STORAGE] ? (uint32_t)FETCH_TEXTURE : FETCH_STORAGE;
    snprintf(contender->result->search, sizeof contender->result->search, "%s",
             NAMES[baseline->fetch]);
    return true;
}

static bool create(Contender *contender, ShoalError *error) {
    GpuOptions options = contender->options.gpu;
    uint32_t group_size = options.group_size ? options.group_size : DEFAULT_GROUP_SIZE;
    contender->result->group_size = group_size;
    contender->own = allocate(1, sizeof(Baseline), error);
    return contender->own &&
           baseline_create(contender->own, options.device, contender->bench_case->scene, group_size,
                           error) &&
           rewind_baseline(contender, error) && choose_fetch(contender, error) &&
           rewind_baseline(contender, error);
}

static bool describe(Contender *contender, ShoalError *error) {
    Result *result = contender->result;
    result->bytes_per_fish = (double)baseline_bytes(contender->own) / result->fish;
    return baseline_read(contender->own, &result->neighbors, &result->candidates, error);
}

static void destroy(Contender *contender) {
    if (contender->own) {
        baseline_destroy(contender->own);
        free(contender->own);
    }
}

const ContenderType BASELINE_CONTENDER = {create, rewind_baseline, run, describe, NULL, destroy};
