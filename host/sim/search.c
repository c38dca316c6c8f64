#include "sim/search.h"

const char *const SEARCH_NAMES[SEARCH_KINDS + 1] = {
    "auto", "flat-texture", "flat-storage", "queue-texture", "queue-storage", NULL};
