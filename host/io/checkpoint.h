// Checkpoints: everything that a run needs to resume bit for bit. docs/formats.md gives the layout.
#pragma once

#include "camera/shot.h"
#include "sim/state.h"

#include <stdio.h>

#define CHECKPOINT_MAGIC "\x89SHOAL\r\n"
enum { CHECKPOINT_FORMAT = 3 };

typedef struct {
    char magic[8];
    uint32_t format, model;
    uint64_t size; // of the whole file, which ends with the hash of the rest
} CheckpointHeader;

typedef struct {
    Scene *scene; // baked
    State state;
    uint64_t next_id;   // the id that the next added fish gets
    CameraState camera; // at this step
} Checkpoint;

// `path` is where the file will be. A failure to write shows in ferror.
bool checkpoint_write(FILE *file, const char *path, const Checkpoint *checkpoint,
                      ShoalError *error);

// The scene borrows `path`. Also returns the scene's text, for free(), and the version of the model
// that wrote it. Call checkpoint_free even after a failure.
bool checkpoint_read(const char *path, Checkpoint *checkpoint, char **text, uint32_t *model,
                     ShoalError *error);
void checkpoint_free(Checkpoint *checkpoint);

// Decides by the file's extension or its first bytes.
bool is_checkpoint(const char *path);
