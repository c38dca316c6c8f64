#include "app/viewer/session/recovery_file.h"

#include "base/asset.h"
#include "base/hash.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const char MARK[] = "; Shoal wrote this file to keep unsaved edits. ";
static const char ENTRY_PREFIX[] = "recovery-";

enum { DIGITS = 16, LAST_LINE_SIZE = sizeof MARK + DIGITS + DIGITS + 2 };

// With the line ending before it. Only the source's name counts, so that its folder may be moved.
static void format_last_line(const char *text, const char *source, uint64_t original,
                             char line[LAST_LINE_SIZE + 1]) {
    snprintf(line, LAST_LINE_SIZE + 1, "\n%s%016" PRIx64 " %016" PRIx64 "\n", MARK, original,
             hash_text(hash_text(HASH_START, os_file_name(source)), text));
}

void recovery_file_write(FILE *file, const char *text, const char *source, uint64_t original) {
    char line[LAST_LINE_SIZE + 1];
    format_last_line(text, source, original, line);
    fputs(text, file);
    fputs(line, file);
}

bool recovery_file_read(const char *path, const char *source, Document *document,
                        uint64_t *original) {
    ShoalError unread;
    Asset file = {.kind = "scene", .path = path, .where = {path, 0}};
    if (!asset_read(&file, &unread)) {
        return false;
    }
    bool is_intact = file.size >= LAST_LINE_SIZE;
    if (is_intact) {
        char *found = file.bytes + file.size - LAST_LINE_SIZE;
        char expected[LAST_LINE_SIZE + 1];
        *found = '\0';
        *original = strtoull(found + sizeof MARK, NULL, 16);
        format_last_line(file.bytes, source, *original, expected);
        is_intact = strcmp(found + 1, expected + 1) == 0;
    }
    *document = (Document){.text = file.bytes};
    if (!is_intact) {
        document_free(document);
    }
    return is_intact;
}

// An entry of the index is a file that holds the path, a 0 and the source.
static bool find_entry(const char *path, char entry[OS_PATH_SIZE]) {
    char folder[OS_PATH_SIZE];
    return os_state_folder(folder) &&
           snprintf(entry, OS_PATH_SIZE, "%s/%s%016" PRIx64, folder, ENTRY_PREFIX,
                    hash_text(HASH_START, path)) < OS_PATH_SIZE;
}

void recovery_file_remove(const char *path) {
    char entry[OS_PATH_SIZE];
    if (find_entry(path, entry)) {
        os_remove(entry);
    }
    os_remove(path);
}

void recovery_index_add(const char *path, const char *source) {
    char entry[OS_PATH_SIZE];
    Output output;
    ShoalError unread;
    if (!find_entry(path, entry)) {
        return;
    }
    os_make_parent_folders(entry);
    if (output_open(&output, entry, &unread)) {
        fprintf(output.file, "%s%c%s", path, '\0', source);
        output_sync(&output, &unread);
        output_commit(&output, &unread);
    }
}

typedef struct {
    char folder[OS_PATH_SIZE];
    RecoveryVisitor *visit;
    void *user;
} Listing;

static void list_entry(void *user, const char *name, FileInfo info) {
    const Listing *listing = user;
    char entry[OS_PATH_SIZE];
    ShoalError unread;
    Asset file = {.kind = "file", .path = entry, .where = {entry, 0}};
    if (info.size < (uint64_t)2 * OS_PATH_SIZE && strlen(name) == strlen(ENTRY_PREFIX) + DIGITS &&
        snprintf(entry, sizeof entry, "%s/%s", listing->folder, name) < OS_PATH_SIZE &&
        asset_read(&file, &unread)) {
        size_t length = strlen(file.bytes);
        if (os_file_info(file.bytes).kind == FILE_ABSENT) {
            os_remove(entry);
        } else if (length < file.size) {
            listing->visit(listing->user, file.bytes, file.bytes + length + 1);
        }
        free(file.bytes);
    }
}

void recovery_index_list(RecoveryVisitor *visit, void *user) {
    Listing listing = {.visit = visit, .user = user};
    if (os_state_folder(listing.folder)) {
        os_list_files(listing.folder, ENTRY_PREFIX, list_entry, &listing);
    }
}
