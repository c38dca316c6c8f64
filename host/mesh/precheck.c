#include "mesh/precheck.h"

#include "base/text.h"
#include "mesh/mesh.h"
#include "mesh/ply.h"

#include <string.h>

enum { STL_HEADER = 84, STL_TRIANGLE = 50, GLB_HEADER = 20 }; // bytes

bool mesh_file_reject_count(const Asset *asset, ShoalError *error) {
    return REJECT_ASSET(asset, error, "has over %d million triangles; simplify it to fewer",
                        MESH_MAX_TRIANGLES / 1000000);
}

static bool reject_partial(const Asset *asset, const char *format, ShoalError *error) {
    return REJECT_ASSET(asset, error, "is cut short or is not %s; export it again", format);
}

static size_t skip_blanks(const Asset *asset) {
    size_t mark = asset_has(asset, 0, "\xEF\xBB\xBF") ? 3 : 0;
    return mark + strspn(asset->bytes + mark, " \t\r\n");
}

// OBJ states no length, so a file that ends between two lines looks whole.
static bool check_obj(const Asset *asset, ShoalError *error) {
    return strlen(asset->bytes) + 1 >= asset->size ||
           REJECT_ASSET(asset, error, "is not plain text; export it again as OBJ, in UTF-8");
}

static bool check_stl(const Asset *asset, ShoalError *error) {
    if (asset->size >= STL_HEADER) {
        uint64_t count = asset_integer(asset, STL_HEADER - 4, 4, false);
        if (asset->size == STL_HEADER + count * STL_TRIANGLE) {
            return count <= MESH_MAX_TRIANGLES || mesh_file_reject_count(asset, error);
        }
    }
    const char *end = NULL;
    for (const char *at = asset->bytes; (at = strstr(at, "endsolid")); at++) {
        end = at;
    }
    return (asset_has(asset, skip_blanks(asset), "solid") && end && !strstr(end, "facet normal")) ||
           reject_partial(asset, "STL", error);
}

static bool check_ply(const Asset *asset, ShoalError *error) {
    uint64_t face_count = 0;
    bool whole = ply_is_whole(asset, &face_count);
    if (face_count > MESH_MAX_TRIANGLES) {
        return mesh_file_reject_count(asset, error);
    }
    return whole || reject_partial(asset, "PLY", error);
}

static bool check_gltf(const Asset *asset, ShoalError *error) {
    size_t end = asset->size;
    while (end > 1 && strchr(" \t\r\n", asset->bytes[end - 1])) {
        end--;
    }
    return (asset_has(asset, skip_blanks(asset), "{") && asset->bytes[end - 1] == '}') ||
           reject_partial(asset, "glTF", error);
}

static bool check_glb(const Asset *asset, ShoalError *error) {
    return (asset->size >= GLB_HEADER && asset_has(asset, 0, "glTF") &&
            asset_integer(asset, 8, 4, false) <= asset->size &&
            asset_integer(asset, 12, 4, false) <= asset->size - GLB_HEADER) ||
           reject_partial(asset, "GLB", error);
}

bool mesh_file_check(const Asset *asset, ShoalError *error) {
    static const struct {
        const char *extension;
        bool (*check)(const Asset *asset, ShoalError *error);
    } formats[] = {{".obj", check_obj},
                   {".gltf", check_gltf},
                   {".glb", check_glb},
                   {".stl", check_stl},
                   {".ply", check_ply}};
    const char *extension = strrchr(asset->path, '.');
    for (size_t i = 0; extension && i < COUNT_OF(formats); i++) {
        if (text_same(extension, formats[i].extension)) {
            return formats[i].check(asset, error);
        }
    }
    return REJECT_ASSET(asset, error,
                        "has an unknown extension; export it as .obj, .gltf, .glb, .stl or .ply");
}
