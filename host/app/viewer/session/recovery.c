#include "app/viewer/session/recovery.h"

#include "app/viewer/session/recovery_file.h"
#include "base/embedded.h"
#include "base/hash.h"
#include "base/text.h"

#include <string.h>

static const char SUFFIX[] = "-recovered";
static const double INTERVAL = 2; // s between two writes of a drag, and two looks at the file

// Where a session's scene is. One with no file, such as a built-in one, is in the working folder.
typedef struct {
    char folder[OS_PATH_SIZE];
    char source[OS_PATH_SIZE]; // as in a Leftover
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
        recovery_file_write(output.file, document.text, session->source, session->file_hash);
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
    free_scene_path(beside, SUFFIX, next.path, sizeof next.path);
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
} OpenLeftover;

static void close_leftover(OpenLeftover *open) {
    if (open->lock) {
        fclose(open->lock);
    }
    document_free(&open->document);
}

// After a failure there is nothing to close.
static bool open_leftover(OpenLeftover *open, const char *path, const char *source,
                          ShoalError *error) {
    bool is_file = os_file_info(path).kind == FILE_REGULAR;
    *open = (OpenLeftover){.lock = is_file ? os_lock_file(path) : NULL};
    if (open->lock && recovery_file_read(path, source, &open->document, &open->original)) {
        return true;
    }
    close_leftover(open);
    return FAIL(error, "%s has just been changed, or taken by another window", path);
}

typedef struct {
    RecoveryPaths location;
    bool of_any_scene;
    Leftover *latest; // its path is empty while there is none
} Search;

static void consider(void *user, const char *path, const char *source) {
    const Search *search = user;
    Leftover *latest = search->latest;
    int64_t modified = os_file_info(path).modified;
    OpenLeftover open;
    ShoalError unread;
    if ((search->of_any_scene || strcmp(source, search->location.source) == 0) &&
        (!*latest->path || modified > latest->modified) &&
        open_leftover(&open, path, source, &unread)) {
        snprintf(latest->path, sizeof latest->path, "%s", path);
        snprintf(latest->source, sizeof latest->source, "%s", source);
        latest->modified = modified;
        latest->is_outdated = open.original != 0 && open.original != scene_file_hash(source);
        close_leftover(&open);
    }
}

static void consider_neighbor(void *user, const char *name, FileInfo info) {
    (void)info;
    const Search *search = user;
    char path[OS_PATH_SIZE];
    join(search->location.folder, name, path);
    if (path_has_extension(name, ".ini")) {
        consider(user, path, search->location.source);
    }
}

bool leftover_find(Leftover *leftover, const Session *session, bool of_any_scene) {
    *leftover = (Leftover){0};
    Search search = {.latest = leftover};
    locate(session, &search.location);
    const char *name = os_file_name(session->source);
    char prefix[OS_PATH_SIZE];
    snprintf(prefix, sizeof prefix, "%.*s%s", stem_length(name), name, SUFFIX);
    os_list_files(search.location.folder, prefix, consider_neighbor, &search);
    recovery_index_list(consider, &search);
    if (of_any_scene && !*leftover->path) {
        search.of_any_scene = true;
        recovery_index_list(consider, &search);
    }
    return *leftover->path != '\0';
}

// A new scene has no source to open, and another's may be gone or broken. Then all the text is
// unsaved.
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

static bool apply(Session *session, const Leftover *leftover, Document *document,
                  ShoalError *error) {
    RecoveryPaths location;
    locate(session, &location);
    document_relocate(document, leftover->path, leftover->source);
    if (document->failed) {
        return FAIL(error, "out of memory");
    }
    if (strcmp(location.source, leftover->source) != 0 &&
        !open_source(session, leftover->source, document->text, error)) {
        return false;
    }
    Document draft = document_of(document->text, session_document(session)->encoding);
    return session_commit(session, draft, "the recovery", COMMIT_FINAL, error);
}

bool leftover_recover(const Leftover *leftover, Recovery *recovery, Session *session,
                      ShoalError *error) {
    OpenLeftover open;
    if (!open_leftover(&open, leftover->path, leftover->source, error)) {
        return false;
    }
    bool ok = apply(session, leftover, &open.document, error);
    if (ok) {
        if (open.original != 0 && open.original != session->file_hash) {
            session->file_hash = open.original;
            session->file_is_unseen = true;
        }
        recovery_discard(recovery);
        *recovery = (Recovery){.lock = open.lock, .stamp = os_file_info(leftover->path)};
        memcpy(recovery->path, leftover->path, sizeof recovery->path);
        open.lock = NULL;
        recovery_index_add(leftover->path, leftover->source); // its folder may have been moved
    }
    close_leftover(&open);
    return ok;
}

bool leftover_discard(const Leftover *leftover, ShoalError *error) {
    OpenLeftover open;
    if (!open_leftover(&open, leftover->path, leftover->source, error)) {
        return false;
    }
    recovery_file_remove(leftover->path);
    close_leftover(&open);
    return os_file_info(leftover->path).kind == FILE_ABSENT ||
           FAIL(error, "cannot delete %s; its folder may be read-only", leftover->path);
}
