// Removes personal details from the messages of Shoal and of drivers.
#ifndef SHOAL_APP_BENCH_REDACT_H
#define SHOAL_APP_BENCH_REDACT_H

#include "base/os/os.h"

// Copies as much of `text` as fits, with [path] for each absolute path, [name] for each of `names`
// that stands as a word, and [serial] for each UUID and for the rest of a line from "serial" on.
void redact(const char *text, const PersonalNames *names, char *copy, size_t size);

#endif
