#include "render/flora.h"

#include "render/noise.h"
#include "sim/model/scenery.h"

#include "glsl/model/quaternion.h"
#include "glsl/model/random.h"

#include <math.h>

enum { MAX_STALKS = 40, MAX_SIDES = 6, TRIES_EACH = 3 };

static const float PLANTS_A_SQUARE = 9; // scale, where they grow thickest
static const float PATCH_SIZE = 2.2F;   // scales

// Lengths are in scales.
typedef struct {
    uint32_t stems, forks, generations, sides;
    float length, radius;
    float shortening, thinning; // from each stalk to the next
    float spread, flatness;     // how far a stalk strays, and how much it keeps to one plane
    float sway;
    float3 colors[3];
} Kind;

enum { KIND_STAGHORN, KIND_SPONGE, KIND_FAN, KIND_GRASS };

// clang-format off
static const Kind KINDS[] = {
    [KIND_STAGHORN] = {3, 3, 3, 4, .15F, .026F, .72F, .66F, .85F, 0,    0,
                       {{.85F, .32F, .26F}, {.5F, .26F, .72F}, {.9F, .66F, .34F}}},
    [KIND_SPONGE]   = {5, 0, 1, 6, .3F,  .036F, 1,    1.3F, .5F,  0,    0,
                       {{.95F, .3F, .03F}, {.9F, .66F, .04F}, {.56F, .1F, .5F}}},
    [KIND_FAN]      = {1, 2, 5, 3, .17F, .018F, .8F,  .76F, .95F, .92F, .05F,
                       {{.9F, .05F, .06F}, {.92F, .2F, .03F}, {.75F, .08F, .36F}}},
    [KIND_GRASS]    = {12, 1, 3, 3, .17F, .011F, .9F, .62F, .42F, 0,    .13F,
                       {{.1F, .3F, .04F}, {.2F, .36F, .05F}, {.07F, .24F, .07F}}},
};
// clang-format on

typedef struct {
    float3 foot, way;
    float length, radius;
    uint32_t generation;
} Stalk;

typedef struct {
    DrawMesh *flora;
    const Kind *kind;
    float3 root, facing, color;
    float size; // m
    uint32_t bits;
} Plant;

static float share_of(uint32_t bits) {
    return (float)(bits >> 8) / (1 << 24);
}

static float3 float3_of(const float v[3]) {
    return make3(v[0], v[1], v[2]);
}

// Darker at the root, and paler toward the tips.
static void add_vertex(const Plant *plant, float3 at, float3 normal, float shade) {
    float height = polar(subtract3(at, plant->root)).size / plant->size;
    float3 color = scale3(add_scaled3(plant->color, make3(1, 1, 0.8F), 0.5F * height * height),
                          shade * (0.5F + 2 * height));
    draw_mesh_add_vertex(plant->flora,
                         (Vertex){{at.x, at.y, at.z},
                                  {normal.x, normal.y, normal.z},
                                  {color.x, color.y, color.z},
                                  {plant->kind->sway * plant->size * 4 * height * height},
                                  .material = {.is_set = false}});
}

// A sponge's end is a dark hollow.
static void add_stalk(const Plant *plant, Stalk stalk) {
    const Kind *kind = plant->kind;
    float3 first = polar(across3(make3(0.3F, 0.1F, 0.9F), stalk.way)).direction;
    float3 second = cross3(stalk.way, first);
    float3 head = add_scaled3(stalk.foot, stalk.way, stalk.length);
    uint32_t base = plant->flora->vertex_count;
    uint32_t cap = base + 2 * kind->sides;
    for (uint32_t side = 0; side < kind->sides; side++) {
        float angle = 2 * PI_F * (float)side / (float)kind->sides;
        float3 out = add_scaled3(scale3(first, cosf(angle)), second, sinf(angle));
        add_vertex(plant, add_scaled3(stalk.foot, out, stalk.radius), out, 1);
        add_vertex(plant, add_scaled3(head, out, stalk.radius * kind->thinning), out, 1);
        uint32_t here = base + 2 * side;
        uint32_t next = base + 2 * ((side + 1) % kind->sides);
        draw_mesh_add_triangle(plant->flora, here, next, next + 1);
        draw_mesh_add_triangle(plant->flora, here, next + 1, here + 1);
        if (stalk.generation + 1 == kind->generations) {
            draw_mesh_add_triangle(plant->flora, here + 1, next + 1, cap);
        }
    }
    bool hollow = kind == &KINDS[KIND_SPONGE];
    add_vertex(plant, add_scaled3(head, stalk.way, hollow ? -stalk.radius : stalk.radius),
               stalk.way, hollow ? -1 : 1);
}

