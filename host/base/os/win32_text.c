// Windows speaks UTF-16, and has its own numbers for errors.
#include "base/os/win32.h"

#include <errno.h>
#include <string.h>

bool win32_widen(const char *text, wchar_t *wide) {
    return MultiByteToWideChar(CP_UTF8, 0, text, -1, wide, OS_PATH_SIZE) || win32_fail();
}

bool win32_narrow(const wchar_t *wide, char *text) {
    return WideCharToMultiByte(CP_UTF8, 0, wide, -1, text, OS_PATH_SIZE, NULL, NULL) ||
           win32_fail();
}

// A character at a time, so that all before an invalid one is kept.
bool os_utf16_to_utf8(bool big_endian, char **from, size_t *size, char **to, size_t *room) {
    while (*size >= 2 && *room >= 4) {
        const unsigned char *bytes = (const unsigned char *)*from;
        wchar_t units[2] = {0};
        for (size_t i = 0; i < 2 && 2 * i + 2 <= *size; i++) {
            units[i] = (wchar_t)(bytes[2 * i + !big_endian] << 8 | bytes[2 * i + big_endian]);
        }
        size_t count = IS_HIGH_SURROGATE(units[0]) ? 2 : 1;
        if (2 * count > *size) {
            break;
        }
        int length = WideCharToMultiByte(CP_UTF8, WC_ERR_INVALID_CHARS, units, (int)count, *to, 4,
                                         NULL, NULL);
        if (!length) {
            return false;
        }
        *from += 2 * count;
        *size -= 2 * count;
        *to += length;
        *room -= (size_t)length;
    }
    return true;
}

static int errno_of(DWORD code) {
    switch (code) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_DRIVE:
    case ERROR_BAD_NETPATH:
    case ERROR_BAD_NET_NAME:
        return ENOENT;
    case ERROR_FILE_EXISTS:
    case ERROR_ALREADY_EXISTS:
        return EEXIST;
    case ERROR_ACCESS_DENIED:
    case ERROR_WRITE_PROTECT:
        return EACCES;
    case ERROR_SHARING_VIOLATION:
    case ERROR_LOCK_VIOLATION:
        return EBUSY;
    case ERROR_INVALID_NAME:
        return EILSEQ;
    case ERROR_FILENAME_EXCED_RANGE:
    case ERROR_INSUFFICIENT_BUFFER:
        return ENAMETOOLONG;
    case ERROR_DISK_FULL:
    case ERROR_HANDLE_DISK_FULL:
        return ENOSPC;
    case ERROR_BAD_EXE_FORMAT:
        return ENOEXEC;
    case ERROR_NOT_ENOUGH_MEMORY:
    case ERROR_OUTOFMEMORY:
        return ENOMEM;
    default:
        return EIO;
    }
}

bool win32_fail(void) {
    errno = errno_of(GetLastError());
    return false;
}

const char *os_error_message(void) {
    switch (errno) {
    case EBUSY:
        return "Another program has it open";
    case EILSEQ:
        return "Windows allows none of < > : \" | ? * in a name";
    default:
        return strerror(errno);
    }
}
