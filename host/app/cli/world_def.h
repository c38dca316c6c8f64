// From the command line and the environment to a ShoalWorldDef.
#pragma once

#include "app/cli/options.h"

// It borrows the options, prints warnings and progress, and blames arguments by their numbers. For
// `--fish auto`, its `fish` is 0.
ShoalWorldDef world_def_of(const Options *options);

bool wants_auto_count(const Options *options);
void print_auto_count(uint32_t fish, const char *device);

// Whether SHOAL_STRICT_GL is set.
bool wants_strict_gl(void);

// The user's, or NULL.
const char *default_cache_folder(void);
