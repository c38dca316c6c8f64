#include "body/loft.h"

#include "glsl/render/layout.h"

#include <cglm/cglm.h>

enum { MAX_VERTICES = 2048, MAX_TRIANGLES = 2048, EYE_SIDES = 12 };

static const struct {
    uint32_t rings, sides;
} LATTICES[MESH_LODS] = {{2, 4}, {4, 6}, {8, 8}, {28, 18}};

static const float TIP_ROUNDING = 0.12F; // of each edge of a fin, in the finest LOD
static const float BALL_RADIUS = 0.13F;
static const float EYE_BULGE = 0.3F; // of its radius

// Of the body's height. A diamond shows less of its back than a round body does, and would be
// brighter, so its flanks take their color from higher up.
static const float DIAMOND_LIFT = 0.15F;

typedef struct {
    DrawMesh *draw_mesh;
    const Anatomy *anatomy;
} Loft;

// `skin_up` is where on the flank's picture it takes its color from.
static uint32_t add_corner(Loft loft, Corner corner, float skin_up) {
    return draw_mesh_add_vertex(
        loft.draw_mesh,
        (Vertex){.position = {corner.out, corner.up, 0.5F - corner.along},
                 .skin_place = {corner.along, 0.5F - skin_up / loft.anatomy->skin_height}});
}

static uint32_t add_on_body(Loft loft, float along, float angle, float girth, float lift) {
    Station station = anatomy_station(loft.anatomy, along);
    float up = glm_lerp(station.bottom, station.top, 0.5F + 0.5F * girth * cosf(angle));
    float skin_up = up + lift * fabsf(sinf(angle)) * (station.top - station.bottom);
    return add_corner(loft, (Corner){along, up, girth * station.half_width * sinf(angle)}, skin_up);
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
        // Rings crowd toward the nose, where the profile bends most.
        float share = (float)ring / (float)(rings + 1);
        for (uint32_t side = 0; side < sides; side++) {
            add_on_body(loft, end * powf(share, rings > 4 ? 1.45F : 1.2F),
                        2 * GLM_PIf * (float)side / (float)sides, 1, sides == 4 ? DIAMOND_LIFT : 0);
        }
    }
    add_on_body(loft, end, 0, 0, 0);
    join_rings(loft.draw_mesh, rings, sides);
}

static Corner between(Corner a, Corner b, float share) {
    return (Corner){glm_lerp(a.along, b.along, share), glm_lerp(a.up, b.up, share),
                    glm_lerp(a.out, b.out, share)};
}

// The tail as one triangle of about its area.
static int blunt_outline(const Fin *fin, Corner *outline) {
    outline[0] = outline[1] = outline[2] =
        between(fin->corners[1], fin->corners[fin->corner_count - 1], 0.5F);
    for (int i = 1; i < fin->corner_count; i++) {
        Corner tip = between(fin->corners[0], fin->corners[i], 0.8F);
        outline[1] = tip.up > outline[1].up ? tip : outline[1];
        outline[2] = tip.up < outline[2].up ? tip : outline[2];
    }
    return 3;
}

// Returns the number of corners, of which the first is the fan's hub.
static int outline_of(const Fin *fin, int lod, Corner *outline) {
    if (lod == 0) {
        return blunt_outline(fin, outline);
    }
    int count = 0;
    for (int i = 0; i < fin->corner_count; i++) {
        const Corner *corner = &fin->corners[i];
        if (lod == MESH_LODS - 1 && i > 1 && i + 1 < fin->corner_count) {
            outline[count++] = between(*corner, corner[-1], 2 * TIP_ROUNDING);
            outline[count++] =
                between(*corner, between(corner[-1], corner[1], 0.5F), TIP_ROUNDING / 2);
            outline[count++] = between(*corner, corner[1], 2 * TIP_ROUNDING);
        } else {
            outline[count++] = *corner;
        }
    }
    return count;
}

static void add_face(Loft loft, const Corner *outline, int count, float side, bool reversed) {
    uint32_t hub = loft.draw_mesh->vertex_count;
    for (int i = 0; i < count; i++) {
        Corner corner = {outline[i].along, outline[i].up, side * outline[i].out};
        // A side fin takes its color from just below the middle of the flank, which is plain.
        float flank = 0.15F * anatomy_station(loft.anatomy, corner.along).bottom;
        add_corner(loft, corner, corner.out == 0 ? corner.up : flank);
    }
    for (uint32_t i = 1; i + 1 < (uint32_t)count; i++) {
        draw_mesh_add_triangle(loft.draw_mesh, hub, hub + i + reversed, hub + i + !reversed);
    }
}

static void add_fin(Loft loft, const Fin *fin, int lod) {
    Corner outline[3 * MAX_FIN_CORNERS] = {0};
    int count = outline_of(fin, lod, outline);
    for (int face = 0; face < (outline[1].out == 0 ? 2 : 4); face++) {
        add_face(loft, outline, count, face < 2 ? 1 : -1, face % 2 != 0);
    }
}

// On the flank, or so far out from it.
static uint32_t add_on_flank(Loft loft, float along, float up, float side, float lift) {
    Station station = anatomy_station(loft.anatomy, along);
    float level = (2 * up - station.top - station.bottom) / (station.top - station.bottom);
    float out = station.half_width * sqrtf(fmaxf(1 - level * level, 0)) + lift;
    return add_corner(loft, (Corner){along, up, side * out}, up);
}

static void add_eye(Loft loft, float side) {
    const Anatomy *anatomy = loft.anatomy;
    float radius = anatomy->eye_radius;
    uint32_t pupil =
        add_on_flank(loft, anatomy->eye_along, anatomy->eye_up, side, EYE_BULGE * radius);
    for (uint32_t i = 0; i < EYE_SIDES; i++) {
        float angle = -side * 2 * GLM_PIf * (float)i / EYE_SIDES;
        add_on_flank(loft, anatomy->eye_along - radius * cosf(angle),
                     anatomy->eye_up + radius * sinf(angle), side, 0);
        draw_mesh_add_triangle(loft.draw_mesh, pupil, pupil + 1 + i,
                               pupil + 1 + (i + 1) % EYE_SIDES);
    }
}

bool loft_body(DrawMesh *draw_mesh, const Anatomy *anatomy, int lod, ShoalError *error) {
    if (!draw_mesh_allocate(draw_mesh, MAX_VERTICES, MAX_TRIANGLES, error)) {
        return false;
    }
    Loft loft = {draw_mesh, anatomy};
    add_trunk(loft, LATTICES[lod].rings, LATTICES[lod].sides);
    for (const Fin *fin = anatomy->fins; fin < anatomy->fins + MAX_FINS && fin->corner_count;
         fin++) {
        if (lod >= fin->min_lod) {
            add_fin(loft, fin, lod);
        }
    }
    if (lod == MESH_LODS - 1) {
        add_eye(loft, 1);
        add_eye(loft, -1);
    }
    draw_mesh_smooth(draw_mesh);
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
            float girth = BALL_RADIUS * sinf(polar);
            draw_mesh_add_vertex(draw_mesh,
                                 (Vertex){.position = {girth * sinf(angle), girth * cosf(angle),
                                                       BALL_RADIUS * cosf(polar)}});
        }
    }
    join_rings(draw_mesh, rings, sides);
    draw_mesh_smooth(draw_mesh);
    return true;
}
