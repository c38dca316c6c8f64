#include "io/tracks/suspects.h"

#include "base/hash.h"
#include "io/tracks/units.h"

#include <ctype.h>
#include <string.h>

// ---- Names ----

typedef struct {
    char first[32], last[32]; // runs of letters, in lower case
} Words;

static Words words_of(const char *field) {
    Words words = {0};
    Heading heading = heading_parse(field, QUANTITY_LENGTH);
    size_t length = 0;
    for (const unsigned char *at = (const unsigned char *)heading.name; *at; at++) {
        bool goes_on = length > 0 && isalpha(at[-1]) && !(islower(at[-1]) && isupper(*at));
        if (!isalpha(*at)) {
            continue;
        }
        if (!goes_on && !*words.first) {
            memcpy(words.first, words.last, sizeof words.first);
        }
        length = goes_on ? length : 0;
        if (length + 1 < sizeof words.last) {
            words.last[length++] = (char)tolower(*at);
            words.last[length] = '\0';
        }
    }
    if (!*words.first) {
        memcpy(words.first, words.last, sizeof words.first);
    }
    return words;
}

// `list` has a space before and after each word.
static bool is_among(const char *word, const char *list) {
    char spaced[40];
    snprintf(spaced, sizeof spaced, " %s ", word);
    return strstr(list, spaced) != NULL;
}

// The column that a header suggests, or COLUMN_KINDS.
static Column suggested_by(const char *field) {
    Words words = words_of(field);
    if (is_among(words.first,
                 " frame frames frameno framenumber step timestep tick slice iteration ")) {
        return COLUMN_STEP;
    }
    if (is_among(words.first, " t ts time times timestamp sec secs seconds date datetime ")) {
        return COLUMN_TIME;
    }
    for (Column axis = COLUMN_X; axis <= COLUMN_Z; axis++) {
        if (strcmp(words.last, COLUMN_NAMES[axis]) == 0 ||
            strcmp(words.first, COLUMN_NAMES[axis]) == 0) {
            return axis;
        }
    }
    return is_among(words.last, " id track trackid identity individual particle fish animal ")
               ? COLUMN_ID
               : COLUMN_KINDS;
}

// ---- A header that does not name x and y ----

// X1, Y1, X2, Y2.
static bool has_numbered_fish(const CsvReader *csv) {
    size_t count = 0;
    for (size_t i = 0; i < csv->field_count; i++) {
        Heading heading = heading_parse(csv->fields[i], QUANTITY_LENGTH);
        const char *number = heading.name + 1 + (heading.name[1] == '_');
        count += tolower((unsigned char)*heading.name) == 'x' && *number &&
                 !number[strspn(number, "0123456789")];
        count += strcmp(heading.name, "ProbId1") == 0;
    }
    return count >= 2;
}

