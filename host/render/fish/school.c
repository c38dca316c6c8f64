#include "render/fish/school.h"

#include "base/activity.h"
#include "body/anatomy.h"
#include "render/fish/skin.h"
#include "render/materials.h"
#include "render/overlay/legend.h"
#include "scene/files/bake.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_INSTANCE_ATTRIBUTE = 8, SCAN_GROUP_SIZE = 128 };

// See glsl/render/fish/compact.comp and pose.comp.
enum { ROUNDS_LOCATION = 1, ROUND_SIZE_LOCATION = 2, CALLS_LOCATION = 1, BEFORE_LOCATION = 2 };

// Pixels across a fish that is seen end on, which is about what a splat can cover.
static const float MAX_SPLAT_GIRTH = 1.8F;

static uint32_t chunk_count(const SpeciesDraw *species_draw) {
    return (species_draw->count + CHUNK_SIZE - 1) / CHUNK_SIZE;
}

static uint32_t calls_of(const School *school, uint32_t species, uint32_t round) {
    return species * school->rounds + round;
}

static size_t commands_offset(const School *school, uint32_t species, uint32_t round) {
    return calls_of(school, species, round) * sizeof(DrawCommands);
}

// Meshes are listed by species, so none lies later in the list than its species' last slot.
static bool may_be_in_round(const School *school, uint32_t species, uint32_t round) {
    const SpeciesDraw *species_draw = &school->species_draws[species];
    return species_draw->first_slot + species_draw->count > round * school->round_size;
}

static uint32_t species_count(const RenderContext *context) {
    return context->world->model.species_count;
}

static const LodMesh *lod_mesh_of(const School *school, const RenderContext *context,
                                  uint32_t species) {
    return context->shown->render.show_fish ? &school->lod_meshes[species] : &school->ball;
}

static void reset_orders(School *school, RenderContext *context) {
    DrawCommands commands[MAX_SPECIES * MAX_ROUNDS];
    for (uint32_t i = 0; i < species_count(context); i++) {
        const Species *species = &context->world->model.species[i];
        SpeciesDraw *species_draw = &school->species_draws[i];
        species_draw->swim = species->swim;
        species_draw->drift = species_drift(species);
        const LodMesh *lod_mesh = lod_mesh_of(school, context, i);
        const Anatomy *anatomy = &ANATOMIES[context->shown->species[i].body];
        species_draw->reach = lod_mesh->reach;
        species_draw->areas = lod_mesh->areas;
        species_draw->sweep = lod_mesh == &school->ball ? 0 : anatomy->sweep;
        bool is_built_in = lod_mesh != &school->ball && !*context->shown->species[i].mesh;
        species_draw->max_end_on_pixels =
            context->effects.plain && is_built_in ? MAX_SPLAT_GIRTH / sqrtf(lod_mesh->areas.z) : 0;
        species_draw->waves = anatomy->waves;
        species_draw->stiffness = anatomy->stiffness;
        for (uint32_t round = 0; round < school->rounds; round++) {
            DrawCommands *calls = &commands[calls_of(school, i, round)];
            *calls = (DrawCommands){.pose_groups = {0, 1, 1}};
            memcpy(calls->draws, lod_mesh->draws, sizeof calls->draws);
        }
    }
    splats_reset(&school->splats, context, school->species_draws);
    buffer_upload_records(context->device, &context->species_draws, species_count(context),
                          school->species_draws);
    buffer_upload(context->device, &school->draw_commands, 0,
                  commands_offset(school, species_count(context), 0), commands);
    buffer_clear(context->device, &school->counters.values);
}

// clang-format off
static void pose_meshes(School *school, RenderContext *context, uint32_t round) {
    Pass pass = PASS_BEGIN(context->device, &school->pose, FISH_USES(context),
        {"Instances",         &school->instances,     ACCESS_READ},
        {"Posed",             &school->posed,         ACCESS_WRITE},
        {"DrawCommandsBlock", &school->draw_commands, ACCESS_READ},
        {NULL,                &school->draw_commands, ACCESS_COMMANDS});
    glUniform1ui(BEFORE_LOCATION, round * school->round_size);
    for (uint32_t i = 0; i < species_count(context); i++) {
        if (may_be_in_round(school, i, round)) {
            pass_select_record(pass, "SpeciesDrawBlock", &context->species_draws, i);
            glUniform1ui(CALLS_LOCATION, calls_of(school, i, round));
            pass_dispatch_indirect(pass, &school->draw_commands, commands_offset(school, i, round) + offsetof(DrawCommands, pose_groups));
        }
    }
    pass_end(pass);
}

