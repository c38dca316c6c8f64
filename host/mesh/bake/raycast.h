// Where triangles cross a line of samples.
#ifndef SHOAL_MESH_BAKE_RAYCAST_H
#define SHOAL_MESH_BAKE_RAYCAST_H

#include "mesh/bake/bvh.h"
#include "mesh/bake/lattice.h"

// Walls and their diagonals often pass exactly through samples. For deciding sides, each sample
// stands aside by an offset that lies in no simple plane.
static inline Point raycast_aside(Point sample) {
    return point_add(sample, (Point){{1.4142135623e-5, 1.7320508075e-5, 2.2360679774e-5}});
}

typedef struct {
    BvhWalk walk;
    const Line *line;
    uint32_t before; // the sample just before the latest crossing; never the line's last
    int entering;    // by how much the winding number rises there
} RayHit;

void raycast_start(RayHit *hit, const Bvh *bvh, const Line *line);

// Finds another crossing, in no particular order. False at the end.
bool raycast_next(RayHit *hit);

#endif
