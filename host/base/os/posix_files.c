#define _XOPEN_SOURCE 700 // NOLINT(bugprone-reserved-identifier): for realpath

#include "base/os/os.h"

#include <errno.h>
#include <iconv.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

_Static_assert(OS_PATH_SIZE >= PATH_MAX, "realpath's result");

#ifdef __APPLE__
#define st_mtim st_mtimespec
#endif

const char *os_error_message(void) {
    return strerror(errno);
}

const char *os_file_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

bool os_is_absolute(const char *path) {
    return *path == '/';
}

static FileKind kind_of(mode_t mode) {
    if (S_ISREG(mode)) {
        return FILE_REGULAR;
    }
    if (S_ISDIR(mode)) {
        return FILE_FOLDER;
    }
    return S_ISFIFO(mode) ? FILE_PIPE : FILE_DEVICE;
}

FileInfo os_file_info(const char *path) {
    struct stat info;
    if (stat(path, &info) != 0) {
        return (FileInfo){.kind = FILE_ABSENT};
    }
    return (FileInfo){kind_of(info.st_mode), (uint64_t)info.st_size,
                      (int64_t)info.st_mtim.tv_sec * 1000000000 + info.st_mtim.tv_nsec,
                      (uint64_t)info.st_dev, info.st_ino};
}

FILE *os_open(const char *path, const char *mode) {
    char closing[8];
    snprintf(closing, sizeof closing, "%se", mode);
    return fopen(path, closing);
}

FILE *os_open_scratch(const char *beside) {
    if (!beside) {
        return tmpfile();
    }
    char path[OS_PATH_SIZE + 64];
    snprintf(path, sizeof path, "%s.more", beside);
    FILE *file = fopen(path, "w+bxe");
    if (file) {
        remove(path);
    }
    return file;
}

bool os_may_write(const char *path) {
    return access(path, W_OK) == 0 || errno == ENOENT;
}

bool os_full_path(const char *path, char full[OS_PATH_SIZE]) {
    return realpath(path, full) != NULL;
}

void os_copy_permissions(const char *from, FILE *to) {
    struct stat info;
    if (stat(from, &info) == 0) {
        fchmod(fileno(to), info.st_mode & 0777);
    }
}

void os_make_parent_folders(const char *path) {
    char folder[OS_PATH_SIZE];
    for (const char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/')) {
        snprintf(folder, sizeof folder, "%.*s", (int)(slash - path), path);
        mkdir(folder, S_IRWXU | S_IRWXG | S_IRWXO); // less the umask
    }
}

bool os_sync(FILE *file) {
    return fflush(file) == 0 && fsync(fileno(file)) == 0;
}

bool os_replace(const char *from, const char *to) {
    return rename(from, to) == 0;
}

void os_remove(const char *path) {
    remove(path);
}

bool os_cache_folder(char path[OS_PATH_SIZE]) {
    const char *base = getenv("XDG_CACHE_HOME");
    bool is_given = base && *base == '/';
    base = is_given ? base : getenv("HOME");
    return base && *base &&
           snprintf(path, OS_PATH_SIZE, is_given ? "%s/shoal" : "%s/.cache/shoal", base) <
               OS_PATH_SIZE;
}

bool os_is_terminal(FILE *file) {
    return isatty(fileno(file));
}

bool os_utf16_to_utf8(bool big_endian, char **from, size_t *size, char **to, size_t *room) {
    iconv_t decoder = iconv_open("UTF-8", big_endian ? "UTF-16BE" : "UTF-16LE");
    if ((intptr_t)decoder == -1) {
        return false;
    }
    bool valid = iconv(decoder, from, size, to, room) != (size_t)-1 || errno != EILSEQ;
    iconv_close(decoder);
    return valid;
}
