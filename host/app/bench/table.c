#include "app/bench/table.h"

#include "base/text.h"

#include <string.h>

// A name that is too long for its column gets a line of its own.
void table_print_name(FILE *file, const char *name) {
    int room = NAME_WIDTH;
    for (const char *at = name; *at; room--) {
        text_next_character(&at);
    }
    fprintf(file, "%s%s%*s", name, room < 0 ? "\n" : "", room < 0 ? NAME_WIDTH : room, "");
}

void table_print_ms(FILE *file, int width, double ms) {
    if (ms > 0) {
        fprintf(file, " %*.*f", width, (ms < 100) + (ms < 10) + (ms < 1), ms);
    } else {
        fprintf(file, " %*s", width, "");
    }
}

void table_print_machine(FILE *file, const Report *report, const char *indent) {
    if (*report->label) {
        fprintf(file, "%s\n%s", report->label, indent);
    }
    if (*report->device) {
        fprintf(file, "gpu: %s, %s", report->device,
                strcmp(report->device_kind, "software") == 0 ? "a software driver"
                                                             : report->device_kind);
        if (report->video_memory_mib > 0) {
            fprintf(file, ", %.0f MiB", report->video_memory_mib);
        }
        fprintf(file, "\n%s     OpenGL %s\n%s", indent, report->driver, indent);
    }
    fprintf(file, "cpu: %s%s%s\n", report->processor, *report->simd ? ", " : "", report->simd);
    if (*report->system) {
        fprintf(file, "%s%s\n", indent, report->system);
    }
    fprintf(file, "%sShoal %s, model %g%s%s\n", indent, report->shoal, report->model,
            *report->date ? ", " : "", report->date);
}

// ---- A line for each result ----

void table_print_head(FILE *file) {
    fprintf(file, "%-*s %9s %-23s %9s %10s %7s\n", NAME_WIDTH, "workload", "fish", "backend", "ms",
            "per second", "spread");
    fflush(file);
}

static void print_remarks(FILE *file, const Result *result) {
    char text[256] = "";
    if (result->in_score) {
        text_append(text, sizeof text, "; scored");
    }
    if (!result->steady) {
        text_append(text, sizeof text, "; not steady");
    }
    if (result->frames > 0) {
        text_append(text, sizeof text, "; slowest 1%%: %.1f ms", result->ms_slowest_percent);
    }
    if (result->times_baseline > 0) {
        text_append(text, sizeof text, "; %.2fx the baseline", result->times_baseline);
    }
    if (result->crowded > 0) {
        text_append(text, sizeof text, "; %.3g%% of the fish were sampled", 100 * result->crowded);
    }
    fprintf(file, "%s%s\n", *text ? " " : "", *text ? text + 1 : "");
}

void table_print_result(FILE *file, const Result *result) {
    char backend[2 * LABEL_SIZE] = "";
    text_append(backend, sizeof backend, "%s", result->backend);
    if (result->threads > 0) {
        text_append(backend, sizeof backend, ", %g thread%s", result->threads,
                    result->threads > 1 ? "s" : "");
    } else if (result->group_size > 0) {
        text_append(backend, sizeof backend, ", groups of %g", result->group_size);
    }
    table_print_name(file, result->workload);
    fprintf(file, " %9.0f %-23s", result->fish, backend);
    table_print_ms(file, 9, result->ms);
    table_print_ms(file, 10, 1000 / result->ms);
    fprintf(file, " %6.1f%%", 100 * result_spread(result));
    print_remarks(file, result);
    fflush(file);
}

// ---- With passes and searches ----

void table_print_verbose_head(FILE *file, const Report *report) {
    if (*report->device) {
        fprintf(file, "The gpu copies %.1f GB/s, and its timer shows %.0f%% of the wall clock.\n",
                report->gpu_copy, 100 * report->timer_share);
    }
    fprintf(file, "The cpu copies %.1f GB/s.\n\n", report->cpu_copy);
    table_print_head(file);
}

static void print_timing(FILE *file, const char *before, const char *name, double ms) {
    fprintf(file, ms < 1000 ? "%s%s %.3g" : "%s%s %.0f", before, name, ms);
}

