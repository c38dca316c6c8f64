#include "app/cli/json.h"

#include "base/text.h"

#include <stdlib.h>
#include <string.h>

void json_add_text(cJSON *object, const char *name, const char *text) {
    char valid[8192];
    cJSON_AddItemToObject(object, name,
                          text ? cJSON_CreateString(text_to_utf8(text, valid, sizeof valid))
                               : cJSON_CreateNull());
}

void json_add_measure(cJSON *object, const char *name, double value) {
    char digits[32];
    snprintf(digits, sizeof digits, "%.6g", value);
    cJSON_AddNumberToObject(object, name, strtod(digits, NULL));
}

void json_add_sampling(cJSON *object, uint64_t fish_steps) {
    cJSON_AddNumberToObject(object, "crowded", (double)fish_steps);
    cJSON_AddBoolToObject(object, "neighbors_estimated", fish_steps > 0);
}

// Scripts look for a space after each colon and comma, where cJSON has tabs and line breaks.
bool json_print(cJSON *json, ShoalError *error) {
    char *text = cJSON_Print(json);
    bool ok = text || FAIL(error, "out of memory");
    for (const char *at = text; at && *at; at++) {
        if (!strchr("\t\n", *at) || strchr(":,", at[-1])) {
            putchar(strchr("\t\n", *at) ? ' ' : *at);
        }
    }
    putchar('\n');
    cJSON_free(text);
    cJSON_Delete(json);
    return ok;
}
