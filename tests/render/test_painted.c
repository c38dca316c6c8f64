// Fish and obstacles that wear their meshes' materials.
#include "picture.h"

#include <stb_image_write.h>

#define CLEAR_WATER "[water]\n visibility = 1000\n"

// A sheet in x and y, in four squares from left to right: red; a green texture; a larger texture
// that is repeated twice, each time a hole and then red; and one with no material.
static void write_sheet(void) {
    const uint8_t green[] = {0, 255, 0, 255};
    uint8_t stripes[8][4] = {{0}};
    for (int i = 0; i < 8; i++) {
        stripes[i][0] = 255;
        stripes[i][3] = i < 4 ? 0 : 255;
    }
    assert_true(stbi_write_png("green.png", 1, 1, 4, green, 0));
    assert_true(stbi_write_png("stripes.png", 8, 1, 4, stripes, 0));
    test_file("sheet.mtl", "newmtl red\nKd 1 0 0\nnewmtl green\nmap_Kd green.png\n"
                           "newmtl stripes\nmap_Kd stripes.png\nmap_d stripes.png\n");
    test_file("sheet.obj", "mtllib sheet.mtl\nvt 0 0\nvt 2 0\n"
                           "v -2 -0.5 0\nv -1 -0.5 0\nv 0 -0.5 0\nv 1 -0.5 0\nv 2 -0.5 0\n"
                           "v -2 0.5 0\nv -1 0.5 0\nv 0 0.5 0\nv 1 0.5 0\nv 2 0.5 0\n"
                           "f 4 5 10 9\nusemtl red\nf 1 2 7 6\nusemtl green\nf 2/1 3/2 8/2 7/1\n"
                           "usemtl stripes\nf 3/1 4/2 9/2 8/1\n");
}

// `side` is a square's, in pixels. The red lies at -1.5, and half as much at 0.625.
static void assert_sheet(const Picture *picture, double side, double slack) {
    Vec green = middle_of(picture, is_green);
    Vec red = middle_of(picture, is_red);
    assert_near(green.x / side, -0.5, slack);
    assert_near(green.z / (side * side), 1, slack);
    assert_near(red.x / side, (-1.5 + 0.5 * 0.625) / 1.5, slack);
    assert_near(red.z / (side * side), 1.5, 2 * slack);
}

TEST(an_obstacle_wears_its_materials_unless_it_has_a_color) {
    write_sheet();
    for (int colored = 0; colored < 2; colored++) {
        Rendering rendering =
            rendering_of(trial_of("[world]\n size = 4 4 4\n [camera]\n mode = side\n" CLEAR_WATER
                                  "[species a]\n count = 0\n [obstacle o]\n file = sheet.obj\n %s",
                                  colored ? "color = 0 1 0" : ""),
                         QUALITY_LOW);
        const Picture *picture = rendering_draw(&rendering, (Frame){0});
        const double side = SIDE / (4 * 1.04); // the tank and its margin fill the picture
        if (colored) {
            assert_near(middle_of(picture, is_green).z / (side * side), 4, 0.2);
        } else {
            assert_sheet(picture, side, 0.05);
        }
        rendering_free(&rendering);
    }
}

static Trial one_fish(const char *keys, double distance) {
    Trial trial = trial_of(
        "[world]\n walls = open\n [camera]\n mode = free\n field_of_view = 90\n" CLEAR_WATER
        "[species a]\n count = 1\n length = 1\n variation = 0\n nose = +x\n %s",
        keys);
    trial_place(&trial, 0, (Vec){0, 0, -distance}, (Vec){1, 0, 0});
    return trial;
}

TEST(a_fish_wears_its_materials) {
    write_sheet();
    for (Quality quality = QUALITY_LOW; quality <= QUALITY_MEDIUM; quality++) {
        Rendering rendering = rendering_of(one_fish("mesh = sheet.obj", 1), quality);
        // It bends as it swims, toward the eye and away.
        assert_sheet(rendering_draw(&rendering, (Frame){0}), SIDE / 8.0, 0.15);
        rendering_free(&rendering);
    }
}

static bool is_reddish(const uint8_t *pixel) {
    return pixel[0] > pixel[1];
}

TEST(a_far_fish_has_the_mean_color_of_its_materials) {
    test_file("red.mtl", "newmtl red\nKd 1 0 0\n");
    test_file("red.obj",
              "mtllib red.mtl\nusemtl red\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf 1 2 3 4\n");
    for (int colored = 0; colored < 2; colored++) {
        Rendering rendering = rendering_of(
            one_fish(colored ? "mesh = red.obj\n color = 0 1 0" : "mesh = red.obj", 50),
            QUALITY_LOW);
        const Picture *picture = rendering_draw(&rendering, (Frame){0});
        assert_int_equal(picture->lods[LOD_SPLAT], 1);
        assert_int_equal(middle_of(picture, is_reddish).z > 0, !colored);
        rendering_free(&rendering);
    }
}
