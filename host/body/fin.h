// The surface of a built-in body's fin. `ray` goes from 0 at its leading ray to 1 at its last, and
// `span` from 0 at its root to 1 at its edge.
#ifndef SHOAL_BODY_FIN_H
#define SHOAL_BODY_FIN_H

#include "body/anatomy.h"

// The listed fins and then the finlets. False past the last.
bool fin_of(const Anatomy *anatomy, int index, Fin *fin);

static inline bool fin_is_paired(const Fin *fin) {
    return fin->kind >= FIN_PECTORAL;
}

// Of a pair, the left one. Both shares may lie a little outside their range.
Corner fin_point(const Anatomy *anatomy, const Fin *fin, float ray, float span);

// Where that point is painted on a built-in skin. A fin in the body's plane is where it is seen
// from the side. Paired fins share the two empty corners by the nose, one for each face.
Corner fin_texcoord(const Anatomy *anatomy, const Fin *fin, float ray, float span,
                    bool is_underside);

#endif