static void print_passes(FILE *file, const Result *result) {
    const Timings *passes = &result->passes;
    double small = 0;
    fprintf(file, "%13spasses: ", "");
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

void table_print_verbose_result(FILE *file, const Result *result) {
    table_print_result(file, result);
    fprintf(file, "%13s%.2f million fish a second", "", 1e-6 * result->fish_steps_per_second);
    if (result->bytes_per_fish > 0) {
        fprintf(file, "; %.0f%% of a copy's bandwidth", 100 * result->bandwidth_share);
        fprintf(file, "%s%s\n%13sa fish: %.1f neighbors, %.0f candidates, %.0f bytes",
                *result->checksum ? "; checksum " : "", result->checksum, "", result->neighbors,
                result->candidates, result->bytes_per_fish);
    }
    fputc('\n', file);
    print_passes(file, result);
    print_searches(file, result);
    fflush(file);
}

// ---- The end of a run ----

void table_print_checks(FILE *file, const Report *report) {
    double verified = 0;
    bool sampled = false;
    for (size_t i = 0; i < report->result_count; i++) {
        verified += report->results[i].verified;
        sampled |= report->results[i].crowded > 0;
    }
    if (verified > 0) {
        fprintf(file, "The reference recomputed %.0f fish of the timed worlds, and agreed.\n",
                verified);
    }
    const Result *own = report_find_checksum_mismatch(report);
    if (own) {
        fprintf(file, "The gpu and the cpu give different bits, first on %s with %.0f fish.\n",
                own->workload, own->fish);
    }
    if (sampled) {
        fputs("Where fish were sampled (crowds = sample), their neighbors are an estimate, and "
              "the\nreference cannot recompute them.\n",
              file);
    }
    const double real_time[] = {report->gpu_real_time_fish, report->cpu_real_time_fish};
    for (int i = 0; i < 2; i++) {
        if (real_time[i] > 0) {
            fprintf(file,
                    "In uniform, with nothing drawn, %s holds 60 steps a second up to about %.0f "
                    "fish.\n",
                    i ? "cpu" : "gpu", real_time[i]);
        }
    }
    for (const Target *target = report->targets; target < report->targets + report->target_count;
         target++) {
        fprintf(file, "%s%-60s %7.2f  at %-5s %-5g %s\n", target == report->targets ? "\n" : "",
                target->claim, target->measured, target->most > 0 ? "most" : "least",
                target->least + target->most, target_holds(target) ? "holds" : "MISSED");
    }
}

void table_print_live(FILE *file, const Report *report) {
    const Result *live = report_live(report);
    if (live) {
        fprintf(file, "live: %s%.0f fish are stepped and drawn 60 times a second at %s%s.\n",
                report_live_is_lower_bound(report) ? "at least " : "", report->live_fish,
                report->live_size, live->steady ? "" : " (not steady)");
        fprintf(file,
                "      The slowest 1%% of %.0f frames took %.1f ms, which is %.0f a second.\n",
                live->frames, live->ms_slowest_percent, 1000 / live->ms_slowest_percent);
    } else if (*report->live_size) {
        fprintf(file,
                "live: no count that was tried is stepped and drawn 60 times a second at %s.\n",
                report->live_size);
    }
}

// Picks the one result that the summary shows for a workload. It prefers a scored result, then the
// gpu to the cpu, and then the largest count up to the score's.
static const Result *summary_result(const Report *report, const Result *like) {
    const Result *best = NULL;
    double best_rank = 0;
    for (const Result *result = report->results; result < report->results + report->result_count;
         result++) {
        double rank = (result->fish <= SCORE_FISH ? result->fish / SCORE_FISH : 0) +
                      2 * (strcmp(result->backend, "gpu") == 0) + 4 * result->in_score;
        if (result_same_workload(result, like) && rank > best_rank) {
            best = result;
            best_rank = rank;
        }
    }
    return best;
}

void table_print_summary(FILE *file, const Report *report, const char *why_no_score) {
    if (report->score > 0) {
        fprintf(file, "\nScore: %.*f%s   (version %g, spread %.1f%%; higher is faster)\n\n",
                report->score < 100, report->score, report->score_steady ? "" : ", NOT STEADY",
                report->score_version, 100 * report->score_spread);
    } else {
        fprintf(file, "\nNo score: %s.\n\n", why_no_score);
    }
    table_print_head(file);
    bool steady = true;
    for (int pass = 0; pass < 2; pass++) { // those in the score come first
        for (size_t i = 0; i < report->result_count; i++) {
            const Result *result = &report->results[i];
            if (result->in_score == (pass == 0) && summary_result(report, result) == result) {
                table_print_result(file, result);
                steady &= result->steady;
            }
        }
    }
    fputs(*report->live_size || !steady ? "\n" : "", file);
    table_print_live(file, report);
    if (!steady) {
        fprintf(
            file,
            "A figure is not steady if its spread stays over %g%%. Close other programs, and run "
            "again.\n",
            100 * STEADY_SPREAD);
    }
}
