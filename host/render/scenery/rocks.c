#include "render/scenery/rocks.h"

#include "base/activity.h"
#include "body/noise.h"
#include "body/rock_mesh.h"
#include "scene/files/bake.h"
#include "scene/timeline.h"
#include "sim/model/scenery.h"
#include "sim/model/tank.h"

#include <cglm/cglm.h>

#include <stdlib.h>
#include <string.h>

enum { GRAIN_SIDE = 256, GRAIN_PERIOD = 4, ROCKS_AT_ONCE = 8 };

static const double HORIZON = 150; // scales

static bool is_ground(const SceneObstacle *obstacle) {
    return obstacle->shape == SHAPE_HEIGHTMAP;
}

static float reach_of(const DrawMesh *draw_mesh) {
    float reach = 0;
    for (uint32_t i = 0; i < draw_mesh->vertex_count; i++) {
        reach = fmaxf(reach, glm_vec3_norm(draw_mesh->vertices[i].position));
    }
    return reach;
}

// Records the obstacle's dimensions, and returns whether they have changed.
static bool note_dimensions(RockModel *model, const SceneObstacle *obstacle) {
    const double now[] = {obstacle->radius, obstacle->length, obstacle->size[0], obstacle->size[1],
                          obstacle->size[2]};
    bool changed = false;
    for (size_t i = 0; i < COUNT_OF(now); i++) {
        changed |= model->dimensions[i] != now[i];
        model->dimensions[i] = now[i];
    }
    return changed;
}

// Uploads one obstacle's pose, and grows the box `casters` to hold it if it casts a shadow.
static void pose(Rocks *rocks, RenderContext *context, uint32_t index, vec3 casters[2]) {
    const SceneObstacle *obstacle = &context->shown->obstacles[index];
    RockModel *model = &rocks->models[index];
    if (model->draw_mesh.vertices && note_dimensions(model, obstacle)) {
        rock_draw_mesh_reshape(&model->draw_mesh, obstacle, index,
                               context->settings.rock_divisions);
        model->is_reshaped = true;
        model->reach = reach_of(&model->draw_mesh);
        buffer_upload(context->device, &model->geometry.vertices, 0,
                      model->draw_mesh.vertex_count * sizeof(Vertex), model->draw_mesh.vertices);
    }
    Tank tank = context->world->model.species[0].tank;
    Rock rock = {
        .center = tank_position(tank, obstacle->center),
        .rotation = obstacle_rotation(obstacle),
        .color = linear_color(rock_color(obstacle)),
        .growth = (float)obstacle->growth,
    };
    buffer_upload(context->device, &rocks->records, index * rocks->records.record_stride,
                  sizeof rock, &rock);
    const int center[3] = {rock.center.x, rock.center.y, rock.center.z};
    for (int axis = 0; axis < 3 && !is_ground(obstacle); axis++) {
        casters[0][axis] = fminf(casters[0][axis], (float)center[axis] * tank.unit - model->reach);
        casters[1][axis] = fmaxf(casters[1][axis], (float)center[axis] * tank.unit + model->reach);
    }
}

void rocks_pose(Rocks *rocks, RenderContext *context) {
    vec3 casters[2];
    glm_aabb_invalidate(casters);
    for (uint32_t i = 0; i < context->shown->obstacle_count; i++) {
        pose(rocks, context, i, casters);
    }
    vec3 center = {0};
    context->env.shadow_radius = 0;
    if (glm_aabb_isvalid(casters)) {
        glm_aabb_center(casters, center);
        context->env.shadow_radius = glm_aabb_radius(casters);
    }
    context->env.shadow_center = make3(center[0], center[1], center[2]);
}

// An obstacle's `color` replaces its materials.
static RenderStage stage_of(const Rocks *rocks, const RenderContext *context, uint32_t index) {
    const SceneObstacle *obstacle = &context->shown->obstacles[index];
    if (is_ground(obstacle)) {
        return RENDER_ROCK_GROUND;
    }
    return rocks->models[index].textures &&
                   !scene_sets(context->shown, &obstacle->section, obstacle->color)
               ? RENDER_ROCK_MATERIALS
               : RENDER_ROCK_STONE;
}

