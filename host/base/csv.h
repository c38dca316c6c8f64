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
    size_t column_count;
    size_t field_count;
    char *fields[CSV_MAX_COLUMNS]; // of the row last read
    char row[sizeof((TextReader *)0)->line];
} CsvReader;

// Reads up to the header: the first row that names all the `required` columns, a list that ends
// with NULL. The header is then the row last read.
CsvReader *csv_open(const char *path, const char *const *required, ShoalError *error);
void csv_close(CsvReader *csv);

// Reads the next row that is not blank. False at the end, or with `failed` set and an error.
bool csv_read_row(CsvReader *csv, ShoalError *error);

// A field of the row last read. `name` is for the message.
bool csv_number(CsvReader *csv, size_t column, const char *name, double *number, ShoalError *error);

// Quotes `text` where needed, and keeps a spreadsheet from taking it for a formula by putting
// an apostrophe first. csv_plain_text undoes the latter.
void csv_write_text(FILE *file, const char *text);
const char *csv_plain_text(const char *field);

#endif
