#include "render/scenery/plant.h"

#include "body/noise.h"

#include "glsl/model/arithmetic.h"
#include "glsl/model/random.h"
#include "glsl/render/layout.h"

#include <math.h>
#include <stdlib.h>

enum {
    MAX_VERTICES = 1200,
    BRANCHLETS = 330,
    MAX_STALKS = 44,
    MAX_RINGS = 9,
    HUES = 4,
    FAN_RAYS = 14,
    FAN_ROWS = 3
};

static const float GOLDEN_ANGLE = 2.3999632F;
static const float SEA_FAN_ANGLE = 1; // radians that a fan spreads to each side

// One ring of a surface of revolution. Lengths are in units of the plant's size.
typedef struct {
    float radius, height, shade;
} Ring;

typedef struct {
    uint32_t count, sides, ring_count;
    float lumps, ruffle; // how uneven its surface is, and its outline
    Ring rings[MAX_RINGS];
    float scatter;  // how far the others stand from the first, in radii
    float scallops; // of a plate's radius; a plate also has ribs and branchlets
    float footprint;
} Lathe;

typedef struct {
    uint32_t stems, forks, generations, sides;
    float length, radius;
    float shortening, thinning; // from each stalk to the next
    float spread;               // how far a stalk strays
    float scatter;              // how far its stems stand apart
} Branching;

typedef struct {
    float pattern, sway;
    float3 colors[HUES], tips; // linear
    Lathe lathe;
    Branching branching;
} PlantTraits;

// Most living coral is brown, ochre or olive, from its algae, and pale where it grows.
// clang-format off
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"
static const PlantTraits TRAITS[] = {
    [PLANT_BRAIN] = {PATTERN_GROOVES, 0, {{.58F, .34F, .1F}, {.46F, .34F, .11F}, {.58F, .28F, .14F}, {.54F, .38F, .18F}},
        .lathe = {1, 32, 9, .2F, .3F, {{.1F, -.28F, .2F}, {.21F, -.18F, .3F}, {.25F, -.1F, .45F}, {.248F, -.04F, .6F}, {.225F, .015F, .8F},
                                      {.19F, .06F, .95F}, {.135F, .1F, 1}, {.07F, .122F, 1}, {0, .13F, 1}}, .footprint = .2F}},
    [PLANT_BOULDER] = {PATTERN_POLYPS, 0, {{.5F, .28F, .11F}, {.52F, .22F, .18F}, {.4F, .26F, .14F}, {.56F, .34F, .2F}},
        .lathe = {6, 20, 8, .5F, .6F, {{.06F, -.26F, .15F}, {.15F, -.14F, .25F}, {.152F, -.06F, .4F}, {.125F, -.005F, .6F}, {.098F, .036F, .85F}, {.07F, .064F, 1.05F},
                                      {.036F, .08F, 1.15F}, {0, .085F, 1.2F}}, 1.15F, .footprint = .14F}},
    [PLANT_RUBBLE] = {PATTERN_POLYPS, 0, {{.38F, .27F, .14F}, {.26F, .2F, .11F}, {.44F, .31F, .16F}, {.3F, .17F, .13F}},
        .lathe = {7, 7, 4, .9F, .9F, {{.13F, -.2F, .5F}, {.1F, -.06F, .7F}, {.06F, 0, 1}, {0, .018F, 1.1F}}, 5}},
    [PLANT_TABLE] = {PATTERN_POLYPS, 0, {{.46F, .24F, .1F}, {.36F, .22F, .2F}, {.5F, .2F, .15F}, {.38F, .3F, .1F}}, {.28F, .24F, .2F},
        .lathe = {1, 48, 7, .1F, .3F, {{.075F, -.18F, .5F}, {.045F, .07F, .8F}, {.13F, .125F, 1.1F}, {.3F, .162F, 1.1F}, {.28F, .172F, .6F},
                                       {.15F, .155F, .4F}, {0, .145F, .4F}}, 0, .16F, .38F},
        .branching = {.generations = 1, .sides = 4, .length = .026F, .radius = .0095F, .thinning = .8F, .spread = .3F}},
    [PLANT_SPONGE] = {PATTERN_POLYPS, 0, {{.66F, .2F, .04F}, {.6F, .42F, .06F}, {.3F, .13F, .34F}, {.5F, .12F, .1F}},
        .lathe = {4, 12, 7, .3F, .15F, {{.015F, -.22F, .1F}, {.04F, .08F, .55F}, {.047F, .18F, .85F}, {.042F, .27F, 1}, {.035F, .295F, 1.4F},
                                       {.026F, .275F, .3F}, {0, .17F, 0}}, 1.5F}},
    [PLANT_FAN] = {PATTERN_SEA_FAN, .05F, {{.8F, .08F, .06F}, {.9F, .28F, .05F}, {.55F, .13F, .42F}, {.85F, .18F, .14F}}, {.2F, .12F, .08F}},
    [PLANT_STAGHORN] = {PATTERN_POLYPS, 0, {{.46F, .28F, .11F}, {.38F, .24F, .2F}, {.5F, .38F, .16F}, {.24F, .24F, .38F}}, {.4F, .42F, .45F},
        .branching = {6, 2, 3, 5, .13F, .02F, .85F, .72F, .85F}},
    [PLANT_FINGERS] = {PATTERN_POLYPS, 0, {{.6F, .2F, .22F}, {.5F, .33F, .14F}, {.42F, .18F, .32F}, {.7F, .3F, .1F}}, {.4F, .32F, .28F},
        .branching = {11, 3, 2, 7, .1F, .026F, .7F, .8F, 1.15F}},
    [PLANT_GRASS] = {PATTERN_NONE, .13F, {{.1F, .24F, .04F}, {.18F, .28F, .05F}, {.07F, .2F, .06F}, {.2F, .24F, .06F}}, {.16F, .14F, .02F},
        .branching = {12, 1, 3, 3, .14F, .009F, .9F, .66F, .45F, .11F}},
};
// clang-format on

