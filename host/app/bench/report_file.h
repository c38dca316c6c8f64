// Reports as JSON, CSV and SVG. One table of fields drives the first two.
#pragma once

#include "app/bench/report.h"

#include <cJSON.h>

// In a page from `shoal report`, the JSON follows this tag.
#define REPORT_IN_PAGE "<script type=\"application/json\" id=\"bench\">"

// The caller frees these with cJSON_Delete. The summary leaves out the results and the targets.
cJSON *report_json(const Report *report);
cJSON *report_summary_json(const Report *report);

// Rounds to five significant digits, or to a whole number if that has more.
double report_rounded(double value);

// Prints `json` with indentation, and frees it.
bool report_print_json(FILE *file, cJSON *json, ShoalError *error);

void report_write_csv(FILE *file, const Report *reports, size_t count);

// An SVG of time against the count of fish, with a panel for each version of a workload.
void chart_write(FILE *file, const Report *reports, size_t count);

// Writes text within SVG or HTML. It escapes all markup and all that is not ASCII. A control
// character other than a line feed becomes a space.
void markup_write_text(FILE *file, const char *text);

// Reads JSON, or a page from `shoal report`, into a zeroed report.
bool report_read(const char *path, Report *report, ShoalError *error);
