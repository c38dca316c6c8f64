#include "io/usd/usd.h"

#include "base/hash.h"
#include "body/paint.h"
#include "io/png.h"
#include "scene/files/resource.h"

#include <cglm/cglm.h>

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

// ---- UsdPreviewSurface materials, and the files of their textures ----

enum { TEXTURE_PATH_SIZE = 64 };

static const double MAX_METALLIC = 0.6; // a pure mirror is black in a viewer that has no sky

static bool write_picture(const UsdMaterials *materials, const char *name, Image image,
                          int channels, ShoalError *error) {
    const char *stage = materials->stage_path;
    ptrdiff_t folder = os_file_name(stage) - stage;
    char path[OS_PATH_SIZE + TEXTURE_PATH_SIZE];
    snprintf(path, sizeof path, "%.*s%s", (int)folder, stage, name);
    if (png_file_matches(path, (int)image.width, (int)image.height, channels, image.pixels)) {
        return true;
    }
    if (!scene_check_output(materials->scene, path, (Location){stage, 0}, error)) {
        return false;
    }
    os_make_parent_folders(path);
    Output output;
    bool ok =
        output_open(&output, path, error) &&
        png_write(&output, (int)image.width, (int)image.height, channels, image.pixels, error) &&
        output_commit(&output, error);
    output_discard(&output);
    return ok;
}

// A file is named by the hash of its pixels, so stages can share it and never overwrite each
// other's. It takes `channels` of the image's four, from `first` on.
static bool save_texture(const UsdMaterials *materials, Image image, int first, int channels,
                         char name[TEXTURE_PATH_SIZE], ShoalError *error) {
    size_t count = (size_t)image.width * image.height;
    size_t size = (size_t)channels;
    uint8_t *pixels = allocate(count, size, error);
    if (!pixels) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        memcpy(pixels + i * size, (const uint8_t *)image.pixels + 4 * i + first, size);
    }
    uint64_t hash =
        hash_bytes(HASH_START + ((uint64_t)image.width << 32 | image.height), pixels, count * size);
    snprintf(name, TEXTURE_PATH_SIZE, "shoal-textures/%016" PRIx64 ".png", hash);
    image.pixels = pixels;
    bool ok = write_picture(materials, name, image, channels, error);
    free(pixels);
    return ok;
}

static void begin_shader(FILE *file, const char *name, const char *kind) {
    fprintf(file,
            "            def Shader \"%s\"\n            {\n                uniform token info:id = "
            "\"%s\"\n",
            name, kind);
}

static void write_link(FILE *file, const char *input, const char *material, const char *output) {
    fprintf(file, "                %s.connect = <" USD_MATERIALS "/%s/%s>\n", input, material,
            output);
}

static void write_reader(FILE *file, const char *name, const char *type, const char *primvar) {
    char kind[32];
    snprintf(kind, sizeof kind, "UsdPrimvarReader_%s", type);
    begin_shader(file, name, kind);
    fprintf(file,
            "                string inputs:varname = \"%s\"\n                %s outputs:result\n   "
            "         }\n",
            primvar, type);
}

static void write_tint(FILE *file, const char *head, const Material *material, const char *tail) {
    const uint8_t *color = material->color;
    fprintf(file, "                %s = (%.4g, %.4g, %.4g%s)\n", head,
            srgb_to_linear(color[0] / 255.0), srgb_to_linear(color[1] / 255.0),
            srgb_to_linear(color[2] / 255.0), tail);
}

