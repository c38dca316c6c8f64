// The files that a run writes. A sink takes one snapshot at a time, and keeps none in memory.
#pragma once

#include "base/output.h"
#include "io/checkpoint.h"

// What is the same for all snapshots of a file.
typedef struct {
    const Scene *scene;
    double rate; // time codes a second: the frame rate, or else the step rate
    int width, height;
    bool has_alpha; // whether pixels have a fourth channel
} FrameFormat;

// The run at one time. A part that no open format needs may be NULL.
typedef struct {
    uint32_t number; // its frame, or else its step: the time code
    double time;
    const State *state;
    const bool *jumped; // by fish: whether it wrapped or respawned since the last snapshot
    float3 current;
    const Checkpoint *checkpoint; // at the step that contains this time
    const View *view;             // NULL unless a renderer has placed the camera
    const uint8_t *pixels;        // as film_read_pixels gives them
    const float *light;           // as film_read_light does
} Snapshot;

typedef struct Format Format;

typedef struct {
    Process ffmpeg;
    const char *encoder, *format; // the ones that were chosen, such as "libx264" and "H.264"
} Video;

typedef struct {
    const Format *format; // NULL while closed
    FrameFormat frame_format;
    Output output;
    uint32_t snapshots;
    Video video;            // for an MP4
    struct UsdStage *stage; // for a USD stage
} Sink;

enum {
    NEEDS_STATE = 1,
    NEEDS_JUMPS = 2,
    NEEDS_CHECKPOINT = 4,
    NEEDS_VIEW = 8,
    NEEDS_PIXELS = 16,
    NEEDS_LIGHT = 32,
    NEEDS_PICTURE = NEEDS_PIXELS | NEEDS_LIGHT,
};

struct Format {
    const char *extension;
    enum { HOLDS_MANY, HOLDS_ONE, HOLDS_LATEST } holds;
    unsigned needs;
    // All but `add` may be NULL. `end` is called before the output is committed, and `release`
    // always.
    bool (*begin)(Sink *sink, ShoalError *error);
    bool (*add)(Sink *sink, const Snapshot *snapshot, ShoalError *error);
    bool (*end)(Sink *sink, ShoalError *error);
    void (*release)(Sink *sink);
};

extern const Format EXR_FORMAT, MP4_FORMAT, PLY_FORMAT, USD_FORMAT;

// The format that a path's extension names, or NULL. "-" is CSV.
const Format *format_of(const char *path);

bool sink_open(Sink *sink, const char *path, FrameFormat frame_format, ShoalError *error);
bool sink_add(Sink *sink, const Snapshot *snapshot, ShoalError *error);

// NULL unless the sink is an open MP4.
const Video *sink_video(const Sink *sink);

// Each closes the sink. Discarding one that is closed does nothing.
bool sink_commit(Sink *sink, ShoalError *error);
void sink_discard(Sink *sink);
