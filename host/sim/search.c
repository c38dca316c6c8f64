#include "sim/search.h"

const char *const SEARCH_NAMES[SEARCH_KINDS + 1] = {
    "auto",         "masked-texture", "masked-storage", "branch-texture", "branch-storage",
    "sift-texture", "sift-storage",   "queue-texture",  "queue-storage",  NULL};
