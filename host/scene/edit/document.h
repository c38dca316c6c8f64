// A scene's text, for editing. A change touches only the lines that it must, so comments, order,
// spacing and line endings are kept. Nothing here validates the scene: scene_parse does that.
#pragma once

#include "scene/edit/edit.h"

typedef enum { ENCODING_BYTES, ENCODING_UTF16_LITTLE, ENCODING_UTF16_BIG } Encoding;

typedef struct {
    char *text;        // with its byte-order mark; UTF-16 has become UTF-8
    Encoding encoding; // of the file
    bool failed;       // whether any change so far ran out of memory
} Document;

// ---- Files ----

Document document_of(const char *text, Encoding encoding);
void document_free(Document *document);

// Reads a file, or else the built-in scene of that name. After a failure there is nothing to free.
bool document_read(Document *document, const char *name, ShoalError *error);

// After a failure an earlier file is as it was.
bool document_write(const Document *document, const char *path, ShoalError *error);

// Rewrites relative paths so that they lead to the same files after the scene's file moves from
// `from` to `to`.
void document_relocate(Document *document, const char *from, const char *to);

// Writes the quoted value by which the scene file `scene` would name `path`, which is relative to
// the working folder.
void document_quote_path(const char *path, const char *scene, char value[PATH_SIZE + 2]);

// ---- Keys. A section is identified by its kind and its name ----

// Special times: the plain key with no @, and every value of the key.
#define UNTIMED (-1.0)
#define ALL_TIMES (-2.0)

// At time 0, a key with no other timed value is written as KEY@0, which marks it as timed.
void document_set(Document *document, const Section *section, const Key *key, double time,
                  const char *value);

// If a removed line ends with a comment, the comment stays.
void document_unset(Document *document, const Section *section, const Key *key, double time);

// `to` may be UNTIMED.
void document_retime(Document *document, const Section *section, const Key *key, double from,
                     double to);

// As document_set, but also removes the keys that conflict with this one. `section` must belong to
// a parsed scene.
void document_choose(Document *document, const Section *section, const Key *key, double time,
                     const char *value);

// Adds the values that `scene` has and the text lacks, such as those from --set or --fish.
void document_match(Document *document, const Scene *scene);

// ---- Sections ----

// `text` is whole sections, with \n as the line ending. They go after the last section of their
// kind.
void document_add(Document *document, SectionKind kind, const char *text);
void document_duplicate(Document *document, const Section *section, const char *name);

// Both also change the lists that name a species.
void document_rename(Document *document, const Section *section, const char *name);
void document_remove(Document *document, const Section *section);

// Rejects a name that would not read back the same from a file.
bool document_check_name(const char *name, ShoalError *error);
