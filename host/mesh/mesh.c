// Assimp only parses. Its post-processing computes in floats and with libm, so transforms and
// polygons are handled here.
#include "mesh/mesh.h"

#include "mesh/crash_test.h"
#include "mesh/embedded_texture.h"
#include "mesh/point.h"
#include "mesh/polygon.h"
#include "mesh/precheck.h"

#include <assimp/cimport.h>
#include <assimp/scene.h>

#include <stdlib.h>
#include <string.h>

enum {
    DEEPEST_NODE = 1024,
    MAX_CORNERS = 10000, // of one polygon; cutting it takes the square of that at least
};

typedef struct {
    Point axes[3];
    Point origin;
} Frame;

typedef struct {
    const Asset *asset;
    const struct aiScene *scene;
    const double *scale;
    TriangleMesh *mesh;
    uint64_t triangle_count, vertex_count; // the room that is needed
    uint32_t max_vertices;                 // of any one part
    uint32_t *numbers; // by a part's vertex: its number in the mesh plus 1, or 0 if it has none yet
    uint32_t *corners;
    bool has_skin; // whether any part has texture coordinates
    ShoalError *error;
} Loader;

typedef bool (*PartVisitor)(Loader *loader, const struct aiMesh *part, const Frame *frame);

bool mesh_allocate(TriangleMesh *mesh, uint32_t vertex_count, uint32_t triangle_count,
                   ShoalError *error) {
    *mesh = (TriangleMesh){.vertex_count = vertex_count, .triangle_count = triangle_count};
    mesh->vertices = allocate(vertex_count, sizeof *mesh->vertices, error);
    mesh->triangles =
        mesh->vertices ? allocate(triangle_count, sizeof *mesh->triangles, error) : NULL;
    if (!mesh->triangles) {
        mesh_free(mesh);
        return false;
    }
    return true;
}

bool mesh_copy(TriangleMesh *mesh, const TriangleMesh *from, ShoalError *error) {
    if (!mesh_allocate(mesh, from->vertex_count, from->triangle_count, error)) {
        return false;
    }
    memcpy(mesh->vertices, from->vertices, from->vertex_count * sizeof *from->vertices);
    memcpy(mesh->triangles, from->triangles, from->triangle_count * sizeof *from->triangles);
    if (!from->skin_places) {
        return true;
    }
    mesh->skin_places = allocate(from->vertex_count, sizeof *from->skin_places, error);
    if (!mesh->skin_places) {
        mesh_free(mesh);
        return false;
    }
    memcpy(mesh->skin_places, from->skin_places, from->vertex_count * sizeof *from->skin_places);
    return true;
}

void mesh_free(TriangleMesh *mesh) {
    free(mesh->vertices);
    free(mesh->triangles);
    free(mesh->skin_places);
    *mesh = (TriangleMesh){0};
}

static Point turn(const Frame *frame, ai_real x, ai_real y, ai_real z) {
    return point_add(
        point_add(point_scale(frame->axes[0], (double)x), point_scale(frame->axes[1], (double)y)),
        point_scale(frame->axes[2], (double)z));
}

static Frame compose(const Frame *parent, const struct aiMatrix4x4 *local) {
    return (Frame){{turn(parent, local->a1, local->b1, local->c1),
                    turn(parent, local->a2, local->b2, local->c2),
                    turn(parent, local->a3, local->b3, local->c3)},
                   point_add(parent->origin, turn(parent, local->a4, local->b4, local->c4))};
}

static bool reject_damaged(const Loader *loader, const char *cause) {
    return REJECT_ASSET(loader->asset, loader->error, "is damaged: %s; export it again", cause);
}

static bool visit_node(Loader *loader, const struct aiNode *node, const Frame *frame,
                       PartVisitor visit) {
    bool ok = true;
    for (unsigned i = 0; ok && i < node->mNumMeshes; i++) {
        ok = node->mMeshes[i] < loader->scene->mNumMeshes
                 ? visit(loader, loader->scene->mMeshes[node->mMeshes[i]], frame)
                 : reject_damaged(loader, "a node names a part that is not there");
    }
    return ok;
}

