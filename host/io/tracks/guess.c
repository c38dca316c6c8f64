#include "io/tracks/columns.h"

#include "base/hash.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

// ---- Names ----

enum { MAX_WORDS = 8 };

// The runs of letters in a header, in lower case and without its unit: "tHead" has "t" and "head".
typedef struct {
    char of[MAX_WORDS][32];
    size_t count;
} Words;

static Words words_of(const char *field) {
    Words words = {0};
    ColumnHeader header = column_header_parse(field, QUANTITY_LENGTH);
    size_t length = 0;
    for (const unsigned char *at = (const unsigned char *)header.name; *at; at++) {
        bool continues = length > 0 && isalpha(at[-1]) && !(islower(at[-1]) && isupper(*at));
        if (!isalpha(*at)) {
            continue;
        }
        length = continues ? length : 0;
        words.count += !continues && words.count < MAX_WORDS;
        char *word = words.of[words.count - 1];
        if (length + 1 < sizeof words.of[0]) {
            word[length++] = (char)tolower(*at);
            word[length] = '\0';
        }
    }
    return words;
}

// `list` has a space before and after each word.
static bool is_among(const char *word, const char *list) {
    char spaced[40];
    snprintf(spaced, sizeof spaced, " %s ", word);
    return strstr(list, spaced) != NULL;
}

static size_t count_among(const Words *words, const char *list) {
    size_t count = 0;
    for (size_t i = 0; i < words->count; i++) {
        count += is_among(words->of[i], list);
    }
    return count;
}

#define STEP_WORDS " frame frames frameno framenumber step timestep tick slice iteration "
#define TIME_WORDS " time times timestamp sec secs seconds date datetime "

// These words do not change the meaning of a step or a time. Any other word does, as in
// step_length, time_in_zone, or FastTrack's tHead, which is an angle.
#define PLAIN_WORDS                                                                                \
    " n no nr num number i id idx index count counter stamp s ms us ns utc unix elapsed abs rel "  \
    "video position "

// The column that a header suggests, or COLUMN_KINDS.
static StateColumn suggested_by(const char *field) {
    Words words = words_of(field);
    size_t steps = count_among(&words, STEP_WORDS "image imagenumber img ");
    size_t times = count_among(&words, TIME_WORDS "t ts ");
    if (steps + times > 0 && steps + times + count_among(&words, PLAIN_WORDS) == words.count) {
        // "time_step" counts, and "frame_time" does not.
        return times == 0 || is_among(words.of[words.count - 1], STEP_WORDS) ? COLUMN_STEP
                                                                             : COLUMN_TIME;
    }
    if (words.count == 0 ||
        count_among(&words, " v vel velocity speed acc accel acceleration err error std ") > 0) {
        return COLUMN_KINDS;
    }
    const char *last = words.of[words.count - 1];
    for (StateColumn axis = COLUMN_X; axis <= COLUMN_Z; axis++) {
        if (strcmp(last, COLUMN_NAMES[axis]) == 0 || strcmp(words.of[0], COLUMN_NAMES[axis]) == 0) {
            return axis;
        }
    }
    return is_among(last, " id track trackid identity individual particle fish animal ")
               ? COLUMN_ID
               : COLUMN_KINDS;
}

// Such a name is too vague to suggest, but it is reason to ask before the rows are read as more
// fish.
static bool starts_like_moment(const char *field) {
    return is_among(words_of(field).of[0], STEP_WORDS TIME_WORDS);
}

// ---- A header that does not name x and y ----

// Whether the header has a column for each fish, as in X1, Y1, X2, Y2.
static bool has_numbered_fish(const CsvReader *csv) {
    size_t count = 0;
    for (size_t i = 0; i < csv->field_count; i++) {
        ColumnHeader header = column_header_parse(csv->fields[i], QUANTITY_LENGTH);
        const char *number = header.name + 1 + (header.name[1] == '_');
        count += tolower((unsigned char)*header.name) == 'x' && *number &&
                 !number[strspn(number, "0123456789")];
        count += strcmp(header.name, "ProbId1") == 0;
    }
    return count >= 2;
}

static void suggest_option(HeaderGuess *guess, const CsvReader *csv) {
    const char *found[COLUMN_KINDS + 1] = {0};
    for (size_t i = csv->field_count; i-- > 0;) {
        found[suggested_by(csv->fields[i])] = csv->fields[i];
    }
    *guess->option = '\0';
    for (StateColumn column = 0; found[COLUMN_X] && found[COLUMN_Y] && column <= COLUMN_Z;
         column++) {
        if (found[column] && !text_same(found[column], COLUMN_NAMES[column])) {
            text_append(guess->option, sizeof guess->option, "%s%s=%s", *guess->option ? "," : "",
                        COLUMN_NAMES[column], found[column]);
        }
    }
}

void header_guess_offer(HeaderGuess *guess, const CsvReader *csv) {
    size_t words = 0;
    for (size_t i = 0; i < csv->field_count; i++) {
        words += !csv_is_gap(csv->fields[i]) && !strchr("0123456789+-.", *csv->fields[i]);
    }
    if (words < 2 || 2 * words <= csv->field_count || words <= guess->field_count) {
        return;
    }
    *guess =
        (HeaderGuess){words, csv->text->where.line, .is_like_idtracker = has_numbered_fish(csv)};
    for (size_t i = 0; i < csv->field_count; i++) {
        text_append(guess->names, sizeof guess->names, "%s'%s'", i ? ", " : "", csv->fields[i]);
    }
    suggest_option(guess, csv);
}

static bool reject_layout(Location where, const char *program, const char *reader,
                          ShoalError *error) {
    return REJECT(
        error, where,
        "the table has one row for each frame, as %s writes it; reshape it to one row for "
        "each fish and frame, with the columns frame, id, x and y, as Python's shoal.tracks.%s "
        "does",
        program, reader);
}

