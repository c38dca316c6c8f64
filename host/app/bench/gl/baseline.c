// Times the textbook step of glsl/baseline, on a scene of one species in a wrapping cube.
#include "app/bench/benchmark.h"

#include "base/os/os.h"
#include "gl/scan.h"
#include "sim/model/tank.h"

#include "glsl/baseline/layout.h"

#include <math.h>
#include <stdlib.h>

// Accelerations in m/s^2, under which the fish stay about as evenly spread as Shoal's.
static const float SEPARATION = 4;
static const float ALIGNMENT = 2;
static const float COHESION = 1;

typedef struct {
    GlDevice *device;
    uint32_t count;
    Program count_program, scatter_program, flock_programs[FETCH_KINDS];
    uint32_t fetch; // with which the next steps read their neighbors
    Buffer book, ranks;
    Buffer positions[2], velocities[2]; // the state, and its copy in cell order
    Scan cells;
} Baseline;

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

static bool load(Baseline *baseline, GlDevice *device, const Scene *scene, uint32_t group_size,
                 ShoalError *error) {
    size_t count = scene->species->count;
    Textbook book = textbook_of(scene);
    *baseline = (Baseline){.device = device, .count = (uint32_t)count};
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

static void destroy(Contender *contender) {
    Baseline *baseline = contender->own;
    if (!baseline) {
        return;
    }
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
    free(baseline);
}

static bool write_start(Contender *contender, ShoalError *error) {
    Baseline *baseline = contender->own;
    const Fish *fish = contender->bench_case->start.fish;
    size_t count = baseline->count;
    float4 *values = allocate(2 * count, sizeof *values, error);
    if (!values) {
        return false;
    }
    Tank tank = tank_of(contender->bench_case->scene);
    for (size_t i = 0; i < count; i++) {
        int3 at = fish[i].motion.position;
        float3 velocity = fish[i].motion.velocity;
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
static void dispatch(Baseline *baseline, const Program *program, int from) {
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

static void step(Baseline *baseline) {
    buffer_clear(baseline->device, &baseline->cells.values);
    Pass pass = PASS_BEGIN(baseline->device, &baseline->count_program,
                           {"TextbookBlock", &baseline->book, ACCESS_UNIFORM},
                           {"Positions", baseline->positions, ACCESS_READ},
                           {"CellSizes", &baseline->cells.values, ACCESS_WRITE},
                           {"Ranks", &baseline->ranks, ACCESS_WRITE});
    pass_dispatch(pass, 0, baseline->count);
    pass_end(pass);
    scan_run(&baseline->cells, baseline->device);
    dispatch(baseline, &baseline->scatter_program, 0);
    dispatch(baseline, &baseline->flock_programs[baseline->fetch], 1);
}

static bool run(Contender *contender, uint32_t steps, ShoalError *error) {
    for (uint32_t i = 0; i < steps; i++) {
        step(contender->own);
    }
    gl_device_finish(contender->options.gpu.device);
    return gl_device_check(contender->options.gpu.device, error);
}

// The ways of fetching take turns, and the one with the best time stays. The first round compiles.
static bool choose_fetch(Contender *contender, ShoalError *error) {
    static const char *const NAMES[FETCH_KINDS] = {
        [FETCH_TEXTURE] = "texture", [FETCH_STORAGE] = "storage"};
    enum { ROUNDS = 4 };
    Baseline *baseline = contender->own;
    double seconds[FETCH_KINDS] = {HUGE_VAL, HUGE_VAL};
    for (int turn = 0; turn < ROUNDS * FETCH_KINDS; turn++) {
        baseline->fetch = (uint32_t)(turn % FETCH_KINDS);
        double start = os_seconds();
        if (!run(contender, 1, error)) {
            return false;
        }
        seconds[baseline->fetch] = fmin(seconds[baseline->fetch], os_seconds() - start);
    }
    for (int fetch = 0; fetch < FETCH_KINDS; fetch++) {
        timings_add(&contender->result->searches, seconds[fetch], "%s", NAMES[fetch]);
    }
    baseline->fetch =
        seconds[FETCH_TEXTURE] < seconds[FETCH_STORAGE] ? (uint32_t)FETCH_TEXTURE : FETCH_STORAGE;
    label_set(contender->result->search, NAMES[baseline->fetch]);
    return true;
}

static bool create(Contender *contender, ShoalError *error) {
    GpuOptions options = contender->options.gpu;
    uint32_t group_size = options.group_size ? options.group_size : DEFAULT_GROUP_SIZE;
    contender->result->group_size = group_size;
    contender->own = allocate(1, sizeof(Baseline), error);
    return contender->own &&
           load(contender->own, options.device, contender->bench_case->scene, group_size, error) &&
           write_start(contender, error) && choose_fetch(contender, error) &&
           write_start(contender, error);
}

static double mean_of_w(Baseline *baseline, Buffer *buffer, float4 *values) {
    buffer_download(baseline->device, buffer, 0, baseline->count * sizeof *values, values);
    double sum = 0;
    for (uint32_t i = 0; i < baseline->count; i++) {
        sum += (double)values[i].w;
    }
    return sum / baseline->count;
}

// The last step left its counts in the w of each position and velocity.
static bool describe(Contender *contender, ShoalError *error) {
    Baseline *baseline = contender->own;
    Result *result = contender->result;
    size_t bytes =
        4 * baseline->positions->size + baseline->ranks.size + baseline->cells.values.size;
    result->bytes_per_fish = (double)bytes / result->fish;
    float4 *values = allocate(baseline->count, sizeof *values, error);
    if (!values) {
        return false;
    }
    result->neighbors = mean_of_w(baseline, baseline->positions, values);
    result->candidates = mean_of_w(baseline, baseline->velocities, values);
    free(values);
    return gl_device_check(baseline->device, error);
}

const ContenderType BASELINE_CONTENDER = {create, write_start, run, describe, NULL, destroy};
