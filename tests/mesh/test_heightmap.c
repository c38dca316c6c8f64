#include "support.h"

#include "mesh/heightmap.h"
#include "mesh/point.h"

#include <stb_image_write.h>

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const Location place = {"reef.ini", 7};

static void assert_says(const ShoalError *error, const char *name, const char *words) {
    assert_bad_input(error, "reef.ini:7: ", words);
    assert_contains(error->message, name);
}

static Heightmap load(const char *name, uint32_t width, uint32_t depth) {
    Heightmap map;
    ShoalError error;
    if (!heightmap_load(&map, name, place, &error)) {
        fail_msg("%s", error.message);
    }
    assert_int_equal(map.width, width);
    assert_int_equal(map.depth, depth);
    return map;
}

// For a picture of 2 by 2.
static void assert_levels(const char *name, const double pixels[4], double white) {
    Heightmap map = load(name, 2, 2);
    for (int i = 0; i < 4; i++) {
        assert_near((double)map.levels[i], pixels[i] / white, 1e-7);
    }
    heightmap_free(&map);
}

static void assert_rejected(const char *name, const char *words) {
    Heightmap map;
    ShoalError error;
    assert_false(heightmap_load(&map, name, place, &error));
    assert_says(&error, name, words);
    assert_null(map.levels);
}

// 2 by 2, 16-bit gray, in one stored block.
static const char deep_png[] =
    "\x89\x50\x4E\x47\x0D\x0A\x1A\x0A"
    "\x00\x00\x00\x0D\x49\x48\x44\x52\x00\x00\x00\x02\x00\x00\x00\x02\x10\x00"
    "\x00\x00\x00\x07\x4D\x8E\xBB"
    "\x00\x00\x00\x15\x49\x44\x41\x54\x78\x01\x01\x0A\x00\xF5\xFF\x00\x00\x00"
    "\x00\x01\x00\x12\x34\xFF\xFF\x03\xF1\x02\x46\xD5\x5D\x1C\x53"
    "\x00\x00\x00\x00\x49\x45\x4E\x44\xAE\x42\x60\x82";

TEST(a_png_keeps_all_16_bits) {
    assert_levels(test_bytes("deep.png", deep_png, sizeof deep_png - 1),
                  (double[]){0, 1, 0x1234, 0xFFFF}, 0xFFFF);
}

TEST(an_8_bit_png_spans_the_same_levels_in_gray_or_color) {
    assert_true(stbi_write_png("gray.png", 2, 2, 1, (uint8_t[]){0, 1, 51, 255}, 0));
    assert_levels("gray.png", (double[]){0, 1, 51, 255}, 255);
    const uint8_t colors[] = {0, 0, 0, 1, 1, 1, 51, 51, 51, 255, 255, 255};
    assert_true(stbi_write_png("color.png", 2, 2, 3, colors, 0));
    assert_levels("color.png", (double[]){0, 1, 51, 255}, 255);
}

TEST(a_jpeg_loads_unless_it_is_cut_short) {
    uint8_t pixels[64][32];
    for (size_t i = 0; i < sizeof pixels; i++) {
        pixels[i / 32][i % 32] = (uint8_t)(i / 32 * 4);
    }
    assert_true(stbi_write_jpg("a.jpg", 32, 64, 1, pixels, 95));
    Heightmap map = load("a.jpg", 32, 64);
    assert_near((double)map.levels[50 * 32 + 3], 200.0 / 255, 0.02);
    heightmap_free(&map);
    struct stat info;
    assert_int_equal(stat("a.jpg", &info), 0);
    for (off_t size = info.st_size - 1; size >= 2; size--) {
        assert_int_equal(truncate("a.jpg", size), 0);
        assert_rejected("a.jpg", "cut short");
    }
}

TEST(a_pgm_is_scaled_by_its_own_white) {
    assert_levels(test_file("a.pgm", "P5\n# a note\n2 2\n255\n\n #\xFF"),
                  (double[]){'\n', ' ', '#', 255}, 255);
    assert_levels(test_bytes("a.pgm", "P5 2 2 1000\n\0\0\0\1\1\0\3\xE8", 20),
                  (double[]){0, 1, 256, 1000}, 1000);
    assert_levels(test_file("a.pgm", "P2\r\n2 2\r\n15\r\n0 3\r\n7 15"), (double[]){0, 3, 7, 15},
                  15);
}