static bool write_texture(const UsdMaterials *materials, const char *name,
                          const UsdSurface *surface, bool is_color, ShoalError *error) {
    static const char *const WRAPS[] = {
        [WRAP_REPEAT] = "repeat", [WRAP_CLAMP] = "clamp", [WRAP_MIRROR] = "mirror"};
    const Material *material = &surface->material;
    int colors = material->cutoff ? 4 : 3;
    char path[TEXTURE_PATH_SIZE];
    if (!save_texture(materials, surface->texture, is_color ? 0 : 3, is_color ? colors : 1, path,
                      error)) {
        return false;
    }
    FILE *file = materials->file;
    begin_shader(file, is_color ? "Color" : "Silver", "UsdUVTexture");
    write_link(file, "float2 inputs:st", name, "Place.outputs:result");
    fprintf(file,
            "                asset inputs:file = @./%s@\n"
            "                token inputs:sourceColorSpace = \"%s\"\n"
            "                token inputs:wrapS = \"%s\"\n"
            "                token inputs:wrapT = \"%s\"\n",
            path, is_color ? "sRGB" : "raw", WRAPS[material->wraps[0] % COUNT_OF(WRAPS)],
            WRAPS[material->wraps[1] % COUNT_OF(WRAPS)]);
    if (is_color) {
        write_tint(file, "float4 inputs:scale", material, ", 1");
    } else {
        fprintf(file, "                float4 inputs:scale = (%g, 1, 1, 1)\n", MAX_METALLIC);
    }
    fputs(
        is_color
            ? "                float3 outputs:rgb\n                float outputs:a\n            }\n"
            : "                float outputs:r\n            }\n",
        file);
    return true;
}

static void write_surface(FILE *file, const char *name, const UsdSurface *surface) {
    const char *color = "color3f inputs:diffuseColor";
    begin_shader(file, "Surface", "UsdPreviewSurface");
    if (surface->texture.pixels || surface->has_own_colors) {
        write_link(file, color, name,
                   surface->texture.pixels ? "Color.outputs:rgb" : "Color.outputs:result");
    } else {
        write_tint(file, color, &surface->material, "");
    }
    if (surface->alpha_is_silver) {
        write_link(file, "float inputs:metallic", name, "Silver.outputs:r");
    } else if (surface->texture.pixels && surface->material.cutoff) {
        write_link(file, "float inputs:opacity", name, "Color.outputs:a");
        fprintf(file, "                float inputs:opacityThreshold = %.3g\n",
                surface->material.cutoff / 255.0);
    }
    fprintf(file,
            "                float inputs:roughness = %.3g\n                token "
            "outputs:surface\n            }\n",
            (double)surface->roughness);
}

static bool write_material(const UsdMaterials *materials, const char *name,
                           const UsdSurface *surface, ShoalError *error) {
    FILE *file = materials->file;
    fprintf(file,
            "        def Material \"%s\"\n        {\n"
            "            token outputs:surface.connect = <" USD_MATERIALS
            "/%s/Surface.outputs:surface>\n",
            name, name);
    write_surface(file, name, surface);
    bool ok = true;
    if (surface->texture.pixels) {
        write_reader(file, "Place", "float2", "st");
        ok = write_texture(materials, name, surface, true, error) &&
             (!surface->alpha_is_silver || write_texture(materials, name, surface, false, error));
    } else if (surface->has_own_colors) {
        write_reader(file, "Color", "float3", "displayColor");
    }
    fputs("        }\n", file);
    return ok;
}

// ---- Meshes ----

// Triangles share a USD material if they have the same texture and tint. Beyond MAX_TINTED_GROUPS,
// the tint is ignored.
enum { MAX_TINTED_GROUPS = 128, MAX_GROUPS = MAX_TINTED_GROUPS + MESH_MAX_TEXTURES + 2 };

typedef struct {
    Material materials[MAX_GROUPS];
    uint32_t count;
    uint16_t *of_triangle;
} MaterialGroups;

const char *const USD_SHAPE_DECLARATIONS[SHAPE_PARTS] = {"point3f[] points", "normal3f[] normals",
                                                         "float3[] extent"};

static void write_triple(FILE *file, const char *separator, const float v[3]) {
    fputs(separator, file);
    usd_write_vector(file, make3(v[0], v[1], v[2]), 6);
}

