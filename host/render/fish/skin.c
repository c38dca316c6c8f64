#include "render/fish/skin.h"

#include "body/flank.h"
#include "body/paint.h"
#include "body/shape.h"
#include "scene/files/bake.h"

#include "glsl/render/layout.h"

#include <cglm/cglm.h>

#include <stdlib.h>

enum { MIN_WIDTH = 32, FLANK_BANDS = 4 };

static const float FLANK_REACH =
    0.27F; // from the middle to the back, in glsl/render/splat/splat_light.glsl

// The shader decodes the levels, with a square: that is nearly sRGB, and filters faster.
static void upload(Texture *skin, int width, int height, const uint8_t *pixels) {
    TexturePlan plan = skin->plan;
    plan.width = width;
    plan.height = height;
    *skin = texture_create(plan);
    texture_fill(skin, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    // Coarser levels would blend a silver flank with the dark back, and dull a distant school.
    glTexParameterf(GL_TEXTURE_2D, GL_TEXTURE_MAX_LOD,
                    fmaxf(floorf(log2f((float)width / MIN_WIDTH)), 0));
}

bool skin_create(Texture *skin, const GlDevice *device, const SceneSpecies *species, Levels levels,
                 ShoalError *error) {
    skin->plan = (TexturePlan){GL_RGBA8, .repeats = *species->mesh && has_own_skin(species),
                               .levels = levels};
    Image image;
    bool ok = skin_image(&image, species, device->limits.picture_side, error);
    if (ok) {
        upload(skin, (int)image.width, (int)image.height, image.pixels);
    }
    free(image.pixels);
    return ok;
}

bool skin_create_relief(Texture *texture, const SceneSpecies *species, ShoalError *error) {
    static const float FLAT[2] = {0};
    Relief relief = {1, 1, NULL};
    bool ok = *species->mesh || has_own_skin(species) ||
              relief_create(&relief, &ANATOMIES[species->body], error);
    if (ok) {
        *texture = texture_create(
            (TexturePlan){GL_RG16F, relief.width, relief.height, .levels = LEVELS_BLENDED});
        texture_fill(texture, GL_RG, GL_FLOAT, relief.slopes ? relief.slopes[0] : FLAT);
    }
    free(relief.slopes);
    return ok;
}

// Adds the light of one triangle, and its area, to each band by how near its normal is to it.
static void add_to_bands(vec4 bands[FLANK_BANDS], const DrawMesh *draw_mesh, uint32_t corner,
                         const SceneSpecies *species, const TextureStack *textures) {
    Vertex middle = draw_mesh->vertices[draw_mesh->indices[corner]];
    for (uint32_t i = 0; i < 2; i++) {
        middle.texcoord[i] += draw_mesh->vertices[draw_mesh->indices[corner + 1]].texcoord[i] +
                              draw_mesh->vertices[draw_mesh->indices[corner + 2]].texcoord[i];
        middle.texcoord[i] /= 3;
    }
    Paint paint = shape_paint(species, textures, &middle);
    vec4 light = {paint.red * paint.red, paint.green * paint.green, paint.blue * paint.blue, 1};
    vec3 normal;
    draw_mesh_face_normal(draw_mesh, corner, normal);
    float area = fmaxf(glm_vec3_norm(normal), FLT_MIN);
    float place = (0.5F - FLANK_REACH * normal[1] / area) * FLANK_BANDS - 0.5F;
    for (int band = 0; band < FLANK_BANDS; band++) {
        glm_vec4_muladds(light, area * fmaxf(1 - fabsf(place - (float)band), 1e-3F), bands[band]);
    }
}

bool skin_create_flank(Texture *flank, const SceneSpecies *species, const TextureStack *textures,
                       ShoalError *error) {
    DrawMesh draw_mesh;
    bool ok = shape_draw_mesh(&draw_mesh, species, MESH_LODS - 1, error);
    vec4 bands[FLANK_BANDS] = {0};
    for (uint32_t corner = 0; ok && corner < draw_mesh.index_count; corner += 3) {
        add_to_bands(bands, &draw_mesh, corner, species, textures);
    }
    draw_mesh_free(&draw_mesh);
    uint8_t pixels[FLANK_BANDS][4] = {0};
    for (int i = 0; i < 3 * FLANK_BANDS; i++) {
        const float *band = bands[i / 3];
        pixels[i / 3][i % 3] = to_level(sqrtf(band[i % 3] / fmaxf(band[3], FLT_MIN)));
    }
    find_silver(pixels[0], FLANK_BANDS);
    flank->plan = (TexturePlan){.format = GL_RGBA8};
    upload(flank, 1, FLANK_BANDS, pixels[0]);
    return ok;
}
