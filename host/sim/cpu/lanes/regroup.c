// The twin of `regroup` in glsl/model/regroup.h. A batch's fish are near one another, so a run of
// them has the same cells around it, and these are looked up once.
#include "sim/cpu/lanes/lanes.h"

#include "glsl/model/regroup.h"
#include "glsl/model/school.h"

// Of the fish that are exposed. A run's last vector may reach past them.
enum { ROOM = BATCH_SIZE + MAX_LANES };
typedef struct {
    size_t count;
    int position[3][ROOM], place[3][ROOM];
    float way[3][ROOM];
} Exposed;

FUNCTION int3 int3_of(int (*columns)[ROOM], size_t i) {
    return make_int3(columns[0][i], columns[1][i], columns[2][i]);
}

static void find_places(const Batch *batch, int level, Exposed *restrict fish) {
    const int3 half_size = batch->species->tank.half_size;
    const int3 scale = batch->species->sight_levels[level].scale;
    const uint32_t step = batch->step;
    for (size_t i = 0; i < fish->count; i++) {
        int3 place = place_among_cells(half_size, scale, int3_of(fish->position, i), step);
        fish->place[0][i] = place.x;
        fish->place[1][i] = place.y;
        fish->place[2][i] = place.z;
    }
}

static void find_ways(const SightSums *restrict corners, size_t first, Exposed *restrict fish) {
    for (size_t lane = 0; lane < MAX_LANES; lane++) {
        size_t i = first + lane;
        Centroid centroid = no_centroid();
#pragma GCC unroll 8
        for (int corner = 0; corner < 8; corner++) {
            centroid = add_corner(centroid, int3_of(fish->place, i), corner, corners[corner]);
        }
        float3 way = way_to(centroid);
        fish->way[0][i] = way.x;
        fish->way[1][i] = way.y;
        fish->way[2][i] = way.z;
    }
}

static bool shares_cells(int3 a, int3 b) {
    return ((a.x ^ b.x) | (a.y ^ b.y) | (a.z ^ b.z)) >> SIGHT_BITS == 0;
}

static void pull_by_level(SightTable table, const Batch *batch, int level, Exposed *restrict fish,
                          Columns *restrict pulls) {
    find_places(batch, level, fish);
    for (size_t first = 0, end = 0; first < fish->count; first = end) {
        int3 place = int3_of(fish->place, first);
        while (end < fish->count && shares_cells(place, int3_of(fish->place, end))) {
            end++;
        }
        SightSums corners[8];
        for (int corner = 0; corner < 8; corner++) {
            corners[corner] =
                find_corner(table, batch->species->sight_levels[level], place, corner);
        }
        for (size_t i = first; i < end; i += MAX_LANES) {
            find_ways(corners, i, fish);
        }
    }
    for (size_t i = 0; i < fish->count; i++) {
        float3 way = make3(fish->way[0][i], fish->way[1][i], fish->way[2][i]);
        put_float3(pulls, 0, i, add_level(float3_at(pulls, 0, i), level, way));
    }
}

void OWN(regroup)(SightTable table, const Batch *batch, Columns *steerings) {
    const Rules rules = batch->species->rules;
    if (rules.regroup == 0) {
        return;
    }
    Exposed fish = {0};
    Columns pulls = {0};
    float gains[BATCH_SIZE];
    for (size_t i = 0; i < batch->count; i++) {
        gains[i] = regroup_gain(rules, neighbor_count(steering_at(steerings, i)));
        for (size_t axis = 0; axis < 3; axis++) {
            fish.position[axis][fish.count] = (int)batch->motion.word[axis][i];
        }
        fish.count += gains[i] > 0;
    }
    for (int level = 0; level < SIGHT_LEVELS; level++) {
        pull_by_level(table, batch, level, &fish, &pulls);
    }
    for (size_t i = 0, next = 0; i < batch->count; i++) {
        float3 pull = gains[i] > 0 ? float3_at(&pulls, 0, next++) : zero3();
        put_float3(steerings, 0, i,
                   flush3(add3(float3_at(steerings, 0, i), flush3(scale3(pull, gains[i])))));
    }
}