// clang-format off
static Pass begin_rocks(Rocks *rocks, RenderContext *context, RenderStage stage) {
    bool is_shadow = stage == RENDER_SHADOW;
    const Texture *shadow = is_shadow ? NULL : &context->shadow_map.depth;
    return RENDER_PASS(context, stage,
        BUFFERS(FRAME_USES(context), {"RockBlock", &rocks->records, ACCESS_UNIFORM},
            {NULL, &rocks->flora.visible_draws, ACCESS_COMMANDS}),
        TEXTURES({"ripples", &context->ripples}, {"shade", &context->shade}, {"shadow", shadow},
            {"backdrop", &context->backdrop.color}, {"grain", &rocks->grain},
            {"sea_fan", &rocks->sea_fan}, {"material_textures", NULL}),
        .target = is_shadow ? &context->shadow_map : &context->solids,
        .depth = DEPTH_TEST_AND_WRITE,
        // Without water, obstacles only hide what is behind them.
        .masks_color = !context->has_water,
        // In a side view, the ground comes nearer than the eye.
        .clamps_depth = stage == RENDER_ROCK_GROUND && context->shown->camera.mode == CAMERA_SIDE);
}
// clang-format on

// The ground casts no shadow.
static void draw_rocks(Rocks *rocks, RenderContext *context, RenderStage stage) {
    Pass pass = begin_rocks(rocks, context, stage);
    for (uint32_t i = 0; i < context->shown->obstacle_count; i++) {
        const RockModel *model = &rocks->models[i];
        RenderStage own = stage_of(rocks, context, i);
        if (stage == RENDER_SHADOW ? own == RENDER_ROCK_GROUND : own != stage) {
            continue;
        }
        if (stage == RENDER_ROCK_MATERIALS) {
            pass_select_texture(pass, "material_textures", model->textures);
        }
        pass_select_record(pass, "RockBlock", &rocks->records, i);
        // A user's mesh may be open, and the ground may be seen from below.
        pass_draw(pass, (DrawCall){&model->geometry.input, .count = model->geometry.index_count,
                                   .culls_back_faces = !context->shown->obstacles[i].baked_sdf});
    }
    pass_end(pass);
}

static bool has_plants(const RockModel *model) {
    return model->plant_count > 0 && !model->is_reshaped;
}

// clang-format off
static void cull_plants(Rocks *rocks, RenderContext *context) {
    buffer_clear(context->device, &rocks->flora.visible_draws);
    Pass pass = RENDER_PASS(context, RENDER_CULL_PLANTS, BUFFERS(FRAME_USES(context),
        {"RockBlock",    &rocks->records,             ACCESS_UNIFORM},
        {"Bounds",       &rocks->flora.bounds,        ACCESS_READ},
        {"Draws",        &rocks->flora.draws,         ACCESS_READ},
        {"VisibleDraws", &rocks->flora.visible_draws, ACCESS_WRITE}),
        TEXTURES({"depths", &context->solids.depth}));
    pass.cost = COST_SEARCH;
    for (uint32_t i = 0; i < context->shown->obstacle_count; i++) {
        const RockModel *model = &rocks->models[i];
        if (has_plants(model)) {
            pass_select_record(pass, "RockBlock", &rocks->records, i);
            pass_dispatch(pass, CULL_LANES * model->first_plant, CULL_LANES * model->plant_count);
        }
    }
    pass_end(pass);
}
// clang-format on

static void draw_plants(Rocks *rocks, RenderContext *context, RenderStage stage) {
    const Buffer *draws =
        stage == RENDER_SHADOW ? &rocks->flora.draws : &rocks->flora.visible_draws;
    Pass pass = begin_rocks(rocks, context, stage);
    bool is_translucent = stage != RENDER_SHADOW && uses_alpha_to_coverage(context);
    for (uint32_t i = 0; i < context->shown->obstacle_count; i++) {
        const RockModel *model = &rocks->models[i];
        if (has_plants(model)) {
            pass_select_record(pass, "RockBlock", &rocks->records, i);
            pass_draw(pass,
                      (DrawCall){&rocks->flora.geometry.input, .count = model->plant_count,
                                 .commands = draws, .offset = model->first_plant * sizeof(DrawArgs),
                                 .culls_back_faces = true, .alpha_to_coverage = is_translucent});
        }
    }
    pass_end(pass);
}

// A shadow map: Williams, "Casting Curved Shadows on Curved Surfaces", 1978.
void rocks_cast_shadows(Rocks *rocks, RenderContext *context) {
    if (context->shown->obstacle_count > 0) {
        canvas_clear(&context->shadow_map, NULL);
        draw_rocks(rocks, context, RENDER_SHADOW);
        if (!context->settings.plain) {
            draw_plants(rocks, context, RENDER_SHADOW);
        }
    }
}

