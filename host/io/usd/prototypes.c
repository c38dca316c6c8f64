#include "io/usd/prototypes.h"

#include "body/paint.h"
#include "body/shape.h"
#include "io/usd/mesh.h"
#include "io/usd/text.h"
#include "scene/files/bake.h"
#include "sim/model/constants.h"

#include "glsl/render/layout.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define PROTOTYPES "/Shoal/Fish/Prototypes"

static const double MIN_PHASES = 12;
static const double MAX_PHASES = 64;
static const double PHASES_PER_FRAME = 1.5; // so that a slow tail moves in every frame
static const float ROUGHNESS = 0.35F;

static uint32_t count_phases(const Scene *scene, const SceneSpecies *species, double rate) {
    double beats = species_beat_rate(species, species->length, species_speeds(species).cruise,
                                     scene->world.time_step);
    return (uint32_t)fmin(
        fmax(ceil(PHASES_PER_FRAME * fmin(rate, scene->world.frame_rate) / beats), MIN_PHASES),
        MAX_PHASES);
}

// A built-in fin is two faces back to back. Renderers that cull neither need some room between
// them.
static void thicken(DrawMesh *draw_mesh) {
    const float lengths = 0.001F;
    for (uint32_t i = 0; i < 3 * draw_mesh->vertex_count; i++) {
        draw_mesh->vertices[i / 3].position[i % 3] +=
            lengths * draw_mesh->vertices[i / 3].normal[i % 3];
    }
}

static bool write_at_rest(FILE *file, const UsdMaterials *materials, const SceneSpecies *species,
                          UsdMesh mesh, ShoalError *error) {
    uint8_t wrap = *species->mesh ? WRAP_REPEAT : WRAP_CLAMP;
    TextureStack textures = {0};
    mesh.textures = &textures;
    mesh.is_double_sided = *species->mesh != '\0';
    mesh.plain = (UsdSurface){
        .alpha_is_silver = true,
        .roughness = ROUGHNESS,
        .material = {{UINT8_MAX, UINT8_MAX, UINT8_MAX}, .is_set = true, .wraps = {wrap, wrap}}};
    fprintf(file,
            "        def Mesh \"%s\" (prepend apiSchemas = [\"MaterialBindingAPI\"])\n        {\n"
            "            custom string species = ",
            mesh.name);
    usd_write_string(file, species->section.name);
    fputc('\n', file);
    bool ok = skin_image(&mesh.plain.texture, species, IMAGE_LONGEST_SIDE, error) &&
              (!wears_materials(species) ||
               texture_stack_create(&textures, &species->assets->mesh, IMAGE_LONGEST_SIDE,
                                    section_location(&species->section, species->mesh), error)) &&
              usd_write_mesh(file, materials, &mesh, error);
    fputs("        }\n", file);
    free(mesh.plain.texture.pixels);
    free(textures.texels);
    return ok;
}

// Each takes all but its shape from the one at rest.
static bool write_phases(FILE *file, const SceneSpecies *species, const UsdMesh *rest,
                         uint32_t count, ShoalError *error) {
    DrawMesh bent = *rest->mesh;
    bent.vertices = allocate(bent.vertex_count, sizeof *bent.vertices, error);
    for (uint32_t phase = 0; bent.vertices && phase < count; phase++) {
        for (uint32_t i = 0; i < bent.vertex_count; i++) {
            bent.vertices[i] = swim_bend(&ANATOMIES[species->body], rest->mesh->vertices[i],
                                         (float)phase / (float)count);
        }
        fprintf(file,
                "        def Mesh \"%s__phase%u\" (prepend references = <" PROTOTYPES
                "/%s>)\n        {\n",
                rest->name, phase, rest->name);
        usd_write_shape(file, &bent);
        fputs("        }\n", file);
    }
    bool ok = bent.vertices != NULL;
    free(bent.vertices);
    return ok;
}

static bool write_species(FILE *file, const UsdMaterials *materials, const Scene *scene,
                          uint32_t number, uint32_t phases, ShoalError *error) {
    const SceneSpecies *species = &scene->species[number];
    char name[USD_NAME_SIZE];
    usd_name(&species->section, number, name);
    DrawMesh draw_mesh = {0};
    UsdMesh mesh = {.name = name, .mesh = &draw_mesh};
    bool ok = shape_draw_mesh(&draw_mesh, species, MESH_LODS - 1, error);
    if (ok && !*species->mesh) {
        thicken(&draw_mesh);
    }
    ok = ok && write_at_rest(file, materials, species, mesh, error) &&
         write_phases(file, species, &mesh, phases, error);
    draw_mesh_free(&draw_mesh);
    return ok;
}

static void write_list(FILE *file, const Scene *scene, const PhaseRange *ranges) {
    char name[USD_NAME_SIZE];
    fputs("        rel prototypes = [", file);
    for (uint32_t i = 0; i < scene->species_count; i++) {
        usd_name(&scene->species[i].section, i, name);
        fprintf(file, "%s<" PROTOTYPES "/%s>", i ? ", " : "", name);
    }
    for (uint32_t i = 0; i < scene->species_count; i++) {
        usd_name(&scene->species[i].section, i, name);
        for (uint32_t phase = 0; phase < ranges[i].count; phase++) {
            fprintf(file, ", <" PROTOTYPES "/%s__phase%u>", name, phase);
        }
    }
    fputs("]\n", file);
}

bool usd_write_prototypes(FILE *file, const UsdMaterials *materials, const Scene *scene,
                          double rate, PhaseRange ranges[MAX_SPECIES], ShoalError *error) {
    fputs("        def Scope \"Prototypes\"\n        {\n", file);
    bool ok = true;
    uint32_t next = scene->species_count;
    for (uint32_t i = 0; ok && i < scene->species_count; i++) {
        ranges[i] = (PhaseRange){next, count_phases(scene, &scene->species[i], rate)};
        next += ranges[i].count;
        ok = write_species(file, materials, scene, i, ranges[i].count, error);
    }
    fputs("        }\n", file);
    if (ok) {
        write_list(file, scene, ranges);
    }
    return ok;
}
