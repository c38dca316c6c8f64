#include "io/usd_prototype.h"

#include "base/text.h"
#include "body/anatomy.h"
#include "body/paint.h"
#include "body/shape.h"
#include "mesh/image.h"
#include "scene/species_assets.h"

#include "glsl/render/layout.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// A name with nothing to replace is kept, and any other gets its number, after a second underscore.
void usd_prototype_name(const Scene *scene, uint32_t species, char name[USD_NAME_SIZE]) {
    static const char PLAIN[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789";
    const char *given = scene->species[species].section.name;
    bool starts_well = strspn(given, "0123456789") == 0;
    snprintf(name, USD_NAME_SIZE, "%s%s", starts_well ? "" : "_", given);
    for (char *at = name; *(at += strspn(at, PLAIN));) {
        *at = '_';
    }
    if (strcmp(name, given) != 0 || strstr(name, "__")) {
        text_append(name, USD_NAME_SIZE, "__%u", species);
    }
}

static void write_string(FILE *file, const char *text) {
    fputc('"', file);
    while (*text) {
        const char *start = text;
        uint32_t code = text_next_character(&text);
        if (code > 0x7F && text == start + 1) {
            fprintf(file, "%c%c", 0xC0 | code >> 6, 0x80 | (code & 0x3F));
        } else if (code < ' ' || code == '"' || code == '\\') {
            fprintf(file, "\\%03o", code);
        } else {
            fwrite(start, 1, (size_t)(text - start), file);
        }
    }
    fputc('"', file);
}

// A skin is taken as the one texture of a white material.
static bool load_textures(TextureStack *textures, const SceneSpecies *species, ShoalError *error) {
    Asset skin = species->assets->skin;
    TriangleMesh worn = wears_materials(species) ? species->assets->mesh : (TriangleMesh){0};
    if (has_own_skin(species)) {
        worn = (TriangleMesh){.texture_count = 1, .textures = &skin};
    }
    return texture_stack_create(textures, &worn, IMAGE_LONGEST_SIDE, skin.place, error);
}

static Paint paint_at(const SceneSpecies *species, const TextureStack *textures, Vertex vertex) {
    if (has_own_skin(species)) {
        uint8_t wrap = *species->mesh ? WRAP_REPEAT : WRAP_CLAMP;
        vertex.material = (Material){
            {UINT8_MAX, UINT8_MAX, UINT8_MAX}, .is_set = true, .texture = 1, .wraps = {wrap, wrap}};
    }
    return shape_paint(species, textures, &vertex);
}

typedef enum { POINTS, NORMALS, PLACES, COLORS, VERTEX_PARTS } VertexPart;

static void write_vertices(FILE *file, const DrawMesh *draw_mesh, const SceneSpecies *species,
                           const TextureStack *textures, VertexPart part) {
    static const char *const HEADS[] = {"point3f[] points", "normal3f[] normals",
                                        "texCoord2f[] primvars:st",
                                        "color3f[] primvars:displayColor"};
    fprintf(file, "                %s = [", HEADS[part]);
    for (const Vertex *vertex = draw_mesh->vertices;
         vertex < draw_mesh->vertices + draw_mesh->vertex_count; vertex++) {
        const float *v = part == POINTS ? vertex->position : vertex->normal;
        fputs(vertex > draw_mesh->vertices ? ", " : "", file);
        if (part == PLACES) {
            fprintf(file, "(%.5g, %.5g)", (double)vertex->skin_place[0],
                    1 - (double)vertex->skin_place[1]);
        } else if (part == COLORS) {
            Paint paint = paint_at(species, textures, *vertex);
            fprintf(file, "(%.3g, %.3g, %.3g)", srgb_to_linear((double)paint.red),
                    srgb_to_linear((double)paint.green), srgb_to_linear((double)paint.blue));
        } else {
            fprintf(file, "(%.5g, %.5g, %.5g)", (double)v[0], (double)v[1], (double)v[2]);
        }
    }
    fputs(part == POINTS ? "]\n" : "] (interpolation = \"vertex\")\n", file);
}

static void write_faces(FILE *file, const DrawMesh *draw_mesh) {
    float box[2][3] = {{0}};
    for (uint32_t i = 0; i < 3 * draw_mesh->vertex_count; i++) {
        box[0][i % 3] = fminf(box[0][i % 3], draw_mesh->vertices[i / 3].position[i % 3]);
        box[1][i % 3] = fmaxf(box[1][i % 3], draw_mesh->vertices[i / 3].position[i % 3]);
    }
    fprintf(file, "                float3[] extent = [(%.5g, %.5g, %.5g), (%.5g, %.5g, %.5g)]\n",
            (double)box[0][0], (double)box[0][1], (double)box[0][2], (double)box[1][0],
            (double)box[1][1], (double)box[1][2]);
    fputs("                int[] faceVertexCounts = [", file);
    for (uint32_t i = 0; i < draw_mesh->index_count; i += 3) {
        fputs(i ? ", 3" : "3", file);
    }
    fputs("]\n                int[] faceVertexIndices = [", file);
    for (uint32_t i = 0; i < draw_mesh->index_count; i++) {
        fprintf(file, i ? ", %u" : "%u", draw_mesh->indices[i]);
    }
    fputs("]\n", file);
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

bool usd_write_prototype(FILE *file, const Scene *scene, uint32_t number, ShoalError *error) {
    const SceneSpecies *species = &scene->species[number];
    TextureStack textures;
    DrawMesh draw_mesh = {0};
    bool ok = load_textures(&textures, species, error) &&
              shape_draw_mesh(&draw_mesh, species, MESH_LODS - 1, error);
    if (ok && !*species->mesh) {
        thicken(&draw_mesh);
    }
    if (ok) {
        char name[USD_NAME_SIZE];
        usd_prototype_name(scene, number, name);
        fprintf(file,
                "            def Mesh \"%s\" (prepend apiSchemas = [\"MaterialBindingAPI\"])\n     "
                "       {\n"
                "                custom string species = ",
                name);
        write_string(file, species->section.name);
        fprintf(file,
                "\n                uniform token subdivisionScheme = \"none\"\n"
                "                uniform bool doubleSided = %d\n"
                "                rel material:binding = </Shoal/Skin>\n",
                *species->mesh != '\0');
        write_faces(file, &draw_mesh);
        for (VertexPart part = POINTS; part < VERTEX_PARTS; part++) {
            write_vertices(file, &draw_mesh, species, &textures, part);
        }
        fputs("            }\n", file);
    }
    draw_mesh_free(&draw_mesh);
    free(textures.texels);
    return ok;
}