void usd_write_shape_part(FILE *file, const DrawMesh *mesh, ShapePart part) {
    vec3 box[2];
    glm_aabb_invalidate(box);
    fputc('[', file);
    for (Vertex *vertex = mesh->vertices; vertex < mesh->vertices + mesh->vertex_count; vertex++) {
        glm_vec3_minv(box[0], vertex->position, box[0]);
        glm_vec3_maxv(box[1], vertex->position, box[1]);
        if (part != SHAPE_EXTENT) {
            write_triple(file, vertex > mesh->vertices ? ", " : "",
                         part == SHAPE_POINTS ? vertex->position : vertex->normal);
        }
    }
    if (part == SHAPE_EXTENT) {
        write_triple(file, "", box[0]);
        write_triple(file, ", ", box[1]);
    }
    fputc(']', file);
}

void usd_write_shape(FILE *file, const DrawMesh *mesh) {
    for (ShapePart part = SHAPE_POINTS; part < SHAPE_PARTS; part++) {
        fprintf(file, "            %s = ", USD_SHAPE_DECLARATIONS[part]);
        usd_write_shape_part(file, mesh, part);
        fputs(part == SHAPE_NORMALS ? " (interpolation = \"vertex\")\n" : "\n", file);
    }
}

static void write_faces(FILE *file, const DrawMesh *mesh) {
    fputs("            int[] faceVertexCounts = [", file);
    for (uint32_t i = 0; i < mesh->index_count; i += 3) {
        fputs(i ? ", 3" : "3", file);
    }
    fputs("]\n            int[] faceVertexIndices = [", file);
    for (uint32_t i = 0; i < mesh->index_count; i++) {
        fprintf(file, i ? ", %u" : "%u", mesh->indices[i]);
    }
    fputs("]\n", file);
}

static bool has_material(const UsdMesh *mesh, const Vertex *vertex) {
    return vertex->material.is_set && !mesh->ignores_materials;
}

static Paint paint_of(const UsdMesh *mesh, const Vertex *vertex) {
    if (has_material(mesh, vertex)) {
        return texture_stack_paint(mesh->textures, vertex->material, vertex->texcoord);
    }
    const Image *skin = &mesh->plain.texture;
    Material material = mesh->plain.material;
    material.texture = skin->pixels != NULL;
    return texture_stack_paint(&(TextureStack){skin->width, skin->height, 1, skin->pixels},
                               material, vertex->texcoord);
}

// The colors are also for viewers that show no materials.
static void write_primvars(FILE *file, const UsdMesh *mesh) {
    const Vertex *vertices = mesh->mesh->vertices;
    fputs("            texCoord2f[] primvars:st = [", file);
    for (uint32_t i = 0; i < mesh->mesh->vertex_count; i++) {
        fprintf(file, "%s(%.5g, %.5g)", i ? ", " : "", (double)vertices[i].texcoord[0],
                1 - (double)vertices[i].texcoord[1]);
    }
    fputs("] (interpolation = \"vertex\")\n            color3f[] primvars:displayColor = [", file);
    for (uint32_t i = 0; i < mesh->mesh->vertex_count; i++) {
        Paint paint = paint_of(mesh, &vertices[i]);
        fprintf(file, "%s(%.3g, %.3g, %.3g)", i ? ", " : "", srgb_to_linear((double)paint.red),
                srgb_to_linear((double)paint.green), srgb_to_linear((double)paint.blue));
    }
    fputs("] (interpolation = \"vertex\")\n", file);
}

// A preview surface cannot multiply a texture by colors that vary, so that one goes untinted.
static Material material_of(const UsdMesh *mesh, uint32_t triangle) {
    const Vertex *vertices = mesh->mesh->vertices;
    const uint32_t *corners = &mesh->mesh->indices[3 * (size_t)triangle];
    if (!has_material(mesh, &vertices[corners[0]])) {
        return (Material){0};
    }
    Material material = vertices[corners[0]].material;
    if (!material.texture) {
        return (Material){.is_set = true};
    }
    if (memcmp(material.color, vertices[corners[1]].material.color, 3) != 0 ||
        memcmp(material.color, vertices[corners[2]].material.color, 3) != 0) {
        memset(material.color, UINT8_MAX, 3);
    }
    return material;
}

