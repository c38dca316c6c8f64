// Makes a triangle soup fit for winding numbers: welds it, orients it and covers its holes.
//
// Corner 3t + i is corner i of triangle t, and also names the side that leaves it. A vertex or an
// edge is named by the first corner or side that lies on it.
#include "mesh/bake/lattice.h"

#include <stdlib.h>
#include <string.h>

#define NONE UINT32_MAX

typedef struct {
    uint32_t words[3];
} HashKey;

typedef struct {
    uint32_t side_count;
    uint32_t sides; // the XOR of its sides, so that either of two gives the other
    int32_t flow;   // sides that run toward the higher vertex, less those that run back
} Edge;

typedef struct {
    int32_t vote; // its copies that are wound as it is, less those that are not
    bool counts;  // it has three distinct vertices, and is the first face with them
    bool reached;
} FaceState;

typedef struct {
    Triangle *triangles;
    uint32_t corner_count;
    uint32_t *vertex_of; // by corner
    uint32_t *edge_of;   // by side
    Edge *edges;
    FaceState *faces;
} Repairer;

static uint32_t next_corner(uint32_t corner) {
    return corner % 3 == 2 ? corner - 2 : corner + 1;
}

// For each key, the index of the first that equals it. For free(), or NULL.
static uint32_t *find_firsts(const HashKey *keys, uint32_t count, ShoalError *error) {
    size_t slot_count = 2 * (size_t)count + 1;
    uint32_t *slots = allocate(slot_count, sizeof *slots, error); // an index plus 1
    uint32_t *firsts = slots ? allocate(count, sizeof *firsts, error) : NULL;
    for (uint32_t i = 0; firsts && i < count; i++) {
        uint64_t hash = 0;
        for (int word = 0; word < 3; word++) {
            hash = (hash ^ hash >> 29 ^ keys[i].words[word]) * 0x9E3779B97F4A7C15u;
        }
        size_t slot = (hash >> 32) * slot_count >> 32;
        while (slots[slot] && memcmp(&keys[slots[slot] - 1], &keys[i], sizeof *keys) != 0) {
            slot = slot + 1 < slot_count ? slot + 1 : 0;
        }
        slots[slot] = slots[slot] ? slots[slot] : i + 1;
        firsts[i] = slots[slot] - 1;
    }
    free(slots);
    return firsts;
}

static bool weld(Repairer *repairer, HashKey *keys, ShoalError *error) {
    for (uint32_t corner = 0; corner < repairer->corner_count; corner++) {
        memcpy(&keys[corner], repairer->triangles[corner / 3].corners[corner % 3], sizeof *keys);
    }
    repairer->vertex_of = find_firsts(keys, repairer->corner_count, error);
    return repairer->vertex_of != NULL;
}

static int direction_of(const Repairer *repairer, uint32_t side) {
    return repairer->vertex_of[side] < repairer->vertex_of[next_corner(side)] ? 1 : -1;
}

// 1 if its vertices rise in the order listed, starting from the lowest; otherwise -1.
static int order_of(const Repairer *repairer, uint32_t face) {
    return direction_of(repairer, 3 * face) + direction_of(repairer, 3 * face + 1) +
           direction_of(repairer, 3 * face + 2);
}

static void sort_pair(uint32_t pair[2]) {
    if (pair[0] > pair[1]) {
        uint32_t higher = pair[0];
        pair[0] = pair[1];
        pair[1] = higher;
    }
}

static bool merge_copies(Repairer *repairer, HashKey *keys, ShoalError *error) {
    uint32_t count = repairer->corner_count / 3;
    for (uint32_t face = 0; face < count; face++) {
        memcpy(&keys[face], &repairer->vertex_of[3 * (size_t)face], sizeof *keys);
        sort_pair(keys[face].words);
        sort_pair(keys[face].words + 1);
        sort_pair(keys[face].words);
    }
    uint32_t *firsts = find_firsts(keys, count, error);
    if (!firsts) {
        return false;
    }
    for (uint32_t face = 0; face < count; face++) {
        const uint32_t *sorted = keys[face].words;
        uint32_t first = firsts[face];
        repairer->faces[face].counts =
            first == face && sorted[0] != sorted[1] && sorted[1] != sorted[2];
        repairer->faces[first].vote += order_of(repairer, face) * order_of(repairer, first);
        repairer->triangles[face].turn = 0;
    }
    free(firsts);
    return true;
}

