// Atomic output files. Each is written under a temporary name and then renamed, so a failure leaves
// an earlier file as it was.
#pragma once

#include "base/path.h"

typedef struct {
    FILE *file; // NULL while closed
    char path[OS_PATH_SIZE];
    char target[OS_PATH_SIZE];         // the path, with links followed
    char temporary[OS_PATH_SIZE + 32]; // empty for a stream or a device
    uint32_t tag;                      // in the temporary file's name
} Output;

// "-" is standard output.
bool output_open(Output *output, const char *path, ShoalError *error);

// Whether an open output will become the file at `path`, however that is spelled.
bool output_is_for(const Output *output, const char *path);

// Checks that a path can be written, so that a run can fail before its work. It changes no file.
bool output_try(const char *path, ShoalError *error);

// Fails if any write so far has failed.
bool output_check(const Output *output, ShoalError *error);

// Fails, with the reason that errno holds.
bool output_fail(const Output *output, ShoalError *error);

// Waits until what was written would outlast a power cut.
bool output_sync(Output *output, ShoalError *error);

// A nameless file on the output's own disk, or NULL and errno.
FILE *output_scratch(const Output *output);

// Each closes the output. Discarding one that is closed does nothing.
bool output_commit(Output *output, ShoalError *error);
void output_discard(Output *output);

// Rejects an output that is the same file as an input, under any name or link.
bool output_check_not_input(const char *path, const char *input, Location where, ShoalError *error);
