// The gpu backend's insides, and its step.
#ifndef SHOAL_SIM_GPU_STEP_H
#define SHOAL_SIM_GPU_STEP_H

#include "gl/scan.h"
#include "sim/backend.h"

// Each is the shader of that name in glsl/sim.
typedef enum {
    STAGE_CLEAR,
    STAGE_COUNT,
    STAGE_SCATTER,
    STAGE_WATCH,
    STAGE_CLAIM,
    STAGE_PICK,
    STAGE_SCHOOL,
    STAGE_MOVE,
    STAGE_FIND, // from here on they are no part of a step, and are loaded when first wanted
    STAGE_EXPLAIN,
    STAGE_ORDER,
    STAGE_PLACE,
    STAGE_KINDS,
} Stage;

// A buffer for a feature that the scene does not use has next to no size.
typedef struct {
    Backend backend;
    GlDevice *device;
    const Model *model;
    uint32_t group_size;
    Program programs[STAGE_KINDS];

    Buffer species, grids, relations, sea; // the model's
    Buffer motions[2], bodies[2], minds[2];
    int now; // which of each pair holds the latest state
    Buffer totals;
    bool is_broken; // the driver refused what a changed scene needs, so steps do nothing

    // What one pass leaves for another.
    Scan buckets; // each bucket's size, and once scanned, its first slot
    Buffer ranks; // and once the fish are scattered, the list of those that are due
    Buffer sampled, sources, records, rolls, steerings, alerts, quarries;

    Buffer answers; // gpu_inspect.c's
} Gpu;

enum { STEP_NUMBER_LOCATION = 1 }; // see glsl/sim/species.glsl

// Begins a pass that works on one species at a time.
#define SPECIES_PASS(gpu, stage, ...)                                                              \
    PASS_BEGIN((gpu)->device, &(gpu)->programs[stage],                                             \
               {"SpeciesBlock", &(gpu)->species, ACCESS_UNIFORM}, __VA_ARGS__)

// What glsl/sim/fetch.glsl and search.glsl use. A driver need not drop a sampler that is never
// read.
// clang-format off
#define FETCH_USES(gpu)                                      \
    {"sources", &(gpu)->sources,             ACCESS_TEXELS}, \
    {"motions", &(gpu)->motions[(gpu)->now], ACCESS_TEXELS}, \
    {"bodies",  &(gpu)->bodies[(gpu)->now],  ACCESS_TEXELS}
#define SEARCH_USES(gpu)                                         \
    {"records",       &(gpu)->records,           ACCESS_TEXELS}, \
    {"bucket_starts", &(gpu)->buckets.values, ACCESS_TEXELS}, \
    {"Sampled",       &(gpu)->sampled,           ACCESS_READ},   \
    {"Relations",     &(gpu)->relations,         ACCESS_READ},   \
    {"Totals",        &(gpu)->totals,            ACCESS_WRITE}
// clang-format on

size_t gpu_sea_bytes(const Scene *scene);
bool gpu_check_model(const GlDevice *device, const Model *model, ShoalError *error);
// Does nothing if it is loaded.
bool gpu_load_stage(Gpu *gpu, Stage stage, ShoalError *error);

// Sends what model_seek changes.
void gpu_upload_model(Gpu *gpu);

// The stages that only look: they bin the fish and settle the hunt, and change no state.
void gpu_survey(Gpu *gpu);
void gpu_step(Backend *backend);

#endif