static bool join_edges(Repairer *repairer, HashKey *keys, ShoalError *error) {
    for (uint32_t side = 0; side < repairer->corner_count; side++) {
        keys[side] =
            (HashKey){{repairer->vertex_of[side], repairer->vertex_of[next_corner(side)], 0}};
        sort_pair(keys[side].words);
    }
    repairer->edge_of = find_firsts(keys, repairer->corner_count, error);
    repairer->edges =
        repairer->edge_of ? allocate(repairer->corner_count, sizeof(Edge), error) : NULL;
    for (uint32_t side = 0; repairer->edges && side < repairer->corner_count; side++) {
        if (repairer->faces[side / 3].counts) {
            repairer->edges[repairer->edge_of[side]].side_count++;
            repairer->edges[repairer->edge_of[side]].sides ^= side;
        }
    }
    return repairer->edges != NULL;
}

// Spreads the turn of patch[0] over edges that join exactly two faces. Returns how many it reached.
static uint32_t spread_turn(Repairer *repairer, uint32_t *patch, bool *open) {
    uint32_t count = 1;
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t side = 3 * patch[i]; side < 3 * patch[i] + 3; side++) {
            const Edge *edge = &repairer->edges[repairer->edge_of[side]];
            uint32_t other = edge->sides ^ side;
            *open |= edge->side_count == 1;
            if (edge->side_count == 2 && !repairer->faces[other / 3].reached) {
                repairer->faces[other / 3].reached = true;
                repairer->triangles[other / 3].turn = -repairer->triangles[patch[i]].turn *
                                                      direction_of(repairer, side) *
                                                      direction_of(repairer, other);
                patch[count++] = other / 3;
            }
        }
    }
    return count;
}

// A patch faces the way most of it did in the file.
static void orient_patch(Repairer *repairer, uint32_t seed, uint32_t *patch) {
    patch[0] = seed;
    repairer->faces[seed].reached = true;
    repairer->triangles[seed].turn = 1;
    bool open = false;
    uint32_t count = spread_turn(repairer, patch, &open);
    int32_t votes = 0;
    bool two_sided = true;
    for (uint32_t i = 0; i < count; i++) {
        votes += repairer->faces[patch[i]].vote * repairer->triangles[patch[i]].turn;
        two_sided &= repairer->faces[patch[i]].vote == 0;
    }
    int32_t turn = votes < 0 ? -1 : 1;
    // A two-sided patch with no free edge is a wall between solids that touch, and cancels out.
    turn = two_sided && !open ? 0 : turn;
    for (uint32_t i = 0; i < count; i++) {
        repairer->triangles[patch[i]].turn *= turn;
    }
}

static bool orient(Repairer *repairer, ShoalError *error) {
    uint32_t *patch = allocate(repairer->corner_count / 3, sizeof *patch, error);
    if (!patch) {
        return false;
    }
    for (uint32_t face = 0; face < repairer->corner_count / 3; face++) {
        if (repairer->faces[face].counts && !repairer->faces[face].reached) {
            orient_patch(repairer, face, patch);
        }
    }
    free(patch);
    for (uint32_t side = 0; side < repairer->corner_count; side++) {
        repairer->edges[repairer->edge_of[side]].flow +=
            repairer->triangles[side / 3].turn * direction_of(repairer, side);
    }
    return true;
}

static Point position_of(const Repairer *repairer, uint32_t vertex) {
    return point_from(repairer->triangles[vertex / 3].corners[vertex % 3]);
}

