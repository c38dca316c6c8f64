// An MP4, by way of the ffmpeg program. Pixels with alpha are composited over black. Block SIGPIPE
// first, or an ffmpeg that fails will end this process.
#include "io/sink.h"

#include <omp.h>

enum { MAX_OPTIONS = 10 };

typedef struct {
    const char *name, *format;
    const char *options[MAX_OPTIONS + 1];
} Encoder;

// H.264 comes first, since everything plays it, and last the one that every ffmpeg has. The options
// match libx264's quality: see the table in docs/films.md. A quantizer means the same in any H.264
// encoder, so those on graphics cards get the one that matches in software.
static const Encoder ENCODERS[] = {
    {"libx264", "H.264", {"-crf", "16"}},
    // This encoder skips blocks that change slowly, and only a keyframe ends their drift.
    {"libopenh264", "H.264", {"-qmin", "14", "-qmax", "14", "-g", "4"}},
    {"h264_nvenc", "H.264", {"-rc", "constqp", "-qp", "16"}},
    {"h264_amf", "H.264", {"-rc", "cqp", "-qp_i", "16", "-qp_p", "16", "-qp_b", "16"}},
    {"h264_qsv", "H.264", {"-q:v", "16"}},
    // Apple's players need the tag.
    {"libx265", "H.265", {"-crf", "14", "-tag:v", "hvc1", "-x265-params", "log-level=none"}},
    {"libvpx-vp9", "VP9", {"-crf", "13", "-b:v", "0", "-cpu-used", "4"}},
    {"mpeg4", "MPEG-4 Part 2", {"-qmin", "1", "-q:v", "1"}},
};

// `list` ends with NULL.
static const char **append(const char **next, const char *const *list) {
    while (*list) {
        *next++ = *list++;
    }
    return next;
}

static size_t frame_size(const FrameFormat *frame) {
    return (size_t)(3 + frame->has_alpha) * (size_t)frame->width * (size_t)frame->height;
}

// `target` is the arguments that say where the video goes.
static bool start_ffmpeg(Sink *sink, const Encoder *encoder, const char *log_level,
                         const char *const *target, ShoalError *error) {
    const FrameFormat *frame = &sink->frame_format;
    char size[32];
    char rate[32];
    char threads[16];
    snprintf(size, sizeof size, "%dx%d", frame->width, frame->height);
    snprintf(rate, sizeof rate, "%.10g", frame->rate);
    snprintf(threads, sizeof threads, "%d", omp_get_max_threads());
    // Players need even sides, and the colors of HD television. From 7.1 on, ffmpeg takes the tags
    // for those from the frames alone.
    char filters[256];
    snprintf(
        filters, sizeof filters,
        "%spad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709:out_range=tv,format=yuv420p,"
        "setparams=colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1:range=tv",
        frame->has_alpha ? "format=gbrap,premultiply=inplace=1," : "");
    // clang-format off
    const char *common[] = {
        "ffmpeg", "-loglevel", log_level, "-xerror", "-y", "-filter_threads", threads,
        "-f", "rawvideo", "-pixel_format", frame->has_alpha ? "rgba" : "rgb24", "-video_size", size, "-framerate", rate, "-i", "-",
        "-vf", filters, "-colorspace", "bt709", "-color_primaries", "bt709", "-color_trc", "iec61966-2-1",
        "-threads", threads, "-c:v", encoder->name, NULL};
    // clang-format on
    const char *arguments[COUNT_OF(common) + MAX_OPTIONS + MAX_OPTIONS] = {0};
    append(append(append(arguments, common), encoder->options), target);
    return os_start(&sink->video.ffmpeg, arguments) ||
           FAIL(error, "a video needs the ffmpeg program on the PATH, and it did not start: %s",
                os_error_message());
}

static bool encodes_black_frame(Process *ffmpeg, size_t left) {
    static const uint8_t ZEROS[1 << 12] = {0};
    while (left > 0 && !ferror(ffmpeg->input)) {
        left -= fwrite(ZEROS, 1, left < sizeof ZEROS ? left : sizeof ZEROS, ffmpeg->input);
    }
    return os_wait(ffmpeg) && left == 0;
}

// An encoder that ffmpeg lists may lack its card or its library, or refuse this size, so each is
// tried on one frame. If even the last fails, ffmpeg says why.
static bool begin(Sink *sink, ShoalError *error) {
    Video *video = &sink->video;
    const Output *output = &sink->output;
    char file[OS_PATH_SIZE + 64];
    snprintf(file, sizeof file, "file:%s", *output->temporary ? output->temporary : output->path);
    for (size_t i = 0; i < COUNT_OF(ENCODERS); i++) {
        if (!start_ffmpeg(sink, &ENCODERS[i], i + 1 < COUNT_OF(ENCODERS) ? "quiet" : "error",
                          (const char *[]){"-f", "null", "-", NULL}, error)) {
            return false;
        }
        if (encodes_black_frame(&video->ffmpeg, frame_size(&sink->frame_format))) {
            video->encoder = ENCODERS[i].name;
            video->format = ENCODERS[i].format;
            return start_ffmpeg(
                sink, &ENCODERS[i], "error",
                (const char *[]){"-movflags", "+faststart", "-f", "mp4", file, NULL}, error);
        }
    }
    return FAIL(error,
                "cannot write %s: ffmpeg has no encoder for MP4 that works at %dx%d; its own "
                "message is on standard error",
                output->path, sink->frame_format.width, sink->frame_format.height);
}

static bool fail_to_encode(const Sink *sink, ShoalError *error) {
    return FAIL(error, "ffmpeg failed to write %s; its own message is on standard error",
                sink->output.path);
}

static bool add(Sink *sink, const Snapshot *snapshot, ShoalError *error) {
    return fwrite(snapshot->pixels, frame_size(&sink->frame_format), 1, sink->video.ffmpeg.input) ==
               1 ||
           fail_to_encode(sink, error);
}

static bool end(Sink *sink, ShoalError *error) {
    return os_wait(&sink->video.ffmpeg) || fail_to_encode(sink, error);
}

static void release(Sink *sink) {
    if (sink->video.ffmpeg.input) {
        os_kill(&sink->video.ffmpeg);
    }
}

const Format MP4_FORMAT = {".mp4", HOLDS_MANY, NEEDS_PIXELS, begin, add, end, release};
