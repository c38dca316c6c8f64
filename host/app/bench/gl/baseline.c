#include "app/bench/gl/baseline.h"

#include "sim/model/tank.h"

#include "glsl/baseline/layout.h"

#include <stdio.h>
#include <stdlib.h>

// Accelerations in m/s^2, under which the fish stay about as evenly spread as Shoal's.
static const float SEPARATION = 4;
static const float ALIGNMENT = 2;
static const float COHESION = 1;

static Textbook textbook_of(const Scene *scene) {
    const SceneSpecies *species = scene->species;
    Speeds speeds = species_speeds(species);
    return (Textbook){.side = (float)scene->world.size[0],
                      .cells = (int)(scene->world.size[0] / species->cohesion_radius),
                      .time_step = (float)scene->world.time_step,
                      .separation_radius = (float)species->separation_radius,
                      .alignment_radius = (float)species->alignment_radius,
                      .cohesion_radius = (float)species->cohesion_radius,
                      .separation = SEPARATION,
                      .alignment = ALIGNMENT,
                      .cohesion = COHESION,
                      .min_speed = (float)speeds.least,
                      .max_speed = (float)speeds.most};
}

bool baseline_create(Baseline *baseline, GlDevice *device, const Scene *scene, uint32_t group_size,
                     ShoalError *error) {
    size_t count = scene->species->count;
    Textbook book = textbook_of(scene);
    *baseline = (Baseline){.device = device, .scene = scene, .count = (uint32_t)count};
    baseline->book = buffer_create(device, "textbook", sizeof book, &book);
    baseline->ranks = buffer_create(device, "ranks", count * sizeof(uint32_t), NULL);
    for (int i = 0; i < 2; i++) {
        baseline->positions[i] = buffer_create(device, "positions", count * sizeof(float4), NULL);
        baseline->velocities[i] = buffer_create(device, "velocities", count * sizeof(float4), NULL);
    }
    char defines[FETCH_KINDS][64];
    for (int fetch = 0; fetch < FETCH_KINDS; fetch++) {
        snprintf(defines[fetch], sizeof *defines, "#define GROUP_SIZE %u\n%s", group_size,
                 fetch == FETCH_TEXTURE ? "#define FETCHES_TEXELS\n" : "");
    }
    uint32_t cells = (uint32_t)(book.cells * book.cells * book.cells);
    bool ok = scan_create(&baseline->cells, device, "cells", cells + 1, 0, group_size, error) &&
              program_load_compute(&baseline->count_program, device, "baseline/count.comp",
                                   *defines, error) &&
              program_load_compute(&baseline->scatter_program, device, "baseline/scatter.comp",
                                   *defines, error);
    for (int fetch = 0; ok && fetch < FETCH_KINDS; fetch++) {
        ok = program_load_compute(&baseline->flock_programs[fetch], device, "baseline/flock.comp",
                                  defines[fetch], error);
    }
    if (ok) {
        buffer_add_texture(&baseline->positions[1], FORMAT_RGBA32F);
        buffer_add_texture(&baseline->velocities[1], FORMAT_RGBA32F);
        buffer_add_texture(&baseline->cells.values, FORMAT_R32UI);
    }
    return ok;
}

void baseline_destroy(Baseline *baseline) {
    program_destroy(&baseline->count_program);
    program_destroy(&baseline->scatter_program);
    for (int fetch = 0; fetch < FETCH_KINDS; fetch++) {
        program_destroy(&baseline->flock_programs[fetch]);
    }
    buffer_destroy(&baseline->book);
    buffer_destroy(&baseline->ranks);
    for (int i = 0; i < 2; i++) {
        buffer_destroy(&baseline->positions[i]);
        buffer_destroy(&baseline->velocities[i]);
    }
    scan_destroy(&baseline->cells);
}

bool baseline_write(Baseline *baseline, const State *state, ShoalError *error) {
    size_t count = baseline->count;
    float4 *values = allocate(2 * count, sizeof *values, error);
    if (!values) {
        return false;
    }
    Tank tank = tank_of(baseline->scene);
    for (size_t i = 0; i < count; i++) {
        int3 at = state->fish[i].motion.position;
        float3 velocity = state->fish[i].motion.velocity;
        values[i] = make4((float)(at.x + tank.half_size.x) * tank.unit,
                          (float)(at.y + tank.half_size.y) * tank.unit,
                          (float)(at.z + tank.half_size.z) * tank.unit, 0);
        values[count + i] = make4(velocity.x, velocity.y, velocity.z, 0);
    }
    buffer_upload(baseline->device, baseline->positions, 0, count * sizeof *values, values);
    buffer_upload(baseline->device, baseline->velocities, 0, count * sizeof *values,
                  values + count);
    free(values);
    return true;
}

// From one of each pair of buffers into the other.
static void run(Baseline *baseline, const Program *program, int from) {
    // clang-format off
    Pass pass = PASS_BEGIN(baseline->device, program,
        {"TextbookBlock",  &baseline->book,              ACCESS_UNIFORM},
        {"Positions",      &baseline->positions[from],   ACCESS_READ},
        {"Velocities",     &baseline->velocities[from],  ACCESS_READ},
        {"CellStarts",     &baseline->cells.values,      ACCESS_READ},
        {"positions",      &baseline->positions[from],   ACCESS_TEXELS},
        {"velocities",     &baseline->velocities[from],  ACCESS_TEXELS},
        {"cell_starts",    &baseline->cells.values,      ACCESS_TEXELS},
        {"Ranks",          &baseline->ranks,             ACCESS_READ},
        {"NextPositions",  &baseline->positions[!from],  ACCESS_WRITE},
        {"NextVelocities", &baseline->velocities[!from], ACCESS_WRITE});
    // clang-format on
    pass.cost = program == &baseline->scatter_program ? COST_LIGHT : COST_SEARCH;
    pass_dispatch(pass, 0, baseline->count);
    pass_end(pass);
}

void baseline_step(Baseline *baseline) {
    buffer_clear(baseline->device, &baseline->cells.values);
    Pass pass = PASS_BEGIN(baseline->device, &baseline->count_program,
                           {"TextbookBlock", &baseline->book, ACCESS_UNIFORM},
                           {"Positions", baseline->positions, ACCESS_READ},
                           {"CellSizes", &baseline->cells.values, ACCESS_WRITE},
                           {"Ranks", &baseline->ranks, ACCESS_WRITE});
    pass_dispatch(pass, 0, baseline->count);
    pass_end(pass);
    scan_run(&baseline->cells, baseline->device);
    run(baseline, &baseline->scatter_program, 0);
    run(baseline, &baseline->flock_programs[baseline->fetch], 1);
}

static double mean_of_w(Baseline *baseline, Buffer *buffer, float4 *values) {
    buffer_download(baseline->device, buffer, 0, baseline->count * sizeof *values, values);
    double sum = 0;
    for (uint32_t i = 0; i < baseline->count; i++) {
        sum += (double)values[i].w;
    }
    return sum / baseline->count;
}

bool baseline_read(Baseline *baseline, double *neighbors, double *candidates, ShoalError *error) {
    float4 *values = allocate(baseline->count, sizeof *values, error);
    if (!values) {
        return false;
    }
    *neighbors = mean_of_w(baseline, baseline->positions, values);
    *candidates = mean_of_w(baseline, baseline->velocities, values);
    free(values);
    return gl_device_check(baseline->device, error);
}

size_t baseline_bytes(const Baseline *baseline) {
    return 4 * baseline->positions->size + baseline->ranks.size + baseline->cells.values.size;
}
