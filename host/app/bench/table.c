#include "app/bench/table.h"

#include "base/text.h"

#include <string.h>

enum { NAME_WIDTH = 11 };

// A name that is too long for its column gets a line of its own.
static void print_name(FILE *file, const char *name) {
    int room = NAME_WIDTH;
    for (const char *at = name; *at; room--) {
        text_next_character(&at);
    }
    fprintf(file, "%s%s%*s", name, room < 0 ? "\n" : "", room < 0 ? NAME_WIDTH : room, "");
}

void table_print_head(FILE *file, const Report *report) {
    fprintf(file, "Shoal %s, model %g\n", report->shoal, report->model);
    if (*report->device) {
        fprintf(file,
                "gpu: %s (%s); OpenGL %s\n     copies %.1f GB/s; its timer shows %.0f%% of the "
                "wall clock\n",
                report->device, report->device_kind, report->driver, report->gpu_copy,
                100 * report->timer_share);
    }
    fprintf(file, "cpu: %s; %s\n     copies %.1f GB/s\n\n", report->processor, report->simd,
            report->cpu_copy);
    print_name(file, "workload");
    fprintf(file, " %9s %-12s %9s %7s %9s %6s %6s %6s %6s %5s  %s\n", "fish", "backend", "ms",
            "spread", "M fish/s", "x base", "neighb", "candid", "B/fish", "bandw", "checksum");
    fflush(file);
}

// Blank for 0.
static void print_cell(FILE *file, int width, int decimals, double value, const char *unit) {
    if (value > 0) {
        fprintf(file, " %*.*f%s", width - (int)strlen(unit), decimals, value, unit);
    } else {
        fprintf(file, " %*s", width, "");
    }
}

static void print_ms(FILE *file, int width, double ms) {
    print_cell(file, width, (ms < 100) + (ms < 10) + (ms < 1), ms, "");
}

static void print_timing(FILE *file, const char *before, const char *name, double ms) {
    fprintf(file, ms < 1000 ? "%s%s %.3g" : "%s%s %.0f", before, name, ms);
}

static void print_passes(FILE *file, const Result *result) {
    const Timings *passes = &result->passes;
    double small = 0;
    fprintf(file, "%13s", "");
    for (size_t i = 0; i < passes->count; i++) {
        if (passes->of[i].ms >= 0.01 * result->ms) {
            print_timing(file, "", passes->of[i].name, passes->of[i].ms);
            fputs(", ", file);
        } else {
            small += passes->of[i].ms;
        }
    }
    fprintf(file, "others %.2g ms", small);
    if (result->dispatches > 0) {
        fprintf(file, "; %g dispatches, %g barriers", result->dispatches, result->barriers);
    }
    if (result->crowded > 0) {
        fprintf(file, "; %.3g%% of the fish were sampled", 100 * result->crowded);
    }
    fputc('\n', file);
}

static void print_searches(FILE *file, const Result *result) {
    enum { PER_LINE = 5 };
    const Timings *searches = &result->searches;
    if (!*result->search) {
        return;
    }
    fprintf(file, "%13ssearch: %s%s", "", result->search,
            searches->count ? ", the quickest of" : "");
    for (size_t i = 0; i < searches->count; i++) {
        const char *between = i % PER_LINE ? ", " : ",\n               ";
        print_timing(file, i ? between : between + 1, searches->of[i].name, searches->of[i].ms);
    }
    fputs(searches->count ? " ms\n" : "\n", file);
}

static void print_live(FILE *file, const Report *report) {
    if (report->live_fish > 0) {
        fprintf(file, "live: %.0f fish are stepped and drawn 60 times a second at %s.\n",
                report->live_fish, report->live_size);
    } else if (*report->live_size) {
        fprintf(file,
                "live: no count that was tried is stepped and drawn 60 times a second at %s.\n",
                report->live_size);
    }
}

void table_print_result(FILE *file, const Result *result) {
    char backend[2 * LABEL_SIZE];
    snprintf(backend, sizeof backend, "%s %s%.0d", result->backend, result->threads > 0 ? "x" : "",
             (int)(result->threads + result->group_size));
    print_name(file, result->workload);
    fprintf(file, " %9.0f %-12s", result->fish, backend);
    print_ms(file, 9, result->ms);
    fprintf(file, " %6.1f%%", 100 * (result->ms_high - result->ms_low) / result->ms);
    print_cell(file, 9, 2, 1e-6 * result->fish_steps_per_second, "");
    print_cell(file, 6, 2, result->times_baseline, "");
    print_cell(file, 6, 1, result->neighbors, "");
    print_cell(file, 6, 0, result->candidates, "");
    print_cell(file, 6, 0, result->bytes_per_fish, "");
    print_cell(file, 5, 0, 100 * result->bandwidth_share, "%");
    fprintf(file, "  %s\n", result->checksum);
    print_passes(file, result);
    print_searches(file, result);
    fflush(file);
}

