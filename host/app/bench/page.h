// What `shoal report` has gathered, as one HTML page that needs no other file and holds no personal
// details.
#pragma once

#include "app/bench/report.h"
#include "base/asset.h"
#include "base/os/os.h"

typedef struct {
    const char *name;
    Label command;
    Label outcome; // such as "passed", or "crashed"
    bool is_fault;
    char printed[1 << 16];
    Asset picture; // a PNG, if it has bytes
} PagePart;

// The page names the machine from `report`. If that has results, the page also embeds it as JSON,
// for `--compare`.
bool page_write(FILE *file, const Report *report, const PagePart *parts, size_t count,
                ShoalError *error);

// Copies as much of `text` as fits, with [path] for each absolute path, [name] for each of `names`
// that stands as a word, and [serial] for each UUID and for the rest of a line from "serial" on.
void redact(const char *text, const PersonalNames *names, char *copy, size_t size);
