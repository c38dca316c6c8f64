// Tables as spreadsheets and scripts really write them: commas, semicolons, tabs or bars between
// fields, quotes, a title above the header, blank rows, comments, and decimal commas.
#pragma once

#include "base/text.h"

enum { CSV_MAX_COLUMNS = 1024 };

typedef struct {
    TextReader *text;
    char separator;
    bool decimal_commas; // whether commas in numbers are known to be decimal marks
    bool failed;
    bool repeats_line; // whether csv_read_row will return the last line again
    size_t column_count;
    size_t field_count;
    bool is_too_wide;              // whether the last row had over CSV_MAX_COLUMNS fields
    char *fields[CSV_MAX_COLUMNS]; // of the row last read
    char row[sizeof((TextReader *)0)->line];
} CsvReader;

CsvReader *csv_open(const char *path, ShoalError *error);
void csv_close(CsvReader *csv);

// Reads until a row passes the test with one of the separators, and leaves that row in `fields`.
// Returns false if no row near the top passes. On an error it also sets `failed`.
typedef bool CsvHeaderTest(const CsvReader *csv, void *user);
bool csv_find_header(CsvReader *csv, CsvHeaderTest *test, void *user, ShoalError *error);

// For a table with no header: names the columns 1, 2 and so on. The line that passed for a header
// is then read again as the first row.
void csv_number_columns(CsvReader *csv);

// Reads the next row that is not blank. Returns false at the end. On an error it also sets
// `failed`.
bool csv_read_row(CsvReader *csv, ShoalError *error);

// A field of the last row. It is empty if the row is too short.
static inline const char *csv_field(const CsvReader *csv, size_t column) {
    return column < csv->field_count ? csv->fields[column] : "";
}

// Whether a field is empty, NaN, infinite, or whatever else a program writes for no value.
bool csv_is_gap(const char *field);

// Parses a field of the last row. `name` is the column's name in an error message.
bool csv_number(CsvReader *csv, size_t column, const char *name, double *number, ShoalError *error);

// Quotes `text` where needed, and keeps a spreadsheet from taking it for a formula by putting
// an apostrophe first. csv_plain_text undoes the latter.
void csv_write_text(FILE *file, const char *text);
const char *csv_plain_text(const char *field);
