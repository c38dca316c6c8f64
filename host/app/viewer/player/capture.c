// Screenshots and videos of the picture, without the panel.
#include "app/viewer/playground.h"
#include "base/os/os.h"

#include <stdlib.h>

static void note_file(void *found, const char *name, FileInfo info) {
    (void)name, (void)info;
    *(bool *)found = true;
}

// The first of shoal-001, shoal-002 and so on that the working folder lacks, and that no other
// window is recording.
static void choose_path(const char *extension, char path[64]) {
    bool is_taken = true;
    for (int number = 1; is_taken; number++) {
        snprintf(path, 64, "shoal-%03d.%s", number, extension);
        is_taken = false;
        os_list_files(".", path, note_file, &is_taken); // which finds a .part file too
        is_taken |= os_file_info(path).kind != FILE_ABSENT;
    }
}

static bool open_sink(const Playground *play, Sink *sink, const char *extension,
                      ShoalError *error) {
    char path[64];
    choose_path(extension, path);
    FrameFormat frame_format = {NULL, play_scene(play)->world.frame_rate, play->canvas.width,
                                play->canvas.height, false};
    return sink_open(sink, path, frame_format, error);
}

// After a failure the sink is closed.
static bool add_picture(Playground *play, Sink *sink, ShoalError *error) {
    uint8_t *pixels = canvas_read(&play->canvas, play->session.options.gpu.device, error);
    bool added = pixels && sink_add(sink, &(Snapshot){.pixels = pixels}, error);
    free(pixels);
    if (!added) {
        sink_discard(sink);
    }
    return added;
}

void capture_picture(Playground *play) {
    ShoalError error;
    Sink sink;
    bool written = open_sink(play, &sink, "png", &error) && add_picture(play, &sink, &error) &&
                   sink_commit(&sink, &error);
    if (play_check(play, written, &error)) {
        play_notify(play, "Saved %s", sink.output.path);
    }
}

void capture_toggle_video(Playground *play) {
    ShoalError error;
    if (!play->video.format) {
        play_check(play, open_sink(play, &play->video, "mp4", &error), &error);
        return;
    }
    Video video = *sink_video(&play->video);
    if (play_check(play, sink_commit(&play->video, &error), &error)) {
        play_notify(play, "Saved %s as %s, encoded with %s", play->video.output.path, video.format,
                    video.encoder);
    }
}

// A video cannot change its size, so it ends when the picture does.
void capture_frame(Playground *play) {
    if (play->canvas.width != play->video.frame_format.width ||
        play->canvas.height != play->video.frame_format.height) {
        capture_toggle_video(play);
        return;
    }
    ShoalError error;
    play_check(play, add_picture(play, &play->video, &error), &error);
}
