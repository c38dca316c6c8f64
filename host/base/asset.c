#include "base/asset.h"

#include "base/os/os.h"

#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void asset_reject(const Asset *asset, ShoalError *error, const char *format, ...) {
    char cause[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    error_reject(error, asset->where, "the %s %s %s", asset->kind, asset->path, cause);
}

// This is checked before the file is opened, because opening a pipe would wait for a writer.
static bool find_size(Asset *asset, ShoalError *error) {
    FileInfo info = os_file_info(asset->path);
    if (info.kind == FILE_ABSENT) {
        return REJECT_ASSET(asset, error, "cannot be opened: %s", os_error_message());
    }
    if (info.kind != FILE_REGULAR) {
        return REJECT_ASSET(asset, error, "is %s; name a file",
                            info.kind == FILE_FOLDER ? "a folder" : "a pipe or a device");
    }
    if (info.size == 0) {
        return REJECT_ASSET(asset, error, "is empty; save or copy it again");
    }
    asset->size = (size_t)info.size;
    return info.size <= INT_MAX ||
           REJECT_ASSET(asset, error, "is too large; it must be under 2 GiB");
}

bool asset_read(Asset *asset, ShoalError *error) {
    if (!find_size(asset, error)) {
        return false;
    }
    FILE *file = os_open(asset->path, "rb");
    if (!file) {
        return REJECT_ASSET(asset, error, "cannot be opened: %s", os_error_message());
    }
    asset->bytes = allocate(asset->size + 1, 1, error);
    bool ok = asset->bytes && (fread(asset->bytes, 1, asset->size, file) == asset->size ||
                               REJECT_ASSET(asset, error, "cannot be read to its end"));
    fclose(file);
    if (!ok) {
        free(asset->bytes);
        asset->bytes = NULL;
    }
    return ok;
}

bool asset_fill(Asset *asset, const void *bytes, size_t size, ShoalError *error) {
    asset->size = size;
    asset->bytes = allocate(size + 1, 1, error);
    return asset->bytes && memcpy(asset->bytes, bytes, size);
}

bool asset_has(const Asset *asset, size_t offset, const char *text) {
    return offset <= asset->size && strncmp(asset->bytes + offset, text, strlen(text)) == 0;
}

uint64_t asset_integer(const Asset *asset, size_t offset, size_t width, bool big_endian) {
    ASSERT(width <= sizeof(uint64_t) && offset + width <= asset->size);
    uint64_t value = 0;
    for (size_t i = 0; i < width; i++) {
        value = value << 8 | (unsigned char)asset->bytes[offset + (big_endian ? i : width - 1 - i)];
    }
    return value;
}
