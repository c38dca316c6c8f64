#include "cache.h"

#include "hash.h"

#include <inttypes.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static const uint64_t MAX_SIZE = 1 << 26;

// The checksum also exposes a file that two programs wrote at once.
typedef struct {
    uint64_t version, size, checksum;
} Header;

const char *cache_user_folder(char *path, size_t size) {
    const char *base = getenv("XDG_CACHE_HOME");
    bool is_given = base && *base == '/';
    base = is_given ? base : getenv("HOME");
    return base && *base &&
                   snprintf(path, size, is_given ? "%s/shoal" : "%s/.cache/shoal", base) < (int)size
               ? path
               : NULL;
}

static bool find_path(CacheKey key, char path[PATH_MAX]) {
    return key.folder && *key.folder &&
           snprintf(path, PATH_MAX, "%s/%s-%016" PRIx64, key.folder, key.kind, key.name) < PATH_MAX;
}

void *cache_read(CacheKey key, size_t *size) {
    char path[PATH_MAX];
    FILE *file = find_path(key, path) ? fopen(path, "rbe") : NULL;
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
    char path[PATH_MAX];
    if (!find_path(key, path)) {
        return;
    }
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, S_IRWXU);
        *slash = '/';
    }
    FILE *file = fopen(path, "wbe");
    if (file) {
        Header header = {key.version, size, hash_bytes(HASH_START, data, size)};
        fwrite(&header, sizeof header, 1, file);
        fwrite(data, size, 1, file);
        fclose(file);
    }
}
