// A file that a scene names, read whole into memory.
#pragma once

#include "base/error.h"

#include <stdint.h>

typedef struct {
    const char *kind; // for messages: "mesh"
    const char *path;
    Location where; // of the line that named it
    char *bytes;    // for free(); a 0 follows them
    size_t size;    // 1 to INT_MAX
} Asset;

// Fills `bytes` and `size`. After a failure there is nothing to free.
bool asset_read(Asset *asset, ShoalError *error);

// The same with a copy of bytes that are already in memory.
bool asset_fill(Asset *asset, const void *bytes, size_t size, ShoalError *error);

// Reports bad input as "the KIND PATH ", followed by the formatted text.
PRINTF_LIKE(3, 4) void asset_reject(const Asset *asset, ShoalError *error, const char *format, ...);
#define REJECT_ASSET(asset, error, ...) (asset_reject(asset, error, __VA_ARGS__), false)

bool asset_has(const Asset *asset, size_t offset, const char *text);

// The unsigned integer in `width` bytes, which must lie within the file.
uint64_t asset_integer(const Asset *asset, size_t offset, size_t width, bool big_endian);
