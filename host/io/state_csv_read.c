#include "io/state_csv.h"

#include "base/csv.h"
#include "sim/model/exact.h"
#include "sim/model/tank.h"
#include "sim/spawn.h"

#include "glsl/model/arithmetic.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const size_t ABSENT = SIZE_MAX;

typedef struct {
    Fish fish;
    double length; // 0 if not given
    long line;
    bool has_velocity, has_orientation, has_phase;
} Row;

typedef struct {
    CsvReader *csv;
    const Scene *scene;
    Tank tank;
    size_t columns[COLUMN_KINDS];
    double step, time; // of the rows that are kept
    Row *rows;
    size_t count, capacity;
    CsvNotes *notes;
} Reader;

static bool has(const Reader *reader, Column column) {
    return reader->columns[column] != ABSENT;
}

static void warn(Reader *reader, const char *column, const char *why) {
    char *warning = reader->notes->warning;
    text_append(warning, sizeof reader->notes->warning, "%s'%s'%s",
                *warning ? ", " : "columns not used: ", column, why);
}

static bool map_columns(Reader *reader, ShoalError *error) {
    const CsvReader *csv = reader->csv;
    for (int column = 0; column < COLUMN_KINDS; column++) {
        reader->columns[column] = ABSENT;
    }
    for (size_t i = 0; i < csv->field_count; i++) {
        Column column = 0;
        while (column < COLUMN_KINDS && !text_same(COLUMN_NAMES[column], csv->fields[i])) {
            column++;
        }
        if (column < COLUMN_KINDS && has(reader, column)) {
            return REJECT(error, csv->text->place, "there are two columns named %s; keep one",
                          csv->fields[i]);
        }
        if (column < COLUMN_KINDS) {
            reader->columns[column] = i;
        } else if (*csv->fields[i]) {
            warn(reader, csv->fields[i], "");
        }
    }
    int parts = has(reader, COLUMN_QX) + has(reader, COLUMN_QY) + has(reader, COLUMN_QZ) +
                has(reader, COLUMN_QW);
    return parts % 4 == 0 ||
           REJECT(error, csv->text->place,
                  "an orientation needs all of qx, qy, qz and qw; give all or none");
}

// Whether the row leaves all these columns out or empty.
static bool is_blank(const Reader *reader, Column first, Column last) {
    for (Column column = first; column <= last; column++) {
        size_t at = reader->columns[column];
        if (at < reader->csv->field_count && *reader->csv->fields[at]) {
            return false;
        }
    }
    return true;
}

// Leaves `number` as it is if there is no such column.
static bool read_number(Reader *reader, Column column, double most, double *number,
                        ShoalError *error) {
    return !has(reader, column) ||
           (csv_number(reader->csv, reader->columns[column], COLUMN_NAMES[column], number, error) &&
            (fabs(*number) <= most ||
             REJECT(error, reader->csv->text->place, "%s is %g; it must be from %g to %g",
                    COLUMN_NAMES[column], *number, -most, most)));
}

static bool read_whole(Reader *reader, Column column, double most, double *number,
                       ShoalError *error) {
    if (!read_number(reader, column, HUGE_VAL, number, error)) {
        return false;
    }
    // "1,000" and "1.000" may each be one or a thousand.
    const char *field = has(reader, column) ? reader->csv->fields[reader->columns[column]] : "";
    return !*field ||
           (*number >= 0 && *number <= most && *number == floor(*number) &&
            !text_could_be_thousands(field)) ||
           REJECT(error, reader->csv->text->place,
                  "%s is '%s'; it needs a whole number from 0 to %.0f, in digits only",
                  COLUMN_NAMES[column], field, most);
}

// The columns from `first` to `last`, unless the row leaves them all blank.
static bool read_optional(Reader *reader, Column first, Column last, double most, double *numbers,
                          ShoalError *error) {
    bool ok = true;
    for (Column column = first; ok && column <= last && !is_blank(reader, first, last); column++) {
        ok = read_number(reader, column, most, &numbers[column - first], error);
    }
    return ok;
}

static bool read_species(Reader *reader, Row *row, ShoalError *error) {
    const Scene *scene = reader->scene;
    if (!has(reader, COLUMN_SPECIES)) {
        return true;
    }
    const char *name = is_blank(reader, COLUMN_SPECIES, COLUMN_SPECIES)
                           ? ""
                           : csv_plain_text(reader->csv->fields[reader->columns[COLUMN_SPECIES]]);
    int species = scene_find_species(scene, name);
    if (species < 0) {
        Nearest nearest = {.typed = name};
        for (uint32_t i = 0; i < scene->species_count; i++) {
            nearest_offer(&nearest, scene->species[i].section.name);
        }
        return REJECT(error, reader->csv->text->place,
                      "%s has no species named '%s'; did you mean '%s'?", scene->file, name,
                      nearest.word);
    }
    row->fish.species = (uint32_t)species;
    return true;
}

