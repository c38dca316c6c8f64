#include "app/bench/benchmark.h"

#include "base/os/os.h"
#include "gl/device.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// The first step compiles shaders and sorts the fish, so only the second is typical.
enum { WARM_STEPS = 2 };

// A case is rewound before it passes REWIND_STEPS. Otherwise a fast device would be timed on later,
// denser schools that a slow one never reaches.
enum { REWIND_STEPS = 48, MAX_STEPS_A_REPEAT = 32, MIN_REPEATS = 3 };

// A round is one set of repeats. Rounds go on while a figure is not steady, up to these limits.
// Time limits are multiples of Bench.seconds.
enum { MAX_ROUNDS = 5, ROUNDS_TIME_LIMIT = 10 };

// Single frames are timed up to the time limit, and beyond it until there are ENOUGH_FRAMES or
// ENOUGH_FRAMES_SECONDS have passed.
enum { FRAMES_TIME_LIMIT = 5, MIN_FRAMES = 3, ENOUGH_FRAMES = 100, MAX_FRAMES = 2000 };
static const double ENOUGH_FRAMES_SECONDS = 5;

static const double REPEAT_SECONDS = 0.03;
static const double SETTLED_SECONDS = 0.15;
static const double BASELINE_TOLERANCE = 0.02; // of its mean count of neighbors

Contender benchmark_contender(const Bench *bench, const ContenderType *type,
                              const BenchCase *bench_case, BackendKind backend) {
    Contender contender = {.type = type,
                           .bench_case = bench_case,
                           .options = bench->options,
                           .width = bench->width,
                           .height = bench->height};
    contender.options.backend = backend;
    contender.options.gpu.tunes_afresh = true;
    return contender;
}

static bool is_baseline(const Result *result) {
    return strcmp(result->backend, "baseline") == 0;
}

static bool set_up(Report *report, Contender *contender, ShoalError *error) {
    if (report->result_count == MAX_RESULTS) {
        return FAIL(error, "a report holds %d results; name fewer workloads or counts",
                    MAX_RESULTS);
    }
    bool on_gpu = contender->options.backend == BACKEND_GPU;
    Result *result = contender->result = &report->results[report->result_count++];
    const Workload *workload = contender->bench_case->workload;
    *result = (Result){.version = workload->version,
                       .fish = contender->bench_case->fish,
                       .threads = on_gpu ? 0 : contender->options.threads};
    label_set(result->workload, workload->name);
    label_set(result->scene_hash, workload->scene_hash);
    bool samples = contender->bench_case->scene->world.crowds == CROWDS_SAMPLE;
    label_set(result->crowds, samples ? "sample" : "exact");
    bool ok = contender->type->create(contender, error);
    label_set(result->backend,
              contender->world ? BACKEND_NAMES[contender->options.backend] : "baseline");
    return ok;
}

// Sets `seconds` to the mean time of a step.
static bool time_steps(Contender *contender, uint32_t steps, double *seconds, ShoalError *error) {
    ASSERT(steps > 0);
    double start = os_seconds();
    bool ok = contender->type->run(contender, steps, error);
    *seconds = (os_seconds() - start) / steps;
    contender->taken += steps;
    contender->taken_in_all += steps;
    return ok;
}

// Takes the first steps, and counts the dispatches and barriers of the last one.
static bool warm_up(Contender *contender, ShoalError *error) {
    GlCalls none;
    GlCalls *calls =
        contender->options.backend == BACKEND_GPU ? &contender->options.gpu.device->calls : &none;
    bool ok = time_steps(contender, WARM_STEPS - 1, contender->seconds, error);
    *calls = (GlCalls){0};
    if (!ok || !time_steps(contender, 1, contender->seconds, error)) {
        return false;
    }
    contender->result->dispatches = (double)calls->dispatches;
    contender->result->barriers = (double)calls->barriers;
    contender->result->steps_per_repeat =
        fmin(ceil(REPEAT_SECONDS / *contender->seconds), MAX_STEPS_A_REPEAT);
    return contender->type->describe(contender, error);
}

