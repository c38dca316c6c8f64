// The one color of a splat: the mean of a few places on its fish.
#include "../fish/fish.glsl"
#include "../fish/skin.glsl"

const float FLANK_SPREAD = 0.6;

// A place on the fish that stands for a part of what the eye sees of it.
struct Patch {
    vec3 normal; // in the fish's own axes
    float height; // on the skin, from -1 at the belly to 1 at the back
    float share;
};

// One to each side of the middle of what faces the eye.
Patch flank_patch(vec3 gaze, float side, float share) {
    vec2 facing = -gaze.xy * inversesqrt(dot(gaze.xy, gaze.xy) + 0.01);
    vec3 normal = normalize(vec3(facing + side * FLANK_SPREAD * vec2(-facing.y, facing.x), -0.3 * gaze.z));
    return Patch(normal, normal.y, share);
}

#ifdef PLAIN
const int SIDE_PATCHES = 4;
const float END_SHARE = 0.2;

// Where on the skin the triangles around each vertex have about their mean color.
const float FLANK_HEIGHT = 0.1;
const float BACK_HEIGHT = 0.6;
const float BELLY_HEIGHT = -0.5;
const float END_HEIGHT = 0.3;

// How much the eye sees of one of the four sides of the coarsest mesh, whose section is a diamond.
float side_seen(vec3 gaze, vec2 side) {
    return max(0.5 * abs(gaze.z) * species_draw.areas.z - dot(side, gaze.xy * species_draw.areas.xy), 0.0);
}

// That mesh is lit at its vertices: on its flanks, its back and its belly, and at the end that faces the eye.
Patch end_patch(vec3 gaze) {
    return Patch(vec3(0.0, 0.0, gaze.z < 0.0 ? 1.0 : -1.0), END_HEIGHT, END_SHARE);
}

Patch side_patch(vec3 gaze, int number) {
    vec2 corner = (number < 2 ? vec2(1.0, 0.0) : vec2(0.0, 1.0)) * ((number & 1) == 0 ? 1.0 : -1.0);
    vec2 across = corner.yx;
    float beside = side_seen(gaze, corner + across) + side_seen(gaze, corner - across);
    float opposite = side_seen(gaze, across - corner) + side_seen(gaze, -across - corner);
    float share = 0.5 * (1.0 - END_SHARE) * beside / (beside + opposite + 1e-9);
    float height = number < 2 ? FLANK_HEIGHT : number == 2 ? BACK_HEIGHT : BELLY_HEIGHT;
    return Patch(vec3(corner, 0.0), height, share);
}
#endif

vec3 light_at(FishInstance fish, Pose pose, Lighting light, Patch part) {
    vec3 normal = turned(pose.orientation, part.normal);
    vec3 platelet = turned(pose.orientation, platelet_of(part.normal, pose.lean, 0.0));
    SkinLight skin_light = skin_light_of(fish.center, normal, platelet, light, 0.0, 0.0);
    vec4 color = textureLod(skin, vec2(0.45, 0.5 - 0.27 * part.height), float(textureQueryLevels(skin) - 6));
    return part.share * fish_color(color, skin_light, shade_false_color(false_color(fish), fish.center, normal));
}

// `is_end_on` is for a fish that is large enough for a mesh, and must look like one as it turns.
vec3 light_of(FishInstance fish, Pose pose, vec3 gaze, bool is_end_on) {
    Lighting light = with_jitter(lighting_at(fish.center, sun_visibility(fish.center)), fish.jitter.xy);
    light.sun *= is_end_on ? 1.0 : caustic_at(fish.center, fish.size);
#ifdef PLAIN
    // One patch stands for all of a small fish. Which side it is on evens out over a school.
    Patch part = flank_patch(gaze, fish.jitter.y < 0.0 ? -1.0 : 1.0, 1.0);
    if (is_end_on) {
        part = end_patch(gaze);
    }
    vec3 sum = vec3(0.0);
    for (int i = 0; i <= SIDE_PATCHES; i++) {
        sum += light_at(fish, pose, light, part);
        if (!is_end_on || i == SIDE_PATCHES) {
            break;
        }
        part = side_patch(gaze, i);
    }
    return sum;
#else
    return light_at(fish, pose, light, flank_patch(gaze, -1.0, 0.5)) + light_at(fish, pose, light, flank_patch(gaze, 1.0, 0.5));
#endif
}
