// All moments of a state CSV or a track file in memory, to measure or to replay.
#pragma once

#include "base/output.h"
#include "io/tracks/continuity.h"
#include "io/tracks/reader.h"
#include "sim/model/model.h"

// A row, in meters and seconds.
typedef struct {
    double time;
    Point position;  // NaN in a gap
    float3 velocity; // through the water: as given, or else from the row before
    float4 orientation;
    float phase, alarm;
    uint32_t id, step;
    int32_t line;
    uint32_t moment; // counted from 0
    uint32_t run;    // the same for rows of one fish with no gap between them
    uint32_t neighbors;
    uint8_t species;
    bool has_velocity : 1, has_orientation : 1, has_phase : 1; // whether the file gives them
    bool knows_velocity : 1; // given, or derived from a neighboring row
    bool is_unpaired : 1;    // with no ids: it may not be the same fish as the row before
} Sample;

typedef struct {
    double time; // the latest of its rows, if the file has times
    uint32_t step;
    uint32_t rows; // including gaps
} RecordedMoment;

typedef struct Recording {
    const char *path;
    Sample *samples; // by id and then by time
    size_t count;
    bool has_ids, has_step, has_time;
    RecordedMoment *moments;
    uint32_t moment_count;
    uint32_t most_rows; // in one moment
    double first_time, last_time;
    bool loops;                 // in a replay
    struct RunEdge *run_starts; // by time; NULL if a replay's state holds every id
    size_t run_count;

    // By species. Without a scene these are the file's own.
    char names[MAX_SPECIES][NAME_SIZE];
    uint32_t species_count;
    uint32_t counts[MAX_SPECIES];
    double lengths[MAX_SPECIES]; // the mean; 0 if the file has none
} Recording;

// `scene` may be NULL, and need not be finalized. Borrows `path`.
Recording *recording_read(const char *path, const Scene *scene, TrackOptions options,
                          WarningHandler on_warning, ShoalError *error);
void recording_free(Recording *recording); // may be NULL

// Once the scene is finalized, gives the samples their times, runs and velocities, and warns of
// what cannot be derived. Rejects a fish outside the tank.
bool recording_bind(Recording *recording, const Scene *scene, WarningHandler on_warning,
                    ShoalError *error);

static inline bool sample_is_gap(const Sample *sample) {
    return isnan(sample->position.at[0] + sample->position.at[1] + sample->position.at[2]);
}

// Writes the header and the rows of every moment. It reorders the samples and moves the scene's
// time, so neither is of use afterward. `progress` may be NULL.
bool recording_write_stats(Recording *recording, Scene *scene, Output *output,
                           ShoalProgress progress, void *user, ShoalError *error);

// ---- replay.c: a recording in place of the simulation ----

// Fills a zeroed state with the recording's fish at its first moment. If there are many ids and
// `holds_all` is false, the state has only those that appear soon, and replay_seek exchanges them.
bool replay_start(Recording *recording, const Scene *scene, bool holds_all, State *state,
                  ShoalError *error);

// Puts the fish where the recording has them at `state->step`, which must be the first step or the
// next one. Each body continues from the previous step, or starts afresh if `model` is NULL. A fish
// that the recording lacks at that time is marked absent.
bool replay_seek(const Recording *recording, const Scene *scene, const Model *model, State *state,
                 ShoalError *error);
