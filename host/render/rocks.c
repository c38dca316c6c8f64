#include "render/rocks.h"

#include "render/flora.h"
#include "render/noise.h"
#include "render/rock_mesh.h"
#include "render/water.h"
#include "scene/timeline.h"
#include "sim/model/scenery.h"
#include "sim/model/tank.h"

#include <cglm/cglm.h>

#include <stdio.h>
#include <stdlib.h>

enum { GRAIN_SIDE = 256, GRAIN_PERIOD = 4 };

static const double HORIZON = 150; // scales
static const double SAND[3] = {0.78, 0.67, 0.5};
static const double STONE[3] = {0.58, 0.53, 0.47};

static bool is_ground(const SceneObstacle *obstacle) {
    return obstacle->shape == SHAPE_HEIGHTMAP;
}

static float reach_of(const Hull *hull) {
    float reach = 0;
    for (uint32_t i = 0; i < hull->vertex_count; i++) {
        reach = fmaxf(reach, glm_vec3_norm(hull->vertices[i].position));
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

static void pose(Rocks *rocks, Studio *studio, uint32_t index, vec3 casters[2]) {
    const SceneObstacle *obstacle = &studio->shown->obstacles[index];
    Boulder *boulder = &rocks->boulders[index];
    if (boulder->hull.vertices && note_dimensions(boulder, obstacle)) {
        rock_hull_reshape(&boulder->hull, obstacle, index, &studio->effects);
        boulder->is_reshaped = true;
        boulder->reach = reach_of(&boulder->hull);
        buffer_upload(studio->device, &boulder->geometry.vertices, 0,
                      boulder->hull.vertex_count * sizeof(Vertex), boulder->hull.vertices);
    }
    const double *usual = is_ground(obstacle) ? SAND : STONE;
    Tank tank = studio->world->model.species[0].tank;
    Rock rock = {
        .center = tank_position(tank, obstacle->center),
        .rotation = obstacle_rotation(obstacle),
        .color = linear_color(scene_sets(studio->shown, &obstacle->section, obstacle->color)
                                  ? obstacle->color
                                  : usual),
        .growth = (float)obstacle->growth,
    };
    buffer_upload(studio->device, &rocks->records, index * rocks->records.record_stride,
                  sizeof rock, &rock);
    const int center[3] = {rock.center.x, rock.center.y, rock.center.z};
    for (int axis = 0; axis < 3 && !is_ground(obstacle); axis++) {
        casters[0][axis] =
            fminf(casters[0][axis], (float)center[axis] * tank.unit - boulder->reach);
        casters[1][axis] =
            fmaxf(casters[1][axis], (float)center[axis] * tank.unit + boulder->reach);
    }
}

void rocks_pose(Rocks *rocks, Studio *studio) {
    vec3 casters[2];
    glm_aabb_invalidate(casters);
    for (uint32_t i = 0; i < studio->shown->obstacle_count; i++) {
        pose(rocks, studio, i, casters);
    }
    vec3 center = {0};
    studio->scape.shadow_radius = 0;
    if (glm_aabb_isvalid(casters)) {
        glm_aabb_center(casters, center);
        studio->scape.shadow_radius = glm_aabb_radius(casters);
    }
    studio->scape.shadow_center = make3(center[0], center[1], center[2]);
}

static void draw_kind(Rocks *rocks, Studio *studio, const Program *program, bool ground) {
    Pass pass = PASS_BEGIN(studio->device, program, FRAME_USES(studio),
                           {"RockBlock", &rocks->records, ACCESS_UNIFORM});
    for (uint32_t i = 0; i < studio->shown->obstacle_count; i++) {
        if (is_ground(&studio->shown->obstacles[i]) == ground) {
            pass_select_record(pass, "RockBlock", &rocks->records, i);
            glBindVertexArray(rocks->boulders[i].geometry.array);
            // A user's mesh may be open, and ground may be seen from below.
            (studio->shown->obstacles[i].mold ? glDisable : glEnable)(GL_CULL_FACE);
            glDrawElements(GL_TRIANGLES, (GLsizei)rocks->boulders[i].index_count, GL_UNSIGNED_INT,
                           NULL);
        }
    }
    glDisable(GL_CULL_FACE);
    pass_end(pass);
}

static void draw_gardens(Rocks *rocks, Studio *studio, const Program *program) {
    Pass pass = PASS_BEGIN(studio->device, program, FRAME_USES(studio),
                           {"RockBlock", &rocks->records, ACCESS_UNIFORM});
    glEnable(GL_CULL_FACE);
    for (uint32_t i = 0; i < studio->shown->obstacle_count; i++) {
        const Boulder *boulder = &rocks->boulders[i];
        if (boulder->garden_index_count > 0 && !boulder->is_reshaped) {
            pass_select_record(pass, "RockBlock", &rocks->records, i);
            glBindVertexArray(boulder->garden.array);
            glDrawElements(GL_TRIANGLES, (GLsizei)boulder->garden_index_count, GL_UNSIGNED_INT,
                           NULL);
        }
    }
    glDisable(GL_CULL_FACE);
    pass_end(pass);
}

void rocks_cast_shadows(Rocks *rocks, Studio *studio) {
    if (studio->shown->obstacle_count > 0) {
        canvas_bind(&rocks->shadow_map);
        glClear(GL_DEPTH_BUFFER_BIT);
        draw_kind(rocks, studio, &rocks->shadow, false);
        if (!studio->effects.plain) {
            draw_gardens(rocks, studio, &rocks->shadow);
        }
        texture_bind(&rocks->shadow_map.depth, UNIT_SHADOW);
    }
}

void rocks_draw(Rocks *rocks, Studio *studio) {
    if (studio->shown->obstacle_count > 0) {
        texture_bind(&rocks->grain, UNIT_GRAIN);
        draw_gardens(rocks, studio, &rocks->plants);
        draw_kind(rocks, studio, &rocks->stone, false);
        draw_kind(rocks, studio, &rocks->sand, true);
    }
}

static float grain_at(int x, int y, int octaves, uint32_t seed) {
    const float point[3] = {(float)x * GRAIN_PERIOD / GRAIN_SIDE,
                            (float)y * GRAIN_PERIOD / GRAIN_SIDE, 0.37F};
    return noise_at(point, GRAIN_PERIOD, octaves, seed);
}

// The texels that glsl/render/rock.frag describes.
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

static bool create_garden(Boulder *boulder, Studio *studio, uint32_t index, uint32_t own_indices,
                          ShoalError *error) {
    const Scene *scene = studio->world->scene;
    uint32_t gardens = 1;
    for (uint32_t i = 0; i < scene->obstacle_count; i++) {
        gardens += i != index && scene->obstacles[i].growth > 0;
    }
    Plot plot = {&boulder->hull,
                 own_indices,
                 &scene->obstacles[index],
                 (float)water_scale(scene),
                 index,
                 studio->effects.most_plants / gardens};
    Hull garden;
    bool sound = garden_plant(&garden, plot, error);
    if (sound && garden.index_count > 0) {
        boulder->garden = geometry_create(studio->device, &garden, 1);
        boulder->garden_index_count = garden.index_count;
    }
    hull_free(&garden);
    return sound;
}

static bool create_boulder(Boulder *boulder, Studio *studio, uint32_t index, ShoalError *error) {
    const Scene *scene = studio->world->scene;
    const SceneObstacle *obstacle = &scene->obstacles[index];
    uint32_t own_indices = 0;
    if (!rock_hull_create(&boulder->hull, &own_indices, obstacle, index, &studio->effects,
                          HORIZON * water_scale(scene), error) ||
        !create_garden(boulder, studio, index, own_indices, error)) {
        return false;
    }
    boulder->geometry = geometry_create(studio->device, &boulder->hull, 1);
    boulder->index_count = boulder->hull.index_count;
    boulder->reach = reach_of(&boulder->hull);
    note_dimensions(boulder, obstacle);
    if (obstacle->mold) {
        hull_free(&boulder->hull);
    }
    return true;
}

// Beyond its edge nothing casts a shadow.
static bool create_shadow_map(Rocks *rocks, Studio *studio, ShoalError *error) {
    int side = studio->effects.shadow_side;
    if (!canvas_create(&rocks->shadow_map, studio->device,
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

static bool load(Program *program, const Studio *studio, const char *fragment, const char *variant,
                 ShoalError *error) {
    char defines[sizeof studio->defines + 32];
    snprintf(defines, sizeof defines, "%s#define %s\n", studio->defines, variant);
    return program_load_graphics(program, studio->device, "render/rock.vert", fragment, defines,
                                 error);
}

bool rocks_create(Rocks *rocks, Studio *studio, ShoalError *error) {
    uint32_t count = studio->world->scene->obstacle_count;
    if (count == 0) {
        return true;
    }
    bool sound = create_grain(rocks, effects_levels(&studio->effects), error) &&
                 create_shadow_map(rocks, studio, error);
    for (uint32_t i = 0; sound && i < count; i++) {
        sound = create_boulder(&rocks->boulders[i], studio, i, error);
    }
    rocks->records = buffer_create_records(studio->device, "rocks", count, sizeof(Rock), NULL);
    return sound && load(&rocks->stone, studio, "render/rock.frag", "STONE", error) &&
           load(&rocks->sand, studio, "render/rock.frag", "GROUND", error) &&
           load(&rocks->plants, studio, "render/rock.frag", "PLANTS", error) &&
           load(&rocks->shadow, studio, "render/shadow.frag", "CASTS_SHADOW", error);
}

void rocks_destroy(Rocks *rocks) {
    program_destroy(&rocks->stone);
    program_destroy(&rocks->sand);
    program_destroy(&rocks->plants);
    program_destroy(&rocks->shadow);
    for (int i = 0; i < MAX_OBSTACLES; i++) {
        geometry_destroy(&rocks->boulders[i].geometry);
        geometry_destroy(&rocks->boulders[i].garden);
        hull_free(&rocks->boulders[i].hull);
    }
    buffer_destroy(&rocks->records);
    texture_destroy(&rocks->grain);
    canvas_destroy(&rocks->shadow_map);
}
