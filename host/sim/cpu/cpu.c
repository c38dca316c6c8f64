// Creating the cpu backend for this processor, and destroying it. Its step is in step.c.
#include "sim/cpu/step.h"

#include <stdlib.h>

extern const Stages STAGES_portable, STAGES_avx2, STAGES_avx512;

static void free_scratch(Cpu *cpu) {
    for (size_t i = 0; i < cpu->scratch_count; i++) {
        free(cpu->scratch[i]);
    }
}

static void *add_scratch(Cpu *cpu, size_t count, size_t size, ShoalError *error) {
    ASSERT(cpu->scratch_count < COUNT_OF(cpu->scratch));
    cpu->scratch[cpu->scratch_count] = allocate(count, size, error);
    return cpu->scratch[cpu->scratch_count++];
}

// Overwrites what there was. Call free_scratch even after a failure.
static bool allocate_scratch(Cpu *cpu, ShoalError *error) {
    const Model *model = cpu->host.model;
    const size_t count = model->fish_count;
    const size_t entries = model->layers.entry_count;
    const size_t buckets = layers_table_size(&model->layers);
    const size_t prey = model->hunter_count > 0 ? count : 0;
    Bins *bins = &cpu->bins;
    cpu->scratch_count = 0;
    cpu->bids = add_scratch(cpu, model->hunter_count, sizeof(Bid), error);
    cpu->is_bitten = add_scratch(cpu, prey, sizeof(bool), error);
    cpu->coarse.keys = add_scratch(cpu, model->coarse_slots, sizeof(uint32_t), error);
    cpu->coarse.cells = add_scratch(cpu, model->coarse_slots, sizeof(CoarseSums), error);
    bins->ranks = add_scratch(cpu, entries, sizeof(uint32_t), error);
    bins->bucket_start = add_scratch(cpu, buckets, sizeof(uint32_t), error);
    bins->source = add_scratch(cpu, entries, sizeof(uint32_t), error);
    bins->thread_sums = add_scratch(cpu, (size_t)cpu->threads, sizeof(uint32_t), error);
    bins->records = add_scratch(cpu, entries + LANES_AT_ONCE, sizeof(Record), error);
    bins->rough_stride = entries + CHUNK_LENGTH;
    bins->rough = add_scratch(cpu, 3 * bins->rough_stride, sizeof(int16_t), error);
    size_t behavior = model_uses(model, FEATURE_BEHAVIORS) ? sizeof(BehaviorState) : 0;
    cpu->host.backend.bytes =
        2 * count * (sizeof(Motion) + sizeof(Body) + behavior) + prey * sizeof(bool) +
        entries * (sizeof(Record) + 3 * sizeof(int16_t) + 2 * sizeof(uint32_t)) +
        buckets * sizeof(uint32_t) + model->coarse_slots * (sizeof(uint32_t) + sizeof(CoarseSums));
    bool ok = true;
    for (size_t i = 0; i < cpu->scratch_count; i++) {
        ok = ok && cpu->scratch[i];
    }
    return ok;
}

static bool cpu_update(Backend *backend, const Model *earlier, Removal removal, ShoalError *error) {
    Cpu *cpu = (Cpu *)backend;
    if (!host_backend_make_room(&cpu->host, earlier, error)) {
        return false;
    }
    Cpu before = *cpu;
    if (!allocate_scratch(cpu, error)) {
        free_scratch(cpu);
        *cpu = before;
        return false;
    }
    free_scratch(&before);
    host_backend_relocate(&cpu->host, earlier, removal);
    return true;
}

static void cpu_destroy(Backend *backend) {
    free_scratch((Cpu *)backend);
    host_backend_free((HostBackend *)backend);
    free(backend);
}

// ---- Which vector instructions the processor and the operating system support ----

const char *const SIMD_NAMES[SIMD_KINDS + 1] = {"portable", "avx2", "avx512", NULL};

#ifdef __x86_64__
#include <cpuid.h>

enum { AVX_REGISTERS = 0x06, AVX512_REGISTERS = 0xE6 }; // in XCR0

static bool has_all(unsigned bits, unsigned wanted) {
    return (bits & wanted) == wanted;
}

// __builtin_cpu_supports needs a runtime library that clang-cl does not link.
Simd simd_widest(void) {
    unsigned eax = 0, ebx = 0, ecx = 0, edx = 0; // NOLINT(readability-isolate-declaration)
    if (!__get_cpuid(1, &eax, &ebx, &ecx, &edx) || !has_all(ecx, bit_OSXSAVE | bit_POPCNT) ||
        !__get_cpuid_count(7, 0, &eax, &ebx, &ecx, &edx)) {
        return SIMD_PORTABLE;
    }
    unsigned saved = 0;
    __asm__ volatile("xgetbv" : "=a"(saved), "=d"(edx) : "c"(0));
    if (has_all(saved, AVX512_REGISTERS) &&
        has_all(ebx, bit_AVX2 | bit_AVX512F | bit_AVX512DQ | bit_AVX512BW | bit_AVX512VL)) {
        return SIMD_AVX512;
    }
    return has_all(saved, AVX_REGISTERS) && has_all(ebx, bit_AVX2) ? SIMD_AVX2 : SIMD_PORTABLE;
}
#else
Simd simd_widest(void) {
    return SIMD_PORTABLE;
}
#endif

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
    cpu->stages = stages_for(simd);
    cpu->threads = threads;
    if (!host_backend_init(&cpu->host, model, model_uses(model, FEATURE_BEHAVIORS), error) ||
        !allocate_scratch(cpu, error)) {
        cpu_destroy(&cpu->host.backend);
        return NULL;
    }
    cpu->host.backend.step = cpu_step;
    cpu->host.backend.update = cpu_update;
    cpu->host.backend.destroy = cpu_destroy;
    return &cpu->host.backend;
}
