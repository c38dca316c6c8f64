#include "body/loft.h"

#include "body/fin.h"
#include "body/flank.h"

#include "glsl/render/layout.h"
#include "glsl/render/portable.h"

#include <cglm/cglm.h>

enum {
    MAX_VERTICES = 4096,
    MAX_TRIANGLES = 8192,
    EYE_SIDES = 12,
    SLIT_PIECES = 14,
    FIN_ROWS = 3,
    FLESHY_FIN_ROWS = 6,
    FINEST = MESH_LODS - 1
};

static const struct {
    uint32_t rings, sides;
} LATTICES[MESH_LODS] = {{2, 4}, {4, 6}, {10, 8}, {36, 24}};

static const float BALL_RADIUS = 0.13F;
static const float EYE_BULGE = 0.3F;        // of its radius
static const float FLESH_THICKNESS = 0.07F; // of a fin's root, each way
static const float FILLET = 1.5F;           // of that, where it flares into the body
static const float TAIL_OVERLAP =
    1.3F; // of its middle ray, by which the coarsest starts within the body
static const float ROOT_BLEND = 0.03F;  // lengths from the body
static const float FIN_RIPPLE = 0.035F; // of a ray's length

// Of the body's height. A diamond shows less of its back than a round body does, and would be
// brighter, so its flanks take their color from higher up.
static const float DIAMOND_LIFT = 0.22F;

typedef struct {
    DrawMesh *draw_mesh;
    const Anatomy *anatomy;
    bool has_own_skin;
} Loft;

// `painted` is where on the flank's picture it takes its color from.
static Vertex vertex_at(Loft loft, Corner corner, Corner painted) {
    return (Vertex){.position = {corner.out, corner.up, 0.5F - corner.along},
                    .skin_place = {painted.along, 0.5F - painted.up / loft.anatomy->skin_height}};
}

static uint32_t add_on_body(Loft loft, float along, float angle, float girth, float lift) {
    Station station = anatomy_station(loft.anatomy, along);
    float up = glm_lerp(station.bottom, station.top, 0.5F + 0.5F * girth * cos_float(angle));
    float out =
        girth * station.half_width * sin_float(angle) * (1 + loft.anatomy->keel * cos_float(angle));
    float skin_up = up + lift * fabsf(sin_float(angle)) * (station.top - station.bottom);
    return draw_mesh_add_vertex(
        loft.draw_mesh, vertex_at(loft, (Corner){along, up, out}, (Corner){along, skin_up, 0}));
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
            add_on_body(loft, end * pow_float(share, rings > 4 ? 1.6F : 1.2F),
                        2 * GLM_PIf * (float)side / (float)sides, 1, sides == 4 ? DIAMOND_LIFT : 0);
        }
    }
    add_on_body(loft, end, 0, 0, 0);
    join_rings(loft.draw_mesh, rings, sides);
}

// One of a fin's two faces, or of a pair's four.
typedef struct {
    const Fin *fin;
    float side; // 1 for the left one of a pair
    bool is_reversed;
    vec3 normal; // of the whole
} Face;

static float ray_length(Loft loft, const Fin *fin, float ray) {
    Corner root = fin_point(loft.anatomy, fin, ray, 0);
    Corner edge = fin_point(loft.anatomy, fin, ray, 1);
    return glm_vec3_norm((vec3){edge.along - root.along, edge.up - root.up, edge.out - root.out});
}

static Vertex fin_vertex(Loft loft, const Face *face, float ray, float span) {
    const Anatomy *anatomy = loft.anatomy;
    const Fin *fin = face->fin;
    Corner point = fin_point(anatomy, fin, ray, span);
    Corner painted = fin_skin_place(anatomy, fin, ray, span, face->normal[1] < 0);
    if (loft.has_own_skin && fin_is_paired(fin)) {
        // Just below the middle of the flank, most pictures are plain.
        painted = (Corner){point.along, 0.15F * anatomy_station(anatomy, point.along).bottom, 0};
    }
    point.out *= face->side;
    Vertex vertex = vertex_at(loft, point, painted);
    float rowing = fin->kind == FIN_PECTORAL ? span * span * ray_length(loft, fin, ray) : 0;
    vertex.detail[2] = face->side * anatomy->rowing[0] * rowing;
    vertex.detail[3] = anatomy->rowing[1] * rowing;
    return vertex;
}

