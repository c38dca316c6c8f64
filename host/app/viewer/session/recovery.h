// Unsaved edits, kept on disk so that they outlast a crash.
//
// They go to NAME-recovered.ini beside the scene, or to the user's state folder if that fails. The
// file is a scene like any other. Its last line has a checksum, so a file that the user wrote or
// changed is never taken for one. The window that keeps it current holds a lock on it, so a file
// without a lock was left by a window that has ended.
#ifndef SHOAL_APP_VIEWER_RECOVERY_H
#define SHOAL_APP_VIEWER_RECOVERY_H

#include "app/viewer/session/session.h"

// The file that a window keeps current. Start from a zeroed one.
typedef struct {
    char path[OS_PATH_SIZE]; // in full, or empty while there is none
    FILE *lock;
    FileInfo stamp;    // of the file, as it was written
    uint64_t content;  // a hash of the text at the last write
    bool has_failed;   // that write did
    double checked_at; // s
    bool is_elsewhere; // the scene's folder could not be written
} Recovery;

// A file that an earlier window left.
typedef struct {
    char path[OS_PATH_SIZE];
    char source[OS_PATH_SIZE]; // the scene that was edited: a full path, or a name with no file
    int64_t modified;          // ns
    bool is_outdated;          // the scene's file has changed since
} Leftover;

// Call it after anything that may have changed the session. It writes a finished edit at once and a
// drag every two seconds, and removes the file when no edit is left unsaved. `now` is in seconds.
// False if this call could write no file.
bool recovery_update(Recovery *recovery, const Session *session, double now, ShoalError *error);

// Both end the window's hold on its file. The first removes it.
void recovery_discard(Recovery *recovery);
void recovery_leave(Recovery *recovery);

// The latest leftover of the session's scene, or with `of_any_scene` and none of that, of another.
bool leftover_find(Leftover *leftover, const Session *session, bool of_any_scene);

// Opens its scene if that is another, and applies its text as an edit that can be undone. Its file
// becomes the window's. The session must have no unsaved edits.
bool leftover_recover(const Leftover *leftover, Recovery *recovery, Session *session,
                      ShoalError *error);
bool leftover_discard(const Leftover *leftover, ShoalError *error);

#endif
