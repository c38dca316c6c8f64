#include "render/fish_mesh.h"

#include "fail.h"

#include <cglm/cglm.h>

static const float DEEPEST_AT = 0.36F;
static const float MOST_HALF_HEIGHT = 0.092F;
static const float STALK_HALF_HEIGHT = 0.024F;
static const float WIDTH_PER_HEIGHT = 0.52F;

typedef struct {
    int rings, sides;
} Loft;

static const Loft LOFTS[] = {
    [DETAIL_LOW] = {3, 4}, [DETAIL_MEDIUM] = {6, 6}, [DETAIL_HIGH] = {18, 12}};

// A fan of triangles about the first corner. Corners are (along, up, left).
typedef struct {
    Detail least_detail;
    int corner_count;
    float corners[8][3];
} Fin;

// clang-format off
static const Fin FINS[] = {
    // The tail, forked.
    {DETAIL_LOW, 6, {{0.86F, 0, 0}, {0.80F, 0.022F, 0}, {1, 0.125F, 0}, {0.915F, 0, 0},
                     {1, -0.125F, 0}, {0.80F, -0.022F, 0}}},
    // On the back.
    {DETAIL_LOW, 4, {{0.35F, 0.07F, 0}, {0.43F, 0.16F, 0}, {0.475F, 0.112F, 0}, {0.55F, 0.06F, 0}}},
    // Under the tail's stalk, under the belly, and one behind each gill.
    {DETAIL_MEDIUM, 3, {{0.63F, -0.045F, 0}, {0.69F, -0.088F, 0}, {0.78F, -0.022F, 0}}},
    {DETAIL_HIGH, 3, {{0.44F, -0.08F, 0}, {0.53F, -0.118F, 0}, {0.50F, -0.075F, 0}}},
    {DETAIL_HIGH, 3, {{0.21F, -0.04F, 0.034F}, {0.34F, -0.062F, 0.085F}, {0.27F, -0.085F, 0.055F}}},
    {DETAIL_HIGH, 3, {{0.21F, -0.04F, -0.034F}, {0.34F, -0.062F, -0.085F}, {0.27F, -0.085F, -0.055F}}},
};
// clang-format on

float fish_half_height(float along) {
    if (along < DEEPEST_AT) {
        float rest = 1 - fmaxf(along, 0) / DEEPEST_AT;
        return MOST_HALF_HEIGHT * powf(1 - rest * rest, 0.72F);
    }
    float taper = fminf((along - DEEPEST_AT) / (BODY_END - DEEPEST_AT), 1);
    return glm_lerp(STALK_HALF_HEIGHT, MOST_HALF_HEIGHT,
                    0.5F + 0.5F * cosf(GLM_PIf * powf(taper, 1.2F)));
}

static uint16_t add_vertex(Mesh *mesh, float along, float up, float left) {
    mesh->vertices[mesh->vertex_count] = (MeshVertex){
        .position = {left, up, 0.5F - along},
        .skin_place = {along, 0.5F - up / SKIN_HEIGHT},
    };
    return mesh->vertex_count++;
}

// Each corner's normal gathers the triangles around it, by area.
static void add_triangle(Mesh *mesh, int a, int b, int c) {
    vec3 first;
    vec3 second;
    vec3 normal;
    glm_vec3_sub(mesh->vertices[b].position, mesh->vertices[a].position, first);
    glm_vec3_sub(mesh->vertices[c].position, mesh->vertices[a].position, second);
    glm_vec3_cross(first, second, normal);
    const int corners[] = {a, b, c};
    for (int i = 0; i < 3; i++) {
        glm_vec3_add(mesh->vertices[corners[i]].normal, normal, mesh->vertices[corners[i]].normal);
        mesh->indices[mesh->index_count++] = (uint16_t)corners[i];
    }
}

static void add_body(Mesh *mesh, Loft loft) {
    int nose = add_vertex(mesh, 0, 0, 0);
    for (int ring = 1; ring <= loft.rings; ring++) {
        // Rings crowd toward the nose, where the profile bends most.
        float along = BODY_END * powf((float)ring / (float)loft.rings, 1.3F);
        float height = fish_half_height(along);
        for (int side = 0; side < loft.sides; side++) {
            float angle = 2 * GLM_PIf * (float)side / (float)loft.sides;
            add_vertex(mesh, along, height * cosf(angle), WIDTH_PER_HEIGHT * height * sinf(angle));
        }
    }
    int end = add_vertex(mesh, BODY_END + 0.05F, 0, 0);

    for (int side = 0; side < loft.sides; side++) {
        int here = nose + 1 + side;
        int next = nose + 1 + (side + 1) % loft.sides;
        add_triangle(mesh, nose, next, here);
        for (int ring = 1; ring < loft.rings; ring++, here += loft.sides, next += loft.sides) {
            add_triangle(mesh, here, next, next + loft.sides);
            add_triangle(mesh, here, next + loft.sides, here + loft.sides);
        }
        add_triangle(mesh, here, next, end);
    }
}

static void add_fin(Mesh *mesh, const Fin *fin) {
    for (int face = 0; face < 2; face++) {
        int first = mesh->vertex_count;
        for (int i = 0; i < fin->corner_count; i++) {
            add_vertex(mesh, fin->corners[i][0], fin->corners[i][1], fin->corners[i][2]);
        }
        for (int i = 1; i + 1 < fin->corner_count; i++) {
            add_triangle(mesh, first, first + i + face, first + i + 1 - face);
        }
    }
}

void fish_mesh_build(Mesh *mesh, Detail detail) {
    mesh->vertex_count = mesh->index_count = 0;
    add_body(mesh, LOFTS[detail]);
    for (size_t i = 0; i < COUNT_OF(FINS); i++) {
        if (detail >= FINS[i].least_detail) {
            add_fin(mesh, &FINS[i]);
        }
    }
    for (int i = 0; i < mesh->vertex_count; i++) {
        glm_vec3_normalize(mesh->vertices[i].normal);
    }
}
