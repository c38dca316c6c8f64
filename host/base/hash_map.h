// From 64-bit keys to counts, by open addressing.
#ifndef SHOAL_BASE_HASH_MAP_H
#define SHOAL_BASE_HASH_MAP_H

#include "base/error.h"

#include <stdint.h>

// Start from a zeroed one, and free its `slots`.
typedef struct {
    struct HashSlot {
        uint64_t key;
        uint32_t value;
        bool is_taken;
    } * slots;
    size_t count, capacity;
} HashMap;

// A key's value, which starts as 0 and stays in place until the next call. NULL is a failure.
uint32_t *hash_map_at(HashMap *map, uint64_t key, ShoalError *error);

#endif
