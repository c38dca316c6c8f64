// What a table seems to hold where its headers do not say. This decides no value: it only words
// the messages, and keeps frames from being taken for more fish.
#ifndef SHOAL_IO_TRACKS_SUSPECTS_H
#define SHOAL_IO_TRACKS_SUSPECTS_H

#include "io/tracks/columns.h"

// The row that looks most like a header so far. Start from a zeroed one.
typedef struct {
    size_t field_count;
    long line;
    char names[1024];
    char option[1024]; // for --columns; empty if x or y is in doubt
    bool is_like_idtracker;
} HeaderGuess;

void header_guess_offer(HeaderGuess *guess, const CsvReader *csv);

// For a table in which no row names x and y. `names` are those that the options give.
bool header_guess_reject(const HeaderGuess *guess, const CsvReader *csv,
                         const char *const names[COLUMN_KINDS], ShoalError *error);

// These reject a header whose rows are frames.
bool check_not_deeplabcut(const CsvReader *csv, ShoalError *error);
bool check_not_idtracker(const TrackColumns *columns, const CsvReader *csv, ShoalError *error);

// The columns that are not used. Start from a zeroed one.
typedef struct {
    char names[512];
    struct Suspect {
        char name[128]; // empty for none
        size_t place;
        uint64_t first; // a hash of its first value
        bool has_changed, has_returned;
    } moment, id; // those that are named as a step or a time is, and as an id is
    bool has_rows;

    // Where rows go by a time, a column that seems to count frames checks that it is one.
    char time_name[128];
    struct Suspect counter;
    double last_count, last_time; // of the row before; the count is NaN if there is none
} Suspects;

// With the header as the row last read, and then with each row.
void suspects_begin(Suspects *suspects, const TrackColumns *columns, const CsvReader *csv);
bool suspects_check_row(Suspects *suspects, const CsvReader *csv, ShoalError *error);
bool suspects_check_time(Suspects *suspects, const CsvReader *csv, double time, ShoalError *error);

void suspects_warn(const Suspects *suspects, Location where, WarningHandler on_warning);

#endif
