#include "io/tracks/recording.h"

#include "base/os/os.h"
#include "sim/model/tank.h"

#include <stdlib.h>
#include <string.h>

static int by_moment(const void *a, const void *b) {
    const Sample *left = a;
    const Sample *right = b;
    return left->step != right->step ? COMPARE(left->step, right->step)
                                     : COMPARE(left->time, right->time);
}

static int by_fish(const void *a, const void *b) {
    const Sample *left = a;
    const Sample *right = b;
    int order = left->id != right->id ? COMPARE(left->id, right->id) : by_moment(a, b);
    return order ? order : COMPARE(left->line, right->line);
}

static Sample sample_of(const TrackRow *row) {
    const Fish *fish = &row->fish;
    return (Sample){row->time,
                    row->position,
                    fish->motion.velocity,
                    fish->body.orientation,
                    fish->body.phase,
                    fish->behavior.alarm,
                    fish->motion.id,
                    (uint32_t)row->step,
                    (int32_t)row->line,
                    .neighbors = fish_neighbors(fish),
                    .species = (uint8_t)fish->species,
                    .has_velocity = row->has_velocity,
                    .has_orientation = row->has_orientation,
                    .has_phase = row->has_phase,
                    .knows_velocity = row->has_velocity};
}

static bool read_rows(Recording *recording, TrackReader *reader, ShoalError *error) {
    // The array grows by doubling and qsort may copy it, so a row needs three times its size.
    double most = fmin(os_memory() / (3 * sizeof(Sample)), INT32_MAX);
    double measured[MAX_SPECIES] = {0};
    bool has_depth = false;
    for (TrackRow row; track_reader_next(reader, &row, error);) {
        bool fits =
            (double)recording->count < most ||
            REJECT(error, ((Location){recording->path, row.line}),
                   "this machine's memory holds %.0f rows; cut the file into parts", floor(most));
        Sample *samples =
            fits ? grow_array(recording->samples, recording->count, sizeof *samples, error) : NULL;
        if (!samples) {
            return false;
        }
        recording->samples = samples;
        samples[recording->count++] = sample_of(&row);
        has_depth |= !track_row_is_gap(&row) && !isnan(row.position.at[2]);
        if (row.length > 0) {
            double *mean = &recording->lengths[row.fish.species];
            *mean += (row.length - *mean) / ++measured[row.fish.species];
        }
    }
    for (size_t i = 0; !has_depth && i < recording->count; i++) {
        recording->samples[i].position.at[2] = 0;
    }
    return !reader->failed &&
           (recording->count > 0 ||
            REJECT(error, ((Location){recording->path, 0}),
                   reader->has_warned ? "every row lacks its step, its time or its id"
                                      : "it has no rows"));
}

// Finds whether any fish has two rows from `first` up to `end`. `seen` maps each id to the last
// `first` under which it was seen, plus 1.
static bool find_repeat(const Sample *samples, size_t first, size_t end, HashMap *seen,
                        bool *repeats, ShoalError *error) {
    for (size_t i = first; i < end && !*repeats; i++) {
        uint32_t *last = hash_map_at(seen, samples[i].id, error);
        if (!last) {
            return false;
        }
        *repeats = *last == first + 1;
        *last = (uint32_t)first + 1;
    }
    return true;
}

// A step is one moment, even if each row has its own time. But a film may have several frames in a
// step, and its fish then come more than once.
static bool split_steps(Recording *recording, ShoalError *error) {
    Sample *samples = recording->samples;
    HashMap seen = {0};
    bool ok = true;
    uint32_t moment = 0;
    for (size_t first = 0, end = 0; ok && first < recording->count; first = end, moment++) {
        while (end < recording->count && samples[end].step == samples[first].step) {
            end++;
        }
        bool splits = !recording->has_step;
        ok = samples[first].time == samples[end - 1].time ||
             find_repeat(samples, first, end, &seen, &splits, error);
        for (size_t i = first; i < end; i++) {
            moment += splits && i > first && samples[i].time != samples[i - 1].time;
            samples[i].moment = moment;
        }
    }
    free(seen.slots);
    return ok;
}

static bool number_moments(Recording *recording, ShoalError *error) {
    Sample *samples = recording->samples;
    qsort(samples, recording->count, sizeof *samples, by_moment);
    if (!split_steps(recording, error)) {
        return false;
    }
    recording->moment_count = samples[recording->count - 1].moment + 1;
    recording->moments = allocate(recording->moment_count, sizeof *recording->moments, error);
    for (size_t i = 0; recording->moments && i < recording->count; i++) {
        RecordedMoment *moment = &recording->moments[samples[i].moment];
        *moment = (RecordedMoment){samples[i].time, samples[i].step, moment->rows + 1};
        recording->most_rows = (uint32_t)fmax(recording->most_rows, moment->rows);
    }
    return recording->moments != NULL;
}

