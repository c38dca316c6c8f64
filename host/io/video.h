// An MP4, by way of the ffmpeg program. Open one through io/sink.h.
#ifndef SHOAL_IO_VIDEO_H
#define SHOAL_IO_VIDEO_H

#include "base/output.h"

typedef struct {
    Process ffmpeg;
    const char *encoder, *format; // that were chosen, such as "libx264" and "H.264"
    int width, height, channels;
    double frame_rate;
    const Output *output;
} Video;

// ffmpeg writes the file of an open output, with the first of its encoders that works. Pixels with
// alpha are laid on black. Block SIGPIPE first, or an ffmpeg that fails would end this process.
bool video_begin(Video *video, const Output *output, int width, int height, bool has_alpha,
                 double frame_rate, ShoalError *error);
bool video_add(Video *video, const uint8_t *pixels, ShoalError *error);
bool video_end(Video *video, ShoalError *error);

// Does nothing to one that has ended.
void video_abandon(Video *video);

#endif