static void add_fin_triangle(Loft loft, const Face *face, uint32_t a, uint32_t b, uint32_t c) {
    draw_mesh_add_triangle(loft.draw_mesh, a, face->is_reversed ? c : b, face->is_reversed ? b : c);
}

// A fleshy fin is a wing, thickest behind its leading edge. A rayed one is a thin sheet that
// ripples.
static void add_fine_face(Loft loft, const Face *face) {
    const Fin *fin = face->fin;
    uint32_t columns = fin->corner_count > 2 ? 4 * (uint32_t)fin->corner_count - 4 : 1;
    uint32_t rows = fin->corner_count <= 2 ? 2 : fin->rays > 0 ? FIN_ROWS : FLESHY_FIN_ROWS;
    float chord =
        hypotf(fin->root[1].along - fin->root[0].along, fin->root[1].up - fin->root[0].up);
    for (uint32_t column = 0; column <= columns; column++) {
        float ray = (float)column / (float)columns;
        float ripple = FIN_RIPPLE * ray_length(loft, fin, ray) * sin_float(9 * ray + 1) *
                       (rows == FIN_ROWS ? 1.0F : 0.0F);
        for (uint32_t row = 0; row <= rows; row++) {
            float span = (float)row / (float)rows;
            Vertex vertex = fin_vertex(loft, face, ray, span);
            if (fin->rays > 0) {
                vertex.position[0] += face->side * ripple * span * span;
                vertex.detail[0] = ray * fin->rays;
                vertex.detail[1] =
                    fminf(3 * span, 1) *
                    (fin->kind == FIN_PECTORAL && loft.anatomy->stiffness < 1
                         ? 1
                         : 0.85F * (1 - loft.anatomy->stiffness) * (1 - loft.anatomy->stiffness));
            } else {
                float fillet = FILLET * (1 - glm_smoothstep(0, 0.3F, span));
                float foil = 2.6F * sqrtf(ray) * (1 - ray) * (1 - span + fillet);
                glm_vec3_muladds((float *)face->normal, FLESH_THICKNESS * chord * foil,
                                 vertex.position);
            }
            uint32_t here = draw_mesh_add_vertex(loft.draw_mesh, vertex);
            if (column > 0 && row > 0) {
                add_fin_triangle(loft, face, here - rows - 2, here - rows - 1, here);
                add_fin_triangle(loft, face, here - rows - 2, here, here - 1);
            }
        }
    }
}

// A fan from the middle of its root. The coarsest is one triangle of about its area.
static void add_coarse_face(Loft loft, const Face *face, int lod) {
    const Fin *fin = face->fin;
    int corners = lod == 0   ? 2
                  : lod == 1 ? 3 + (fin->rays > 15 && fin->kind != FIN_TAIL)
                             : fin->corner_count;
    uint32_t hub = draw_mesh_add_vertex(loft.draw_mesh,
                                        fin_vertex(loft, face, 0.5F, lod == 0 ? -TAIL_OVERLAP : 0));
    for (int i = -(lod > 0); i < corners + (lod > 0); i++) {
        float ray = glm_clamp_zo((float)i / (float)(corners - 1));
        float span = i < 0 || i == corners ? 0 : lod == 0 ? 0.8F : 1;
        uint32_t here = draw_mesh_add_vertex(loft.draw_mesh, fin_vertex(loft, face, ray, span));
        if (here > hub + 1) {
            add_fin_triangle(loft, face, hub, here - 1, here);
        }
    }
}

static void find_normal(Loft loft, Face *face) {
    Vertex root = fin_vertex(loft, face, 0.5F, 0);
    Vertex first = fin_vertex(loft, face, 0, 1);
    Vertex last = fin_vertex(loft, face, 1, 1);
    glm_vec3_sub(first.position, root.position, first.position);
    glm_vec3_sub(last.position, root.position, last.position);
    glm_vec3_cross(first.position, last.position, face->normal);
    glm_vec3_scale_as(face->normal, face->is_reversed ? -1 : 1, face->normal);
}

static void add_fin(Loft loft, const Fin *fin, int lod) {
    for (int i = 0; i < (fin_is_paired(fin) ? 4 : 2); i++) {
        Face face = {fin, i < 2 ? 1 : -1, i % 2 != 0, {0}};
        find_normal(loft, &face);
        if (lod == FINEST) {
            add_fine_face(loft, &face);
        } else {
            add_coarse_face(loft, &face, lod);
        }
    }
}

