#include "sim/model/waves.h"

#include "sim/model/exact.h"

#include "glsl/model/random.h"

// Three that fold a school of thousands, and three that wind one of millions.
static const struct {
    double slope[3]; // turns in 1,000 lengths
    double rate;     // turns in 1,000 beats
    double amplitude[3];
} WAVES[MEANDER_WAVES] = {
    {{21, 11, 6}, 7, {-2, 3, 7}}, {{-14, -16, 17}, 11, {7, 2, 4}}, {{-5, 8, -26}, -9, {7, -3, -2}},
    {{5, -2, -4}, -3, {3, 1, 5}}, {{1, 4, 7}, 4, {5, -1, -2}},     {{-6, 1, -3}, 5, {2, 2, -5}},
};
static const double AMPLITUDE = 1.0 / 128;

static uint32_t phase_of(double turns) {
    return (uint32_t)(int64_t)round(ldexp(turns - floor(turns), 32));
}

void waves_plan(Wave waves[MEANDER_WAVES], Tank tank, double length, double beats) {
    for (uint32_t i = 0; i < MEANDER_WAVES; i++) {
        int slope[3];
        double amplitude[3];
        for (int axis = 0; axis < 3; axis++) {
            slope[axis] =
                to_int(phase_of(WAVES[i].slope[axis] * (double)tank.unit / (1000 * length)));
            amplitude[axis] = WAVES[i].amplitude[axis] * AMPLITUDE;
        }
        waves[i] = (Wave){.slope = {slope[0], slope[1], slope[2]},
                          .rate = phase_of(WAVES[i].rate * beats / 1000),
                          .amplitude = narrow3(amplitude),
                          .phase = random_bits(tank.seed, i, 0, PURPOSE_MEANDER)};
    }
}
