#include "io/usd/material.h"

#include "base/hash.h"
#include "body/paint.h"
#include "io/png.h"
#include "scene/files/bake.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { TEXTURE_PATH_SIZE = 64 };

static const double MAX_METALLIC = 0.6; // a pure mirror is black in a viewer that has no sky

// Which of an image's four channels a file takes.
typedef struct {
    int first, count;
} Channels;

static bool write_picture(const UsdMaterials *materials, const char *name, Image image,
                          int channels, ShoalError *error) {
    const char *stage = materials->stage_path;
    ptrdiff_t folder = os_file_name(stage) - stage;
    char path[OS_PATH_SIZE + TEXTURE_PATH_SIZE];
    snprintf(path, sizeof path, "%.*s%s", (int)folder, stage, name);
    if (png_file_matches(path, (int)image.width, (int)image.height, channels, image.pixels)) {
        return true;
    }
    if (!scene_check_output(materials->scene, path, (Location){stage, 0}, error)) {
        return false;
    }
    os_make_parent_folders(path);
    Output output;
    bool ok =
        output_open(&output, path, error) &&
        png_write(&output, (int)image.width, (int)image.height, channels, image.pixels, error) &&
        output_commit(&output, error);
    output_discard(&output);
    return ok;
}

// A file is named by its pixels, so stages share it, and none replaces another's.
static bool save_texture(const UsdMaterials *materials, Image image, Channels channels,
                         char name[TEXTURE_PATH_SIZE], ShoalError *error) {
    size_t count = (size_t)image.width * image.height;
    size_t size = (size_t)channels.count;
    uint8_t *pixels = allocate(count, size, error);
    if (!pixels) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        memcpy(pixels + i * size, (const uint8_t *)image.pixels + 4 * i + channels.first, size);
    }
    uint64_t hash =
        hash_bytes(HASH_START + ((uint64_t)image.width << 32 | image.height), pixels, count * size);
    snprintf(name, TEXTURE_PATH_SIZE, "shoal-textures/%016" PRIx64 ".png", hash);
    image.pixels = pixels;
    bool ok = write_picture(materials, name, image, channels.count, error);
    free(pixels);
    return ok;
}

static void begin_shader(FILE *file, const char *name, const char *kind) {
    fprintf(file,
            "            def Shader \"%s\"\n            {\n                uniform token info:id = "
            "\"%s\"\n",
            name, kind);
}

static void write_link(FILE *file, const char *input, const char *material, const char *output) {
    fprintf(file, "                %s.connect = <" USD_MATERIALS "/%s/%s>\n", input, material,
            output);
}

static void write_reader(FILE *file, const char *name, const char *type, const char *primvar) {
    char kind[32];
    snprintf(kind, sizeof kind, "UsdPrimvarReader_%s", type);
    begin_shader(file, name, kind);
    fprintf(file,
            "                string inputs:varname = \"%s\"\n                %s outputs:result\n   "
            "         }\n",
            primvar, type);
}

static void write_tint(FILE *file, const char *head, const Material *material, const char *tail) {
    const uint8_t *color = material->color;
    fprintf(file, "                %s = (%.4g, %.4g, %.4g%s)\n", head,
            srgb_to_linear(color[0] / 255.0), srgb_to_linear(color[1] / 255.0),
            srgb_to_linear(color[2] / 255.0), tail);
}

static bool write_texture(const UsdMaterials *materials, const char *name,
                          const UsdSurface *surface, bool is_color, ShoalError *error) {
    static const char *const WRAPS[] = {
        [WRAP_REPEAT] = "repeat", [WRAP_CLAMP] = "clamp", [WRAP_MIRROR] = "mirror"};
    const Material *material = &surface->material;
    Channels channels = is_color ? (Channels){0, material->cutoff ? 4 : 3} : (Channels){3, 1};
    char path[TEXTURE_PATH_SIZE];
    if (!save_texture(materials, surface->texture, channels, path, error)) {
        return false;
    }
    FILE *file = materials->file;
    begin_shader(file, is_color ? "Color" : "Silver", "UsdUVTexture");
    write_link(file, "float2 inputs:st", name, "Place.outputs:result");
    fprintf(file,
            "                asset inputs:file = @./%s@\n"
            "                token inputs:sourceColorSpace = \"%s\"\n"
            "                token inputs:wrapS = \"%s\"\n"
            "                token inputs:wrapT = \"%s\"\n",
            path, is_color ? "sRGB" : "raw", WRAPS[material->wraps[0] % COUNT_OF(WRAPS)],
            WRAPS[material->wraps[1] % COUNT_OF(WRAPS)]);
    if (is_color) {
        write_tint(file, "float4 inputs:scale", material, ", 1");
    } else {
        fprintf(file, "                float4 inputs:scale = (%g, 1, 1, 1)\n", MAX_METALLIC);
    }
    fputs(
        is_color
            ? "                float3 outputs:rgb\n                float outputs:a\n            }\n"
            : "                float outputs:r\n            }\n",
        file);
    return true;
}

static void write_surface(FILE *file, const char *name, const UsdSurface *surface) {
    const char *color = "color3f inputs:diffuseColor";
    begin_shader(file, "Surface", "UsdPreviewSurface");
    if (surface->texture.pixels || surface->has_own_colors) {
        write_link(file, color, name,
                   surface->texture.pixels ? "Color.outputs:rgb" : "Color.outputs:result");
    } else {
        write_tint(file, color, &surface->material, "");
    }
    if (surface->alpha_is_silver) {
        write_link(file, "float inputs:metallic", name, "Silver.outputs:r");
    } else if (surface->texture.pixels && surface->material.cutoff) {
        write_link(file, "float inputs:opacity", name, "Color.outputs:a");
        fprintf(file, "                float inputs:opacityThreshold = %.3g\n",
                surface->material.cutoff / 255.0);
    }
    fprintf(file,
            "                float inputs:roughness = %.3g\n                token "
            "outputs:surface\n            }\n",
            (double)surface->roughness);
}

bool usd_write_material(const UsdMaterials *materials, const char *name, const UsdSurface *surface,
                        ShoalError *error) {
    FILE *file = materials->file;
    fprintf(file,
            "        def Material \"%s\"\n        {\n"
            "            token outputs:surface.connect = <" USD_MATERIALS
            "/%s/Surface.outputs:surface>\n",
            name, name);
    write_surface(file, name, surface);
    bool ok = true;
    if (surface->texture.pixels) {
        write_reader(file, "Place", "float2", "st");
        ok = write_texture(materials, name, surface, true, error) &&
             (!surface->alpha_is_silver || write_texture(materials, name, surface, false, error));
    } else if (surface->has_own_colors) {
        write_reader(file, "Color", "float3", "displayColor");
    }
    fputs("        }\n", file);
    return ok;
}