void school_cull(School *school, RenderContext *context) {
    reset_orders(school, context);
    dispatch_for_fish(context, PASS_BEGIN(context->device, &school->cull, FISH_USES(context),
        {"Ids",    &school->ids,                ACCESS_READ},
        {"Visible", &school->visible,             ACCESS_WRITE},
        {"Counts", &school->counters.values, ACCESS_WRITE},
        {"FishTiles", &school->splats.fish_tiles, ACCESS_WRITE},
        {"Tiles", &school->splats.tiles, ACCESS_WRITE}));
    splats_sort(&school->splats, context);
    scan_run(&school->counters, context->device);

    Pass pass = PASS_BEGIN(context->device, &school->compact,
        {"SpeciesDrawBlock",  &context->species_draws,             ACCESS_UNIFORM},
        {"Visible",      &school->visible,             ACCESS_WRITE},
        {"Starts",      &school->counters.values, ACCESS_READ},
        {"Instances",   &school->instances,          ACCESS_WRITE},
        {"DrawCommandsBlock", &school->draw_commands,             ACCESS_WRITE});
    glUniform1ui(ROUNDS_LOCATION, school->rounds);
    glUniform1ui(ROUND_SIZE_LOCATION, school->round_size);
    for (uint32_t i = 0; i < species_count(context); i++) {
        pass_select_record(pass, "SpeciesDrawBlock", &context->species_draws, i);
        pass_dispatch(pass, 0, chunk_count(&school->species_draws[i]));
    }
    pass_end(pass);
    pose_meshes(school, context, 0);
}

static void draw_meshes(School *school, RenderContext *context, uint32_t round, bool with_materials) {
    Pass pass = PASS_BEGIN(context->device, with_materials ? &school->painted_mesh : &school->mesh, FRAME_USES(context),
        {"SpeciesDrawBlock", &context->species_draws, ACCESS_UNIFORM},
        {NULL,               &school->posed,          ACCESS_VERTICES},
        {NULL,               &school->draw_commands,  ACCESS_COMMANDS});
    glBindBuffer(GL_DRAW_INDIRECT_BUFFER, school->draw_commands.name);
    for (uint32_t i = 0; i < species_count(context); i++) {
        if ((school->textures[i].name != 0) != with_materials || !may_be_in_round(school, i, round)) {
            continue;
        }
        if (with_materials) {
            texture_bind(&school->textures[i], UNIT_MATERIALS);
        }
        pass_select_record(pass, "SpeciesDrawBlock", &context->species_draws, i);
        texture_bind(&school->skins[i], UNIT_SKIN);
        if (school->reliefs[i].name) {
            texture_bind(&school->reliefs[i], UNIT_RELIEF);
        }
        glBindVertexArray(lod_mesh_of(school, context, i)->geometry.array);
        // A user's fins may have one face only.
        (*context->shown->species[i].mesh ? glDisable : glEnable)(GL_CULL_FACE);
        // The finest are the nearest, so they go first. Only their fins leave samples uncovered.
        size_t offset = commands_offset(school, i, round);
        set_alpha_to_coverage(context, glEnable);
        glDrawElementsIndirect(GL_TRIANGLES, GL_UNSIGNED_INT, buffer_offset(offset + (MESH_LODS - 1) * sizeof(Draw)));
        set_alpha_to_coverage(context, glDisable);
        glMultiDrawElementsIndirect(GL_TRIANGLES, GL_UNSIGNED_INT, buffer_offset(offset), MESH_LODS - 1, 0);
    }
    glDisable(GL_CULL_FACE);
    pass_end(pass);
}

void school_draw_meshes(School *school, RenderContext *context) {
    for (uint32_t round = 0; round < school->rounds; round++) {
        if (round > 0) {
            pose_meshes(school, context, round);
        }
        draw_meshes(school, context, round, false);
        if (school->painted_mesh.name) {
            draw_meshes(school, context, round, true);
        }
    }
}

// clang-format on

void school_splat(School *school, RenderContext *context) {
    const Texture *skins[MAX_SPECIES];
    for (uint32_t i = 0; i < species_count(context); i++) {
        skins[i] = school->flanks[i].name ? &school->flanks[i] : &school->skins[i];
    }
    splats_sum(&school->splats, context, skins);
}

