// Joins a recording's rows into runs. A run is one fish's rows with no gap between them, so
// positions can be interpolated and velocities derived within it.
#include "io/tracks/recording.h"

#include "io/tracks/start.h"
#include "scene/timeline.h"
#include "sim/model/tank.h"

#include <stdlib.h>

// A fish that moves at over this many times its top speed has respawned.
static const double JUMP_SPEEDS = 2;

// ---- Rows with no ids ----

// Over the ground, since the row before.
static Point velocity_to(const Scene *scene, const Sample *to) {
    return point_scale(way_between(&scene->world, to[-1].position, to->position),
                       1 / (to->time - to[-1].time));
}

static bool is_smooth(const Recording *recording, const Scene *scene, const Sample *to) {
    Point own = velocity_to(scene, to);
    return (to - 1 > recording->samples && to[-2].id == to->id &&
            velocities_are_alike(own, velocity_to(scene, to - 1))) ||
           (to + 1 < recording->samples + recording->count && to[1].id == to->id &&
            velocities_are_alike(own, velocity_to(scene, to + 1)));
}

// `rows` lists the later row of each pair, grouped by moment. A moment's group has as many slots as
// the moment has rows, and uses `counts` of them.
static bool check_moments(Recording *recording, const Scene *scene, const uint32_t *rows,
                          const uint32_t *counts, ShoalError *error) {
    bool may_lack = false;
    for (uint32_t i = 0; i < recording->moment_count; i++) {
        may_lack |= recording->moments[i].rows < recording->most_rows;
    }
    RowPair *pairs = allocate(recording->most_rows, sizeof *pairs, error);
    bool ok = pairs != NULL;
    for (uint32_t moment = 0; ok && moment < recording->moment_count; moment++) {
        for (uint32_t i = 0; i < counts[moment]; i++) {
            const Sample *to = &recording->samples[rows[i]];
            pairs[i] =
                (RowPair){to[-1].position, to->position, is_smooth(recording, scene, to), false};
        }
        ok = check_row_order(scene, pairs, counts[moment], may_lack, error);
        for (uint32_t i = 0; i < counts[moment]; i++) {
            recording->samples[rows[i]].is_unpaired = !pairs[i].is_one_fish;
        }
        rows += recording->moments[moment].rows;
    }
    free(pairs);
    return ok;
}

// A row's index identifies its fish only between two moments that have all their rows.
static bool pair_rows(Recording *recording, const Scene *scene, ShoalError *error) {
    const RecordedMoment *moments = recording->moments;
    uint32_t *firsts = allocate(recording->moment_count + (size_t)1, sizeof *firsts, error);
    uint32_t most = recording->most_rows;
    for (uint32_t i = 0; firsts && i < recording->moment_count; i++) {
        firsts[i + 1] = firsts[i] + moments[i].rows;
    }
    uint32_t *counts = firsts ? allocate(recording->moment_count, sizeof *counts, error) : NULL;
    uint32_t *rows = counts ? allocate(firsts[recording->moment_count], sizeof *rows, error) : NULL;
    for (uint32_t i = 1; rows && i < recording->count; i++) {
        Sample *to = &recording->samples[i];
        const Sample *from = to - 1;
        to->is_unpaired = from->moment + 1 != to->moment || moments[from->moment].rows < most ||
                          moments[to->moment].rows < most;
        if (from->id == to->id && !to->is_unpaired && !sample_is_gap(from) && !sample_is_gap(to)) {
            rows[firsts[to->moment] + counts[to->moment]++] = i;
        }
    }
    bool ok = rows && check_moments(recording, scene, rows, counts, error);
    free(firsts);
    free(counts);
    free(rows);
    return ok;
}

// ---- Runs ----

typedef struct {
    const Recording *recording;
    const Scene *scene;
    Sampling sampling;
    bool shares_moments; // false if each fish is sampled at its own times
    bool respawns[MAX_SPECIES];

    // For the warnings.
    bool has_unpaired;
    const Sample *after_pause; // the row after the earliest gap in which the file has no rows
} Joiner;