static bool rewind_if_needed(Contender *contender, uint32_t steps, ShoalError *error) {
    if (contender->taken + steps <= REWIND_STEPS) {
        return true;
    }
    double unused = 0;
    contender->taken = 0;
    return contender->type->rewind(contender, error) &&
           time_steps(contender, WARM_STEPS, &unused, error);
}

static bool repeat(Contender *contender, double *seconds, ShoalError *error) {
    uint32_t steps = (uint32_t)contender->result->steps_per_repeat;
    double unused = 0;
    if (!rewind_if_needed(contender, 1 + steps, error)) {
        return false;
    }
    // After another contender's turn, caches are cold and threads asleep. One untimed step warms
    // them up, unless a step is too long for that to matter.
    return (*contender->seconds > SETTLED_SECONDS || time_steps(contender, 1, &unused, error)) &&
           time_steps(contender, steps, seconds, error);
}

static void attach_profile(Contender *contender, Profile *profile) {
    if (contender->options.backend == BACKEND_CPU) {
        contender->world->backend->profile = profile;
    } else {
        contender->options.gpu.device->profile = profile;
    }
}

static bool time_passes(Contender *contender, ShoalError *error) {
    Result *result = contender->result;
    uint32_t steps = (uint32_t)fmin(ceil(150 / result->ms), 8);
    Profile profile = {0};
    attach_profile(contender, &profile);
    double unused = 0;
    bool ok = time_steps(contender, steps, &unused, error);
    attach_profile(contender, NULL);
    for (size_t i = 0; i < profile.count; i++) {
        const char *slash = strrchr(profile.passes[i].label, '/');
        const char *name = slash ? slash + 1 : profile.passes[i].label;
        timings_add(&result->passes, profile.passes[i].seconds / steps, "%.*s",
                    (int)strcspn(name, "."), name);
    }
    return ok;
}

static void summarize(const Report *report, Contender *contender, size_t repeats) {
    Result *result = contender->result;
    ASSERT(repeats % 2 == 1 && repeats <= MAX_REPEATS);
    double sorted[MAX_REPEATS];
    memcpy(sorted, contender->seconds, sizeof sorted);
    qsort(sorted, repeats, sizeof(double), compare_doubles);
    double seconds = sorted[repeats / 2];
    double copy = contender->options.backend == BACKEND_GPU ? report->gpu_copy : report->cpu_copy;
    result->repeats = (double)repeats;
    result->ms = 1000 * seconds;
    result->ms_low = 1000 * sorted[repeats / 4];
    result->ms_high = 1000 * sorted[repeats - 1 - repeats / 4];
    result->rounds++;
    result->steady = result_spread(result) <= STEADY_SPREAD;
    result->fish_steps_per_second = result->fish / seconds;
    result->bandwidth_share =
        copy > 0 ? result->bytes_per_fish * result->fish_steps_per_second / (1e9 * copy) : 0;
}

double benchmark_ratio(const Contender *over, const Contender *under) {
    size_t repeats = (size_t)over->result->repeats;
    ASSERT(over->result->repeats == under->result->repeats);
    double ratios[MAX_REPEATS] = {0};
    for (size_t i = 0; i < repeats; i++) {
        ratios[i] = over->seconds[i] / under->seconds[i];
    }
    qsort(ratios, repeats, sizeof(double), compare_doubles);
    return ratios[repeats / 2] * under->result->fish / over->result->fish;
}

// Checks a contender against another that ran the same case, and sets its speedup over the
// baseline.
static bool compare_with(Contender *contender, const Contender *rival, ShoalError *error) {
    Result *result = contender->result;
    const Result *other = rival->result;
    // Only one backend's checksums must agree. Two backends may differ within the reference's
    // tolerance, as in `shoal verify`.
    if (strcmp(result->backend, other->backend) == 0 &&
        strcmp(result->checksum, other->checksum) != 0) {
        return FAIL(
            error, "on %s with %.0f fish, %s gave both the checksum %s and %s. See `shoal verify`",
            result->workload, result->fish, result->backend, result->checksum, other->checksum);
    }
    if (is_baseline(result) || !is_baseline(other)) {
        return true;
    }
    // The smallest ratio is the one against the baseline's best work-group size.
    double times = benchmark_ratio(rival, contender);
    result->times_baseline =
        result->times_baseline > 0 ? fmin(result->times_baseline, times) : times;
    return fabs(other->neighbors / result->neighbors - 1) <= BASELINE_TOLERANCE ||
           FAIL(error, "the baseline found %.2f neighbors a fish where %s found %.2f",
                other->neighbors, result->backend, result->neighbors);
}

