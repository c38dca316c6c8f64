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
    uint32_t bearing[BATCH_SIZE + LANES];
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
        batch->bearing[at + i] = records.bearing[first + i];
    }
    batch->count += count;
}

FUNCTION void drop(Batch *batch, int index) {
    int last = --batch->count;
    batch->x[index] = batch->x[last];
    batch->y[index] = batch->y[last];
    batch->z[index] = batch->z[last];
    batch->bearing[index] = batch->bearing[last];
}

FUNCTION void fold(Batch *batch, Grid grid) {
    for (int i = 0; i < batch->count; i++) {
        batch->x[i] = fold_offset(grid.x, batch->x[i]);
        batch->y[i] = fold_offset(grid.y, batch->y[i]);
        batch->z[i] = fold_offset(grid.z, batch->z[i]);
    }
}

// `zones` is a constant in each caller, so that each loop is compiled without the choice.
FUNCTION Neighborhood notice_all(Neighborhood near, Senses senses, Eye eye, const Batch *batch,
                                 bool zones) {
    const int count = batch->count;
    for (int i = 0; i < ((count + LANES - 1) & -LANES); i++) {
        Glimpse other = glimpse(senses, eye, make_int3(batch->x[i], batch->y[i], batch->z[i]));
        int counts = -((int)in_range(senses, other) & (int)(i < count));
        near = zones ? notice_zone(near, senses, eye, other, batch->bearing[i], counts)
                     : notice(near, senses, eye, other, batch->bearing[i], counts);
    }
    return near;
}

FOR_EACH_INSTRUCTION_SET
static void notice_batch(Neighborhood *near, const Search *search, const Eye *eye, Batch *batch) {
    const Relation *relation = search->relation;
    if (grid_folds(relation->grid)) {
        fold(batch, relation->grid);
    }
    // Whole vectors only, so that no scalar loop is needed for the rest.
    for (int i = batch->count, end = batch->count + LANES; i < end; i++) {
        batch->x[i] = batch->y[i] = batch->z[i] = 0;
        batch->bearing[i] = 0;
    }
    if (relation->kind == RELATION_SCHOOL && uses_zones(*search->species)) {
        *near = notice_all(*near, relation->senses, *eye, batch, true);
    } else {
        *near = notice_all(*near, relation->senses, *eye, batch, false);
    }
    batch->count = 0;
}

// Some consecutive records, all seen from one place.
typedef struct {
    int3 viewpoint;
    uint32_t first, end;
} Run;

FUNCTION void take(Batch *batch, Neighborhood *near, const Search *search, const Eye *eye,
                   Run run) {
    for (uint32_t i = run.first; i < run.end; i += LANES) {
        int count = min_int(LANES, (int)(run.end - i));
        gather(batch, search->bins->records, i, count, run.viewpoint);
        if (search->slot - i < (uint32_t)count) {
            drop(batch, batch->count - count + (int)(search->slot - i));
        }
        if (batch->count > BATCH_SIZE - LANES) {
            notice_batch(near, search, eye, batch);
        }
    }
}

static void take_hunters(Offer *offer, const Search *search, const Eye *eye, Run run) {
    const Relation *relation = search->relation;
    const Records records = search->bins->records;
    for (uint32_t i = run.first; i < run.end; i++) {
        int3 position = make_int3(records.x[i], records.y[i], records.z[i]);
        Glimpse hunter = glimpse(relation->senses, *eye,
                                 offset_to(relation->grid, true, run.viewpoint, position));
        if (in_range(relation->senses, hunter)) {
            uint32_t from = search->bins->source[i];
            *offer = consider_hunter(*offer, *relation, search->swimmer->id, hunter,
                                     search->fish.motion[from].id, search->fish.mind[from], from);
        }
    }
}

// As much of a span as the fish may test.
FUNCTION Run run_of(const Search *search, Span span, bool sampling, Effort *effort) {
    const Bins *bins = search->bins;
    uint32_t first = bins->bucket_start[span.bucket];
    uint32_t size = bins->bucket_start[span.bucket + (uint32_t)span.cells] - first;
    uint32_t taken = size;
    if (sampling && size > search->relation->grid.sample_size) {
        taken = bins->sampled[sample_counter(search->relation->grid, first)];
    } else if (!sampling && effort->candidates + size > search->species->rules.budget) {
        taken = 0;
    }
    effort->capped |= taken < size;
    effort->candidates += taken;
    return (Run){span.viewpoint, first, first + taken};
}

FOR_EACH_INSTRUCTION_SET
static Effort walk(const Search *search, Found *found, uint32_t candidates, bool sampling) {
    const Grid grid = search->relation->grid;
    const Eye eye = eye_of(*search->relation, *search->swimmer);
    const int3 position = search->swimmer->position;
    const int3 at = grid_coordinates(grid, position);
    const Interval rows = cells_within(grid.y, at.y, grid.y.reach);
    const Interval layers = cells_within(grid.z, at.z, grid.z.reach);

    Effort effort = {candidates, false};
    Batch batch;
    batch.count = 0;
    for (int z = layers.first; z <= layers.last; z++) {
        for (int y = rows.first; y <= rows.last; y++) {
            Interval row = clip_row(grid, at, y, z);
            for (int x = row.first; x <= row.last;) {
                Span span =
                    span_from(grid, position, make_int3(x, y, z), sampling ? 1 : row.last - x + 1);
                x += span.cells;
                Run run = run_of(search, span, sampling, &effort);
                if (search->relation->kind == RELATION_HUNTED) {
                    take_hunters(&found->offer, search, &eye, run);
                } else {
                    take(&batch, &found->near, search, &eye, run);
                }
            }
        }
    }
    if (batch.count > 0) {
        notice_batch(&found->near, search, &eye, &batch);
    }
    return effort;
}

void cpu_search(const Search *search, Found *found, Effort *effort) {
    Found before = *found;
    Effort spent = walk(search, found, effort->candidates, false);
    if (spent.capped) {
        *found = before;
        spent = walk(search, found, spent.candidates, true);
    }
    *effort = (Effort){spent.candidates, effort->capped || spent.capped};
}