static bool read_coordinate(Reader *reader, int axis, int half_size, int *position,
                            ShoalError *error) {
    const SceneWorld *world = &reader->scene->world;
    double unit = (double)reader->tank.unit;
    double meters = 0;
    if (!read_number(reader, (Column)(COLUMN_X + axis), 1e12, &meters, error)) {
        return false;
    }
    if (world->walls == WALLS_WRAP && half_size > 0) {
        double units = round(meters / unit);
        *position = (int)(units - 2.0 * half_size * floor((units + half_size) / (2.0 * half_size)));
        return true;
    }
    bool open = world->walls == WALLS_OPEN;
    double limit = open ? half_size * unit : world->size[axis] / 2;
    if (fabs(meters) > limit + unit / 2) {
        return REJECT(error, reader->csv->text->place,
                      "the fish is outside the %s: %c is %.10g, and must be from %.10g to %.10g",
                      open && half_size ? "reach of open water" : "tank", "xyz"[axis], meters,
                      0 - limit, limit);
    }
    *position = (int)fmin(fmax(round(meters / unit), -half_size), half_size);
    return true;
}

static bool read_motion(Reader *reader, Row *row, ShoalError *error) {
    Motion *motion = &row->fish.motion;
    int3 half = reader->tank.half_size;
    double neighbors = 0;
    double v[3] = {0};
    if (!read_coordinate(reader, 0, half.x, &motion->position.x, error) ||
        !read_coordinate(reader, 1, half.y, &motion->position.y, error) ||
        !read_coordinate(reader, 2, half.z, &motion->position.z, error) ||
        !read_optional(reader, COLUMN_VX, COLUMN_VZ, MAX_GIVEN_SPEED, v, error) ||
        !read_optional(reader, COLUMN_NEIGHBORS, COLUMN_NEIGHBORS, HUGE_VAL, &neighbors, error)) {
        return false;
    }
    for (int axis = 0; axis < 3; axis++) {
        if (reader->scene->world.size[axis] == 0 && fabs(v[axis]) >= (double)TINY) {
            return REJECT(error, reader->csv->text->place,
                          "v%c is %g, but the world is a plane with no %c; it must be 0",
                          "xyz"[axis], v[axis], "xyz"[axis]);
        }
    }
    motion->flags = (uint32_t)fmin(fmax(neighbors, 0), FLAG_NEIGHBORS);
    motion->velocity = narrow3(v);
    row->has_velocity = !is_blank(reader, COLUMN_VX, COLUMN_VZ);
    return true;
}

static bool read_body(Reader *reader, Row *row, ShoalError *error) {
    double q[4] = {0, 0, 0, 1};
    double spin[3] = {0};
    double phase = 0;
    double alarm = 0;
    if (!read_optional(reader, COLUMN_QX, COLUMN_QW, 1e6, q, error) ||
        !read_optional(reader, COLUMN_WX, COLUMN_WZ, MAX_GIVEN_SPIN, spin, error) ||
        !read_optional(reader, COLUMN_PHASE, COLUMN_PHASE, 1e6, &phase, error) ||
        !read_optional(reader, COLUMN_ALARM, COLUMN_ALARM, 1, &alarm, error) ||
        !read_optional(reader, COLUMN_LENGTH, COLUMN_LENGTH, HUGE_VAL, &row->length, error)) {
        return false;
    }
    double norm = sqrt(q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3]);
    if (norm < 1e-6) {
        return REJECT(error, reader->csv->text->place,
                      "qx, qy, qz and qw are all 0, which is no rotation; leave them empty to have "
                      "the fish upright");
    }
    row->fish.body = state_body(q, spin, phase - floor(phase));
    row->fish.behavior.alarm = flush((float)fmax(alarm, 0));
    row->has_orientation = !is_blank(reader, COLUMN_QX, COLUMN_QW);
    row->has_phase = !is_blank(reader, COLUMN_PHASE, COLUMN_PHASE);
    return true;
}

static Row *add_row(Reader *reader, uint32_t id, ShoalError *error) {
    if (reader->count == MAX_FISH) {
        error_reject(error, reader->csv->text->place, "a state holds at most %d fish", MAX_FISH);
        return NULL;
    }
    if (reader->count == reader->capacity) {
        size_t capacity = 2 * reader->capacity + 1024;
        Row *rows = realloc(reader->rows, capacity * sizeof *rows);
        if (!rows) {
            error_fail(error, "out of memory after %zu fish", reader->count);
            return NULL;
        }
        reader->rows = rows;
        reader->capacity = capacity;
    }
    reader->rows[reader->count] =
        (Row){.fish.motion.id = id, .line = reader->csv->text->place.line};
    return &reader->rows[reader->count];
}

