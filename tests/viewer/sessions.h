// What the tests of a session share.
#pragma once

#include "support.h"

#include "app/viewer/session/session.h"

static inline void open_session(Session *session, const char *path, const char *text) {
    *session = (Session){.options = test_options(test_backend())};
    MUST(session_open(session, test_file(path, text), &test_error));
}

static inline bool set_key(Session *session, const Section *section, const void *field, double time,
                           const char *value, CommitKind kind) {
    Document draft = session_draft(session);
    document_choose(&draft, section, section_key(section, field), time, value);
    return session_commit(session, draft, value, kind, &test_error);
}

#define KEY_OF(session, owner, field)                                                              \
    session, &session_scene(session)->owner.section, &session_scene(session)->owner.field
#define SET(session, owner, field, value)                                                          \
    set_key(KEY_OF(session, owner, field), UNTIMED, value, COMMIT_FINAL)

static inline uint64_t session_checksum(Session *session) {
    const State *state = handle_state(session->world, &test_error);
    MUST(state);
    return state_checksum(state);
}
