#include "io/tracks/recording.h"

#include "base/os/os.h"
#include "io/tracks/start.h"
#include "scene/timeline.h"
#include "sim/model/exact.h"
#include "sim/model/tank.h"

#include <stdlib.h>
#include <string.h>

// Of the usual time between a fish's rows. Within it, another fish's moment between them is no gap.
static const double GAP_INTERVALS = 1.5;

// Times a fish's top speed. What is faster has respawned.
static const double JUMP_SPEEDS = 2;

static int compare_numbers(double left, double right) {
    return (left > right) - (left < right);
}

static int compare_doubles(const void *a, const void *b) {
    return compare_numbers(*(const double *)a, *(const double *)b);
}

static int by_moment(const void *a, const void *b) {
    const Sample *left = a;
    const Sample *right = b;
    return left->step != right->step ? compare_numbers(left->step, right->step)
                                     : compare_numbers(left->time, right->time);
}

static int by_fish(const void *a, const void *b) {
    const Sample *left = a;
    const Sample *right = b;
    int order = left->id != right->id ? compare_numbers(left->id, right->id) : by_moment(a, b);
    return order ? order : compare_numbers(left->line, right->line);
}

// ---- Reading ----

static Sample sample_of(const TrackRow *row) {
    const Fish *fish = &row->fish;
    return (Sample){row->time,
                    {row->position[0], row->position[1], row->position[2]},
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
                    .has_phase = row->has_phase};
}

static bool read_rows(Recording *recording, TrackReader *reader, ShoalError *error) {
    // An array grows by doubling, and is sorted through a copy.
    double most = fmin(os_memory() / (3 * sizeof(Sample)), INT32_MAX);
    double measured[MAX_SPECIES] = {0};
    bool has_depth = false;
    for (TrackRow row; track_reader_next(reader, &row, error);) {
        bool fits =
            (double)recording->count < most ||
            REJECT(error, ((Place){recording->path, row.line}),
                   "this machine's memory holds %.0f rows; cut the file into parts", floor(most));
        Sample *samples =
            fits ? grow_array(recording->samples, recording->count, sizeof *samples, error) : NULL;
        if (!samples) {
            return false;
        }
        recording->samples = samples;
        samples[recording->count++] = sample_of(&row);
        has_depth |= !track_row_is_gap(&row) && !isnan(row.position[2]);
        if (row.length > 0) {
            double *mean = &recording->lengths[row.fish.species];
            *mean += (row.length - *mean) / ++measured[row.fish.species];
        }
    }
    for (size_t i = 0; !has_depth && i < recording->count; i++) {
        recording->samples[i].position[2] = 0;
    }
    return !reader->failed &&
           (recording->count > 0 || REJECT(error, ((Place){recording->path, 0}), "it has no rows"));
}

static bool number_moments(Recording *recording, const TrackReader *reader, ShoalError *error) {
    Sample *samples = recording->samples;
    qsort(samples, recording->count, sizeof *samples, by_moment);
    for (size_t i = 1; i < recording->count; i++) {
        samples[i].moment = samples[i - 1].moment +
                            (track_moment(reader, samples[i].step, samples[i].time) !=
                             track_moment(reader, samples[i - 1].step, samples[i - 1].time));
    }
    recording->moment_count = samples[recording->count - 1].moment + 1;
    recording->moment_sizes =
        allocate(recording->moment_count, sizeof *recording->moment_sizes, error);
    for (size_t i = 0; recording->moment_sizes && i < recording->count; i++) {
        recording->moment_sizes[samples[i].moment]++;
    }
    return recording->moment_sizes != NULL;
}

// A fish is of the species of its first row that is no gap. One that has none is left out.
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
        Place place = {recording->path, sample.line};
        if (repeats && !sample_is_gap(before)) {
            return track_reject_repeat(reader, sample.id, place, before->line, error);
        }
        if (before && sample.time < before->time) {
            return REJECT(error, place,
                          "its time is earlier than on line %u, and its step is later; --columns "
                          "time= reads the file by its steps",
                          before->line);
        }
        if (!before && ++fish > MAX_FISH) {
            return REJECT(error, place, "a file holds at most %d fish", MAX_FISH);
        }
        recording->counts[sample.species] += !before;
        sample.species = before ? before->species : sample.species;
        kept -= repeats;
        samples[kept++] = sample;
    }
    recording->count = kept;
    return kept > 0 || REJECT(error, ((Place){recording->path, 0}), "no row has a position");
}

Recording *recording_read(const char *path, const Scene *scene, TrackOptions options, Warner warner,
                          ShoalError *error) {
    Recording *recording = allocate(1, sizeof *recording, error);
    if (!recording) {
        return NULL;
    }
    TrackReader reader;
    bool ok = track_reader_open(&reader, path, scene, options, warner, error);
    *recording = (Recording){path,
                             .has_ids = track_has(&reader.columns, COLUMN_ID),
                             .has_step = track_has(&reader.columns, COLUMN_STEP),
                             .has_time = track_has(&reader.columns, COLUMN_TIME),
                             .names = {UNNAMED_SPECIES},
                             .species_count = 1};
    ok = ok && read_rows(recording, &reader, error) && number_moments(recording, &reader, error) &&
         gather_tracks(recording, &reader, error);
    if (ok) {
        suspects_warn(&reader.suspects, (Place){path, 0}, warner);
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
        free(recording->moment_sizes);
    }
    free(recording);
}

