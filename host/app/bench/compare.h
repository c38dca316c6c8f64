// Reports side by side. Only results of one workload, version, count and backend share a row.
#ifndef SHOAL_APP_BENCH_COMPARE_H
#define SHOAL_APP_BENCH_COMPARE_H

#include "app/bench/report.h"

#include <cJSON.h>

void compare_print(FILE *file, const Report *reports, size_t count);

// Returns the same comparison as JSON. The caller frees it with cJSON_Delete.
cJSON *compare_json(const Report *reports, size_t count);

#endif
