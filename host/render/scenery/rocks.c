#include "render/scenery/rocks.h"

#include "base/activity.h"
#include "body/noise.h"
#include "body/rock_mesh.h"
#include "render/materials.h"
#include "render/scenery/flora.h"
#include "render/scenery/sea_fan_texture.h"
#include "scene/files/bake.h"
#include "scene/timeline.h"
#include "sim/model/scenery.h"
#include "sim/model/tank.h"

#include <cglm/cglm.h>

#include <stdio.h>
#include <stdlib.h>

enum { GRAIN_SIDE = 256, GRAIN_PERIOD = 4, BOULDERS_AT_ONCE = 8 };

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

// Returns whether they have changed.
static bool note_dimensions(Boulder *boulder, const SceneObstacle *obstacle) {
    const double now[] = {obstacle->radius, obstacle->length, obstacle->size[0], obstacle->size[1],
                          obstacle->size[2]};
    bool changed = false;
    for (size_t i = 0; i < COUNT_OF(now); i++) {
        changed |= boulder->dimensions[i] != now[i];
        boulder->dimensions[i] = now[i];
    }
    return changed;
}

static void pose(Rocks *rocks, RenderContext *context, uint32_t index, vec3 casters[2]) {
    const SceneObstacle *obstacle = &context->shown->obstacles[index];
    Boulder *boulder = &rocks->boulders[index];
    if (boulder->draw_mesh.vertices && note_dimensions(boulder, obstacle)) {
        rock_draw_mesh_reshape(&boulder->draw_mesh, obstacle, index,
                               context->effects.rock_divisions);
        boulder->is_reshaped = true;
        boulder->reach = reach_of(&boulder->draw_mesh);
        buffer_upload(context->device, &boulder->geometry.vertices, 0,
                      boulder->draw_mesh.vertex_count * sizeof(Vertex),
                      boulder->draw_mesh.vertices);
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
        casters[0][axis] =
            fminf(casters[0][axis], (float)center[axis] * tank.unit - boulder->reach);
        casters[1][axis] =
            fmaxf(casters[1][axis], (float)center[axis] * tank.unit + boulder->reach);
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

typedef enum { KIND_STONE = 1, KIND_PAINTED = 2, KIND_GROUND = 4 } Kind;

// An obstacle's `color` replaces its materials.
static Kind kind_of(const Rocks *rocks, const RenderContext *context, uint32_t index) {
    const SceneObstacle *obstacle = &context->shown->obstacles[index];
    if (is_ground(obstacle)) {
        return KIND_GROUND;
    }
    return rocks->boulders[index].textures &&
                   !scene_sets(context->shown, &obstacle->section, obstacle->color)
               ? KIND_PAINTED
               : KIND_STONE;
}

static void draw_kinds(Rocks *rocks, RenderContext *context, const Program *program,
                       unsigned kinds) {
    Pass pass = PASS_BEGIN(context->device, program, FRAME_USES(context),
                           {"RockBlock", &rocks->records, ACCESS_UNIFORM});
    for (uint32_t i = 0; i < context->shown->obstacle_count; i++) {
        if (kind_of(rocks, context, i) & kinds) {
            if (kinds == KIND_PAINTED) {
                texture_bind(rocks->boulders[i].textures, UNIT_MATERIALS);
            }
            pass_select_record(pass, "RockBlock", &rocks->records, i);
            glBindVertexArray(rocks->boulders[i].geometry.array);
            // A user's mesh may be open, and ground may be seen from below.
            (context->shown->obstacles[i].baked_sdf ? glDisable : glEnable)(GL_CULL_FACE);
            glDrawElements(GL_TRIANGLES, (GLsizei)rocks->boulders[i].index_count, GL_UNSIGNED_INT,
                           NULL);
        }
    }
    glDisable(GL_CULL_FACE);
    pass_end(pass);
}

static void draw_floras(Rocks *rocks, RenderContext *context, const Program *program) {
    Pass pass = PASS_BEGIN(context->device, program, FRAME_USES(context),
                           {"RockBlock", &rocks->records, ACCESS_UNIFORM});
    glEnable(GL_CULL_FACE);
    for (uint32_t i = 0; i < context->shown->obstacle_count; i++) {
        const Boulder *boulder = &rocks->boulders[i];
        if (boulder->flora_index_count > 0 && !boulder->is_reshaped) {
            pass_select_record(pass, "RockBlock", &rocks->records, i);
            glBindVertexArray(boulder->flora.array);
            glDrawElements(GL_TRIANGLES, (GLsizei)boulder->flora_index_count, GL_UNSIGNED_INT,
                           NULL);
        }
    }
    glDisable(GL_CULL_FACE);
    pass_end(pass);
}

void rocks_cast_shadows(Rocks *rocks, RenderContext *context) {
    if (context->shown->obstacle_count > 0) {
        canvas_bind(&rocks->shadow_map);
        glClear(GL_DEPTH_BUFFER_BIT);
        draw_kinds(rocks, context, &rocks->shadow, KIND_STONE | KIND_PAINTED);
        if (!context->effects.plain) {
            draw_floras(rocks, context, &rocks->shadow);
        }
        texture_bind(&rocks->shadow_map.depth, UNIT_SHADOW);
    }
}

void rocks_draw(Rocks *rocks, RenderContext *context) {
    if (context->shown->obstacle_count > 0) {
        texture_bind(&rocks->grain, UNIT_GRAIN);
        if (rocks->sea_fan.name) {
            texture_bind(&rocks->sea_fan, UNIT_SEA_FAN);
        }
        set_alpha_to_coverage(context, glEnable);
        draw_floras(rocks, context, &rocks->plants);
        set_alpha_to_coverage(context, glDisable);
        draw_kinds(rocks, context, &rocks->stone, KIND_STONE);
        if (rocks->painted.name) {
            draw_kinds(rocks, context, &rocks->painted, KIND_PAINTED);
        }
        // In a side view, the ground comes nearer than the eye.
        (context->shown->camera.mode == CAMERA_SIDE ? glEnable : glDisable)(GL_DEPTH_CLAMP);
        draw_kinds(rocks, context, &rocks->sand, KIND_GROUND);
        glDisable(GL_DEPTH_CLAMP);
    }
}

static float grain_at(int x, int y, int octaves, uint32_t seed) {
    const float point[3] = {(float)x * GRAIN_PERIOD / GRAIN_SIDE,
                            (float)y * GRAIN_PERIOD / GRAIN_SIDE, 0.37F};
    return noise_at(point, GRAIN_PERIOD, octaves, seed);
}

// The texels that glsl/render/scenery/rock_surface.glsl describes.
static bool create_grain(Rocks *rocks, Levels levels, ShoalError *error) {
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
    rocks->grain = texture_create(
        (TexturePlan){GL_RGBA8, GRAIN_SIDE, GRAIN_SIDE, .repeats = true, .levels = levels});
    texture_fill(&rocks->grain, GL_RGBA, GL_FLOAT, texels);
    free(texels);
    return true;
}

static bool has_flora(const Rocks *rocks, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        if (rocks->boulders[i].flora_index_count > 0) {
            return true;
        }
    }
    return false;
}

static bool create_sea_fan(Rocks *rocks, Levels levels, ShoalError *error) {
    float *texels = sea_fan_texels(error);
    if (!texels) {
        return false;
    }
    rocks->sea_fan =
        texture_create((TexturePlan){GL_RG8, SEA_FAN_WIDTH, SEA_FAN_HEIGHT, .levels = levels});
    texture_fill(&rocks->sea_fan, GL_RG, GL_FLOAT, texels);
    free(texels);
    return true;
}

// What the host makes of an obstacle, besides the boulder's own mesh.
typedef struct {
    DrawMesh flora;
    bool ok;
    ShoalError error;
} Growth;

// It calls no OpenGL, so any thread may do it.
static bool shape_boulder(Boulder *boulder, DrawMesh *flora, const RenderContext *context,
                          uint32_t index, ShoalError *error) {
    const Scene *scene = context->world->scene;
    const SceneObstacle *obstacle = &scene->obstacles[index];
    activity_report((Activity){"Shaping", .subject = obstacle->section.name});
    uint32_t own_indices = 0;
    RockDetail detail = {context->effects.rock_divisions, context->effects.rock_triangles,
                         HORIZON * scene_water_scale(scene)};
    if (!rock_draw_mesh_create(&boulder->draw_mesh, &own_indices, obstacle, index, detail, error)) {
        return false;
    }
    boulder->reach = reach_of(&boulder->draw_mesh);
    note_dimensions(boulder, obstacle);
    uint32_t floras = 1;
    for (uint32_t i = 0; i < scene->obstacle_count; i++) {
        floras += i != index && scene->obstacles[i].growth > 0;
    }
    Plot plot = {&boulder->draw_mesh,
                 own_indices,
                 scene,
                 obstacle,
                 (float)scene_water_scale(scene),
                 index,
                 context->effects.max_plants / floras};
    return flora_plant(flora, plot, error);
}

static void upload_boulder(Boulder *boulder, const DrawMesh *flora, GlDevice *device) {
    if (flora->index_count > 0) {
        boulder->flora = geometry_create(device, flora, 1);
        boulder->flora_index_count = flora->index_count;
    }
    boulder->geometry = geometry_create(device, &boulder->draw_mesh, 1);
    boulder->index_count = boulder->draw_mesh.index_count;
}

// A few at a time, side by side, since the copies of many large meshes could fill the memory.
static bool create_boulders(Rocks *rocks, RenderContext *context, uint32_t first, uint32_t count,
                            ShoalError *error) {
    Growth growths[BOULDERS_AT_ONCE] = {0};
#pragma omp parallel for schedule(dynamic) if (count > 1)
    for (uint32_t i = 0; i < count; i++) {
        growths[i].ok = shape_boulder(&rocks->boulders[first + i], &growths[i].flora, context,
                                      first + i, &growths[i].error);
    }
    bool ok = true;
    for (uint32_t i = 0; i < count; i++) {
        Boulder *boulder = &rocks->boulders[first + i];
        if (ok && !growths[i].ok) {
            *error = growths[i].error;
            ok = false;
        }
        if (ok) {
            upload_boulder(boulder, &growths[i].flora, context->device);
        }
        draw_mesh_free(&growths[i].flora);
        if (context->world->scene->obstacles[first + i].baked_sdf) {
            draw_mesh_free(&boulder->draw_mesh);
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
    rocks->boulders[index].textures = textures;
    return (textures->name ||
            materials_create(textures, context, &obstacle->baked_sdf->mesh,
                             section_location(&obstacle->section, obstacle->file), NULL, error)) &&
           (rocks->painted.name ||
            materials_load_program(&rocks->painted, context, "render/scenery/rock.vert",
                                   "render/scenery/rock.frag", error));
}

// Beyond its edge nothing casts a shadow.
static bool create_shadow_map(Rocks *rocks, RenderContext *context, ShoalError *error) {
    int side = context->effects.shadow_side;
    if (!canvas_create(&rocks->shadow_map, context->device,
                       (CanvasPlan){side, side, .has_depth = true}, error)) {
        return false;
    }
    texture_bind(&rocks->shadow_map.depth, UNIT_SHADOW);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_BORDER);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_BORDER);
    glTexParameterfv(GL_TEXTURE_2D, GL_TEXTURE_BORDER_COLOR, (const float[4]){1, 1, 1, 1});
    return true;
}

static bool load(Program *program, const RenderContext *context, const char *fragment,
                 const char *variant, ShoalError *error) {
    char defines[sizeof context->defines + 32];
    snprintf(defines, sizeof defines, "%s#define %s\n", context->defines, variant);
    return program_load_graphics(program, context->device, "render/scenery/rock.vert", fragment,
                                 defines, error);
}

bool rocks_create(Rocks *rocks, RenderContext *context, ShoalError *error) {
    uint32_t count = context->world->scene->obstacle_count;
    if (count == 0) {
        return true;
    }
    bool ok = create_grain(rocks, effects_levels(&context->effects), error) &&
              create_shadow_map(rocks, context, error);
    for (uint32_t first = 0; ok && first < count; first += BOULDERS_AT_ONCE) {
        ok = create_boulders(rocks, context, first, min_uint(count - first, BOULDERS_AT_ONCE),
                             error);
    }
    for (uint32_t i = 0; ok && i < count; i++) {
        ok = create_materials(rocks, context, i, error);
    }
    ok = ok && (!has_flora(rocks, count) ||
                create_sea_fan(rocks, effects_levels(&context->effects), error));
    rocks->records = buffer_create_records(context->device, "rocks", count, sizeof(Rock), NULL);
    return ok && load(&rocks->stone, context, "render/scenery/rock.frag", "STONE", error) &&
           load(&rocks->sand, context, "render/scenery/rock.frag", "GROUND", error) &&
           load(&rocks->plants, context, "render/scenery/rock.frag", "PLANTS", error) &&
           load(&rocks->shadow, context, "render/scenery/shadow.frag", "CASTS_SHADOW", error);
}

void rocks_destroy(Rocks *rocks) {
    program_destroy(&rocks->stone);
    program_destroy(&rocks->painted);
    program_destroy(&rocks->sand);
    program_destroy(&rocks->plants);
    program_destroy(&rocks->shadow);
    for (int i = 0; i < MAX_OBSTACLES; i++) {
        geometry_destroy(&rocks->boulders[i].geometry);
        geometry_destroy(&rocks->boulders[i].flora);
        texture_destroy(&rocks->textures[i]);
        draw_mesh_free(&rocks->boulders[i].draw_mesh);
    }
    buffer_destroy(&rocks->records);
    texture_destroy(&rocks->grain);
    texture_destroy(&rocks->sea_fan);
    canvas_destroy(&rocks->shadow_map);
}
