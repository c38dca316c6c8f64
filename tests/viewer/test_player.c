// The player alone, as a program with no editor uses it. Run it under xvfb-run. This test links
// every file of the player and no layer above it.
#include "support.h"

#include "app/viewer/player/player.h"
#include "app/viewer/player/progress.h"
#include "io/load.h"

#include <stdlib.h>

enum { WIDTH = 320, HEIGHT = 200 };

static const char SCENE[] =
    "[species a]\nmodel = reynolds\ncount = 200\nspawn_radius = 1\n[render]\nquality = low\n";

static Player player;

static ShoalWorld *create_world(const char *text, const ShoalWorld *previous) {
    WorldStart start;
    MUST(load_start((LoadOptions){.name = "own", .text = text}, &start, &test_error));
    WorldOptions options = test_options(test_backend());
    options.gpu.device = window_device(player.window);
    ShoalWorld *world =
        handle_create_interactive(start, options, (WarningHandler){0}, previous, &test_error);
    MUST(world);
    return world;
}

static void open_player(void) {
    Window *window = window_open(WIDTH, HEIGHT, true, &test_error);
    MUST(window);
    progress_box_begin(window, "own");
    player = player_create(window);
    player_set_world(&player, create_world(SCENE, NULL));
}

static void close_player(void) {
    MUST(player_finish(&player, &test_error));
    assert_false(player.notice.is_error);
    player_destroy(&player);
    shoal_destroy(player.world);
    window_close(player.window);
}

// Each frame counts as 1/30 s, which is two steps, however long it takes.
static void play(int frames) {
    for (int i = 0; i < frames; i++) {
        Input input = player_poll(&player);
        player_begin_frame(&player, &input);
        player_steer(&player, &input);
        MUST(shoal_step(player.world, player_due_steps(&player, 1.0 / 30), &test_error) &&
             player_draw(&player, 0, &test_error));
        player_end_frame(&player, 1.0 / 30);
    }
}

// The fish are silver, and the water has next to no red.
static int count_fish_pixels(void) {
    assert_int_equal(player.canvas.width, WIDTH);
    assert_int_equal(player.canvas.height, HEIGHT);
    uint8_t *pixels = canvas_read(&player.canvas, window_device(player.window), &test_error);
    MUST(pixels);
    int count = 0;
    for (size_t i = 0; i < (size_t)WIDTH * HEIGHT; i++) {
        count += pixels[3 * i] > 110;
    }
    free(pixels);
    return count;
}

TEST(it_fills_the_window_with_a_world_that_runs_as_it_does_without_one) {
    open_player();
    play(20);
    assert_int_equal(shoal_step_number(player.world), 40);
    assert_at_least(count_fish_pixels(), 50);
    assert_near(player.rates.step_rate, 60, 1e-6);
    const State *state = handle_state(player.world, &test_error);
    MUST(state);
    assert_int_equal(state_checksum(state),
                     trial_checksum(trial_of("%s", SCENE), test_options(BACKEND_CPU), 40));
    close_player();
}

TEST(a_paused_picture_is_drawn_again_only_after_a_change) {
    open_player();
    player.paused = true;
    play(3);
    assert_true(player.is_still);
    player.single_step = true;
    play(1);
    assert_false(player.is_still);
    play(1);
    assert_true(player.is_still);
    player.rig.azimuth = 10;
    play(1);
    assert_false(player.is_still);
    assert_int_equal(shoal_step_number(player.world), 1);
    close_player();
}

TEST(it_goes_on_to_another_world) {
    open_player();
    player_inspect(&player, 7);
    play(2);
    ShoalWorld *first = player.world;
    player_set_world(&player,
                     create_world("[species a]\ncount = 0\n[render]\nquality = low\n", first));
    shoal_destroy(first);
    play(2);
    assert_false(player.is_inspecting);
    assert_int_equal(shoal_step_number(player.world), 4);
    assert_at_most(count_fish_pixels(), 10);
    close_player();
}