// A part of a plant, and the axes that it grows in.
typedef struct {
    float3 foot, direction, first, second;
} Axes;

static Axes axes_of(float3 foot, float3 direction, uint32_t bits) {
    float3 first =
        polar(across3(add3(random_vector(bits), make3(0.003F, 0.001F, 0.009F)), direction))
            .direction;
    return (Axes){foot, direction, first, cross3(direction, first)};
}

static float3 around(Axes axes, float angle) {
    return add_scaled3(scale3(axes.first, cosf(angle)), axes.second, sinf(angle));
}

static float wobble(const Plant *plant, float3 at, float features) {
    float3 place = scale3(subtract3(at, plant->root), features / plant->size);
    return noise_at((const float[]){place.x, place.y, place.z}, 1 << 16, 1, plant->bits & 0xFFFF);
}

// `shade` darkens the color, as toward the root. `tip` is 1 where the plant is growing, and paler.
static Vertex *add_vertex(DrawMesh *flora, const Plant *plant, float3 at, float shade, float tip) {
    const PlantTraits *traits = &TRAITS[plant->kind];
    float height = polar(subtract3(at, plant->root)).size / plant->size;
    float3 own = multiply3(traits->colors[plant->hue % HUES],
                           add_scaled3(make3(1, 1, 1), random_vector(plant->bits), 0.12F));
    float3 color = scale3(add_scaled3(own, traits->tips, tip), shade);
    Vertex vertex = {.position = {at.x, at.y, at.z},
                     .coarse = {color.x, color.y, color.z},
                     .texcoord = {traits->sway * plant->size * 4 * height * height},
                     .detail = {traits->pattern}};
    return &flora->vertices[draw_mesh_add_vertex(flora, vertex)];
}

static void join_rings(DrawMesh *flora, uint32_t lower, uint32_t sides) {
    for (uint32_t side = 0; side < sides; side++) {
        uint32_t here = lower + side;
        uint32_t next = lower + (side + 1) % sides;
        draw_mesh_add_triangle(flora, here, next, next + sides);
        draw_mesh_add_triangle(flora, here, next + sides, here + sides);
    }
}

