#include "body/loft.h"

#include "body/loft_fin.h"

#include "glsl/render/layout.h"
#include "glsl/render/portable.h"

#include <cglm/cglm.h>

enum { MAX_VERTICES = 8192, MAX_TRIANGLES = 16384, EYE_SIDES = 12, FINEST = MESH_LODS - 1 };

static const struct {
    uint32_t rings, sides;
} LATTICES[MESH_LODS] = {{2, 4}, {4, 6}, {10, 8}, {36, 24}};

static const float BALL_RADIUS = 0.13F;
static const float EYE_BULGE = 0.3F; // of its radius

// Of the body's height. A diamond shows less of its back than a round body does, and would be
// brighter, so its flanks take their color from higher up.
static const float DIAMOND_LIFT = 0.16F;

static uint32_t add_on_body(Loft loft, float along, float angle, float girth, float lift) {
    Station station = anatomy_station(loft.anatomy, along);
    float up = glm_lerp(station.bottom, station.top, 0.5F + 0.5F * girth * cos_float(angle));
    float out =
        girth * copysignf(anatomy_out(loft.anatomy, station, cos_float(angle)), sin_float(angle));
    float skin_up = up + lift * fabsf(sin_float(angle)) * (station.top - station.bottom);
    return draw_mesh_add_vertex(
        loft.draw_mesh,
        vertex_at(loft, (Corner){along, up, out}, on_skin(loft, (Corner){along, skin_up, 0})));
}

// The mesh's vertices are a pole, the rings, and the other pole.
static void join_rings(DrawMesh *draw_mesh, uint32_t rings, uint32_t sides) {
    for (uint32_t side = 0; side < sides; side++) {
        uint32_t here = 1 + side;
        uint32_t next = 1 + (side + 1) % sides;
        draw_mesh_add_triangle(draw_mesh, 0, next, here);
        for (uint32_t ring = 1; ring < rings; ring++, here += sides, next += sides) {
            draw_mesh_add_triangle(draw_mesh, here, next, next + sides);
            draw_mesh_add_triangle(draw_mesh, here, next + sides, here + sides);
        }
        draw_mesh_add_triangle(draw_mesh, here, next, 1 + rings * sides);
    }
}

static void add_trunk(Loft loft, uint32_t rings, uint32_t sides) {
    float end = loft.anatomy->stations[STATIONS - 1].along;
    add_on_body(loft, 0, 0, 0, 0);
    for (uint32_t ring = 1; ring <= rings; ring++) {
        // Rings crowd toward the nose, where the profile bends most. A fine trunk ends square.
        float share = (float)ring / ((float)rings + (rings > 10 ? 0.1F : 1));
        for (uint32_t side = 0; side < sides; side++) {
            add_on_body(loft, end * pow_float(share, rings > 4 ? 1.6F : 1.2F),
                        2 * GLM_PIf * (float)side / (float)sides, 1, sides == 4 ? DIAMOND_LIFT : 0);
        }
    }
    add_on_body(loft, end, 0, 0, 0);
    join_rings(loft.draw_mesh, rings, sides);
}

// `reach` is in the eye's radii from its middle.
static uint32_t add_on_eye(Loft loft, float side, float angle, float reach) {
    const Anatomy *anatomy = loft.anatomy;
    float radius = anatomy->eye_radius;
    Corner place = {anatomy->eye_along - reach * radius * cos_float(angle),
                    anatomy->eye_up + reach * radius * sin_float(angle), 0};
    place.out = side * (anatomy_flank(anatomy, place.along, place.up) +
                        EYE_BULGE * radius * (0.85F - reach * reach));
    return draw_mesh_add_vertex(loft.draw_mesh, vertex_at(loft, place, on_skin(loft, place)));
}

static void add_eye(Loft loft, float side) {
    uint32_t pupil = add_on_eye(loft, side, 0, 0);
    for (uint32_t i = 0; i < EYE_SIDES; i++) {
        float angle = -side * 2 * GLM_PIf * (float)i / EYE_SIDES;
        uint32_t here = add_on_eye(loft, side, angle, 0.6F);
        uint32_t next = pupil + 1 + 2 * ((i + 1) % EYE_SIDES);
        add_on_eye(loft, side, angle, 1.05F);
        draw_mesh_add_triangle(loft.draw_mesh, pupil, here, next);
        draw_mesh_add_triangle(loft.draw_mesh, here, here + 1, next + 1);
        draw_mesh_add_triangle(loft.draw_mesh, here, next + 1, next);
    }
}

// Within the tail, the trunk is lit as a part of the fin.
static void flatten_tail(Loft loft, uint32_t trunk_vertices) {
    float root = loft.anatomy->fins[0].root[0].along;
    for (uint32_t i = 0; i < trunk_vertices; i++) {
        Vertex *vertex = &loft.draw_mesh->vertices[i];
        float share =
            0.75F * glm_smoothstep(root - 0.02F, root + 0.06F, 0.5F - vertex->position[2]);
        glm_vec3_mul(vertex->normal, (vec3){1, 1 - share, 1 - share}, vertex->normal);
        glm_vec3_normalize(vertex->normal);
    }
}

bool loft_body(DrawMesh *draw_mesh, const Anatomy *anatomy, int lod, bool has_own_skin,
               ShoalError *error) {
    if (!draw_mesh_allocate(draw_mesh, MAX_VERTICES, MAX_TRIANGLES, error)) {
        return false;
    }
    Loft loft = {draw_mesh, anatomy, has_own_skin};
    add_trunk(loft, LATTICES[lod].rings, LATTICES[lod].sides);
    uint32_t trunk_vertices = draw_mesh->vertex_count;
    Fin fin;
    for (int i = 0; fin_of(anatomy, i, &fin); i++) {
        if (lod >= fin.min_lod) {
            loft_fin(loft, &fin, lod);
        }
    }
    if (lod == FINEST) {
        add_eye(loft, 1);
        add_eye(loft, -1);
    }
    draw_mesh_smooth(draw_mesh);
    flatten_tail(loft, trunk_vertices);
    return true;
}

bool loft_ball(DrawMesh *draw_mesh, int lod, ShoalError *error) {
    if (!draw_mesh_allocate(draw_mesh, MAX_VERTICES, MAX_TRIANGLES, error)) {
        return false;
    }
    uint32_t rings = LATTICES[lod].rings;
    uint32_t sides = LATTICES[lod].sides;
    for (uint32_t ring = 0; ring <= rings + 1; ring++) {
        float polar = GLM_PIf * (float)ring / (float)(rings + 1);
        for (uint32_t side = 0; side < (ring % (rings + 1) ? sides : 1); side++) {
            float angle = 2 * GLM_PIf * (float)side / (float)sides;
            float girth = BALL_RADIUS * sin_float(polar);
            draw_mesh_add_vertex(
                draw_mesh, (Vertex){.position = {girth * sin_float(angle), girth * cos_float(angle),
                                                 BALL_RADIUS * cos_float(polar)}});
        }
    }
    join_rings(draw_mesh, rings, sides);
    draw_mesh_smooth(draw_mesh);
    return true;
}
