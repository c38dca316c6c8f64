#include "app/viewer/session/recovery.h"

#include "base/asset.h"
#include "base/embedded.h"
#include "base/hash.h"
#include "base/output.h"
#include "base/text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const char SUFFIX[] = "-recovered";
static const char MARK[] = "; Shoal wrote this file to keep unsaved edits. ";
static const char ENTRY_PREFIX[] = "recovery-";
static const double INTERVAL = 2; // s between two writes during a drag, or two checks of the file

enum { DIGITS = 16, LAST_LINE_SIZE = sizeof MARK + DIGITS + DIGITS + 2 };

// Where a session's scene is. A scene with no file counts as being in the working folder.
typedef struct {
    char folder[OS_PATH_SIZE];
    char source[OS_PATH_SIZE]; // as RecoveryOffer.source
} RecoveryPaths;

static void join(const char *folder, const char *name, char path[OS_PATH_SIZE]) {
    *path = '\0';
    text_append(path, OS_PATH_SIZE, *os_file_name(folder) ? "%s/%s" : "%s%s", folder, name);
}

static void locate(const Session *session, RecoveryPaths *location) {
    const char *source = session->source;
    const char *name = os_file_name(source);
    bool is_file = session->has_file || os_file_info(source).kind == FILE_REGULAR;
    char folder[OS_PATH_SIZE];
    snprintf(folder, sizeof folder, "%.*s.", is_file ? (int)(name - source) : 0, source);
    if (!os_full_path(folder, location->folder)) {
        memcpy(location->folder, folder, sizeof folder);
    }
    join(is_file ? location->folder : "", is_file ? name : source, location->source);
}

// ---- A recovery file, and the index of all such files ----

// The line, with the line ending before it. `original` is a hash of the file that was edited. The
// checksum covers the source's name and not its folder, so the folder may be moved.
static void format_last_line(const char *text, const char *source, uint64_t original,
                             char line[LAST_LINE_SIZE + 1]) {
    snprintf(line, LAST_LINE_SIZE + 1, "\n%s%016" PRIx64 " %016" PRIx64 "\n", MARK, original,
             hash_text(hash_text(HASH_START, os_file_name(source)), text));
}

// The index lets a window find recovery files that are not beside its own scene. Each entry is a
// file in the state folder that holds the recovery file's full path, a 0 byte and the source.
static bool find_entry(const char *path, char entry[OS_PATH_SIZE]) {
    char folder[OS_PATH_SIZE];
    return os_state_folder(folder) &&
           snprintf(entry, OS_PATH_SIZE, "%s/%s%016" PRIx64, folder, ENTRY_PREFIX,
                    hash_text(HASH_START, path)) < OS_PATH_SIZE;
}

static void recovery_file_remove(const char *path) {
    char entry[OS_PATH_SIZE];
    if (find_entry(path, entry)) {
        os_remove(entry);
    }
    os_remove(path);
}

