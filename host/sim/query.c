#include "sim/query.h"

#include "sim/gpu/gpu.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

size_t query_size(const Query *query) {
    if (query->probe.kind >= SHOAL_QUERY_STATISTICS) {
        return query->probe.kind == SHOAL_QUERY_CATCHES ? sizeof(CatchLog) : sizeof(Measures);
    }
    return sizeof(QueryResult) + query->probe.most * sizeof(FoundFish);
}

// ---- On the host: the twins of glsl/sim/query.comp and measure.comp ----

static void find(Query *query, World *world) {
    QueryResult *found = query->answer;
    Findings *findings = &found->findings;
    *findings = (Findings){.distance = MISSED, .id = MISSED};
    for (SlotRange part = {0}; next_part(&world->model, query->species, TRANSFER_FISH, &part);) {
        const Species *species = &world->model.species[part.species];
        FishArrays fish = world_read_part(world, part.slots);
        for (uint32_t i = 0; i < part.slots.count; i++) {
            uint32_t distance =
                probe_fish(query->probe, *species, fish.motion[i], fish.body[i].orientation);
            uint32_t id = fish.motion[i].id;
            if (distance == MISSED) {
                continue;
            }
            if (query->probe.kind >= QUERY_NEAREST) {
                if (distance > findings->distance ||
                    (distance == findings->distance && id > findings->id)) {
                    continue;
                }
                *findings = (Findings){.distance = distance, .id = id};
            }
            if (findings->count++ < query->probe.most) {
                found->fish[findings->count - 1] = (FoundFish){
                    fish.motion[i], fish.body[i], fish.behavior[i], .species = part.species};
            }
        }
    }
}

static void count_slices(Query *query, World *world) {
    for (SlotRange part = {0}; next_part(&world->model, query->species, TRANSFER_FISH, &part);) {
        FishArrays fish = world_read_part(world, part.slots);
        for (uint32_t i = 0; i < part.slots.count; i++) {
            count_in_slices(query->answer, world->model.species[part.species].tank, fish.motion[i]);
        }
    }
}

static void add_up(Query *query, World *world) {
    Measures *measures = query->answer;
    for (SlotRange part = {0}; next_part(&world->model, query->species, TRANSFER_FISH, &part);) {
        FishArrays fish = world_read_part(world, part.slots);
        for (uint32_t i = 0; i < part.slots.count; i++) {
            MeasureTerms terms =
                measure_fish(world->model.species[part.species].tank, measures->cut,
                             measures->center, fish.motion[i], fish.behavior[i]);
            for (int kind = 0; kind < SUM_KINDS; kind++) {
                measures->sums[kind] = add_term(measures->sums[kind], terms.of[kind]);
            }
        }
    }
}

static void measure(Query *query, World *world) {
    Measures *measures = query->answer;
    Tank tank = world->model.species[0].tank;
    if (tank.wraps) {
        count_slices(query, world);
    }
    measures->cut = cut_open(measures, tank);
    add_up(query, world);
    const Sum *places = &measures->sums[SUM_PLACE];
    uint32_t count = measures->sums[SUM_COUNT].low;
    measures->center = make_int3(divide_sum(places[0], count), divide_sum(places[1], count),
                                 divide_sum(places[2], count));
    memset(measures->sums, 0, sizeof measures->sums);
    add_up(query, world);
}

static void answer(Query *query, World *world) {
    CatchLog *log = world->backend->log;
    if (query->probe.kind == SHOAL_QUERY_CATCHES) {
        size_t count = min_uint(log->counters.catch_count, MAX_LOGGED_CATCHES);
        memcpy(query->answer, log, sizeof log->counters + count * sizeof *log->catches);
        log->counters.catch_count = 0;
    } else if (query->probe.kind == SHOAL_QUERY_STATISTICS) {
        measure(query, world);
    } else {
        find(query, world);
    }
}

// ---- On any backend ----

bool query_ask(Query *query, World *world, ShoalError *error) {
    query->answer = allocate(1, query_size(query), error);
    if (!query->answer) {
        return false;
    }
    if (world->backend->ask) {
        bool asked = world->backend->ask(world->backend, query, error);
        if (asked || !gl_is_rejection(error)) {
            return asked;
        }
    }
    answer(query, world);
    return true;
}

bool query_is_answered(const Query *query) {
    return !query->readback || gpu_is_answered(query);
}

bool query_collect(Query *query, ShoalError *error) {
    return !query->readback || gpu_collect(query, error);
}

void query_free(Query *query) {
    gpu_cancel(query);
    free(query->answer);
    *query = (Query){0};
}

static uint64_t total(const Measures *measures, int kind) {
    return (uint64_t)measures->sums[kind].high << 32 | measures->sums[kind].low;
}

static double mean(const Measures *measures, int kind) {
    return (double)total(measures, kind) / (double)total(measures, SUM_COUNT);
}

static double mean_share(const Measures *measures, int kind) {
    return (mean(measures, kind) - SHARE_BIAS) / (double)SHARE_SCALE;
}

static double length_of_mean(const Measures *measures, int kind) {
    double square = 0;
    for (int axis = 0; axis < 3; axis++) {
        square += mean_share(measures, kind + axis) * mean_share(measures, kind + axis);
    }
    return fmin(sqrt(square), 1);
}

ShoalStatistics statistics_of(const Measures *measures, Tank tank) {
    ShoalStatistics statistics = {.count = measures->sums[SUM_COUNT].low,
                                  .catches = total(measures, SUM_CATCHES),
                                  .caught = total(measures, SUM_CAUGHT)};
    if (statistics.count == 0) {
        return statistics;
    }
    const double cut[3] = {measures->cut.x, measures->cut.y, measures->cut.z};
    const double half[3] = {tank.half_size.x, tank.half_size.y, tank.half_size.z};
    for (int axis = 0; axis < 3; axis++) {
        double units = cut[axis] + mean(measures, SUM_PLACE + axis);
        statistics.centroid[axis] =
            (units > half[axis] ? units - 2 * half[axis] : units) * (double)tank.unit;
    }
    statistics.polarization = length_of_mean(measures, SUM_HEADING);
    statistics.milling = length_of_mean(measures, SUM_MOMENT);
    statistics.mean_speed = mean(measures, SUM_SPEED) + mean_share(measures, SUM_SPEED + 1);
    statistics.mean_alarm = mean_share(measures, SUM_ALARM);
    return statistics;
}
