// What --json prints, on top of cJSON.
#pragma once

#include "base/error.h"

#include <cJSON.h>

// For text from outside, which need not be UTF-8. NULL is null.
void json_add_text(cJSON *object, const char *name, const char *text);

// To six digits.
void json_add_measure(cJSON *object, const char *name, double value);

// The fish-steps in which `crowds = sample` took effect.
void json_add_sampling(cJSON *object, uint64_t fish_steps);

// Prints it on one line of standard output, and deletes it.
bool json_print(cJSON *json, ShoalError *error);