void school_count_drawn(School *school, RenderContext *context, uint64_t counts[MESH_LODS + 1]) {
    DrawCommands commands[MAX_SPECIES * MAX_ROUNDS];
    buffer_download(context->device, &school->draw_commands, 0,
                    commands_offset(school, species_count(context), 0), commands);
    memset(counts, 0, MESH_LODS * sizeof *counts);
    for (uint32_t i = 0; i < species_count(context) * school->rounds; i++) {
        for (int lod = 0; lod < MESH_LODS; lod++) {
            counts[lod] += commands[i].draws[lod].instance_count;
        }
    }
    counts[LOD_SPLAT] = splats_count(&school->splats, context);
}

void school_pick(School *school, RenderContext *context, const float point[2]) {
    const uint32_t hit[2] = {UINT32_MAX, UINT32_MAX};
    buffer_upload(context->device, &school->hit, 0, sizeof hit, hit);
    for (int last_round = 0; last_round < 2; last_round++) {
        Pass pass = PASS_BEGIN(context->device, &school->pick, FISH_USES(context),
                               {"Hit", &school->hit, ACCESS_WRITE});
        glUniform2f(1, point[0], point[1]);
        glUniform1i(2, last_round);
        dispatch_for_fish(context, pass);
    }
    readback_request(&school->hit_readback, context->device, &school->hit, sizeof hit);
}

bool school_collect_hit(School *school, Hit *hit) {
    uint32_t words[2];
    bool arrived = readback_collect(&school->hit_readback, words);
    if (arrived) {
        *hit = (Hit){words[0] != UINT32_MAX, words[1]};
    }
    return arrived;
}

bool school_recount(School *school, RenderContext *context, ShoalError *error) {
    GlDevice *device = context->device;
    const Model *model = &context->world->model;
    uint32_t *ids = allocate(model->fish_count, sizeof *ids, error);
    if (!ids) {
        return false;
    }
    uint32_t filled[MAX_SPECIES] = {0};
    for (uint32_t i = 0; i < model->fish_count; i++) {
        uint32_t species = context->world->species[i];
        ids[model->slots[species].first + filled[species]++] = context->world->ids[i];
    }
    size_t bytes = model->fish_count * sizeof *ids;
    buffer_reserve(device, &school->ids, "ids", bytes);
    buffer_upload(device, &school->ids, 0, bytes, ids);
    free(ids);
    buffer_reserve(device, &school->visible, "visible", bytes);
    buffer_reserve(device, &school->instances, "instances", bytes);
    buffer_clear(device, &school->visible);
    uint32_t share = (model->fish_count + MAX_ROUNDS - 1) / MAX_ROUNDS;
    school->round_size = share > MIN_ROUND_MESHES ? share : MIN_ROUND_MESHES;
    school->rounds = (model->fish_count + school->round_size - 1) / school->round_size;
    buffer_reserve(device, &school->posed, "posed",
                   min_uint(school->round_size, model->fish_count) * sizeof(MeshInstance));

    uint32_t counters = 0;
    for (uint32_t i = 0; i < model->species_count; i++) {
        SpeciesDraw *species_draw = &school->species_draws[i];
        species_draw->first_slot = model->slots[i].first;
        species_draw->count = model->slots[i].count;
        species_draw->first_counter = counters;
        counters += MESH_LODS * chunk_count(species_draw);
    }
    scan_resize(&school->counters, device, "lods", counters + 1, 0);
    return true;
}

static bool create_lod_mesh(School *school, RenderContext *context, LodMesh *lod_mesh,
                            const SceneSpecies *described, ShoalError *error) {
    if (!lod_mesh_create(lod_mesh, context->device, described, error)) {
        return false;
    }
    // As glsl/render/fish/fish.vert declares them.
    const struct {
        GLenum type;
        GLuint offset;
    } attributes[] = {{GL_FLOAT, offsetof(MeshInstance, center)},
                      {GL_FLOAT, offsetof(MeshInstance, orientation)},
                      {GL_FLOAT, offsetof(MeshInstance, beat)},
                      {GL_HALF_FLOAT, offsetof(MeshInstance, looks)},
                      {GL_HALF_FLOAT, offsetof(MeshInstance, false_color)}};
    glBindVertexBuffer(1, school->posed.name, 0, sizeof(MeshInstance));
    glVertexBindingDivisor(1, 1);
    for (GLuint i = 0; i < COUNT_OF(attributes); i++) {
        glEnableVertexAttribArray(FIRST_INSTANCE_ATTRIBUTE + i);
        glVertexAttribFormat(FIRST_INSTANCE_ATTRIBUTE + i, 4, attributes[i].type, GL_FALSE,
                             attributes[i].offset);
        glVertexAttribBinding(FIRST_INSTANCE_ATTRIBUTE + i, 1);
    }
    return true;
}

