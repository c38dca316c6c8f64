// A row of the grid offers about a dozen candidates, too few for a vector loop. So the rows are
// copied end to end into a batch, and one loop without branches then goes through it.
#include "sim/cpu_search.h"

#include "glsl/sim/grid.h"

// The loops are compiled once for each, and the best that the processor has is chosen at start.
#if defined(__x86_64__) && defined(__gnu_linux__)
#define FOR_EACH_INSTRUCTION_SET __attribute__((target_clones("avx512f", "avx2", "default")))
#else
#define FOR_EACH_INSTRUCTION_SET
#endif

enum { BATCH_SIZE = 512 };

typedef struct {
    _Alignas(64) int x[BATCH_SIZE + LANES]; // offsets from the viewpoint, in units
    int y[BATCH_SIZE + LANES];
    int z[BATCH_SIZE + LANES];
    uint32_t velocity[BATCH_SIZE + LANES];
    int count;
} Batch;

// Takes up to LANES records. All LANES are copied, since that is one instruction.
FUNCTION void gather(Batch *restrict batch, Records records, uint32_t first, int count,
                     int3 viewpoint) {
    size_t at = (size_t)batch->count;
#pragma omp simd
    for (size_t i = 0; i < LANES; i++) {
        batch->x[at + i] = units_between(viewpoint.x, records.x[first + i]);
        batch->y[at + i] = units_between(viewpoint.y, records.y[first + i]);
        batch->z[at + i] = units_between(viewpoint.z, records.z[first + i]);
        batch->velocity[at + i] = records.velocity[first + i];
    }
    batch->count += count;
}

FUNCTION void drop(Batch *batch, int index) {
    int last = --batch->count;
    batch->x[index] = batch->x[last];
    batch->y[index] = batch->y[last];
    batch->z[index] = batch->z[last];
    batch->velocity[index] = batch->velocity[last];
}

FUNCTION void fold(Batch *batch, Grid grid) {
    for (int i = 0; i < batch->count; i++) {
        batch->x[i] = fold_offset(grid.x, batch->x[i]);
        batch->y[i] = fold_offset(grid.y, batch->y[i]);
        batch->z[i] = fold_offset(grid.z, batch->z[i]);
    }
}

FOR_EACH_INSTRUCTION_SET
static void notice_batch(Neighborhood *sums, const Species *species, const Eye *eye_of_fish,
                         Batch *batch) {
    if (grid_folds(species->grid)) {
        fold(batch, species->grid);
    }
    const Senses senses = species->senses;
    const Eye eye = *eye_of_fish;
    const int count = batch->count;
    // Whole vectors only, so that no scalar loop is needed for the rest.
    for (int i = count; i < count + LANES; i++) {
        batch->x[i] = batch->y[i] = batch->z[i] = 0;
        batch->velocity[i] = 0;
    }
    Neighborhood near = *sums;
    for (int i = 0; i < ((count + LANES - 1) & -LANES); i++) {
        Glimpse other = glimpse(senses, eye, make_int3(batch->x[i], batch->y[i], batch->z[i]));
        int counts = -((int)in_range(senses, other) & (int)(i < count));
        near = notice(near, senses, eye, other, batch->velocity[i], counts);
    }
    *sums = near;
    batch->count = 0;
}

FUNCTION void take(Batch *batch, Neighborhood *near, const Species *species, const Eye *eye,
                   const Bins *bins, Span span, uint32_t first, uint32_t taken, uint32_t slot) {
    for (uint32_t i = first; i < first + taken; i += LANES) {
        int count = min_int(LANES, (int)(first + taken - i));
        gather(batch, bins->records, i, count, span.viewpoint);
        if (slot - i < (uint32_t)count) {
            drop(batch, batch->count - count + (int)(slot - i));
        }
        if (batch->count > BATCH_SIZE - LANES) {
            notice_batch(near, species, eye, batch);
        }
    }
}

FOR_EACH_INSTRUCTION_SET
static Search walk(const Bins *bins, const Species *species, const Swimmer *fish, uint32_t slot,
                   bool sampling) {
    const Grid grid = species->grid;
    const Eye eye = eye_of(species->senses, *fish);
    const int3 at = grid_coordinates(grid, fish->position);
    const Interval rows = cells_within(grid.y, at.y, grid.y.reach);
    const Interval layers = cells_within(grid.z, at.z, grid.z.reach);

    Search found = {no_neighbors(), 0, false};
    Batch batch;
    batch.count = 0;
    for (int z = layers.first; z <= layers.last; z++) {
        for (int y = rows.first; y <= rows.last; y++) {
            Interval row = clip_row(grid, at, y, z);
            for (int x = row.first; x <= row.last;) {
                Span span = span_from(grid, fish->position, make_int3(x, y, z),
                                      sampling ? 1 : row.last - x + 1);
                x += span.cells;
                uint32_t first = bins->bucket_start[span.bucket];
                uint32_t size = bins->bucket_start[span.bucket + (uint32_t)span.cells] - first;
                uint32_t taken = size;
                if (sampling && size > SAMPLE_SIZE) {
                    taken = bins->sampled[sample_counter(first)];
                } else if (!sampling && found.candidates + size > grid.budget) {
                    taken = 0;
                }
                found.capped |= taken < size;
                found.candidates += taken;

                take(&batch, &found.near, species, &eye, bins, span, first, taken, slot);
            }
        }
    }
    notice_batch(&found.near, species, &eye, &batch);
    return found;
}

Search cpu_search(const Bins *bins, const Species *species, const Swimmer *fish, uint32_t slot) {
    Search found = walk(bins, species, fish, slot, false);
    if (found.capped) {
        uint32_t spent = found.candidates;
        found = walk(bins, species, fish, slot, true);
        found.candidates += spent;
    }
    return found;
}
