#include "mesh/read/builder.h"

#include "base/hash.h"
#include "mesh/mesh.h"
#include "mesh/point.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// ---- Cutting polygons into triangles ----
// Ear clipping (Meisters, "Polygons Have Ears", 1975), with the same result on every machine.

typedef struct {
    const TriangleMesh *mesh;
    const uint32_t *corners;
    uint32_t count;
    Point normal;
    uint64_t work; // corners looked at
} Polygon;

static Point corner_at(const Polygon *polygon, uint32_t i) {
    return point_from(polygon->mesh->vertices[polygon->corners[i % polygon->count]]);
}

// Positive if the turn from a through b to c has the polygon's own winding.
static double bend(const Polygon *polygon, Point a, Point b, Point c) {
    return point_dot(point_cross(point_sub(b, a), point_sub(c, b)), polygon->normal);
}

// Whether the triangle of corner `first` and the next two lies within the polygon.
static bool is_ear(Polygon *polygon, uint32_t first) {
    polygon->work++;
    Point a = corner_at(polygon, first);
    Point b = corner_at(polygon, first + 1);
    Point c = corner_at(polygon, first + 2);
    if (bend(polygon, a, b, c) <= 0) {
        return point_gap_squared(a, b) == 0 || point_gap_squared(b, c) == 0 ||
               point_gap_squared(c, a) == 0;
    }
    for (uint32_t i = 3; i < polygon->count; i++, polygon->work++) {
        Point other = corner_at(polygon, first + i);
        // A polygon with a hole visits the two ends of its bridge twice.
        if (bend(polygon, c, a, other) >= 0 && bend(polygon, a, b, other) >= 0 &&
            bend(polygon, b, c, other) >= 0 && point_gap_squared(other, a) > 0 &&
            point_gap_squared(other, b) > 0 && point_gap_squared(other, c) > 0) {
            return false;
        }
    }
    return true;
}

// Appends count - 2 triangles, wound as the polygon is, to a mesh that has room for them. `corners`
// are vertices of the mesh, and are overwritten. A polygon that crosses itself still gets
// triangles. Returns how many corners it examined, and gives up once that is over `max_work`.
static uint64_t polygon_cut(TriangleMesh *mesh, uint32_t *corners, uint32_t count,
                            uint64_t max_work) {
    Polygon polygon = {mesh, corners, count, {{0}}, 0};
    for (uint32_t i = 2; count > 3 && i < count; i++) {
        Point first = corner_at(&polygon, 0);
        polygon.normal =
            point_add(polygon.normal, point_cross(point_sub(corner_at(&polygon, i - 1), first),
                                                  point_sub(corner_at(&polygon, i), first)));
    }
    // After a whole round with no ear the polygon is not simple, and any corner will do.
    uint32_t misses = 0;
    bool concave = false;
    for (uint32_t first = 0; count > 2 && polygon.work <= max_work;) {
        if (count > 3 && misses < count && !is_ear(&polygon, first)) {
            first = (first + 1) % count;
            misses++;
            concave = true;
            continue;
        }
        misses = misses < count ? 0 : misses;
        for (uint32_t i = 0; i < 3; i++) {
            mesh->triangles[mesh->triangle_count][i] = corners[(first + i) % count];
        }
        mesh->triangle_count++;
        uint32_t tip = (first + 1) % count;
        polygon.count = --count;
        memmove(corners + tip, corners + tip + 1, (count - tip) * sizeof *corners);
        // Advancing keeps a convex polygon's triangles well shaped. In a concave one the only ears
        // may be next to the last, so the search steps back instead of going all the way round.
        first = (concave ? tip + count - 2 : tip) % count;
    }
    return polygon.work;
}

// ---- The builder ----

enum {
    FREE_WORK = 1 << 29,
    WORK_PER_BYTE = 16,
    WORK_PER_TRIANGLE = 256,
    WORK_PER_CORNER_PAIR = 8,
    WORK_PER_NAME = 1 << 12,
};

MeshBuilder *mesh_builder_create(const MeshSource *source, ShoalError *error) {
    MeshBuilder *builder = allocate(1, sizeof *builder, error);
    if (!builder) {
        return NULL;
    }
    builder->source = source;
    builder->error = error;
    builder->file = (Asset){.kind = source->is_camera ? "camera file" : "mesh",
                            .path = source->path,
                            .where = source->where};
    if (!is_in_memory(source->path) && !asset_read(&builder->file, error)) {
        free(builder);
        return NULL;
    }
    builder->work_left = FREE_WORK + WORK_PER_BYTE * (uint64_t)builder->file.size;
    return builder;
}

