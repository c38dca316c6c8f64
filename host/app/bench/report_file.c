#include "app/bench/report_file.h"

#include "base/asset.h"
#include "base/csv.h"
#include "base/os/os.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// Format 1 has 0 or empty text where this has null.
enum { FORMAT = 2 };

typedef enum { FIELD_NUMBER, FIELD_TEXT, FIELD_FLAG } FieldKind;

typedef struct {
    size_t offset;
    FieldKind kind;
} Field;

// A column is null if both of its fields are 0, empty or false. So where 0 can be a true result,
// `measured_with` is another field, which is set whenever this one is measured.
typedef struct {
    const char *name;
    Field value, measured_with;
} ReportColumn;

// clang-format off
#define FIELD(type, field) {offsetof(type, field), _Generic(((type *)0)->field, \
    double: FIELD_NUMBER, bool: FIELD_FLAG, char *: FIELD_TEXT)}
#define COLUMN_WITH(type, field, other) {#field, FIELD(type, field), FIELD(type, other)}
#define COLUMN(type, field) COLUMN_WITH(type, field, field)

// Each list ends with a column that has no name. A report of any format has the first two lists.
static const ReportColumn MACHINE[] = {
    COLUMN(Report, shoal), COLUMN(Report, model), COLUMN(Report, device), COLUMN(Report, driver),
    COLUMN(Report, device_kind), COLUMN(Report, processor), COLUMN(Report, simd),
    COLUMN(Report, gpu_copy), COLUMN(Report, cpu_copy), COLUMN_WITH(Report, timer_share, device),
    COLUMN(Report, gpu_real_time_fish), COLUMN(Report, cpu_real_time_fish), {0}};
static const ReportColumn RESULT[] = {
    COLUMN(Result, workload), COLUMN(Result, version), COLUMN(Result, backend), COLUMN(Result, fish),
    COLUMN(Result, threads), COLUMN(Result, group_size), COLUMN(Result, repeats),
    COLUMN(Result, steps_per_repeat), COLUMN(Result, ms), COLUMN(Result, ms_low),
    COLUMN(Result, ms_high), COLUMN(Result, fish_steps_per_second), COLUMN(Result, times_baseline),
    COLUMN_WITH(Result, neighbors, bytes_per_fish), COLUMN_WITH(Result, candidates, bytes_per_fish),
    COLUMN_WITH(Result, crowded, checksum), COLUMN(Result, bytes_per_fish),
    COLUMN(Result, bandwidth_share), COLUMN_WITH(Result, verified, checksum),
    COLUMN(Result, checksum), {0}};
// An older report may lack these. A CSV has them in this order, so that no column ever moves.
static const ReportColumn CALLS[] = {
    COLUMN(Result, search), COLUMN(Result, dispatches), COLUMN_WITH(Result, barriers, dispatches),
    COLUMN(Result, width), COLUMN(Result, height), {0}};
static const ReportColumn LIVE[] = {
    COLUMN_WITH(Report, live_fish, live_size), COLUMN(Report, live_size), {0}};
static const ReportColumn DETAILS[] = {
    COLUMN(Result, scene_hash), COLUMN(Result, crowds), COLUMN(Result, rounds),
    COLUMN_WITH(Result, steady, ms), COLUMN_WITH(Result, in_score, ms), COLUMN(Result, frames),
    COLUMN(Result, ms_slowest_percent), {0}};
static const ReportColumn RUN[] = {
    COLUMN(Report, score), COLUMN(Report, score_version), COLUMN_WITH(Report, score_spread, score),
    COLUMN_WITH(Report, score_steady, score), COLUMN(Report, live_ms_slowest_percent),
    COLUMN(Report, label), COLUMN(Report, date), COLUMN(Report, system),
    COLUMN(Report, video_memory_mib), {0}};
static const ReportColumn TARGET[] = {
    COLUMN(Target, claim), COLUMN_WITH(Target, measured, claim), COLUMN(Target, least),
    COLUMN(Target, most), {0}};
// clang-format on

// ---- Writing ----

static bool is_set(Field field, const void *from) {
    const void *at = (const char *)from + field.offset;
    return field.kind == FIELD_NUMBER ? *(const double *)at > 0 : *(const char *)at != 0;
}

static bool is_null(const ReportColumn *column, const void *from) {
    return !is_set(column->value, from) && !is_set(column->measured_with, from);
}

