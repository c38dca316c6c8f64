#include "app/cli/manual.h"

#include "scene/keys.h"

static void print_line(const char *text) {
    fputs("\\&", stdout);
    for (; *text; text++) {
        if (*text == '\n') {
            fputs("\n.br\n\\&", stdout);
        } else if (*text == '-' || *text == '\\' || *text == '`') {
            fputs(*text == '-' ? "\\-" : *text == '`' ? "'" : "\\e", stdout);
        } else {
            putchar(*text);
        }
    }
    putchar('\n');
}

static void print_item(const char *term, const char *meaning) {
    fputs(".TP\n.B ", stdout);
    print_line(term);
    print_line(meaning);
}

static void print_command(const Command *command) {
    printf(".SS shoal %s ", command->name);
    print_line(command->usage);
    print_line(command->details);
    for (Option option = 0; option < OPTION_KINDS; option++) {
        char form[OPTION_FORM_SIZE];
        if (command->helps[option]) {
            print_item(option_form(option, form), command->helps[option]);
        }
    }
}

void manual_print(const Command *const *commands, size_t count) {
    puts(".TH SHOAL 1 \"\" \"Shoal " SHOAL_VERSION
         "\"\n.SH NAME\nshoal \\- simulate schools of fish on the GPU\n"
         ".SH SYNOPSIS\n.B shoal\n[COMMAND] [SCENE] [OPTIONS]\n.SH DESCRIPTION");
    print_line("SCENE is a file, the name of a built-in scene, or a checkpoint. With no command, "
               "Shoal opens its window.");
    puts(".SH COMMANDS");
    for (size_t i = 0; i < count; i++) {
        print_command(commands[i]);
    }
    puts(".SH SCENE KEYS");
    print_line("`shoal keys` adds each one's unit, default and range.");
    for (const SectionType *type = SECTION_TYPES; type < SECTION_TYPES + SECTION_KINDS; type++) {
        printf(".SS [%s%s]\n", type->name, type->most > 1 ? " NAME" : "");
        for (const Key *key = type->keys; key < type->keys + type->key_count; key++) {
            print_item(key->name, key->help);
        }
    }
    puts(".SH EXIT STATUS");
    print_item("0", "success");
    print_item("1", "a failure at run time, a mismatch in verify, or Ctrl-C");
    print_item("2", "bad usage or input");
}
