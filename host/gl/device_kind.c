#include "gl/device.h"

#include <ctype.h>

const char *const DEVICE_KIND_NAMES[] = {"discrete", "integrated", "software"};

// Intel's integrated GPUs report no memory of their own. AMD's report the part of the host's that
// the firmware has set aside for them, which is seldom over 1 GiB.
static const uint64_t MIN_DISCRETE_BYTES = UINT64_C(3) << 29;

static bool contains(const char *text, const char *part) {
    size_t same = 0;
    while (text[same] && part[same]) {
        bool matches = tolower((unsigned char)text[same]) == tolower((unsigned char)part[same]);
        text += !matches;
        same = matches ? same + 1 : 0;
    }
    return !part[same];
}

DeviceKind gl_device_kind(const char *name, uint64_t dedicated_bytes) {
    static const char *const SOFTWARE[] = {"llvmpipe", "softpipe", "swrast", "SwiftShader",
                                           "Basic Render"};
    for (size_t i = 0; i < COUNT_OF(SOFTWARE); i++) {
        if (contains(name, SOFTWARE[i])) {
            return DEVICE_SOFTWARE;
        }
    }
    return dedicated_bytes >= MIN_DISCRETE_BYTES ? DEVICE_DISCRETE : DEVICE_INTEGRATED;
}

bool gl_device_is_named(const GlDevice *device, const char *part) {
    return contains(device->name, part);
}