double report_rounded(double value) {
    double scale = value > 1e-99 && value < 1e4 ? pow(10, 4 - floor(log10(value))) : 1;
    return round(value * scale) / scale;
}

static cJSON *add_columns(cJSON *object, const ReportColumn *columns, const void *from) {
    for (const ReportColumn *column = columns; column->name; column++) {
        const void *at = (const char *)from + column->value.offset;
        if (is_null(column, from)) {
            cJSON_AddNullToObject(object, column->name);
        } else if (column->value.kind == FIELD_TEXT) {
            cJSON_AddStringToObject(object, column->name, at);
        } else if (column->value.kind == FIELD_FLAG) {
            cJSON_AddBoolToObject(object, column->name, *(const bool *)at);
        } else {
            cJSON_AddNumberToObject(object, column->name, report_rounded(*(const double *)at));
        }
    }
    return object;
}

static void add_timings(cJSON *object, const char *name, const Timings *timings) {
    cJSON *times = cJSON_AddObjectToObject(object, name);
    for (size_t i = 0; i < timings->count; i++) {
        cJSON_AddNumberToObject(times, timings->of[i].name, report_rounded(timings->of[i].ms));
    }
}

cJSON *report_summary_json(const Report *report) {
    cJSON *json = add_columns(cJSON_CreateObject(), RUN, report);
    return add_columns(add_columns(json, LIVE, report), MACHINE, report);
}

cJSON *report_json(const Report *report) {
    cJSON *root = report_summary_json(report);
    cJSON_AddNumberToObject(root, "format", FORMAT);
    cJSON *results = cJSON_AddArrayToObject(root, "results");
    for (const Result *result = report->results; result < report->results + report->result_count;
         result++) {
        cJSON *object = add_columns(cJSON_CreateObject(), RESULT, result);
        add_columns(add_columns(object, CALLS, result), DETAILS, result);
        add_timings(object, "ms_per_pass", &result->passes);
        add_timings(object, "ms_per_search", &result->searches);
        cJSON_AddItemToArray(results, object);
    }
    cJSON *targets = cJSON_AddArrayToObject(root, "targets");
    for (size_t i = 0; i < report->target_count; i++) {
        cJSON *object = add_columns(cJSON_CreateObject(), TARGET, &report->targets[i]);
        cJSON_AddBoolToObject(object, "holds", target_holds(&report->targets[i]));
        cJSON_AddItemToArray(targets, object);
    }
    return root;
}

bool report_print_json(FILE *file, cJSON *json, ShoalError *error) {
    char *text = cJSON_Print(json);
    bool made = text || FAIL(error, "out of memory");
    fprintf(file, "%s\n", made ? text : "");
    cJSON_free(text);
    cJSON_Delete(json);
    return made;
}

static void write_cell(FILE *file, Field field, const void *from) {
    const void *at = (const char *)from + field.offset;
    if (field.kind == FIELD_TEXT) {
        csv_write_text(file, at);
    } else if (field.kind == FIELD_FLAG) {
        fputs(*(const bool *)at ? "true" : "false", file);
    } else {
        fprintf(file, "%.12g", report_rounded(*(const double *)at));
    }
}

// Writes the columns' names if `from` is NULL. A null value is an empty cell.
static void write_cells(FILE *file, const ReportColumn *columns, const void *from, char last) {
    for (const ReportColumn *column = columns; column->name; column++) {
        if (!from) {
            fputs(column->name, file);
        } else if (!is_null(column, from)) {
            write_cell(file, column->value, from);
        }
        fputc(column[1].name ? ',' : last, file);
    }
}

