#include "app/viewer/player/capture.h"

#include "base/os/os.h"

#include <stdlib.h>

static void note_file(void *found, const char *name, FileInfo info) {
    (void)name, (void)info;
    *(bool *)found = true;
}

// Takes the first name of shoal-001, shoal-002 and so on that is not in the working folder, and
// that no other window is recording to.
static bool open_sink(Sink *sink, const char *extension, FrameFormat format, ShoalError *error) {
    char path[64];
    bool is_taken = true;
    for (int number = 1; is_taken; number++) {
        snprintf(path, sizeof path, "shoal-%03d.%s", number, extension);
        is_taken = os_file_info(path).kind != FILE_ABSENT;
        os_list_files(".", path, note_file, &is_taken); // which finds a .part file too
    }
    return sink_open(sink, path, format, error);
}

// After a failure the sink is closed.
static bool add_picture(Sink *sink, const Canvas *canvas, GlDevice *device, ShoalError *error) {
    uint8_t *pixels = canvas_read(canvas, device, error);
    bool added = pixels && sink_add(sink, &(Snapshot){.pixels = pixels}, error);
    free(pixels);
    if (!added) {
        sink_discard(sink);
    }
    return added;
}

static void end_video(Sink *sink, Notice *notice) {
    ShoalError error;
    Video video = *sink_video(sink);
    if (notice_check(notice, sink_commit(sink, &error), &error)) {
        notice_post(notice, "Saved %s as %s, encoded with %s", sink->output.path, video.format,
                    video.encoder);
    }
}

void capture_update(Capture *capture, const Canvas *canvas, GlDevice *device, double frame_rate,
                    Notice *notice) {
    FrameFormat format = {.rate = frame_rate, .width = canvas->width, .height = canvas->height};
    Sink *video = &capture->video;
    ShoalError error;
    if (capture->wants_screenshot) {
        Sink sink;
        bool written = open_sink(&sink, "png", format, &error) &&
                       add_picture(&sink, canvas, device, &error) && sink_commit(&sink, &error);
        if (notice_check(notice, written, &error)) {
            notice_post(notice, "Saved %s", sink.output.path);
        }
    }
    // A video cannot change its size, so it ends when the picture is resized.
    bool is_resized =
        format.width != video->frame_format.width || format.height != video->frame_format.height;
    if (capture_is_recording(capture) && (capture->toggles_video || is_resized)) {
        end_video(video, notice);
    } else if (capture->toggles_video) {
        notice_check(notice, open_sink(video, "mp4", format, &error), &error);
    }
    if (capture_is_recording(capture)) {
        notice_check(notice, add_picture(video, canvas, device, &error), &error);
    }
    capture->wants_screenshot = capture->toggles_video = false;
}
