#include "app/bench/benchmark.h"

#include "base/os/os.h"
#include "gl/device.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// The first step compiles and sorts, and the second is one like any other.
enum { WARM_STEPS = 2 };

// A course is rewound before it has run this long, or a quick device would be timed on schools that
// a slow one never gets to.
enum { COURSE_STEPS = 48, MOST_STEPS_A_REPEAT = 32, LEAST_REPEATS = 3 };

static const double REPEAT_SECONDS = 0.03;
static const double SETTLED_SECONDS = 0.15;
static const double BASELINE_TOLERANCE = 0.02; // of its mean count of neighbors

Entrant race_entrant(const Bench *bench, const EntrantType *type, const Course *course,
                     BackendKind backend) {
    Entrant entrant = {.type = type,
                       .course = course,
                       .options = bench->options,
                       .width = bench->width,
                       .height = bench->height};
    entrant.options.backend = backend;
    entrant.options.gpu.tunes_afresh = true;
    return entrant;
}

static bool is_baseline(const Result *result) {
    return strcmp(result->backend, "baseline") == 0;
}

static bool enter(Report *report, Entrant *entrant, ShoalError *error) {
    if (report->result_count == MOST_RESULTS) {
        return FAIL(error, "a report holds %d results; name fewer workloads or counts",
                    MOST_RESULTS);
    }
    bool on_gpu = entrant->options.backend == BACKEND_GPU;
    Result *result = entrant->result = &report->results[report->result_count++];
    *result = (Result){.version = entrant->course->workload->version,
                       .fish = entrant->course->scene->species->count,
                       .threads = on_gpu ? 0 : entrant->options.threads};
    snprintf(result->workload, sizeof result->workload, "%s", entrant->course->workload->name);
    bool sound = entrant->type->create(entrant, error);
    snprintf(result->backend, sizeof result->backend, "%s",
             entrant->world ? BACKEND_NAMES[entrant->options.backend] : "baseline");
    return sound;
}

// Gives the seconds a step.
static bool time_steps(Entrant *entrant, uint32_t steps, double *seconds, ShoalError *error) {
    double start = os_seconds();
    bool sound = entrant->type->run(entrant, steps, error);
    *seconds = (os_seconds() - start) / steps;
    entrant->taken += steps;
    return sound;
}

// Takes one step.
static bool count_calls(Entrant *entrant, ShoalError *error) {
    if (entrant->options.backend == BACKEND_GPU) {
        GlCalls *calls = &entrant->options.gpu.device->calls;
        *calls = (GlCalls){0};
        bool sound = time_steps(entrant, 1, entrant->seconds, error);
        entrant->result->dispatches = (double)calls->dispatches;
        entrant->result->barriers = (double)calls->barriers;
        return sound;
    }
    return time_steps(entrant, 1, entrant->seconds, error);
}

static bool warm_up(Entrant *entrant, ShoalError *error) {
    if (!time_steps(entrant, WARM_STEPS - 1, entrant->seconds, error) ||
        !count_calls(entrant, error)) {
        return false;
    }
    entrant->result->steps_per_repeat =
        fmin(ceil(REPEAT_SECONDS / *entrant->seconds), MOST_STEPS_A_REPEAT);
    return entrant->type->describe(entrant, error);
}

static bool repeat(Entrant *entrant, double *seconds, ShoalError *error) {
    uint32_t steps = (uint32_t)entrant->result->steps_per_repeat;
    double unused = 0;
    if (entrant->taken + 1 + steps > COURSE_STEPS) {
        entrant->taken = 0;
        if (!entrant->type->rewind(entrant, error) ||
            !time_steps(entrant, WARM_STEPS, &unused, error)) {
            return false;
        }
    }
    // After another entrant's turn, caches are cold and threads asleep. A long step does not
    // notice.
    return (*entrant->seconds > SETTLED_SECONDS || time_steps(entrant, 1, &unused, error)) &&
           time_steps(entrant, steps, seconds, error);
}

static void attach_profile(Entrant *entrant, Profile *profile) {
    if (entrant->options.backend == BACKEND_CPU) {
        entrant->world->backend->profile = profile;
    }
    if (entrant->options.backend == BACKEND_GPU) {
        entrant->options.gpu.device->profile = profile;
    }
}

static bool time_passes(Entrant *entrant, ShoalError *error) {
    Result *result = entrant->result;
    uint32_t steps = (uint32_t)fmin(ceil(150 / result->ms), 8);
    Profile profile = {0};
    attach_profile(entrant, &profile);
    bool sound = entrant->type->run(entrant, steps, error);
    attach_profile(entrant, NULL);
    for (size_t i = 0; i < profile.count; i++) {
        const char *slash = strrchr(profile.passes[i].label, '/');
        const char *name = slash ? slash + 1 : profile.passes[i].label;
        timings_add(&result->passes, profile.passes[i].seconds / steps, "%.*s",
                    (int)strcspn(name, "."), name);
    }
    return sound;
}

