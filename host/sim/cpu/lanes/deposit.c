// Fills the table of glsl/model/coarse_grid.h: the twin of glsl/sim/deposit.comp.
#include "sim/cpu/lanes/lanes.h"
#include "sim/cpu/lanes/vectors.h"

#include "glsl/model/coarse_grid.h"
#include "glsl/model/neighbors.h"

// Fish that follow one another are mostly in the same few cells. So a thread sums them by itself,
// and adds a cell to the shared table only when another takes its place here.
enum { PENDING_BITS = 8, PENDING_CELLS = 1 << PENDING_BITS };
typedef struct {
    uint32_t keys[PENDING_CELLS]; // 0 for none
    CoarseSums sums[PENDING_CELLS];
} PendingDeposit;

static void add_to_table(CoarseTable table, const CoarseLevel *level, uint32_t key,
                         CoarseSums more) {
    uint32_t probe = scramble(key);
    uint32_t found = coarse_key(table, coarse_slot(*level, probe));
    while (found != key) {
        if (found != 0) {
            found = coarse_key(table, coarse_slot(*level, ++probe));
        } else if (atomic_compare_exchange_strong(&table.keys[coarse_slot(*level, probe)], &found,
                                                  key)) {
            break;
        }
    }
    CoarseSums *sums = &table.cells[coarse_slot(*level, probe)];
    int *const words[] = {&sums->places.x, &sums->places.y, &sums->places.z, &sums->count};
    const int terms[] = {more.places.x, more.places.y, more.places.z, more.count};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
#pragma omp atomic
        *words[i] += terms[i];
    }
}

static void settle(CoarseTable table, const CoarseLevel *level, PendingDeposit *pending,
                   size_t cell) {
    if (pending->keys[cell] != 0) {
        add_to_table(table, level, pending->keys[cell], pending->sums[cell]);
        pending->sums[cell] = (CoarseSums){0};
    }
}

// Each fish's place, and then its key.
static void take_samples(const Columns *restrict motions, size_t lanes, Tank tank,
                         CoarseLevel level, uint32_t step, Columns *restrict samples) {
    for (size_t i = 0; i < (lanes & ~(size_t)(LANES_AT_ONCE - 1)); i++) {
        CoarseSample seen = coarse_sample(tank, level, motion_at(motions, i), step);
        put_int3(samples, 0, i, seen.place);
        samples->word[3][i] = seen.key;
    }
}

static void add_samples(CoarseTable table, const CoarseLevel *level, const Columns *samples,
                        uint32_t count, PendingDeposit *pending) {
    uint32_t lanes[BATCH_SIZE + CHUNK_LENGTH];
    const uint32_t *end = lanes + list_nonzero(lanes, samples->word[3], count);
    for (const uint32_t *lane = lanes; lane < end; lane++) {
        uint32_t key = samples->word[3][*lane];
        size_t cell = key * GOLDEN_RATIO_32 >> (32 - PENDING_BITS);
        if (pending->keys[cell] != key) {
            settle(table, level, pending, cell);
            pending->keys[cell] = key;
        }
        pending->sums[cell].places =
            add_int3(pending->sums[cell].places, int3_at(samples, 0, *lane));
        pending->sums[cell].count++;
    }
}

static void add_species(CoarseTable table, const Species *species, const Motion *motions,
                        uint32_t count, uint32_t step) {
    PendingDeposit pending[COARSE_LEVELS] = {0};
    Columns own;
    Columns samples;
#pragma omp for nowait
    for (uint32_t first = 0; first < count; first += BATCH_SIZE) {
        uint32_t size = min_uint(count - first, BATCH_SIZE);
        size_t lanes = OWN(read)(&own, motions + first, size);
        for (int level = 0; level < COARSE_LEVELS; level++) {
            take_samples(&own, lanes, species->tank, species->coarse_levels[level], step, &samples);
            add_samples(table, &species->coarse_levels[level], &samples, size, &pending[level]);
        }
    }
    for (int level = 0; level < COARSE_LEVELS; level++) {
        for (size_t cell = 0; cell < PENDING_CELLS; cell++) {
            settle(table, &species->coarse_levels[level], &pending[level], cell);
        }
    }
}

void OWN(deposit)(CoarseTable table, const Model *model, const Motion *motions) {
#pragma omp for
    for (uint32_t slot = 0; slot < model->coarse_slots; slot++) {
        if (coarse_key(table, slot) != 0) {
            atomic_store_explicit(&table.keys[slot], 0, memory_order_relaxed);
            table.cells[slot] = (CoarseSums){0};
        }
    }
    for (uint32_t number = 0; number < model->species_count; number++) {
        const Species *species = &model->species[number];
        if (species->deposits) {
            add_species(table, species, motions + species->first_slot, model->slots[number].count,
                        model->step);
        }
    }
}
