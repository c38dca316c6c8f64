#include "app/bench/report_file.h"
#include "app/bench/table.h"

#include <math.h>
#include <string.h>

// One report's figure against an earlier report's.
typedef struct {
    double times;           // how many times as fast; 0 if they cannot be compared
    const char *difference; // "faster", "slower", or "none" if it is within the spread
    const char *remark;     // why they cannot be compared, or what to beware of; may be NULL
} Ratio;

static Ratio ratio_of(double times, double spread, double other_spread) {
    bool is_within = fmax(times, 1 / times) - 1 <= fmax(spread, other_spread);
    const char *direction = times > 1 ? "faster" : "slower";
    return (Ratio){times, is_within ? "none" : direction, NULL};
}

static Ratio score_ratio(const Report *first, const Report *other) {
    if (first->score <= 0 || other->score <= 0) {
        return (Ratio){.remark = "one or both have no score, which takes a plain `shoal bench`"};
    }
    if (first->score_version != other->score_version) {
        return (Ratio){.remark = "their scores are of different versions"};
    }
    Ratio ratio = ratio_of(other->score / first->score, first->score_spread, other->score_spread);
    ratio.remark = first->score_steady && other->score_steady ? NULL : "a score is not steady";
    return ratio;
}

static double live_spread(const Report *report) {
    const Result *live = report_live(report);
    return fmax(LIVE_PRECISION - 1, live ? result_spread(live) : 0);
}

static Ratio live_ratio(const Report *first, const Report *other) {
    const Result *lives[] = {report_live(first), report_live(other)};
    if (!*first->live_size || !*other->live_size) {
        return (Ratio){.remark = "one or both did not run `live`"};
    }
    if (strcmp(first->live_size, other->live_size) != 0 ||
        (lives[0] && lives[1] && !result_same_workload(lives[0], lives[1]))) {
        return (Ratio){.remark = "they ran `live` at different sizes or versions"};
    }
    if (first->live_fish <= 0 || other->live_fish <= 0) {
        return (Ratio){.remark = "one or both held 60 frames a second at no count of fish"};
    }
    Ratio ratio =
        ratio_of(other->live_fish / first->live_fish, live_spread(first), live_spread(other));
    if (report_live_is_lower_bound(first) || report_live_is_lower_bound(other)) {
        ratio.remark = "a count is only a lower bound, since none just above it was tried";
    }
    return ratio;
}

// The figures that a comparison leads with. A value is negative if it was not measured.
typedef struct {
    const char *name;
    double (*value)(const Report *report);
    Ratio (*ratio)(const Report *first, const Report *other);
} Headline;

static double score_value(const Report *report) {
    return report->score > 0 ? report->score : -1;
}

static double live_value(const Report *report) {
    return *report->live_size ? report->live_fish : -1;
}

static const Headline HEADLINES[] = {{"score", score_value, score_ratio},
                                     {"live_fish", live_value, live_ratio}};

// ---- Rows ----

typedef enum {
    CHECKSUMS_UNKNOWN,
    CHECKSUMS_SAME,
    CHECKSUMS_OTHER_MODEL,
    CHECKSUMS_DIFFER
} ChecksumMatch;

typedef struct {
    const Report *reports;
    size_t count;
    size_t first, next; // the earliest report that has the row, and its result to look at next

    const Result *result;           // of that report
    const Result *of[MAX_COMPARED]; // NULL where a report lacks it
} Row;

// Advances to the next row, and returns false after the last. Start with a Row in which only
// `reports` and `count` are set.
static bool next_row(Row *row) {
    for (; row->first < row->count; row->first++, row->next = 0) {
        while (row->next < row->reports[row->first].result_count) {
            row->result = &row->reports[row->first].results[row->next++];
            bool is_new = true;
            for (size_t i = 0; i < row->count; i++) {
                row->of[i] = report_best_like(&row->reports[i], row->result, row->result->backend,
                                              row->result->fish);
                is_new &= i >= row->first || !row->of[i];
            }
            if (is_new && row->of[row->first] == row->result) {
                return true;
            }
        }
    }
    return false;
}

static Ratio row_ratio(const Row *row, size_t report) {
    const Result *other = row->of[report];
    return other && report != row->first
               ? ratio_of(row->result->ms / other->ms, result_spread(row->result),
                          result_spread(other))
               : (Ratio){0};
}

