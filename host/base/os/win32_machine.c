#include "base/os/win32.h"

#include <string.h>

double os_memory(void) {
    MEMORYSTATUSEX status = {.dwLength = sizeof status};
    GlobalMemoryStatusEx(&status);
    return (double)status.ullTotalPhys;
}

void os_processor_name(char *name, size_t size) {
    char text[256];
    if (RegGetValueA(HKEY_LOCAL_MACHINE, "HARDWARE\\DESCRIPTION\\System\\CentralProcessor\\0",
                     "ProcessorNameString", RRF_RT_REG_SZ, NULL, text,
                     &(DWORD){sizeof text}) != ERROR_SUCCESS) {
        snprintf(text, sizeof text, "unknown processor");
    }
    size_t length = strlen(text);
    while (length > 0 && text[length - 1] == ' ') {
        length--;
    }
    snprintf(name, size, "%.*s", (int)length, text);
}
