// What the files for Windows share.
#pragma once

#include "base/os/os.h"

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

// Each output holds OS_PATH_SIZE characters. The call fails if that is too few.
bool win32_widen(const char *text, wchar_t *wide);
bool win32_narrow(const wchar_t *wide, char *text);

// Sets errno from GetLastError, and is false.
bool win32_fail(void);

// Takes ownership of the handle, even on failure.
FILE *win32_stream(HANDLE handle, const char *mode);
