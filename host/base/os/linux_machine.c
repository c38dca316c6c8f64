#include "base/os/os.h"

#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/utsname.h>
#include <unistd.h>

// Finds the first line that begins with `start`.
static bool find_line(const char *path, const char *start, char *line, int size) {
    FILE *file = os_open(path, "rb");
    bool found = false;
    while (file && !found && fgets(line, size, file)) {
        found = strncmp(line, start, strlen(start)) == 0;
    }
    if (file) {
        fclose(file);
    }
    return found;
}

// Linux lets a process allocate more than its container's limit, and kills it when it uses the
// memory.
double os_memory(void) {
    double bytes = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    char line[32]; // "max" for none
    double limit =
        find_line("/sys/fs/cgroup/memory.max", "", line, sizeof line) ? strtod(line, NULL) : 0;
    bytes = limit > 0 && limit < bytes ? limit : bytes;
    struct rlimit space;
    return getrlimit(RLIMIT_AS, &space) == 0 && (double)space.rlim_cur < bytes
               ? (double)space.rlim_cur
               : bytes;
}

void os_processor_name(char *name, size_t size) {
    char line[256];
    const char *colon =
        find_line("/proc/cpuinfo", "model name", line, sizeof line) ? strstr(line, ": ") : NULL;
    const char *text = colon ? colon + 2 : "unknown processor";
    snprintf(name, size, "%.*s", (int)strcspn(text, "\n"), text);
}

// A kernel's release is cut after its numbers, since whoever builds one can add any name.
void os_system_name(char *name, size_t size) {
    static const char KEY[] = "PRETTY_NAME=";
    char line[128];
    const char *text =
        find_line("/etc/os-release", KEY, line, sizeof line) ? line + strlen(KEY) : "";
    text += *text == '"';
    struct utsname kernel = {0};
    uname(&kernel);
    snprintf(name, size, "%.*s%s%s %.*s, %s", (int)strcspn(text, "\"\n"), text, *text ? ", " : "",
             kernel.sysname, (int)strspn(kernel.release, "0123456789."), kernel.release,
             kernel.machine);
}
