// The order of an OBJ file's triangles, which is part of a scene's bits. It is the file's own,
// unless an `o` line returns to an earlier object. Then, from the next change of material on, faces
// go with that object's others.
#ifndef SHOAL_MESH_READ_OBJ_ORDER_H
#define SHOAL_MESH_READ_OBJ_ORDER_H

#include "mesh/read/builder.h"
#include "mesh/read/scanner.h"

// Names are hashes. Objects count from 1, and 0 is none.
typedef struct {
    MeshBuilder *builder;
    struct ObjName {
        uint64_t name;
        uint32_t object;
    } * names;
    size_t name_room;
    uint64_t group, material;
    uint32_t object_count, object;
    uint32_t owner; // of the run of faces that is being read
    bool run_has_faces, run_has_material;
    uint32_t *owners; // by triangle
    uint32_t owned_count;
} ObjOrder;

// For a file with so many `o` and `g` lines. `material` holds until the first `usemtl`, or is 0.
// Call obj_order_free even after a failure.
bool obj_order_start(ObjOrder *order, MeshBuilder *builder, uint32_t name_count,
                     uint32_t triangle_count, uint64_t material);
void obj_order_free(ObjOrder *order);

// Takes note of a line, once the builder has its triangles.
bool obj_order_note(ObjOrder *order, Word keyword, Scanner rest);

bool obj_order_sort(ObjOrder *order);

#endif
