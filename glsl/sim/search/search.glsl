// The neighbor search, where most of a step's time goes. It finds the nine rows of candidates around a
// fish (rows.glsl), sifts them into bit masks (sift.glsl), and visits the hits (hits.glsl).
#include "hits.glsl"
#include "walk.glsl"

// Adds to `candidates` whatever happens, and visits none once they are over the budget.
void search_rows(inout Found found, inout uint candidates, Searcher searcher, uint budget) {
    Grid grid = searcher.relation.grid;
    ivec3 at = grid_coordinates(grid, searcher.fish.position);
    Sides ys = sides_of(grid.y, at.y, searcher.seams.cells.y);
    Sides zs = sides_of(grid.z, at.z, searcher.seams.cells.z);
    int limit = sift_limit(searcher);
    Interval cells = cells_within(grid.x, at.x, grid.x.reach);
    while (cells.first <= cells.last) {
        Window window = window_from(searcher, ys, zs, cells.first, cells.last);
        cells.first += window.cells;
        Rows a = rows_of(grid, at, window, window.origins[0], ys.gap, zs.gap.x);
        Rows b = rows_of(grid, at, window, window.origins[1], ys.gap, zs.gap.y);
        Rows c = rows_of(grid, at, window, window.origins[2], ys.gap, zs.gap.z);
        uvec3 sizes = (a.end - a.first) + (b.end - b.first) + (c.end - c.first);
        candidates = min(candidates + sizes.x + sizes.y + sizes.z, MAX_CROWD_CANDIDATES + 1u);
        uvec3 spans = max(a.end - (a.first & ~3u), max(b.end - (b.first & ~3u), c.end - (c.first & ~3u)));
        uint longest = candidates <= budget ? max(spans.x, max(spans.y, spans.z)) : 0u;

        ivec3 viewpoint = ivec3(window.beyond ? searcher.seams.viewpoint.x : searcher.viewpoint.x, searcher.viewpoint.yz);
        uint within = pack_rough(grid, viewpoint);
        uint change = within ^ pack_rough(grid, searcher.seams.viewpoint);
        uvec3 own = within ^ ys.beyond * (change & ROUGH_Y);
        uvec3 own_z = zs.beyond * (change & ROUGH_Z);
        for (uint skipped = 0u; skipped < longest; skipped += MASK_SLOTS) {
            visit_hits(found, searcher, viewpoint,
                       sift_rows(searcher, a, skipped, own ^ own_z.x, ys.beyond | zs.beyond.x << 1, limit),
                       sift_rows(searcher, b, skipped, own ^ own_z.y, ys.beyond | zs.beyond.y << 1, limit),
                       sift_rows(searcher, c, skipped, own ^ own_z.z, ys.beyond | zs.beyond.z << 1, limit));
        }
    }
}

// A fish is crowded once its candidates are over the budget. That depends on the buckets' sizes alone,
// never on the order within them. Unless the scene asks for a sample, what is found is then void.
void search(inout Found found, inout SearchCost cost, Relation relation, Swimmer fish, uint slot, bool folds,
            uint budget) {
    Searcher searcher = searcher_for(relation, fish, slot, folds);
    Found before = found;
    uint spent = cost.candidates;
    search_rows(found, cost.candidates, searcher, budget);
    if (USES(FEATURE_SAMPLES) && cost.candidates > budget) {
        found = before;
        cost.candidates = spent;
        walk(found, cost, searcher, true, 0u, 1u);
    }
}

bool needs_crowd_pass(SearchCost cost, uint budget) {
    return !USES(FEATURE_SAMPLES) && cost.candidates > budget;
}
