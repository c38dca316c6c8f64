// From rock.vert to rock.frag. DIRECTION is `out` in the one and `in` in the other.
DIRECTION RockSurface {
    vec3 point;
    vec3 own_point, own_normal; // the grain keeps to these as the obstacle moves
    centroid vec3 plant_color;
#ifdef PLANTS
    vec3 pattern;
#else
    float plant_shade;
#endif
#ifdef MATERIALS
    vec2 texcoord;
    centroid vec4 tint;
    flat uvec4 mapping;
#endif
} surface;