static void suggest_option(HeaderGuess *guess, const CsvReader *csv) {
    const char *found[COLUMN_KINDS + 1] = {0};
    for (size_t i = csv->field_count; i-- > 0;) {
        found[suggested_by(csv->fields[i])] = csv->fields[i];
    }
    *guess->option = '\0';
    for (Column column = 0; found[COLUMN_X] && found[COLUMN_Y] && column <= COLUMN_Z; column++) {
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
        (HeaderGuess){words, csv->text->place.line, .is_like_idtracker = has_numbered_fish(csv)};
    for (size_t i = 0; i < csv->field_count; i++) {
        text_append(guess->names, sizeof guess->names, "%s'%s'", i ? ", " : "", csv->fields[i]);
    }
    suggest_option(guess, csv);
}

static bool reject_layout(Place place, const char *program, const char *reader, ShoalError *error) {
    return REJECT(
        error, place,
        "the table has one row for each frame, as %s writes it; reshape it to one row for "
        "each fish and frame, with the columns frame, id, x and y, as Python's shoal.tracks.%s "
        "does",
        program, reader);
}

bool header_guess_reject(const HeaderGuess *guess, const CsvReader *csv,
                         const char *const names[COLUMN_KINDS], ShoalError *error) {
    Place place = {csv->text->place.file, guess->line ? guess->line : 1};
    if (!guess->line) {
        return REJECT(error, place,
                      "no header was found; the table needs a first row that names its columns, at "
                      "least x,y");
    }
    if (guess->is_like_idtracker) {
        return reject_layout(place, "idTracker", "read_idtracker", error);
    }
    return REJECT(
        error, place,
        "the table needs columns named '%s' and '%s', and has %s. Say which hold what, as in "
        "--columns '%s', and if they are not in meters, give --scale",
        names[COLUMN_X] ? names[COLUMN_X] : "x", names[COLUMN_Y] ? names[COLUMN_Y] : "y",
        guess->names, *guess->option ? guess->option : "x=NAME,y=NAME");
}

bool check_not_deeplabcut(const CsvReader *csv, ShoalError *error) {
    return strcmp(csv->fields[0], "coords") != 0 || csv->text->place.line == 1 ||
           reject_layout(csv->text->place, "DeepLabCut", "read_deeplabcut", error);
}

bool check_not_idtracker(const TrackColumns *columns, const CsvReader *csv, ShoalError *error) {
    return track_has_moments(columns) || track_has(columns, COLUMN_ID) || columns->denies_moments ||
           text_same(csv->fields[columns->places[COLUMN_X]], "x") || !has_numbered_fish(csv) ||
           reject_layout(csv->text->place, "idTracker", "read_idtracker", error);
}

// ---- Columns that are not used ----

void suspects_begin(Suspects *suspects, const TrackColumns *columns, const CsvReader *csv) {
    for (size_t i = 0; i < csv->field_count; i++) {
        const char *field = csv->fields[i];
        if (!*field || track_uses_field(columns, i)) {
            continue;
        }
        text_append(suspects->names, sizeof suspects->names, "%s'%s'", *suspects->names ? ", " : "",
                    field);
        Column column = suggested_by(field);
        // Where there are ids, one that comes twice tells of several moments.
        bool may_count =
            !track_has(columns, COLUMN_ID) &&
            (column == COLUMN_ID ||
             (column <= COLUMN_TIME && !track_has_moments(columns) && !columns->denies_moments));
        struct Suspect *suspect = column == COLUMN_ID ? &suspects->id : &suspects->moment;
        if (may_count && !*suspect->name) {
            snprintf(suspect->name, sizeof suspect->name, "%s", field);
            suspect->place = i;
        }
    }
}

static void watch(struct Suspect *suspect, const CsvReader *csv, bool is_first) {
    uint64_t value = *suspect->name ? hash_text(HASH_START, csv_field(csv, suspect->place)) : 0;
    suspect->first = is_first ? value : suspect->first;
    suspect->has_returned |= *suspect->name && !is_first && value == suspect->first;
    suspect->has_changed |= value != suspect->first;
}

bool suspects_check_row(Suspects *suspects, const CsvReader *csv, ShoalError *error) {
    watch(&suspects->moment, csv, !suspects->has_rows);
    watch(&suspects->id, csv, !suspects->has_rows);
    suspects->has_rows = true;
    const char *name = suspects->moment.name;
    return !suspects->moment.has_changed ||
           REJECT(error, csv->text->place,
                  "'%s' changes here, so the file seems to hold several moments. Give --columns "
                  "'step=%s' if it counts frames, or 'time=%s' if it is in seconds; 'step=' takes "
                  "every row for a fish",
                  name, name, name);
}

void suspects_warn(const Suspects *suspects, Place place, Warner warner) {
    if (*suspects->names) {
        warn_at(warner, place, "columns not used: %s", suspects->names);
    }
    if (suspects->id.has_returned) {
        warn_at(warner, place,
                "'%s' repeats, as an id does over several moments; if it is one, give --columns "
                "'id=%s'",
                suspects->id.name, suspects->id.name);
    }
}
