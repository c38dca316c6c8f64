// The color and the bumps of stone, plants and sand, for rock.frag. Places are in scales.
layout(binding = UNIT_GRAIN) uniform sampler2D grain; // the slope of a noise, that noise, and another

const float SHARPNESS = -0.8; // levels; a surface that is seen aslant would blur

struct Grain {
    vec3 slope;
    vec2 noise; // from -1 to 1
};

// Triplanar mapping: Geiss, "Generating Complex Procedural Terrains Using the GPU", GPU Gems 3, 2007.
Grain grain_at(vec3 place, vec3 normal) {
    vec3 share = normal * normal * normal * normal;
    share *= share;
    share /= share.x + share.y + share.z;
    vec4 x = (2.0 * texture(grain, place.yz, SHARPNESS) - 1.0) * share.x;
    vec4 y = (2.0 * texture(grain, place.xz, SHARPNESS) - 1.0) * share.y;
    vec4 z = (2.0 * texture(grain, place.xy, SHARPNESS) - 1.0) * share.z;
    return Grain(vec3(y.x + z.x, x.x + z.y, x.y + y.y), (x.zw + y.zw + z.zw) / length(share));
}

// Uses only the plane that the surface faces most. The grain is too fine to show the seams.
Grain nearest_grain_at(vec3 place, vec3 normal) {
    vec3 facing = abs(normal);
    vec2 across = facing.y > max(facing.x, facing.z) ? place.xz : facing.x > facing.z ? place.zy : place.xy;
    vec2 sheared = 0.7 * (place.xy + place.zz);
    vec4 texel = 2.0 * textureGrad(grain, across, dFdx(sheared), dFdy(sheared)) - 1.0;
    return Grain(vec3(texel.xy, 0.5 * (texel.x - texel.y)), texel.zw);
}

// Cups on a warped lattice, so many a scale: about -1 in one, and a little above 0 between them. They fade
// to their mean from afar.
float cups_at(vec3 place, float count, vec2 noise) {
    vec3 lattice = count * place + 0.9 * noise.xyx;
    lattice.xz += 0.5 * floor(lattice.y);
    float cup = 1.0 - smoothstep(0.22, 0.5, length(fract(lattice) - 0.5));
    return (0.22 - cup) * (1.0 - smoothstep(0.4, 1.1, count * length(fwidth(place))));
}

struct RockMaterial {
    vec3 albedo, slope;
};

RockMaterial stone(vec3 place, vec3 normal) {
    Grain coarse = grain_at(place / 4.3 + vec3(rock.color.g, rock.color.b, rock.color.r) * 7.0, normal);
#ifdef PLAIN
    Grain fine = nearest_grain_at(place / 0.9, normal);
    Grain grit = nearest_grain_at(place / 0.27, normal);
#else
    Grain fine = grain_at(place / 0.9, normal);
    Grain grit = grain_at(place / 0.23, normal);
#endif
    fine = Grain(fine.slope + 0.7 * grit.slope, fine.noise + 0.55 * grit.noise);
    vec3 albedo = rock.color * (1.0 + 0.55 * coarse.noise.x + 0.45 * fine.noise.x);
    float crack = abs(coarse.noise.x + 0.22 * fine.noise.y);
    albedo *= 1.0 - 0.6 * rock.growth * (1.0 - smoothstep(0.0, 0.035 + fwidth(crack), crack)) * smoothstep(-0.2, 0.2, coarse.noise.y);
    albedo *= 1.0 - 0.6 * rock.growth * smoothstep(0.3, 0.42, -fine.noise.x); // pits
    vec3 slope = 0.9 * coarse.slope + 0.6 * fine.slope;
#ifdef MATERIALS
    vec3 own = material_color(surface.tint, surface.mapping, surface.texcoord, dFdx(surface.texcoord), dFdy(surface.texcoord));
    albedo = is_set(surface.tint) ? pow(max(own, 0.0), vec3(2.2)) : albedo;
    slope *= is_set(surface.tint) ? rock.growth : 1.0;
#endif

    // Weed on what faces the light, and patches of crust and sponge.
    float edge = 0.35 * coarse.noise.y + 0.8 * fine.noise.y + 0.2 * fine.noise.x;
    float blur = 0.015 + fwidth(edge);
    float weed = smoothstep(0.45, 0.75, normal.y + coarse.noise.x + fine.noise.x);
    vec3 living = mix(albedo, vec3(0.20, 0.23, 0.07) * (1.0 + fine.noise.y), 0.5 * weed);
    living = mix(living, vec3(0.55, 0.17, 0.2) * (1.0 + 1.3 * fine.noise.x), 0.45 * smoothstep(-blur, blur, edge - 0.28));
    living = mix(living, vec3(0.75, 0.36, 0.06) * (1.0 + fine.noise.x), 0.4 * smoothstep(-blur, blur, -edge - 0.42));
    // Old reef is bored and pitted all through.
    living *= 1.15 + 0.75 * cups_at(place, 17.0, 1.6 * grit.noise) * smoothstep(-0.2, 0.15, fine.noise.x) +
              0.7 * cups_at(place.zxy, 43.0, 2.0 * grit.noise);
    return RockMaterial(mix(albedo, living, rock.growth), slope);
}

