// Which slots hold the nine rows of cells around a fish. There is no loop over the rows: each is a
// component of a vector, so all eighteen fetches are under way at once.
#include "searcher.glsl"

// The three cells around a fish on y or z.
struct Sides {
    vec3 gap;     // as gap_to gives it; over 1 for a cell that is out of reach
    uvec3 bucket; // each one's term in the number of a bucket
    uvec3 beyond; // 1 if it lies across a seam, else 0
};

Sides sides_of(GridAxis axis, int coordinate, int seam_cells) {
    Interval cells = cells_within(axis, coordinate, axis.reach);
    ivec3 cell = cells.first + ivec3(0, 1, 2);
    ivec3 beyond = ivec3(is_beyond_seam(axis, cell.x), is_beyond_seam(axis, cell.y), is_beyond_seam(axis, cell.z));
    vec3 gap = vec3(gap_to(axis, coordinate, cell.x),
                    cell.y <= cells.last ? gap_to(axis, coordinate, cell.y) : 2.0,
                    cell.z <= cells.last ? gap_to(axis, coordinate, cell.z) : 2.0);
    return Sides(gap, uvec3(cell + (seam_cells & -beyond)) * axis.stride, uvec3(beyond));
}

// Cells along x over which the buckets of every row are consecutive. One window nearly always holds
// all that a fish can reach. It ends early at a seam, or where a row runs off the table's end.
struct Window {
    int first, cells;
    bool beyond;      // whether it lies across the seam
    uvec3 origins[3]; // the buckets of its first cell, within the grid's own table: by z, and then by y
};

Window window_from(Searcher searcher, Sides ys, Sides zs, int first, int last) {
    Grid grid = searcher.relation.grid;
    bool beyond = is_beyond_seam(grid.x, first);
    int x = first + (beyond ? searcher.seams.cells.x : 0);
    uvec3 layer = uint(x) + ys.bucket;
    uvec3 origins[3] = uvec3[3]((layer + zs.bucket.x) & grid.bucket_mask, (layer + zs.bucket.y) & grid.bucket_mask,
                                (layer + zs.bucket.z) & grid.bucket_mask);
    uvec3 highest = max(origins[0], max(origins[1], origins[2]));
    int room = int(grid.bucket_mask - max(highest.x, max(highest.y, highest.z))) + 1;
    return Window(first, min(min(last + 1 - first, grid.x.cells - x), room), beyond, origins);
}

// The slots of three rows that have the same z.
struct Rows {
    uvec3 first, end;
};

Rows rows_of(Grid grid, ivec3 at, Window window, uvec3 origins, vec3 gaps_y, float gap_z) {
    Interval low = clip_row(grid, at, gaps_y.x, gap_z);
    Interval middle = clip_row(grid, at, gaps_y.y, gap_z);
    Interval high = clip_row(grid, at, gaps_y.z, gap_z);
    ivec3 from = max(ivec3(low.first, middle.first, high.first) - window.first, 0);
    ivec3 to = min(ivec3(low.last, middle.last, high.last) + 1 - window.first, window.cells);
    // An empty row may have no bucket at all, so it reads the table's first word twice.
    uvec3 exists = uvec3((from - to) >> 31);
    uvec3 first = (grid.first_bucket + origins + uvec3(from)) & exists;
    uvec3 end = (grid.first_bucket + origins + uvec3(to)) & exists;
    return Rows(uvec3(bucket_word(first.x), bucket_word(first.y), bucket_word(first.z)),
                uvec3(bucket_word(end.x), bucket_word(end.y), bucket_word(end.z)));
}
