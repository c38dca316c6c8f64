// What a run of the benchmark found. What was not measured is 0 or empty here, and null in a file.
#pragma once

#include "base/error.h"

#include <stdint.h>
#include <stdio.h>

enum { LABEL_SIZE = 256, MAX_RESULTS = 512, MAX_TIMINGS = 32, MAX_TARGETS = 32 };
enum { MAX_COMPARED = 8 };

typedef char Label[LABEL_SIZE];

typedef struct {
    size_t count;
    struct {
        char name[32];
        double ms;
    } of[MAX_TIMINGS];
} Timings;

// One backend on one workload at one size.
typedef struct {
    Label workload;
    double version;
    Label scene_hash; // of a workload that is a scene or a checkpoint
    Label backend;    // or "baseline"
    double fish;
    double threads, group_size;
    double repeats, steps_per_repeat;
    double ms, ms_low, ms_high; // the median and quartiles of a step or a frame
    double rounds;              // sets of repeats; only the last one counts
    bool steady;                // whether its spread is at most STEADY_SPREAD
    bool in_score;
    double frames, ms_slowest_percent; // in `live`: how many, and the slowest 1%'s mean
    double fish_steps_per_second;
    double times_baseline;
    double neighbors, candidates; // per fish
    Label crowds;                 // the scene's key: "exact" or "sample"
    double crowded;               // the share of fish whose neighbors were sampled
    double bytes_per_fish;
    double bandwidth_share;
    double verified; // how many fish the reference recomputed
    Label checksum;

    Label search;                // for the baseline, how it fetches neighbors
    double dispatches, barriers; // per step or frame
    double width, height;        // of a frame

    Timings passes;
    Timings searches; // each search that was tried, timed without the rest of the step
} Result;

typedef struct {
    Label claim;
    double measured;
    double least, most; // one of them is 0
} Target;

typedef struct {
    Label shoal;
    double model;
    Label date;  // ISO 8601, in UTC
    Label label; // the user's own
    Label system;
    Label device, driver, device_kind;
    double video_memory_mib;
    Label processor, simd;
    double gpu_copy, cpu_copy; // GB/s, read and written
    double timer_share;        // a timer query's reading, divided by the wall clock's
    double gpu_real_time_fish, cpu_real_time_fish;
    double live_fish;               // the most that were stepped and drawn 60 times a second
    Label live_size;                // "1920x1080"; empty if that was not measured
    double live_ms_slowest_percent; // at that count
    double score, score_version, score_spread;
    bool score_steady;

    size_t result_count, target_count;
    Result results[MAX_RESULTS];
    Target targets[MAX_TARGETS];
} Report;

static const double REAL_TIME_MS = 1000.0 / 60;
static const double STEADY_SPREAD = 0.05;

// `live` ends once a count that holds and one that does not are this close.
static const double LIVE_PRECISION = 1.03;

// Copies `text`, which may hold any bytes, as one line of valid UTF-8.
void label_set(Label label, const char *text);

// The distance between the quartiles, as a share of the median.
static inline double result_spread(const Result *result) {
    return (result->ms_high - result->ms_low) / result->ms;
}

// Does nothing if the list is full.
PRINTF_LIKE(3, 4) void timings_add(Timings *timings, double seconds, const char *format, ...);

static inline bool target_holds(const Target *target) {
    return target->most > 0 ? target->measured <= target->most : target->measured >= target->least;
}

// Whether two results are of one version of one workload, and of frames of one size. A scene is
// known by its hash, whatever its file is called.
bool result_same_workload(const Result *a, const Result *b);

// The version as tables and charts show it: for a scene, the start of its hash. Returns `text`.
const char *result_version(const Result *result, Label text);

// Return the fastest matching result, whatever its group size and thread count, or NULL. The first
// matches a workload by name alone, and the second by result_same_workload.
const Result *report_best(const Report *report, const char *workload, const char *backend,
                          double fish);
const Result *report_best_like(const Report *report, const Result *like, const char *backend,
                               double fish);

// The most fish of `uniform` that hold 60 steps a second, interpolated between two measured counts.
// Returns 0 unless one count is fast enough and another is not.
double report_real_time_fish(const Report *report, const char *backend);

// The result of `live` at `live_fish`, or NULL.
const Result *report_live(const Report *report);

// Whether more fish than `live_fish` might hold too, since no count just above it was tried.
bool report_live_is_lower_bound(const Report *report);

// A result of the gpu whose checksum is not the cpu's on the same work, or NULL.
const Result *report_find_checksum_mismatch(const Report *report);

// What tells one machine from another: the device for the gpu, and else the processor.
const char *report_machine(const Report *report, const char *backend);

// The score is 100 times the geometric mean of the steps or frames a second that the gpu backend
// takes in five fixed workloads.
// Any change to them, or to how they are timed, raises SCORE_VERSION.
enum { SCORE_VERSION = 1, SCORE_FISH = 1 << 20, SCORE_PARTS = 5 };
enum { LIVE_WIDTH = 1920, LIVE_HEIGHT = 1080 };

typedef struct {
    const char *workload;
    uint32_t version;
    int width, height; // of its frames, if it has any
} ScorePart;

extern const ScorePart SCORE_PART[SCORE_PARTS];

// Sets the report's score from its results that are `in_score`, if they are exactly those parts.
void report_compute_score(Report *report);
