// The small parts of USD's text.
#ifndef SHOAL_IO_USD_TEXT_H
#define SHOAL_IO_USD_TEXT_H

#include "scene/scene.h"

#include "glsl/model/portable.h"

#include <stdio.h>

enum { USD_NAME_SIZE = NAME_SIZE + 8 };

// Of a section's prim: an identifier, and like that of no section with another `number`. With "__"
// and a word after it, it is like none at all.
void usd_name(const Section *section, uint32_t number, char name[USD_NAME_SIZE]);

void usd_write_string(FILE *file, const char *text);
void usd_write_vector(FILE *file, float3 v, int digits);

// Copies a scratch file from its start, and closes it, which gives its room back.
bool usd_pour(FILE **spool, FILE *file);

#endif