// Closes the last ring with the vertex that follows it.
static void cap_ring(DrawMesh *flora, uint32_t sides) {
    uint32_t cap = flora->vertex_count - 1;
    for (uint32_t side = 0; side < sides; side++) {
        draw_mesh_add_triangle(flora, cap - sides + side, cap - sides + (side + 1) % sides, cap);
    }
}

// `out` is a unit vector across its axis. Also gives how far a lump stands out there.
static float3 lathe_point(const Plant *plant, Axes axes, Ring ring, float3 out, float *lump) {
    const Lathe *lathe = &TRAITS[plant->kind].lathe;
    float3 rim = add_scaled3(axes.foot, out, plant->size);
    float radius = ring.radius * (1 + lathe->ruffle * wobble(plant, rim, 2.2F));
    if (lathe->scallops > 0) {
        radius *= 1 + lathe->scallops * wobble(plant, rim, 4.7F);
    }
    float3 at = add_scaled3(add_scaled3(axes.foot, axes.direction, ring.height), out, radius);
    *lump = lathe->lumps * wobble(plant, at, 5.5F);
    return add_scaled3(at, add3(out, axes.direction), *lump * radius);
}

static void turn_on_lathe(DrawMesh *flora, const Plant *plant, Axes axes, float size,
                          float stretch) {
    const Lathe *lathe = &TRAITS[plant->kind].lathe;
    const Ring *last = &lathe->rings[lathe->ring_count - 1];
    for (const Ring *ring = lathe->rings; ring < last; ring++) {
        Ring own = {ring->radius * size, ring->height * size * stretch, 0};
        for (uint32_t side = 0; side < lathe->sides; side++) {
            float3 out = around(axes, 2 * PI_F * (float)side / (float)lathe->sides);
            float lump = 0;
            float3 at = lathe_point(plant, axes, own, out, &lump);
            Vertex *vertex = add_vertex(flora, plant, at, ring->shade * (1 + 2 * lump), 0);
            float on_plate = lathe->scallops > 0 ? ring->radius : 0;
            vertex->detail[1] = on_plate * dot3(out, axes.first);
            vertex->detail[2] = on_plate * dot3(out, axes.second);
        }
        if (ring > lathe->rings) {
            join_rings(flora, flora->vertex_count - 2 * lathe->sides, lathe->sides);
        }
    }
    add_vertex(flora, plant, add_scaled3(axes.foot, axes.direction, last->height * size * stretch),
               last->shade, 0);
    cap_ring(flora, lathe->sides);
}

typedef struct {
    float3 foot, direction;
    float length, radius;
    uint32_t generation;
} Stalk;

static void add_ring(DrawMesh *flora, const Plant *plant, Axes axes, Ring ring, float tip) {
    uint32_t sides = TRAITS[plant->kind].branching.sides;
    float3 middle = add_scaled3(axes.foot, axes.direction, ring.height);
    for (uint32_t side = 0; side < sides; side++) {
        float3 out = around(axes, 2 * PI_F * (float)side / (float)sides);
        add_vertex(flora, plant, add_scaled3(middle, out, ring.radius), ring.shade, tip);
    }
}

// A stem flares into the rock, and a last stalk ends in a dome.
static void add_stalk(DrawMesh *flora, const Plant *plant, Stalk stalk) {
    const Branching *branching = &TRAITS[plant->kind].branching;
    Axes axes = axes_of(stalk.foot, stalk.direction, plant->bits);
    bool is_last = stalk.generation + 1 == branching->generations;
    float step = 0.85F / (float)branching->generations;
    Ring foot = {stalk.radius, 0, 0.15F + step * (float)stalk.generation};
    Ring head = {stalk.radius * branching->thinning, stalk.length, foot.shade + step};
    add_ring(flora, plant, axes,
             stalk.generation > 0 ? foot : (Ring){1.7F * foot.radius, -0.4F * stalk.length, 0}, 0);
    add_ring(flora, plant, axes, head, is_last ? 0.35F : 0);
    join_rings(flora, flora->vertex_count - 2 * branching->sides, branching->sides);
    if (is_last) {
        for (int i = 1; i <= 2; i++) {
            float latitude = 0.55F * (float)i;
            add_ring(flora, plant, axes,
                     (Ring){cosf(latitude) * head.radius,
                            head.height + 1.15F * sinf(latitude) * head.radius, 1},
                     0.35F + 0.25F * (float)i);
            join_rings(flora, flora->vertex_count - 2 * branching->sides, branching->sides);
        }
        add_vertex(flora, plant,
                   add_scaled3(stalk.foot, stalk.direction, head.height + 1.15F * head.radius), 1,
                   1);
        cap_ring(flora, branching->sides);
    }
}

