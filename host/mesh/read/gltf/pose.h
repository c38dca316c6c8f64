// Where nodes, instances and joints put a mesh.
#ifndef SHOAL_MESH_READ_GLTF_POSE_H
#define SHOAL_MESH_READ_GLTF_POSE_H

#include "mesh/read/gltf/accessor.h"

enum { GLTF_DEEPEST_NODE = 1024 };

typedef struct {
    const cJSON *node;
    Transform transform;  // the node's, with all above it
    Transform *joints;    // for free(); with these, `transform` does not count
    uint32_t joint_count; // 0 for a mesh that is not skinned
    Accessor translations, rotations, scales;
    uint32_t instance_count; // 1 if none of those is there
} Pose;

// From a node to its parent.
Transform gltf_node_transform(Gltf *gltf, const cJSON *node);

// All but the joints.
Pose gltf_pose(Gltf *gltf, const cJSON *node, const Transform *transform);

// The scene must have been walked, so that nodes know their parents.
void gltf_pose_joints(Gltf *gltf, Pose *pose);

Transform pose_instance(const Pose *pose, uint32_t instance);

#endif
