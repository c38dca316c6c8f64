#include "render/geometry.h"

#include <stdlib.h>

// As fish/fish.vert and scenery/rock.vert in glsl/render declare them.
static const VertexAttribute ATTRIBUTES[] = {
    {0, FORMAT_RGB32F, offsetof(Vertex, position)},
    {1, FORMAT_RGB32F, offsetof(Vertex, normal)},
    {2, FORMAT_RGB32F, offsetof(Vertex, coarse)},
    {3, FORMAT_RG32F, offsetof(Vertex, texcoord)},
    {5, FORMAT_RGBA8, offsetof(Vertex, material.color)},
    {6, FORMAT_RGBA8UI, offsetof(Vertex, material.texture)},
    {7, FORMAT_RGBA32F, offsetof(Vertex, detail)},
    {0},
};

_Static_assert(WRAP_REPEAT == MATERIAL_REPEATS && WRAP_MIRROR == MATERIAL_MIRRORS,
               "the shaders read a Material's wraps");

Geometry geometry_create(GlDevice *device, const DrawMesh *meshes, size_t count) {
    size_t vertex_bytes = 0;
    size_t index_bytes = 0;
    for (size_t i = 0; i < count; i++) {
        vertex_bytes += meshes[i].vertex_count * sizeof(Vertex);
        index_bytes += meshes[i].index_count * sizeof(uint32_t);
    }
    Geometry geometry = {.vertices = buffer_create(device, "vertices", vertex_bytes, NULL),
                         .indices = buffer_create(device, "indices", index_bytes, NULL),
                         .index_count = (uint32_t)(index_bytes / sizeof(uint32_t))};
    for (size_t i = count; i-- > 0;) {
        size_t vertices = meshes[i].vertex_count * sizeof(Vertex);
        size_t indices = meshes[i].index_count * sizeof(uint32_t);
        vertex_bytes -= vertices;
        index_bytes -= indices;
        buffer_upload(device, &geometry.vertices, vertex_bytes, vertices, meshes[i].vertices);
        buffer_upload(device, &geometry.indices, index_bytes, indices, meshes[i].indices);
    }
    vertex_input_set_indices(&geometry.input, &geometry.indices);
    vertex_input_add(&geometry.input, &geometry.vertices, sizeof(Vertex), false, ATTRIBUTES);
    return geometry;
}

void geometry_destroy(Geometry *geometry) {
    buffer_destroy(&geometry->vertices);
    buffer_destroy(&geometry->indices);
    vertex_input_destroy(&geometry->input);
}

bool materials_create(Texture *textures, const RenderContext *context, const TriangleMesh *mesh,
                      Location where, TextureStack *kept, ShoalError *error) {
    TextureStack stack;
    if (!texture_stack_create(&stack, mesh, context->device->limits.picture_side, where, error)) {
        return false;
    }
    *textures = texture_create((TextureDesc){
        FORMAT_RGBA8, (int)stack.width, (int)stack.height, .layers = (int)stack.count,
        .repeats = true, .mipmaps = quality_mipmaps(&context->settings), .texels = stack.texels});
    if (kept) {
        *kept = stack;
    } else {
        free(stack.texels);
    }
    return true;
}