// Keeps the row if it belongs to the latest step so far.
static bool read_row(Reader *reader, ShoalError *error) {
    double time_step = reader->scene->world.time_step;
    double step = 0;
    double time = 0;
    double id = -1; // without one, rows are numbered
    if (!read_whole(reader, COLUMN_STEP, UINT32_MAX, &step, error) ||
        !read_number(reader, COLUMN_TIME, 1e12, &time, error) ||
        !read_whole(reader, COLUMN_ID, UINT32_MAX, &id, error)) {
        return false;
    }
    // Two frames of a film may lie within one step. The second starts with the same fish.
    bool again = reader->count > 0 && step == reader->step && id == reader->rows->fish.motion.id;
    double later = has(reader, COLUMN_STEP) && !(again && has(reader, COLUMN_TIME))
                       ? step - reader->step
                       : time - reader->time;
    if (reader->count > 0 && later < 0) {
        return true;
    }
    if (reader->count == 0 || later > 0) {
        reader->count = 0;
        reader->step =
            has(reader, COLUMN_STEP) ? step : fmin(fmax(round(time / time_step), 0), UINT32_MAX);
        reader->time = has(reader, COLUMN_TIME) ? time : step * time_step;
    }
    Row *row = add_row(reader, id < 0 ? (uint32_t)reader->count : (uint32_t)id, error);
    if (!row || !read_species(reader, row, error) || !read_motion(reader, row, error) ||
        !read_body(reader, row, error)) {
        return false;
    }
    reader->count++;
    return true;
}

static int compare_rows(const void *a, const void *b) {
    const Row *left = a;
    const Row *right = b;
    int64_t ids = (int64_t)left->fish.motion.id - right->fish.motion.id;
    int64_t order = ids ? ids : left->line - right->line;
    return (order > 0) - (order < 0);
}

// Supplies what the file left out.
static Fish complete(const Reader *reader, const Row *row, const double *speeds) {
    Fish fish = row->fish;
    if (!row->has_velocity) {
        fish.motion.velocity =
            spawn_velocity(reader->scene, reader->tank, &fish, speeds[fish.species], NULL);
    }
    Body spawned = spawn_body(reader->tank, fish.motion);
    fish.body.orientation = row->has_orientation ? fish.body.orientation : spawned.orientation;
    fish.body.phase = row->has_phase ? fish.body.phase : spawned.phase;
    return fish;
}

static bool fill_state(Reader *reader, State *state, ShoalError *error) {
    if (!state_allocate(state, (uint32_t)reader->count, error)) {
        return false;
    }
    state->step = (uint32_t)reader->step;
    reader->notes->time = reader->time;
    if (reader->count > 0) {
        qsort(reader->rows, reader->count, sizeof *reader->rows, compare_rows);
    }
    double speeds[MAX_SPECIES] = {0};
    for (uint32_t i = 0; i < reader->scene->species_count; i++) {
        speeds[i] = spawn_speed(&reader->scene->species[i]);
    }
    bool lengths_differ = false;
    for (size_t i = 0; i < reader->count; i++) {
        const Row *row = &reader->rows[i];
        if (i > 0 && row->fish.motion.id == row[-1].fish.motion.id) {
            return REJECT(error, ((Place){reader->csv->text->place.file, row->line}),
                          "id %u is already on line %ld; each fish needs its own",
                          row->fish.motion.id, row[-1].line);
        }
        state->fish[i] = complete(reader, row, speeds);
        lengths_differ |= row->length != 0 &&
                          fabs(row->length / fish_length(reader->scene, &row->fish) - 1) > 1e-3;
    }
    if (lengths_differ) {
        warn(reader, "length",
             " (a fish's length comes from the scene, and differs from the file's)");
    }
    return true;
}

bool state_csv_read(const char *path, const Scene *scene, State *state, CsvNotes *notes,
                    ShoalError *error) {
    static const char *const REQUIRED[] = {"x", "y", NULL};
    *notes = (CsvNotes){0};
    Reader reader = {.csv = csv_open(path, REQUIRED, error),
                     .scene = scene,
                     .tank = tank_of(scene),
                     .notes = notes};
    bool ok = reader.csv && map_columns(&reader, error);
    while (ok && csv_read_row(reader.csv, error)) {
        ok = read_row(&reader, error);
    }
    ok = ok && !reader.csv->failed && fill_state(&reader, state, error);
    csv_close(reader.csv);
    free(reader.rows);
    return ok;
}
