// Describes the machine for a report: its names, its memory and its bandwidth.
#ifndef SHOAL_APP_BENCH_MACHINE_H
#define SHOAL_APP_BENCH_MACHINE_H

#include "app/bench/report.h"
#include "sim/world.h"

// Fills in the date, and the names of Shoal, the system and the processor.
void machine_name(Report *report);

// Does what machine_name does, and measures the bandwidth of the processor's memory.
bool machine_describe(Report *report, WorldOptions options, ShoalError *error);

// Does the same for an OpenGL device. It also compares the device's timer with the wall clock, and
// sets GlDevice.trusts_timer.
bool machine_describe_device(Report *report, GlDevice *device, ShoalError *error);

// How many fish the host's memory holds while they are benchmarked and verified.
uint32_t machine_max_fish(void);

// Bandwidth is the best of several copies, each too large for any cache.
enum { COPY_TRIES = 4, COPY_BYTES = 1 << 27 };

#endif