// ---- In a scene ----

Point way_between(const SceneWorld *world, const double from[3], const double to[3]) {
    Point way;
    for (int axis = 0; axis < 3; axis++) {
        way.at[axis] = to[axis] - from[axis];
        if (world->walls == WALLS_WRAP && world->size[axis] > 0) {
            way.at[axis] = remainder(way.at[axis], world->size[axis]);
        }
    }
    return way;
}

Point drift_at(const Scene *scene, uint32_t species, double time) {
    Point drift;
    memcpy(drift.at, scene->world.current, sizeof drift.at);
    track_seek(scene_track(scene, scene->world.current), time, drift.at);
    for (int axis = 0; axis < 3; axis++) {
        drift.at[axis] *=
            scene->world.size[axis] > 0 && scene->species[species].model != STEERS_DRIVEN;
    }
    return drift;
}

// The median.
static bool find_usual_interval(const Recording *recording, double *interval, ShoalError *error) {
    const Sample *samples = recording->samples;
    double *intervals = allocate(recording->count, sizeof *intervals, error);
    size_t count = 0;
    for (size_t i = 1; intervals && i < recording->count; i++) {
        if (samples[i].id == samples[i - 1].id) {
            intervals[count++] = samples[i].time - samples[i - 1].time;
        }
    }
    if (count > 0) {
        qsort(intervals, count, sizeof *intervals, compare_doubles);
        *interval = intervals[(count - 1) / 2];
    }
    free(intervals);
    return intervals != NULL;
}

static bool has_respawned(const Scene *scene, const Sample *from, const Sample *to) {
    const SceneSpecies *species = &scene->species[to->species];
    double speed =
        JUMP_SPEEDS * species->max_speed + point_length(drift_at(scene, to->species, to->time));
    return point_length(way_between(&scene->world, from->position, to->position)) >
           speed * (to->time - from->time) + species->length;
}

// Without ids, a row's place in its moment tells the fish only while the moments have as many rows.
static bool goes_on(const Recording *recording, const Sample *from, const Sample *to,
                    double interval) {
    return from->id == to->id && !sample_is_gap(from) && !sample_is_gap(to) &&
           to->time > from->time &&
           (to->moment <= from->moment + 1 || to->time - from->time <= GAP_INTERVALS * interval) &&
           (recording->has_ids ||
            recording->moment_sizes[from->moment] == recording->moment_sizes[to->moment]);
}

static bool derive_velocities(const Recording *recording, const Scene *scene, Sample *from,
                              Sample *to, ShoalError *error) {
    Point over_ground = point_scale(way_between(&scene->world, from->position, to->position),
                                    1 / (to->time - from->time));
    Point velocity = point_sub(over_ground, drift_at(scene, to->species, to->time));
    if (!(point_length(velocity) <= MAX_GIVEN_SPEED)) {
        return REJECT(error, ((Place){recording->path, to->line}),
                      "since its last row the fish has moved at %g m/s, and the most is %g; if the "
                      "file is not in meters, give --scale",
                      point_length(velocity), MAX_GIVEN_SPEED);
    }
    to->velocity = to->has_velocity ? to->velocity : state_float3(velocity.at);
    if (!from->has_velocity && (from == recording->samples || from[-1].run != from->run)) {
        from->velocity = state_float3(velocity.at);
    }
    return true;
}

bool recording_bind(Recording *recording, const Scene *scene, Warner warner, ShoalError *error) {
    Sample *samples = recording->samples;
    Tank tank = tank_of(scene);
    recording->first_time = HUGE_VAL;
    recording->last_time = -HUGE_VAL;
    for (Sample *sample = samples; sample < samples + recording->count; sample++) {
        int3 position;
        if (!sample_is_gap(sample) &&
            !track_place(&scene->world, tank, sample->position,
                         (Place){recording->path, sample->line}, &position, error)) {
            return false;
        }
        sample->time = recording->has_time ? sample->time : sample->step * scene->world.time_step;
        recording->first_time = fmin(recording->first_time, sample->time);
        recording->last_time = fmax(recording->last_time, sample->time);
    }
    bool respawns[MAX_SPECIES];
    for (uint32_t i = 0; i < scene->species_count; i++) {
        respawns[i] = scene_ever(scene, &scene->species[i].caught, CAUGHT_RESPAWNS);
    }
    double interval = 0;
    bool ok = find_usual_interval(recording, &interval, error);
    bool has_velocities = samples->has_velocity;
    for (Sample *to = samples + 1; ok && to < samples + recording->count; to++) {
        Sample *from = to - 1;
        bool is_joined =
            goes_on(recording, from, to, interval) &&
            !(to->has_velocity && respawns[to->species] && has_respawned(scene, from, to));
        to->run = from->run + !is_joined;
        ok = !is_joined || derive_velocities(recording, scene, from, to, error);
        has_velocities |= is_joined || to->has_velocity;
    }
    if (ok && !has_velocities) {
        warn_at(warner, (Place){recording->path, 0},
                "it has no velocities, and no fish in two moments running, so all are at rest");
    }
    return ok;
}