TEST(an_unusable_picture_is_rejected) {
    assert_rejected("absent.png", "cannot be opened");
    mkdir("folder.png", 0700);
    assert_rejected("folder.png", "a folder");
    assert_rejected(test_file("a.png", "just words"), "PNG, JPEG or PGM");
    assert_true(stbi_write_png("dot.png", 1, 1, 1, (uint8_t[]){9}, 0));
    assert_rejected("dot.png", "is 1x1; it must have 2 to");
    assert_rejected(test_file("a.pgm", "P5 99999 99999 255\n"), "16384 pixels a side");
    assert_rejected(test_file("a.pgm", "P5 2 2 255\nabc"), "cut short");
    assert_rejected(test_file("a.pgm", "P5 2 2 0\nabcd"), "header");
    assert_rejected(test_file("a.pgm", "P2 2 2 9 1 2 3 10"), "0 to 9");
    // The last chunk holds no pixels.
    for (size_t size = 4; size < sizeof deep_png - 1 - 12; size++) {
        assert_rejected(test_bytes("a.png", deep_png, size), "cut short");
    }
}

TEST(dunes_are_gentle_span_all_levels_and_follow_the_seed) {
    Heightmap maps[3];
    ShoalError error;
    for (uint32_t i = 0; i < 3; i++) {
        assert_true(heightmap_generate(&maps[i], i / 2, &error));
    }
    const size_t width = 256;
    assert_int_equal(maps[0].width, width);
    size_t count = width * maps[0].depth;
    assert_memory_equal(maps[0].levels, maps[1].levels, count * sizeof(float));
    assert_memory_not_equal(maps[0].levels, maps[2].levels, count * sizeof(float));
    double low = 1;
    double high = 0;
    for (size_t i = 0; i < count; i++) {
        double level = (double)maps[0].levels[i];
        low = fmin(low, level);
        high = fmax(high, level);
        assert_near(level, (double)maps[0].levels[i % width ? i - 1 : i], 0.06);
        assert_near(level, (double)maps[0].levels[i >= width ? i - width : i], 0.06);
    }
    assert_true(low == 0 && high == 1);
    for (int i = 0; i < 3; i++) {
        heightmap_free(&maps[i]);
    }
}

TEST(the_mesh_fills_its_box_and_faces_up) {
    Heightmap map = {3, 2, (float[]){0, 0.5f, 1, 0.25f, 0, 0}};
    TriangleMesh mesh;
    ShoalError error;
    assert_true(heightmap_mesh(&mesh, &map, (double[]){10, 4, 6}, &error));
    const float expected[][3] = {{-5, -2, -3}, {0, 0, -3}, {5, 2, -3},
                                 {-5, -1, 3},  {0, -2, 3}, {5, -2, 3}};
    assert_int_equal(mesh.vertex_count, 6);
    assert_memory_equal(mesh.vertices, expected, sizeof expected);
    assert_int_equal(mesh.triangle_count, 4);
    for (uint32_t i = 0; i < 4; i++) {
        Point a = point_from(mesh.vertices[mesh.triangles[i][0]]);
        Point b = point_from(mesh.vertices[mesh.triangles[i][1]]);
        Point c = point_from(mesh.vertices[mesh.triangles[i][2]]);
        assert_near(point_cross(point_sub(b, a), point_sub(c, a)).at[1], 5 * 6, 0);
    }
    mesh_free(&mesh);
}

TEST(only_the_height_of_the_box_may_be_zero) {
    Heightmap map = {2, 2, (float[]){0, 1, 1, 0}};
    TriangleMesh mesh;
    ShoalError error;
    assert_false(heightmap_mesh(&mesh, &map, (double[]){0, 1, 1}, &error));
    assert_true(heightmap_mesh(&mesh, &map, (double[]){1, 0, 1}, &error));
    for (uint32_t i = 0; i < mesh.vertex_count; i++) {
        assert_true(mesh.vertices[i][1] == 0 && !signbit(mesh.vertices[i][1]));
    }
    mesh_free(&mesh);
}

TEST(a_wide_ramp_is_averaged_down_to_the_same_ramp) {
    enum { WIDTH = 3000 };
    static float levels[2 * WIDTH];
    for (size_t i = 0; i < COUNT_OF(levels); i++) {
        levels[i] = (float)(i % WIDTH) / (WIDTH - 1);
    }
    TriangleMesh mesh;
    ShoalError error;
    assert_true(heightmap_mesh(&mesh, &(Heightmap){WIDTH, 2, levels}, (double[]){2, 2, 2}, &error));
    assert_int_equal(mesh.vertex_count, 2 * HEIGHTMAP_MESH_SIDE);
    for (uint32_t i = 0; i < mesh.vertex_count; i++) {
        assert_near((double)mesh.vertices[i][1], (double)mesh.vertices[i][0], 1e-4);
    }
    assert_near((double)mesh.vertices[mesh.vertex_count - 1][0], 1, 0);
    mesh_free(&mesh);
}
