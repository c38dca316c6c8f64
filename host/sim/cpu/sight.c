#include "sim/cpu/sight.h"

#include "glsl/model/sight.h"

static void add_sample(SightTable table, SightLevel level, SightSample seen) {
    uint32_t probe = scramble(seen.key);
    uint32_t found = 0;
    while (
        !atomic_compare_exchange_strong(&table.keys[sight_slot(level, probe)], &found, seen.key) &&
        found != seen.key) {
        found = 0;
        probe++;
    }
    SightSums *sums = &table.cells[sight_slot(level, probe)];
    int *const words[] = {&sums->places.x, &sums->places.y, &sums->places.z, &sums->count};
    const int terms[] = {seen.place.x, seen.place.y, seen.place.z, 1};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
#pragma omp atomic
        *words[i] += terms[i];
    }
}

void sight_fill(SightTable table, const Model *model, const Motion *motions) {
#pragma omp for
    for (uint32_t slot = 0; slot < model->sight_slots; slot++) {
        if (sight_key(table, slot) != 0) {
            atomic_store_explicit(&table.keys[slot], 0, memory_order_relaxed);
            table.cells[slot] = (SightSums){0};
        }
    }
    for (uint32_t number = 0; number < model->species_count; number++) {
        const Species *species = &model->species[number];
        uint32_t count = species->rules.regroup > 0 ? model->slots[number].count : 0;
#pragma omp for nowait
        for (uint32_t i = 0; i < count; i++) {
            for (int level = 0; level < SIGHT_LEVELS; level++) {
                SightSample seen = sight_sample(species->tank, species->sight_levels[level],
                                                motions[species->first_slot + i], model->step);
                if (seen.key == 0) {
                    break;
                }
                add_sample(table, species->sight_levels[level], seen);
            }
        }
    }
}
