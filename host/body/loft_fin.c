#include "body/loft_fin.h"

#include "body/fin_surface.h"

#include "glsl/render/layout.h"

enum { FILLET_ROWS = 4 };

// Of its middle ray, by which the coarsest tail starts within the body.
static const float TAIL_OVERLAP = 1.3F;
static const float FRAYING = 0.9F; // how much clearer a fin is at its very edge

// Of a fin's vertices, beyond its fillet.
typedef struct {
    uint32_t count;
    float spans[7];
} Rows;

static const Rows FINLET_ROWS = {3, {0, 0.5F, 1}};
static const Rows RAYED_ROWS = {4, {0, 0.45F, 0.88F, 1}};
static const Rows FLESHY_ROWS = {7, {0, 0.2F, 0.4F, 0.6F, 0.8F, 0.95F, 1}};

// One of a fin's two faces, or of a pair's four.
typedef struct {
    FinFace left;
    float side; // 1 for the left one of a pair
    bool is_reversed;
} Face;

// `point` is on the left one of a pair.
static Vertex fin_vertex(Loft loft, const Face *face, Corner point, float ray, float span) {
    const Anatomy *anatomy = loft.anatomy;
    const Fin *fin = face->left.fin;
    Corner painted = on_skin(loft, point);
    if (fin_is_paired(fin)) {
        // Just below the middle of the flank, most pictures are plain.
        Corner plain = {point.along, 0.15F * anatomy_station(anatomy, point.along).bottom, 0};
        painted = loft.has_own_skin
                      ? plain
                      : fin_texcoord(anatomy, fin, ray, span, is_underside(&face->left));
    }
    point.out *= face->side;
    Vertex vertex = vertex_at(loft, point, painted);
    float stroke =
        fin->kind == FIN_PECTORAL ? glm_clamp_zo((span - FILLET_SPAN) / (1 - FILLET_SPAN)) : 0;
    float rowing = stroke * stroke * ray_length(&face->left, ray);
    vertex.detail[2] = face->side * anatomy->rowing[0] * rowing;
    vertex.detail[3] = anatomy->rowing[1] * rowing;
    return vertex;
}

static Vertex coarse_vertex(Loft loft, const Face *face, float ray, float span) {
    return fin_vertex(loft, face, fin_point(loft.anatomy, face->left.fin, ray, span), ray, span);
}

static void add_fin_triangle(Loft loft, const Face *face, uint32_t a, uint32_t b, uint32_t c) {
    draw_mesh_add_triangle(loft.draw_mesh, a, face->is_reversed ? c : b, face->is_reversed ? b : c);
}

// `blade` is the share of the way from the fillet to the edge.
static float thinness_at(const Anatomy *anatomy, const Fin *fin, float blade) {
    if (anatomy->clearness == 0 || fin->rays == 0) {
        return 0;
    }
    return (fin->kind == FIN_PECTORAL ? 0.9F : anatomy->clearness) * glm_clamp_zo(1.6F * blade) +
           (blade < 1 ? 0 : FRAYING);
}

// Columns crowd round a wing's leading edge, and there is one on each spine and one between two.
static float column_ray(const Fin *fin, uint32_t column, uint32_t columns) {
    float spiny = 2 * fin->spines;
    float share = ((float)column - spiny) / ((float)columns - spiny);
    return fin->rays == 0 ? share * (0.1F + share * (1.7F - 0.8F * share))
           : share < 0    ? (float)column / 2 / fin->rays
                          : glm_lerp(fin->spines / fin->rays, 1, share);
}

static Vertex fine_vertex(Loft loft, const Face *face, float ray, float span, float blade) {
    const Fin *fin = face->left.fin;
    Point point = fin_surface(&face->left, ray, span);
    Vertex vertex = fin_vertex(loft, face, point_corner(point), ray, span);
    vertex.detail[0] = ray * fin->rays;
    vertex.detail[1] = thinness_at(loft.anatomy, fin, blade);
    if (span == 0 && fin->fillet > 0) {
        // It outweighs the triangles' normals that are added to it, so no seam shows.
        point_store(vertex.normal, trunk_normal(loft.anatomy, point));
        vertex.normal[0] *= face->side;
    }
    return vertex;
}

