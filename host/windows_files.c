/* The files of Windows. Its wide calls take any path, whatever the caller's code page. */
#include "host/files.h"

#include <errno.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <windows.h>

#include <shlobj.h>

typedef struct {
    wchar_t text[HOST_PATH_BYTES];
} wide_path;

static const wchar_t *widen(const char *path, wide_path *wide)
{
    if (!MultiByteToWideChar(CP_UTF8, 0, path, -1, wide->text, HOST_PATH_BYTES))
        wide->text[0] = L'\0';
    return wide->text;
}

static bool narrow(const wchar_t *wide, char *text, int text_bytes)
{
    return WideCharToMultiByte(CP_UTF8, 0, wide, -1, text, text_bytes, NULL, NULL) > 0;
}

const char *host_error_text(int error)
{
    static _Thread_local char text[512];
    if (error >= 0)
        return strerror(error);
    const DWORD flags =
        FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS | FORMAT_MESSAGE_MAX_WIDTH_MASK;
    wchar_t wide[256];
    DWORD length = FormatMessageW(flags, NULL, (DWORD)-error, 0, wide, ARRAYSIZE(wide), NULL);
    while (length > 0 && wcschr(L" .\r\n", wide[length - 1]))
        wide[--length] = L'\0';
    if (length == 0 || !narrow(wide, text, sizeof text))
        snprintf(text, sizeof text, "Windows error %d", -error);
    return text;
}

static int error_unless(bool done)
{
    DWORD error = done ? NO_ERROR : GetLastError();
    if (error == ERROR_FILE_NOT_FOUND || error == ERROR_PATH_NOT_FOUND)
        return ENOENT;
    return error == ERROR_ALREADY_EXISTS || error == ERROR_FILE_EXISTS ? EEXIST : -(int)error;
}

/* In any folder and with any ending, these open a device: a driver may well be called Con. */
static bool names_device(const char *name)
{
    size_t length = strcspn(name, ".");
    bool numbered = length == 4 && name[3] >= '0' && name[3] <= '9';
    const char *stem = numbered ? "comlpt" : length == 3 ? "auxconnulprn" : "";
    while (*stem && _strnicmp(name, stem, 3) != 0)
        stem += 3;
    return *stem;
}

int host_data_path(const char *folder, const char *name, char path[HOST_PATH_BYTES], char *why,
                   size_t why_bytes)
{
    wide_path wide;
    char base[3 * MAX_PATH];
    if (FAILED(SHGetFolderPathW(NULL, CSIDL_APPDATA | CSIDL_FLAG_CREATE, NULL, 0, wide.text)) ||
        !narrow(wide.text, base, sizeof base)) {
        snprintf(why, why_bytes, "cannot keep keys: this user has no AppData folder");
        return ENOENT;
    }
    /* A failure to make a folder shows when the file is made. */
    int used = snprintf(path, HOST_PATH_BYTES, "%s\\chicane", base);
    CreateDirectoryW(widen(path, &wide), NULL);
    used += snprintf(path + used, (size_t)(HOST_PATH_BYTES - used), "\\%s", folder);
    CreateDirectoryW(widen(path, &wide), NULL);
    snprintf(path + used, (size_t)(HOST_PATH_BYTES - used), "\\%s%s", names_device(name) ? "+" : "",
             name);
    return 0;
}

int host_files_beside(const char *path, host_file_visitor *visit, void *context)
{
    char text[HOST_PATH_BYTES];
    snprintf(text, sizeof text, "%s\\..\\*", path);
    wide_path wide;
    WIN32_FIND_DATAW entry;
    HANDLE search = FindFirstFileW(widen(text, &wide), &entry);
    if (search == INVALID_HANDLE_VALUE)
        return error_unless(false);
    do {
        if (narrow(entry.cFileName, text, sizeof text))
            visit(context, text);
    } while (FindNextFileW(search, &entry));
    return error_unless(FindClose(search));
}

int host_file_read(const char *path, void *data, size_t capacity, size_t *bytes)
{
    wide_path wide;
    HANDLE file = CreateFileW(widen(path, &wide), GENERIC_READ,
                              FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL,
                              OPEN_EXISTING, FILE_ATTRIBUTE_NORMAL, NULL);
    if (file == INVALID_HANDLE_VALUE)
        return error_unless(false);
    DWORD count = 0;
    int error = error_unless(ReadFile(file, data, (DWORD)capacity, &count, NULL));
    CloseHandle(file);
    *bytes = count;
    return error;
}

static int move(const char *path, const char *new_path, DWORD flags)
{
    wide_path from, to;
    return error_unless(
        MoveFileExW(widen(path, &from), widen(new_path, &to), flags | MOVEFILE_WRITE_THROUGH));
}

/* A new file inherits its folder's rights, and AppData is its user's alone. */
static int write_by_draft(const char *path, const void *data, size_t bytes, DWORD move_flags)
{
    char draft[HOST_PATH_BYTES + sizeof ".4294967295"];
    snprintf(draft, sizeof draft, "%s.%lu", path, GetCurrentThreadId());
    wide_path wide;
    HANDLE file = CreateFileW(widen(draft, &wide), GENERIC_WRITE, 0, NULL, CREATE_ALWAYS,
                              FILE_ATTRIBUTE_NORMAL, NULL);
    if (file == INVALID_HANDLE_VALUE)
        return error_unless(false);
    DWORD count;
    int error =
        error_unless(WriteFile(file, data, (DWORD)bytes, &count, NULL) && FlushFileBuffers(file));
    CloseHandle(file);
    if (!error)
        error = move(draft, path, move_flags);
    if (error)
        DeleteFileW(wide.text);
    return error;
}

int host_file_create(const char *path, const void *data, size_t bytes)
{
    return write_by_draft(path, data, bytes, 0);
}

int host_file_replace(const char *path, const void *data, size_t bytes)
{
    return write_by_draft(path, data, bytes, MOVEFILE_REPLACE_EXISTING);
}

int host_file_move(const char *path, const char *new_path)
{
    return move(path, new_path, 0);
}
