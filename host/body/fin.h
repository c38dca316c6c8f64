// The surface of a built-in body's fin. `ray` goes from 0 at its leading ray to 1 at its last, and
// `span` from 0 at its root to 1 at its edge.
#pragma once

#include "body/anatomy.h"
#include "mesh/point.h"

// The listed fins and then the finlets. False past the last.
bool fin_of(const Anatomy *anatomy, int index, Fin *fin);

static inline bool fin_is_paired(const Fin *fin) {
    return fin->kind >= FIN_PECTORAL;
}

// A point of a fin, or of the left fin of a pair. `ray` and `span` may lie a little outside [0, 1].
Corner fin_point(const Anatomy *anatomy, const Fin *fin, float ray, float span);

// Where that point is painted on a built-in skin. A fin in the body's plane is where it is seen
// from the side. Paired fins share the two empty corners by the nose, one for each face.
Corner fin_texcoord(const Anatomy *anatomy, const Fin *fin, float ray, float span,
                    bool is_underside);

// ---- Its faces ----
//
// The two faces of a built-in body's fin, with their thickness and the fillet at their root. Points
// are in a mesh's axes, and of a pair of fins these are the left one's.

// Up to this `span`, a face is fillet if its fin has one.
#define FILLET_SPAN 0.2F

typedef struct {
    const Anatomy *anatomy;
    const Fin *fin;
    Point normal; // of the whole face
} FinFace;

static inline Point corner_point(Corner corner) {
    return (Point){{(double)corner.out, (double)corner.up, 0.5 - (double)corner.along}};
}

static inline Corner point_corner(Point point) {
    return (Corner){(float)(0.5 - point.at[2]), (float)point.at[1], (float)point.at[0]};
}

// On the face that is not the back, a step in span and then one in ray turn counterclockwise.
FinFace fin_face(const Anatomy *anatomy, const Fin *fin, bool is_back);

static inline bool is_underside(const FinFace *face) {
    return face->normal.at[1] < 0;
}

float ray_length(const FinFace *face, float ray);

// The control points of a ray's fillet, which is slow to find. The blade takes over at its span
// `end`.
typedef struct {
    Point hem, corner, top;
    float end;
} Fillet;

// Together they give what fin_surface gives below FILLET_SPAN, for a fin that has a fillet.
Fillet fin_fillet(const FinFace *face, float ray);
Point fillet_point(const Fillet *fillet, float span);

// The trunk's outward unit normal, at a point on or near its skin.
Point trunk_normal(const Anatomy *anatomy, Point point);

// `fillet` is the ray's, if the fin has one. Its `span` 0 lies on the body.
Point fin_surface(const FinFace *face, const Fillet *fillet, float ray, float span);
