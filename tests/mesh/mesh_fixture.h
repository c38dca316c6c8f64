// Helpers that load mesh files and inspect the result.
#pragma once

#include "support.h"

#include "base/text.h"
#include "mesh/load.h"
#include "mesh/point.h"

#include <string.h>

static const Location place = {"reef.ini", 7};
static const double unscaled[3] = {1, 1, 1};

static char warnings[4096]; // of the last load, one a line

static inline void note_warning(void *user, Location where, const char *message) {
    (void)user;
    assert_int_equal(where.line, place.line);
    text_append(warnings, sizeof warnings, "%s\n", message);
}

static inline bool try_load(TriangleMesh *mesh, const char *name, const double scale[3],
                            bool *animated) {
    MeshSource source = {.path = name, .where = place, .on_warning.callback = note_warning};
    *warnings = '\0';
    bool ok = mesh_load(mesh, &source, animated, &test_error) &&
              mesh_scale(mesh, scale, &(Asset){"mesh", name, .where = place}, &test_error);
    if (!ok) {
        mesh_free(mesh);
    }
    return ok;
}

static inline TriangleMesh load(const char *name, const double scale[3], bool expect_animation) {
    TriangleMesh mesh;
    bool animated = !expect_animation;
    MUST(try_load(&mesh, name, scale, &animated));
    assert_int_equal(animated, expect_animation);
    return mesh;
}

static inline void assert_rejected(const char *name, const char *words) {
    TriangleMesh mesh;
    bool animated = false;
    assert_false(try_load(&mesh, name, unscaled, &animated));
    assert_bad_input(&test_error, "reef.ini:7: ", words);
    assert_contains(test_error.message, name);
    assert_true(!mesh.vertices && !mesh.triangles && !mesh.triangle_count);
}

static inline Point corner_of(const TriangleMesh *mesh, uint32_t triangle, int corner) {
    assert_in_range(mesh->triangles[triangle][corner], 0, mesh->vertex_count - 1);
    return point_from(mesh->vertices[mesh->triangles[triangle][corner]]);
}

// Positive if it faces +z.
static inline double area_of(const TriangleMesh *mesh, uint32_t triangle) {
    Point a = corner_of(mesh, triangle, 0);
    Point normal = point_cross(point_sub(corner_of(mesh, triangle, 1), a),
                               point_sub(corner_of(mesh, triangle, 2), a));
    return normal.at[2] / 2;
}

// That the file holds these triangles, each as nine coordinates, and gives no warning.
#define assert_triangles(name, ...)                                                                \
    check_triangles(name, (const double[]){__VA_ARGS__}, COUNT_OF(((const double[]){__VA_ARGS__})))

static inline void check_triangles(const char *name, const double *expected, size_t count) {
    TriangleMesh mesh = load(name, unscaled, false);
    assert_string_equal(warnings, "");
    assert_int_equal(9 * mesh.triangle_count, count);
    for (uint32_t i = 0; i < count; i++) {
        assert_near(corner_of(&mesh, i / 9, (int)(i / 3 % 3)).at[i % 3], expected[i], 1e-6);
    }
    mesh_free(&mesh);
}
