// A frame's linear light, alpha and depth as half floats.
#include "io/sink.h"

#include <tinyexr.h>

#include <stdlib.h>

enum { CHANNELS = 5 };

static bool add(Sink *sink, const Snapshot *snapshot, ShoalError *error) {
    // A file lists its channels in the order of their names.
    EXRChannelInfo channels[CHANNELS] = {
        {.name = "A"}, {.name = "B"}, {.name = "G"}, {.name = "R"}, {.name = "Z"}};
    static const size_t PLANES[CHANNELS] = {3, 2, 1, 0, 4};
    int width = sink->frame_format.width;
    int height = sink->frame_format.height;
    unsigned char *planes[CHANNELS];
    int given[CHANNELS];
    int stored[CHANNELS];
    for (int i = 0; i < CHANNELS; i++) {
        planes[i] = (unsigned char *)(snapshot->light + PLANES[i] * (size_t)width * (size_t)height);
        given[i] = TINYEXR_PIXELTYPE_FLOAT;
        stored[i] = TINYEXR_PIXELTYPE_HALF;
    }
    EXRImage image = {.images = planes, .width = width, .height = height, .num_channels = CHANNELS};
    EXRHeader header = {.channels = channels,
                        .pixel_types = given,
                        .requested_pixel_types = stored,
                        .num_channels = CHANNELS,
                        .compression_type = TINYEXR_COMPRESSIONTYPE_ZIP};
    unsigned char *bytes = NULL;
    const char *cause = NULL;
    size_t size = SaveEXRImageToMemory(&image, &header, &bytes, &cause);
    bool ok = size > 0 || FAIL(error, "%s cannot be encoded: %s", sink->output.path,
                               cause ? cause : "out of memory");
    if (ok) {
        fwrite(bytes, 1, size, sink->output.file);
    }
    FreeEXRErrorMessage(cause);
    free(bytes);
    return ok;
}

const Format EXR_FORMAT = {".exr", HOLDS_ONE, NEEDS_LIGHT, .add = add};
