// The 64-bit FNV-1a hash (Fowler, Noll and Vo), and a hash map.
#pragma once

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define HASH_START UINT64_C(0xcbf29ce484222325)

static inline uint64_t hash_bytes(uint64_t hash, const void *data, size_t size) {
    const unsigned char *bytes = data;
    for (size_t i = 0; i < size; i++) {
        hash = (hash ^ bytes[i]) * 0x100000001b3;
    }
    return hash;
}

static inline uint64_t hash_text(uint64_t hash, const char *text) {
    return hash_bytes(hash, text, strlen(text) + 1);
}

// A map from 64-bit keys to 32-bit values, by open addressing with linear probing.

// Start from a zeroed one, and free its `slots`.
typedef struct {
    struct HashSlot {
        uint64_t key;
        uint32_t value;
        bool is_taken;
    } * slots;
    size_t count, capacity;
} HashMap;

// Points to a key's value, which starts as 0. The pointer is valid until the next call. Returns
// NULL if memory runs out.
uint32_t *hash_map_at(HashMap *map, uint64_t key, ShoalError *error);