void rocks_draw(Rocks *rocks, RenderContext *context) {
    if (context->shown->obstacle_count > 0) {
        draw_rocks(rocks, context, RENDER_ROCK_STONE);
        if (is_loaded(context, RENDER_ROCK_MATERIALS)) {
            draw_rocks(rocks, context, RENDER_ROCK_MATERIALS);
        }
        draw_rocks(rocks, context, RENDER_ROCK_GROUND);
        if (rocks->plant_count > 0) {
            cull_plants(rocks, context);
            draw_plants(rocks, context, RENDER_ROCK_PLANTS);
        }
    }
}

static float grain_at(int x, int y, int octaves, uint32_t seed) {
    const float point[3] = {(float)x * GRAIN_PERIOD / GRAIN_SIDE,
                            (float)y * GRAIN_PERIOD / GRAIN_SIDE, 0.37F};
    return noise_at(point, GRAIN_PERIOD, octaves, seed);
}

// The texels that glsl/render/scenery/rock_material.glsl describes.
static bool create_grain(Rocks *rocks, const RenderContext *context, ShoalError *error) {
    float(*texels)[GRAIN_SIDE][4] = allocate(GRAIN_SIDE, sizeof *texels, error);
    if (!texels) {
        return false;
    }
#pragma omp parallel for
    for (int y = 0; y < GRAIN_SIDE; y++) {
        for (int x = 0; x < GRAIN_SIDE; x++) {
            texels[y][x][2] = 0.5F + 0.5F * grain_at(x, y, 5, 0);
            texels[y][x][3] = 0.5F + 0.5F * grain_at(x, y, 3, 8);
        }
    }
    const float steepness = 14;
    for (int y = 0; y < GRAIN_SIDE; y++) {
        for (int x = 0; x < GRAIN_SIDE; x++) {
            texels[y][x][0] =
                0.5F + steepness * (texels[y][(x + 1) % GRAIN_SIDE][2] - texels[y][x][2]);
            texels[y][x][1] =
                0.5F + steepness * (texels[(y + 1) % GRAIN_SIDE][x][2] - texels[y][x][2]);
        }
    }
    rocks->grain =
        texture_create((TextureDesc){FORMAT_RGBA8, GRAIN_SIDE, GRAIN_SIDE, .repeats = true,
                                     WITH_MIPMAPS(context, quality_mipmaps(&context->settings)),
                                     .texels = texels, .texel_format = FORMAT_RGBA32F});
    free(texels);
    return true;
}

static bool create_sea_fan(Rocks *rocks, const RenderContext *context, ShoalError *error) {
    float *texels = sea_fan_texels(error);
    if (!texels) {
        return false;
    }
    rocks->sea_fan =
        texture_create((TextureDesc){FORMAT_RG8, SEA_FAN_WIDTH, SEA_FAN_HEIGHT,
                                     WITH_MIPMAPS(context, quality_mipmaps(&context->settings)),
                                     .texels = texels, .texel_format = FORMAT_RG32F});
    free(texels);
    return true;
}

// What the host makes of an obstacle, besides the model's own mesh.
typedef struct {
    Plant *plants;
    bool ok;
    ShoalError error;
} RockJob;

// This does not touch the device, so any thread may call it.
static bool shape_model(RockModel *model, Plant **plants, const RenderContext *context,
                        uint32_t index, ShoalError *error) {
    const Scene *scene = context->world->scene;
    const SceneObstacle *obstacle = &scene->obstacles[index];
    activity_report((Activity){"Shaping", .subject = obstacle->section.name});
    uint32_t own_indices = 0;
    RockDetail detail = {context->settings.rock_divisions, context->settings.rock_triangles,
                         HORIZON * scene_water_scale(scene)};
    if (!rock_draw_mesh_create(&model->draw_mesh, &own_indices, obstacle, index, detail, error)) {
        return false;
    }
    model->reach = reach_of(&model->draw_mesh);
    note_dimensions(model, obstacle);
    uint32_t floras = 1;
    for (uint32_t i = 0; i < scene->obstacle_count; i++) {
        floras += i != index && scene->obstacles[i].growth > 0;
    }
    Plot plot = {&model->draw_mesh,
                 own_indices,
                 scene,
                 obstacle,
                 .scale = (float)scene_water_scale(scene),
                 .seed = index,
                 .max_plants = context->settings.max_plants / floras};
    return flora_sow(plants, &model->plant_count, plot, error);
}

