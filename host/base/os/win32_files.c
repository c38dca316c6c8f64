#include "base/os/win32.h"

#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <string.h>

// ---- Text and errors ----
// Windows uses UTF-16, and has its own error codes.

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

// ---- Files ----

// A virus scanner or the search indexer may hold a new file for a moment.
enum { REPLACE_TRIES = 40, REPLACE_PAUSE = 50 }; // ms

static const uint64_t UNIX_EPOCH = 116444736000000000; // in a FILETIME's 100 ns

static bool has_drive(const char *path) {
    return path[0] && path[1] == ':';
}

const char *os_file_name(const char *path) {
    const char *name = path + (has_drive(path) ? 2 : 0);
    for (const char *at = name; *at; at++) {
        name = *at == '/' || *at == '\\' ? at + 1 : name;
    }
    return name;
}

bool os_is_absolute(const char *path) {
    return *path == '/' || *path == '\\' || has_drive(path);
}

// NULL if it fails. As on other systems, others may read, write and replace the file meanwhile.
static HANDLE open_handle(const char *path, DWORD access, DWORD creation, DWORD flags) {
    wchar_t wide[OS_PATH_SIZE];
    if (!win32_widen(path, wide)) {
        return NULL;
    }
    HANDLE handle =
        CreateFileW(wide, access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL,
                    creation, flags, NULL);
    return handle != INVALID_HANDLE_VALUE || win32_fail() ? handle : NULL;
}

// Opens a file or a folder only to query it.
static HANDLE open_to_ask(const char *path) {
    return open_handle(path, 0, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS);
}

static uint64_t join(DWORD high, DWORD low) {
    return (uint64_t)high << 32 | low;
}

static int64_t nanoseconds_of(FILETIME time) {
    return (int64_t)((join(time.dwHighDateTime, time.dwLowDateTime) - UNIX_EPOCH) * 100);
}

FileInfo os_file_info(const char *path) {
    // Opening a pipe would use up its one connection.
    static const char PIPES[] = "\\\\.\\pipe\\";
    if (_strnicmp(path, PIPES, strlen(PIPES)) == 0) {
        return (FileInfo){.kind = FILE_PIPE};
    }
    HANDLE handle = open_to_ask(path);
    if (!handle) {
        return (FileInfo){.kind = FILE_ABSENT};
    }
    BY_HANDLE_FILE_INFORMATION info;
    bool on_disk =
        GetFileType(handle) == FILE_TYPE_DISK && GetFileInformationByHandle(handle, &info);
    CloseHandle(handle);
    if (!on_disk) {
        return (FileInfo){.kind = FILE_DEVICE};
    }
    return (FileInfo){info.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? FILE_FOLDER : FILE_REGULAR,
                      join(info.nFileSizeHigh, info.nFileSizeLow),
                      nanoseconds_of(info.ftLastWriteTime), info.dwVolumeSerialNumber,
                      join(info.nFileIndexHigh, info.nFileIndexLow)};
}

void os_list_files(const char *folder, const char *prefix, FileVisitor *visit, void *user) {
    char text[OS_PATH_SIZE];
    wchar_t pattern[OS_PATH_SIZE];
    if (snprintf(text, sizeof text, "%s/%s*", folder, prefix) >= OS_PATH_SIZE ||
        !win32_widen(text, pattern)) {
        return;
    }
    WIN32_FIND_DATAW entry;
    HANDLE listing = FindFirstFileW(pattern, &entry);
    if (listing == INVALID_HANDLE_VALUE) {
        return;
    }
    do {
        // The pattern also matches a file's short name.
        if (!(entry.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) &&
            win32_narrow(entry.cFileName, text) && _strnicmp(text, prefix, strlen(prefix)) == 0) {
            visit(user, text,
                  (FileInfo){FILE_REGULAR, join(entry.nFileSizeHigh, entry.nFileSizeLow),
                             .modified = nanoseconds_of(entry.ftLastWriteTime)});
        }
    } while (FindNextFileW(listing, &entry));
    FindClose(listing);
}

void os_touch(const char *path) {
    HANDLE handle = open_handle(path, FILE_WRITE_ATTRIBUTES, OPEN_EXISTING, 0);
    if (handle) {
        FILETIME now;
        GetSystemTimeAsFileTime(&now);
        SetFileTime(handle, NULL, NULL, &now);
        CloseHandle(handle);
    }
}

FILE *win32_stream(HANDLE handle, const char *mode) {
    int descriptor = handle ? _open_osfhandle((intptr_t)handle, _O_BINARY | _O_NOINHERIT) : -1;
    FILE *file = descriptor >= 0 ? _fdopen(descriptor, mode) : NULL;
    if (!file && descriptor >= 0) {
        _close(descriptor);
    } else if (!file && handle) {
        CloseHandle(handle);
    }
    return file;
}

FILE *os_open(const char *path, const char *mode) {
    bool reads = *mode == 'r';
    DWORD creation = strchr(mode, 'x') ? CREATE_NEW : CREATE_ALWAYS;
    HANDLE handle = open_handle(path, reads ? GENERIC_READ : GENERIC_WRITE,
                                reads ? OPEN_EXISTING : creation, 0);
    if (!handle && errno == EACCES) {
        errno = os_file_info(path).kind == FILE_FOLDER ? EISDIR : EACCES;
    }
    return win32_stream(handle, reads ? "rb" : "wb");
}