static bool find_sampling(const Recording *recording, Sampling *sampling, ShoalError *error) {
    const Sample *samples = recording->samples;
    double *intervals = allocate(recording->count, sizeof *intervals, error);
    size_t count = 0;
    for (size_t i = 1; intervals && i < recording->count; i++) {
        if (samples[i].id == samples[i - 1].id && samples[i].time > samples[i - 1].time) {
            intervals[count++] = samples[i].time - samples[i - 1].time;
        }
    }
    *sampling = sampling_of(intervals, count);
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

// Whether the interval before a row is one of three that are alike.
static bool is_steady(const Recording *recording, const Sample *to) {
    size_t index = (size_t)(to - recording->samples);
    bool steady = false;
    for (size_t last = index; last < index + 3 && last < recording->count; last++) {
        const Sample *rows = last >= 3 ? &recording->samples[last - 3] : NULL;
        steady |= rows && rows[0].id == rows[3].id &&
                  intervals_are_steady((const double[]){rows[1].time - rows[0].time,
                                                        rows[2].time - rows[1].time,
                                                        rows[3].time - rows[2].time});
    }
    return steady;
}

static bool continues(Joiner *joiner, const Sample *from, const Sample *to) {
    if (from->id != to->id || sample_is_gap(from) || sample_is_gap(to) || to->time <= from->time) {
        return false;
    }
    bool is_missed = to->moment > from->moment + 1;
    Sampling sampling = joiner->sampling;
    sampling.spread = is_missed && joiner->shares_moments ? 0 : sampling.spread;
    bool is_gap = sampling_has_gap(sampling, to->time - from->time, is_missed) &&
                  (is_missed || !is_steady(joiner->recording, to));
    if (is_gap && !is_missed && (!joiner->after_pause || to->time < joiner->after_pause->time)) {
        joiner->after_pause = to;
    }
    joiner->has_unpaired |= to->is_unpaired;
    return !is_gap && !to->is_unpaired &&
           !(to->has_velocity && joiner->respawns[to->species] &&
             has_respawned(joiner->scene, from, to));
}

static bool derive_velocities(const Recording *recording, const Scene *scene, Sample *from,
                              Sample *to, ShoalError *error) {
    Point velocity = point_sub(velocity_to(scene, to), drift_at(scene, to->species, to->time));
    if (!check_derived_speed(point_length(velocity), (Location){recording->path, to->line},
                             error)) {
        return false;
    }
    from->velocity = from->knows_velocity ? from->velocity : state_float3(velocity.at);
    to->velocity = to->knows_velocity ? to->velocity : state_float3(velocity.at);
    from->knows_velocity = to->knows_velocity = true;
    return true;
}

static void warn_of_unknowns(const Joiner *joiner, WarningHandler on_warning) {
    const Recording *recording = joiner->recording;
    if (!recording->has_time && recording->moment_count > 1) {
        warn_of_frame_length(joiner->scene, recording->path, on_warning);
    }
    if (joiner->after_pause) {
        warn_at(
            on_warning, (Location){recording->path, joiner->after_pause->line},
            "no rows lie in the %.4g s before this one, where they are usually %.4g s apart, so "
            "the fish are absent in that gap and in any other like it",
            joiner->after_pause->time - joiner->after_pause[-1].time, joiner->sampling.usual);
    }
    size_t positions = 0;
    size_t unknown = 0;
    int32_t line = INT32_MAX;
    for (const Sample *sample = recording->samples; sample < recording->samples + recording->count;
         sample++) {
        positions += !sample_is_gap(sample);
        if (!sample_is_gap(sample) && !sample->knows_velocity) {
            unknown++;
            line = min_int(line, sample->line);
        }
    }
    if (unknown > 0) {
        warn_at(on_warning, (Location){recording->path, line},
                "%zu of %zu positions have no velocity, from this one on, since %s. Polarization, "
                "milling and speed leave those out, and are empty where none is left",
                unknown, positions,
                joiner->has_unpaired ? UNPAIRED_ROWS
                                     : "the fish has no position just before or after");
    } else if (joiner->has_unpaired) {
        warn_at(on_warning, (Location){recording->path, 0},
                "%s, so no fish is followed across those", UNPAIRED_ROWS);
    }
}

static bool place_samples(Recording *recording, const Scene *scene, ShoalError *error) {
    Tank tank = tank_of(scene);
    recording->first_time = HUGE_VAL;
    recording->last_time = -HUGE_VAL;
    for (Sample *sample = recording->samples; sample < recording->samples + recording->count;
         sample++) {
        int3 position;
        if (!sample_is_gap(sample) &&
            !track_place(&scene->world, tank, sample->position.at,
                         (Location){recording->path, sample->line}, &position, error)) {
            return false;
        }
        sample->time = recording->has_time ? sample->time : sample->step * scene->world.time_step;
        recording->first_time = fmin(recording->first_time, sample->time);
        recording->last_time = fmax(recording->last_time, sample->time);
    }
    return true;
}

bool recording_bind(Recording *recording, const Scene *scene, WarningHandler on_warning,
                    ShoalError *error) {
    Joiner joiner = {recording, scene,
                     .shares_moments = (double)recording->count > 1.5 * recording->moment_count};
    for (uint32_t i = 0; i < scene->species_count; i++) {
        joiner.respawns[i] = scene_ever(scene, &scene->species[i].caught, CAUGHT_RESPAWNS);
    }
    bool ok = place_samples(recording, scene, error) &&
              find_sampling(recording, &joiner.sampling, error) &&
              (recording->has_ids || pair_rows(recording, scene, error));
    for (Sample *to = recording->samples + 1; ok && to < recording->samples + recording->count;
         to++) {
        Sample *from = to - 1;
        bool is_joined = continues(&joiner, from, to);
        ASSERT(from->id < to->id || (from->id == to->id && from->time <= to->time));
        to->run = from->run + !is_joined;
        ok = !is_joined || derive_velocities(recording, scene, from, to, error);
    }
    if (ok) {
        warn_of_unknowns(&joiner, on_warning);
    }
    return ok;
}
