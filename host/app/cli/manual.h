#ifndef SHOAL_APP_CLI_MANUAL_H
#define SHOAL_APP_CLI_MANUAL_H

#include "app/cli/options.h"

// Prints the man page, from the tables that --help and `shoal keys` use.
void manual_print(const Command *const *commands, size_t count);

#endif
