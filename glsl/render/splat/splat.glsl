// Draws a fish of a few pixels as a short stroke that covers just as much as its mesh would.
// Coverage, unlike a thin triangle, changes smoothly as the fish moves: a far school shimmers
// and does not sparkle.
#include "../../dispatch.glsl"
#include "splat_cells.glsl"
#include "splat_tiles.glsl"
#include "splat_light.glsl"

#if defined(SAMPLES) && SAMPLES > 1
layout(binding = UNIT_DEPTH) uniform sampler2DMS depths;
#else
layout(binding = UNIT_DEPTH) uniform sampler2D depths;
#endif
layout(std430, binding = 1) readonly buffer Splats { uint splats[]; };
layout(std430, binding = 2) readonly buffer SplatCommandsBlock { uint blend_command[4]; SplatCommands commands[]; };
layout(std430, binding = 3) buffer SplatLights { uint splat_lights[]; }; // four a cell
layout(std430, binding = 4) buffer SplatCovers { uint splat_covers[]; };

// What a splat adds to one cell.
struct Share {
    uvec4 light; // red, green and blue times the weight, and the weight
    uint cover;
    uint nearness;
};

// The shader that includes this file defines it.
void add_share(ivec2 cell, Share share);

void add_to_picture(ivec2 cell, Share share) {
    int i = cell_number(cell);
    atomicAdd(splat_lights[4 * i], share.light.r);
    atomicAdd(splat_lights[4 * i + 1], share.light.g);
    atomicAdd(splat_lights[4 * i + 2], share.light.b);
    atomicAdd(splat_lights[4 * i + 3], share.light.a);
    atomicAdd(splat_covers[i], share.cover);
    if (env.keeps_depths != 0u) {
        atomicMax(splat_depths[i], share.nearness);
    }
}

const float STROKE_LENGTHS = 0.75;
const float MAX_SPLAT_LIGHT = 256.0; // a cell's sum holds about 250 layers of fish that are so bright
const float MAX_TILE_WEIGHT = 1e9; // four tiles meet at a cell, and its sums have 32 bits
const float WEIGHT_HALVINGS = 8.0; // from the school's near side to its far side
const float HIDING_HALVINGS = 4.0;

// Splats are not sorted by depth. Nearer fish weigh more in a pixel's mean, and so seem to be in front: McGuire
// and Bavoil, "Weighted Blended Order-Independent Transparency", 2013. A few random fish weigh more too, as if
// they hid the rest, because an even mean would leave a deep school without texture.
float weight_of(FishInstance fish) {
    float middle = dot(view.focus, view.forward);
    float front = max(middle - view.radius, 0.0);
    float behind = (dot(fish.center, view.forward) - front) / max(middle + view.radius - front, view.radius);
    return WEIGHT_SCALE * exp2(-WEIGHT_HALVINGS * clamp(behind, 0.0, 1.0) - HIDING_HALVINGS * min(4.0 * abs(fish.jitter.z), 1.0));
}

#ifdef EMBEDDED
// Negative for what is clipped.
float depth_at(vec4 clip) {
    float depth = env.depth_from_zero != 0u ? clip.z / clip.w : 0.5 + 0.5 * clip.z / clip.w;
    return clip.w > 0.0 && depth <= 1.0 ? depth : -1.0;
}

bool test_depth(ivec2 at, float depth) {
    return true;
}
#else
float depth_at(vec4 clip) {
    return clip.z > -clip.w ? 0.5 + 0.5 * clip.z / clip.w : -1.0;
}

bool test_depth(ivec2 at, float depth) {
    return depth < texelFetch(depths, at * env.splat_grid.cell_side, 0).r;
}
#endif

void add_to_cell(ivec2 at, float depth, float cover, vec4 weighted) {
    uvec2 grid = uvec2(env.splat_grid.columns, env.splat_grid.rows);
    if (all(lessThan(uvec2(at), grid)) && cover > 0.5 / COVER_SCALE && test_depth(at, depth)) {
        add_share(at, Share(uvec4(weighted * cover + 0.5), uint(cover * COVER_SCALE + 0.5), by_nearness(floatBitsToUint(abs(depth)))));
    }
}

// Lengths are in cells.
struct Splat {
    vec2 center, extent;
    float least_span;
    float area; // 0 if it is not drawn
    float depth;
    vec4 weighted; // its light times its weight, and its weight
};

// Steps along the stroke's longer axis, and shares each step between the two cells across it. See Wu,
// "An Efficient Antialiasing Technique", 1991.
void stroke(Splat splat) {
    bool steep = abs(splat.extent.y) > abs(splat.extent.x);
    vec2 center = steep ? splat.center.yx : splat.center;
    vec2 extent = steep ? splat.extent.yx : splat.extent;
    float span = max(abs(extent.x), splat.least_span);
    float rise = extent.y / span * sign(extent.x);
    float start = center.x - 0.5 * span;
    for (float x = floor(start); splat.area > 0.0 && x < start + span; x++) {
        float cover = splat.area / span * (min(x + 1.0, start + span) - max(x, start));
        float y = center.y + rise * (x + 0.5 - center.x) - 0.5;
        ivec2 at = ivec2(x, floor(y));
        add_to_cell(steep ? at.yx : at, splat.depth, cover * (1.0 - fract(y)), splat.weighted);
        at.y++;
        add_to_cell(steep ? at.yx : at, splat.depth, cover * fract(y), splat.weighted);
    }
}

// `tile_splats` is at least the number of its species' splats in its tile.
Splat splat_of(uint slot, uint tile_splats) {
    FishInstance fish = load_instance(slot);
    Pose pose = pose_of(slot, fish);
    vec3 gaze = turned(vec4(pose.orientation.xyz, -pose.orientation.w), gaze_at(fish.center));
    vec4 clip = to_clip(fish.center);
    vec4 nose = to_clip(fish.center + turned(pose.orientation, vec3(0.0, 0.0, 0.5 * fish.size)));
    vec2 center = place_in_cells(clip);
    vec2 extent = 2.0 * STROKE_LENGTHS * (place_in_cells(nose) - center);
    float pixels = fish.size * pixels_per_meter(clip) / float(env.splat_grid.cell_side);

    // Off the middle of a wide picture, perspective stretches what is seen.
    float stretch = 1.0 / max(dot(gaze_at(fish.center), view.forward), 0.1);
    float area = length(species_draw.areas * gaze) * pixels * pixels * stretch;
    bool is_end_on = species_draw.max_end_on_pixels > 0.0 && apparent_size(fish) >= species_draw.min_pixels.x;
    float depth = depth_at(clip);
    // In a very deep pile, no splat may add more than its part of what the sum of weights holds.
    float most_cover = area / max(max(abs(extent.x), abs(extent.y)), 1.0);
    float weight = min(weight_of(fish), MAX_TILE_WEIGHT / (float(tile_splats) * most_cover + 1e-9));
    bool is_drawn = depth >= 0.0 && all(lessThan(abs(extent), vec2(64.0)));
    float least_span = is_end_on ? max(sqrt(area), 1.0) : 1.0;
    area = is_drawn ? area : 0.0;
    // The light comes last, or Intel's compiler runs out of registers.
    vec3 light = min(light_of(fish, pose, gaze, is_end_on), MAX_SPLAT_LIGHT);
    return Splat(center, extent, least_span, area, depth, vec4(light, 1.0) * weight);
}