// Repeatedly cuts off every other corner. Most triangles are then small and close to the rim,
// whereas every triangle of a fan would be near any point of the lid.
static bool cover_loop(const Repairer *repairer, const uint32_t *loop, uint32_t count,
                       Triangles *lids, ShoalError *error) {
    for (uint32_t step = 1; 2 * step < count; step *= 2) {
        for (uint32_t i = 0; i + step < count; i += 2 * step) {
            uint32_t last = i + 2 * step < count ? i + 2 * step : 0;
            if (!triangles_add(lids, position_of(repairer, loop[i]),
                               position_of(repairer, loop[i + step]),
                               position_of(repairer, loop[last]), error)) {
                return false;
            }
        }
    }
    return true;
}

// The open edges. As many leave each vertex as arrive, so a walk along them always closes.
typedef struct {
    uint32_t *exit;      // by vertex: the first of a list of edges that leave it, or NONE
    uint32_t *next_exit; // by edge
    uint32_t *path;      // the vertices of the walk so far
    uint32_t *step_of;   // by vertex: its place in `path` plus 1, or 0
} Rims;

static uint32_t start_of(const Repairer *repairer, uint32_t edge) {
    bool forward = repairer->edges[edge].flow * direction_of(repairer, edge) > 0;
    return repairer->vertex_of[forward ? edge : next_corner(edge)];
}

// Uses up an edge that leaves `vertex`, and returns its other end.
static uint32_t leave(Repairer *repairer, Rims *rims, uint32_t vertex) {
    uint32_t edge = rims->exit[vertex];
    int32_t *flow = &repairer->edges[edge].flow;
    *flow += *flow > 0 ? -1 : 1;
    if (*flow == 0) {
        rims->exit[vertex] = rims->next_exit[edge];
    }
    return repairer->vertex_of[edge] ^ repairer->vertex_of[next_corner(edge)] ^ vertex;
}

static bool cover_from(Repairer *repairer, Rims *rims, uint32_t vertex, Triangles *lids,
                       ShoalError *error) {
    uint32_t length = 0;
    while (rims->exit[vertex] != NONE) {
        rims->path[length++] = vertex;
        rims->step_of[vertex] = length;
        vertex = leave(repairer, rims, vertex);
        if (!rims->step_of[vertex]) {
            continue;
        }
        uint32_t start = rims->step_of[vertex] - 1;
        if (!cover_loop(repairer, rims->path + start, length - start, lids, error)) {
            return false;
        }
        while (length > start) {
            rims->step_of[rims->path[--length]] = 0;
        }
    }
    ASSERT(length == 0);
    return true;
}

static bool cover_holes(Repairer *repairer, Triangles *lids, ShoalError *error) {
    size_t count = repairer->corner_count;
    uint32_t *memory = allocate(4 * count, sizeof *memory, error);
    if (!memory) {
        return false;
    }
    Rims rims = {memory, memory + count, memory + 2 * count, memory + 3 * count};
    memset(rims.exit, 0xFF, count * sizeof *rims.exit);
    for (uint32_t edge = 0; edge < count; edge++) {
        if (repairer->edges[edge].flow) {
            uint32_t start = start_of(repairer, edge);
            rims.next_exit[edge] = rims.exit[start];
            rims.exit[start] = edge;
        }
    }
    bool ok = true;
    for (uint32_t vertex = 0; ok && vertex < count; vertex++) {
        ok = cover_from(repairer, &rims, vertex, lids, error);
    }
    free(memory);
    return ok;
}

bool repair_surface(const Triangles *surface, Triangles *lids, ShoalError *error) {
    Repairer repairer = {.triangles = surface->items, .corner_count = 3 * surface->count};
    repairer.faces = allocate(surface->count, sizeof *repairer.faces, error);
    HashKey *keys = repairer.faces ? allocate(repairer.corner_count, sizeof *keys, error) : NULL;
    bool ok = keys && weld(&repairer, keys, error) && merge_copies(&repairer, keys, error) &&
              join_edges(&repairer, keys, error);
    free(keys);
    ok = ok && orient(&repairer, error) && cover_holes(&repairer, lids, error);
    free(repairer.faces);
    free(repairer.edges);
    free(repairer.edge_of);
    free(repairer.vertex_of);
    return ok;
}