static uint32_t find_group(MaterialGroups *groups, Material material) {
    uint32_t alike = groups->count;
    for (uint32_t i = 0; i < groups->count; i++) {
        const Material *known = &groups->materials[i];
        if (memcmp(known, &material, sizeof material) == 0) {
            return i;
        }
        alike =
            known->texture == material.texture && !known->is_set == !material.is_set ? i : alike;
    }
    if (alike < groups->count && groups->count >= MAX_TINTED_GROUPS) {
        return alike;
    }
    ASSERT(groups->count < MAX_GROUPS);
    groups->materials[groups->count] = material;
    return groups->count++;
}

static UsdSurface surface_of(const UsdMesh *mesh, Material material) {
    if (!material.is_set) {
        return mesh->plain;
    }
    UsdSurface surface = {
        .has_own_colors = true, .material = material, .roughness = mesh->plain.roughness};
    if (material.texture) {
        const TextureStack *stack = mesh->textures;
        surface.texture =
            (Image){stack->width, stack->height,
                    stack->texels[(size_t)(material.texture - 1) * stack->width * stack->height]};
    }
    return surface;
}

static void write_subset(FILE *file, const UsdMesh *mesh, const MaterialGroups *groups,
                         uint32_t group, const char *material) {
    fprintf(file,
            "            def GeomSubset \"Part%u\" (prepend apiSchemas = "
            "[\"MaterialBindingAPI\"])\n            {\n"
            "                uniform token elementType = \"face\"\n"
            "                uniform token familyName = \"materialBind\"\n"
            "                rel material:binding = <" USD_MATERIALS "/%s>\n"
            "                int[] indices = [",
            group, material);
    const char *separator = "";
    for (uint32_t i = 0; i < mesh->mesh->index_count / 3; i++) {
        if (groups->of_triangle[i] == group) {
            fprintf(file, "%s%u", separator, i);
            separator = ", ";
        }
    }
    fputs("]\n            }\n", file);
}

static bool write_materials(FILE *file, const UsdMaterials *materials, const UsdMesh *mesh,
                            ShoalError *error) {
    uint32_t triangles = mesh->mesh->index_count / 3;
    MaterialGroups groups = {.of_triangle = allocate(triangles, sizeof *groups.of_triangle, error)};
    bool ok = groups.of_triangle != NULL;
    for (uint32_t i = 0; ok && i < triangles; i++) {
        groups.of_triangle[i] = (uint16_t)find_group(&groups, material_of(mesh, i));
    }
    if (groups.count > 1) {
        fputs("            uniform token subsetFamily:materialBind:familyType = \"partition\"\n",
              file);
    }
    for (uint32_t i = 0; ok && i < groups.count; i++) {
        char name[USD_NAME_SIZE + 32];
        snprintf(name, sizeof name, "%s__material%u", mesh->name, i);
        UsdSurface surface = surface_of(mesh, groups.materials[i]);
        ok = write_material(materials, name, &surface, error);
        if (i == 0) {
            fprintf(file, "            rel material:binding = <" USD_MATERIALS "/%s>\n", name);
        }
        if (groups.count > 1) {
            write_subset(file, mesh, &groups, i, name);
        }
    }
    free(groups.of_triangle);
    return ok;
}

bool usd_write_mesh(FILE *file, const UsdMaterials *materials, const UsdMesh *mesh,
                    ShoalError *error) {
    fprintf(file,
            "            uniform token subdivisionScheme = \"none\"\n            uniform bool "
            "doubleSided = %d\n",
            mesh->is_double_sided);
    write_faces(file, mesh->mesh);
    usd_write_shape(file, mesh->mesh);
    write_primvars(file, mesh);
    return write_materials(file, materials, mesh, error);
}
