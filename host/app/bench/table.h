// Prints a report as a table for people to read, or several reports side by side.
#pragma once

#include "app/bench/report.h"

#include <cJSON.h>

// Prints the label, hardware, system and date. `indent` starts each line but the first.
void table_print_machine(FILE *file, const Report *report, const char *indent);

// A table is printed in parts, so that each result shows as it comes.
void table_print_head(FILE *file);
void table_print_result(FILE *file, const Result *result);
void table_print_verbose_head(FILE *file, const Report *report);
void table_print_verbose_result(FILE *file, const Result *result);

// What was verified, the counts that hold 60 steps a second, and the targets.
void table_print_checks(FILE *file, const Report *report);
void table_print_live(FILE *file, const Report *report);

// The score, a line for each workload, and `live_fish`.
void table_print_summary(FILE *file, const Report *report, const char *why_no_score);

// These print single cells. A time of 0 is left blank.
enum { NAME_WIDTH = 11 };
void table_print_name(FILE *file, const char *name);
void table_print_ms(FILE *file, int width, double ms);

// ---- compare.c. Only results of one workload, version, count and backend share a row. ----

void compare_print(FILE *file, const Report *reports, size_t count);

// Returns the same comparison as JSON. The caller frees it with cJSON_Delete.
cJSON *compare_json(const Report *reports, size_t count);
