#include "scene/document_lines.h"

#include "scene/builder.h"
#include "scene/timeline.h"
#include "scene/value.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static TextSpan trimmed(const char *text, TextSpan span) {
    while (span.start < span.end) {
        bool is_wide = span.end - span.start >= 2;
        if (isspace((unsigned char)text[span.start])) {
            span.start++;
        } else if (isspace((unsigned char)text[span.end - 1])) {
            span.end--;
        } else if (is_wide && memcmp(text + span.start, NO_BREAK_SPACE, 2) == 0) {
            span.start += 2;
        } else if (is_wide && memcmp(text + span.end - 2, NO_BREAK_SPACE, 2) == 0) {
            span.end -= 2;
        } else {
            break;
        }
    }
    return span;
}

// The first of these characters, or else the span's end.
static size_t find_any(const char *text, TextSpan span, const char *characters) {
    while (span.start < span.end && !strchr(characters, text[span.start])) {
        span.start++;
    }
    return span.start;
}

char *document_copy_span(const Document *document, TextSpan span, char *copy, size_t size) {
    size_t length = span.end - span.start < size ? span.end - span.start : size - 1;
    memcpy(copy, document->text + span.start, length);
    copy[length] = '\0';
    return copy;
}

static void read_header(const Document *document, DocumentLine *line) {
    const char *text = document->text;
    TextSpan inside = trimmed(text, (TextSpan){line->content.start + 1, line->content.end - 1});
    TextSpan word = {inside.start, find_any(text, inside, " \t")};
    char kind[NAME_SIZE];
    document_copy_span(document, word, kind, sizeof kind);
    line->kind = LINE_HEADER;
    line->name = trimmed(text, (TextSpan){word.end, inside.end});
    line->type = NULL;
    for (const SectionType *type = SECTION_TYPES; type < SECTION_TYPES + SECTION_KINDS; type++) {
        line->type = text_same(type->name, kind) ? type : line->type;
    }
    document_copy_span(document, line->name.end > line->name.start ? line->name : word,
                       line->section, sizeof line->section);
}

static void read_key(const Document *document, DocumentLine *line) {
    static const Key TIME = {.name = "time", .unit = "s", .most = LATEST_KEYFRAME};
    const char *text = document->text;
    size_t sign = find_any(text, line->content, "=:");
    TextSpan left = trimmed(text, (TextSpan){line->content.start, sign});
    size_t at = find_any(text, left, "@");
    line->kind = LINE_KEY;
    line->name = trimmed(text, (TextSpan){left.start, at});
    line->at = (TextSpan){at, left.end};
    line->value = trimmed(text, (TextSpan){sign + (sign < line->content.end), line->content.end});
    char word[2 * NAME_SIZE];
    document_copy_span(document, line->name, word, sizeof word);
    for (size_t i = 0; line->type && !line->key && i < line->type->key_count; i++) {
        line->key = text_same(line->type->keys[i].name, word) ? &line->type->keys[i] : NULL;
    }
    if (line_is_timed(line)) {
        ShoalError unread;
        document_copy_span(document, (TextSpan){at + 1, left.end}, word, sizeof word);
        value_parse(&TIME, text_trim(word), (Location){"", 0}, &line->time, &unread);
    }
}

bool document_next(const Document *document, DocumentLine *line) {
    const char *text = document->text;
    size_t start = line->next;
    if (text && start == 0 && strncmp(text, "\xEF\xBB\xBF", 3) == 0) {
        start = 3;
    }
    if (!text || !text[start]) {
        return false;
    }
    size_t end = start + strcspn(text + start, "\r\n");
    line->whole = (TextSpan){start, end};
    line->next = end + (text[end] != '\0') + (text[end] == '\r' && text[end + 1] == '\n');
    TextSpan all = trimmed(text, line->whole);
    size_t comment = all.start + comment_start(text + all.start, all.end - all.start);
    line->comment = comment < all.end ? comment : end;
    line->content = trimmed(text, (TextSpan){all.start, comment});
    line->key = NULL;
    line->time = 0;
    if (line->content.start == line->content.end) {
        line->kind = comment < all.end ? LINE_COMMENT : LINE_BLANK;
    } else if (text[all.start] == '[' && line->content.end - all.start >= 2) {
        read_header(document, line);
    } else {
        read_key(document, line);
    }
    return true;
}

bool line_is_in(const DocumentLine *line, const Section *section) {
    return line->type == &SECTION_TYPES[section->kind] && text_same(line->section, section->name);
}

static const char *line_ending(const char *text) {
    const char *first = text + strcspn(text, "\r\n");
    if (*first != '\r') {
        return "\n";
    }
    return first[1] == '\n' ? "\r\n" : "\r";
}

void document_splice(Document *document, TextSpan span, const char *text) {
    const char *old = document->text;
    char *spliced = document->failed ? NULL : malloc(strlen(old) + 2 * strlen(text) + 1);
    if (!spliced) {
        document->failed = true;
        return;
    }
    const char *ending = line_ending(old);
    size_t size = span.start;
    memcpy(spliced, old, size);
    for (; *text; text++) {
        size_t length = *text == '\n' ? strlen(ending) : 1;
        memcpy(spliced + size, *text == '\n' ? ending : text, length);
        size += length;
    }
    memcpy(spliced + size, old + span.end, strlen(old + span.end) + 1);
    free(document->text);
    document->text = spliced;
}

void document_replace(Document *document, const DocumentLine *line, TextSpan span,
                      const char *text) {
    TextSpan gap = {line->content.end, line->comment};
    size_t width = gap.end - gap.start;
    // One space is no column, and a tab finds its own.
    if (gap.end < line->whole.end && width > 1 &&
        strspn(document->text + gap.start, " ") == width) {
        size_t room = width + span.end - span.start;
        char spaces[128];
        snprintf(spaces, sizeof spaces, "%*s",
                 room > strlen(text) + 2 ? (int)(room - strlen(text)) : 2, "");
        document_splice(document, gap, spaces);
    }
    document_splice(document, span, text);
}

void document_insert(Document *document, size_t at, const char *lines) {
    document_splice(document, (TextSpan){at, at}, lines);
    if (at > 0 && !document->failed && !strchr("\r\n", document->text[at - 1])) {
        document_splice(document, (TextSpan){at, at}, "\n");
    }
}

void document_drop_line(Document *document, const DocumentLine *line) {
    bool has_comment = line->comment < line->whole.end;
    document_splice(document,
                    has_comment ? (TextSpan){line->content.start, line->comment}
                                : (TextSpan){line->whole.start, line->next},
                    "");
}
