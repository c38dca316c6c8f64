// Stands in for exr.c in a build without OpenGL, so that the extension is still recognized.
#include "io/sink.h"

const Format EXR_FORMAT = {".exr", HOLDS_ONE, .needs = NEEDS_LIGHT};
