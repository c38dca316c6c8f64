// Files that only save time. One that is missing, stale, damaged or cannot be written is no error.
#ifndef SHOAL_BASE_CACHE_H
#define SHOAL_BASE_CACHE_H

#include <stddef.h>
#include <stdint.h>

typedef struct {
    const char *folder; // NULL for no cache
    const char *kind;   // the start of the file's name
    uint64_t name;      // the rest of it
    uint64_t version;   // of what it depends on. A newer one takes the older one's file
} CacheKey;

// What was written under this key, for free(); or NULL.
void *cache_read(CacheKey key, size_t *size);

void cache_write(CacheKey key, const void *data, size_t size);

#endif
