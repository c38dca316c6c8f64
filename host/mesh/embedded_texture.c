#include "mesh/embedded_texture.h"

#include <assimp/material.h>
#include <assimp/scene.h>
#include <stb_image.h>

#include <limits.h>
#include <stdlib.h>

static const struct aiTexture *find_texture(const struct aiScene *scene) {
    const struct aiMesh *largest = NULL;
    for (unsigned i = 0; i < scene->mNumMeshes; i++) {
        if (!largest || scene->mMeshes[i]->mNumFaces > largest->mNumFaces) {
            largest = scene->mMeshes[i];
        }
    }
    // Assimp names a texture within the file by a star and its number.
    struct aiString name;
    if (!largest || !largest->mTextureCoords[0] ||
        largest->mMaterialIndex >= scene->mNumMaterials ||
        aiGetMaterialString(scene->mMaterials[largest->mMaterialIndex],
                            AI_MATKEY_TEXTURE_DIFFUSE(0), &name) != aiReturn_SUCCESS ||
        name.data[0] != '*') {
        return NULL;
    }
    unsigned long number = strtoul(name.data + 1, NULL, 10);
    return number < scene->mNumTextures ? scene->mTextures[number] : NULL;
}

bool mesh_picture_copy(const struct aiScene *scene, Asset *picture, ShoalError *error) {
    // A texture that is still encoded has no height, and its width is its size in bytes.
    const struct aiTexture *texture = find_texture(scene);
    bool is_picture = texture && texture->mHeight == 0 && texture->mWidth < INT_MAX &&
                      stbi_info_from_memory((const stbi_uc *)texture->pcData, (int)texture->mWidth,
                                            NULL, NULL, NULL);
    return !is_picture || asset_fill(picture, texture->pcData, texture->mWidth, error);
}
