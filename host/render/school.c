#include "render/school.h"

#include "body/anatomy.h"
#include "render/legend.h"
#include "render/skin.h"

#include <stdlib.h>
#include <string.h>

enum { ENTRY_ATTRIBUTE = 4, BLOT_SIDE_LOCATION = 1, SCAN_GROUP_SIZE = 128 };

// As glsl/render/compact.comp declares it.
typedef struct {
    uint32_t blend_call[4]; // draws one triangle, if there are splats
    Orders orders[MAX_SPECIES];
} OrdersBlock;

static uint32_t chunk_count(const Breed *breed) {
    return (breed->count + CHUNK_SIZE - 1) / CHUNK_SIZE;
}

static size_t orders_offset(uint32_t species) {
    return offsetof(OrdersBlock, orders) + species * sizeof(Orders);
}

static uint32_t species_count(const Studio *studio) {
    return studio->world->model.species_count;
}

static const Figure *figure_of(const School *school, const Studio *studio, uint32_t species) {
    return studio->shown->render.show_fish ? &school->figures[species] : &school->ball;
}

static void reset_orders(School *school, Studio *studio) {
    OrdersBlock block = {.blend_call = {3}};
    for (uint32_t i = 0; i < species_count(studio); i++) {
        const Species *species = &studio->world->model.species[i];
        Breed *breed = &school->breeds[i];
        breed->build = species->build;
        breed->drift = species_drift(species);
        const Figure *figure = figure_of(school, studio, i);
        const Anatomy *anatomy = &ANATOMIES[studio->shown->species[i].body];
        breed->reach = figure->reach;
        breed->areas = figure->areas;
        breed->sweep = figure == &school->ball ? 0 : anatomy->sweep;
        breed->waves = anatomy->waves;
        memcpy(block.orders[i].draws, figure->draws, sizeof block.orders[i].draws);
        block.orders[i].splat_groups[1] = block.orders[i].splat_groups[2] = 1;
    }
    buffer_upload_records(studio->device, &studio->breeds, species_count(studio), school->breeds);
    buffer_upload(studio->device, &school->orders, 0, orders_offset(species_count(studio)), &block);
    buffer_clear(studio->device, &school->counters.values);
}

// clang-format off
void school_cull(School *school, Studio *studio) {
    reset_orders(school, studio);
    studio_for_fish(studio, PASS_BEGIN(studio->device, &school->cull, FISH_USES(studio),
        {"Ids",    &school->ids,                ACCESS_READ},
        {"Roster", &school->roster,             ACCESS_WRITE},
        {"Counts", &school->counters.values, ACCESS_WRITE},
        {"Splats", &school->splats,             ACCESS_WRITE}));
    scan_run(&school->counters, studio->device);

    Pass pass = PASS_BEGIN(studio->device, &school->muster,
        {"BreedBlock",  &studio->breeds,             ACCESS_UNIFORM},
        {"Roster",      &school->roster,             ACCESS_WRITE},
        {"Starts",      &school->counters.values, ACCESS_READ},
        {"Instances",   &school->instances,          ACCESS_WRITE},
        {"OrdersBlock", &school->orders,             ACCESS_WRITE});
    for (uint32_t i = 0; i < species_count(studio); i++) {
        pass_select_record(pass, "BreedBlock", &studio->breeds, i);
        pass_dispatch(pass, 0, chunk_count(&school->breeds[i]));
    }
    pass_end(pass);
}

void school_draw_meshes(School *school, Studio *studio) {
    Pass pass = PASS_BEGIN(studio->device, &school->mesh, FISH_USES(studio),
        {NULL, &school->instances, ACCESS_VERTICES},
        {NULL, &school->orders,    ACCESS_COMMANDS});
    glBindBuffer(GL_DRAW_INDIRECT_BUFFER, school->orders.name);
    for (uint32_t i = 0; i < species_count(studio); i++) {
        pass_select_record(pass, "BreedBlock", &studio->breeds, i);
        texture_bind(&school->skins[i], UNIT_SKIN);
        glBindVertexArray(figure_of(school, studio, i)->geometry.array);
        // A user's fins may have one face only.
        (*studio->shown->species[i].mesh ? glDisable : glEnable)(GL_CULL_FACE);
        glMultiDrawElementsIndirect(GL_TRIANGLES, GL_UNSIGNED_INT, buffer_offset(orders_offset(i)), MESH_TIERS, 0);
    }
    glDisable(GL_CULL_FACE);
    pass_end(pass);
}

