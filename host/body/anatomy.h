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

enum { STATIONS = 9, MAX_FINS = 12, MAX_FIN_CORNERS = 9 };

// A fan about its first corner, which lies in the body. One that stands out has a twin.
typedef struct {
    int min_lod;
    int corner_count;
    Corner corners[MAX_FIN_CORNERS];
} Fin;

typedef struct {
    Station stations[STATIONS];
    Fin fins[MAX_FINS]; // the tail first; those left over have no corners
    float eye_along, eye_up, eye_radius;
    float skin_height; // of its picture of the flank, which is one length wide
    float sweep;       // of the tail, each way
    float waves;       // on the body as it swims
} Anatomy;

extern const Anatomy ANATOMIES[BODY_KINDS];

// The body's section anywhere; beyond its end, the last one.
Station anatomy_station(const Anatomy *anatomy, float along);

#endif
