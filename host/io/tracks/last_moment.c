// Rows may come in any order, so each fish's last three are kept, and the times of a few more.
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
    TrackPoint point = {
        row->step, row->time, {row->position[0], row->position[1], row->position[2]}};
    if (!track_point_exists(&end->before) ||
        later_by(row, end->before.step, end->before.time) > 0) {
        end->earlier = end->before;
        end->before = point;
    } else if (!track_point_exists(&end->earlier) ||
               later_by(row, end->earlier.step, end->earlier.time) > 0) {
        end->earlier = point;
    }
}

static void extend(TrackEnd *end, const TrackRow *row) {
    double later = track_row_is_gap(&end->last) ? 1 : later_by(row, end->last.step, end->last.time);
    if (later > 0) {
        keep_as_before(end, &end->last);
        end->last = *row;
        end->repeat = 0;
    } else if (later == 0) {
        end->repeat = end->repeat ? end->repeat : row->line;
    } else {
        keep_as_before(end, row);
    }
}

static void note_time(TrackEnd *end, double time) {
    uint32_t place = 0;
    while (place < end->recent_count && end->recent[place] > time) {
        place++;
    }
    if (place < RECENT_ROWS && (place == end->recent_count || end->recent[place] < time)) {
        end->recent_count += end->recent_count < RECENT_ROWS;
        memmove(&end->recent[place + 1], &end->recent[place],
                (end->recent_count - 1 - place) * sizeof *end->recent);
        end->recent[place] = time;
    }
}

static bool reject_repeat(const Gatherer *gatherer, const TrackEnd *end, ShoalError *error) {
    return track_reject_repeat(&gatherer->reader, end->last.fish.motion.id,
                               (Location){gatherer->moment->path, end->repeat}, end->last.line,
                               error);
}

static TrackEnd *end_of(Gatherer *gatherer, const TrackRow *row, ShoalError *error) {
    LastMoment *moment = gatherer->moment;
    uint32_t *place = hash_map_at(&gatherer->places, row->fish.motion.id, error);
    if (!place || *place) {
        return place ? &moment->fish[*place - 1] : NULL;
    }
    TrackEnd *fish =
        moment->count < MAX_FISH || REJECT(error, ((Location){moment->path, row->line}),
                                           "a file holds at most %d fish", MAX_FISH)
            ? grow_array(moment->fish, moment->count, sizeof *fish, error)
            : NULL;
    if (!fish) {
        return NULL;
    }
    moment->fish = fish;
    *place = (uint32_t)++moment->count;
    fish[*place - 1] =
        (TrackEnd){.last = {.fish.motion.id = row->fish.motion.id, .position = {(double)NAN}},
                   .before.position = {(double)NAN},
                   .earlier.position = {(double)NAN}};
    return &fish[*place - 1];
}

static bool add_row(Gatherer *gatherer, const TrackRow *row, ShoalError *error) {
    LastMoment *moment = gatherer->moment;
    moment->has_earlier |= moment->count > 0 && later_by(row, moment->step, moment->time) != 0;
    if (moment->count == 0 || later_by(row, moment->step, moment->time) > 0) {
        moment->step = row->step;
        moment->time = row->time;
    }
    moment->first_time = moment->count ? fmin(moment->first_time, row->time) : row->time;
    TrackEnd *end = end_of(gatherer, row, error);
    if (end) {
        note_time(end, moment->has_time ? row->time : row->step);
    }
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

static bool find_sampling(LastMoment *moment, ShoalError *error) {
    double *intervals = allocate(moment->count, sizeof(double[RECENT_ROWS]), error);
    size_t count = 0;
    for (const TrackEnd *end = moment->fish; intervals && end < moment->fish + moment->count;
         end++) {
        for (uint32_t i = 1; i < end->recent_count; i++) {
            intervals[count++] = end->recent[i - 1] - end->recent[i];
        }
    }
    moment->sampling = sampling_of(intervals, count);
    free(intervals);
    return intervals != NULL;
}

// Without ids, a row's place tells the fish only between moments that have all their rows. The
// first place is in every moment, and the last only in those.
static void check_row_counts(LastMoment *moment, const HashMap *row_counts) {
    for (size_t i = 0; i < row_counts->capacity; i++) {
        moment->lacks_rows |=
            row_counts->slots[i].is_taken && row_counts->slots[i].value < moment->count;
    }
    const TrackEnd *first = &moment->fish[0];
    const TrackEnd *last = &moment->fish[moment->count - 1];
    moment->ends_with_all_rows =
        !moment->lacks_rows || (last->recent_count > 1 && last->recent[0] == first->recent[0] &&
                                last->recent[1] == first->recent[1]);
}

// A film may have two frames in a step, and its fish then have two rows there.
static bool splits_last_step(const LastMoment *moment) {
    bool splits = false;
    for (const TrackEnd *end = moment->fish; end < moment->fish + moment->count; end++) {
        splits |= track_point_exists(&end->before) && end->before.step == moment->step;
    }
    return splits;
}

static bool keep_present(Gatherer *gatherer, ShoalError *error) {
    LastMoment *moment = gatherer->moment;
    const TrackReader *reader = &gatherer->reader;
    uint64_t last = track_moment(reader, moment->step, moment->time);
    char absent[MAX_NAMED * (NAME_SIZE + 2)] = "";
    bool by_time = splits_last_step(moment);
    size_t kept = 0;
    for (size_t i = 0; i < moment->count; i++) {
        TrackEnd end = moment->fish[i];
        uint32_t id = end.last.fish.motion.id;
        if (!gatherer->has_depth) {
            end.last.position[2] = end.before.position[2] = end.earlier.position[2] = 0;
        }
        if (!track_row_is_gap(&end.last) && !isnan(end.last.position[2]) &&
            track_moment(reader, end.last.step, end.last.time) == last &&
            (!by_time || end.last.time == moment->time)) {
            if (end.repeat) {
                return reject_repeat(gatherer, &end, error);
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
        warn_at(reader->on_warning, (Location){moment->path, 0},
                "its last moment lacks %zu of its %zu fish, which are left out: id%s %s%s", lacking,
                moment->count, lacking > 1 ? "s" : "", absent + 2,
                lacking > MAX_NAMED ? " and more" : "");
    }
    moment->count = kept;
    return true;
}

bool last_moment_read(LastMoment *moment, const char *path, const Scene *scene,
                      TrackOptions options, WarningHandler on_warning, ShoalError *error) {
    Gatherer gatherer = {.moment = moment};
    TrackReader *reader = &gatherer.reader;
    bool ok = track_reader_open(reader, path, scene, options, on_warning, error);
    *moment = (LastMoment){path, .has_ids = track_has(&reader->columns, COLUMN_ID),
                           .has_step = track_has(&reader->columns, COLUMN_STEP),
                           .has_time = track_has(&reader->columns, COLUMN_TIME)};
    for (TrackRow row; ok && track_reader_next(reader, &row, error);) {
        ok = add_row(&gatherer, &row, error);
    }
    ok = ok && !reader->failed;
    if (ok) {
        suspects_warn(&reader->suspects, (Location){path, 0}, on_warning);
    }
    if (ok && moment->count == 0) {
        warn_at(on_warning, (Location){path, 0}, "it has no rows, so there are no fish");
    } else if (ok) {
        qsort(moment->fish, moment->count, sizeof *moment->fish, compare_ends);
        if (!moment->has_ids) {
            check_row_counts(moment, &reader->row_counts);
        }
        ok = find_sampling(moment, error) && keep_present(&gatherer, error);
    }
    track_reader_close(reader);
    free(gatherer.places.slots);
    return ok;
}
