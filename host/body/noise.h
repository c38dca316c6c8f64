// Smooth noise for the look of rock and sand.
#pragma once

#include <stdint.h>

// From about -1 to 1. Its largest features are 1 across, and it repeats after `period`, a power of
// two. Each further octave is half as large.
float noise_at(const float point[3], uint32_t period, int octaves, uint32_t seed);
