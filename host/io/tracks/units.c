#include "io/tracks/units.h"

#include "base/text.h"
#include "sim/model/exact.h"

#include <string.h>

typedef struct {
    const char *name;
    double factor; // 0 for pixels
} Unit;

// clang-format off
static const Unit TIMES[] = {
    {"s", 1}, {"sec", 1}, {"secs", 1}, {"seconds", 1}, {"ms", 1e-3}, {"msec", 1e-3}, {"milliseconds", 1e-3},
    {"us", 1e-6}, {"\xC2\xB5s", 1e-6}, {"\xCE\xBCs", 1e-6}, {"ns", 1e-9},
    {"min", 60}, {"minutes", 60}, {"h", 3600}, {"hours", 3600}, {NULL, 0}};
static const Unit LENGTHS[] = {
    {"m", 1}, {"meters", 1}, {"metres", 1}, {"km", 1e3}, {"dm", 0.1}, {"cm", 1e-2}, {"mm", 1e-3},
    {"um", 1e-6}, {"\xC2\xB5m", 1e-6}, {"\xCE\xBCm", 1e-6}, {"micron", 1e-6}, {"microns", 1e-6},
    {"in", 0.0254}, {"inch", 0.0254}, {"inches", 0.0254}, {"ft", 0.3048}, {"feet", 0.3048},
    {"px", 0}, {"pix", 0}, {"pixel", 0}, {"pixels", 0}, {NULL, 0}};
static const Unit ANGLES[] = {
    {"deg", 1}, {"degrees", 1}, {"\xC2\xB0", 1}, {"rad", 1 / RADIANS_PER_DEGREE}, {NULL, 0}};
// clang-format on

static const char *const PER_SECOND[] = {"/s", "/sec", " s-1", " s^-1", "_per_s", "_s", "ps"};

Quantity quantity_of(StateColumn column) {
    static const Quantity QUANTITIES[COLUMN_KINDS] = {
        [COLUMN_TIME] = QUANTITY_TIME, [COLUMN_LENGTH] = QUANTITY_LENGTH,
        [COLUMN_X] = QUANTITY_LENGTH,  [COLUMN_Y] = QUANTITY_LENGTH,
        [COLUMN_Z] = QUANTITY_LENGTH,  [COLUMN_VX] = QUANTITY_SPEED,
        [COLUMN_VY] = QUANTITY_SPEED,  [COLUMN_VZ] = QUANTITY_SPEED,
        [COLUMN_WX] = QUANTITY_SPIN,   [COLUMN_WY] = QUANTITY_SPIN,
        [COLUMN_WZ] = QUANTITY_SPIN};
    return QUANTITIES[column];
}

static const Unit *find_among(const Unit *units, const char *text, const char *ending) {
    for (const Unit *unit = units; unit->name; unit++) {
        char name[32];
        snprintf(name, sizeof name, "%s%s", unit->name, ending);
        if (text_same(name, text)) {
            return unit;
        }
    }
    return NULL;
}

static const Unit *find_unit(const char *text, Quantity quantity) {
    if (quantity == QUANTITY_TIME || quantity == QUANTITY_LENGTH) {
        return find_among(quantity == QUANTITY_TIME ? TIMES : LENGTHS, text, "");
    }
    const Unit *unit = NULL;
    for (size_t i = 0; quantity != QUANTITY_NONE && !unit && i < COUNT_OF(PER_SECOND); i++) {
        unit = find_among(quantity == QUANTITY_SPEED ? LENGTHS : ANGLES, text, PER_SECOND[i]);
    }
    return unit;
}

Heading heading_parse(const char *field, Quantity quantity) {
    Heading heading = {.factor = 1};
    snprintf(heading.name, sizeof heading.name, "%s", field);
    size_t length = strlen(heading.name);
    const Unit *unit = NULL;
    char *cut = strpbrk(heading.name, "([");
    if (cut && strchr(")]", heading.name[length - 1])) {
        heading.name[length - 1] = '\0';
        unit = find_unit(text_trim(cut + 1), quantity);
        heading.unit = quantity == QUANTITY_NONE ? UNIT_ABSENT : UNIT_UNKNOWN;
    } else {
        for (cut = strpbrk(heading.name, "_ "); cut && !(unit = find_unit(cut + 1, quantity));) {
            cut = strpbrk(cut + 1, "_ ");
        }
    }
    if (cut) {
        *cut = '\0';
        text_trim(heading.name);
    }
    if (unit) {
        heading.unit = unit->factor > 0 ? UNIT_KNOWN : UNIT_PIXELS;
        heading.factor = unit->factor;
    }
    return heading;
}