FILE *os_open_scratch(const char *beside) {
    static volatile LONG opened;
    char start[OS_PATH_SIZE];
    wchar_t folder[OS_PATH_SIZE];
    if (!beside && !(GetTempPathW(OS_PATH_SIZE, folder) && win32_narrow(folder, start))) {
        return NULL;
    }
    // The name stays until the file is closed, or after a power cut, so each needs its own.
    char path[OS_PATH_SIZE + 96];
    HANDLE handle = NULL;
    do {
        snprintf(path, sizeof path, "%s.%ld-%ld", beside ? beside : start, os_process_id(),
                 InterlockedIncrement(&opened));
        handle =
            open_handle(path, GENERIC_READ | GENERIC_WRITE, CREATE_NEW, FILE_FLAG_DELETE_ON_CLOSE);
    } while (!handle && errno == EEXIST);
    return win32_stream(handle, "w+b");
}

// Other programs cannot read a locked byte, so the locked one is far past the file's end.
FILE *os_lock_file(const char *path) {
    HANDLE handle = open_handle(path, GENERIC_READ | GENERIC_WRITE, OPEN_EXISTING, 0);
    if (handle && !LockFile(handle, 0, MAXLONG, 1, 0) && GetLastError() == ERROR_LOCK_VIOLATION) {
        CloseHandle(handle);
        return NULL;
    }
    return win32_stream(handle, "r+b");
}

// This asks for the right to delete, because the file will be replaced, and a spreadsheet that has
// it open forbids that.
bool os_may_write(const char *path) {
    HANDLE handle = open_handle(path, GENERIC_WRITE | DELETE, OPEN_EXISTING, 0);
    return handle ? CloseHandle(handle) : errno == ENOENT;
}

bool os_full_path(const char *path, char full[OS_PATH_SIZE]) {
    wchar_t wide[OS_PATH_SIZE];
    HANDLE handle = open_to_ask(path);
    if (!handle) {
        return false;
    }
    DWORD length = GetFinalPathNameByHandleW(handle, wide, OS_PATH_SIZE, VOLUME_NAME_DOS);
    CloseHandle(handle);
    if (length == 0 || length >= OS_PATH_SIZE) {
        return false;
    }
    for (wchar_t *at = wide; *at; at++) {
        *at = *at == L'\\' ? L'/' : *at;
    }
    // It starts with //?/, and then has C:/folder or UNC/server/folder.
    wchar_t *start = wide + wcslen(L"//?/");
    if (wcsncmp(start, L"UNC/", 4) == 0) {
        start += 2;
        *start = L'/';
    }
    return win32_narrow(start, full);
}

// On Windows a new file inherits its folder's permissions.
void os_copy_permissions(const char *from, FILE *to) {
    (void)from, (void)to;
}

void os_make_parent_folders(const char *path) {
    wchar_t wide[OS_PATH_SIZE];
    if (!win32_widen(path, wide)) {
        return;
    }
    for (wchar_t *end = wcspbrk(wide, L"/\\"); end; end = wcspbrk(end + 1, L"/\\")) {
        *end = L'\0';
        CreateDirectoryW(wide, NULL);
        *end = L'\\';
    }
}

static HANDLE handle_of(FILE *file) {
    return (HANDLE)_get_osfhandle(_fileno(file)); // NOLINT(performance-no-int-to-ptr)
}

bool os_sync(FILE *file) {
    return fflush(file) == 0 && (FlushFileBuffers(handle_of(file)) || win32_fail());
}

bool os_replace(const char *from, const char *to) {
    wchar_t wide_from[OS_PATH_SIZE];
    wchar_t wide_to[OS_PATH_SIZE];
    if (!win32_widen(from, wide_from) || !win32_widen(to, wide_to)) {
        return false;
    }
    for (int tries = 1; !MoveFileExW(wide_from, wide_to, MOVEFILE_REPLACE_EXISTING); tries++) {
        win32_fail();
        if ((errno != EACCES && errno != EBUSY) || tries == REPLACE_TRIES) {
            return false;
        }
        Sleep(REPLACE_PAUSE);
    }
    return true;
}

void os_remove(const char *path) {
    wchar_t wide[OS_PATH_SIZE];
    if (win32_widen(path, wide)) {
        DeleteFileW(wide);
    }
}

static bool find_own_folder(const char *name, char path[OS_PATH_SIZE]) {
    const wchar_t *wide = _wgetenv(L"LOCALAPPDATA");
    char base[OS_PATH_SIZE];
    return wide && *wide && win32_narrow(wide, base) &&
           snprintf(path, OS_PATH_SIZE, "%s\\Shoal\\%s", base, name) < OS_PATH_SIZE;
}

bool os_cache_folder(char path[OS_PATH_SIZE]) {
    return find_own_folder("cache", path);
}

bool os_state_folder(char path[OS_PATH_SIZE]) {
    return find_own_folder("state", path);
}

// _isatty is also true of NUL.
bool os_is_terminal(FILE *file) {
    return GetConsoleMode(handle_of(file), &(DWORD){0});
}
