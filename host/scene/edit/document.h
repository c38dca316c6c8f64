// A scene as its file has it. A change touches only the lines that it must, so comments, order,
// spacing and line endings stay. Nothing here validates a scene: scene_parse does, from the text.
#ifndef SHOAL_SCENE_EDIT_DOCUMENT_H
#define SHOAL_SCENE_EDIT_DOCUMENT_H

#include "scene/edit/edit.h"

typedef enum { ENCODING_BYTES, ENCODING_UTF16_LITTLE, ENCODING_UTF16_BIG } Encoding;

typedef struct {
    char *text;        // with its byte-order mark; UTF-16 has become UTF-8
    Encoding encoding; // of the file
    bool failed;       // for lack of memory, in some change so far
} Document;

// ---- document_file.c ----

Document document_of(const char *text, Encoding encoding);
void document_free(Document *document);

// A file, or else the built-in scene of that name. After a failure there is nothing to free.
bool document_read(Document *document, const char *name, ShoalError *error);

// After a failure an earlier file is as it was.
bool document_write(const Document *document, const char *path, ShoalError *error);

// Keeps relative paths leading to the same files, when the scene's file `from` becomes `to`.
void document_relocate(Document *document, const char *from, const char *to);

// How the scene's file `scene` names `path`, which starts from the working folder.
void document_quote_path(const char *path, const char *scene, char value[PATH_SIZE + 2]);

// ---- document_keys.c. Only the kind and the name of a section count. ----

// In place of a time: the plain key, and every value of the key.
#define UNTIMED (-1.0)
#define ALL_TIMES (-2.0)

// A key that has no other timed value is written KEY@0 for the time 0, which marks it as timed.
void document_set(Document *document, const Section *section, const Key *key, double time,
                  const char *value);

// A comment at the end of a line that goes is left in its place.
void document_unset(Document *document, const Section *section, const Key *key, double time);

// `to` may be UNTIMED.
void document_retime(Document *document, const Section *section, const Key *key, double from,
                     double to);

// As document_set, and takes out the keys that cannot stand beside this one. `section` is a
// scene's.
void document_choose(Document *document, const Section *section, const Key *key, double time,
                     const char *value);

// Writes in whatever `scene` has and the text lacks, as after --set or --fish.
void document_match(Document *document, const Scene *scene);

// ---- document_sections.c ----

// `text` is whole sections with \n for line endings. They follow the last of their kind.
void document_add(Document *document, SectionKind kind, const char *text);
void document_duplicate(Document *document, const Section *section, const char *name);

// Both also change the lists that name a species.
void document_rename(Document *document, const Section *section, const char *name);
void document_remove(Document *document, const Section *section);

// Whether a file can hold this name so that it reads back the same.
bool document_check_name(const char *name, ShoalError *error);

#endif
