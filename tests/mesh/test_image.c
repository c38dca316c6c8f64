// Pictures, as skins, textures and heightmaps.
#include "support.h"

#include "base/text.h"
#include "mesh/heightmap.h"
#include "mesh/image.h"
#include "scene/files/bake.h"

#include <stb_image_write.h>

#include <stdlib.h>
#include <string.h>

// 32 wide and 16 high. Its quarters are 0, 80 above, and 160, 240 below.
static Asset photograph(uint8_t orientation, bool big_endian) {
    uint8_t pixels[16][32];
    for (size_t i = 0; i < sizeof pixels; i++) {
        pixels[i / 32][i % 32] = (uint8_t)(80 * (i % 32 / 16) + 160 * (i / 32 / 8));
    }
    assert_true(stbi_write_jpg("a.jpg", 32, 16, 1, pixels, 100));
    Asset file = {.kind = "picture", .path = "a.jpg", .where = {"test", 1}};
    MUST(asset_read(&file, &test_error));
    // Another tag comes first.
    const char little[] = "II*\0\x08\0\0\0\2\0"
                          "\0\1\3\0\1\0\0\0\7\0\0\0"
                          "\x12\1\3\0\1\0\0\0\0\0\0";
    const char big[] = "MM\0*\0\0\0\x08\0\2"
                       "\1\0\0\3\0\0\0\1\0\7\0\0"
                       "\1\x12\0\3\0\0\0\1\0\0\0";
    uint8_t bytes[4096] = {0xFF, 0xD8, 0xFF, 0xE1, 0, 8 + sizeof big, 'E', 'x', 'i', 'f'};
    memcpy(bytes + 12, big_endian ? big : little, sizeof big);
    bytes[12 + 30 + big_endian] = orientation;
    memcpy(bytes + 12 + sizeof big, file.bytes + 2, file.size - 2);
    test_bytes(file.path, bytes, 10 + sizeof big + file.size);
    free(file.bytes);
    MUST(asset_read(&file, &test_error));
    return file;
}

TEST(a_jpeg_is_turned_as_its_exif_tag_says) {
    // By the tag: the stored quarters that are shown at the top left and the top right.
    const int tops[10][2] = {{0, 1}, {0, 1}, {1, 0}, {3, 2}, {2, 3},
                             {0, 2}, {2, 0}, {3, 1}, {1, 3}, {0, 1}};
    for (uint8_t i = 0; i < 20; i++) {
        uint8_t tag = i / 2;
        Asset file = photograph(tag, i % 2);
        Image image;
        MUST(image_decode(&image, &file, IMAGE_RGBA8, &test_error));
        assert_int_equal(image.width, tag >= 5 && tag <= 8 ? 16 : 32);
        const uint8_t(*pixels)[4] = image.pixels;
        assert_near(pixels[0][1], 80 * tops[tag][0], 2);
        assert_near(pixels[image.width - 1][1], 80 * tops[tag][1], 2);
        free(image.pixels);
        free(file.bytes);
    }
}

TEST(a_heightmap_is_turned_as_its_exif_tag_says) {
    Asset file = photograph(6, false);
    Heightmap map;
    MUST(heightmap_load(&map, file.path, file.where, &test_error));
    assert_int_equal(map.width, 16);
    assert_int_equal(map.depth, 32);
    assert_near(255 * map.levels[0], 160, 2);
    heightmap_free(&map);
    free(file.bytes);
}

static void note_warning(void *user, Location where, const char *message) {
    text_append(user, 1024, "%d: %s", (int)where.line, message);
}

static bool bake_ground(const char *name, char warnings[1024]) {
    char text[256];
    snprintf(text, sizeof text, "[species a]\n[obstacle ground]\n file = %s\n resolution = 8",
             name);
    Scene *scene = scene_parse("test.ini", text, NULL, 0, &test_error);
    MUST(scene);
    *warnings = '\0';
    bool ok = scene_bake(scene, (BakeOptions){.on_warning = {note_warning, warnings}}, &test_error);
    scene_free(scene);
    return ok;
}

TEST(a_tiff_gets_advice_for_a_heightmap_and_a_flat_conversion_a_warning) {
    char warnings[1024];
    assert_false(bake_ground(test_bytes("depths.TIF", "II*\0\x08\0\0\0", 8), warnings));
    assert_bad_input(&test_error, "test.ini:3: ", "the heightmap depths.TIF is a TIFF");
    assert_contains(test_error.message, "gdal_translate -ot UInt16 -scale MIN MAX 0 65535");
    MUST(bake_ground(test_file("meters.pgm", "P2 2 2 65535 0 100 200 655"), warnings));
    assert_contains(warnings, "3: the heightmap spans only 1% of the range");
    MUST(bake_ground(test_file("stretched.pgm", "P2 2 2 65535 0 100 200 65535"), warnings));
    assert_string_equal(warnings, "");
}
