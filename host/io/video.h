// An MP4, by way of the ffmpeg program. Like any Output, it appears whole or not at all.
#ifndef SHOAL_IO_VIDEO_H
#define SHOAL_IO_VIDEO_H

#include "io/output.h"

#include <sys/types.h>

typedef struct {
    FILE *pipe; // NULL while closed
    pid_t encoder;
    int width, height;
    Output output;
} Video;

// The process must ignore SIGPIPE, or an ffmpeg that fails would end it.
bool video_open(Video *video, const char *path, int width, int height, double frame_rate,
                ShoalError *error);

// `pixels` holds 8-bit red, green and blue, top row first.
bool video_add(Video *video, const uint8_t *pixels, ShoalError *error);

// Each closes the video. Discarding one that is closed does nothing.
bool video_commit(Video *video, ShoalError *error);
void video_discard(Video *video);

#endif
