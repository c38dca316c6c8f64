// Which slots hold the nine rows of cells around a fish. They come three at a time, each row a
// component of a vector, so that their fetches are under way together.
#include "searcher.glsl"

// One of the three cells around a fish on y or z.
struct Side {
    float gap;   // as gap_to gives it; over 1 for a cell that is out of reach
    uint bucket; // its term in the number of a bucket
    bool beyond; // whether it lies across a seam
};

Side side_of(GridAxis axis, int coordinate, int seam_cells, int number) {
    Interval cells = cells_within(axis, coordinate, axis.reach);
    int cell = cells.first + number;
    bool beyond = is_beyond_seam(axis, cell);
    return Side(cell <= cells.last ? gap_to(axis, coordinate, cell) : 2.0,
                uint(beyond ? cell + seam_cells : cell) * axis.stride, beyond);
}

#define y_side(searcher, at, number) side_of(searcher.relation.grid.y, at.y, searcher.seams.cells.y, number)
#define z_side(searcher, at, number) side_of(searcher.relation.grid.z, at.z, searcher.seams.cells.z, number)

// Cells along x over which the buckets of every row are consecutive. One window nearly always holds
// all that a fish can reach. It ends early at a seam, or where a row runs off the table's end.
struct Window {
    int first, cells;
    bool beyond;   // whether it lies across the seam
    uvec3 buckets; // the terms of x and y for its first cell
};

Window window_from(Searcher searcher, ivec3 at, int first, int last) {
    Grid grid = searcher.relation.grid;
    bool beyond = is_beyond_seam(grid.x, first);
    int x = beyond ? first + searcher.seams.cells.x : first;
    uvec3 buckets = uint(x) + uvec3(y_side(searcher, at, 0).bucket, y_side(searcher, at, 1).bucket, y_side(searcher, at, 2).bucket);
    uvec3 highest = max(max((buckets + z_side(searcher, at, 0).bucket) & grid.bucket_mask,
                            (buckets + z_side(searcher, at, 1).bucket) & grid.bucket_mask),
                        (buckets + z_side(searcher, at, 2).bucket) & grid.bucket_mask);
    int room = int(grid.bucket_mask - max(highest.x, max(highest.y, highest.z))) + 1;
    return Window(first, min(min(last + 1 - first, grid.x.cells - x), room), beyond, buckets);
}

// The slots of three rows that have the same z.
struct Rows {
    uvec3 first, end;
};

Rows rows_of(Searcher searcher, ivec3 at, Window window, Side z) {
    Grid grid = searcher.relation.grid;
    Interval low = clip_row(grid, at, y_side(searcher, at, 0).gap, z.gap);
    Interval middle = clip_row(grid, at, y_side(searcher, at, 1).gap, z.gap);
    Interval high = clip_row(grid, at, y_side(searcher, at, 2).gap, z.gap);
    ivec3 from = max(ivec3(low.first, middle.first, high.first) - window.first, 0);
    ivec3 to = min(ivec3(low.last, middle.last, high.last) + 1 - window.first, window.cells);
    uvec3 origin = grid.first_bucket + ((window.buckets + z.bucket) & grid.bucket_mask);
    // An empty row may have no bucket at all, so it reads the table's first word twice.
    uvec3 exists = uvec3((from - to) >> 31);
    uvec3 first = (origin + uvec3(from)) & exists;
    uvec3 end = (origin + uvec3(to)) & exists;
    return Rows(uvec3(bucket_word(first.x), bucket_word(first.y), bucket_word(first.z)),
                uvec3(bucket_word(end.x), bucket_word(end.y), bucket_word(end.z)));
}
