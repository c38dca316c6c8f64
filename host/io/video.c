#include "io/video.h"

#include "base/os/os.h"

#include <omp.h>

bool video_begin(Video *video, const Output *output, int width, int height, bool has_alpha,
                 double frame_rate, ShoalError *error) {
    *video = (Video){.width = width, .height = height, .channels = 3 + has_alpha, .output = output};
    char size[32];
    char rate[32];
    char threads[16];
    char target[OS_PATH_SIZE + 64];
    snprintf(size, sizeof size, "%dx%d", video->width, video->height);
    snprintf(rate, sizeof rate, "%.10g", frame_rate);
    snprintf(threads, sizeof threads, "%d", omp_get_max_threads());
    snprintf(target, sizeof target, "file:%s",
             *video->output->temporary ? video->output->temporary : video->output->path);
    // Players need even sides, and the colors of HD television. From 7.1 on, ffmpeg takes the tags
    // for those from the frames alone.
    char filters[256];
    snprintf(
        filters, sizeof filters,
        "%spad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709:out_range=tv,format=yuv420p,"
        "setparams=colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1:range=tv",
        has_alpha ? "format=gbrap,premultiply=inplace=1," : "");
    // clang-format off
    const char *arguments[] = {
        "ffmpeg", "-loglevel", "error", "-xerror", "-y", "-filter_threads", threads,
        "-f", "rawvideo", "-pixel_format", has_alpha ? "rgba" : "rgb24", "-video_size", size, "-framerate", rate, "-i", "-",
        "-vf", filters, "-colorspace", "bt709", "-color_primaries", "bt709", "-color_trc", "iec61966-2-1",
        "-threads", threads, "-crf", "16", "-movflags", "+faststart", "-f", "mp4", target, NULL};
    // clang-format on
    return os_start(&video->encoder, arguments) ||
           FAIL(error, "a video needs the ffmpeg program on the PATH, and it did not start: %s",
                os_error_message());
}

static bool fail_to_encode(const Video *video, ShoalError *error) {
    return FAIL(error, "ffmpeg failed to write %s; its own message is on standard error",
                video->output->path);
}

bool video_add(Video *video, const uint8_t *pixels, ShoalError *error) {
    size_t rows = (size_t)video->height;
    return fwrite(pixels, (size_t)video->channels * (size_t)video->width, rows,
                  video->encoder.input) == rows ||
           fail_to_encode(video, error);
}

bool video_end(Video *video, ShoalError *error) {
    return os_wait(&video->encoder) || fail_to_encode(video, error);
}

void video_abandon(Video *video) {
    if (video->encoder.input) {
        os_kill(&video->encoder);
    }
}
