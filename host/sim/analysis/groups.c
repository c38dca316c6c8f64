// Union-find over cells so small that the fish within one are all linked.
#include "sim/analysis/groups.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    int64_t cell[3];
    int64_t position[3];
} Entry;

typedef struct {
    int64_t cell[3];
    uint32_t first, count; // of its entries
    uint32_t parent, size; // the latter of a root's whole group
} Cell;

typedef struct {
    double link;       // units
    int64_t half[3];   // of the tank
    int64_t across[3]; // cells
    int64_t reach[3];  // cells
    bool wraps;
    Entry *entries;
    Cell *cells;
    uint32_t cell_count;
} Finder;

// Of entries and of cells alike.
static int compare_cells(const void *a, const void *b) {
    const int64_t *left = a;
    const int64_t *right = b;
    int axis = left[0] != right[0] ? 0 : 1 + (left[1] == right[1]);
    return (left[axis] > right[axis]) - (left[axis] < right[axis]);
}

static uint32_t root_of(Cell *cells, uint32_t index) {
    while (cells[index].parent != index) {
        index = cells[index].parent = cells[cells[index].parent].parent;
    }
    return index;
}

static bool are_linked(const Finder *finder, const Cell *a, const Cell *b) {
    for (const Entry *one = finder->entries + a->first; one < finder->entries + a->first + a->count;
         one++) {
        for (const Entry *other = finder->entries + b->first;
             other < finder->entries + b->first + b->count; other++) {
            double square = 0;
            for (int axis = 0; axis < 3; axis++) {
                int64_t gap = llabs(one->position[axis] - other->position[axis]);
                gap =
                    finder->wraps && gap > finder->half[axis] ? 2 * finder->half[axis] - gap : gap;
                square += (double)gap * (double)gap;
            }
            if (square < finder->link * finder->link) {
                return true;
            }
        }
    }
    return false;
}

// Takes each pair of cells once, by the half of the offsets that come first.
static void join_neighbors(Finder *finder, uint32_t index) {
    Cell *cells = finder->cells;
    const int64_t *reach = finder->reach;
    int64_t offsets = (2 * reach[0] + 1) * (2 * reach[1] + 1) * (2 * reach[2] + 1);
    for (int64_t number = 0; number < offsets / 2; number++) {
        int64_t near[3];
        for (int64_t axis = 0, rest = number; axis < 3; rest /= 2 * reach[axis++] + 1) {
            near[axis] = cells[index].cell[axis] + rest % (2 * reach[axis] + 1) - reach[axis];
            near[axis] = finder->wraps ? (near[axis] + finder->across[axis]) % finder->across[axis]
                                       : near[axis];
        }
        const Cell *other = bsearch(near, cells, finder->cell_count, sizeof *cells, compare_cells);
        uint32_t root = root_of(cells, index);
        uint32_t other_root = other ? root_of(cells, (uint32_t)(other - cells)) : root;
        if (other && root != other_root && are_linked(finder, &cells[index], other)) {
            cells[other_root].parent = root;
            cells[root].size += cells[other_root].size;
        }
    }
}

static void sort_into_cells(Finder *finder, const int3 *positions, uint32_t count) {
    const double side = finder->link / 1.75; // under 1 / sqrt(3)
    double width[3];
    for (int axis = 0; axis < 3; axis++) {
        double whole = 2 * (double)finder->half[axis] + !finder->wraps;
        finder->across[axis] = (int64_t)fmax(ceil(whole / side), 1);
        width[axis] = fmax(whole, 1) / (double)finder->across[axis];
        finder->reach[axis] =
            (int64_t)fmin(ceil(finder->link / width[axis]), (double)finder->across[axis] - 1);
    }
    for (uint32_t i = 0; i < count; i++) {
        Entry *entry = &finder->entries[i];
        *entry = (Entry){.position = {positions[i].x, positions[i].y, positions[i].z}};
        for (int axis = 0; axis < 3; axis++) {
            entry->cell[axis] =
                (int64_t)((double)(entry->position[axis] + finder->half[axis]) / width[axis]);
        }
    }
    qsort(finder->entries, count, sizeof(Entry), compare_cells);
    for (uint32_t i = 0; i < count; i++) {
        const int64_t *at = finder->entries[i].cell;
        if (i == 0 || compare_cells(at, finder->entries[i - 1].cell) != 0) {
            finder->cells[finder->cell_count] =
                (Cell){{at[0], at[1], at[2]}, i, .parent = finder->cell_count};
            finder->cell_count++;
        }
        Cell *last = &finder->cells[finder->cell_count - 1];
        last->size = ++last->count;
    }
}

bool find_groups(Tank tank, const int3 *positions, uint32_t count, double meters, Groups *groups,
                 ShoalError *error) {
    if (meters <= 0) {
        *groups = (Groups){count, count > 0};
        return true;
    }
    // Positions are whole units, so any gap under 1 links just those that coincide.
    Finder finder = {.link = fmax(meters / (double)tank.unit, 1),
                     .half = {tank.half_size.x, tank.half_size.y, tank.half_size.z},
                     .wraps = tank.wraps,
                     .entries = allocate(count, sizeof(Entry), error),
                     .cells = allocate(count, sizeof(Cell), error)};
    bool ok = finder.entries && finder.cells;
    if (ok) {
        sort_into_cells(&finder, positions, count);
    }
    for (uint32_t i = 0; i < finder.cell_count; i++) {
        join_neighbors(&finder, i);
    }
    *groups = (Groups){0};
    for (uint32_t i = 0; i < finder.cell_count; i++) {
        groups->count += finder.cells[i].parent == i;
        groups->largest =
            finder.cells[i].size > groups->largest ? finder.cells[i].size : groups->largest;
    }
    free(finder.entries);
    free(finder.cells);
    return ok;
}
