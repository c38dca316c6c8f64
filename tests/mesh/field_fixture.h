// Shapes to bake, and the checks that every baked field must pass.
#pragma once

#include "support.h"

#include "mesh/field.h"
#include "mesh/point.h"

#include <stdlib.h>

#define SPACING 0.1
#define assert_within(value, expected, spacings) assert_near(value, expected, (spacings)*SPACING)

enum { ROOM = 20000 }; // triangles

typedef struct {
    TriangleMesh mesh;
    DistanceField field;
    uint64_t random;
} Fixture;

static void with_fixture(void (*test)(Fixture *fixture)) {
    Fixture fixture = {0};
    MUST(mesh_allocate(&fixture.mesh, 3 * ROOM, ROOM, &test_error));
    fixture.mesh.vertex_count = fixture.mesh.triangle_count = 0;
    test(&fixture);
    mesh_free(&fixture.mesh);
    field_free(&fixture.field);
}

// A TEST whose body has an empty `fixture`.
#define FIELD_TEST(name)                                                                           \
    static void name##_body(Fixture *fixture);                                                     \
    TEST(name) {                                                                                   \
        with_fixture(name##_body);                                                                 \
    }                                                                                              \
    static void name##_body(Fixture *fixture)

static double uniform(Fixture *fixture) {
    fixture->random = fixture->random * 6364136223846793005u + 1442695040888963407u;
    return (double)(fixture->random >> 11) * 0x1p-53;
}

static Point xyz(double x, double y, double z) {
    return (Point){{x, y, z}};
}

static Point within(Fixture *fixture, double reach) {
    Point point;
    for (int axis = 0; axis < 3; axis++) {
        point.at[axis] = (2 * uniform(fixture) - 1) * reach;
    }
    return point;
}

static void add_triangle(TriangleMesh *mesh, Point a, Point b, Point c) {
    assert_true(mesh->triangle_count < ROOM);
    const Point corners[3] = {a, b, c};
    for (int i = 0; i < 3; i++) {
        mesh->triangles[mesh->triangle_count][i] = mesh->vertex_count;
        point_store(mesh->vertices[mesh->vertex_count++], corners[i]);
    }
    mesh->triangle_count++;
}

static void add_quad(TriangleMesh *mesh, Point a, Point b, Point c, Point d) {
    add_triangle(mesh, a, b, c);
    add_triangle(mesh, a, c, d);
}

static void add_sheet(TriangleMesh *mesh, Point center, Point u, Point v) {
    add_quad(mesh, point_sub(point_sub(center, v), u), point_add(point_sub(center, v), u),
             point_add(point_add(center, v), u), point_sub(point_add(center, v), u));
}

// Two triangles a face, in the order -x, +x, -y, +y, -z, +z.
static void add_box(TriangleMesh *mesh, Point center, Point half) {
    for (int face = 0; face < 6; face++) {
        int axis = face / 2;
        double sign = face % 2 ? 1 : -1;
        Point middle = center;
        middle.at[axis] = center.at[axis] + sign * half.at[axis];
        Point u = {{0}};
        Point v = {{0}};
        u.at[(axis + 1) % 3] = sign * half.at[(axis + 1) % 3];
        v.at[(axis + 2) % 3] = half.at[(axis + 2) % 3];
        add_sheet(mesh, middle, u, v);
    }
}

// A circle of radius `tube`, `ring` from the y axis, swept round that axis from its top down to
// the angle `end`. With no ring it is a sphere at pi and a dome at pi/2; otherwise a torus at 2 pi.
static void add_round(TriangleMesh *mesh, double ring, double tube, double end) {
    enum { STEPS = 48 };
    for (int i = 0; i < STEPS * STEPS; i++) {
        Point corners[4];
        for (int n = 0; n < 4; n++) {
            int row = i / STEPS + n / 2;
            double down = end * row / STEPS;
            double around = 2 * PI * ((i + n % 2) % STEPS) / STEPS;
            double radius = ring + tube * sin(down);
            corners[n] = xyz(radius * cos(around), tube * cos(down), radius * sin(around));
        }
        add_quad(mesh, corners[0], corners[1], corners[3], corners[2]);
    }
}

static Point corner_of(const TriangleMesh *mesh, uint32_t triangle, int corner) {
    return point_from(mesh->vertices[mesh->triangles[triangle][corner]]);
}

static void flip(TriangleMesh *mesh, uint32_t triangle) {
    uint32_t first = mesh->triangles[triangle][0];
    mesh->triangles[triangle][0] = mesh->triangles[triangle][1];
    mesh->triangles[triangle][1] = first;
}

static size_t count_of(const DistanceField *field) {
    return (size_t)field->size[0] * field->size[1] * field->size[2];
}

static double sample(const DistanceField *field, size_t x, size_t y, size_t z) {
    return (double)field->distances[x + field->size[0] * (y + field->size[1] * z)];
}

static double read_at(const DistanceField *field, Point point) {
    size_t cell[3];
    double shares[3][2];
    for (int axis = 0; axis < 3; axis++) {
        double at = (point.at[axis] - (double)field->origin[axis]) / (double)field->spacing;
        assert_between(at, 0, field->size[axis] - 1 + 1e-9);
        cell[axis] = (size_t)fmin(at, field->size[axis] - 2);
        shares[axis][1] = at - (double)cell[axis];
        shares[axis][0] = 1 - shares[axis][1];
    }
    double sum = 0;
    for (size_t n = 0; n < 8; n++) {
        sum += shares[0][n % 2] * shares[1][n / 2 % 2] * shares[2][n / 4] *
               sample(field, cell[0] + n % 2, cell[1] + n / 2 % 2, cell[2] + n / 4);
    }
    return sum;
}

static void check_triangles_are_covered(Fixture *fixture) {
    const TriangleMesh *mesh = &fixture->mesh;
    for (uint32_t i = 0; i < 3 * mesh->triangle_count + 20000; i++) {
        uint32_t triangle = i % mesh->triangle_count;
        Point base = point_mix(corner_of(mesh, triangle, 0), corner_of(mesh, triangle, 1),
                               fmin(uniform(fixture) * 1.1, 1));
        Point point =
            point_mix(corner_of(mesh, triangle, 2), base, fmin(uniform(fixture) * 1.1, 1));
        assert_between(read_at(&fixture->field, point), -HUGE_VAL, 0);
    }
}

// No step between neighbors over 2/sqrt(3) spacings means no gradient over 2.
static void check_samples(const DistanceField *field, Fill fill) {
    for (size_t i = 0; i < count_of(field); i++) {
        double value = (double)field->distances[i];
        assert_true(value == 0 ? !signbit(value) : fabs(value) >= 0x1p-30);
        size_t stride = 1;
        for (int axis = 0; axis < 3; stride *= field->size[axis++]) {
            size_t at = i / stride % field->size[axis];
            if (at > 0) {
                assert_between(fabs(value - (double)field->distances[i - stride]), 0,
                               (double)field->spacing * 2 / sqrt(3));
            }
            assert_true(value > 0 || fill == FILL_BELOW || (at > 0 && at < field->size[axis] - 1));
        }
    }
}

// Every field that a test bakes is held to the promises of field.h.
static const DistanceField *bake_with(Fixture *fixture, BakePlan plan) {
    ShoalError error;
    field_free(&fixture->field);
    assert_true(field_bake(&fixture->field, &fixture->mesh, plan, &error));
    assert_true(count_of(&fixture->field) <= plan.max_samples);
    check_triangles_are_covered(fixture);
    check_samples(&fixture->field, plan.fill);
    return &fixture->field;
}

static BakePlan plan_for(Fill fill) {
    return (BakePlan){.fill = fill, .spacing = SPACING, .max_samples = 1000000, .threads = 1};
}

static const DistanceField *bake(Fixture *fixture, Fill fill) {
    return bake_with(fixture, plan_for(fill));
}
