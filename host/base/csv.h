// Tables as spreadsheets and scripts really write them: commas, semicolons, tabs or bars between
// fields, quotes, a title above the header, blank rows, comments, and decimal commas.
#ifndef SHOAL_BASE_CSV_H
#define SHOAL_BASE_CSV_H

#include "base/text.h"

enum { CSV_MAX_COLUMNS = 1024 };

typedef struct {
    TextReader *text;
    char separator;
    bool decimal_commas; // whether a comma in a number is known to be one
    bool failed;
    bool repeats_line; // whether the line last read is still to come as a row
    size_t column_count;
    size_t field_count;
    bool is_too_wide;              // whether the row last read has more
    char *fields[CSV_MAX_COLUMNS]; // of the row last read
    char row[sizeof((TextReader *)0)->line];
} CsvReader;

CsvReader *csv_open(const char *path, ShoalError *error);
void csv_close(CsvReader *csv);

// Reads up to the first row that passes the test with some separator. That is then the row last
// read. False if none near the top does, or with `failed` set and an error.
typedef bool CsvHeaderTest(const CsvReader *csv, void *user);
bool csv_find_header(CsvReader *csv, CsvHeaderTest *test, void *user, ShoalError *error);

// For a table with no header: names the columns 1, 2 and so on, and has the line that was taken for
// one come again as a row.
void csv_number_columns(CsvReader *csv);

// Reads the next row that is not blank. False at the end, or with `failed` set and an error.
bool csv_read_row(CsvReader *csv, ShoalError *error);

// Of the row last read: empty if the row is shorter.
static inline const char *csv_field(const CsvReader *csv, size_t column) {
    return column < csv->field_count ? csv->fields[column] : "";
}

// Whether a field is empty, NaN, infinite, or whatever else a program writes for no value.
bool csv_is_gap(const char *field);

// A field of the row last read. `name` is for the message.
bool csv_number(CsvReader *csv, size_t column, const char *name, double *number, ShoalError *error);

// Quotes `text` where needed, and keeps a spreadsheet from taking it for a formula by putting
// an apostrophe first. csv_plain_text undoes the latter.
void csv_write_text(FILE *file, const char *text);
const char *csv_plain_text(const char *field);

#endif
