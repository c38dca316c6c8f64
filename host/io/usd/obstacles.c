#include "io/usd/usd.h"

#include "body/paint.h"
#include "body/rock_mesh.h"
#include "scene/files/bake.h"
#include "scene/timeline.h"

#include <stdlib.h>

enum { SMOOTH_DIVISIONS = 16, ROUGH_DIVISIONS = 64, MAX_TRIANGLES = 2000000 };

static const float ROUGHNESS = 0.9F;

typedef struct {
    FILE *file, *samples;
    const UsdMaterials *materials;
    const Scene *scene;
} ObstacleWriter;

static void name_of(const Scene *scene, uint32_t index, char name[USD_NAME_SIZE]) {
    usd_name(&scene->obstacles[index].section, MAX_SPECIES + index, name);
}

static void write_operation(const ObstacleWriter *writer, const char *declaration,
                            const double field[3]) {
    FILE *file = writer->file;
    Track track = scene_track(writer->scene, field);
    if (track.count == 0) {
        fprintf(file, "            %s = (%.10g, %.10g, %.10g)\n", declaration, field[0], field[1],
                field[2]);
        return;
    }
    fprintf(file, "            %s.timeSamples = {\n", declaration);
    UsdSample sample;
    FOR_EACH_SAMPLE(sample, writer->samples) {
        double value[3];
        track_seek(track, sample.time, value);
        fprintf(file, "                %u: (%.10g, %.10g, %.10g),\n", sample.time_code, value[0],
                value[1], value[2]);
    }
    fputs("            }\n", file);
}

// For a sphere, box or capsule whose dimensions are timed.
static void write_reshaping(const ObstacleWriter *writer, uint32_t index, DrawMesh *mesh,
                            int divisions) {
    const SceneObstacle *obstacle = &writer->scene->obstacles[index];
    Track radius = scene_track(writer->scene, &obstacle->radius);
    Track length = scene_track(writer->scene, &obstacle->length);
    Track size = scene_track(writer->scene, obstacle->size);
    for (ShapePart part = SHAPE_POINTS;
         part < SHAPE_PARTS && radius.count + length.count + size.count > 0; part++) {
        fprintf(writer->file, "            %s.timeSamples = {\n", USD_SHAPE_DECLARATIONS[part]);
        SceneObstacle now = *obstacle;
        UsdSample sample;
        FOR_EACH_SAMPLE(sample, writer->samples) {
            track_seek(radius, sample.time, &now.radius);
            track_seek(length, sample.time, &now.length);
            track_seek(size, sample.time, now.size);
            rock_draw_mesh_reshape(mesh, &now, index, divisions);
            fprintf(writer->file, "                %u: ", sample.time_code);
            usd_write_shape_part(writer->file, mesh, part);
            fputs(",\n", writer->file);
        }
        fputs("            }\n", writer->file);
    }
}

static bool write_geometry(const ObstacleWriter *writer, uint32_t index, const char *name,
                           ShoalError *error) {
    const SceneObstacle *obstacle = &writer->scene->obstacles[index];
    const double *color = rock_color(obstacle);
    RockDetail detail = {obstacle->roughness > 0 ? ROUGH_DIVISIONS : SMOOTH_DIVISIONS,
                         MAX_TRIANGLES, 0};
    DrawMesh draw_mesh = {0};
    TextureStack textures = {0};
    UsdMesh mesh = {name,
                    &draw_mesh,
                    &textures,
                    .plain = {.material = {{to_level((float)color[0]), to_level((float)color[1]),
                                            to_level((float)color[2])},
                                           .is_set = true},
                              .roughness = ROUGHNESS},
                    .ignores_materials =
                        !obstacle->baked_sdf || section_has(&obstacle->section, obstacle->color),
                    .is_double_sided = obstacle->baked_sdf != NULL};
    uint32_t own_indices = 0;
    bool ok = rock_draw_mesh_create(&draw_mesh, &own_indices, obstacle, index, detail, error) &&
              (mesh.ignores_materials ||
               texture_stack_create(&textures, &obstacle->baked_sdf->mesh, IMAGE_LONGEST_SIDE,
                                    section_location(&obstacle->section, obstacle->file), error)) &&
              usd_write_mesh(writer->file, writer->materials, &mesh, error);
    if (ok && !obstacle->baked_sdf) {
        write_reshaping(writer, index, &draw_mesh, detail.divisions);
    }
    draw_mesh_free(&draw_mesh);
    free(textures.texels);
    return ok;
}

// The first obstacle with the same mesh and the same color, which may be itself.
static uint32_t find_twin(const Scene *scene, uint32_t index) {
    const SceneObstacle *own = &scene->obstacles[index];
    for (uint32_t i = 0; own->baked_sdf && i < index; i++) {
        const SceneObstacle *other = &scene->obstacles[i];
        if (other->baked_sdf == own->baked_sdf &&
            section_has(&other->section, other->color) == section_has(&own->section, own->color) &&
            vectors_are_equal(other->color, own->color)) {
            return i;
        }
    }
    return index;
}

static bool write_obstacle(const ObstacleWriter *writer, uint32_t index, ShoalError *error) {
    const SceneObstacle *obstacle = &writer->scene->obstacles[index];
    FILE *file = writer->file;
    uint32_t twin = find_twin(writer->scene, index);
    char name[USD_NAME_SIZE];
    name_of(writer->scene, index, name);
    fprintf(file, "        def Mesh \"%s\" (", name);
    if (twin == index) {
        fputs("prepend apiSchemas = [\"MaterialBindingAPI\"]", file);
    } else {
        name_of(writer->scene, twin, name);
        fprintf(file, "prepend references = </Shoal/Obstacles/%s>", name);
    }
    fputs(")\n        {\n            custom string obstacle = ", file);
    usd_write_string(file, obstacle->section.name);
    fputs("\n            uniform token[] xformOpOrder = [\"xformOp:translate\", "
          "\"xformOp:rotateXYZ\"]\n",
          file);
    write_operation(writer, "double3 xformOp:translate", obstacle->center);
    write_operation(writer, "double3 xformOp:rotateXYZ", obstacle->rotation);
    bool ok = twin != index || write_geometry(writer, index, name, error);
    fputs("        }\n", file);
    return ok;
}

bool usd_write_obstacles(FILE *file, const UsdMaterials *materials, const Scene *scene,
                         FILE *samples, ShoalError *error) {
    ObstacleWriter writer = {file, samples, materials, scene};
    bool ok = true;
    fputs("    def Xform \"Obstacles\"\n    {\n", file);
    for (uint32_t i = 0; ok && i < scene->obstacle_count; i++) {
        ok = write_obstacle(&writer, i, error);
    }
    fputs("    }\n", file);
    return ok;
}