static void add_fine_face(Loft loft, const Face *face) {
    const Fin *fin = face->left.fin;
    bool is_finlet = fin->corner_count <= 2;
    const Rows *blades = is_finlet ? &FINLET_ROWS : fin->rays > 0 ? &RAYED_ROWS : &FLESHY_ROWS;
    uint32_t fillet_rows = fin->fillet > 0 ? FILLET_ROWS : 0;
    uint32_t rows = fillet_rows + blades->count - 1;
    uint32_t columns =
        is_finlet ? 1 : 4 * (uint32_t)fin->corner_count - 4 + 2 * (uint32_t)fin->spines;
    for (uint32_t column = 0; column <= columns; column++) {
        float ray = glm_clamp_zo(column_ray(fin, column, columns));
        for (uint32_t row = 0; row <= rows; row++) {
            float blade = row < fillet_rows ? 0 : blades->spans[row - fillet_rows];
            float span = row < fillet_rows ? FILLET_SPAN * (float)row / FILLET_ROWS
                                           : glm_lerp(fillet_rows ? FILLET_SPAN : 0, 1, blade);
            uint32_t here =
                draw_mesh_add_vertex(loft.draw_mesh, fine_vertex(loft, face, ray, span, blade));
            if (column > 0 && row > 0) {
                add_fin_triangle(loft, face, here - rows - 2, here - rows - 1, here);
                add_fin_triangle(loft, face, here - rows - 2, here, here - 1);
            }
        }
    }
}

// A fan from the middle of its root.
static void add_coarse_face(Loft loft, const Face *face, int lod) {
    const Fin *fin = face->left.fin;
    int corners = lod <= 1 ? (fin->rays > 15 && fin->kind != FIN_TAIL ? 6 : 3) : fin->corner_count;
    uint32_t hub = draw_mesh_add_vertex(loft.draw_mesh, coarse_vertex(loft, face, 0.5F, 0));
    for (int i = -1; i <= corners; i++) {
        float ray = glm_clamp_zo((float)i / (float)(corners - 1));
        float span = i < 0 || i == corners ? 0 : 1;
        uint32_t here = draw_mesh_add_vertex(loft.draw_mesh, coarse_vertex(loft, face, ray, span));
        if (here > hub + 1) {
            add_fin_triangle(loft, face, hub, here - 1, here);
        }
    }
}

// One triangle of about its area. A second, for a fork, costs a software driver a sixth of a
// school's time.
static void add_coarsest_tail(Loft loft, const Face *face) {
    uint32_t hub =
        draw_mesh_add_vertex(loft.draw_mesh, coarse_vertex(loft, face, 0.5F, -TAIL_OVERLAP));
    draw_mesh_add_vertex(loft.draw_mesh, coarse_vertex(loft, face, 0, 0.8F));
    draw_mesh_add_vertex(loft.draw_mesh, coarse_vertex(loft, face, 1, 0.8F));
    add_fin_triangle(loft, face, hub, hub + 1, hub + 2);
}

void loft_fin(Loft loft, const Fin *fin, int lod) {
    for (int i = 0; i < (fin_is_paired(fin) ? 4 : 2); i++) {
        bool is_back = i % 2 != 0;
        Face face = {fin_face(loft.anatomy, fin, is_back), i < 2 ? 1 : -1, is_back != (i >= 2)};
        if (lod == MESH_LODS - 1) {
            add_fine_face(loft, &face);
        } else if (lod == 0 && fin->kind == FIN_TAIL) {
            add_coarsest_tail(loft, &face);
        } else {
            add_coarse_face(loft, &face, lod);
        }
    }
}
