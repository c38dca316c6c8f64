#include "io/usd/mesh.h"

#include "io/usd/text.h"

#include <cglm/cglm.h>

#include <stdlib.h>
#include <string.h>

// Triangles share a USD material if they share a texture, and its tint while there are few.
enum { MAX_TINTED_GROUPS = 128, MAX_GROUPS = MAX_TINTED_GROUPS + MESH_MAX_TEXTURES + 2 };

typedef struct {
    Material materials[MAX_GROUPS];
    uint32_t count;
    uint16_t *of_triangle;
} Groups;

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

static uint32_t find_group(Groups *groups, Material material) {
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

static void write_subset(FILE *file, const UsdMesh *mesh, const Groups *groups, uint32_t group,
                         const char *material) {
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
    Groups groups = {.of_triangle = allocate(triangles, sizeof *groups.of_triangle, error)};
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
        ok = usd_write_material(materials, name, &surface, error);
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
