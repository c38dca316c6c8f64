#include "app/cli/world_def.h"

#include "app/cli/messages.h"
#include "base/os/os.h"

#include <stdlib.h>
#include <string.h>

// Any other field of a def has the name of its option.
static Location locate(void *user, const char *field, size_t index) {
    const Options *options = user;
    return strcmp(field, "settings") == 0      ? options->overrides[index].where
           : strcmp(field, "out") == 0         ? options->out_locations[index]
           : strcmp(field, "first_frame") == 0 ? options->given[OPTION_FRAMES]
                                               : options_find(options, field);
}

ShoalWorldDef world_def_of(const Options *options) {
    ShoalWorldDef def = shoal_default_world_def();
    def.scene = options->operands[0];
    def.from = options->from;
    def.replay = options->replay;
    def.settings = options->settings;
    def.setting_count = options->override_count;
    def.fish = options->fish;
    def.columns = options->columns;
    def.scale = options->scale;
    def.backend = options_has(options, OPTION_BACKEND) ? SHOAL_BACKEND_GPU + options->backend
                                                       : SHOAL_BACKEND_AUTO;
    def.threads = (int)options->threads;
    def.device = options->device;
    def.search = options->texts[OPTION_SEARCH];
    def.simd = options->texts[OPTION_SIMD];
    def.group_size = options->group_size;
    def.strict_gl = wants_strict_gl();
    def.cache_folder = default_cache_folder();
    def.warn = print_warning;
    def.progress = progress_show;
    def.locate = locate;
    def.user = (void *)options;
    return def;
}

bool wants_auto_count(const Options *options) {
    return options_has(options, OPTION_FISH) && options->fish == 0;
}

void print_auto_count(uint32_t fish, const char *device) {
    fprintf(stderr, "shoal: %u fish, which %s shows in real time; --fish N sets another count\n",
            fish, device ? device : "this machine");
}

bool wants_strict_gl(void) {
    const char *value = getenv("SHOAL_STRICT_GL");
    return value && *value && *value != '0';
}

const char *default_cache_folder(void) {
    static char path[OS_PATH_SIZE];
    return os_cache_folder(path) ? path : NULL;
}
