#include "mesh/bake/lattice.h"

#include <omp.h>
#include <stdlib.h>

enum { LINES_AT_ONCE = 32 }; // lines side by side share cache lines, so one thread takes them

#define REPORT_STEP 0.005

static void report(Lattice *lattice, double done) {
    if (lattice->plan.progress && done >= lattice->done + REPORT_STEP && done < 1) {
        lattice->done = done;
        lattice->plan.progress(lattice->plan.user, done);
    }
}

Point lattice_point(const Lattice *lattice, size_t sample) {
    size_t x = sample % lattice->size[0];
    size_t y = sample / lattice->stride[1] % lattice->size[1];
    size_t z = sample / lattice->stride[2];
    return (Point){{(double)x, (double)y, (double)z}};
}

bool lattice_sweep(Lattice *lattice, int axis, LatticeSweep sweep, ShoalError *error) {
    ASSERT(lattice->count == lattice->stride[2] * lattice->size[2]);
    int threads = lattice->plan.threads > 0 ? lattice->plan.threads : omp_get_max_threads();
    size_t scratch_size = sweep.scratch_size * lattice->size[axis];
    char *scratch = allocate((size_t)threads, scratch_size + 1, error);
    if (!scratch) {
        return false;
    }
    int inner = axis == 0 ? 1 : 0;
    int outer = axis == 2 ? 1 : 2;
    size_t line_count = lattice->count / lattice->size[axis];
    double before = lattice->done;
#pragma omp parallel for schedule(dynamic, LINES_AT_ONCE) num_threads(threads)
    for (size_t i = 0; i < line_count; i++) {
        size_t thread = (size_t)omp_get_thread_num();
        size_t first = i % lattice->size[inner] * lattice->stride[inner] +
                       i / lattice->size[inner] * lattice->stride[outer];
        Line line = {.lattice = lattice,
                     .axis = axis,
                     .count = lattice->size[axis],
                     .first = first,
                     .stride = lattice->stride[axis],
                     .start = lattice_point(lattice, first),
                     .scratch = scratch + thread * scratch_size};
        sweep.visit(&line, sweep.context);
        // Thread 0 of a team is the one that started it.
        if (thread == 0) {
            report(lattice, before + sweep.share * (double)i / (double)line_count);
        }
    }
    free(scratch);
    report(lattice, before + sweep.share);
    return true;
}

bool lattice_sweep_all(Lattice *lattice, LatticeSweep sweep, ShoalError *error) {
    sweep.share /= 3;
    return lattice_sweep(lattice, 0, sweep, error) && lattice_sweep(lattice, 1, sweep, error) &&
           lattice_sweep(lattice, 2, sweep, error);
}
