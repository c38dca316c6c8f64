#include "base/csv.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static const char SEPARATORS[] = ",;\t|";
static const char FORMULA_STARTS[] = "=+-@";
static const long MAX_TITLE_LINES = 100;

// Splits the line last read into fields. False if a quote is left open.
static bool split_row(CsvReader *csv) {
    char *to = csv->row;
    const char *from = csv->text->line;
    csv->field_count = 0;
    csv->is_too_wide = false;
    for (bool more = true; more;) {
        char *field = to;
        from += strspn(from, " ");
        bool quoted = *from == '"';
        for (from += quoted; *from && (quoted || *from != csv->separator); from++) {
            if (quoted && *from == '"' && from[1] != '"') {
                quoted = false;
            } else {
                from += quoted && *from == '"';
                *to++ = *from;
            }
        }
        if (quoted) {
            return false;
        }
        more = *from++ != '\0';
        *to++ = '\0';
        field = text_trim(field);
        if (csv->field_count < CSV_MAX_COLUMNS) {
            csv->fields[csv->field_count++] = field;
        } else {
            csv->is_too_wide |= *field != '\0'; // a spreadsheet may add thousands of empty ones
        }
    }
    return true;
}

static bool check_width(const CsvReader *csv, ShoalError *error) {
    return !csv->is_too_wide ||
           REJECT(error, csv->text->where, "a table has at most %d columns", CSV_MAX_COLUMNS);
}

bool csv_find_header(CsvReader *csv, CsvHeaderTest *test, void *user, ShoalError *error) {
    csv->failed = true;
    while (csv->text->where.line < MAX_TITLE_LINES && text_read_line(csv->text, error)) {
        for (const char *separator = SEPARATORS; *separator; separator++) {
            csv->separator = *separator;
            if (!split_row(csv)) {
                continue;
            }
            if (!check_width(csv, error)) {
                return false;
            }
            // NumPy and gnuplot write their header as a comment.
            csv->fields[0] = text_trim(csv->fields[0] + (*csv->fields[0] == '#'));
            if (test(csv, user)) {
                csv->column_count = csv->field_count;
                csv->decimal_commas = *separator == ';';
                csv->failed = false;
                return true;
            }
        }
    }
    csv->failed = csv->text->failed;
    return false;
}

void csv_number_columns(CsvReader *csv) {
    char *to = csv->row;
    for (size_t i = 0; i < csv->field_count; i++) {
        csv->fields[i] = to;
        to += snprintf(to, sizeof "1024", "%zu", (i + 1) % 10000) + 1;
    }
    csv->repeats_line = true;
}

CsvReader *csv_open(const char *path, ShoalError *error) {
    CsvReader *csv = allocate(1, sizeof *csv, error);
    if (csv) {
        csv->text = text_open(path, error);
    }
    if (csv && !csv->text) {
        free(csv);
        return NULL;
    }
    return csv;
}

void csv_close(CsvReader *csv) {
    if (csv) {
        text_close(csv->text);
        free(csv);
    }
}

// A row may also start with a spreadsheet's error, such as #DIV/0! or #N/A, and must not be lost.
static bool is_comment(const CsvReader *csv) {
    const char *line = csv->text->line;
    if (line[0] != '#') {
        return false;
    }
    size_t end = 1 + strspn(line + 1, "ABCDEFGHIJKLMNOPQRSTUVWXYZ/0!?");
    return line[1] < 'A' || line[1] > 'Z' || line[end] != csv->separator;
}

bool csv_read_row(CsvReader *csv, ShoalError *error) {
    csv->failed = true;
    while (csv->repeats_line || text_read_line(csv->text, error)) {
        csv->repeats_line = false;
        if (is_comment(csv)) {
            continue;
        }
        if (!split_row(csv)) {
            return REJECT(error, csv->text->where, "a quoted field does not end on this line");
        }
        if (!check_width(csv, error)) {
            return false;
        }
        size_t filled = csv->field_count;
        while (filled > 0 && !*csv->fields[filled - 1]) {
            filled--;
        }
        if (filled > csv->column_count) {
            return REJECT(error, csv->text->where,
                          "this row has %zu fields, and the header has %zu", filled,
                          csv->column_count);
        }
        if (filled > 0) {
            csv->failed = false;
            return true;
        }
    }
    csv->failed = csv->text->failed;
    return false;
}

bool csv_is_gap(const char *field) {
    static const char *const GAPS[] = {"nan",  "inf",  "infinity", "na",      "n/a",
                                       "#n/a", "<na>", "null",     "missing", "none"};
    const char *word = field + (*field == '-' || *field == '+');
    bool is_gap = !*field;
    for (size_t i = 0; i < COUNT_OF(GAPS) && !isdigit((unsigned char)*word); i++) {
        is_gap |= text_same(word, GAPS[i]);
    }
    return is_gap;
}

bool csv_number(CsvReader *csv, size_t column, const char *name, double *number,
                ShoalError *error) {
    Location where = csv->text->where;
    if (!*csv_field(csv, column)) {
        return REJECT(error, where, "%s is empty; it needs a number", name);
    }
    char *field = csv->fields[column];
    char *comma = strchr(field, ',');
    if (comma) {
        if (!csv->decimal_commas && text_could_be_thousands(field)) {
            return REJECT(error, where,
                          "%s: the comma in '%s' could mark thousands or decimals; leave it out, "
                          "or use a decimal point",
                          name, field);
        }
        csv->decimal_commas = true;
        *comma = '.';
    }
    bool valid = text_to_number(field, number);
    if (comma) {
        *comma = ',';
    }
    return valid || REJECT(error, where, "%s is '%.60s'; it needs a finite number", name, field);
}

void csv_write_text(FILE *file, const char *text) {
    bool formula = *text && strchr(FORMULA_STARTS, *text);
    if (!formula && !strpbrk(text, ",;\t\"")) {
        fputs(text, file);
        return;
    }
    fputs(formula ? "\"'" : "\"", file);
    for (; *text; text++) {
        if (*text == '"') {
            fputc('"', file);
        }
        fputc(*text, file);
    }
    fputc('"', file);
}

const char *csv_plain_text(const char *field) {
    return field + (field[0] == '\'' && field[1] && strchr(FORMULA_STARTS, field[1]));
}