// A fish's species is that of its first row with a position. A fish with no such row is left out.
static bool gather_tracks(Recording *recording, const TrackReader *reader, ShoalError *error) {
    Sample *samples = recording->samples;
    qsort(samples, recording->count, sizeof *samples, by_fish);
    size_t kept = 0;
    size_t fish = 0;
    for (size_t i = 0; i < recording->count; i++) {
        Sample sample = samples[i];
        const Sample *before =
            kept > 0 && samples[kept - 1].id == sample.id ? &samples[kept - 1] : NULL;
        bool repeats = before && by_moment(before, &sample) == 0;
        if (sample_is_gap(&sample) && (!before || repeats)) {
            continue;
        }
        Location where = {recording->path, sample.line};
        if (repeats && !sample_is_gap(before)) {
            return track_reject_repeat(reader, sample.id, where, before->line, error);
        }
        if (before && sample.time < before->time) {
            return REJECT(error, where,
                          "its time is earlier than on line %u, and its step is later; --columns "
                          "time= reads the file by its steps",
                          before->line);
        }
        if (!before && ++fish > MAX_FISH) {
            return REJECT(error, where, "a file holds at most %d fish", MAX_FISH);
        }
        recording->counts[sample.species] += !before;
        sample.species = before ? before->species : sample.species;
        kept -= repeats;
        samples[kept++] = sample;
    }
    recording->count = kept;
    return kept > 0 || REJECT(error, ((Location){recording->path, 0}), "no row has a position");
}

Recording *recording_read(const char *path, const Scene *scene, TrackOptions options,
                          WarningHandler on_warning, ShoalError *error) {
    Recording *recording = allocate(1, sizeof *recording, error);
    if (!recording) {
        return NULL;
    }
    TrackReader reader;
    bool ok = track_reader_open(&reader, path, scene, options, on_warning, error);
    *recording = (Recording){path,
                             .has_ids = track_has(&reader.columns, COLUMN_ID),
                             .has_step = track_has(&reader.columns, COLUMN_STEP),
                             .has_time = track_has(&reader.columns, COLUMN_TIME),
                             .names = {UNNAMED_SPECIES},
                             .species_count = 1};
    ok = ok && read_rows(recording, &reader, error) && number_moments(recording, error) &&
         gather_tracks(recording, &reader, error);
    if (ok) {
        unused_columns_warn(&reader.unused, (Location){path, 0}, on_warning);
    }
    if (reader.species_count > 0) {
        memcpy(recording->names, reader.species, sizeof recording->names);
        recording->species_count = reader.species_count;
    }
    track_reader_close(&reader);
    if (!ok) {
        recording_free(recording);
        return NULL;
    }
    return recording;
}

void recording_free(Recording *recording) {
    if (recording) {
        free(recording->samples);
        free(recording->moments);
        free(recording->run_starts);
    }
    free(recording);
}

// ---- Statistics ----

static int by_moment_and_id(const void *a, const void *b) {
    const Sample *left = a;
    const Sample *right = b;
    return left->moment != right->moment ? COMPARE(left->moment, right->moment)
                                         : COMPARE(left->id, right->id);
}

// Returns the first sample after the moment's.
static const Sample *gather(State *state, Tank tank, uint32_t moment, const Sample *sample,
                            const Sample *end) {
    state->count = 0;
    for (; sample < end && sample->moment == moment; sample++) {
        if (!sample_is_gap(sample)) {
            state->fish[state->count++] =
                (Fish){{tank_inside(tank, sample->position.at), sample->id, sample->velocity,
                        sample->knows_velocity ? 0 : FLAGS_NO_VELOCITY},
                       .behavior.alarm = sample->alarm,
                       .species = sample->species};
        }
    }
    return sample;
}

bool recording_write_stats(Recording *recording, Scene *scene, Output *output,
                           ShoalProgress progress, void *user, ShoalError *error) {
    stats_csv_write_header(output->file);
    Sample *samples = recording->samples;
    qsort(samples, recording->count, sizeof *samples, by_moment_and_id);
    State state = {0};
    bool ok = state_allocate(&state, recording->most_rows, error);
    const Sample *next = samples;
    for (uint32_t i = 0; ok && i < recording->moment_count; i++) {
        RecordedMoment moment = recording->moments[i];
        next = gather(&state, tank_of(scene), i, next, samples + recording->count);
        double time = recording->has_time ? moment.time : moment.step * scene->world.time_step;
        state.step = recording->has_step ? moment.step : i;
        // Timed radii must be evaluated at the moment's own time.
        scene->time_offset = time - state.step * scene->world.time_step;
        ok = (!progress || progress(user, "moment", i, recording->moment_count) ||
              FAIL(error, "interrupted")) &&
             stats_csv_write(output->file, scene, &state, time, recording->counts, error) &&
             output_check(output, error);
    }
    state_free(&state);
    return ok;
}
