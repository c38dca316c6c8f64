// Screenshots and videos of the picture, without the panel.
#include "viewer/playground.h"

#include "io/png.h"

#include <stdlib.h>
#include <unistd.h>

// The first of shoal-001, shoal-002 and so on that the working folder lacks.
static void choose_path(const char *extension, char path[64]) {
    int number = 0;
    do {
        snprintf(path, 64, "shoal-%03d.%s", ++number, extension);
    } while (access(path, F_OK) == 0);
}

void capture_picture(Playground *play) {
    char path[64];
    choose_path("png", path);
    ShoalError error;
    Output output = {0};
    uint8_t *pixels = canvas_read(&play->canvas, play->session.device, &error);
    bool written = pixels && output_open(&output, path, &error) &&
                   png_write(&output, play->canvas.width, play->canvas.height, pixels, &error) &&
                   output_commit(&output, &error);
    output_discard(&output);
    free(pixels);
    if (play_check(play, written, &error)) {
        play_notify(play, "Saved %s", path);
    }
}

void capture_toggle_video(Playground *play) {
    ShoalError error;
    if (!play->video.pipe) {
        char path[64];
        choose_path("mp4", path);
        double frame_rate = play->session.show.scene->world.frame_rate;
        play_check(play,
                   video_open(&play->video, path, play->canvas.width, play->canvas.height,
                              frame_rate, &error),
                   &error);
    } else if (play_check(play, video_commit(&play->video, &error), &error)) {
        play_notify(play, "Saved %s", play->video.output.path);
    }
}

// A video cannot change its size, so it ends when the picture does.
void capture_frame(Playground *play) {
    if (play->canvas.width != play->video.width || play->canvas.height != play->video.height) {
        capture_toggle_video(play);
        return;
    }
    ShoalError error;
    uint8_t *pixels = canvas_read(&play->canvas, play->session.device, &error);
    if (!pixels || !video_add(&play->video, pixels, &error)) {
        play_check(play, false, &error);
        video_discard(&play->video);
    }
    free(pixels);
}
