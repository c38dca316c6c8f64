// The units in a table's headers: "x (cm)", "time [ms]", "vx_mm_per_s".
#ifndef SHOAL_IO_TRACKS_UNITS_H
#define SHOAL_IO_TRACKS_UNITS_H

#include "io/state_csv.h"

typedef enum {
    QUANTITY_NONE,
    QUANTITY_TIME,
    QUANTITY_LENGTH,
    QUANTITY_SPEED,
    QUANTITY_SPIN
} Quantity;

Quantity quantity_of(StateColumn column);

typedef enum { UNIT_ABSENT, UNIT_KNOWN, UNIT_PIXELS, UNIT_UNKNOWN } UnitKind;

typedef struct {
    char name[128]; // without the unit
    UnitKind unit;
    double factor; // to meters, seconds and degrees, if the unit is known
} Heading;

// Brackets at the end always hold a unit. After an underscore or a space, only a known one does.
Heading heading_parse(const char *field, Quantity quantity);

#endif