bool mesh_builder_read(MeshBuilder *builder, Asset *file) {
    NamedFiles *named = builder->source->named;
    return (!named || path_list_add(&named->read, file->path, builder->error)) &&
           asset_read(file, builder->error);
}

bool mesh_builder_note(MeshBuilder *builder, const char *path) {
    NamedFiles *named = builder->source->named;
    return mesh_builder_spend(builder, WORK_PER_NAME) &&
           (!named || path_list_add(&named->unread, path, builder->error));
}

void mesh_builder_destroy(MeshBuilder *builder) {
    mesh_free(&builder->mesh);
    free(builder->file.bytes);
    free(builder);
}

static bool make_room(MeshBuilder *builder, uint32_t vertices, uint32_t triangles) {
    TriangleMesh *mesh = &builder->mesh;
    bool ok = true;
    if (vertices != builder->vertex_room) {
        mesh->vertices = resize_array(mesh->vertices, vertices, sizeof *mesh->vertices, &ok);
        mesh->texcoords = resize_array(mesh->texcoords, vertices, sizeof *mesh->texcoords, &ok);
        mesh->materials = resize_array(mesh->materials, vertices, sizeof *mesh->materials, &ok);
    }
    if (triangles != builder->triangle_room) {
        mesh->triangles = resize_array(mesh->triangles, triangles, sizeof *mesh->triangles, &ok);
    }
    builder->vertex_room = vertices;
    builder->triangle_room = triangles;
    return ok || FAIL(builder->error, "out of memory, after %u triangles of the mesh %s",
                      mesh->triangle_count, builder->file.path);
}

static uint32_t room_for(uint32_t count, uint32_t room) {
    return count <= room ? room : count + count / 2 + 1024;
}

static bool check_position(MeshBuilder *builder, Point position) {
    for (int axis = 0; axis < 3; axis++) {
        if (!isfinite(position.at[axis])) {
            return REJECT_MESH(builder,
                               "is damaged: a coordinate is not a finite number; export it again");
        }
        if (fabs(position.at[axis]) > MESH_FARTHEST_UNSCALED) {
            return mesh_reject_reach(&builder->file, fabs(position.at[axis]), builder->error);
        }
    }
    return true;
}

static bool same_vertex(const TriangleMesh *mesh, uint32_t a, uint32_t b) {
    return mesh->vertices[a][0] == mesh->vertices[b][0] &&
           mesh->vertices[a][1] == mesh->vertices[b][1] &&
           mesh->vertices[a][2] == mesh->vertices[b][2] &&
           mesh->texcoords[a][0] == mesh->texcoords[b][0] &&
           mesh->texcoords[a][1] == mesh->texcoords[b][1] &&
           memcmp(&mesh->materials[a], &mesh->materials[b], sizeof(Material)) == 0;
}

bool mesh_builder_add_corner(MeshBuilder *builder, const FaceCorner *corner) {
    TriangleMesh *mesh = &builder->mesh;
    if (builder->corner_count == MAX_FACE_CORNERS) {
        return REJECT_MESH(builder, "has a face with over %d corners; export it as triangles",
                           MAX_FACE_CORNERS);
    }
    uint32_t vertex = mesh->vertex_count;
    if (!check_position(builder, corner->position) ||
        !make_room(builder, room_for(vertex + 1, builder->vertex_room), builder->triangle_room)) {
        return false;
    }
    point_store(mesh->vertices[vertex], corner->position);
    for (int i = 0; i < 2; i++) {
        mesh->texcoords[vertex][i] = isfinite(corner->texcoord[i]) ? corner->texcoord[i] : 0;
    }
    mesh->materials[vertex] = corner->material;

    uint64_t hash = hash_bytes(HASH_START, mesh->vertices[vertex], sizeof *mesh->vertices);
    hash = hash_bytes(hash, mesh->texcoords[vertex], sizeof *mesh->texcoords);
    uint32_t *recent = &builder->recent[(hash ^ hash >> 32) % COUNT_OF(builder->recent)];
    if (*recent >= vertex || !same_vertex(mesh, *recent, vertex)) {
        *recent = mesh->vertex_count++;
    }
    builder->corners[builder->corner_count++] = *recent;
    return true;
}