// Visits every instance of every part, in the file's order.
static bool visit_parts(Loader *loader, PartVisitor visit) {
    struct Level {
        const struct aiNode *node;
        unsigned next_child;
        Frame frame;
    } *levels = allocate(DEEPEST_NODE, sizeof *levels, loader->error);
    const double *scale = loader->scale;
    const Frame scaled = {.axes = {{{scale[0], 0, 0}}, {{0, scale[1], 0}}, {{0, 0, scale[2]}}}};
    const struct aiNode *node = loader->scene->mRootNode;
    bool ok = levels != NULL;
    for (int depth = 0; ok && node;) {
        const Frame *parent = depth ? &levels[depth - 1].frame : &scaled;
        levels[depth] = (struct Level){node, 0, compose(parent, &node->mTransformation)};
        ok = visit_node(loader, node, &levels[depth].frame, visit);
        while (depth >= 0 && levels[depth].next_child == levels[depth].node->mNumChildren) {
            depth--;
        }
        node = depth < 0 ? NULL : levels[depth].node->mChildren[levels[depth].next_child++];
        if (++depth == DEEPEST_NODE) {
            ok = REJECT_ASSET(loader->asset, loader->error,
                              "has nodes nested over %d deep; flatten it", DEEPEST_NODE);
        }
    }
    free(levels);
    return ok;
}

static bool count_part(Loader *loader, const struct aiMesh *part, const Frame *frame) {
    (void)frame;
    loader->has_skin |= part->mTextureCoords[0] != NULL;
    uint64_t corner_count = 0;
    for (unsigned i = 0; part->mFaces && i < part->mNumFaces; i++) {
        unsigned count = part->mFaces[i].mNumIndices;
        if (count > MAX_CORNERS) {
            return REJECT_ASSET(loader->asset, loader->error,
                                "has a face with over %d corners; export it as triangles",
                                MAX_CORNERS);
        }
        loader->triangle_count += count > 2 ? count - 2 : 0;
        corner_count += count > 2 ? count : 0;
    }
    loader->vertex_count += corner_count < part->mNumVertices ? corner_count : part->mNumVertices;
    if (part->mNumVertices > loader->max_vertices) {
        loader->max_vertices = part->mNumVertices;
    }
    return loader->triangle_count <= MESH_MAX_TRIANGLES ||
           mesh_file_reject_count(loader->asset, loader->error);
}

static bool copy_vertex(Loader *loader, const struct aiMesh *part, const Frame *frame,
                        unsigned index) {
    if (index >= part->mNumVertices || !part->mVertices) {
        return reject_damaged(loader, "a face names a vertex that is not there");
    }
    if (loader->numbers[index]) {
        return true;
    }
    struct aiVector3D vertex = part->mVertices[index];
    Point point = point_add(frame->origin, turn(frame, vertex.x, vertex.y, vertex.z));
    for (int axis = 0; axis < 3; axis++) {
        if (!isfinite(point.at[axis])) {
            return reject_damaged(loader, "a coordinate is not a finite number");
        }
        if (fabs(point.at[axis]) > MESH_FARTHEST) {
            return REJECT_ASSET(loader->asset, loader->error,
                                "reaches %g m from its origin; scale or move it to within %d m",
                                fabs(point.at[axis]), MESH_FARTHEST);
        }
    }
    if (part->mTextureCoords[0]) {
        float *place = loader->mesh->skin_places[loader->mesh->vertex_count];
        place[0] = part->mTextureCoords[0][index].x;
        place[1] = 1 - part->mTextureCoords[0][index].y;
    }
    point_store(loader->mesh->vertices[loader->mesh->vertex_count++], point);
    loader->numbers[index] = loader->mesh->vertex_count;
    return true;
}

