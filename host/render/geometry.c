#include "render/geometry.h"

enum { TINT_ATTRIBUTE = 5, MAPPING_ATTRIBUTE, DETAIL_ATTRIBUTE };

Geometry geometry_create(GlDevice *device, const DrawMesh *draw_meshes, size_t count) {
    size_t vertex_bytes = 0;
    size_t index_bytes = 0;
    for (size_t i = 0; i < count; i++) {
        vertex_bytes += draw_meshes[i].vertex_count * sizeof(Vertex);
        index_bytes += draw_meshes[i].index_count * sizeof(uint32_t);
    }
    Geometry geometry = {.vertices = buffer_create(device, "vertices", vertex_bytes, NULL),
                         .indices = buffer_create(device, "indices", index_bytes, NULL)};
    for (const DrawMesh *draw_mesh = draw_meshes + count; draw_mesh-- > draw_meshes;) {
        size_t vertices = draw_mesh->vertex_count * sizeof(Vertex);
        size_t indices = draw_mesh->index_count * sizeof(uint32_t);
        vertex_bytes -= vertices;
        index_bytes -= indices;
        buffer_upload(device, &geometry.vertices, vertex_bytes, vertices, draw_mesh->vertices);
        buffer_upload(device, &geometry.indices, index_bytes, indices, draw_mesh->indices);
    }

    glGenVertexArrays(1, &geometry.array);
    glBindVertexArray(geometry.array);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, geometry.indices.name);
    glBindVertexBuffer(0, geometry.vertices.name, 0, sizeof(Vertex));
    const GLuint offsets[] = {offsetof(Vertex, position), offsetof(Vertex, normal),
                              offsetof(Vertex, coarse), offsetof(Vertex, texcoord),
                              offsetof(Vertex, detail)};
    for (GLuint i = 0; i + 1 < COUNT_OF(offsets); i++) {
        glEnableVertexAttribArray(i);
        glVertexAttribFormat(i, (GLint)((offsets[i + 1] - offsets[i]) / sizeof(float)), GL_FLOAT,
                             GL_FALSE, offsets[i]);
        glVertexAttribBinding(i, 0);
    }
    glVertexAttribFormat(TINT_ATTRIBUTE, 4, GL_UNSIGNED_BYTE, GL_TRUE,
                         offsetof(Vertex, material.color));
    glVertexAttribIFormat(MAPPING_ATTRIBUTE, 4, GL_UNSIGNED_BYTE,
                          offsetof(Vertex, material.texture));
    glVertexAttribFormat(DETAIL_ATTRIBUTE, 4, GL_FLOAT, GL_FALSE, offsetof(Vertex, detail));
    for (GLuint i = TINT_ATTRIBUTE; i <= DETAIL_ATTRIBUTE; i++) {
        glEnableVertexAttribArray(i);
        glVertexAttribBinding(i, 0);
    }
    return geometry;
}

void geometry_destroy(Geometry *geometry) {
    buffer_destroy(&geometry->vertices);
    buffer_destroy(&geometry->indices);
    glDeleteVertexArrays(1, &geometry->array);
}
