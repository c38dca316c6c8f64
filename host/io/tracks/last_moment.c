// Rows may come in any order, so each fish's last two are kept.
#include "io/tracks/start.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_NAMED = 20 }; // fish in a warning

typedef struct {
    TrackReader reader;
    LastMoment *moment;
    HashMap places; // by id: in `moment->fish`, plus 1
    bool has_depth; // whether any z is no gap
} Gatherer;

// Two frames of a film may lie within one step.
static double later_by(const TrackRow *row, double step, double time) {
    return row->step != step ? row->step - step : row->time - time;
}

static void keep_as_before(TrackEnd *end, const TrackRow *row) {
    end->before.step = row->step;
    end->before.time = row->time;
    memcpy(end->before.position, row->position, sizeof row->position);
}

static void extend(TrackEnd *end, const TrackRow *row) {
    double later = track_row_is_gap(&end->last) ? 1 : later_by(row, end->last.step, end->last.time);
    if (later > 0) {
        keep_as_before(end, &end->last);
        end->last = *row;
        end->repeat = 0;
    } else if (later == 0) {
        end->repeat = end->repeat ? end->repeat : row->line;
    } else if (isnan(end->before.position[0] + end->before.position[1]) ||
               later_by(row, end->before.step, end->before.time) > 0) {
        keep_as_before(end, row);
    }
}

static bool reject_repeat(const Gatherer *gatherer, const TrackEnd *end, ShoalError *error) {
    return track_reject_repeat(&gatherer->reader, end->last.fish.motion.id,
                               (Place){gatherer->moment->path, end->repeat}, end->last.line, error);
}

static TrackEnd *end_of(Gatherer *gatherer, const TrackRow *row, ShoalError *error) {
    LastMoment *moment = gatherer->moment;
    uint32_t *place = hash_map_at(&gatherer->places, row->fish.motion.id, error);
    if (!place || *place) {
        return place ? &moment->fish[*place - 1] : NULL;
    }
    TrackEnd *fish = moment->count < MAX_FISH || REJECT(error, ((Place){moment->path, row->line}),
                                                        "a file holds at most %d fish", MAX_FISH)
                         ? grow_array(moment->fish, moment->count, sizeof *fish, error)
                         : NULL;
    if (!fish) {
        return NULL;
    }
    moment->fish = fish;
    *place = (uint32_t)++moment->count;
    fish[*place - 1] =
        (TrackEnd){.last = {.fish.motion.id = row->fish.motion.id, .position = {(double)NAN}}};
    return &fish[*place - 1];
}

static bool add_row(Gatherer *gatherer, const TrackRow *row, ShoalError *error) {
    LastMoment *moment = gatherer->moment;
    if (moment->count == 0 || later_by(row, moment->step, moment->time) > 0) {
        moment->step = row->step;
        moment->time = row->time;
    }
    moment->first_time = moment->count ? fmin(moment->first_time, row->time) : row->time;
    TrackEnd *end = end_of(gatherer, row, error);
    if (end && !track_row_is_gap(row)) {
        gatherer->has_depth |= !isnan(row->position[2]);
        extend(end, row);
    }
    return end && (!end->repeat || moment->has_step || moment->has_time ||
                   reject_repeat(gatherer, end, error));
}

static int compare_ends(const void *a, const void *b) {
    uint32_t left = ((const TrackEnd *)a)->last.fish.motion.id;
    uint32_t right = ((const TrackEnd *)b)->last.fish.motion.id;
    return (left > right) - (left < right);
}

// Without ids, a row's place in its moment tells the fish only while the moments have as many rows.
static bool forget_strangers(Gatherer *gatherer, TrackEnd *end, ShoalError *error) {
    TrackReader *reader = &gatherer->reader;
    if (track_has(&reader->columns, COLUMN_ID)) {
        return true;
    }
    const uint64_t moments[2] = {track_moment(reader, end->last.step, end->last.time),
                                 track_moment(reader, end->before.step, end->before.time)};
    uint32_t counts[2];
    for (int i = 0; i < 2; i++) {
        const uint32_t *count = hash_map_at(&reader->row_counts, moments[i], error);
        if (!count) {
            return false;
        }
        counts[i] = *count;
    }
    end->before.position[0] = counts[0] == counts[1] ? end->before.position[0] : (double)NAN;
    return true;
}

static bool keep_present(Gatherer *gatherer, ShoalError *error) {
    LastMoment *moment = gatherer->moment;
    const TrackReader *reader = &gatherer->reader;
    uint64_t last = track_moment(reader, moment->step, moment->time);
    char absent[MAX_NAMED * (NAME_SIZE + 2)] = "";
    size_t kept = 0;
    for (size_t i = 0; i < moment->count; i++) {
        TrackEnd end = moment->fish[i];
        uint32_t id = end.last.fish.motion.id;
        if (!gatherer->has_depth) {
            end.last.position[2] = end.before.position[2] = 0;
        }
        if (!track_row_is_gap(&end.last) && !isnan(end.last.position[2]) &&
            track_moment(reader, end.last.step, end.last.time) == last) {
            if ((end.repeat && !reject_repeat(gatherer, &end, error)) ||
                !forget_strangers(gatherer, &end, error)) {
                return false;
            }
            moment->fish[kept++] = end;
        } else if (i - kept < MAX_NAMED && reader->names) {
            text_append(absent, sizeof absent, ", %s", reader->names[id]);
        } else if (i - kept < MAX_NAMED) {
            text_append(absent, sizeof absent, ", %u", id);
        }
    }
    size_t lacking = moment->count - kept;
    if (lacking > 0) {
        warn_at(reader->warner, (Place){moment->path, 0},
                "its last moment lacks %zu of its %zu fish, which are left out: id%s %s%s", lacking,
                moment->count, lacking > 1 ? "s" : "", absent + 2,
                lacking > MAX_NAMED ? " and more" : "");
    }
    moment->count = kept;
    return true;
}

bool last_moment_read(LastMoment *moment, const char *path, const Scene *scene,
                      TrackOptions options, Warner warner, ShoalError *error) {
    Gatherer gatherer = {.moment = moment};
    TrackReader *reader = &gatherer.reader;
    bool ok = track_reader_open(reader, path, scene, options, warner, error);
    *moment = (LastMoment){path, .has_step = track_has(&reader->columns, COLUMN_STEP),
                           .has_time = track_has(&reader->columns, COLUMN_TIME)};
    for (TrackRow row; ok && track_reader_next(reader, &row, error);) {
        ok = add_row(&gatherer, &row, error);
    }
    ok = ok && !reader->failed;
    if (ok) {
        suspects_warn(&reader->suspects, (Place){path, 0}, warner);
    }
    if (ok && moment->count == 0) {
        warn_at(warner, (Place){path, 0}, "it has no rows, so there are no fish");
    } else if (ok) {
        qsort(moment->fish, moment->count, sizeof *moment->fish, compare_ends);
        ok = keep_present(&gatherer, error);
    }
    track_reader_close(reader);
    free(gatherer.places.slots);
    return ok;
}
