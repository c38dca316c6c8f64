// Starting from the last moment of a state CSV or a track file.
#ifndef SHOAL_IO_TRACKS_START_H
#define SHOAL_IO_TRACKS_START_H

#include "io/tracks/reader.h"

// The end of one fish's track.
typedef struct {
    TrackRow last; // a gap if it has no other row
    long repeat;   // the line of another row of that moment, or 0
    struct {
        double step, time;
        double position[3]; // NaN if it has no earlier row
    } before;
} TrackEnd;

typedef struct {
    const char *path;
    TrackEnd *fish; // those that are present, by id
    size_t count;
    bool has_step, has_time;
    double step, time;
    double first_time;
} LastMoment;

// The scene need not be finalized, since a fitted tank depends on these fish. Free `fish` even
// after a failure.
bool last_moment_read(LastMoment *moment, const char *path, const Scene *scene,
                      TrackOptions options, Warner warner, ShoalError *error);

// Fills `state`, which must be zeroed, and gives its time.
bool last_moment_to_state(const LastMoment *moment, const Scene *scene, State *state, double *time,
                          Warner warner, ShoalError *error);

// Rejects a point that lies outside the tank.
bool track_place(const SceneWorld *world, Tank tank, const double point[3], Place place,
                 int3 *position, ShoalError *error);

#endif
