// Queries about the fish that need no copy of them. The gpu answers asynchronously.
#pragma once

#include "sim/world.h"

#include "glsl/model/measure.h"
#include "glsl/model/query.h"

typedef struct {
    Findings findings;
    FoundFish fish[]; // up to Probe.most, in no order
} QueryResult;

struct Query {
    Probe probe; // whose `kind` is any ShoalQueryKind
    SpeciesSet species;

    void *answer;              // a QueryResult, Measures or a CatchLog
    struct Readback *readback; // if the gpu has it still
};

// The largest size that the answer can have.
size_t query_size(const Query *query);

// Asks about the world as it is now. Call query_free even after a failure. A query outlasts its
// world, but not the device.
bool query_ask(Query *query, World *world, ShoalError *error);
bool query_is_answered(const Query *query);
// Waits until `answer` is filled.
bool query_collect(Query *query, ShoalError *error);
void query_free(Query *query);

ShoalStatistics statistics_of(const Measures *measures, Tank tank);
