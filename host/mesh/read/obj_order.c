#include "mesh/read/obj_order.h"

#include <stdlib.h>

bool obj_order_start(ObjOrder *order, MeshBuilder *builder, uint32_t name_count,
                     uint32_t triangle_count, uint64_t material) {
    *order = (ObjOrder){.builder = builder,
                        .name_room = 2 * (size_t)name_count + 2,
                        .group = word_hash(word_of("")),
                        .material = material};
    order->names = allocate(order->name_room, sizeof *order->names, builder->error);
    order->owners =
        order->names ? allocate(triangle_count, sizeof *order->owners, builder->error) : NULL;
    return order->owners != NULL;
}

void obj_order_free(ObjOrder *order) {
    free(order->names);
    free(order->owners);
}

// A group is always a new object.
static bool enter(ObjOrder *order, uint64_t name, bool is_group) {
    size_t slot = (size_t)(name % order->name_room);
    uint64_t work = 0;
    for (; order->names[slot].object && order->names[slot].name != name; work++) {
        slot = (slot + 1) % order->name_room;
    }
    struct ObjName *first = &order->names[slot];
    order->object = first->object;
    if (is_group || !first->object) {
        order->owner = order->object = ++order->object_count;
        order->run_has_faces = false;
        order->run_has_material = order->material != 0;
    }
    *first = (struct ObjName){name, first->object ? first->object : order->object};
    return mesh_builder_spend(order->builder, work);
}

static void change_material(ObjOrder *order, Word name) {
    if (!name.length || word_hash(name) == order->material) {
        return;
    }
    order->material = word_hash(name);
    if (order->run_has_faces && order->run_has_material) {
        order->owner = order->object;
        order->run_has_faces = false;
    }
    order->run_has_material = true;
}

bool obj_order_note(ObjOrder *order, Word keyword, Scanner rest) {
    if (word_is(keyword, "o")) {
        Word name = scanner_word(&rest);
        return !name.length || enter(order, word_hash(name), false);
    }
    if (word_is(keyword, "g")) {
        uint64_t before = order->group;
        order->group = word_hash(scanner_rest(&rest));
        return order->group == before || enter(order, order->group, true);
    }
    if (word_is(keyword, "usemtl")) {
        change_material(order, scanner_rest(&rest));
    }
    while (order->owned_count < order->builder->mesh.triangle_count) {
        order->owners[order->owned_count++] = order->owner;
        order->run_has_faces = true;
    }
    return true;
}

bool obj_order_sort(ObjOrder *order) {
    TriangleMesh *mesh = &order->builder->mesh;
    ShoalError *error = order->builder->error;
    uint32_t *starts = allocate((size_t)order->object_count + 2, sizeof *starts, error);
    uint32_t(*sorted)[3] =
        starts ? allocate(order->builder->triangle_room, sizeof *sorted, error) : NULL;
    if (sorted) {
        for (uint32_t i = 0; i < mesh->triangle_count; i++) {
            starts[order->owners[i] + 1]++;
        }
        for (uint32_t object = 1; object <= order->object_count; object++) {
            starts[object] += starts[object - 1];
        }
        for (uint32_t i = 0; i < mesh->triangle_count; i++) {
            memcpy(sorted[starts[order->owners[i]]++], mesh->triangles[i], sizeof *sorted);
        }
        free(mesh->triangles);
        mesh->triangles = sorted;
    }
    free(starts);
    return sorted != NULL;
}
