// The built-in bodies, as outlines. All is in lengths: `along` is 0 at the nose and 1 at the tips
// of the tail, `up` is toward the back, and `out` is to the side.
#ifndef SHOAL_BODY_ANATOMY_H
#define SHOAL_BODY_ANATOMY_H

#include "scene/scene.h"

typedef struct {
    float along, top, bottom, half_width;
} Station;

typedef struct {
    float along, up, out;
} Corner;

enum { STATIONS = 11, MAX_FINS = 7, MAX_FIN_CORNERS = 11 };

// The last two come in pairs.
typedef enum { FIN_TAIL, FIN_DORSAL, FIN_ANAL, FIN_PECTORAL, FIN_PELVIC } FinKind;

// Its rays run from its root to its edge, both of which are given from the leading ray on.
typedef struct {
    FinKind kind;
    int min_lod;
    float rays;     // 0 for a fleshy one
    float bow;      // how far its rays arch forward, for their length
    Corner root[2]; // they lie on the body, which gives what is left out
    int corner_count;
    Corner edge[MAX_FIN_CORNERS];
    float fillet; // the radius with which it flares into the body
    float spines; // so many of its first rays stand out of its edge
} Fin;

typedef struct {
    Station stations[STATIONS];
    float keel;         // how much narrower the belly is than the back
    float taper;        // behind the head, from 0 for a round back and belly to 1 for sharp ones
    Fin fins[MAX_FINS]; // the tail first; those left over have no corners
    int finlets;        // above and below, before the tail
    float eye_along, eye_up, eye_radius;
    float gill, jaw;   // how far along its gill cover and its mouth reach; 0 for a shark
    float scales;      // a length
    float skin_height; // of its picture of the flank, which is one length wide
    bool
        is_unwrapped; // its own skin goes round it evenly, for the sake of a mouth on its underside
    float clearness;  // of the skin between its fins' rays
    float sweep;      // of the tail, each way
    float waves;      // on the body as it swims
    float stiffness;  // 1 keeps all bending near the tail
    float rowing[2];  // of its pectoral fins, outward and upward, for their length
} Anatomy;

extern const Anatomy ANATOMIES[BODY_KINDS];

// The body's section anywhere; beyond its end, the last one.
Station anatomy_station(const Anatomy *anatomy, float along);

// A section is where level² + |out| to this power is 1, with both in the section's own radii.
float anatomy_roundness(const Anatomy *anatomy, float along);

// How far out the flank is, at a `level` from -1 at the belly to 1 at the back.
float anatomy_out(const Anatomy *anatomy, Station station, float level);

// The same at a height; 0 above and below the body.
float anatomy_flank(const Anatomy *anatomy, float along, float up);

#endif