// `reach` is in the eye's radii from its middle.
static uint32_t add_on_eye(Loft loft, float side, float angle, float reach) {
    const Anatomy *anatomy = loft.anatomy;
    float radius = anatomy->eye_radius;
    Corner place = {anatomy->eye_along - reach * radius * cos_float(angle),
                    anatomy->eye_up + reach * radius * sin_float(angle), 0};
    place.out = side * (anatomy_flank(anatomy, place.along, place.up) +
                        EYE_BULGE * radius * (0.85F - reach * reach));
    return draw_mesh_add_vertex(loft.draw_mesh, vertex_at(loft, place, place));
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

// A dark slit on the underside, where the flank's picture is too stretched to be sharp.
typedef struct {
    float along, curve; // it lies at along + curve * sin² of its angle from the belly's midline
    float from, to;     // those angles
    float width;
} Slit;

static void add_slit(Loft loft, Slit slit) {
    const Anatomy *anatomy = loft.anatomy;
    Corner pupil = {anatomy->eye_along, anatomy->eye_up, 0};
    for (uint32_t i = 0; i < 2 * (SLIT_PIECES + 1); i++) {
        uint32_t piece = i / 2;
        float share = (float)piece / SLIT_PIECES;
        float angle = glm_lerp(slit.from, slit.to, share);
        float width = slit.width * (0.2F + 3.2F * share * (1 - share));
        float along =
            slit.along + slit.curve * sin_float(angle) * sin_float(angle) + (i % 2 ? width : 0);
        uint32_t here = add_on_body(loft, along, GLM_PIf + angle, 1.012F, 0);
        glm_vec2_copy(vertex_at(loft, pupil, pupil).skin_place,
                      loft.draw_mesh->vertices[here].skin_place);
        if (i % 2 && piece > 0) {
            draw_mesh_add_triangle(loft.draw_mesh, here - 3, here - 1, here);
            draw_mesh_add_triangle(loft.draw_mesh, here - 3, here, here - 2);
        }
    }
}

// The eyes, and a shark's mouth and nostrils.
static void add_head(Loft loft) {
    add_eye(loft, 1);
    add_eye(loft, -1);
    if (loft.anatomy->jaw == 0 && !loft.has_own_skin) {
        add_slit(loft, (Slit){MOUTH_ALONG, MOUTH_CURVE, -0.82F, 0.82F, 0.005F});
        add_slit(loft, (Slit){0.044F, -0.012F, 0.62F, 1.05F, 0.0016F});
        add_slit(loft, (Slit){0.044F, -0.012F, -1.05F, -0.62F, 0.0016F});
    }
}

// Near the body, a paired fin's vertices take on its normal, so that the light shows no seam.
static void blend_roots(Loft loft, uint32_t first, uint32_t end) {
    for (Vertex *vertex = loft.draw_mesh->vertices + first; vertex < loft.draw_mesh->vertices + end;
         vertex++) {
        Station station = anatomy_station(loft.anatomy, 0.5F - vertex->position[2]);
        float half_width = fmaxf(station.half_width, 1e-3F);
        float half_height = fmaxf((station.top - station.bottom) / 2, 1e-3F);
        float up = vertex->position[1] - (station.top + station.bottom) / 2;
        float radii = hypotf(vertex->position[0] / half_width, up / half_height);
        float gap = (1 - 1 / fmaxf(radii, 1)) * hypotf(vertex->position[0], up);
        vec3 outward = {vertex->position[0] / (half_width * half_width),
                        up / (half_height * half_height), 0};
        glm_vec3_normalize(outward);
        float share = 0.85F * bell(gap, ROOT_BLEND) *
                      glm_smoothstep(0.01F, 0.025F, fabsf(vertex->position[0]));
        glm_vec3_lerp(vertex->normal, outward, share, vertex->normal);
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
    uint32_t first_fin = draw_mesh->vertex_count;
    Fin fin;
    for (int i = 0; fin_of(anatomy, i, &fin); i++) {
        if (lod >= fin.min_lod) {
            add_fin(loft, &fin, lod);
        }
    }
    uint32_t fins_end = draw_mesh->vertex_count;
    if (lod == FINEST) {
        add_head(loft);
    }
    draw_mesh_smooth(draw_mesh);
    if (lod == FINEST) {
        blend_roots(loft, first_fin, fins_end);
    }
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
