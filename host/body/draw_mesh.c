#include "body/draw_mesh.h"

#include <cglm/cglm.h>
#include <meshoptimizer.h>

#include <stdlib.h>
#include <string.h>

bool draw_mesh_allocate(DrawMesh *draw_mesh, size_t vertices, size_t triangles, ShoalError *error) {
    *draw_mesh = (DrawMesh){.vertices = allocate(vertices, sizeof(Vertex), error),
                            .indices = allocate(triangles, 3 * sizeof(uint32_t), error)};
    return draw_mesh->vertices && draw_mesh->indices;
}

void draw_mesh_free(DrawMesh *draw_mesh) {
    free(draw_mesh->vertices);
    free(draw_mesh->indices);
    *draw_mesh = (DrawMesh){0};
}

uint32_t draw_mesh_add_vertex(DrawMesh *draw_mesh, Vertex vertex) {
    draw_mesh->vertices[draw_mesh->vertex_count] = vertex;
    return draw_mesh->vertex_count++;
}

void draw_mesh_add_triangle(DrawMesh *draw_mesh, uint32_t a, uint32_t b, uint32_t c) {
    draw_mesh->indices[draw_mesh->index_count++] = a;
    draw_mesh->indices[draw_mesh->index_count++] = b;
    draw_mesh->indices[draw_mesh->index_count++] = c;
}

static Vertex *vertex_at(const DrawMesh *draw_mesh, uint32_t corner) {
    return &draw_mesh->vertices[draw_mesh->indices[corner]];
}

void draw_mesh_face_normal(const DrawMesh *draw_mesh, uint32_t corner, float normal[3]) {
    vec3 sides[2];
    glm_vec3_sub(vertex_at(draw_mesh, corner + 1)->position, vertex_at(draw_mesh, corner)->position,
                 sides[0]);
    glm_vec3_sub(vertex_at(draw_mesh, corner + 2)->position, vertex_at(draw_mesh, corner)->position,
                 sides[1]);
    glm_vec3_cross(sides[0], sides[1], normal);
}

// A vertex with no triangle of any area still needs a normal that can be normalized.
static void make_unit(vec3 normal) {
    float length = glm_vec3_norm(normal);
    glm_vec3_scale(length > 0 ? normal : GLM_YUP, length > 0 ? 1 / length : 1, normal);
}

void draw_mesh_smooth(DrawMesh *draw_mesh) {
    for (uint32_t first = 0; first < draw_mesh->index_count; first += 3) {
        vec3 face;
        draw_mesh_face_normal(draw_mesh, first, face);
        for (uint32_t corner = first; corner < first + 3; corner++) {
            glm_vec3_add(vertex_at(draw_mesh, corner)->normal, face,
                         vertex_at(draw_mesh, corner)->normal);
        }
    }
    for (uint32_t i = 0; i < draw_mesh->vertex_count; i++) {
        make_unit(draw_mesh->vertices[i].normal);
    }
}

// Makes one of all vertices that are equal, and drops those that are not used.
static void weld(DrawMesh *draw_mesh, uint32_t *scratch) {
    size_t count =
        meshopt_generateVertexRemap(scratch, draw_mesh->indices, draw_mesh->index_count,
                                    draw_mesh->vertices, draw_mesh->vertex_count, sizeof(Vertex));
    meshopt_remapIndexBuffer(draw_mesh->indices, draw_mesh->indices, draw_mesh->index_count,
                             scratch);
    meshopt_remapVertexBuffer(draw_mesh->vertices, draw_mesh->vertices, draw_mesh->vertex_count,
                              sizeof(Vertex), scratch);
    draw_mesh->vertex_count = (uint32_t)count;
}

// Seams and borders can stall the careful way. The sloppy one can leave nothing.
static void simplify(DrawMesh *draw_mesh, size_t max_indices, uint32_t *scratch) {
    const float *positions = draw_mesh->vertices[0].position;
    size_t count =
        meshopt_simplify(scratch, draw_mesh->indices, draw_mesh->index_count, positions,
                         draw_mesh->vertex_count, sizeof(Vertex), max_indices, 0.05F, 0, NULL);
    for (size_t most = 2 * max_indices; count > 2 * max_indices || count == 0; most *= 2) {
        if (most >= draw_mesh->index_count) {
            return;
        }
        count = meshopt_simplifySloppy(scratch, draw_mesh->indices, draw_mesh->index_count,
                                       positions, draw_mesh->vertex_count, sizeof(Vertex),
#if MESHOPTIMIZER_VERSION >= 250
                                       NULL, // no vertex is locked
#endif
                                       most, 1, NULL);
        max_indices = most;
    }
    memcpy(draw_mesh->indices, scratch, count * sizeof *scratch);
    draw_mesh->index_count = (uint32_t)count;
}

