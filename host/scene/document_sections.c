// Adding, copying, renaming and removing the sections of a document.
#include "scene/document_lines.h"

#include "base/text.h"

#include <stdlib.h>
#include <string.h>

// A section's lines. The comments right above its header are about it, unless they open the file,
// and so are those right below its last key, unless they stand right above the next header.
typedef struct {
    bool exists;
    DocumentLine header;
    TextSpan lines;
    size_t gap_before, gap_after; // where the blank lines around it start and end
} Extent;

// A line of the section, or one between it and the next header.
static void extend(Extent *extent, const DocumentLine *line) {
    if (line->kind == LINE_BLANK) {
        extent->gap_after = extent->gap_after == line->whole.start ? line->next : extent->gap_after;
    } else if (line->kind != LINE_COMMENT || extent->lines.end == line->whole.start) {
        extent->lines.end = extent->gap_after = line->next;
    }
}

// What lies right above a line.
typedef struct {
    size_t comments; // where they start; 0 if they open the file
    size_t blanks;   // the same of the blank lines before those
    size_t last_key; // where that or a header ends
} Above;

static void pass_line(Above *above, const DocumentLine *line) {
    bool keeps_blanks = line->kind == LINE_BLANK || (line->kind == LINE_COMMENT && above->comments);
    above->blanks = keeps_blanks ? above->blanks : line->next;
    above->comments = line->kind == LINE_COMMENT ? above->comments : line->next;
    above->last_key = line->kind >= LINE_HEADER ? line->next : above->last_key;
}

static Extent begin_extent(const DocumentLine *header, Above above) {
    size_t start = above.comments ? above.comments : header->whole.start;
    return (Extent){true, *header, {start, start}, above.comments ? above.blanks : start, start};
}

// Of this section, or with none, of the last of a kind.
static Extent find_extent(const Document *document, SectionKind kind, const Section *section) {
    Extent extent = {0};
    Above above = {0};
    bool is_inside = false;
    for (DocumentLine line = {0}; document_next(document, &line); pass_line(&above, &line)) {
        if (line.kind == LINE_HEADER) {
            if (is_inside && extent.lines.end == line.whole.start) {
                extent.lines.end = extent.gap_after = above.last_key;
            }
            is_inside = section ? line_is_in(&line, section) : line.type == &SECTION_TYPES[kind];
            extent = is_inside ? begin_extent(&line, above) : extent;
        }
        if (is_inside) {
            extend(&extent, &line);
        }
    }
    return extent;
}

static void insert_section(Document *document, size_t at, const char *text) {
    document_splice(document, (TextSpan){at, at}, text);
    if (at > 0) {
        document_insert(document, at, "\n");
    }
}

void document_add(Document *document, SectionKind kind, const char *text) {
    if (!document->failed) {
        Extent last = find_extent(document, kind, NULL);
        insert_section(document, last.exists ? last.lines.end : strlen(document->text), text);
    }
}

void document_duplicate(Document *document, const Section *section, const char *name) {
    Extent extent = find_extent(document, section->kind, section);
    size_t size = extent.lines.end - extent.lines.start + 3 * (size_t)NAME_SIZE;
    char *copy = extent.exists ? malloc(size) : NULL;
    if (!copy) {
        document->failed = true;
        return;
    }
    size_t length =
        (size_t)snprintf(copy, size, "[%s %s]\n", SECTION_TYPES[section->kind].name, name);
    for (DocumentLine line = extent.header;
         line.next < extent.lines.end && document_next(document, &line);) {
        length += strlen(document_copy_span(document, line.whole, copy + length, size - length));
        copy[length++] = '\n';
    }
    copy[length] = '\0';
    document_add(document, section->kind, copy);
    free(copy);
}

// A list with `old` replaced, or for NULL left out. Returns whether it had it.
static bool rewrite_list(char *list, const char *old, const char *name, char *result, size_t size) {
    bool had = false;
    char *rest = NULL;
    *result = '\0';
    for (char *item = strtok_r(list, ",", &rest); item; item = strtok_r(NULL, ",", &rest)) {
        item = text_trim(item);
        if (!text_same(item, old) && strchr("\"'", *item)) {
            item += strspn(item, "\"'");
        }
        size_t length = strlen(item);
        if (!text_same(item, old) && length > 0 && strchr("\"'", item[length - 1])) {
            item[length - 1] = '\0';
        }
        had |= text_same(item, old);
        const char *kept = text_same(item, old) ? name : item;
        if (kept && *kept) {
            text_append(result, size, "%s%s", *result ? ", " : "", kept);
        }
    }
    return had;
}

static void rewrite_lists(Document *document, const char *old, const char *name) {
    char list[MAX_SPECIES * (NAME_SIZE + 4)];
    char result[sizeof list];
    DocumentLine before = {0};
    for (DocumentLine line = {0}; !document->failed && document_next(document, &line);
         before = line) {
        if (!line.key || line.key->type != KEY_NAMES ||
            !rewrite_list(document_copy_span(document, line.value, list, sizeof list), old, name,
                          result, sizeof result)) {
            continue;
        }
        // A camera that followed none would have nothing to look at.
        const char *empty = line.type == &SECTION_TYPES[SECTION_CAMERA] ? "all" : "none";
        document_replace(document, &line, line.value, *result ? result : empty);
        line = before;
        document_next(document, &line);
    }
}

void document_rename(Document *document, const Section *section, const char *name) {
    Extent extent = find_extent(document, section->kind, section);
    if (extent.exists) {
        document_replace(document, &extent.header, extent.header.name, name);
    }
    if (section->kind == SECTION_SPECIES) {
        rewrite_lists(document, section->name, name);
    }
}

void document_remove(Document *document, const Section *section) {
    Extent extent = find_extent(document, section->kind, section);
    if (extent.exists) {
        bool has_gap = extent.gap_before < extent.lines.start;
        document_splice(
            document,
            has_gap && (extent.gap_after > extent.lines.end || !document->text[extent.lines.end])
                ? (TextSpan){extent.gap_before, extent.lines.end}
                : (TextSpan){extent.lines.start, extent.gap_after},
            "");
    }
    if (section->kind == SECTION_SPECIES) {
        rewrite_lists(document, section->name, NULL);
    }
}

bool document_check_name(const char *name, ShoalError *error) {
    const char *bad = strpbrk(name, ",;#[]\"\r\n");
    if (!*name || strlen(name) >= NAME_SIZE) {
        return FAIL(error, "a name takes 1 to %d bytes", NAME_SIZE - 1);
    }
    return !bad ||
           FAIL(error, "a name cannot hold '%c', which has a meaning in a scene's file", *bad);
}
