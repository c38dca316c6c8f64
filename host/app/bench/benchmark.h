// The benchmark. A contender is one thing that it times: a world's steps, the baseline's steps, a
// renderer's frames, or steps and frames together. The contenders of a run take turns, so other
// load on the machine slows them all alike.
#pragma once

#include "app/bench/report.h"
#include "app/bench/workload.h"
#include "base/text.h"
#include "sim/world.h"

typedef struct Contender Contender;

typedef struct {
    bool (*create)(Contender *contender, ShoalError *error);
    bool (*rewind)(Contender *contender, ShoalError *error);              // returns to the start
    bool (*run)(Contender *contender, uint32_t steps, ShoalError *error); // waits for the steps
    bool (*describe)(Contender *contender, ShoalError *error); // all results but the times
    bool (*verify)(Contender *contender, ShoalError *error);   // may be NULL
    void (*destroy)(Contender *contender);                     // also after a failure
} ContenderType;

extern const ContenderType WORLD_CONTENDER, BASELINE_CONTENDER, DRAW_CONTENDER;

enum { MAX_REPEATS = 21 };

struct Contender {
    // The caller sets these.
    const ContenderType *type;
    const BenchCase *bench_case;
    WorldOptions options;
    int width, height; // of the frames of `live`

    // benchmark_run sets these.
    Result *result;
    World *world;   // NULL for the baseline
    void *own;      // state that belongs to the type
    uint32_t taken; // steps since it was last rewound
    uint32_t taken_in_all;
    double seconds[MAX_REPEATS]; // the mean time of a step in each repeat
};

typedef struct {
    Report *report;
    WorldOptions options; // without a device, only the cpu backend runs
    bool backends[2];     // whether each BackendKind runs
    double seconds;       // how long each contender is timed, unless three repeats take longer
    int width, height;    // of the frames of `live`
    double setup_seconds; // the time spent so far on compiling and tuning
    void (*show)(FILE *file, const Result *result); // prints each result; may be NULL
} Bench;

// Adds a result for each contender to the report. Fails if a contender computed a wrong step.
bool benchmark_run(Bench *bench, Contender *contenders, size_t count, ShoalError *error);

// The ratio of two contenders' times per fish, as the median over the turns of their run.
double benchmark_ratio(const Contender *over, const Contender *under);

// The mean of the longest 1% of `times`, and of at least one. Sorts `times` in place.
double benchmark_slowest_percent(double *times, size_t count);

// Returns a contender that has the bench's options, ready for benchmark_run.
Contender benchmark_contender(const Bench *bench, const ContenderType *type,
                              const BenchCase *bench_case, BackendKind backend);

// Measures what Shoal promises of its speed, each as a ratio between contenders of one run, and
// adds the results and the targets to the report. The bench has a device and both backends.
bool targets_measure(Bench *bench, ShoalError *error);

// ---- sweep.c: one workload at several counts of fish ----

// The most fish of a workload that the bench's device and the host's memory hold.
bool sweep_capacity(const Bench *bench, const Workload *workload, uint32_t *capacity,
                    ShoalError *error);

// Returns the counts that the user named, or else the scene's own count. An empty list leaves the
// choice to `sweep`.
Numbers sweep_counts(const Workload *workload, Numbers named);

// Runs the workload at each of `counts`, where 0 means as many fish as fit. With no counts, the
// count rises until a run would take too long, or for `live`, until it has found the most fish that
// hold 60 frames a second. With no group sizes, each search uses its fastest.
bool sweep(Bench *bench, const Workload *workload, Numbers counts, Numbers group_sizes,
           ShoalError *error);

// Times the score's workloads on the gpu and sets the report's score. If they do not fit in memory,
// the report has no score.
bool sweep_score(Bench *bench, ShoalError *error);

// ---- machine.c: the names and the bandwidth of the machine, for a report ----

// Fills in the date, and the names of Shoal, the system and the processor.
void machine_name(Report *report);

// Does what machine_name does, and measures the bandwidth of the processor's memory.
bool machine_describe(Report *report, WorldOptions options, ShoalError *error);

// Does the same for an OpenGL device. It also compares the device's timer with the wall clock, and
// sets GlDevice.trusts_timer.
bool machine_describe_device(Report *report, GlDevice *device, ShoalError *error);

// Bandwidth is the best of several copies, each too large for any cache.
enum { COPY_TRIES = 4, COPY_BYTES = 1 << 27 };