static bool take_turns(const Bench *bench, Contender *contenders, size_t count, ShoalError *error) {
    double start = os_seconds();
    size_t repeats = 0;
    while (repeats < MIN_REPEATS || repeats % 2 == 0 ||
           (repeats < MAX_REPEATS && os_seconds() - start < bench->seconds * (double)count)) {
        for (size_t i = 0; i < count; i++) {
            if (!repeat(&contenders[i], &contenders[i].seconds[repeats], error)) {
                return false;
            }
        }
        repeats++;
    }
    for (size_t i = 0; i < count; i++) {
        summarize(bench->report, &contenders[i], repeats);
    }
    return true;
}

static bool take_rounds(const Bench *bench, Contender *contenders, size_t count,
                        ShoalError *error) {
    double end = os_seconds() + ROUNDS_TIME_LIMIT * bench->seconds;
    for (int round = 0; round < MAX_ROUNDS; round++) {
        if (!take_turns(bench, contenders, count, error)) {
            return false;
        }
        bool steady = true;
        for (size_t i = 0; i < count; i++) {
            steady &= contenders[i].result->steady;
        }
        if (steady || os_seconds() >= end) {
            break;
        }
    }
    return true;
}

double benchmark_slowest_percent(double *times, size_t count) {
    qsort(times, count, sizeof *times, compare_doubles);
    size_t slowest = (count + 99) / 100;
    double sum = 0;
    for (size_t i = count - slowest; i < count; i++) {
        sum += times[i];
    }
    return sum / (double)slowest;
}

// Waits for each frame by itself, because the mean of a repeat would hide a slow one.
static bool time_frames(const Bench *bench, Contender *contender, ShoalError *error) {
    double seconds[MAX_FRAMES];
    double total = 0;
    size_t count = 0;
    while (count < MIN_FRAMES || (count < ENOUGH_FRAMES && total < ENOUGH_FRAMES_SECONDS) ||
           (count < MAX_FRAMES && total < FRAMES_TIME_LIMIT * bench->seconds)) {
        if (!rewind_if_needed(contender, 1, error) ||
            !time_steps(contender, 1, &seconds[count], error)) {
            return false;
        }
        total += seconds[count++];
    }
    contender->result->frames = (double)count;
    contender->result->ms_slowest_percent = 1000 * benchmark_slowest_percent(seconds, count);
    return true;
}

static bool check(Contender *contender, const Contender *all, size_t count, ShoalError *error) {
    bool ok = time_passes(contender, error) &&
              (!contender->type->verify || contender->type->verify(contender, error));
    for (const Contender *other = all; ok && other < all + count; other++) {
        ok = other->bench_case != contender->bench_case || compare_with(contender, other, error);
    }
    return ok;
}

bool benchmark_run(Bench *bench, Contender *contenders, size_t count, ShoalError *error) {
    bool ok = true;
    size_t created = 0;
    for (; ok && created < count; created++) {
        double start = os_seconds();
        ok = set_up(bench->report, &contenders[created], error);
        bench->setup_seconds += os_seconds() - start;
        ok = ok && warm_up(&contenders[created], error);
    }
    ok = ok && take_rounds(bench, contenders, count, error);
    for (size_t i = 0; ok && i < count; i++) {
        ok = !contenders[i].bench_case->workload->is_live ||
             time_frames(bench, &contenders[i], error);
    }
    for (size_t i = 0; i < created; i++) {
        ok = ok && check(&contenders[i], contenders, count, error);
        if (ok && bench->show) {
            bench->show(stdout, contenders[i].result);
        }
        contenders[i].type->destroy(&contenders[i]);
    }
    return ok;
}