void school_splat(School *school, Studio *studio) {
    buffer_clear(studio->device, &school->blots);
    Pass pass = PASS_BEGIN(studio->device, &school->splat, FISH_USES(studio),
        {"Blots",       &school->blots,  ACCESS_WRITE},
        {"Splats",      &school->splats, ACCESS_READ},
        {"OrdersBlock", &school->orders, ACCESS_READ},
        {NULL,          &school->orders, ACCESS_COMMANDS});
    glUniform1i(BLOT_SIDE_LOCATION, school->blot_side);
    for (uint32_t i = 0; i < species_count(studio); i++) {
        pass_select_record(pass, "BreedBlock", &studio->breeds, i);
        texture_bind(&school->skins[i], UNIT_SKIN);
        pass_dispatch_indirect(pass, &school->orders, orders_offset(i) + offsetof(Orders, splat_groups));
    }
    pass_end(pass);
}

void school_blend(School *school, Studio *studio) {
    Pass pass = PASS_BEGIN(studio->device, &school->blend, FRAME_USES(studio),
        {"Blots", &school->blots,  ACCESS_WRITE},
        {NULL,    &school->orders, ACCESS_COMMANDS});
    glUniform1i(BLOT_SIDE_LOCATION, school->blot_side);
    glBindVertexArray(studio->empty_array);
    glBindBuffer(GL_DRAW_INDIRECT_BUFFER, school->orders.name);
    glDrawArraysIndirect(GL_TRIANGLES, NULL);
    pass_end(pass);
}
// clang-format on

void school_census(School *school, Studio *studio, uint64_t counts[MESH_TIERS + 1]) {
    OrdersBlock block;
    buffer_download(studio->device, &school->orders, 0, orders_offset(species_count(studio)),
                    &block);
    memset(counts, 0, (MESH_TIERS + 1) * sizeof *counts);
    for (uint32_t i = 0; i < species_count(studio); i++) {
        for (int tier = 0; tier < MESH_TIERS; tier++) {
            counts[tier] += block.orders[i].draws[tier].instance_count;
        }
        counts[TIER_SPLAT] += block.orders[i].splat_count;
    }
}

void school_aim(School *school, Studio *studio, const float point[2]) {
    const uint32_t hit[2] = {UINT32_MAX, UINT32_MAX};
    buffer_upload(studio->device, &school->hit, 0, sizeof hit, hit);
    for (int last_round = 0; last_round < 2; last_round++) {
        Pass pass = PASS_BEGIN(studio->device, &school->aim, FISH_USES(studio),
                               {"Hit", &school->hit, ACCESS_WRITE});
        glUniform2f(1, point[0], point[1]);
        glUniform1i(2, last_round);
        studio_for_fish(studio, pass);
    }
    readback_request(&school->hit_readback, studio->device, &school->hit, sizeof hit);
}

bool school_collect_hit(School *school, Hit *hit) {
    uint32_t words[2];
    bool arrived = readback_collect(&school->hit_readback, words);
    if (arrived) {
        *hit = (Hit){words[0] != UINT32_MAX, words[1]};
    }
    return arrived;
}

// A picture whose blots would not fit a storage block gets coarser ones.
void school_resize(School *school, Studio *studio, int width, int height) {
    size_t bytes = 0;
    school->blot_side = 0;
    do {
        int side = ++school->blot_side;
        bytes = sizeof(Blot) * (size_t)((width + side - 1) / side) *
                (size_t)((height + side - 1) / side);
    } while (bytes + 16 > studio->device->limits.storage_block_bytes);
    buffer_destroy(&school->blots);
    school->blots = buffer_create(studio->device, "blots", bytes, NULL);
}

