// The device's own clock. Some drivers have none, and on some it reads 0 for compute shaders.
#pragma once

#include "gl/device.h"

// Only one timer can run at a time.
uint32_t timer_start(void);

// Waits for the work since the start, and returns its seconds.
double timer_stop(uint32_t timer);

// Times some work without waiting for it. Any number may run, also within a caller's own query.
// Start from a zeroed one.
typedef struct {
    uint32_t stamps[2];
    double host_seconds;
} Stopwatch;

void stopwatch_start(Stopwatch *stopwatch);
void stopwatch_stop(Stopwatch *stopwatch);

// False until the work is done.
bool stopwatch_read(const Stopwatch *stopwatch, const GlDevice *device, double *seconds);

void stopwatch_destroy(Stopwatch *stopwatch);
