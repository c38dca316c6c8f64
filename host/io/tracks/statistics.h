// The statistics CSV of a recording.
#ifndef SHOAL_IO_TRACKS_STATISTICS_H
#define SHOAL_IO_TRACKS_STATISTICS_H

#include "base/output.h"
#include "io/tracks/recording.h"

// The rows of every moment. It reorders the samples and moves the scene's time,
// so neither is of use afterward.
bool recording_write_stats(Recording *recording, Scene *scene, Output *output, ShoalError *error);

#endif
