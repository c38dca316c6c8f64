// Reports as text for people.
#ifndef SHOAL_APP_BENCH_TABLE_H
#define SHOAL_APP_BENCH_TABLE_H

#include "app/bench/report.h"

// A run, in three parts so that each result shows as it comes.
void table_print_head(FILE *file, const Report *report);
void table_print_result(FILE *file, const Result *result);
void table_print_foot(FILE *file, const Report *report);

// Machines side by side. Only results of one workload, version, count and backend share a row.
void table_print_comparison(FILE *file, const Report *reports, size_t count);

#endif
