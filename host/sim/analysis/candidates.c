#include "sim/analysis/candidates.h"

#include "glsl/model/grid.h"

#include <stdlib.h>

static uint64_t count_in_grid(const Grid *grid, const uint32_t *starts, int3 position,
                              uint32_t most_each) {
    const int3 at = grid_coordinates(*grid, position);
    const Seams seams = seams_near(*grid, position);
    const Interval rows = cells_within(grid->y, at.y, grid->y.reach);
    const Interval layers = cells_within(grid->z, at.z, grid->z.reach);
    uint64_t count = 0;
    for (int z = layers.first; z <= layers.last; z++) {
        for (int y = rows.first; y <= rows.last; y++) {
            Interval row = clip_row(*grid, at, gap_to(grid->y, at.y, y), gap_to(grid->z, at.z, z));
            for (int x = row.first; x <= row.last;) {
                Span span = span_from(*grid, position, seams, make_int3(x, y, z),
                                      most_each < UINT32_MAX ? 1 : row.last - x + 1);
                uint32_t size = starts[span.bucket + (uint32_t)span.cells] - starts[span.bucket];
                count += min_uint(size, most_each);
                x += span.cells;
            }
        }
    }
    return count;
}

uint64_t count_candidates(const Model *model, const uint32_t *starts, const Species *species,
                          bool watching, int3 position, uint32_t most_each) {
    uint32_t end = watching ? species->relations_end : species->first_watched;
    uint64_t count = 0;
    for (uint32_t i = watching ? species->first_watched : species->first_mate; i < end; i++) {
        const Relation *relation = &model->relations[i];
        count += relation->is_few ? 0 : count_in_grid(&relation->grid, starts, position, most_each);
    }
    return count;
}

// The first half of the counting sort. For free().
static uint32_t *bucket_starts(const Layers *layers, const State *state, ShoalError *error) {
    uint32_t *starts = allocate(layers->bucket_count + (size_t)1, sizeof *starts, error);
    for (uint32_t layer = 0; starts && layer < layers->count; layer++) {
        for (const Fish *fish = state->fish; fish < state->fish + state->count; fish++) {
            if (fish->species == layers->species[layer]) {
                starts[bucket_of(layers->grids[layer], fish->motion) + 1]++;
            }
        }
    }
    for (uint32_t i = 0; starts && i < layers->bucket_count; i++) {
        starts[i + 1] += starts[i];
    }
    return starts;
}

static uint64_t candidates_of(const Model *model, const uint32_t *starts, const Fish *fish,
                              bool watching) {
    const Species *species = &model->species[fish->species];
    int3 position = fish->motion.position;
    uint64_t all = count_candidates(model, starts, species, watching, position, UINT32_MAX);
    return all > species->rules.budget && model_uses(model, FEATURE_SAMPLES)
               ? count_candidates(model, starts, species, watching, position,
                                  species->own.grid.sample_size)
               : all;
}

bool mean_candidates(const Model *model, const State *state, double *mean, ShoalError *error) {
    uint32_t *starts = bucket_starts(&model->layers, state, error);
    if (!starts) {
        return false;
    }
    uint64_t total = 0;
#pragma omp parallel for reduction(+ : total)
    for (uint32_t i = 0; i < state->count; i++) {
        const Fish *fish = &state->fish[i];
        if (fish_is_present(fish)) {
            total += candidates_of(model, starts, fish, false) +
                     candidates_of(model, starts, fish, true);
        }
    }
    free(starts);
    uint32_t present = state_present_count(state);
    *mean = present ? (double)total / present : 0;
    return true;
}
