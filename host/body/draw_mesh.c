#include "body/draw_mesh.h"

#include <cglm/cglm.h>
#include <meshoptimizer.h>

#include <stdlib.h>
#include <string.h>

bool hull_allocate(Hull *hull, size_t vertices, size_t triangles, ShoalError *error) {
    *hull = (Hull){.vertices = allocate(vertices, sizeof(Vertex), error),
                   .indices = allocate(triangles, 3 * sizeof(uint32_t), error)};
    return hull->vertices && hull->indices;
}

void hull_free(Hull *hull) {
    free(hull->vertices);
    free(hull->indices);
    *hull = (Hull){0};
}

uint32_t hull_add_vertex(Hull *hull, Vertex vertex) {
    hull->vertices[hull->vertex_count] = vertex;
    return hull->vertex_count++;
}

void hull_add_triangle(Hull *hull, uint32_t a, uint32_t b, uint32_t c) {
    hull->indices[hull->index_count++] = a;
    hull->indices[hull->index_count++] = b;
    hull->indices[hull->index_count++] = c;
}

static Vertex *vertex_at(const Hull *hull, uint32_t corner) {
    return &hull->vertices[hull->indices[corner]];
}

void hull_face_normal(const Hull *hull, uint32_t corner, float normal[3]) {
    vec3 sides[2];
    glm_vec3_sub(vertex_at(hull, corner + 1)->position, vertex_at(hull, corner)->position,
                 sides[0]);
    glm_vec3_sub(vertex_at(hull, corner + 2)->position, vertex_at(hull, corner)->position,
                 sides[1]);
    glm_vec3_cross(sides[0], sides[1], normal);
}

// A vertex with no triangle of any area still needs a normal that can be normalized.
static void make_unit(vec3 normal) {
    float length = glm_vec3_norm(normal);
    glm_vec3_scale(length > 0 ? normal : GLM_YUP, length > 0 ? 1 / length : 1, normal);
}

void hull_smooth(Hull *hull) {
    for (uint32_t corner = 0; corner < hull->index_count; corner++) {
        vec3 face;
        hull_face_normal(hull, corner - corner % 3, face);
        glm_vec3_add(vertex_at(hull, corner)->normal, face, vertex_at(hull, corner)->normal);
    }
    for (uint32_t i = 0; i < hull->vertex_count; i++) {
        make_unit(hull->vertices[i].normal);
    }
}

// Makes one of all vertices that are equal, and drops those that are not used.
static void weld(Hull *hull, uint32_t *scratch) {
    size_t count = meshopt_generateVertexRemap(scratch, hull->indices, hull->index_count,
                                               hull->vertices, hull->vertex_count, sizeof(Vertex));
    meshopt_remapIndexBuffer(hull->indices, hull->indices, hull->index_count, scratch);
    meshopt_remapVertexBuffer(hull->vertices, hull->vertices, hull->vertex_count, sizeof(Vertex),
                              scratch);
    hull->vertex_count = (uint32_t)count;
}

// Seams and borders can stall the careful way. The sloppy one can leave nothing.
static void simplify(Hull *hull, size_t most_indices, uint32_t *scratch) {
    const float *positions = hull->vertices[0].position;
    size_t count =
        meshopt_simplify(scratch, hull->indices, hull->index_count, positions, hull->vertex_count,
                         sizeof(Vertex), most_indices, 0.05F, 0, NULL);
    for (size_t most = 2 * most_indices; count > 2 * most_indices || count == 0; most *= 2) {
        if (most >= hull->index_count) {
            return;
        }
        count = meshopt_simplifySloppy(scratch, hull->indices, hull->index_count, positions,
                                       hull->vertex_count, sizeof(Vertex), most, 1, NULL);
        most_indices = most;
    }
    memcpy(hull->indices, scratch, count * sizeof *scratch);
    hull->index_count = (uint32_t)count;
}

// Gives each corner a vertex of its own, whose normal is from the faces at its point that lie
// within the crease of its own. `points` and `next` have room for a number a corner.
static void split_at_creases(Hull *split, const Hull *hull, float crease, uint32_t *points,
                             uint32_t *next) {
    meshopt_generateShadowIndexBuffer(points, hull->indices, hull->index_count, hull->vertices,
                                      hull->vertex_count, sizeof(vec3), sizeof(Vertex));
    // The corners at one point are linked in a ring. `split` lends its indices for each point's
    // first.
    uint32_t *firsts = memset(split->indices, 0xff, hull->index_count * sizeof *firsts);
    for (uint32_t corner = 0; corner < hull->index_count; corner++) {
        uint32_t *first = &firsts[points[corner]];
        *first = *first == UINT32_MAX ? corner : *first;
        next[corner] = *first == corner ? corner : next[*first];
        next[*first] = corner;
    }
    for (uint32_t corner = 0; corner < hull->index_count; corner++) {
        Vertex vertex = *vertex_at(hull, corner);
        vec3 own;
        hull_face_normal(hull, corner - corner % 3, own);
        make_unit(own);
        uint32_t other = firsts[points[corner]];
        do {
            vec3 face;
            hull_face_normal(hull, other - other % 3, face);
            glm_vec3_muladds(face,
                             glm_vec3_dot(face, own) >= crease * glm_vec3_norm(face) ? 1.0F : 0.0F,
                             vertex.normal);
            other = next[other];
        } while (other != firsts[points[corner]]);
        make_unit(vertex.normal);
        hull_add_vertex(split, vertex);
    }
    for (uint32_t corner = 0; corner < hull->index_count; corner += 3) {
        hull_add_triangle(split, corner, corner + 1, corner + 2);
    }
}

static void copy_mesh(Hull *hull, const TriangleMesh *mesh) {
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        Vertex *vertex = &hull->vertices[hull_add_vertex(hull, (Vertex){0})];
        memcpy(vertex->position, mesh->vertices[i], sizeof vertex->position);
        if (mesh->skin_places) {
            memcpy(vertex->skin_place, mesh->skin_places[i], sizeof vertex->skin_place);
        }
    }
    hull->index_count = 3 * mesh->triangle_count;
    memcpy(hull->indices, mesh->triangles, hull->index_count * sizeof *hull->indices);
}

bool hull_from_mesh(Hull *hull, const TriangleMesh *mesh, uint32_t most_triangles, float crease,
                    ShoalError *error) {
    Hull whole = {0};
    *hull = whole;
    size_t corners = 3 * (size_t)mesh->triangle_count;
    uint32_t *scratch = allocate(2 * corners + mesh->vertex_count, sizeof *scratch, error);
    bool sound = scratch && hull_allocate(&whole, mesh->vertex_count, mesh->triangle_count, error);
    if (sound) {
        copy_mesh(&whole, mesh);
        weld(&whole, scratch);
        if (mesh->triangle_count > most_triangles) {
            simplify(&whole, 3 * (size_t)most_triangles, scratch);
            weld(&whole, scratch);
        }
        sound = hull_allocate(hull, whole.index_count, whole.index_count / 3, error);
    }
    if (sound) {
        split_at_creases(hull, &whole, crease, scratch, scratch + corners);
        weld(hull, scratch);
    }
    hull_free(&whole);
    free(scratch);
    return sound;
}