// A failure is ignored, since the file can still be found beside its scene.
static void recovery_index_add(const char *path, const char *source) {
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

// ---- Keeping a file current ----

// False once anything else has changed, replaced or removed the file.
static bool is_as_written(const Recovery *recovery) {
    FileInfo info = os_file_info(recovery->path);
    return info.kind == FILE_REGULAR && info.modified == recovery->stamp.modified &&
           info.size == recovery->stamp.size;
}

static void unlock(Recovery *recovery) {
    if (recovery->lock) {
        fclose(recovery->lock);
        recovery->lock = NULL;
    }
}

void recovery_leave(Recovery *recovery) {
    unlock(recovery);
    *recovery->path = '\0';
}

void recovery_discard(Recovery *recovery) {
    if (*recovery->path && is_as_written(recovery)) {
        recovery_file_remove(recovery->path);
    }
    recovery_leave(recovery);
}

// Another window may have chosen the same new name, and only one can create the file.
static bool reserve_name(const Output *output, ShoalError *error) {
    FILE *file = os_open(output->path, "wbx");
    return file ? fclose(file) == 0 : output_fail(output, error);
}

static bool write_file(Recovery *recovery, const Session *session, bool is_new, ShoalError *error) {
    Document document = session_draft(session);
    document_relocate(&document, session->source, recovery->path);
    Output output = {0};
    bool ok = (!document.failed || FAIL(error, "out of memory")) &&
              output_open(&output, recovery->path, error);
    if (ok) {
        char line[LAST_LINE_SIZE + 1];
        format_last_line(document.text, session->source, session->file_hash, line);
        fprintf(output.file, "%s%s", document.text, line);
        ok = output_sync(&output, error) && (!is_new || reserve_name(&output, error));
    }
    if (ok) {
        unlock(recovery);
        ok = output_commit(&output, error);
        recovery->lock = os_lock_file(recovery->path);
        recovery->stamp = os_file_info(recovery->path);
    }
    output_discard(&output);
    document_free(&document);
    return ok;
}

// The file that the window had is removed only once the new one is whole.
static bool write_new_file(Recovery *recovery, const Session *session,
                           const RecoveryPaths *location, const char *folder, ShoalError *error) {
    char beside[OS_PATH_SIZE];
    Recovery next = *recovery;
    next.lock = NULL;
    next.is_elsewhere = folder != location->folder;
    join(folder, os_file_name(session->source), beside);
    unused_scene_path(beside, SUFFIX, next.path, sizeof next.path);
    if (!write_file(&next, session, true, error)) {
        recovery_leave(&next);
        return false;
    }
    recovery_discard(recovery);
    *recovery = next;
    recovery_index_add(recovery->path, location->source);
    return true;
}

static bool write_anywhere(Recovery *recovery, const Session *session, ShoalError *error) {
    if (!is_as_written(recovery)) {
        recovery_leave(recovery);
    } else if (write_file(recovery, session, false, error)) {
        return true;
    }
    RecoveryPaths location;
    locate(session, &location);
    if (write_new_file(recovery, session, &location, location.folder, error)) {
        return true;
    }
    char folder[OS_PATH_SIZE];
    if (!os_state_folder(folder)) {
        return false;
    }
    text_append(folder, sizeof folder, "/");
    os_make_parent_folders(folder);
    return write_new_file(recovery, session, &location, folder, error);
}

bool recovery_update(Recovery *recovery, const Session *session, double now, ShoalError *error) {
    if (!session_is_edited(session)) {
        recovery_discard(recovery);
        recovery->content = 0;
        return true;
    }
    uint64_t content = hash_text(HASH_START, session_document(session)->text);
    bool is_finished_edit = content != recovery->content && !session->history.is_open;
    if (!is_finished_edit && now < recovery->checked_at + INTERVAL) {
        return true;
    }
    recovery->checked_at = now;
    if (content == recovery->content && !recovery->has_failed && is_as_written(recovery)) {
        return true;
    }
    recovery->content = content;
    recovery->has_failed = !write_anywhere(recovery, session, error);
    return !recovery->has_failed;
}

// ---- What earlier windows left ----

typedef struct {
    FILE *lock;
    Document document;
    uint64_t original;
} LockedFile;

static void close_locked(LockedFile *open) {
    if (open->lock) {
        fclose(open->lock);
    }
    document_free(&open->document);
}

// Returns false unless the file is exactly as it was written, for a source of this name.
static bool read_intact(LockedFile *open, const char *path, const char *source) {
    ShoalError unread;
    Asset file = {.kind = "scene", .path = path, .where = {path, 0}};
    if (!asset_read(&file, &unread)) {
        return false;
    }
    open->document.text = file.bytes;
    if (file.size < LAST_LINE_SIZE) {
        return false;
    }
    char *found = file.bytes + file.size - LAST_LINE_SIZE;
    char expected[LAST_LINE_SIZE + 1];
    *found = '\0';
    open->original = strtoull(found + sizeof MARK, NULL, 16);
    format_last_line(file.bytes, source, open->original, expected);
    return strcmp(found + 1, expected + 1) == 0;
}

// After a failure there is nothing to close.
static bool open_locked(LockedFile *open, const char *path, const char *source, ShoalError *error) {
    bool is_file = os_file_info(path).kind == FILE_REGULAR;
    *open = (LockedFile){.lock = is_file ? os_lock_file(path) : NULL};
    if (open->lock && read_intact(open, path, source)) {
        return true;
    }
    close_locked(open);
    return FAIL(error, "%s has just been changed, or taken by another window", path);
}

typedef struct {
    RecoveryPaths location;
    char state_folder[OS_PATH_SIZE];
    bool of_any_scene;
    RecoveryOffer *latest; // its path is empty while there is none
} OfferSearch;

static void consider(const OfferSearch *search, const char *path, const char *source) {
    RecoveryOffer *latest = search->latest;
    int64_t modified = os_file_info(path).modified;
    LockedFile open;
    ShoalError unread;
    if ((search->of_any_scene || strcmp(source, search->location.source) == 0) &&
        (!*latest->path || modified > latest->modified) &&
        open_locked(&open, path, source, &unread)) {
        snprintf(latest->path, sizeof latest->path, "%s", path);
        snprintf(latest->source, sizeof latest->source, "%s", source);
        latest->modified = modified;
        latest->is_outdated = open.original != 0 && open.original != scene_file_hash(source);
        close_locked(&open);
    }
}

static void consider_neighbor(void *user, const char *name, FileInfo info) {
    (void)info;
    const OfferSearch *search = user;
    char path[OS_PATH_SIZE];
    join(search->location.folder, name, path);
    if (path_has_extension(name, ".ini")) {
        consider(search, path, search->location.source);
    }
}

// It also removes an entry whose recovery file is gone.
static void consider_entry(void *user, const char *name, FileInfo info) {
    const OfferSearch *search = user;
    char entry[OS_PATH_SIZE];
    ShoalError unread;
    Asset file = {.kind = "file", .path = entry, .where = {entry, 0}};
    if (info.size < (uint64_t)2 * OS_PATH_SIZE && strlen(name) == strlen(ENTRY_PREFIX) + DIGITS &&
        snprintf(entry, sizeof entry, "%s/%s", search->state_folder, name) < OS_PATH_SIZE &&
        asset_read(&file, &unread)) {
        size_t length = strlen(file.bytes);
        if (os_file_info(file.bytes).kind == FILE_ABSENT) {
            os_remove(entry);
        } else if (length < file.size) {
            consider(search, file.bytes, file.bytes + length + 1);
        }
        free(file.bytes);
    }
}

bool recovery_find_offer(RecoveryOffer *offer, const Session *session, bool of_any_scene) {
    *offer = (RecoveryOffer){0};
    OfferSearch search = {.latest = offer};
    locate(session, &search.location);
    const char *name = os_file_name(session->source);
    char prefix[OS_PATH_SIZE];
    snprintf(prefix, sizeof prefix, "%.*s%s", stem_length(name), name, SUFFIX);
    os_list_files(search.location.folder, prefix, consider_neighbor, &search);
    if (os_state_folder(search.state_folder)) {
        os_list_files(search.state_folder, ENTRY_PREFIX, consider_entry, &search);
        search.of_any_scene = of_any_scene && !*offer->path;
    }
    if (search.of_any_scene) {
        os_list_files(search.state_folder, ENTRY_PREFIX, consider_entry, &search);
    }
    return *offer->path != '\0';
}

// A new scene has no source to open, and another scene's may be gone or broken. The whole text then
// counts as unsaved.
static bool open_source(Session *session, const char *source, const char *text, ShoalError *error) {
    bool exists =
        os_file_info(source).kind == FILE_REGULAR || embedded_find(embedded_scenes, source);
    if (exists && session_open(session, source, error)) {
        return true;
    }
    bool ok = session_open_text(session, source, text, error);
    if (ok) {
        document_free(&session->saved);
    }
    return ok;
}

static bool apply(Session *session, const RecoveryOffer *offer, Document *document,
                  ShoalError *error) {
    RecoveryPaths location;
    locate(session, &location);
    document_relocate(document, offer->path, offer->source);
    if (document->failed) {
        return FAIL(error, "out of memory");
    }
    if (strcmp(location.source, offer->source) != 0 &&
        !open_source(session, offer->source, document->text, error)) {
        return false;
    }
    Document draft = document_of(document->text, session_document(session)->encoding);
    return session_commit(session, draft, "the recovery", COMMIT_FINAL, error);
}

bool recovery_accept_offer(const RecoveryOffer *offer, Recovery *recovery, Session *session,
                           ShoalError *error) {
    LockedFile open;
    if (!open_locked(&open, offer->path, offer->source, error)) {
        return false;
    }
    bool ok = apply(session, offer, &open.document, error);
    if (ok) {
        if (open.original != 0 && open.original != session->file_hash) {
            session->file_hash = open.original;
            session->file_is_unseen = true;
        }
        recovery_discard(recovery);
        *recovery = (Recovery){.lock = open.lock, .stamp = os_file_info(offer->path)};
        memcpy(recovery->path, offer->path, sizeof recovery->path);
        open.lock = NULL;
        recovery_index_add(offer->path, offer->source); // its folder may have been moved
    }
    close_locked(&open);
    return ok;
}

bool recovery_discard_offer(const RecoveryOffer *offer, ShoalError *error) {
    LockedFile open;
    if (!open_locked(&open, offer->path, offer->source, error)) {
        return false;
    }
    recovery_file_remove(offer->path);
    close_locked(&open);
    return os_file_info(offer->path).kind == FILE_ABSENT ||
           FAIL(error, "cannot delete %s; its folder may be read-only", offer->path);
}