static Stalk stray(const Plant *plant, Stalk from, uint32_t number) {
    float3 draw = random_vector(random_more(plant->bits, number));
    float3 aside =
        add_scaled3(draw, plant->facing, -plant->kind->flatness * dot3(draw, plant->facing));
    from.way = polar(add_scaled3(from.way, aside, plant->kind->spread)).direction;
    from.length *= 1 + 0.35F * draw.y;
    return from;
}

static void add_plant(const Plant *plant, float3 way) {
    const Kind *kind = plant->kind;
    Stalk stalks[MAX_STALKS];
    uint32_t count = 0;
    for (; count < kind->stems; count++) {
        stalks[count] = stray(
            plant,
            (Stalk){plant->root, way, kind->length * plant->size, kind->radius * plant->size, 0},
            count);
    }
    for (uint32_t i = 0; i < count; i++) {
        Stalk stalk = stalks[i];
        add_stalk(plant, stalk);
        Stalk child = {add_scaled3(stalk.foot, stalk.way, 0.94F * stalk.length), stalk.way,
                       stalk.length * kind->shortening, stalk.radius * kind->thinning,
                       stalk.generation + 1};
        for (uint32_t fork = 0;
             fork < kind->forks && child.generation < kind->generations && count < MAX_STALKS;
             fork++, count++) {
            stalks[count] = stray(plant, child, count);
        }
    }
}

// Plants keep to patches, and to what faces the light.
static void try_plant(DrawMesh *flora, Plot plot, uint32_t corner, uint32_t bits) {
    const Vertex *vertices = plot.soil->vertices;
    const uint32_t *indices = &plot.soil->indices[corner];
    float3 root = float3_of(vertices[indices[0]].position);
    for (uint32_t i = 1; i < 3; i++) {
        float3 toward = subtract3(float3_of(vertices[indices[i]].position), root);
        root = add_scaled3(root, toward, share_of(random_more(bits, 100 + i)) / (float)i);
    }
    float3 normal = float3_of(vertices[indices[0]].normal);
    float3 up = rotate_back(obstacle_rotation(plot.obstacle), make3(0, 1, 0));
    float3 place = scale3(root, 1 / (PATCH_SIZE * plot.scale));
    float patch = noise_at((const float[]){place.x, place.y, place.z}, 1 << 16, 2, plot.seed);
    bool ground = plot.obstacle->shape == SHAPE_HEIGHTMAP;
    if (ground ? patch < 0.2F : dot3(normal, up) + 1.5F * patch < 0.25F) {
        return;
    }
    float3 draw = random_vector(bits);
    const Kind *kind = &KINDS[ground ? KIND_GRASS : random_more(bits, 103) % 4 % KIND_GRASS];
    Plant plant = {flora,
                   kind,
                   root,
                   polar(across3(draw, up)).direction,
                   kind->colors[random_more(bits, 104) % 3],
                   plot.scale * (0.95F + 0.45F * draw.x),
                   bits};
    add_plant(&plant, polar(add_scaled3(up, normal, 0.7F)).direction);
}

static float area_of(const DrawMesh *draw_mesh, uint32_t corner) {
    float normal[3];
    draw_mesh_face_normal(draw_mesh, corner, normal);
    return polar(float3_of(normal)).size / 2;
}

bool flora_plant(DrawMesh *flora, Plot plot, ShoalError *error) {
    double area = 0;
    for (uint32_t corner = 0; corner < plot.index_count; corner += 3) {
        area += (double)area_of(plot.soil, corner);
    }
    double wanted =
        area * plot.obstacle->growth * (double)(PLANTS_A_SQUARE / (plot.scale * plot.scale));
    uint32_t tries = (uint32_t)fmin(wanted, TRIES_EACH * plot.max_plants);
    size_t stalks = (size_t)tries * MAX_STALKS;
    if (!draw_mesh_allocate(flora, stalks * (2 * MAX_SIDES + 1), stalks * 3 * MAX_SIDES, error)) {
        return false;
    }
    // The tries are spread evenly over the area, triangle after triangle.
    double passed = 0;
    uint32_t done = 0;
    for (uint32_t corner = 0; corner < plot.index_count; corner += 3) {
        passed += (double)area_of(plot.soil, corner);
        while (done < tries &&
               (done + (double)share_of(scramble(done + plot.seed))) * area < passed * tries) {
            try_plant(flora, plot, corner, random_bits(plot.seed, done++, 0, 0));
        }
    }
    return true;
}
