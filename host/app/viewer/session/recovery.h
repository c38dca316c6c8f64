// Unsaved edits, kept on disk so that they outlast a crash.
//
// They go to NAME-recovered.ini beside the scene, or to the user's state folder if that fails. The
// file is a scene like any other. Its last line has a checksum, so a file that the user wrote or
// changed is never taken for one. The window that keeps it current holds a lock on it, so a file
// without a lock was left by a window that has ended.
#pragma once

#include "app/viewer/session/session.h"

// The file that a window keeps current. Start from a zeroed one.
typedef struct {
    char path[OS_PATH_SIZE]; // in full, or empty while there is none
    FILE *lock;
    FileInfo stamp;    // of the file, as it was written
    uint64_t content;  // a hash of the text at the last write
    bool has_failed;   // that write failed
    double checked_at; // s
    bool is_elsewhere; // the scene's folder could not be written
} Recovery;

// A file that an earlier window left.
typedef struct {
    char path[OS_PATH_SIZE];
    char source[OS_PATH_SIZE]; // the scene that was edited: a full path, or a name with no file
    int64_t modified;          // ns
    bool is_outdated;          // the scene's file has changed since
} RecoveryOffer;

// Call it after anything that may have changed the session. It writes a finished edit at once and a
// drag every two seconds, and removes the file when no edit is left unsaved. `now` is in seconds.
// It returns false if it had to write a file and could not.
bool recovery_update(Recovery *recovery, const Session *session, double now, ShoalError *error);

// Both unlock the window's file. The first also removes it.
void recovery_discard(Recovery *recovery);
void recovery_leave(Recovery *recovery);

// Finds the latest file that was left for the session's scene. If there is none, `of_any_scene`
// accepts one of any other scene.
bool recovery_find_offer(RecoveryOffer *offer, const Session *session, bool of_any_scene);

// Opens the offer's scene if that is another, and applies its text as an edit that can be undone.
// The window takes over the file. The session must have no unsaved edits.
bool recovery_accept_offer(const RecoveryOffer *offer, Recovery *recovery, Session *session,
                           ShoalError *error);
bool recovery_discard_offer(const RecoveryOffer *offer, ShoalError *error);
