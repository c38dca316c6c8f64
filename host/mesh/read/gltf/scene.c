// The triangles of a glTF scene.
#include "mesh/read/gltf/gltf.h"

#include <stdio.h>
#include <stdlib.h>

// ---- Where nodes, instances and joints put a mesh ----

typedef struct {
    const cJSON *node;
    Transform transform;  // the node's, with all above it
    Transform *joints;    // for free(); if there are any, `transform` is ignored
    uint32_t joint_count; // 0 for a mesh that is not skinned
    Accessor translations, rotations, scales;
    uint32_t instance_count; // 1 if none of those is there
} Pose;

enum { WORK_PER_TRANSFORM = 32 };

static Transform from_parts(const double translation[3], const double q[4], const double scale[3]) {
    Transform transform = transform_rotation(q, 1);
    for (int i = 0; i < 3; i++) {
        transform.axes[i] = point_scale(transform.axes[i], scale[i]);
        transform.origin.at[i] = translation[i];
    }
    return transform;
}

// From a node to its parent.
static Transform gltf_node_transform(Gltf *gltf, const cJSON *node) {
    gltf_spend(gltf, WORK_PER_TRANSFORM);
    double matrix[16];
    if (gltf_numbers(gltf, node, "matrix", 16, matrix)) {
        return transform_of_matrix(matrix);
    }
    double translation[3] = {0, 0, 0};
    double rotation[4] = {0, 0, 0, 1};
    double scale[3] = {1, 1, 1};
    gltf_numbers(gltf, node, "translation", 3, translation);
    gltf_numbers(gltf, node, "rotation", 4, rotation);
    gltf_numbers(gltf, node, "scale", 3, scale);
    return from_parts(translation, rotation, scale);
}

// Fills in everything but the joints.
static Pose gltf_pose(Gltf *gltf, const cJSON *node, const Transform *transform) {
    const cJSON *attributes =
        gltf_object(gltf, gltf_extension(gltf, node, "EXT_mesh_gpu_instancing"), "attributes");
    Pose pose = {.node = node, .transform = *transform};
    pose.translations = gltf_accessor(gltf, attributes, "TRANSLATION", 3);
    pose.rotations = gltf_accessor(gltf, attributes, "ROTATION", 4);
    pose.scales = gltf_accessor(gltf, attributes, "SCALE", 3);
    const uint32_t counts[] = {pose.translations.count, pose.rotations.count, pose.scales.count};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        if (counts[i] && pose.instance_count && counts[i] != pose.instance_count) {
            gltf_reject(gltf, "the accessors of a node's instances differ in `count`");
        }
        pose.instance_count = counts[i] ? counts[i] : pose.instance_count;
    }
    pose.instance_count = pose.instance_count ? pose.instance_count : 1;
    return pose;
}

static Transform pose_instance(const Pose *pose, uint32_t instance) {
    double parts[3][4] = {{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}};
    const Accessor *accessors[] = {&pose->translations, &pose->rotations, &pose->scales};
    for (int i = 0; i < 3; i++) {
        if (instance < accessors[i]->count) {
            accessor_read(accessors[i], instance, i == 1 ? 4 : 3, parts[i]);
        }
    }
    Transform own = from_parts(parts[0], parts[1], parts[2]);
    return transform_compose(&pose->transform, &own);
}

static Transform place_joint(Gltf *gltf, const GltfItem *node) {
    Transform transform = transform_scaling(1, 1, 1);
    for (int depth = 0; node && !gltf->failed; node = node->parent) {
        Transform local = gltf_node_transform(gltf, node->json);
        transform = transform_compose(&local, &transform);
        if (++depth > GLTF_DEEPEST_NODE) {
            gltf_reject(gltf, "a joint lies within itself, or over %d deep", GLTF_DEEPEST_NODE);
        }
    }
    return transform;
}

// The scene must have been walked, so that nodes know their parents.
static void gltf_pose_joints(Gltf *gltf, Pose *pose) {
    const cJSON *skin = gltf_json(gltf_item(gltf, pose->node, "skin", GLTF_SKINS));
    const cJSON *first = gltf_first(gltf, skin, "joints");
    Accessor inverses = gltf_accessor(gltf, skin, "inverseBindMatrices", 16);
    uint32_t count = 0;
    for (const cJSON *joint = first; joint; joint = joint->next) {
        count++;
    }
    if (inverses.count > 0 && inverses.count < count) {
        gltf_reject(gltf, "a skin has fewer matrices than joints");
    }
    if (count == 0 || gltf->failed) {
        return;
    }
    pose->joints = allocate(count, sizeof *pose->joints, gltf->builder->error);
    if (!pose->joints) {
        gltf_note(gltf, false);
        return;
    }
    pose->joint_count = count;
    uint32_t i = 0;
    for (const cJSON *joint = first; joint; joint = joint->next, i++) {
        pose->joints[i] = place_joint(gltf, gltf_resolve(gltf, joint, GLTF_NODES));
        if (inverses.count > 0) {
            double matrix[16];
            accessor_read(&inverses, i, 16, matrix);
            Transform inverse = transform_of_matrix(matrix);
            pose->joints[i] = transform_compose(&pose->joints[i], &inverse);
        }
    }
}