static Stalk stray(const Plant *plant, Stalk from, uint32_t number) {
    float3 draw = random_vector(random_more(plant->bits, number));
    float3 direction = add_scaled3(from.direction, draw, TRAITS[plant->kind].branching.spread);
    from.direction = polar(add_scaled3(direction, plant->direction, 0.25F)).direction;
    from.length *= 1 + 0.3F * draw.y;
    return from;
}

// Branchlets cover a plate as seeds do a sunflower, and lean outward toward its rim. See Vogel, "A
// Better Way to Construct the Sunflower Head", 1979.
static void add_branchlets(DrawMesh *flora, const Plant *plant, Axes axes, float stretch) {
    const PlantTraits *traits = &TRAITS[plant->kind];
    Ring rim = traits->lathe.rings[3];
    Ring middle = traits->lathe.rings[traits->lathe.ring_count - 1];
    for (uint32_t i = 0; i < BRANCHLETS; i++) {
        float share = sqrtf(((float)i + 0.5F) / BRANCHLETS);
        float3 out = around(axes, GOLDEN_ANGLE * (float)i);
        Ring ring = {share * rim.radius * plant->size,
                     blend(middle.height, rim.height + 0.006F, share) * plant->size * stretch, 0};
        float lump = 0;
        Stalk stalk = {
            lathe_point(plant, axes, ring, out, &lump),
            polar(add_scaled3(axes.direction, out, 0.3F * share + 2.5F * powf(share, 12)))
                .direction,
            traits->branching.length * plant->size, traits->branching.radius * plant->size, 0};
        add_stalk(flora, plant, stray(plant, stalk, i));
    }
}

static void grow_cluster(DrawMesh *flora, const Plant *plant) {
    const Lathe *lathe = &TRAITS[plant->kind].lathe;
    for (uint32_t i = 0; i < lathe->count; i++) {
        uint32_t bits = random_more(plant->bits, i);
        float3 draw = random_vector(bits);
        float3 aside = scale3(across3(draw, plant->direction), i > 0 ? 1.0F : 0.0F);
        float3 foot =
            add_scaled3(plant->root, aside, lathe->scatter * lathe->rings[2].radius * plant->size);
        float3 direction = polar(add_scaled3(plant->direction, aside, 0.25F)).direction;
        Axes axes = axes_of(foot, direction, bits);
        float stretch = 1 + 0.4F * draw.y;
        turn_on_lathe(flora, plant, axes, plant->size * (1 - 0.08F * (float)i), stretch);
        if (lathe->scallops > 0) {
            add_branchlets(flora, plant, axes, stretch);
        }
    }
}

static void grow_branches(DrawMesh *flora, const Plant *plant) {
    const Branching *branching = &TRAITS[plant->kind].branching;
    Stalk stalks[MAX_STALKS];
    Stalk stem = {plant->root, plant->direction, branching->length * plant->size,
                  branching->radius * plant->size, 0};
    uint32_t count = 0;
    for (; count < branching->stems; count++) {
        stalks[count] = stray(plant, stem, count);
        float3 aside = across3(random_vector(random_more(~plant->bits, count)), plant->direction);
        stalks[count].foot = add_scaled3(plant->root, aside, branching->scatter * plant->size);
    }
    for (uint32_t i = 0; i < count; i++) {
        Stalk stalk = stalks[i];
        add_stalk(flora, plant, stalk);
        Stalk child = {add_scaled3(stalk.foot, stalk.direction, 0.88F * stalk.length),
                       stalk.direction, stalk.length * branching->shortening,
                       stalk.radius * branching->thinning, stalk.generation + 1};
        for (uint32_t fork = 0; fork < branching->forks &&
                                child.generation < branching->generations && count < MAX_STALKS;
             fork++, count++) {
            stalks[count] = stray(plant, child, count);
        }
    }
}

