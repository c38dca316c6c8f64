// Every text that a scene has had, for undo and redo.
#ifndef SHOAL_APP_VIEWER_HISTORY_H
#define SHOAL_APP_VIEWER_HISTORY_H

#include "scene/edit/document.h"

enum { LABEL_SIZE = 2 * NAME_SIZE };

typedef struct {
    Document document;
    char label[LABEL_SIZE]; // of the edit that led to it
} Revision;

// Start from a zeroed one.
typedef struct {
    Revision *revisions;
    size_t count, current;
    bool is_open;     // the next edit merges into the last one, as in a drag
    size_t max_bytes; // of text, beyond which the oldest are dropped; 0 for the default
} UndoHistory;

// Makes room, so that the next history_record cannot fail.
bool history_reserve(UndoHistory *history, ShoalError *error);

// Takes ownership of the document, and drops the revisions that could be redone.
void history_record(UndoHistory *history, Document document, const char *label);

// Ends a drag. A drag that came back to its start leaves nothing to undo.
void history_close(UndoHistory *history);
void history_free(UndoHistory *history);

// `way` is -1 for undo and 1 for redo. Both return NULL if there is no revision that way.
const Revision *history_neighbor(const UndoHistory *history, int way);
const char *history_label(const UndoHistory *history, int way);

#endif
