// Stands in for exr.c in a build that draws nothing, so that `run` can still say what makes one.
#include "io/sink.h"

const Format EXR_FORMAT = {".exr", HOLDS_ONE, .needs = NEEDS_LIGHT};