static bool create_lists(School *school, Studio *studio, ShoalError *error) {
    GlDevice *device = studio->device;
    const Model *model = &studio->world->model;
    uint32_t *ids = allocate(model->fish_count, sizeof *ids, error);
    if (!ids) {
        return false;
    }
    uint32_t filled[MAX_SPECIES] = {0};
    for (uint32_t i = 0; i < model->fish_count; i++) {
        uint32_t species = studio->world->species[i];
        ids[model->slots[species].first + filled[species]++] = studio->world->ids[i];
    }
    size_t bytes = model->fish_count * sizeof *ids;
    school->ids = buffer_create(device, "ids", bytes, ids);
    free(ids);
    school->roster = buffer_create(device, "roster", bytes, NULL);
    school->instances = buffer_create(device, "instances", bytes, NULL);
    school->splats = buffer_create(device, "splats", bytes, NULL);
    school->orders = buffer_create(device, "orders", sizeof(OrdersBlock), NULL);
    school->hit = buffer_create(device, "hit", 2 * sizeof(uint32_t), NULL);
    buffer_clear(device, &school->roster);
    return true;
}

static bool create_figure(School *school, Studio *studio, Figure *figure,
                          const SceneSpecies *described, ShoalError *error) {
    if (!figure_create(figure, studio->device, described, error)) {
        return false;
    }
    glBindVertexBuffer(1, school->instances.name, 0, sizeof(uint32_t));
    glVertexBindingDivisor(1, 1);
    glEnableVertexAttribArray(ENTRY_ATTRIBUTE);
    glVertexAttribIFormat(ENTRY_ATTRIBUTE, 1, GL_UNSIGNED_INT, 0);
    glVertexAttribBinding(ENTRY_ATTRIBUTE, 1);
    return true;
}

static bool create_breed(School *school, Studio *studio, uint32_t number, uint32_t first_counter,
                         ShoalError *error) {
    const SceneSpecies *described = &studio->world->scene->species[number];
    if (!skin_create(&school->skins[number], studio->device, described,
                     effects_levels(&studio->effects), error) ||
        !create_figure(school, studio, &school->figures[number], described, error)) {
        return false;
    }
    const Model *model = &studio->world->model;
    const float *least = studio->effects.least_pixels;
    double badge[3];
    legend_badge(number, badge);
    school->breeds[number] = (Breed){
        .tank = model->species[number].tank,
        .badge = linear_color(badge),
        .least_pixels = {least[0], least[1], least[2], least[3]},
        .number = number,
        .first_slot = model->slots[number].first,
        .count = model->slots[number].count,
        .first_counter = first_counter,
    };
    return true;
}

bool school_create(School *school, Studio *studio, ShoalError *error) {
    bool sound = create_lists(school, studio, error) &&
                 create_figure(school, studio, &school->ball, NULL, error);
    uint32_t counters = 0;
    for (uint32_t i = 0; sound && i < species_count(studio); i++) {
        sound = create_breed(school, studio, i, counters, error);
        counters += MESH_TIERS * chunk_count(&school->breeds[i]) + 1;
    }
    studio->breeds = buffer_create_records(studio->device, "breeds", species_count(studio),
                                           sizeof(Breed), school->breeds);
    const char *defines = studio->defines;
    return sound &&
           scan_create(&school->counters, studio->device, "tiers", counters + 1, 0, SCAN_GROUP_SIZE,
                       error) &&
           program_load_compute(&school->cull, studio->device, "render/cull.comp", defines,
                                error) &&
           program_load_compute(&school->muster, studio->device, "render/compact.comp", defines,
                                error) &&
           program_load_compute(&school->aim, studio->device, "render/pick.comp", defines, error) &&
           program_load_compute(&school->splat, studio->device, "render/splat.comp", defines,
                                error) &&
           program_load_graphics(&school->mesh, studio->device, "render/fish.vert",
                                 "render/fish.frag", defines, error) &&
           program_load_graphics(&school->blend, studio->device, "render/screen.vert",
                                 "render/blend.frag", defines, error);
}

void school_destroy(School *school) {
    program_destroy(&school->cull);
    program_destroy(&school->muster);
    program_destroy(&school->mesh);
    program_destroy(&school->splat);
    program_destroy(&school->blend);
    program_destroy(&school->aim);
    geometry_destroy(&school->ball.geometry);
    buffer_destroy(&school->hit);
    readback_destroy(&school->hit_readback);
    buffer_destroy(&school->ids);
    buffer_destroy(&school->roster);
    buffer_destroy(&school->instances);
    buffer_destroy(&school->splats);
    buffer_destroy(&school->orders);
    buffer_destroy(&school->blots);
    for (int i = 0; i < MAX_SPECIES; i++) {
        geometry_destroy(&school->figures[i].geometry);
        texture_destroy(&school->skins[i]);
    }
    scan_destroy(&school->counters);
}
