// A step on the gpu is compute dispatches and nothing else.
#include "sim/gpu_step.h"

// See glsl/sim/clear.comp and claim.comp.
enum { VALUE_LOCATION = 1, LAST_ROUND_LOCATION = 2 };

static Pass with_step(const Gpu *gpu, Pass pass) {
    glUniform1ui(STEP_NUMBER_LOCATION, gpu->model->step);
    return pass;
}

static void dispatch_species(Gpu *gpu, Pass pass, uint32_t species) {
    pass_select_record(pass, "SpeciesBlock", &gpu->species, species);
    pass_dispatch(pass, gpu->model->slots[species].first, gpu->model->slots[species].count);
}

static void for_fish(Gpu *gpu, Pass pass) {
    for (uint32_t i = 0; i < gpu->model->species_count; i++) {
        dispatch_species(gpu, pass, i);
    }
    pass_end(pass);
}

static void for_the_due(Gpu *gpu, Pass pass) {
    const Model *model = gpu->model;
    if (!model_uses(model, FEATURE_INTERVAL)) {
        for_fish(gpu, pass);
        return;
    }
    for (uint32_t i = 0; i < model->species_count; i++) {
        pass_select_record(pass, "SpeciesBlock", &gpu->species, i);
        pass_dispatch_some(pass, model->slots[i].first, model->slots[i].count, &gpu->rolls,
                           i * sizeof(Roll));
    }
    pass_end(pass);
}

static void for_watchers(Gpu *gpu, Pass pass) {
    for (uint32_t i = 0; i < gpu->model->species_count; i++) {
        if (species_watches(&gpu->model->species[i])) {
            dispatch_species(gpu, pass, i);
        }
    }
    pass_end(pass);
}

static void for_layers(Gpu *gpu, Pass pass) {
    for (uint32_t i = 0; i < gpu->model->layers.count; i++) {
        pass_select_record(pass, "GridBlock", &gpu->grids, i);
        dispatch_species(gpu, pass, gpu->model->layers.species[i]);
    }
    pass_end(pass);
}

static void clear(Gpu *gpu, Buffer *buffer, uint32_t value) {
    Pass pass =
        PASS_BEGIN(gpu->device, &gpu->programs[STAGE_CLEAR], {"Counts", buffer, ACCESS_WRITE});
    glUniform1ui(VALUE_LOCATION, value);
    pass_dispatch(pass, 0, (uint32_t)(buffer->size / (4 * sizeof(uint32_t))));
    pass_end(pass);
}

// clang-format off
static void count(Gpu *gpu) {
    clear(gpu, &gpu->buckets.values, 0);
    for_layers(gpu, SPECIES_PASS(gpu, STAGE_COUNT, FETCH_USES(gpu),
        {"GridBlock",   &gpu->grids,             ACCESS_UNIFORM},
        {"BucketSizes", &gpu->buckets.values, ACCESS_WRITE},
        {"Ranks",       &gpu->ranks,             ACCESS_WRITE}));
}

static void scatter(Gpu *gpu) {
    clear(gpu, &gpu->sampled, 0);
    for_layers(gpu, with_step(gpu, SPECIES_PASS(gpu, STAGE_SCATTER, FETCH_USES(gpu),
        {"GridBlock",    &gpu->grids,             ACCESS_UNIFORM},
        {"Minds",        &gpu->minds[gpu->now],   ACCESS_READ},
        {"Ranks",        &gpu->ranks,             ACCESS_READ},
        {"BucketStarts", &gpu->buckets.values, ACCESS_READ},
        {"Sampled",      &gpu->sampled,           ACCESS_WRITE},
        {"Sources",      &gpu->sources,           ACCESS_WRITE},
        {"Records",      &gpu->records,           ACCESS_WRITE})));
}

static void watch(Gpu *gpu) {
    for_watchers(gpu, with_step(gpu, SPECIES_PASS(gpu, STAGE_WATCH, FETCH_USES(gpu), SEARCH_USES(gpu),
        {"Minds",    &gpu->minds[gpu->now],   ACCESS_READ},
        {"Quarries", &gpu->quarries,          ACCESS_WRITE},
        {"Alerts",   &gpu->alerts,            ACCESS_WRITE})));
}