static int compare_doubles(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

// `repeats` is odd.
static void sum_up(const Report *report, Entrant *entrant, size_t repeats) {
    Result *result = entrant->result;
    double sorted[MOST_REPEATS];
    memcpy(sorted, entrant->seconds, sizeof sorted);
    qsort(sorted, repeats, sizeof(double), compare_doubles);
    double seconds = sorted[repeats / 2];
    double copy = entrant->options.backend == BACKEND_GPU ? report->gpu_copy : report->cpu_copy;
    result->repeats = (double)repeats;
    result->ms = 1000 * seconds;
    result->ms_low = 1000 * sorted[repeats / 4];
    result->ms_high = 1000 * sorted[repeats - 1 - repeats / 4];
    result->fish_steps_per_second = result->fish / seconds;
    result->bandwidth_share =
        copy > 0 ? result->bytes_per_fish * result->fish_steps_per_second / (1e9 * copy) : 0;
}

double race_ratio(const Entrant *over, const Entrant *under) {
    size_t repeats = (size_t)over->result->repeats;
    double ratios[MOST_REPEATS] = {0};
    for (size_t i = 0; i < repeats; i++) {
        ratios[i] = over->seconds[i] / under->seconds[i];
    }
    qsort(ratios, repeats, sizeof(double), compare_doubles);
    return ratios[repeats / 2] * under->result->fish / over->result->fish;
}

// Holds an entrant against another on the same course.
static bool relate(Entrant *entrant, const Entrant *rival, ShoalError *error) {
    Result *result = entrant->result;
    const Result *other = rival->result;
    // Between backends, as in `shoal verify`, other bits are shown and the tolerance decides.
    if (strcmp(result->backend, other->backend) == 0 &&
        strcmp(result->checksum, other->checksum) != 0) {
        return FAIL(
            error, "on %s with %.0f fish, %s gave both the checksum %s and %s. See `shoal verify`",
            result->workload, result->fish, result->backend, result->checksum, other->checksum);
    }
    if (is_baseline(result) || !is_baseline(other)) {
        return true;
    }
    // Against the baseline at its best group size.
    double times = race_ratio(rival, entrant);
    result->times_baseline =
        result->times_baseline > 0 ? fmin(result->times_baseline, times) : times;
    return fabs(other->neighbors / result->neighbors - 1) <= BASELINE_TOLERANCE ||
           FAIL(error, "the baseline found %.2f neighbors a fish where %s found %.2f",
                other->neighbors, result->backend, result->neighbors);
}

static bool take_turns(const Bench *bench, Entrant *entrants, size_t count, ShoalError *error) {
    double start = os_seconds();
    size_t repeats = 0;
    while (repeats < LEAST_REPEATS || repeats % 2 == 0 ||
           (repeats < MOST_REPEATS && os_seconds() - start < bench->seconds * (double)count)) {
        for (size_t i = 0; i < count; i++) {
            if (!repeat(&entrants[i], &entrants[i].seconds[repeats], error)) {
                return false;
            }
        }
        repeats++;
    }
    for (size_t i = 0; i < count; i++) {
        sum_up(bench->report, &entrants[i], repeats);
    }
    return true;
}

static bool check(Entrant *entrant, const Entrant *all, size_t count, ShoalError *error) {
    bool sound = time_passes(entrant, error) &&
                 (!entrant->type->verify || entrant->type->verify(entrant, error));
    for (const Entrant *other = all; sound && other < all + count; other++) {
        sound = other->course != entrant->course || relate(entrant, other, error);
    }
    return sound;
}

bool race(Bench *bench, Entrant *entrants, size_t count, ShoalError *error) {
    bool sound = true;
    size_t entered = 0;
    for (; sound && entered < count; entered++) {
        double start = os_seconds();
        sound = enter(bench->report, &entrants[entered], error);
        bench->setup_seconds += os_seconds() - start;
        sound = sound && warm_up(&entrants[entered], error);
    }
    sound = sound && take_turns(bench, entrants, count, error);
    for (size_t i = 0; i < entered; i++) {
        sound = sound && check(&entrants[i], entrants, count, error);
        if (sound && bench->show) {
            bench->show(entrants[i].result);
        }
        entrants[i].type->destroy(&entrants[i]);
    }
    return sound;
}
