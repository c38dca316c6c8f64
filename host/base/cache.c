#include "base/cache.h"

#include "base/hash.h"
#include "base/os/os.h"

#include <inttypes.h>
#include <stdlib.h>

static const uint64_t MAX_SIZE = 1 << 26;

// The checksum also exposes a file that two programs wrote at once.
typedef struct {
    uint64_t version, size, checksum;
} Header;

static bool find_path(CacheKey key, char path[OS_PATH_SIZE]) {
    return key.folder && *key.folder &&
           snprintf(path, OS_PATH_SIZE, "%s/%s-%016" PRIx64, key.folder, key.kind, key.name) <
               OS_PATH_SIZE;
}

void *cache_read(CacheKey key, size_t *size) {
    char path[OS_PATH_SIZE];
    FILE *file = find_path(key, path) ? os_open(path, "rb") : NULL;
    if (!file) {
        return NULL;
    }
    Header header = {0};
    bool ok = fread(&header, sizeof header, 1, file) == 1 && header.version == key.version &&
              header.size > 0 && header.size <= MAX_SIZE;
    void *data = ok ? malloc(header.size) : NULL;
    ok = data && fread(data, header.size, 1, file) == 1 &&
         hash_bytes(HASH_START, data, header.size) == header.checksum;
    fclose(file);
    if (!ok) {
        free(data);
        return NULL;
    }
    *size = header.size;
    return data;
}

void cache_write(CacheKey key, const void *data, size_t size) {
    char path[OS_PATH_SIZE];
    if (!find_path(key, path)) {
        return;
    }
    os_make_parent_folders(path);
    FILE *file = os_open(path, "wb");
    if (file) {
        Header header = {key.version, size, hash_bytes(HASH_START, data, size)};
        fwrite(&header, sizeof header, 1, file);
        fwrite(data, size, 1, file);
        fclose(file);
    }
}
