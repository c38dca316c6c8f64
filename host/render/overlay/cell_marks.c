// The cells of each species' own grid that hold a fish.
#include "render/overlay/overlay.h"

#include "glsl/model/grid.h"

#include <stdlib.h>
#include <string.h>

// With more, only the subject's neighbors are shown: all would be a solid block.
static const uint32_t MAX_MARKED_FISH = 10000;

typedef struct {
    uint32_t species;
    int at[3];
} Cell;

static Cell cell_of(const Model *model, uint32_t species, int3 position) {
    int3 at = grid_coordinates(model->layers.grids[species], position);
    return (Cell){species, {at.x >> CELL_BITS, at.y >> CELL_BITS, at.z >> CELL_BITS}};
}

static int compare_cells(const void *a, const void *b) {
    return memcmp(a, b, sizeof(Cell));
}

static void mark_cell(Marks *marks, const Model *model, Cell cell) {
    const Grid *grid = &model->layers.grids[cell.species];
    Tank tank = model->species[0].tank;
    const int cells[3] = {grid->x.cells, grid->y.cells, grid->z.cells};
    const double halves[3] = {tank.half_size.x, tank.half_size.y, tank.half_size.z};
    int center[3];
    float size[3];
    for (int axis = 0; axis < 3; axis++) {
        center[axis] = (int)(halves[axis] * ((2.0 * cell.at[axis] + 1) / cells[axis] - 1));
        size[axis] = (float)(halves[axis] / cells[axis]) * tank.unit;
    }
    mark_box((Pen){marks, {center[0], center[1], center[2]}, zero3(), 0x9ff0ff, 0.16F, 1},
             make3(size[0], size[1], size[2]));
}

static uint32_t list_neighbors(Cell *cells, const Model *model, const Inspection *inspection) {
    uint32_t count = inspection->listed_count;
    int3 own = inspection->motion.position;
    float unit = model->species[0].tank.unit;
    for (uint32_t i = 0; i < count; i++) {
        float4 offset = inspection->neighbors[i];
        cells[i] = cell_of(model, inspection->species,
                           make_int3(own.x + (int)(offset.x / unit), own.y + (int)(offset.y / unit),
                                     own.z + (int)(offset.z / unit)));
    }
    cells[count] = cell_of(model, inspection->species, own);
    return count + 1;
}

bool mark_cells(Overlay *overlay, const RenderContext *context, ShoalError *error) {
    const Model *model = &context->world->model;
    bool all = model->fish_count <= MAX_MARKED_FISH;
    Cell *cells = !all || world_read(context->world, &overlay->state, error)
                      ? allocate(MAX_MARKED_FISH, sizeof *cells, error)
                      : NULL;
    if (!cells) {
        return false;
    }
    uint32_t count = !all && overlay->inspections.count
                         ? list_neighbors(cells, model, overlay->inspections.of)
                         : 0;
    for (uint32_t i = 0; all && i < overlay->state.count; i++) {
        const Fish *fish = &overlay->state.fish[i];
        if (fish_is_present(fish)) {
            cells[count++] = cell_of(model, fish->species, fish->motion.position);
        }
    }
    qsort(cells, count, sizeof *cells, compare_cells);
    for (uint32_t i = 0; i < count; i++) {
        if (i == 0 || compare_cells(&cells[i - 1], &cells[i]) != 0) {
            mark_cell(&overlay->marks, model, cells[i]);
        }
    }
    free(cells);
    return true;
}
