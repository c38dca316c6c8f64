// Decides whether two rows are consecutive positions of one fish, so that a velocity can be derived
// from them. Starting, measuring and replaying all use these tests.
#pragma once

#include "scene/scene.h"

// The displacement from one point to another, the short way around a wrapping tank.
Point way_between(const SceneWorld *world, Point from, Point to);

// The velocity of the current that carries a species at a time.
Point drift_at(const Scene *scene, uint32_t species, double time);

// Rejects a speed that was derived from two rows, if it is over MAX_GIVEN_SPEED.
bool check_derived_speed(double speed, Location where, ShoalError *error);

// How often a file samples its fish, in the unit of the intervals.
typedef struct {
    double usual;  // the median interval between a fish's rows
    double spread; // the median absolute deviation of the intervals
} Sampling;

// Overwrites the intervals.
Sampling sampling_of(double *intervals, size_t count);

// Whether an interval is long enough to be a gap. `is_missed` says that the file has a moment
// within the interval, and the fish is missing from it.
bool sampling_has_gap(Sampling sampling, double interval, bool is_missed);

// Whether three intervals in a row are alike, as they are where the rate of sampling has changed.
bool intervals_are_steady(const double intervals[3]);

// In a file with no ids, the two rows with the same index in consecutive moments.
typedef struct {
    Point from, to;
    bool is_smooth; // whether the previous or the next move is known to be similar
    bool is_one_fish;
} RowPair;

// For `is_smooth`. False if either is NaN.
bool velocities_are_alike(Point own, Point other);

// Sets `is_one_fish` unless the positions show that the rows have changed their order. `may_lack`
// says that some moments of the file have fewer rows than others.
bool check_row_order(const Scene *scene, RowPair *pairs, uint32_t count, bool may_lack,
                     ShoalError *error);

// The reason that a warning gives when rows could not be paired.
#define UNPAIRED_ROWS                                                                              \
    "it has no ids, and its rows are missing in some moments or change their order"

// For a file with frames and no times. It is silent if the scene or an option gives the time step.
void warn_of_frame_length(const Scene *scene, const char *path, WarningHandler on_warning);
