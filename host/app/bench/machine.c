#include "app/bench/benchmark.h"

#include "base/os/os.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

void machine_name(Report *report) {
    label_set(report->shoal, SHOAL_VERSION);
    report->model = SHOAL_MODEL_VERSION;
    time_t now = time(NULL);
    strftime(report->date, sizeof report->date, "%Y-%m-%dT%H:%M:%SZ", gmtime(&now));
    Label text;
    os_system_name(text, sizeof text);
    label_set(report->system, text);
    os_processor_name(text, sizeof text);
    label_set(report->processor, text);
}

bool machine_describe(Report *report, WorldOptions options, ShoalError *error) {
    enum { PIECE = 1 << 20 };
    machine_name(report);
    label_set(report->simd, SIMD_NAMES[options.simd]);

    char *halves = allocate(2, COPY_BYTES, error);
    if (!halves) {
        return false;
    }
    memset(halves, 1, 2 * (size_t)COPY_BYTES);
    for (int try = 0; try < COPY_TRIES; try++) {
        double start = os_seconds();
#pragma omp parallel for num_threads(options.threads)
        for (size_t at = 0; at < COPY_BYTES; at += PIECE) {
            memcpy(halves + COPY_BYTES + at, halves + at, PIECE);
        }
        report->cpu_copy = fmax(report->cpu_copy, 2e-9 * COPY_BYTES / (os_seconds() - start));
    }
    free(halves);
    return true;
}