static bool create_materials(School *school, RenderContext *context, uint32_t number,
                             ShoalError *error) {
    const SceneSpecies *described = &context->world->scene->species[number];
    TextureStack stack = {0};
    bool ok =
        materials_create(&school->textures[number], context, &described->assets->mesh,
                         section_location(&described->section, described->mesh), &stack, error) &&
        skin_create_flank(&school->flanks[number], described, &stack, error) &&
        (school->painted_mesh.name ||
         materials_load_program(&school->painted_mesh, context, "render/fish/fish.vert",
                                "render/fish/fish.frag", error));
    free(stack.texels);
    return ok;
}

static bool create_species_draw(School *school, RenderContext *context, uint32_t number,
                                ShoalError *error) {
    const SceneSpecies *described = &context->world->scene->species[number];
    activity_report((Activity){"Painting", .subject = described->section.name});
    if (!skin_create(&school->skins[number], context->device, described,
                     effects_levels(&context->effects), error) ||
        (!context->effects.plain &&
         !skin_create_relief(&school->reliefs[number], described, error)) ||
        !create_lod_mesh(school, context, &school->lod_meshes[number], described, error) ||
        (wears_materials(described) && !create_materials(school, context, number, error))) {
        return false;
    }
    const float *least = context->effects.min_pixels;
    double badge[3];
    legend_badge(number, badge);
    SpeciesDraw *species_draw = &school->species_draws[number];
    species_draw->tank = context->world->model.species[number].tank;
    species_draw->badge = linear_color(badge);
    species_draw->min_pixels = (float4){least[0], least[1], least[2], least[3]};
    species_draw->number = number;
    return true;
}

bool school_create(School *school, RenderContext *context, ShoalError *error) {
    GlDevice *device = context->device;
    school->draw_commands =
        buffer_create(device, "draw_commands", sizeof(DrawCommands[MAX_SPECIES][MAX_ROUNDS]), NULL);
    school->hit = buffer_create(device, "hit", 2 * sizeof(uint32_t), NULL);
    bool ok = scan_create(&school->counters, device, "lods", 1, 0, SCAN_GROUP_SIZE, error) &&
              school_recount(school, context, error) &&
              create_lod_mesh(school, context, &school->ball, NULL, error);
    for (uint32_t i = 0; ok && i < species_count(context); i++) {
        ok = create_species_draw(school, context, i, error);
    }
    context->species_draws = buffer_create_records(device, "species_draws", species_count(context),
                                                   sizeof(SpeciesDraw), school->species_draws);
    const char *defines = context->defines;
    return ok &&
           program_load_compute(&school->cull, context->device, "render/fish/cull.comp", defines,
                                error) &&
           program_load_compute(&school->compact, context->device, "render/fish/compact.comp",
                                defines, error) &&
           program_load_compute(&school->pose, context->device, "render/fish/pose.comp", defines,
                                error) &&
           program_load_compute(&school->pick, context->device, "render/fish/pick.comp", defines,
                                error) &&
           program_load_graphics(&school->mesh, context->device, "render/fish/fish.vert",
                                 "render/fish/fish.frag", defines, error) &&
           splats_create(&school->splats, context, error);
}

void school_destroy(School *school) {
    program_destroy(&school->cull);
    program_destroy(&school->compact);
    program_destroy(&school->pose);
    program_destroy(&school->mesh);
    program_destroy(&school->painted_mesh);
    program_destroy(&school->pick);
    geometry_destroy(&school->ball.geometry);
    buffer_destroy(&school->hit);
    readback_destroy(&school->hit_readback);
    buffer_destroy(&school->ids);
    buffer_destroy(&school->visible);
    buffer_destroy(&school->instances);
    buffer_destroy(&school->posed);
    buffer_destroy(&school->draw_commands);
    splats_destroy(&school->splats);
    for (int i = 0; i < MAX_SPECIES; i++) {
        geometry_destroy(&school->lod_meshes[i].geometry);
        texture_destroy(&school->skins[i]);
        texture_destroy(&school->reliefs[i]);
        texture_destroy(&school->textures[i]);
        texture_destroy(&school->flanks[i]);
    }
    scan_destroy(&school->counters);
}