static void write_row(FILE *file, const Report *report, const Result *result) {
    write_cells(file, RESULT, result, ',');
    write_cells(file, MACHINE, report, ',');
    write_cells(file, CALLS, result, ',');
    write_cells(file, LIVE, report, ',');
    write_cells(file, DETAILS, result, ',');
    write_cells(file, RUN, report, '\n');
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

static bool read_field(const cJSON *value, Field field, void *into) {
    void *at = (char *)into + field.offset;
    if (field.kind == FIELD_TEXT && cJSON_IsString(value)) {
        label_set(at, value->valuestring);
    } else if (field.kind == FIELD_FLAG && cJSON_IsBool(value)) {
        *(bool *)at = cJSON_IsTrue(value);
    } else if (field.kind == FIELD_NUMBER && cJSON_IsNumber(value) && value->valuedouble >= 0 &&
               value->valuedouble < 1e18) {
        *(double *)at = value->valuedouble;
    } else {
        return cJSON_IsNull(value);
    }
    return true;
}

static bool read_object(const cJSON *object, const ReportColumn *columns, void *into,
                        Location where, ShoalError *error) {
    static const char *const EXPECTED[] = {"a number from 0 up", "text", "true or false"};
    for (const ReportColumn *column = columns; column->name; column++) {
        const cJSON *value = cJSON_GetObjectItemCaseSensitive(object, column->name);
        if (value ? !read_field(value, column->value, into)
                  : columns == MACHINE || columns == RESULT) {
            return REJECT(error, where, "\"%s\" is missing or is not %s", column->name,
                          EXPECTED[column->value.kind]);
        }
    }
    return true;
}

static bool read_result(const cJSON *object, Report *report, Location where, ShoalError *error) {
    Result *result = &report->results[report->result_count++];
    bool ok = read_object(object, RESULT, result, where, error) &&
              read_object(object, CALLS, result, where, error) &&
              read_object(object, DETAILS, result, where, error) &&
              ((result->ms > 1e-9 && result->fish >= 1) ||
               REJECT(error, where, "result %zu has no time or no fish", report->result_count));
    if (ok && !cJSON_HasObjectItem(object, "steady")) {
        result->steady = result_spread(result) <= STEADY_SPREAD;
    }
    return ok;
}

static bool read_report(const cJSON *root, Report *report, Location where, ShoalError *error) {
    const cJSON *results = cJSON_GetObjectItemCaseSensitive(root, "results");
    double format = cJSON_GetNumberValue(cJSON_GetObjectItemCaseSensitive(root, "format"));
    if (format > FORMAT) {
        return REJECT(error, where, "it is in format %g, from a newer Shoal; this one reads %d",
                      format, FORMAT);
    }
    if ((format != 1 && format != FORMAT) || !cJSON_IsArray(results) ||
        cJSON_GetArraySize(results) > MAX_RESULTS) {
        return REJECT(error, where, "this is not what `shoal bench --out NAME.json` writes");
    }
    bool ok = read_object(root, MACHINE, report, where, error) &&
              read_object(root, LIVE, report, where, error) &&
              read_object(root, RUN, report, where, error);
    if (!cJSON_IsNumber(cJSON_GetObjectItemCaseSensitive(root, "live_fish"))) {
        *report->live_size = '\0';
    }
    for (const cJSON *object = results->child; ok && object; object = object->next) {
        ok = read_result(object, report, where, error);
    }
    return ok;
}

// Windows PowerShell saves `shoal bench --json > FILE` as UTF-16.
static bool decode(Asset *asset, ShoalError *error) {
    bool big_endian = asset_has(asset, 0, "\xFE\xFF");
    if (!big_endian && !asset_has(asset, 0, "\xFF\xFE")) {
        return true;
    }
    char *raw = asset->bytes;
    size_t size = asset->size - 2;
    size_t room = 2 * size;
    char *from = raw + 2;
    char *to = asset->bytes = allocate(room + 1, 1, error);
    bool ok = to && (os_utf16_to_utf8(big_endian, &from, &size, &to, &room) ||
                     REJECT(error, asset->where, "this is not valid UTF-16; save it as UTF-8"));
    free(raw);
    return ok;
}

static bool parse(const char *text, Report *report, Location where, ShoalError *error) {
    const char *tag = *text == '<' ? strstr(text, REPORT_IN_PAGE) : NULL;
    if (*text == '<' && !tag) {
        return REJECT(error, where,
                      "it holds no benchmark; --compare reads a .json from `shoal "
                      "bench`, or a page from `shoal report` whose benchmark ran");
    }
    const char *end = NULL;
    cJSON *root = cJSON_ParseWithOpts(tag ? tag + strlen(REPORT_IN_PAGE) : text, &end, !tag);
    Location fault = {where.file, 1};
    for (const char *at = text; at < end; at++) {
        fault.line += *at == '\n';
    }
    bool ok = root ? read_report(root, report, where, error)
                   : REJECT(error, fault, "this is not JSON, or it is cut short");
    cJSON_Delete(root);
    return ok;
}

bool report_read(const char *path, Report *report, ShoalError *error) {
    Asset asset = {.kind = "report", .path = path, .where = {path, 0}};
    bool ok = asset_read(&asset, error) && decode(&asset, error) &&
              parse(asset.bytes, report, asset.where, error);
    free(asset.bytes);
    return ok;
}
