#include "support.h"

#include "gl/canvas.h"
#include "gl_spy.h"
#include "render/renderer.h"
#include "scene/text.h"

#include <stdlib.h>
#include <string.h>

enum { SIDE = 256, BYTES = 3 * SIDE * SIDE };

// Green below. Above, red toward the nose and black toward the tail.
static const char *write_skin(void) {
    char picture[1024] = "P6 16 16 255\n";
    for (int i = 0; i < 256; i++) {
        const char *above = i % 16 < 6 ? "\xff\1\1" : "\1\1\1";
        text_append(picture, sizeof picture, "%s", i < 128 ? above : "\1\xff\1");
    }
    return test_file("skin.ppm", picture);
}

static uint8_t *draw(Trial *trial, Spied *seen) {
    Canvas canvas;
    Renderer *renderer =
        renderer_create(trial->world, &trial->state, test_device(), DETAIL_HIGH, &test_error);
    MUST(renderer && canvas_create(&canvas, test_device(), SIDE, SIDE, 1, &test_error));
    spy_begin();
    renderer_draw(renderer,
                  &(Frame){SIDE, SIDE, camera_from_scene(&trial->scene->camera), .follow = 1});
    *seen = spy_end();
    uint8_t *pixels = canvas_read(&canvas, test_device(), &test_error);
    MUST(pixels);
    canvas_destroy(&canvas);
    renderer_destroy(renderer);
    return pixels;
}

// The middle of the pixels in which one channel is over twice the others, with y up.
static Vec middle_of(const uint8_t *pixels, int channel) {
    Vec sum = VEC_ZERO;
    for (int row = 0; row < SIDE; row++) {
        for (int column = 0; column < SIDE; column++, pixels += 3) {
            if (pixels[channel] > 2 * pixels[(channel + 1) % 3] &&
                pixels[channel] > 2 * pixels[(channel + 2) % 3]) {
                sum = vec_add(sum, (Vec){column - SIDE / 2.0, SIDE / 2.0 - row, 1});
            }
        }
    }
    assert_at_least(sum.z, 100);
    return vec_scale(sum, 1 / sum.z);
}

TEST(a_fish_is_drawn_nose_first_back_up_and_in_its_skin) {
    for (int way = -1; way <= 1; way += 2) {
        Trial trial = trial_of("[species a]\n count = 1\n heading = %d 0 0\n skin = %s\n"
                               "[camera]\n elevation = 0\n zoom = 1.5",
                               way, write_skin());
        trial_start(&trial, test_options(BACKEND_GPU));
        Spied seen;
        uint8_t *pixels = draw(&trial, &seen);
        Vec head = middle_of(pixels, 0);
        Vec belly = middle_of(pixels, 1);
        assert_at_least(head.x * way, 20);
        assert_at_least(head.y, 3);
        assert_at_most(belly.y, -3);
        free(pixels);
        trial_free(&trial);
    }
}

TEST(a_frame_reads_nothing_back_and_is_the_same_in_every_run) {
    uint8_t *pictures[2];
    for (uint32_t i = 0; i < 2; i++) {
        Trial trial = trial_of("[species a]\n count = 700\n spawn_radius = 0.5");
        WorldOptions options = test_options(BACKEND_GPU);
        options.group_size = i ? 8 : 256;
        trial_start(&trial, options);
        trial_run(&trial, 10);
        Spied seen;
        pictures[i] = draw(&trial, &seen);
        assert_int_equal(seen.readbacks, 0);
        assert_int_equal(seen.allocations, 0);
        trial_free(&trial);
    }
    assert_int_equal(memcmp(pictures[0], pictures[1], BYTES), 0);
    free(pictures[0]);
    free(pictures[1]);
}

TEST(a_missing_skin_is_an_error_on_its_line) {
    Trial trial = trial_of("[species a]\n count = 1\n skin = absent.png");
    trial_start(&trial, test_options(BACKEND_GPU));
    assert_null(renderer_create(trial.world, &trial.state, test_device(), DETAIL_LOW, &test_error));
    assert_contains(test_error.message, "test.ini:3: the skin absent.png cannot be opened");
    trial_free(&trial);
}
