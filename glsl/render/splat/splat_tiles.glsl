// The tiles by which splats are sorted.
#include "../frame.glsl"

// In cells, from the picture's lower left corner.
vec2 place_in_cells(vec4 clip) {
    return (clip.xy / clip.w + 1.0) * (0.5 * vec2(env.width, env.height) / float(env.splat_grid.cell_side));
}

// The nearest, for a point outside the picture.
uint tile_at(vec4 clip) {
    vec2 last = vec2(env.splat_grid.columns, env.splat_grid.rows) - 1.0;
    uvec2 tile = uvec2(clamp(place_in_cells(vec4(clip.xyz, max(clip.w, 1e-9))), vec2(0.0), last)) / uint(SPLAT_TILE);
    return tile.y * uint(env.splat_grid.tile_columns) + tile.x;
}

ivec2 first_cell_of(uint tile) {
    uint columns = uint(env.splat_grid.tile_columns);
    return ivec2(tile % columns, tile / columns) * SPLAT_TILE;
}
