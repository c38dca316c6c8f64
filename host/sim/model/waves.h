// The waves that `meander` sums.
#ifndef SHOAL_SIM_MODEL_WAVES_H
#define SHOAL_SIM_MODEL_WAVES_H

#include "glsl/model/layout.h"

// `beats` is the tempo times the time step.
void waves_plan(Wave waves[MEANDER_WAVES], Tank tank, double length, double beats);

#endif