bool mesh_builder_end_face(MeshBuilder *builder) {
    TriangleMesh *mesh = &builder->mesh;
    uint32_t *corners = builder->corners;
    uint32_t count = builder->corner_count;
    builder->corner_count = 0;
    if (count < 3) {
        mesh->vertex_count = builder->face_start;
        mesh_builder_warn(builder, "has faces with under 3 corners, which are left out");
        return true;
    }
    builder->face_start = mesh->vertex_count;
    for (uint32_t i = 0; builder->is_mirrored && i < count / 2; i++) {
        uint32_t first = corners[i];
        corners[i] = corners[count - 1 - i];
        corners[count - 1 - i] = first;
    }
    uint32_t total = mesh->triangle_count + count - 2;
    // Cutting is quadratic in the corners, which is allowed for here. Only a tangled polygon is
    // cubic.
    builder->work_left +=
        (uint64_t)(WORK_PER_TRIANGLE + WORK_PER_CORNER_PAIR * count) * (count - 2);
    return mesh_builder_expect(builder, total) &&
           make_room(builder, builder->vertex_room, room_for(total, builder->triangle_room)) &&
           mesh_builder_spend(builder,
                              2 * polygon_cut(mesh, corners, count, builder->work_left / 2));
}

bool mesh_builder_finish(MeshBuilder *builder, TriangleMesh *mesh) {
    if (!builder->mesh.triangle_count) {
        return REJECT_MESH(builder, "has no triangles; export its faces, not only points or lines");
    }
    if (!make_room(builder, builder->mesh.vertex_count, builder->mesh.triangle_count)) {
        return false;
    }
    *mesh = builder->mesh;
    builder->mesh = (TriangleMesh){0};
    bool has_materials = false;
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        has_materials |= mesh->materials[i].is_set != 0;
    }
    if (!has_materials) {
        free(mesh->materials);
        mesh->materials = NULL;
    }
    if (!builder->has_texcoords) {
        free(mesh->texcoords);
        mesh->texcoords = NULL;
    }
    return true;
}

bool mesh_builder_expect(MeshBuilder *builder, uint64_t triangle_count) {
    return triangle_count <= MESH_MAX_TRIANGLES ||
           REJECT_MESH(builder, "has over %d million triangles; simplify it to fewer",
                       MESH_MAX_TRIANGLES / 1000000);
}

bool mesh_builder_spend(MeshBuilder *builder, uint64_t work) {
    builder->work_left = work < builder->work_left ? builder->work_left - work : 0;
    return builder->work_left > 0 ||
           REJECT_MESH(builder, "would take too long to read; export it as triangles, with fewer "
                                "parts and textures");
}

static void pass_on(MeshBuilder *builder, const char *message) {
    uint64_t hash = hash_text(HASH_START, message);
    for (uint32_t i = 0; i < builder->warning_count; i++) {
        if (builder->warnings[i] == hash) {
            return;
        }
    }
    const MeshSource *source = builder->source;
    if (builder->warning_count < MAX_MESH_WARNINGS) {
        builder->warnings[builder->warning_count++] = hash;
        warn_at(source->on_warning, source->where, "%s",
                builder->warning_count < MAX_MESH_WARNINGS
                    ? message
                    : "the mesh has more faults, which are not listed");
    }
}

void mesh_builder_warn(MeshBuilder *builder, const char *format, ...) {
    char message[sizeof builder->error->message];
    snprintf(message, sizeof message, "the mesh %s ", builder->file.path);
    size_t used = strlen(message);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message + used, sizeof message - used, format, arguments);
    va_end(arguments);
    pass_on(builder, message);
}

bool mesh_builder_demote_error(MeshBuilder *builder) {
    if (builder->error->status != SHOAL_BAD_INPUT || !builder->work_left) {
        return false;
    }
    // The error's message starts with its location, which a warning takes separately.
    ShoalError place;
    error_reject(&place, builder->source->where, "%s", "");
    pass_on(builder, builder->error->message + strlen(place.message));
    *builder->error = (ShoalError){0};
    return true;
}