// ---- Primitives ----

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
    GltfSurface surface;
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

static uint32_t gltf_count_triangles(Gltf *gltf, const cJSON *primitive) {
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

// Gives the builder the primitive's triangles for every instance, morphed by the weights of the
// node or the mesh.
static void gltf_add_triangles(Gltf *gltf, const cJSON *primitive, const cJSON *mesh,
                               const Pose *pose) {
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

// ---- The tree of nodes ----
// Walks the nodes of a glTF scene twice: to count its triangles, and to read them.

typedef struct {
    GltfItem *node; // NULL for the scene
    const cJSON *next_child;
    Transform transform;
} NodeLevel;

typedef struct {
    Gltf gltf;
    bool is_counting;
    uint64_t triangle_count;
    NodeLevel levels[GLTF_DEEPEST_NODE + 1];
} SceneWalk;

static void visit_mesh(SceneWalk *walk, const cJSON *mesh, const Pose *pose) {
    Gltf *gltf = &walk->gltf;
    for (const cJSON *primitive = gltf_first(gltf, mesh, "primitives"); primitive && !gltf->failed;
         primitive = primitive->next) {
        if (walk->is_counting) {
            walk->triangle_count +=
                (uint64_t)gltf_count_triangles(gltf, primitive) * pose->instance_count;
            gltf_note(gltf,
                      gltf->failed || mesh_builder_expect(gltf->builder, walk->triangle_count));
        } else {
            gltf_add_triangles(gltf, primitive, mesh, pose);
        }
    }
}

// In version 1 a node has a list of meshes.
static void visit_node(SceneWalk *walk, const NodeLevel *level) {
    Gltf *gltf = &walk->gltf;
    const cJSON *node = level->node->json;
    const cJSON *name =
        gltf->is_version_1 ? gltf_first(gltf, node, "meshes") : gltf_member(gltf, node, "mesh");
    if (!name) {
        return;
    }
    Pose pose = gltf_pose(gltf, node, &level->transform);
    if (!walk->is_counting && !gltf->is_version_1) {
        gltf_pose_joints(gltf, &pose);
    }
    for (; name && !gltf->failed; name = gltf->is_version_1 ? name->next : NULL) {
        visit_mesh(walk, gltf_json(gltf_resolve(gltf, name, GLTF_MESHES)), &pose);
    }
    free(pose.joints);
}

static bool may_enter(SceneWalk *walk, const NodeLevel *parent, const GltfItem *node) {
    Gltf *gltf = &walk->gltf;
    if (node->is_open) {
        return gltf_reject(gltf, "a node lies within itself");
    }
    return parent < walk->levels + GLTF_DEEPEST_NODE ||
           gltf_note(gltf, REJECT_MESH(gltf->builder, "has nodes nested over %d deep; flatten it",
                                       GLTF_DEEPEST_NODE));
}

// In the file's order, each node before its children.
static void visit_scene(SceneWalk *walk, const cJSON *scene) {
    Gltf *gltf = &walk->gltf;
    NodeLevel *level = walk->levels;
    *level = (NodeLevel){NULL, gltf_first(gltf, scene, "nodes"), transform_scaling(1, 1, 1)};
    while (!gltf->failed && (level->next_child || level->node)) {
        if (!level->next_child) {
            level->node->is_open = false;
            level--;
            continue;
        }
        GltfItem *node = gltf_resolve(gltf, level->next_child, GLTF_NODES);
        level->next_child = level->next_child->next;
        if (node && may_enter(walk, level, node)) {
            Transform local = gltf_node_transform(gltf, node->json);
            level[1] = (NodeLevel){node, gltf_first(gltf, node->json, "children"),
                                   transform_compose(&level->transform, &local)};
            node->is_open = true;
            node->parent = level->node;
            visit_node(walk, ++level);
        }
    }
}

static const cJSON *choose_scene(Gltf *gltf) {
    const GltfItem *scene = gltf_item(gltf, gltf->root, "scene", GLTF_SCENES);
    if (!scene && !gltf->failed && gltf->counts[GLTF_SCENES] == 0) {
        gltf_note(gltf, REJECT_MESH(gltf->builder, "has no scene; export it with its objects"));
    }
    return gltf->failed ? NULL : gltf_json(scene ? scene : gltf->items[GLTF_SCENES]);
}

bool gltf_read(MeshBuilder *builder) {
    SceneWalk *walk = allocate(1, sizeof *walk, builder->error);
    if (!walk) {
        return false;
    }
    Gltf *gltf = &walk->gltf;
    if (gltf_open(gltf, builder)) {
        const cJSON *scene = choose_scene(gltf);
        builder->is_animated = cJSON_GetArraySize(gltf_member(gltf, gltf->root, "animations")) > 0;
        walk->is_counting = true;
        visit_scene(walk, scene);
        walk->is_counting = false;
        visit_scene(walk, scene);
    }
    bool ok = !gltf->failed;
    gltf_close(gltf);
    free(walk);
    return ok;
}