static void claim(Gpu *gpu) {
    for (int last_round = 0; last_round < 2; last_round++) {
        Pass pass = SPECIES_PASS(gpu, STAGE_CLAIM, FETCH_USES(gpu),
            {"Quarries", &gpu->quarries,          ACCESS_WRITE},
            {"Alerts",   &gpu->alerts,            ACCESS_WRITE});
        glUniform1i(LAST_ROUND_LOCATION, last_round);
        for_watchers(gpu, pass);
    }
}

static void pick(Gpu *gpu) {
    clear(gpu, &gpu->rolls, 0);
    for_fish(gpu, with_step(gpu, SPECIES_PASS(gpu, STAGE_PICK, FETCH_USES(gpu),
        {"Rolls",     &gpu->rolls,             ACCESS_WRITE},
        {"Due",       &gpu->ranks,             ACCESS_WRITE})));
}

static void school(Gpu *gpu) {
    for_the_due(gpu, with_step(gpu, SPECIES_PASS(gpu, STAGE_SCHOOL, FETCH_USES(gpu), SEARCH_USES(gpu),
        {"Rolls",     &gpu->rolls,             ACCESS_READ},
        {"Due",       &gpu->ranks,             ACCESS_READ},
        {NULL,        &gpu->rolls,             ACCESS_COMMANDS},
        {"Steerings", &gpu->steerings,         ACCESS_WRITE})));
}

static void move(Gpu *gpu) {
    for_fish(gpu, with_step(gpu, SPECIES_PASS(gpu, STAGE_MOVE, FETCH_USES(gpu),
        {"steerings",   &gpu->steerings,          ACCESS_TEXELS},
        {"Minds",       &gpu->minds[gpu->now],    ACCESS_READ},
        {"Alerts",      &gpu->alerts,             ACCESS_READ},
        {"Quarries",    &gpu->quarries,           ACCESS_READ},
        {"SeaBlock",    &gpu->sea,                ACCESS_READ},
        {"NextMotions", &gpu->motions[!gpu->now], ACCESS_WRITE},
        {"NextBodies",  &gpu->bodies[!gpu->now],  ACCESS_WRITE},
        {"NextMinds",   &gpu->minds[!gpu->now],   ACCESS_WRITE},
        {"Totals",      &gpu->totals,             ACCESS_WRITE})));
}
// clang-format on

void gpu_upload_model(Gpu *gpu) {
    const Model *model = gpu->model;
    const Tank *tank = &model->species[0].tank;
    buffer_upload_records(gpu->device, &gpu->species, model->species_count, model->species);
    buffer_upload(gpu->device, &gpu->relations, 0, model->relation_count * sizeof(Relation),
                  model->relations);
    buffer_upload(gpu->device, &gpu->sea, offsetof(Scenery, lures), tank->lure_count * sizeof(Lure),
                  model->scenery->lures);
    buffer_upload(gpu->device, &gpu->sea, offsetof(Scenery, obstacles),
                  tank->obstacle_count * sizeof(Obstacle), model->scenery->obstacles);
}

void gpu_survey(Gpu *gpu) {
    const Model *model = gpu->model;
    if (gpu->is_broken) {
        return;
    }
    if (model->changes) {
        gpu_upload_model(gpu);
    }
    count(gpu);
    scan_run(&gpu->buckets, gpu->device);
    scatter(gpu);
    if (model_uses(model, FEATURE_HUNTS)) {
        clear(gpu, &gpu->quarries, NO_CLAIM);
    }
    if (model_uses(model, FEATURE_WATCH)) {
        watch(gpu);
    }
    if (model_uses(model, FEATURE_HUNTS)) {
        claim(gpu);
    }
}

void gpu_step(Backend *backend) {
    Gpu *gpu = (Gpu *)backend;
    if (gpu->is_broken) {
        return;
    }
    gpu_survey(gpu);
    if (model_uses(gpu->model, FEATURE_INTERVAL)) {
        pick(gpu);
    }
    school(gpu);
    move(gpu);
    gpu->now = !gpu->now;
    // A watchdog may time all that is submitted at once, and many steps may follow one another.
    glFlush();
}
