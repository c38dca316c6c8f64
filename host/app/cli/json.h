#ifndef SHOAL_APP_CLI_JSON_H
#define SHOAL_APP_CLI_JSON_H

// Prints `"name": "text"` to standard output. Bytes that are not UTF-8 are taken as Latin-1.
void json_print_text(const char *name, const char *text);

#endif