static bool add_plants(Rocks *rocks, RockModel *model, const Plant *plants, ShoalError *error) {
    model->first_plant = rocks->plant_count;
    rocks->plant_count += model->plant_count;
    bool ok = true;
    rocks->plants = resize_array(rocks->plants, rocks->plant_count, sizeof *plants, &ok);
    if (ok) {
        memcpy(rocks->plants + model->first_plant, plants, model->plant_count * sizeof *plants);
    }
    return ok || FAIL(error, "there is not enough memory for %u plants", rocks->plant_count);
}

// Shapes a few obstacles in parallel. Doing all at once could fill the memory with large meshes.
static bool create_models(Rocks *rocks, RenderContext *context, uint32_t first, uint32_t count,
                          ShoalError *error) {
    RockJob jobs[ROCKS_AT_ONCE] = {0};
#pragma omp parallel for schedule(dynamic) if (count > 1)
    for (uint32_t i = 0; i < count; i++) {
        jobs[i].ok = shape_model(&rocks->models[first + i], &jobs[i].plants, context, first + i,
                                 &jobs[i].error);
    }
    bool ok = true;
    for (uint32_t i = 0; i < count; i++) {
        RockModel *model = &rocks->models[first + i];
        if (ok && !jobs[i].ok) {
            *error = jobs[i].error;
            ok = false;
        }
        ok = ok && add_plants(rocks, model, jobs[i].plants, error);
        if (ok) {
            model->geometry = geometry_create(context->device, &model->draw_mesh, 1);
        }
        free(jobs[i].plants);
        if (context->world->scene->obstacles[first + i].baked_sdf) {
            draw_mesh_free(&model->draw_mesh);
        }
    }
    return ok;
}

// Obstacles that share a mesh share its textures.
static bool create_materials(Rocks *rocks, RenderContext *context, uint32_t index,
                             ShoalError *error) {
    const Scene *scene = context->world->scene;
    const SceneObstacle *obstacle = &scene->obstacles[index];
    if (!obstacle->baked_sdf || !obstacle->baked_sdf->mesh.materials) {
        return true;
    }
    Texture *textures = &rocks->textures[obstacle->baked_sdf - scene->baked_sdfs];
    rocks->models[index].textures = textures;
    return (textures->id ||
            materials_create(textures, context, &obstacle->baked_sdf->mesh,
                             section_location(&obstacle->section, obstacle->file), NULL, error)) &&
           render_load_stage(context, RENDER_ROCK_MATERIALS, error);
}

bool rocks_create(Rocks *rocks, RenderContext *context, ShoalError *error) {
    uint32_t count = context->world->scene->obstacle_count;
    if (count == 0) {
        return true;
    }
    int side = context->settings.shadow_side;
    CanvasDesc shadow_map = {side, side, .has_depth = true, .is_shadow_map = true};
    bool ok = create_grain(rocks, context, error) &&
              canvas_create(&context->shadow_map, context->device, shadow_map, error);
    for (uint32_t first = 0; ok && first < count; first += ROCKS_AT_ONCE) {
        ok = create_models(rocks, context, first, min_uint(count - first, ROCKS_AT_ONCE), error);
    }
    for (uint32_t i = 0; ok && i < count; i++) {
        ok = create_materials(rocks, context, i, error);
    }
    ok = ok &&
         (rocks->plant_count == 0 ||
          (flora_create(&rocks->flora, context->device, rocks->plants, rocks->plant_count, error) &&
           create_sea_fan(rocks, context, error)));
    rocks->records = buffer_create_records(context->device, "rocks", count, sizeof(Rock), NULL);
    return ok;
}

void rocks_destroy(Rocks *rocks) {
    for (int i = 0; i < MAX_OBSTACLES; i++) {
        geometry_destroy(&rocks->models[i].geometry);
        texture_destroy(&rocks->textures[i]);
        draw_mesh_free(&rocks->models[i].draw_mesh);
    }
    flora_destroy(&rocks->flora);
    free(rocks->plants);
    buffer_destroy(&rocks->records);
    texture_destroy(&rocks->grain);
    texture_destroy(&rocks->sea_fan);
}
