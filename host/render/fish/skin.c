#include "render/fish/skin.h"

#include "body/flank.h"
#include "body/paint.h"
#include "body/shape.h"
#include "render/geometry.h"
#include "scene/files/bake.h"

#include <cglm/cglm.h>

#include <stdlib.h>

// Narrower mipmaps would blend a silver flank with the dark back, and dull a distant school.
enum { MIN_SKIN_WIDTH = 32 };
enum { FLANK_BANDS = 4 };

// From the middle of the skin to the back, as in glsl/render/splat/splat_light.glsl.
static const float FLANK_REACH = 0.27F;

// It is not an sRGB texture. The shader squares the texels, which is near enough and filters
// faster.
static bool create_skin(Texture *skin, const RenderContext *context, const SceneSpecies *species,
                        ShoalError *error) {
    Image image;
    bool ok = skin_image(&image, species, context->device->limits.picture_side, error);
    if (ok) {
        *skin = texture_create((TextureDesc){FORMAT_RGBA8, (int)image.width, (int)image.height,
                                             .repeats = *species->mesh && has_own_skin(species),
                                             .mipmaps = quality_mipmaps(&context->settings),
                                             .min_width = MIN_SKIN_WIDTH, .texels = image.pixels});
    }
    free(image.pixels);
    return ok;
}

// A species with a mesh or a skin of its own gets a flat one.
static bool create_relief(Texture *texture, const SceneSpecies *species, ShoalError *error) {
    static const float FLAT[2] = {0};
    Relief relief = {1, 1, NULL};
    bool ok = *species->mesh || has_own_skin(species) ||
              relief_create(&relief, &ANATOMIES[species->body], error);
    if (ok) {
        *texture = texture_create((TextureDesc){
            FORMAT_RG16F, relief.width, relief.height, .mipmaps = MIPMAPS_LINEAR,
            .texels = relief.slopes ? relief.slopes[0] : FLAT, .texel_format = FORMAT_RG32F});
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

static bool create_flank(Texture *flank, const SceneSpecies *species, const TextureStack *textures,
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
    *flank = texture_create((TextureDesc){FORMAT_RGBA8, 1, FLANK_BANDS, .texels = pixels});
    return ok;
}

bool species_textures_create(SpeciesTextures *textures, const RenderContext *context,
                             const SceneSpecies *species, ShoalError *error) {
    TextureStack stack = {0};
    bool ok = create_skin(&textures->skin, context, species, error) &&
              (context->settings.plain || create_relief(&textures->relief, species, error));
    if (ok && wears_materials(species)) {
        Location where = section_location(&species->section, species->mesh);
        ok = materials_create(&textures->materials, context, &species->assets->mesh, where, &stack,
                              error) &&
             create_flank(&textures->flank, species, &stack, error);
    }
    free(stack.texels);
    return ok;
}

void species_textures_destroy(SpeciesTextures *textures) {
    texture_destroy(&textures->skin);
    texture_destroy(&textures->relief);
    texture_destroy(&textures->materials);
    texture_destroy(&textures->flank);
}
