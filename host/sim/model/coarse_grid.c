// Chooses the cells and the samples of glsl/model/coarse_grid.h.
#include "sim/model/constants.h"
#include "sim/model/exact.h"
#include "sim/model/model.h"
#include "sim/model/tank.h"

#include "glsl/model/coarse_grid.h"

static const double LEVEL_RATIO = 4;
static const double MIN_PERIOD = 4;        // with fewer, a school and its images would pull alike
static const double MAX_PERIOD = 1024;     // that a key holds
static const double SAMPLES_A_CELL = 256;  // that is full, at one fish to a cubic length
static const double MAX_SAMPLES = 1 << 21; // so that no sum overflows

// Fills in a species' levels, and returns the slots that its hash table needs: a power of two.
static uint32_t coarse_plan(CoarseLevel levels[COARSE_LEVELS], Tank tank,
                            const SceneSpecies *species, uint32_t count, uint32_t first_slot) {
    const int half[3] = {tank.half_size.x, tank.half_size.y, tank.half_size.z};
    double meters = species->sight_radius;
    double samples = 0;
    for (int level = COARSE_LEVELS - 1; level >= 0; level--) {
        double side = fmax(meters / (double)tank.unit, 4 * COARSE_STEPS);
        double room = 1; // for so many fish
        int scale[3];
        int period[3];
        for (int axis = 0; axis < 3; axis++) {
            double whole = 2.0 * half[axis];
            bool repeats = tank.wraps && whole > 0;
            double cells = fmax(round(whole / side), MIN_PERIOD);
            scale[axis] = (int)fmin(
                floor(ldexp(COARSE_STEPS, 32) * (repeats ? cells / whole : 1 / side)), INT32_MAX);
            // The drift and a fish's far corner each add a cell, and the one below 0 is the last.
            double reached = floor(ldexp(whole * scale[axis], -32) / COARSE_STEPS) + 4;
            period[axis] = (int)(repeats ? cells : fmin(reached, MAX_PERIOD));
            room *= whole > 0 ? meters / species->length : 1;
        }
        double share = fmin(fmin(SAMPLES_A_CELL / fmin(count, room), MAX_SAMPLES / count), 1);
        levels[level] = (CoarseLevel){.scale = {scale[0], scale[1], scale[2]},
                                      .sampled_below = (uint32_t)floor(UINT32_MAX * share),
                                      .period = {period[0], period[1], period[2]},
                                      .tag = (uint32_t)(level + 1) << 30,
                                      .first_slot = first_slot};
        samples += share * count;
        meters /= LEVEL_RATIO;
    }
    // Even if each has a cell of its own, and chance makes them more.
    uint32_t slots = (uint32_t)power_of_two_above(1.5 * samples + 256);
    for (int level = 0; level < COARSE_LEVELS; level++) {
        levels[level].slot_mask = slots - 1;
    }
    return slots;
}

// Places the levels in a plain array of all cells, and returns where they end. That is infinite if
// cell numbers repeat.
static double coarse_number_cells(CoarseLevel levels[COARSE_LEVELS], double first_cell) {
    for (CoarseLevel *level = levels; level < levels + COARSE_LEVELS; level++) {
        int3 period = level->period;
        level->first_cell = (uint32_t)fmin(first_cell, UINT32_MAX);
        first_cell += fmax(period.x, fmax(period.y, period.z)) < MAX_PERIOD
                          ? (double)period.x * period.y * period.z
                          : HUGE_VAL;
    }
    return first_cell;
}

void model_plan_coarse_grid(Model *model) {
    const double small_array = 8192; // cells, which are worth their memory however few the fish
    double cells = 0;
    for (uint32_t i = 0; i < model->species_count; i++) {
        const SceneSpecies *described = &model->scene->species[i];
        CoarseLevel *levels = model->species[i].coarse_levels;
        uint32_t count = model->slots[i].count;
        if (count > 0 && species_needs_coarse_grid(model->scene, described)) {
            model->coarse_slots +=
                coarse_plan(levels, tank_of(model->scene), described, count, model->coarse_slots);
            cells = coarse_number_cells(levels, cells);
            model->features |= FEATURE_COARSE_GRID;
        }
    }
    model->features |= cells > fmax(model->coarse_slots, small_array) ? FEATURE_COARSE_HASH : 0;
    model->coarse_cells =
        model_uses(model, FEATURE_COARSE_HASH) ? model->coarse_slots : (uint32_t)cells;
}
