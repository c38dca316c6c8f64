#include "app/bench/report.h"

#include "base/text.h"

#include <math.h>
#include <stdarg.h>
#include <string.h>

void label_set(Label label, const char *text) {
    text_to_utf8(text, label, LABEL_SIZE);
    for (char *at = label; *at; at++) {
        if ((unsigned char)*at < ' ' || *at == 0x7F) {
            *at = '?';
        }
    }
}

void timings_add(Timings *timings, double seconds, const char *format, ...) {
    if (timings->count < MAX_TIMINGS) {
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(timings->of[timings->count].name, sizeof timings->of->name, format, arguments);
        va_end(arguments);
        timings->of[timings->count++].ms = 1000 * seconds;
    }
}

bool result_same_workload(const Result *a, const Result *b) {
    // Shoal 0.1.0 had one size of frame, and did not report it.
    bool same_size = a->width * b->width == 0 || (a->width == b->width && a->height == b->height);
    return same_size && a->version == b->version && strcmp(a->scene_hash, b->scene_hash) == 0 &&
           (*a->scene_hash || strcmp(a->workload, b->workload) == 0);
}

const char *result_version(const Result *result, Label text) {
    if (*result->scene_hash) {
        snprintf(text, LABEL_SIZE, "%.7s", result->scene_hash);
    } else {
        snprintf(text, LABEL_SIZE, "%g", result->version);
    }
    return text;
}

// By `like`, or by `name` if that is NULL.
static const Result *find_best(const Report *report, const char *name, const Result *like,
                               const char *backend, double fish) {
    const Result *best = NULL;
    for (const Result *result = report->results; result < report->results + report->result_count;
         result++) {
        if ((like ? result_same_workload(result, like) : strcmp(result->workload, name) == 0) &&
            strcmp(result->backend, backend) == 0 && result->fish == fish &&
            (!best || result->ms < best->ms)) {
            best = result;
        }
    }
    return best;
}

const Result *report_best(const Report *report, const char *workload, const char *backend,
                          double fish) {
    return find_best(report, workload, NULL, backend, fish);
}

const Result *report_best_like(const Report *report, const Result *like, const char *backend,
                               double fish) {
    return find_best(report, like->workload, like, backend, fish);
}

double report_real_time_fish(const Report *report, const char *backend) {
    const Result *under = NULL;
    const Result *over = NULL;
    for (size_t i = 0; i < report->result_count; i++) {
        const Result *result = report_best(report, "uniform", backend, report->results[i].fish);
        if (result && result->ms <= REAL_TIME_MS) {
            under = !under || result->fish > under->fish ? result : under;
        } else if (result) {
            over = !over || result->fish < over->fish ? result : over;
        }
    }
    if (!under || !over) {
        return 0;
    }
    double share = log(REAL_TIME_MS / under->ms) / log(over->ms / under->ms);
    return floor(under->fish * pow(over->fish / under->fish, share));
}

const char *report_machine(const Report *report, const char *backend) {
    return strcmp(backend, "cpu") == 0 ? report->processor : report->device;
}

const Result *report_live(const Report *report) {
    return report_best(report, "live", "gpu", report->live_fish);
}

bool report_live_is_lower_bound(const Report *report) {
    for (size_t i = 0; i < report->result_count; i++) {
        double fish = report->results[i].fish;
        if (fish > report->live_fish && fish <= LIVE_PRECISION * report->live_fish &&
            report_best(report, "live", "gpu", fish)) {
            return false;
        }
    }
    return report->live_fish > 0;
}

const Result *report_find_checksum_mismatch(const Report *report) {
    for (size_t i = 0; i < report->result_count; i++) {
        const Result *result = &report->results[i];
        const Result *cpu = report_best_like(report, result, "cpu", result->fish);
        if (cpu && *result->checksum && strcmp(result->checksum, cpu->checksum) != 0) {
            return result;
        }
    }
    return NULL;
}

const ScorePart SCORE_PART[SCORE_PARTS] = {
    {"uniform", 1, 0, 0},
    {"schooled", 1, 0, 0},
    {"reef", 1, 0, 0},
    {"draw", 1, 1280, 720},
    {"live", 1, LIVE_WIDTH, LIVE_HEIGHT},
};

static const Result *find_part(const Report *report, const ScorePart *part) {
    for (size_t i = 0; i < report->result_count; i++) {
        const Result *result = &report->results[i];
        if (result->in_score && strcmp(result->workload, part->workload) == 0 &&
            result->version == part->version && strcmp(result->backend, "gpu") == 0 &&
            result->fish == SCORE_FISH && result->width == part->width &&
            result->height == part->height) {
            return result;
        }
    }
    return NULL;
}

void report_compute_score(Report *report) {
    double rate = 1;
    double spread = 0;
    bool steady = true;
    for (size_t i = 0; i < SCORE_PARTS; i++) {
        const Result *result = find_part(report, &SCORE_PART[i]);
        if (!result) {
            return;
        }
        rate *= pow(1000 / result->ms, 1.0 / SCORE_PARTS);
        spread += result_spread(result) / SCORE_PARTS;
        steady &= result->steady;
    }
    report->score = 100 * rate;
    report->score_version = SCORE_VERSION;
    report->score_spread = spread;
    report->score_steady = steady;
}
