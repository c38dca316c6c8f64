#include "cli/commands.h"
#include "scene/value.h"

static void print_key(const Key *key) {
    static const char *const MARKS[] = {[SCALES_NOT] = "",
                                        [SCALES_AS_DISTANCE] = " *k",
                                        [SCALES_AS_ROOT] = " *sqrt(k)",
                                        [SCALES_AS_RATE] = " /sqrt(k)"};
    char standard[64];
    char range[128];
    snprintf(standard, sizeof standard, "%s%s", key->standard ? key->standard : "-",
             MARKS[key->scaling]);
    value_describe_range(key, range, sizeof range);
    printf("%c %-19s %-6s %-13s %s%s\n      %s\n", key->timed ? '@' : ' ', key->name,
           *key->unit ? key->unit : "-", standard, key->type == KEY_VECTOR ? "x y z, each " : "",
           range, key->help);
}

static bool keys_command(const Options *options, ShoalError *error) {
    (void)options, (void)error;
    printf("  %-19s %-6s %-13s %s\n", "key", "unit", "default", "range");
    for (const SectionType *type = SECTION_TYPES; type < SECTION_TYPES + SECTION_KINDS; type++) {
        printf("\n[%s%s]\n", type->name, type->most > 1 ? " NAME" : "");
        for (size_t i = 0; i < type->key_count; i++) {
            print_key(&type->keys[i]);
        }
    }
    printf("\nIn a default, k is the species' length over %g m.\n"
           "A key marked @ can be timed: cohesion@10 = 2 is its value at 10 s.\n",
           STANDARD_LENGTH);
    return true;
}

const Command KEYS_COMMAND = {
    .name = "keys",
    .usage = "",
    .summary = "list every scene key",
    .details = "Lists every scene key with its unit, default and range.",
    .run = keys_command,
};