// A sheet with a face on each side, which the shader cuts out with the sea fan texture.
static void grow_fan(DrawMesh *flora, const Plant *plant) {
    Axes axes = axes_of(plant->root, plant->direction, plant->bits);
    for (uint32_t i = 0; i < 2 * (FAN_RAYS + 1) * (FAN_ROWS + 1); i++) {
        uint32_t row = i % (FAN_ROWS + 1);
        uint32_t ray = i / (FAN_ROWS + 1) % (FAN_RAYS + 1);
        bool is_back = i >= (FAN_RAYS + 1) * (FAN_ROWS + 1);
        float span = (float)row / FAN_ROWS;
        float across = 2 * (float)ray / FAN_RAYS - 1;
        float angle = across * SEA_FAN_ANGLE;
        float3 direction =
            add_scaled3(scale3(axes.direction, cosf(angle)), axes.first, sinf(angle));
        float reach =
            plant->size *
            (0.58F - 0.12F * across * across +
             0.16F * wobble(plant, add_scaled3(plant->root, direction, plant->size), 3.1F));
        float3 at = add_scaled3(plant->root, direction, span * reach);
        at = add_scaled3(at, axes.second, 0.2F * span * reach * wobble(plant, at, 4));
        Vertex *vertex = add_vertex(flora, plant, at, 0.45F + 0.55F * span, span * span);
        vertex->detail[1] = 0.5F + span * sinf(angle) * SEA_FAN_HEIGHT / SEA_FAN_WIDTH;
        vertex->detail[2] = span * cosf(angle);
        uint32_t here = flora->vertex_count - 1;
        uint32_t beside = here - FAN_ROWS - 1;
        if (ray > 0 && row > 0) {
            draw_mesh_add_triangle(flora, beside - 1, is_back ? here : beside,
                                   is_back ? beside : here);
            draw_mesh_add_triangle(flora, beside - 1, is_back ? here - 1 : here,
                                   is_back ? here : here - 1);
        }
    }
}

uint32_t plant_vertices(PlantKind kind) {
    return MAX_VERTICES + (TRAITS[kind].lathe.scallops > 0
                               ? BRANCHLETS * (4 * TRAITS[kind].branching.sides + 1)
                               : 0);
}

float plant_footprint(PlantKind kind) {
    return TRAITS[kind].lathe.footprint;
}

void plant_grow(DrawMesh *flora, Plant plant) {
    uint32_t first = flora->vertex_count;
    if (plant.kind == PLANT_FAN) {
        grow_fan(flora, &plant);
    } else if (TRAITS[plant.kind].lathe.count > 0) {
        grow_cluster(flora, &plant);
    } else {
        grow_branches(flora, &plant);
    }
    ASSERT(flora->vertex_count - first <= plant_vertices(plant.kind));
}

// ---- The sea fan texture ----

enum { MAX_TWIGS = 8192 };

// In texels.
static const float TWIG_LENGTH = 6;
static const float TWIG_ROOM = 4.1F; // round its tip, where no other may end
static const float TWIG_RADIUS = 0.85F;
static const float RIB_RADIUS = 0.1F; // is added, times the square root of the twig's load

static const float FORKING = 0.6F; // the chance at each tip
static const float FORK_ANGLE = 0.75F;

typedef float Texels[SEA_FAN_HEIGHT][SEA_FAN_WIDTH][2];

// (x, y) is its tip, measured from the root. `load` counts the twigs that it bears.
typedef struct {
    float x, y, heading;
    uint32_t parent, load;
} Twig;