// Compares a report's checksum in this row with that of the earliest report of the same model, or
// else with the row's first. Sets `against` to the report that it used.
static ChecksumMatch row_checksums(const Row *row, size_t report, size_t *against) {
    const Result *own = row->of[report];
    *against = row->first;
    for (size_t i = report; i-- > row->first;) {
        *against = row->of[i] && row->reports[i].model == row->reports[report].model ? i : *against;
    }
    const Result *other = row->of[*against];
    if (!own || !other || own == other || !*own->checksum || !*other->checksum) {
        return CHECKSUMS_UNKNOWN;
    }
    if (strcmp(own->checksum, other->checksum) == 0) {
        return CHECKSUMS_SAME;
    }
    return row->reports[*against].model == row->reports[report].model ? CHECKSUMS_DIFFER
                                                                      : CHECKSUMS_OTHER_MODEL;
}

// Returns the most serious mismatch in any row of a report.
static ChecksumMatch report_checksums(Row row, size_t report, size_t *against) {
    ChecksumMatch worst = CHECKSUMS_UNKNOWN;
    while (next_row(&row)) {
        size_t other = 0;
        ChecksumMatch match = row_checksums(&row, report, &other);
        *against = match > worst ? other : *against;
        worst = match > worst ? match : worst;
    }
    return worst;
}

// ---- Text ----

static int letter(size_t report) {
    return 'A' + (int)report;
}

static void print_ratio(FILE *file, Ratio ratio) {
    if (ratio.times > 0) {
        fprintf(file, " %10s %6.2fx", ratio.difference, ratio.times);
    } else {
        fprintf(file, " %18s", "");
    }
}

static void print_columns(FILE *file, size_t count, const char *unit) {
    for (size_t i = 0; i < count; i++) {
        fprintf(file, " %*c%s%s", 10 - (int)strlen(unit), letter(i), unit,
                i ? " difference as fast" : "");
    }
    fputc('\n', file);
}

static void print_headline(FILE *file, const Headline *headline, const Report *reports,
                           size_t count) {
    table_print_name(file, headline->name);
    for (size_t i = 0; i < count; i++) {
        double value = headline->value(&reports[i]);
        if (value < 0) {
            fprintf(file, " %10s", "-");
        } else {
            fprintf(file, " %10.*f", value > 0 && value < 100, value);
        }
        if (i > 0) {
            print_ratio(file, headline->ratio(reports, &reports[i]));
        }
    }
    fputc('\n', file);
}

static void print_checksums(FILE *file, Row rows, size_t report) {
    size_t other = 0;
    ChecksumMatch match = report_checksums(rows, report, &other);
    if (match == CHECKSUMS_OTHER_MODEL) {
        fprintf(
            file,
            "%c and %c: their checksums differ, as is expected of two versions of the model, %g "
            "and %g.\n",
            letter(other), letter(report), rows.reports[other].model, rows.reports[report].model);
    } else if (match == CHECKSUMS_DIFFER) {
        fprintf(file,
                "%c and %c: their checksums DIFFER with the same model, so one device computes "
                "differently.\n         The rows are marked. Run `shoal verify` on both.\n",
                letter(other), letter(report));
    }
    if (report_find_checksum_mismatch(&rows.reports[report])) {
        fprintf(file, "%c: its gpu's checksums are not those of its own cpu.\n", letter(report));
    }
}

static void print_remarks(FILE *file, Row rows, size_t report) {
    const Report *first = rows.reports;
    const Report *other = &rows.reports[report];
    for (size_t i = 0; report > 0 && i < COUNT_OF(HEADLINES); i++) {
        const char *remark = HEADLINES[i].ratio(first, other).remark;
        if (remark) {
            fprintf(file, "A and %c: %s.\n", letter(report), remark);
        }
    }
    if (strcmp(first->shoal, other->shoal) != 0) {
        fprintf(file,
                "A and %c: they ran different releases of Shoal, whose own speed counts too.\n",
                letter(report));
    }
    print_checksums(file, rows, report);
}

// `live` tries different counts on each device. A count that only one report has gets no row.
static bool is_unshared_live_count(const Row *row) {
    size_t reports = 0;
    for (size_t i = 0; i < row->count; i++) {
        reports += report_best(&row->reports[i], "live", "gpu", row->result->fish) != NULL;
    }
    return strcmp(row->result->workload, "live") == 0 && reports == 1 && row->count > 1;
}

// Returns true if a report was left out of the row because it ran another version of the workload.
static bool print_row(FILE *file, const Row *row) {
    const Result *result = row->result;
    bool left_out = false;
    bool differs = false;
    Label version;
    table_print_name(file, result->workload);
    fprintf(file, " %7s %9.0f %-8s", result_version(result, version), result->fish,
            result->backend);
    for (size_t i = 0; i < row->count; i++) {
        const Result *other = row->of[i];
        left_out |= !other &&
                    report_best(&row->reports[i], result->workload, result->backend, result->fish);
        differs |= row_checksums(row, i, &(size_t){0}) == CHECKSUMS_DIFFER;
        table_print_ms(file, 9, other ? other->ms : 0);
        fputc(other && !other->steady ? '*' : ' ', file);
        if (i > 0) {
            print_ratio(file, row_ratio(row, i));
        }
    }
    fputs(differs ? "  checksums differ\n" : "\n", file);
    return left_out;
}

