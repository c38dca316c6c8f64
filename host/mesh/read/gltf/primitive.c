#include "mesh/read/gltf/primitive.h"

#include "mesh/read/gltf/surface.h"

#include <stdio.h>

enum { MODE_TRIANGLES = 4, MODE_STRIP, MODE_FAN };
enum { MAX_TARGETS = 64, MAX_JOINT_SETS = 8, WORK_PER_READ = 4 };

typedef struct {
    uint32_t mode;
    Accessor positions, indices;
    bool is_indexed;
    uint32_t triangle_count;
} Topology;

typedef struct {
    Topology topology;
    Surface surface;
    uint32_t target_count, set_count;
    struct {
        Accessor offsets;
        double weight;
    } targets[MAX_TARGETS];
    struct {
        Accessor joints, weights;
    } sets[MAX_JOINT_SETS];
} Primitive;

static Topology read_topology(Gltf *gltf, const cJSON *json) {
    Topology topology = {.mode = gltf_integer(gltf, json, "mode", MODE_TRIANGLES)};
    const cJSON *attributes = gltf_object(gltf, json, "attributes");
    if (!attributes || topology.mode > MODE_FAN) {
        gltf_reject(gltf, "a primitive has no `attributes`, or an unknown `mode`");
    }
    if (topology.mode < MODE_TRIANGLES || !gltf_member(gltf, attributes, "POSITION")) {
        return topology;
    }
    topology.positions = gltf_accessor(gltf, attributes, "POSITION", 3);
    topology.indices = gltf_accessor(gltf, json, "indices", 1);
    topology.is_indexed = gltf_member(gltf, json, "indices") != NULL;
    if (!topology.positions.start && gltf_extension(gltf, json, "KHR_draco_mesh_compression")) {
        gltf_note(gltf, REJECT_MESH(gltf->builder,
                                    "requires the extension KHR_draco_mesh_compression, which "
                                    "Shoal does not read; export it without compression"));
    }
    uint32_t count = topology.is_indexed ? topology.indices.count : topology.positions.count;
    if (topology.mode == MODE_TRIANGLES && count % 3 != 0) {
        mesh_builder_warn(gltf->builder,
                          "has corners beyond its last triangle, which are left out");
    }
    uint32_t joined = count > 2 ? count - 2 : 0;
    topology.triangle_count = topology.mode == MODE_TRIANGLES ? count / 3 : joined;
    return topology;
}

uint32_t gltf_count_triangles(Gltf *gltf, const cJSON *primitive) {
    return read_topology(gltf, primitive).triangle_count;
}

static Accessor read_attribute(Gltf *gltf, const Primitive *primitive, const cJSON *attributes,
                               const char *key, uint32_t width) {
    Accessor accessor = gltf_accessor(gltf, attributes, key, width);
    if (accessor.count > 0 && accessor.count < primitive->topology.positions.count) {
        gltf_reject(gltf, "a `%s` has too few elements", key);
    }
    return accessor;
}

static void read_targets(Gltf *gltf, Primitive *primitive, const cJSON *target,
                         const cJSON *weight) {
    for (; target && weight && gltf_spend(gltf, 1); target = target->next, weight = weight->next) {
        if (!cJSON_IsNumber(weight)) {
            gltf_reject(gltf, "one of its `weights` is not a number");
        } else if (weight->valuedouble != 0 && primitive->target_count == MAX_TARGETS) {
            gltf_note(gltf, REJECT_MESH(gltf->builder,
                                        "blends over %d morph targets; apply them and export it",
                                        MAX_TARGETS));
        } else if (weight->valuedouble != 0) {
            Accessor offsets = read_attribute(gltf, primitive, target, "POSITION", 3);
            primitive->targets[primitive->target_count].offsets = offsets;
            primitive->targets[primitive->target_count].weight = weight->valuedouble;
            primitive->target_count += offsets.count > 0;
        }
    }
}

static void read_joint_sets(Gltf *gltf, Primitive *primitive, const cJSON *attributes) {
    for (uint32_t set = 0; set == primitive->set_count && set < MAX_JOINT_SETS; set++) {
        char key[32];
        snprintf(key, sizeof key, "JOINTS_%u", set);
        primitive->sets[set].joints = read_attribute(gltf, primitive, attributes, key, 4);
        snprintf(key, sizeof key, "WEIGHTS_%u", set);
        primitive->sets[set].weights = read_attribute(gltf, primitive, attributes, key, 4);
        primitive->set_count +=
            primitive->sets[set].joints.count > 0 && primitive->sets[set].weights.count > 0;
    }
}