static void print_verification(FILE *file, const Report *report) {
    double verified = 0;
    for (const Result *result = report->results; result < report->results + report->result_count;
         result++) {
        const Result *cpu = report_best_like(report, result, "cpu", result->fish);
        verified += result->verified;
        if (cpu && *result->checksum && strcmp(result->checksum, cpu->checksum) != 0) {
            fprintf(file, "On %s with %.0f fish, gpu and cpu give different bits.\n",
                    result->workload, result->fish);
        }
    }
    if (verified > 0) {
        fprintf(file, "The reference recomputed %.0f fish of the timed worlds, and agreed.\n",
                verified);
    }
}

static void print_sampling(FILE *file, const Report *report) {
    for (size_t i = 0; i < report->result_count; i++) {
        if (report->results[i].crowded > 0) {
            fputs("Where fish were sampled (crowds = sample), their neighbors are an estimate, and "
                  "the\n"
                  "reference cannot recompute them.\n",
                  file);
            return;
        }
    }
}

void table_print_foot(FILE *file, const Report *report) {
    fputc('\n', file);
    print_verification(file, report);
    print_sampling(file, report);
    const double real_time[] = {report->gpu_real_time_fish, report->cpu_real_time_fish};
    for (int i = 0; i < 2; i++) {
        if (real_time[i] > 0) {
            fprintf(file, "%s holds 60 steps a second up to about %.0f fish.\n", i ? "cpu" : "gpu",
                    real_time[i]);
        }
    }
    print_live(file, report);
    for (const Target *target = report->targets; target < report->targets + report->target_count;
         target++) {
        fprintf(file, "%s%-60s %7.2f  at %-5s %-5g %s\n", target == report->targets ? "\n" : "",
                target->claim, target->measured, target->most > 0 ? "most" : "least",
                target->least + target->most, target_holds(target) ? "holds" : "MISSED");
    }
}

static const Result *counterpart(const Report *report, const Result *result) {
    const Result *best = report_best_like(report, result, result->backend, result->fish);
    // Shoal 0.1.0 had one size of frame, and did not report it.
    bool same_size = best && (best->width * result->width == 0 ||
                              (best->width == result->width && best->height == result->height));
    return same_size ? best : NULL;
}

// Returns whether a report was left out for its version.
static bool print_row(FILE *file, const Report *reports, size_t count, const Result *result) {
    bool left_out = false;
    Label version;
    print_name(file, result->workload);
    fprintf(file, " %7s %9.0f %-8s", result_version(result, version), result->fish,
            result->backend);
    for (size_t i = 0; i < count; i++) {
        const Result *other = counterpart(&reports[i], result);
        left_out |=
            !other && report_best(&reports[i], result->workload, result->backend, result->fish);
        print_ms(file, 10, other ? other->ms : 0);
        print_cell(file, 8, 2, other && other != result ? result->ms / other->ms : 0, "x");
    }
    fputc('\n', file);
    return left_out;
}

void table_print_comparison(FILE *file, const Report *reports, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const Report *report = &reports[i];
        fprintf(file, "%c  %s%s; %s, %s; Shoal %s\n", 'A' + (int)i,
                *report->device ? report->device : "no device",
                strcmp(report->device_kind, "software") == 0 ? ", a software driver" : "",
                report->processor, report->simd, report->shoal);
        fputs(*report->live_size ? "   " : "", file);
        print_live(file, report);
    }
    fprintf(file, "\n%-*s %7s %9s %-8s", NAME_WIDTH, "workload", "version", "fish", "backend");
    for (size_t i = 0; i < count; i++) {
        fprintf(file, " %7c ms %8s", 'A' + (int)i, i ? "as fast" : "");
    }
    fputc('\n', file);
    bool left_out = false;
    for (size_t i = 0; i < count; i++) {
        for (const Result *result = reports[i].results;
             result < reports[i].results + reports[i].result_count; result++) {
            size_t first = 0;
            while (first < i && !counterpart(&reports[first], result)) {
                first++;
            }
            if (counterpart(&reports[first], result) == result) {
                left_out |= print_row(file, reports, count, result);
            }
        }
    }
    if (left_out) {
        fputs("\nDifferent versions of a workload, or sizes of its frames, do different work, and "
              "are not compared.\n",
              file);
    }
}
