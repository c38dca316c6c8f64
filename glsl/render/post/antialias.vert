#version 430 core
// One point for each tile of the picture, which is drawn only if a mesh's outline crosses the tile.
// Splats leave no depth, and are smooth already.
#include "../frame.glsl"

layout(binding = UNIT_DEPTH) uniform sampler2D depths;

const int TAPS = 3;               // each way; filtered, they miss nothing over two pixels wide
const float OUTLINE_STEP = 0.004; // of the distance

float depth_at(vec2 corner, int column, int row) {
    vec2 at = corner + vec2(column, row) * (float(ANTIALIAS_TILE) / float(TAPS - 1));
    return textureLod(depths, at / vec2(env.width, env.height), 0.0).r;
}

vec3 row_of_depths(vec2 corner, int row) {
    return vec3(depth_at(corner, 0, row), depth_at(corner, 1, row), depth_at(corner, 2, row));
}

void main() {
    vec2 size = vec2(env.width, env.height);
    int tiles = (int(env.width) + ANTIALIAS_TILE - 1) / ANTIALIAS_TILE;
    vec2 corner = min(vec2(gl_VertexID % tiles, gl_VertexID / tiles) * float(ANTIALIAS_TILE), size - float(ANTIALIAS_TILE));
    mat3 rows = mat3(row_of_depths(corner, 0), row_of_depths(corner, 1), row_of_depths(corner, 2));
    // On a smooth surface, depth changes evenly.
    mat3 columns = transpose(rows);
    vec3 bend = max(abs(rows[0] - 2.0 * rows[1] + rows[2]), abs(columns[0] - 2.0 * columns[1] + columns[2]));
    float depth = rows[1][1];
    bool is_crossed = any(greaterThan(bend, vec3(OUTLINE_STEP * min(depth, 1.0 - depth) + 1e-6)));
    gl_PointSize = float(ANTIALIAS_TILE);
    gl_Position = vec4(is_crossed ? (2.0 * corner + float(ANTIALIAS_TILE)) / size - 1.0 : vec2(9.0), 0.0, 1.0);
}