#ifdef PLANTS
layout(binding = UNIT_SEA_FAN) uniform sampler2D sea_fan; // a sea fan's twigs, and its ribs

const float SEA_FAN_SWELLING = 1.35; // or from afar, where its twigs blur, a fan would vanish

RockMaterial plant(vec3 place, vec3 normal, out float cover) {
    float pattern = round(surface.pattern.x);
    Grain grain = grain_at(place / (pattern == PATTERN_POLYPS ? 0.1 : 0.5), normal);
    // The contours of a noise wind as a brain coral's ridges do.
    float turns = 40.0 * grain.noise.y;
    float ridge = sin(turns) / (1.0 + 0.4 * fwidth(turns) * fwidth(turns));
    vec3 ridge_slope = dFdx(ridge) * dFdx(place) / max(dot(dFdx(place), dFdx(place)), 1e-12) +
                       dFdy(ridge) * dFdy(place) / max(dot(dFdy(place), dFdy(place)), 1e-12);
    float spread = length(fwidth(surface.pattern.yz));
    vec2 twigs = texture(sea_fan, surface.pattern.yz, 0.5 * SHARPNESS).rg;
    cover = pattern == PATTERN_SEA_FAN ? min(SEA_FAN_SWELLING * twigs.x, 1.0) : 1.0;
    float cups = cups_at(place, 75.0, grain.noise);
    if (pattern == PATTERN_GROOVES) {
        return RockMaterial(surface.plant_color * (0.68 + 0.36 * ridge), 0.003 * ridge_slope + 0.3 * grain.slope);
    }
    if (pattern == PATTERN_SEA_FAN) {
        float rib = twigs.y / max(twigs.x, 1e-3);
        return RockMaterial(surface.plant_color * (0.85 - 0.6 * rib + 0.6 * grain.noise.x), grain.slope);
    }
    // A plate has grown in rings, and has ribs that run outward.
    float radius = length(surface.pattern.yz);
    float ribs = sin(70.0 * atan(surface.pattern.z, surface.pattern.y + 1e-9) + 4.0 * grain.noise.y);
    float rings = radius * (sin(110.0 * radius + 2.0 * grain.noise.y) + 1.3 * ribs * max(1.0 - 70.0 * spread, 0.0));
    return pattern == PATTERN_POLYPS ? RockMaterial(surface.plant_color * (0.8 + 0.7 * grain.noise.x - 0.45 * cups + rings), 1.5 * grain.slope)
                                     : RockMaterial(surface.plant_color, vec3(0.0));
}
#endif

RockMaterial sand(vec3 place) {
    vec4 broad = 2.0 * texture(grain, place.xz / 19.0) - 1.0;
    vec4 fine = 2.0 * texture(grain, place.xz / 0.8) - 1.0;
    const vec2 ACROSS = vec2(0.8, 0.6);
    float phase = 25.0 * dot(place.xz, ACROSS) + 34.0 * broad.w + 9.0 * broad.z;
    float ripple = (cos(phase) + 0.35 * sin(2.0 * phase)) * (0.5 + 0.5 * broad.z) / (1.0 + fwidth(phase) * fwidth(phase));
    vec2 slope = ACROSS * ripple + 0.3 * fine.xy + 0.25 * broad.xy;
    float shade = 0.8 + 0.35 * broad.z + 0.3 * fine.z + 0.5 * ripple;
    // Grains, and bits of shell and dark rubble that gather in drifts.
    vec4 grit = 2.0 * texture(grain, mat2(ACROSS, -ACROSS.y, ACROSS.x) * place.xz / 0.13 + 1.7 * fine.ww + 9.0 * broad.zw) - 1.0;
    float bits = grit.w + 0.4 * fine.z;
    float drift = 0.56 - 0.5 * broad.w;
    shade += 0.3 * grit.z + 0.45 * smoothstep(drift, drift + 0.08, bits) - 0.25 * smoothstep(drift, drift + 0.08, -bits);
    slope += 0.25 * grit.xy;
    return RockMaterial(rock.color * shade, vec3(slope.x, 0.0, slope.y));
}