bool header_guess_reject(const HeaderGuess *guess, const CsvReader *csv,
                         const char *const names[COLUMN_KINDS], ShoalError *error) {
    Location where = {csv->text->where.file, guess->line ? guess->line : 1};
    if (!guess->line) {
        return REJECT(error, where,
                      "no header was found; the table needs a first row that names its columns, at "
                      "least x,y, or their places, as in --columns step=1,id=2,x=3,y=4");
    }
    if (guess->is_like_idtracker) {
        return reject_layout(where, "idTracker", "read_idtracker", error);
    }
    return REJECT(
        error, where,
        "the table needs columns named '%s' and '%s', and has %s. Say which hold what, as in "
        "--columns '%s', and if they are not in meters, give --scale",
        names[COLUMN_X] ? names[COLUMN_X] : "x", names[COLUMN_Y] ? names[COLUMN_Y] : "y",
        guess->names, *guess->option ? guess->option : "x=NAME,y=NAME");
}

bool check_not_deeplabcut(const CsvReader *csv, ShoalError *error) {
    return strcmp(csv->fields[0], "coords") != 0 || csv->text->where.line == 1 ||
           reject_layout(csv->text->where, "DeepLabCut", "read_deeplabcut", error);
}

bool check_not_idtracker(const TrackColumns *columns, const CsvReader *csv, ShoalError *error) {
    return track_has_moments(columns) || track_has(columns, COLUMN_ID) || columns->denies_moments ||
           csv->repeats_line || text_same(csv->fields[columns->places[COLUMN_X]], "x") ||
           !has_numbered_fish(csv) ||
           reject_layout(csv->text->where, "idTracker", "read_idtracker", error);
}

// ---- Columns that are not used ----

static void watch_field(struct WatchedColumn *watched, const CsvReader *csv, size_t place) {
    if (!*watched->name) {
        snprintf(watched->name, sizeof watched->name, "%s", csv->fields[place]);
        watched->place = place;
    }
}

void unused_columns_begin(UnusedColumns *unused, const TrackColumns *columns,
                          const CsvReader *csv) {
    // With ids this check is not needed: a repeated id already reveals several moments.
    bool lacks_ids = !track_has(columns, COLUMN_ID);
    bool lacks_moments = lacks_ids && !track_has_moments(columns) && !columns->denies_moments;
    bool goes_by_time = track_has(columns, COLUMN_TIME) && !track_has(columns, COLUMN_STEP) &&
                        !columns->denies_moments;
    struct WatchedColumn doubtful = {0};
    for (size_t i = 0; i < csv->field_count; i++) {
        const char *field = csv->fields[i];
        if (!*field || track_uses_field(columns, i)) {
            continue;
        }
        text_append(unused->names, sizeof unused->names, "%s'%s'", *unused->names ? ", " : "",
                    field);
        StateColumn column = suggested_by(field);
        if (column == COLUMN_ID && lacks_ids) {
            watch_field(&unused->id, csv, i);
        } else if (column == COLUMN_STEP && goes_by_time) {
            watch_field(&unused->counter, csv, i);
        } else if (column <= COLUMN_TIME && lacks_moments) {
            watch_field(&unused->moment, csv, i);
        } else if (starts_like_moment(field) && lacks_moments) {
            watch_field(&doubtful, csv, i);
        }
    }
    unused->moment = *unused->moment.name ? unused->moment : doubtful;
    snprintf(unused->time_name, sizeof unused->time_name, "%s",
             csv_field(csv, columns->places[COLUMN_TIME]));
    unused->last_count = (double)NAN;
}

static void watch(struct WatchedColumn *watched, const CsvReader *csv, bool is_first) {
    uint64_t value = *watched->name ? hash_text(HASH_START, csv_field(csv, watched->place)) : 0;
    watched->first = is_first ? value : watched->first;
    watched->has_returned |= *watched->name && !is_first && value == watched->first;
    watched->has_changed |= value != watched->first;
}

bool unused_columns_check_row(UnusedColumns *unused, const CsvReader *csv, ShoalError *error) {
    watch(&unused->moment, csv, !unused->has_rows);
    watch(&unused->id, csv, !unused->has_rows);
    unused->has_rows = true;
    const char *name = unused->moment.name;
    return !unused->moment.has_changed ||
           REJECT(error, csv->text->where,
                  "'%s' changes here, so the file seems to hold several moments. Give --columns "
                  "'step=%s' if it counts frames, or 'time=%s' if it is in seconds; 'step=' takes "
                  "every row for a fish",
                  name, name, name);
}

bool unused_columns_check_time(UnusedColumns *unused, const CsvReader *csv, double time,
                               ShoalError *error) {
    const char *name = unused->counter.name;
    double count = 0;
    if (!*name || !text_to_number(csv_field(csv, unused->counter.place), &count)) {
        return true;
    }
    bool disagree = count > unused->last_count && time < unused->last_time;
    unused->last_count = count;
    unused->last_time = time;
    return !disagree ||
           REJECT(
               error, csv->text->where,
               "'%s' falls here while '%s' rises, so it does not seem to be a time. Give --columns "
               "'step=%s,time=' to go by the frames, or add 'step=' if it is the time",
               unused->time_name, name, name);
}

void unused_columns_warn(const UnusedColumns *unused, Location where, WarningHandler on_warning) {
    if (*unused->names) {
        warn_at(on_warning, where, "columns not used: %s", unused->names);
    }
    if (unused->id.has_returned) {
        warn_at(on_warning, where,
                "'%s' repeats, as an id does over several moments; if it is one, give --columns "
                "'id=%s'",
                unused->id.name, unused->id.name);
    }
}
