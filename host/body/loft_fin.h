// A built-in body's fins as triangles, and what they share with its trunk.
#ifndef SHOAL_BODY_LOFT_FIN_H
#define SHOAL_BODY_LOFT_FIN_H

#include "body/draw_mesh.h"
#include "body/fin.h"
#include "body/flank.h"

typedef struct {
    DrawMesh *draw_mesh;
    const Anatomy *anatomy;
    bool has_own_skin;
} Loft;

// `painted` is where on the flank's picture it takes its color from.
static inline Vertex vertex_at(Loft loft, Corner corner, Corner painted) {
    return (Vertex){.position = {corner.out, corner.up, 0.5F - corner.along},
                    .texcoord = {painted.along, 0.5F - painted.up / loft.anatomy->skin_height}};
}

static inline Corner on_skin(Loft loft, Corner corner) {
    return loft.has_own_skin ? corner : texcoord_of(loft.anatomy, corner);
}

// Both of its faces, and of a pair, both fins. Their normals are left to draw_mesh_smooth.
void loft_fin(Loft loft, const Fin *fin, int lod);

#endif
