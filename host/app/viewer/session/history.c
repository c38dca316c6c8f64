#include "app/viewer/session/history.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const size_t DEFAULT_MAX_BYTES = (size_t)128 << 20;

bool history_reserve(UndoHistory *history, ShoalError *error) {
    bool ok = true;
    history->revisions =
        resize_array(history->revisions, history->count + 1, sizeof(Revision), &ok);
    return ok || FAIL(error, "out of memory");
}

static void keep_first(UndoHistory *history, size_t count) {
    while (history->count > count) {
        document_free(&history->revisions[--history->count].document);
    }
}

// The last edit can always be undone.
static void forget_oldest(UndoHistory *history) {
    size_t room = history->max_bytes ? history->max_bytes : DEFAULT_MAX_BYTES;
    size_t kept = 0;
    for (size_t bytes = 0; kept < history->count; kept++) {
        bytes += strlen(history->revisions[history->count - 1 - kept].document.text);
        if (bytes > room && kept >= 2) {
            break;
        }
    }
    size_t dropped = history->count - kept;
    for (size_t i = 0; i < dropped; i++) {
        document_free(&history->revisions[i].document);
    }
    memmove(history->revisions, history->revisions + dropped, kept * sizeof(Revision));
    history->count = kept;
}

void history_record(UndoHistory *history, Document document, const char *label) {
    keep_first(history, history->current + !history->is_open);
    ASSERT(history->revisions && document.text);
    Revision *revision = &history->revisions[history->count++];
    revision->document = document;
    snprintf(revision->label, sizeof revision->label, "%s", label);
    forget_oldest(history);
    history->current = history->count - 1;
}

void history_close(UndoHistory *history) {
    const Revision *before = history_neighbor(history, -1);
    if (history->is_open && before &&
        strcmp(before->document.text, history->revisions[history->current].document.text) == 0) {
        keep_first(history, history->current--);
    }
    history->is_open = false;
}

void history_free(UndoHistory *history) {
    keep_first(history, 0);
    free(history->revisions);
    *history = (UndoHistory){0};
}

const Revision *history_neighbor(const UndoHistory *history, int way) {
    ASSERT(way == -1 || way == 1);
    if (way < 0) {
        return history->current > 0 ? &history->revisions[history->current - 1] : NULL;
    }
    return history->current + 1 < history->count ? &history->revisions[history->current + 1] : NULL;
}

const char *history_label(const UndoHistory *history, int way) {
    return history_neighbor(history, way) ? history->revisions[history->current + (way > 0)].label
                                          : NULL;
}