static bool is_below(double number, uint32_t limit) {
    return number >= 0 && number < limit;
}

// Weights that were rounded do not quite add up to 1.
static Point skin_point(Gltf *gltf, const Primitive *primitive, const Pose *pose, uint32_t vertex,
                        Point point) {
    Point sum = {{0}};
    double total = 0;
    for (uint32_t set = 0; set < primitive->set_count; set++) {
        double joints[4];
        double weights[4];
        accessor_read(&primitive->sets[set].joints, vertex, 4, joints);
        accessor_read(&primitive->sets[set].weights, vertex, 4, weights);
        for (int i = 0; i < 4; i++) {
            if (weights[i] != 0 &&
                (is_below(joints[i], pose->joint_count) ||
                 gltf_reject(gltf, "a vertex names a joint that is not there"))) {
                Point moved = transform_point(&pose->joints[(uint32_t)joints[i]], point);
                sum = point_add(sum, point_scale(moved, weights[i]));
                total += weights[i];
            }
        }
    }
    return total != 0 ? point_scale(sum, 1 / total) : transform_point(&pose->joints[0], point);
}

static bool add_corner(Gltf *gltf, const Primitive *primitive, const Pose *pose,
                       const Transform *transform, uint32_t number) {
    const Topology *topology = &primitive->topology;
    double index = number;
    if (topology->is_indexed) {
        accessor_read(&topology->indices, number, 1, &index);
    }
    if (!is_below(index, topology->positions.count)) {
        return gltf_reject(gltf, "a face names a vertex that is not there");
    }
    uint32_t vertex = (uint32_t)index;
    Point point;
    accessor_read(&topology->positions, vertex, 3, point.at);
    for (uint32_t i = 0; i < primitive->target_count; i++) {
        Point offset;
        accessor_read(&primitive->targets[i].offsets, vertex, 3, offset.at);
        point = point_add(point, point_scale(offset, primitive->targets[i].weight));
    }
    FaceCorner corner = {.position = primitive->set_count > 0
                                         ? skin_point(gltf, primitive, pose, vertex, point)
                                         : transform_point(transform, point)};
    surface_paint(&primitive->surface, vertex, &corner);
    return gltf_spend(gltf, (uint64_t)WORK_PER_READ * primitive->target_count) &&
           gltf_note(gltf, mesh_builder_add_corner(gltf->builder, &corner));
}

// Every other triangle of a strip is turned over, so that all face one way.
static uint32_t corner_number(uint32_t mode, uint32_t triangle, uint32_t corner) {
    if (mode == MODE_STRIP) {
        return triangle + (corner < 2 ? corner ^ triangle % 2 : corner);
    }
    if (mode == MODE_FAN) {
        return corner ? triangle + corner : 0;
    }
    return 3 * triangle + corner;
}

static void add_instance(Gltf *gltf, const Primitive *primitive, const Pose *pose,
                         uint32_t instance) {
    Transform transform = pose_instance(pose, instance);
    gltf->builder->is_mirrored =
        transform_mirrors(primitive->set_count > 0 ? &pose->joints[0] : &transform);
    bool ok = true;
    for (uint32_t i = 0; ok && i < primitive->topology.triangle_count; i++) {
        for (uint32_t corner = 0; ok && corner < 3; corner++) {
            ok = add_corner(gltf, primitive, pose, &transform,
                            corner_number(primitive->topology.mode, i, corner));
        }
        ok = ok && gltf_note(gltf, mesh_builder_end_face(gltf->builder));
    }
}

void gltf_add_triangles(Gltf *gltf, const cJSON *primitive, const cJSON *mesh, const Pose *pose) {
    Primitive read = {.topology = read_topology(gltf, primitive)};
    if (read.topology.triangle_count == 0) {
        return;
    }
    const cJSON *weight = gltf_first(gltf, pose->node, "weights");
    weight = weight ? weight : gltf_first(gltf, mesh, "weights");
    read_targets(gltf, &read, gltf_first(gltf, primitive, "targets"), weight);
    if (pose->joint_count > 0) {
        read_joint_sets(gltf, &read, gltf_object(gltf, primitive, "attributes"));
    }
    read.surface = gltf_surface(gltf, primitive, read.topology.positions.count);
    for (uint32_t i = 0; !gltf->failed && i < pose->instance_count; i++) {
        add_instance(gltf, &read, pose, i);
    }
}
