// Setting up the cpu backend, changing its fish and tearing it down. Its step is in step.c.
#include "sim/cpu/step.h"

#include <stdlib.h>

extern const Stages STAGES_portable, STAGES_avx2, STAGES_avx512;

static bool cpu_finish(Backend *backend, Totals *totals, ShoalError *error) {
    (void)error;
    Cpu *cpu = (Cpu *)backend;
    *totals = cpu->totals;
    cpu->totals.refusal = (Refusal){0};
    return true;
}

static void cpu_read(Backend *backend, Slots slots, FishArrays fish) {
    fish_arrays_copy(fish, fish_arrays_from(((Cpu *)backend)->now, slots.first), slots.count);
}

static void cpu_write(Backend *backend, Slots slots, FishArrays fish) {
    fish_arrays_copy(fish_arrays_from(((Cpu *)backend)->now, slots.first), fish, slots.count);
}

static bool cpu_place(Backend *backend, const Placement *fish, uint32_t count, SpeciesSet species,
                      ShoalError *error) {
    (void)error;
    Cpu *cpu = (Cpu *)backend;
    for (uint32_t i = 0; i < cpu->model->species_count; i++) {
        Slots slots = set_has(species, i) ? cpu->model->slots[i] : (Slots){0};
        for (uint32_t slot = slots.first; slot < slots.first + slots.count; slot++) {
            place_fish(&cpu->now.motion[slot], &cpu->now.body[slot],
                       cpu->now.behavior ? &cpu->now.behavior[slot] : NULL, fish, count);
        }
    }
    return true;
}

static void free_scratch(Cpu *cpu) {
    bins_free(&cpu->bins);
    free((void *)cpu->coarse.keys);
    free(cpu->coarse.cells);
    free((void *)cpu->bids);
    free(cpu->is_bitten);
}

// Overwrites what there was. Call free_scratch even after a failure.
static bool allocate_scratch(Cpu *cpu, ShoalError *error) {
    const Model *model = cpu->model;
    size_t count = model->fish_count;
    size_t prey = model->hunter_count > 0 ? count : 0;
    size_t behavior = model_uses(model, FEATURE_BEHAVIORS) ? sizeof(BehaviorState) : 0;
    cpu->bids = allocate(model->hunter_count, sizeof(Bid), error);
    cpu->is_bitten = allocate(prey, sizeof(bool), error);
    cpu->coarse = (CoarseTable){allocate(model->coarse_slots, sizeof(uint32_t), error),
                                allocate(model->coarse_slots, sizeof(CoarseSums), error)};
    cpu->backend.bytes = 2 * count * (sizeof(Motion) + sizeof(Body) + behavior) +
                         prey * sizeof(bool) + bins_bytes(model) +
                         model->coarse_slots * (sizeof(uint32_t) + sizeof(CoarseSums));
    return bins_allocate(&cpu->bins, model, cpu->threads, error) && cpu->coarse.keys &&
           cpu->coarse.cells && cpu->bids && cpu->is_bitten;
}

// Room for both models' fish, which does the earlier no harm.
static bool make_room(FishArrays *fish, const Model *model, const Model *earlier,
                      ShoalError *error) {
    uint32_t count =
        model->fish_count > earlier->fish_count ? model->fish_count : earlier->fish_count;
    if (model_uses(model, FEATURE_BEHAVIORS) && !fish->behavior) {
        fish->behavior = allocate(count, sizeof *fish->behavior, error);
        if (!fish->behavior) {
            return false;
        }
    }
    return fish_arrays_resize(fish, count, error);
}

// Runs of fish that stay are copied whole.
static void relocate(Cpu *cpu, const Model *earlier, Removal removal) {
    for (uint32_t i = 0; i < earlier->species_count; i++) {
        uint32_t to = cpu->model->slots[i].first;
        uint32_t end = earlier->slots[i].first + earlier->slots[i].count;
        for (uint32_t from = earlier->slots[i].first; from < end;) {
            uint32_t stop = set_has(removal.species, i) ? from : end;
            while (stop < end && !removal_has(removal, cpu->now.motion[stop].id)) {
                stop++;
            }
            fish_arrays_copy(fish_arrays_from(cpu->next, to), fish_arrays_from(cpu->now, from),
                             stop - from);
            to += stop - from;
            from = stop + 1;
        }
    }
    FishArrays old = cpu->now;
    cpu->now = cpu->next;
    cpu->next = old;
}

static bool cpu_update(Backend *backend, const Model *earlier, Removal removal, ShoalError *error) {
    Cpu *cpu = (Cpu *)backend;
    if (!make_room(&cpu->now, cpu->model, earlier, error) ||
        !make_room(&cpu->next, cpu->model, earlier, error)) {
        return false;
    }
    Cpu before = *cpu;
    if (!allocate_scratch(cpu, error)) {
        free_scratch(cpu);
        *cpu = before;
        return false;
    }
    free_scratch(&before);
    if (moves_fish(cpu->model, earlier, removal)) {
        relocate(cpu, earlier, removal);
    }
    return true;
}

static void cpu_destroy(Backend *backend) {
    Cpu *cpu = (Cpu *)backend;
    free_scratch(cpu);
    fish_arrays_free(&cpu->now);
    fish_arrays_free(&cpu->next);
    free(backend->log);
    free(cpu);
}

static const Stages *stages_for(Simd simd) {
#ifdef __x86_64__
    if (simd != SIMD_PORTABLE) {
        return simd == SIMD_AVX512 ? &STAGES_avx512 : &STAGES_avx2;
    }
#endif
    (void)simd;
    return &STAGES_portable;
}

Backend *cpu_create(const Model *model, int threads, Simd simd, ShoalError *error) {
    Cpu *cpu = allocate(1, sizeof *cpu, error);
    if (!cpu) {
        return NULL;
    }
    cpu->backend =
        (Backend){cpu_step,    cpu_finish, cpu_read,  cpu_write,
                  cpu_destroy, cpu_update, cpu_place, .log = allocate(1, sizeof(CatchLog), error)};
    cpu->model = model;
    cpu->stages = stages_for(simd);
    cpu->threads = threads;
    bool behaviors = model_uses(model, FEATURE_BEHAVIORS);
    if (!cpu->backend.log || !allocate_scratch(cpu, error) ||
        !fish_arrays_allocate(&cpu->now, model->fish_count, behaviors, error) ||
        !fish_arrays_allocate(&cpu->next, model->fish_count, behaviors, error)) {
        cpu_destroy(&cpu->backend);
        return NULL;
    }
    return &cpu->backend;
}