static bool copy_part(Loader *loader, const struct aiMesh *part, const Frame *frame) {
    bool mirrored = point_dot(frame->axes[0], point_cross(frame->axes[1], frame->axes[2])) < 0;
    memset(loader->numbers, 0, part->mNumVertices * sizeof *loader->numbers);
    for (unsigned i = 0; part->mFaces && i < part->mNumFaces; i++) {
        const struct aiFace *face = &part->mFaces[i];
        unsigned count = face->mNumIndices;
        if (count < 3) {
            continue;
        }
        for (unsigned corner = 0; corner < count; corner++) {
            if (!copy_vertex(loader, part, frame, face->mIndices[corner])) {
                return false;
            }
            loader->corners[mirrored ? count - 1 - corner : corner] =
                loader->numbers[face->mIndices[corner]] - 1;
        }
        polygon_cut(loader->mesh, loader->corners, count);
    }
    return true;
}

static bool flatten(Loader *loader) {
    ShoalError *error = loader->error;
    if (!visit_parts(loader, count_part)) {
        return false;
    }
    if (!loader->triangle_count) {
        return REJECT_ASSET(loader->asset, error,
                            "has no triangles; export its faces, not only points or lines");
    }
    if (!mesh_allocate(loader->mesh, (uint32_t)loader->vertex_count,
                       (uint32_t)loader->triangle_count, error)) {
        return false;
    }
    if (loader->has_skin) {
        loader->mesh->skin_places =
            allocate(loader->vertex_count, sizeof *loader->mesh->skin_places, error);
        if (!loader->mesh->skin_places) {
            return false;
        }
    }
    loader->mesh->vertex_count = loader->mesh->triangle_count = 0;
    loader->numbers = allocate(loader->max_vertices, sizeof *loader->numbers, error);
    loader->corners = loader->numbers ? allocate(MAX_CORNERS, sizeof(uint32_t), error) : NULL;
    bool ok = loader->corners && visit_parts(loader, copy_part);
    free(loader->corners);
    free(loader->numbers);
    return ok;
}

// Assimp's words may quote the file, so only the start of them is kept, and only what prints.
static bool reject_unread(const Asset *asset, ShoalError *error) {
    char cause[256] = {0};
    const char *words = aiGetErrorString();
    for (size_t i = 0; words[i] && i + 1 < sizeof cause; i++) {
        cause[i] = (char)(words[i] >= ' ' && words[i] <= '~' ? words[i] : '?');
    }
    return REJECT_ASSET(asset, error, "cannot be read (%s); export it again with its triangles",
                        cause);
}

static bool load(TriangleMesh *mesh, Asset *picture, const char *path, const double scale[3],
                 Place place, bool *animated, ShoalError *error) {
    *mesh = (TriangleMesh){0};
    *animated = false;
    Asset asset = {.kind = "mesh", .path = path, .place = place};
    bool ok = asset_read(&asset, error) && mesh_file_check(&asset, error);
    free(asset.bytes);
    asset.bytes = NULL;
    if (!ok || !mesh_crash_test(&asset, error)) {
        return false;
    }
    const struct aiScene *scene = aiImportFile(path, 0);
    if (!scene) {
        return reject_unread(&asset, error);
    }
    Loader loader = {.asset = &asset, .scene = scene, .scale = scale, .mesh = mesh, .error = error};
    ok = flatten(&loader) && (!picture || mesh_picture_copy(scene, picture, error));
    *animated = ok && scene->mNumAnimations > 0;
    aiReleaseImport(scene);
    if (!ok) {
        mesh_free(mesh);
    }
    return ok;
}

bool mesh_load(TriangleMesh *mesh, const char *path, const double scale[3], Place place,
               bool *animated, ShoalError *error) {
    return load(mesh, NULL, path, scale, place, animated, error);
}

bool mesh_load_painted(TriangleMesh *mesh, Asset *picture, const char *path, Place place,
                       ShoalError *error) {
    bool animated = false;
    return load(mesh, picture, path, (const double[]){1, 1, 1}, place, &animated, error);
}
