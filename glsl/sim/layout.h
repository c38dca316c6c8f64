// Every struct that lies in a buffer, for host and shaders alike. Vectors and nested structs
// start at multiples of 16 bytes, which makes the C, std140 and std430 layouts one and the same.
//
// Positions are fixed point, in "units" of Tank.unit meters. Angles are in radians.
#ifndef SHOAL_GLSL_LAYOUT_H
#define SHOAL_GLSL_LAYOUT_H

#include "portable.h"

// ---- A fish ----

STRUCT(Motion) {
    int3 position;
    uint id;
    float3 velocity; // m/s
    uint tally;      // of the last neighbor search, packed as below
};
ASSERT_SIZE(Motion, 32)

#define TALLY_NEIGHBORS 0x7fffu
#define TALLY_CROWDED 0x8000u
#define TALLY_CANDIDATES_SHIFT 16

STRUCT(Body) {
    float4 orientation; // turns body axes (+x left, +y back, +z nose) into world axes
    float3 spin;        // angular velocity about the world's axes, in degrees a second
    float phase;        // of the tail's beat, from 0 to 1
};
ASSERT_SIZE(Body, 32)

// All that one fish can know of another: one 16-byte fetch.
STRUCT(Record) {
    int3 position;
    uint velocity; // three signed 10-bit fields
};
ASSERT_SIZE(Record, 16)

// ---- A species: constants that host/sim/model.c derives from the scene ----

STRUCT(Tank) {
    int3 half_size; // units; 0 on the axis that a planar world lacks
    uint wraps;
    float3 freedom; // 1 on each axis along which fish can move, else 0
    float unit;     // m, a power of two
    float time_step;
    float units_per_speed; // time_step / unit
    uint seed;
    uint unused;
};
ASSERT_SIZE(Tank, 48)

STRUCT(GridAxis) {
    uint half_size;      // units
    uint scale;          // from units to grid coordinates, times 2^32
    int cells;           // across the tank
    int reach;           // the search radius in grid coordinates, rounded up
    uint stride;         // buckets from one cell to the next
    uint period;         // units between images of a wrapping tank, else 0
    uint fold;           // half the period if the axis is one cell of a wrapping tank, else 0
    float inverse_reach; // a little under 1 / reach
};
ASSERT_SIZE(GridAxis, 32)

STRUCT(Grid) {
    GridAxis x, y, z;
    uint first_bucket; // each species has its own stretch of one table
    uint bucket_mask;
    uint budget; // candidates that a fish may test before it counts as crowded
    uint unused;
};
ASSERT_SIZE(Grid, 112)

// Neighbors' offsets are rounded to "ticks" of 2^shift units.
STRUCT(Senses) {
    int shift;
    float sight_squared; // ticks^2: whole numbers, or -1 for a radius of 0
    float alignment_squared;
    float cohesion_squared;
    float sight;          // ticks
    float room;           // the separation radius in ticks
    float cone;           // cos * |cos| of half the field of view
    float velocity_scale; // from m/s to a record's velocity, a power of two
};
ASSERT_SIZE(Senses, 32)

// Each gain turns its rule's raw measure into m/s^2.
STRUCT(Rules) {
    float separation, alignment, cohesion, wander;
    uint wander_rate; // 2^-16 knots of noise a step
    float cruise;
    float leveling;
    float vertical_share; // 1 - vertical_damping
};
ASSERT_SIZE(Rules, 32)

STRUCT(Build) {
    float fish_length; // m
    float variation;
    float min_speed, cruise_speed, max_speed;
    float turn_rate;
    float idle_beat; // tail beats a second at rest
    float unused;
};
ASSERT_SIZE(Build, 32)

STRUCT(Poise) {
    float most_swing; // of the nose, a step
    float blended_up; // 1 or 0
    float level_roll; // the most a step ...
    float vertical_roll;
    float level_ease; // the share of the way to upright that is covered in a step ...
    float vertical_ease;
    float bank;         // in the tightest turn
    float inverse_turn; // 1 / that turn's angle a step
};
ASSERT_SIZE(Poise, 32)

STRUCT(Species) {
    Tank tank;
    Grid grid;
    Senses senses;
    Rules rules;
    Build build;
    Poise poise;
};
ASSERT_SIZE(Species, 288)

// ---- Totals that the gpu backend keeps ----

STRUCT(Counters) {
    uint crowded_low, crowded_high; // fish-steps
    uint loop_was_cut;
    uint unused;
};
ASSERT_SIZE(Counters, 16)

#endif
