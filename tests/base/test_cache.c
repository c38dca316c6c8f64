// The cache stays within its limit by deleting its own oldest files, and no others.
#include "support.h"

#include "base/cache.h"
#include "base/os/os.h"

#include <stdlib.h>

enum { PROGRAM_SIZE = 4 << 20, MORE_THAN_FIT = CACHE_LIMIT / PROGRAM_SIZE + 4 };

static CacheKey key_of(CacheKind kind, uint64_t name) {
    return (CacheKey){"cache", kind, name, 1};
}

static bool is_cached(CacheKind kind, uint64_t name) {
    size_t size = 0;
    void *data = cache_read(key_of(kind, name), &size);
    bool found = data != NULL;
    free(data);
    return found;
}

static void write_program(uint64_t name) {
    static char bytes[PROGRAM_SIZE];
    cache_write(key_of(CACHE_PROGRAM, name), bytes, sizeof bytes);
}

static void add_size(void *total, const char *name, FileInfo info) {
    (void)name;
    *(uint64_t *)total += info.size;
}

static void remove_file(void *user, const char *name, FileInfo info) {
    (void)user, (void)info;
    char path[OS_PATH_SIZE];
    snprintf(path, sizeof path, "cache/%s", name);
    os_remove(path);
}

static void empty_folder(void) {
    os_make_parent_folders("cache/");
    os_list_files("cache", "", remove_file, NULL);
}

TEST(the_files_that_were_used_longest_ago_make_room) {
    empty_folder();
    cache_write(key_of(CACHE_SEARCH, 0), "unused", 6);
    cache_write(key_of(CACHE_BAN, 0), "unused", 6);
    uint64_t most = 0;
    for (uint64_t name = 0; name < MORE_THAN_FIT; name++) {
        write_program(name);
        assert_true(is_cached(CACHE_PROGRAM, 0));
        uint64_t total = 0;
        os_list_files("cache", "", add_size, &total);
        most = total > most ? total : most;
    }
    assert_between(most, CACHE_LIMIT - 2 * PROGRAM_SIZE, CACHE_LIMIT);
    assert_false(is_cached(CACHE_PROGRAM, 1) || is_cached(CACHE_SEARCH, 0));
    assert_true(is_cached(CACHE_PROGRAM, MORE_THAN_FIT / 2));
    assert_true(is_cached(CACHE_PROGRAM, MORE_THAN_FIT - 1));
    assert_true(is_cached(CACHE_BAN, 0));
    empty_folder();
}

TEST(only_the_caches_own_files_are_deleted_even_if_they_were_cut_short) {
    static const char *const OTHERS[] = {"cache/notes.txt", "cache/fish-0123456789abcdef",
                                         "cache/program-00000000000000ff.bak"};
    const uint64_t cut_short[] = {1, 1000, 1, 1}; // a version, a size, a checksum and 8 bytes
    empty_folder();
    test_file(OTHERS[0], "mine");
    test_file(OTHERS[1], "The name is like the cache's, but the text is the user's.");
    test_bytes(OTHERS[2], cut_short, sizeof cut_short);
    const char *own = test_bytes("cache/program-00000000000000ff", cut_short, sizeof cut_short);
    for (uint64_t name = 0; name < MORE_THAN_FIT; name++) {
        write_program(name);
    }
    assert_int_equal(os_file_info(own).kind, FILE_ABSENT);
    for (size_t i = 0; i < COUNT_OF(OTHERS); i++) {
        assert_int_equal(os_file_info(OTHERS[i]).kind, FILE_REGULAR);
    }
    empty_folder();
}
