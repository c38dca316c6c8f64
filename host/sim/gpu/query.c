// Queries on the gpu. Each answer is copied aside under a fence, and read only as far as it goes.
#include "sim/query.h"
#include "sim/gpu/gpu.h"
#include "sim/gpu/step.h"

#include <stdlib.h>

// clang-format off
static void find(Gpu *gpu, const Query *query) {
    const Findings none = {.distance = MISSED, .id = MISSED};
    buffer_upload(gpu->device, &gpu->findings, 0, sizeof none, &none);
    buffer_reserve(gpu->device, &gpu->given, "given", sizeof query->probe);
    buffer_upload(gpu->device, &gpu->given, 0, sizeof query->probe, &query->probe);
    for (uint32_t round = query->probe.kind < QUERY_NEAREST ? 2 : 0; round < 3; round++) {
        Pass pass = SPECIES_PASS(gpu, STAGE_QUERY,
            {"Motions",       &gpu->motions[gpu->now],   ACCESS_READ},
            {"Bodies",        &gpu->bodies[gpu->now],    ACCESS_READ},
            {"Behaviors",     &gpu->behaviors[gpu->now], ACCESS_READ},
            {"ProbeBlock",    &gpu->given,               ACCESS_READ},
            {"FindingsBlock", &gpu->findings,            ACCESS_WRITE});
        SPECIES_PARAMETERS(gpu, pass, round);
        for (uint32_t i = 0; i < gpu->model->species_count; i++) {
            if (set_has(query->species, i)) {
                gpu_dispatch_species(gpu, pass, i);
            }
        }
        pass_end(pass);
    }
}

static void measure(Gpu *gpu, SpeciesSet species, uint32_t task) {
    Pass pass = SPECIES_PASS(gpu, STAGE_MEASURE,
        {"Motions",       &gpu->motions[gpu->now],   ACCESS_READ},
        {"Behaviors",     &gpu->behaviors[gpu->now], ACCESS_READ},
        {"MeasuresBlock", &gpu->findings,            ACCESS_WRITE});
    SPECIES_PARAMETERS(gpu, pass, task);
    if (task == MEASURE_CUT || task == MEASURE_CENTROID) {
        pass_select_record(pass, "SpeciesBlock", &gpu->species, 0);
        pass_dispatch(pass, 0, 1);
    }
    for (uint32_t i = 0; i < gpu->model->species_count; i++) {
        uint32_t count = gpu->model->slots[i].count;
        if (set_has(species, i) && task == MEASURE_SLICES) {
            gpu_dispatch_species(gpu, pass, i);
        } else if (set_has(species, i) && task == MEASURE_SUMS) {
            SPECIES_PARAMETERS(gpu, pass, task, count);
            pass_select_record(pass, "SpeciesBlock", &gpu->species, i);
            pass_dispatch(pass, 0, (count + MEASURED_RUN - 1) / MEASURED_RUN);
        }
    }
    pass_end(pass);
}
// clang-format on

static void measure_all(Gpu *gpu, SpeciesSet species) {
    static const Measures NONE;
    buffer_upload(gpu->device, &gpu->findings, 0, sizeof NONE, &NONE);
    if (gpu->model->species[0].tank.wraps) {
        measure(gpu, species, MEASURE_SLICES);
    }
    measure(gpu, species, MEASURE_CUT);
    measure(gpu, species, MEASURE_SUMS);
    measure(gpu, species, MEASURE_CENTROID);
    measure(gpu, species, MEASURE_SUMS);
}

bool gpu_ask(Backend *backend, Query *query, ShoalError *error) {
    Gpu *gpu = (Gpu *)backend;
    GlDevice *device = gpu->device;
    uint32_t kind = query->probe.kind;
    size_t size = query_size(query);
    if (size > device->limits.storage_block_bytes) {
        return FAIL(error, "an answer of %u fish is too large for %s; use shoal_read",
                    query->probe.most, device->name);
    }
    if (kind != SHOAL_QUERY_CATCHES &&
        !gpu_load_stage(gpu, kind == SHOAL_QUERY_STATISTICS ? STAGE_MEASURE : STAGE_QUERY, error)) {
        gl_device_warn(device, error, "queries read all fish back to the host, which is slower");
        return false;
    }
    query->readback = allocate(1, sizeof *query->readback, error);
    if (!query->readback) {
        return false;
    }
    if (kind == SHOAL_QUERY_CATCHES) {
        readback_request(query->readback, device, &gpu->totals, size);
        buffer_upload(device, &gpu->totals, offsetof(Counters, catch_count), sizeof(uint32_t),
                      &(uint32_t){0});
        return true;
    }
    buffer_reserve(device, &gpu->findings, "findings", size);
    if (kind == SHOAL_QUERY_STATISTICS) {
        measure_all(gpu, query->species);
    } else {
        find(gpu, query);
    }
    readback_request(query->readback, device, &gpu->findings, size);
    return true;
}

bool gpu_is_answered(const Query *query) {
    return readback_has_arrived(query->readback, false);
}

bool gpu_collect(Query *query, ShoalError *error) {
    Readback *readback = query->readback;
    if (!readback_has_arrived(readback, true)) {
        return FAIL(error, "the driver lost the answer to a query");
    }
    size_t size = sizeof(Measures);
    if (query->probe.kind == SHOAL_QUERY_CATCHES) {
        Counters counters;
        readback_read(readback, 0, sizeof counters, &counters);
        size = sizeof counters + min_uint(counters.catch_count, MAX_LOGGED_CATCHES) * sizeof(Catch);
    } else if (query->probe.kind != SHOAL_QUERY_STATISTICS) {
        Findings findings;
        readback_read(readback, 0, sizeof findings, &findings);
        size = sizeof findings + min_uint(findings.count, query->probe.most) * sizeof(FoundFish);
    }
    readback_read(readback, 0, size, query->answer);
    gpu_cancel(query);
    return true;
}

void gpu_cancel(Query *query) {
    if (query->readback) {
        readback_destroy(query->readback);
        free(query->readback);
        query->readback = NULL;
    }
}