void compare_print(FILE *file, const Report *reports, size_t count) {
    const Row rows = {.reports = reports, .count = count};
    table_print_name(file, "");
    print_columns(file, count, "");
    for (size_t i = 0; i < COUNT_OF(HEADLINES); i++) {
        print_headline(file, &HEADLINES[i], reports, count);
    }
    for (size_t i = 0; i < count; i++) {
        fprintf(file, "\n%c  ", letter(i));
        table_print_machine(file, &reports[i], "   ");
    }
    fputc('\n', file);
    for (size_t i = 0; i < count; i++) {
        print_remarks(file, rows, i);
    }
    fprintf(file,
            "A difference within the larger of two spreads counts as none. A time with * is not "
            "steady.\n\n");
    fprintf(file, "%-*s %7s %9s %-8s", NAME_WIDTH, "workload", "version", "fish", "backend");
    print_columns(file, count, " ms ");
    bool left_out = false;
    for (Row row = rows; next_row(&row);) {
        left_out |= !is_unshared_live_count(&row) && print_row(file, &row);
    }
    if (left_out) {
        fputs("\nDifferent versions of a workload, or sizes of its frames, do different work, and "
              "are not compared.\n",
              file);
    }
}

// ---- JSON ----

static const char *const MATCH_NAMES[] = {NULL, "same", "other_model", "differ"};

static void add_text(cJSON *object, const char *name, const char *text) {
    cJSON_AddItemToObject(object, name,
                          text && *text ? cJSON_CreateString(text) : cJSON_CreateNull());
}

static cJSON *add_ratio(cJSON *object, Ratio ratio) {
    cJSON_AddItemToObject(object, "ratio",
                          ratio.times > 0 ? cJSON_CreateNumber(report_rounded(ratio.times))
                                          : cJSON_CreateNull());
    add_text(object, "difference", ratio.difference);
    return object;
}

static cJSON *row_json(const Row *row) {
    cJSON *json = cJSON_CreateObject();
    add_text(json, "workload", row->result->workload);
    cJSON_AddNumberToObject(json, "version", row->result->version);
    add_text(json, "scene_hash", row->result->scene_hash);
    cJSON_AddNumberToObject(json, "fish", row->result->fish);
    add_text(json, "backend", row->result->backend);
    cJSON *results = cJSON_AddArrayToObject(json, "results");
    for (size_t i = 0; i < row->count; i++) {
        cJSON *cell = row->of[i] ? cJSON_CreateObject() : cJSON_CreateNull();
        if (row->of[i]) {
            cJSON_AddNumberToObject(cell, "ms", row->of[i]->ms);
            cJSON_AddBoolToObject(cell, "steady", row->of[i]->steady);
            add_ratio(cell, row_ratio(row, i));
            add_text(cell, "checksums", MATCH_NAMES[row_checksums(row, i, &(size_t){0})]);
        }
        cJSON_AddItemToArray(results, cell);
    }
    return json;
}

cJSON *compare_json(const Report *reports, size_t count) {
    const Row rows = {.reports = reports, .count = count};
    cJSON *json = cJSON_CreateObject();
    cJSON *comparisons = cJSON_AddArrayToObject(json, "comparisons");
    for (size_t i = 1; i < count; i++) {
        cJSON *comparison = cJSON_CreateObject();
        for (size_t j = 0; j < COUNT_OF(HEADLINES); j++) {
            Ratio ratio = HEADLINES[j].ratio(reports, &reports[i]);
            add_text(add_ratio(cJSON_AddObjectToObject(comparison, HEADLINES[j].name), ratio),
                     "remark", ratio.remark);
        }
        add_text(comparison, "checksums", MATCH_NAMES[report_checksums(rows, i, &(size_t){0})]);
        cJSON_AddItemToArray(comparisons, comparison);
    }
    cJSON *list = cJSON_AddArrayToObject(json, "reports");
    for (size_t i = 0; i < count; i++) {
        cJSON_AddItemToArray(list, report_summary_json(&reports[i]));
    }
    list = cJSON_AddArrayToObject(json, "rows");
    for (Row row = rows; next_row(&row);) {
        cJSON_AddItemToArray(list, row_json(&row));
    }
    return json;
}