// Gives each corner a vertex of its own, whose normal is from the faces at its point that lie
// within the crease of its own. `points` and `next` have room for a number a corner.
// With no creases, the corners of a vertex would all be alike, so it is made at the first of them.
// `draw_mesh` is welded, which has numbered its vertices in the order of their first corners.
static void split_at_creases(DrawMesh *split, const DrawMesh *draw_mesh, float crease,
                             uint32_t *points, uint32_t *next) {
    meshopt_generateShadowIndexBuffer(points, draw_mesh->indices, draw_mesh->index_count,
                                      draw_mesh->vertices, draw_mesh->vertex_count, sizeof(vec3),
                                      sizeof(Vertex));
    // The corners at one point are linked in a ring. `split` lends its indices for each point's
    // first.
    uint32_t *firsts = memset(split->indices, 0xff, draw_mesh->index_count * sizeof *firsts);
    for (uint32_t corner = 0; corner < draw_mesh->index_count; corner++) {
        uint32_t *first = &firsts[points[corner]];
        *first = *first == UINT32_MAX ? corner : *first;
        next[corner] = *first == corner ? corner : next[*first];
        next[*first] = corner;
    }
    bool has_creases = crease > -1;
    for (uint32_t corner = 0; corner < draw_mesh->index_count; corner++) {
        if (!has_creases && draw_mesh->indices[corner] < split->vertex_count) {
            continue;
        }
        Vertex vertex = *vertex_at(draw_mesh, corner);
        vec3 own;
        draw_mesh_face_normal(draw_mesh, corner - corner % 3, own);
        make_unit(own);
        uint32_t other = firsts[points[corner]];
        do {
            vec3 face;
            draw_mesh_face_normal(draw_mesh, other - other % 3, face);
            glm_vec3_muladds(face,
                             glm_vec3_dot(face, own) >= crease * glm_vec3_norm(face) ? 1.0F : 0.0F,
                             vertex.normal);
            other = next[other];
        } while (other != firsts[points[corner]]);
        make_unit(vertex.normal);
        draw_mesh_add_vertex(split, vertex);
    }
    for (uint32_t corner = 0; corner < draw_mesh->index_count; corner++) {
        split->indices[split->index_count++] = has_creases ? corner : draw_mesh->indices[corner];
    }
}

static void copy_mesh(DrawMesh *draw_mesh, const TriangleMesh *mesh) {
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        Vertex *vertex = &draw_mesh->vertices[draw_mesh_add_vertex(draw_mesh, (Vertex){0})];
        memcpy(vertex->position, mesh->vertices[i], sizeof vertex->position);
        if (mesh->texcoords) {
            memcpy(vertex->texcoord, mesh->texcoords[i], sizeof vertex->texcoord);
        }
        if (mesh->materials) {
            vertex->material = mesh->materials[i];
        }
    }
    draw_mesh->index_count = 3 * mesh->triangle_count;
    memcpy(draw_mesh->indices, mesh->triangles,
           draw_mesh->index_count * sizeof *draw_mesh->indices);
}

bool draw_mesh_from_mesh(DrawMesh *draw_mesh, const TriangleMesh *mesh, uint32_t max_triangles,
                         float crease, ShoalError *error) {
    DrawMesh whole = {0};
    *draw_mesh = whole;
    size_t corners = 3 * (size_t)mesh->triangle_count;
    uint32_t *scratch = allocate(2 * corners + mesh->vertex_count, sizeof *scratch, error);
    bool ok =
        scratch && draw_mesh_allocate(&whole, mesh->vertex_count, mesh->triangle_count, error);
    if (ok) {
        copy_mesh(&whole, mesh);
        weld(&whole, scratch);
        if (mesh->triangle_count > max_triangles) {
            simplify(&whole, 3 * (size_t)max_triangles, scratch);
            weld(&whole, scratch);
        }
        ok = draw_mesh_allocate(draw_mesh, whole.index_count, whole.index_count / 3, error);
    }
    if (ok) {
        split_at_creases(draw_mesh, &whole, crease, scratch, scratch + corners);
        weld(draw_mesh, scratch);
    }
    draw_mesh_free(&whole);
    free(scratch);
    return ok;
}
