#include "scene/source_file.h"

#include "base/hash.h"
#include "base/output.h"
#include "base/path.h"

#include <stdlib.h>

bool source_file_create(SourceFile *source, const char *path, const char *moved,
                        ShoalError *error) {
    *source = (SourceFile){.path = strdup(path), .moved = strdup(moved), .modified = INT64_MIN};
    return (source->path && source->moved) || FAIL(error, "out of memory");
}

void source_file_free(SourceFile *source) {
    free(source->path);
    free(source->moved);
}

static bool has_folder(const char *path) {
    char folder[OS_PATH_SIZE];
    path_folder(path, folder);
    return os_file_info(folder).kind == FILE_FOLDER;
}

const char *source_file_location(const SourceFile *source) {
    bool has_moved = *source->moved && (os_file_info(source->moved).kind != FILE_ABSENT ||
                                        (!has_folder(source->path) && has_folder(source->moved)));
    return has_moved ? source->moved : source->path;
}

static uint64_t hash_file(const char *path) {
    uint64_t hash = HASH_START;
    FILE *file = os_open(path, "rb");
    unsigned char piece[1 << 14] = {0};
    while (file && !feof(file) && !ferror(file)) {
        hash = hash_bytes(hash, piece, fread(piece, 1, sizeof piece, file));
    }
    if (file) {
        fclose(file);
    }
    return hash;
}

void source_file_measure(SourceFile *source) {
    const char *path = source_file_location(source);
    FileInfo info = os_file_info(path);
    if (info.kind == FILE_REGULAR) {
        source->size = info.size;
        source->modified = info.modified;
        source->hash = hash_file(path);
    }
}

bool source_file_has_changed(SourceFile *source) {
    const char *path = source_file_location(source);
    FileInfo info = os_file_info(path);
    if (source->size == 0 || info.kind != FILE_REGULAR) {
        return false;
    }
    if (info.size != source->size ||
        (info.modified != source->modified && hash_file(path) != source->hash)) {
        return true;
    }
    source->modified = info.modified;
    return false;
}

bool source_file_check_output(const SourceFile *source, const char *path, Location where,
                              ShoalError *error) {
    if (*source->path) {
        return output_spares(path, source->path, where, error) &&
               output_spares(path, source->moved, where, error);
    }
    return source->size == 0 || os_file_info(path).size != source->size ||
           hash_file(path) != source->hash ||
           REJECT(error, where,
                  "'%s' would overwrite a picture that the checkpoint was made from; write to "
                  "another file",
                  path);
}
