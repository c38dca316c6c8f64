// Which of a table's columns hold what, and in which units.
#ifndef SHOAL_IO_TRACKS_COLUMNS_H
#define SHOAL_IO_TRACKS_COLUMNS_H

#include "base/csv.h"
#include "io/state_csv.h"

// What a file's headers do not say. A zeroed one says nothing.
typedef struct {
    const char *columns; // "x=NAME,id=NAME"; with no NAME, the file has no such column
    Location columns_location;
    double scale; // meters in the file's unit of length
    Location scale_location;
} TrackOptions;

#define NO_COLUMN SIZE_MAX

typedef struct {
    size_t places[COLUMN_KINDS];  // among a row's fields, or NO_COLUMN
    size_t copies[COLUMN_KINDS];  // of a second column with the same header, or NO_COLUMN
    double factors[COLUMN_KINDS]; // to meters, seconds and degrees
    bool time_has_unit;
    bool denies_moments; // whether the options say that no column is a step or a time
} TrackColumns;

// Reads up to the header, and leaves it as the row last read.
bool track_columns_find(TrackColumns *columns, CsvReader *csv, TrackOptions options,
                        WarningHandler on_warning, ShoalError *error);

static inline bool track_has(const TrackColumns *columns, StateColumn column) {
    return columns->places[column] != NO_COLUMN;
}

static inline bool track_has_moments(const TrackColumns *columns) {
    return track_has(columns, COLUMN_STEP) || track_has(columns, COLUMN_TIME);
}

bool track_uses_field(const TrackColumns *columns, size_t field);

#endif
