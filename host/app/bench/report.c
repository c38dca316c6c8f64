#include "app/bench/report.h"

#include "base/asset.h"
#include "base/csv.h"

#include <cJSON.h>

#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum { FORMAT = 1 };

typedef struct {
    const char *name;
    size_t offset;
    bool is_text; // a Label; else a double
} Column;

#define COLUMN(type, field)                                                                        \
    { #field, offsetof(type, field), sizeof(((type *)0)->field) == sizeof(Label) }

// Each ends with one that has no name.
// clang-format off
static const Column MACHINE[] = {
    COLUMN(Report, shoal), COLUMN(Report, model), COLUMN(Report, device), COLUMN(Report, driver),
    COLUMN(Report, device_kind), COLUMN(Report, processor), COLUMN(Report, simd),
    COLUMN(Report, gpu_copy), COLUMN(Report, cpu_copy), COLUMN(Report, timer_share),
    COLUMN(Report, gpu_real_time_fish), COLUMN(Report, cpu_real_time_fish), {0}};
static const Column RESULT[] = {
    COLUMN(Result, workload), COLUMN(Result, version), COLUMN(Result, backend), COLUMN(Result, fish),
    COLUMN(Result, threads), COLUMN(Result, group_size), COLUMN(Result, repeats),
    COLUMN(Result, steps_per_repeat), COLUMN(Result, ms), COLUMN(Result, ms_low),
    COLUMN(Result, ms_high), COLUMN(Result, fish_steps_per_second), COLUMN(Result, times_baseline),
    COLUMN(Result, neighbors), COLUMN(Result, candidates), COLUMN(Result, crowded),
    COLUMN(Result, bytes_per_fish), COLUMN(Result, bandwidth_share), COLUMN(Result, verified),
    COLUMN(Result, checksum), {0}};
// A report from Shoal 0.1.0 lacks these, and a CSV has them after its other columns.
static const Column OPTIONAL_RESULT[] = {
    COLUMN(Result, search), COLUMN(Result, dispatches), COLUMN(Result, barriers),
    COLUMN(Result, width), COLUMN(Result, height), {0}};
static const Column OPTIONAL_MACHINE[] = {COLUMN(Report, live_fish), COLUMN(Report, live_size), {0}};
// A report from before scenes were workloads lacks these, and a CSV has them last.
static const Column SCENE_RESULT[] = {COLUMN(Result, scene_hash), COLUMN(Result, crowds), {0}};
static const Column TARGET[] = {
    COLUMN(Target, claim), COLUMN(Target, measured), COLUMN(Target, least), COLUMN(Target, most), {0}};
// clang-format on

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
    return a->version == b->version && strcmp(a->scene_hash, b->scene_hash) == 0 &&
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

// ---- Writing ----

// Times are not known to more digits than these, and counts are whole.
static double rounded(double value) {
    double scale = value > 0 && value < 1e4 ? pow(10, 4 - floor(log10(value))) : 1;
    return round(value * scale) / scale;
}

static cJSON *add_columns(cJSON *object, const Column *columns, const void *from) {
    for (const Column *column = columns; column->name; column++) {
        const void *field = (const char *)from + column->offset;
        cJSON_AddItemToObject(object, column->name,
                              column->is_text
                                  ? cJSON_CreateString(field)
                                  : cJSON_CreateNumber(rounded(*(const double *)field)));
    }
    return object;
}

static cJSON *object_of(const Column *columns, const void *from) {
    return add_columns(cJSON_CreateObject(), columns, from);
}

static void add_timings(cJSON *object, const char *name, const Timings *timings) {
    cJSON *times = cJSON_AddObjectToObject(object, name);
    for (size_t i = 0; i < timings->count; i++) {
        cJSON_AddNumberToObject(times, timings->of[i].name, rounded(timings->of[i].ms));
    }
}

bool report_write_json(FILE *file, const Report *report, ShoalError *error) {
    cJSON *root = add_columns(object_of(MACHINE, report), OPTIONAL_MACHINE, report);
    cJSON_AddNumberToObject(root, "format", FORMAT);
    cJSON *results = cJSON_AddArrayToObject(root, "results");
    for (const Result *result = report->results; result < report->results + report->result_count;
         result++) {
        cJSON *object = add_columns(object_of(RESULT, result), OPTIONAL_RESULT, result);
        add_columns(object, SCENE_RESULT, result);
        add_timings(object, "ms_per_pass", &result->passes);
        add_timings(object, "ms_per_search", &result->searches);
        cJSON_AddItemToArray(results, object);
    }
    cJSON *targets = cJSON_AddArrayToObject(root, "targets");
    for (size_t i = 0; i < report->target_count; i++) {
        cJSON *object = object_of(TARGET, &report->targets[i]);
        cJSON_AddBoolToObject(object, "holds", target_holds(&report->targets[i]));
        cJSON_AddItemToArray(targets, object);
    }
    char *text = cJSON_Print(root);
    bool made = text || FAIL(error, "out of memory");
    fprintf(file, "%s\n", made ? text : "");
    cJSON_free(text);
    cJSON_Delete(root);
    return made;
}

// With no `from`, their names.
static void write_cells(FILE *file, const Column *columns, const void *from, char last) {
    for (const Column *column = columns; column->name; column++) {
        const void *field = from ? (const char *)from + column->offset : column->name;
        if (!from || column->is_text) {
            csv_write_text(file, field);
        } else {
            fprintf(file, "%.12g", rounded(*(const double *)field));
        }
        fputc(column[1].name ? ',' : last, file);
    }
}

static void write_row(FILE *file, const Report *report, const Result *result) {
    write_cells(file, RESULT, result, ',');
    write_cells(file, MACHINE, report, ',');
    write_cells(file, OPTIONAL_RESULT, result, ',');
    write_cells(file, OPTIONAL_MACHINE, report, ',');
    write_cells(file, SCENE_RESULT, result, '\n');
}

void report_write_csv(FILE *file, const Report *reports, size_t count) {
    write_row(file, NULL, NULL);
    for (const Report *report = reports; report < reports + count; report++) {
        for (size_t i = 0; i < report->result_count; i++) {
            write_row(file, report, &report->results[i]);
        }
    }
}

// ---- Reading ----

static bool read_object(const cJSON *object, const Column *columns, void *into, Place place,
                        ShoalError *error) {
    for (const Column *column = columns; column->name; column++) {
        const cJSON *value = cJSON_GetObjectItemCaseSensitive(object, column->name);
        void *field = (char *)into + column->offset;
        if (column->is_text && cJSON_IsString(value)) {
            snprintf(field, sizeof(Label), "%s", value->valuestring);
        } else if (!column->is_text && cJSON_IsNumber(value) && value->valuedouble >= 0 &&
                   value->valuedouble < 1e18) {
            *(double *)field = value->valuedouble;
        } else if (value || columns == MACHINE || columns == RESULT) {
            return REJECT(error, place, "\"%s\" is missing or is no %s", column->name,
                          column->is_text ? "text" : "number from 0 up");
        }
    }
    return true;
}

static bool read_report(const cJSON *root, Report *report, Place place, ShoalError *error) {
    const cJSON *results = cJSON_GetObjectItemCaseSensitive(root, "results");
    double format = cJSON_GetNumberValue(cJSON_GetObjectItemCaseSensitive(root, "format"));
    if (format > FORMAT) {
        return REJECT(error, place, "it is in format %g, from a newer Shoal; this one reads %d",
                      format, FORMAT);
    }
    if (format != FORMAT || !cJSON_IsArray(results) || cJSON_GetArraySize(results) > MAX_RESULTS) {
        return REJECT(error, place, "this is not what `shoal bench --out NAME.json` writes");
    }
    bool ok = read_object(root, MACHINE, report, place, error) &&
              read_object(root, OPTIONAL_MACHINE, report, place, error);
    for (const cJSON *object = results->child; ok && object; object = object->next) {
        Result *result = &report->results[report->result_count++];
        ok = read_object(object, RESULT, result, place, error) &&
             read_object(object, OPTIONAL_RESULT, result, place, error) &&
             read_object(object, SCENE_RESULT, result, place, error) &&
             ((result->ms > 1e-9 && result->fish >= 1) ||
              REJECT(error, place, "result %zu has no time or no fish", report->result_count));
    }
    return ok;
}

bool report_read_json(const char *path, Report *report, ShoalError *error) {
    Asset asset = {.kind = "report", .path = path, .place = {path, 0}};
    if (!asset_read(&asset, error)) {
        return false;
    }
    const char *end = NULL;
    cJSON *root = cJSON_ParseWithOpts(asset.bytes, &end, true);
    Place fault = {path, 1};
    for (const char *at = asset.bytes; at < end; at++) {
        fault.line += *at == '\n';
    }
    bool ok = root ? read_report(root, report, asset.place, error)
                   : REJECT(error, fault, "this is not JSON, or it is cut short");
    cJSON_Delete(root);
    free(asset.bytes);
    return ok;
}