// The disc is antialiased, and each texel keeps the greatest value that it is given.
static void draw_disc(Texels texels, float x, float y, float radius, float rib) {
    x += SEA_FAN_WIDTH / 2.0F;
    for (int row = (int)fmaxf(y - radius - 1, 0); row < (int)fminf(y + radius + 2, SEA_FAN_HEIGHT);
         row++) {
        for (int column = (int)fmaxf(x - radius - 1, 0);
             column < (int)fminf(x + radius + 2, SEA_FAN_WIDTH); column++) {
            float away = hypotf((float)column + 0.5F - x, (float)row + 0.5F - y);
            float cover = clamp_float(radius + 0.5F - away, 0, 1);
            texels[row][column][0] = fmaxf(texels[row][column][0], cover);
            texels[row][column][1] = fmaxf(texels[row][column][1], cover * rib);
        }
    }
}

// The outline is lobed, and narrows to a stem.
static bool has_room(Texels taken, Twig twig) {
    float bearing = atan2f(twig.x, twig.y);
    float reach = hypotf(twig.x, twig.y) / SEA_FAN_HEIGHT;
    float lobes = noise_at((const float[]){3.4F * bearing, 2 * reach, 0.37F}, 1 << 16, 3, 5);
    return reach < fminf(0.86F + 0.3F * lobes, 0.98F) &&
           fabsf(twig.x) < 2 * TWIG_LENGTH * reach + 3 + 1.6F * fmaxf(twig.y - 22, 0) &&
           fabsf(bearing) < SEA_FAN_ANGLE * fminf(0.85F + 0.3F * lobes, 0.97F) &&
           taken[(int)twig.y][(int)(twig.x + SEA_FAN_WIDTH / 2.0F)][0] < 0.5F;
}

// Each tip grows outward or forks, wherever no other twig has taken the room.
static uint32_t grow_twigs(Twig *twigs, Texels taken) {
    uint32_t count = 1;
    for (uint32_t i = 0; i < count && count + 3 <= MAX_TWIGS; i++) {
        float3 draw = random_vector(random_bits(0, i, 0, 0));
        float outward = blend(twigs[i].heading, atan2f(twigs[i].x, twigs[i].y), 0.22F);
        const float turns[] = {0.4F * draw.x, copysignf(FORK_ANGLE, draw.y),
                               copysignf(FORK_ANGLE, -draw.y)};
        uint32_t most = count + (fabsf(draw.z) < FORKING ? 2 : 1);
        for (size_t k = 0; k < COUNT_OF(turns) && count < most; k++) {
            float heading = outward + turns[k];
            float length = TWIG_LENGTH * (1 + 0.25F * (float)k * fabsf(draw.x));
            Twig twig = {twigs[i].x + length * sinf(heading), twigs[i].y + length * cosf(heading),
                         heading, i, 1};
            if (has_room(taken, twig)) {
                draw_disc(taken, twig.x, twig.y, TWIG_ROOM, 0);
                twigs[count++] = twig;
            }
        }
    }
    return count;
}

// A branch's cross-section is the sum of those of the twigs that it bears. See Shinozaki et al., "A
// Quantitative Analysis of Plant Form: The Pipe Model Theory", 1964.
static void draw_twigs(Texels texels, Twig *twigs, uint32_t count) {
    for (uint32_t i = count - 1; i > 0; i--) {
        Twig *parent = &twigs[twigs[i].parent];
        parent->load += twigs[i].load;
        float rib = RIB_RADIUS * sqrtf((float)twigs[i].load);
        for (int k = 0; k < 10; k++) {
            draw_disc(texels, blend(twigs[i].x, parent->x, 0.1F * (float)k),
                      blend(twigs[i].y, parent->y, 0.1F * (float)k), TWIG_RADIUS + rib,
                      fminf(0.6F * rib, 1));
        }
    }
}

float *sea_fan_texels(ShoalError *error) {
    Twig *twigs = allocate(MAX_TWIGS, sizeof *twigs, error);
    Texels *taken = twigs ? allocate(1, sizeof *taken, error) : NULL;
    Texels *texels = taken ? allocate(1, sizeof *texels, error) : NULL;
    if (texels) {
        draw_twigs(*texels, twigs, grow_twigs(twigs, *taken));
    }
    free(twigs);
    free(taken);
    return (float *)texels;
}
