#include "base/hash.h"

#include <stdlib.h>

static struct HashSlot *find_slot(const HashMap *map, uint64_t key) {
    ASSERT(map->count < map->capacity && (map->capacity & (map->capacity - 1)) == 0);
    size_t at = (size_t)(hash_bytes(HASH_START, &key, sizeof key) >> 24);
    while (map->slots[at &= map->capacity - 1].is_taken && map->slots[at].key != key) {
        at++;
    }
    return &map->slots[at];
}

static bool grow(HashMap *map, ShoalError *error) {
    HashMap larger = {.count = map->count, .capacity = map->capacity ? 2 * map->capacity : 64};
    larger.slots = allocate(larger.capacity, sizeof *larger.slots, error);
    if (!larger.slots) {
        return false;
    }
    for (size_t i = 0; i < map->capacity; i++) {
        if (map->slots[i].is_taken) {
            *find_slot(&larger, map->slots[i].key) = map->slots[i];
        }
    }
    free(map->slots);
    *map = larger;
    return true;
}

uint32_t *hash_map_at(HashMap *map, uint64_t key, ShoalError *error) {
    if (2 * map->count >= map->capacity && !grow(map, error)) {
        return NULL;
    }
    struct HashSlot *slot = find_slot(map, key);
    map->count += !slot->is_taken;
    slot->key = key;
    slot->is_taken = true;
    return &slot->value;
}
