/* What the game needs before its main function, as a Windows program with a window. */
#include <fcntl.h>
#include <io.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

#include <shlobj.h>

#define SHOWN_BYTES 2048

static bool is_connected(DWORD stream)
{
    return GetFileType(GetStdHandle(stream)) != FILE_TYPE_UNKNOWN;
}

/* Wine's freopen refuses a stream that was never open. */
static bool connect_stream(FILE *stream, const wchar_t *path, int flags)
{
    int file = _wopen(path, _O_RDWR | flags);
    if (file >= 0)
        stream->_file = file;
    return file >= 0;
}

static void show_complaints(void)
{
    char text[SHOWN_BYTES] = "";
    wchar_t wide[SHOWN_BYTES];
    fflush(stderr);
    _lseek(stderr->_file, 0, SEEK_SET);
    if (_read(stderr->_file, text, sizeof text - 1) > 0 &&
        MultiByteToWideChar(CP_UTF8, 0, text, -1, wide, SHOWN_BYTES))
        MessageBoxW(NULL, wide, L"Chicane", MB_ICONWARNING);
}

/* Such a program has no standard streams, so it takes those of the console that started it. Started
 * by a click, it shows what it wrote to stderr in a box when it ends. */
static void connect_streams(void)
{
    bool has_output = is_connected(STD_OUTPUT_HANDLE), has_errors = is_connected(STD_ERROR_HANDLE);
    bool in_console = AttachConsole(ATTACH_PARENT_PROCESS);
    if (in_console && !has_output)
        connect_stream(stdout, L"CONOUT$", 0);
    if (in_console && !has_errors)
        connect_stream(stderr, L"CONOUT$", 0);
    wchar_t folder[MAX_PATH], path[MAX_PATH];
    if (!in_console && !has_errors && GetTempPathW(MAX_PATH, folder) &&
        GetTempFileNameW(folder, L"chi", 0, path) && connect_stream(stderr, path, _O_TEMPORARY))
        atexit(show_complaints);
}

/* A shortcut or a link starts it in a folder of the system's, where no key could be exported. */
static void leave_system_folder(void)
{
    wchar_t documents[MAX_PATH];
    if ((__argc == 1 || strcmp(__argv[1], "--") == 0) &&
        SUCCEEDED(SHGetFolderPathW(NULL, CSIDL_PERSONAL, NULL, 0, documents)))
        SetCurrentDirectoryW(documents);
}

__attribute__((constructor)) static void start(void)
{
    connect_streams();
    leave_system_folder();
    /* SDL would unload this at the end, while Wine's still runs a thread in it. */
    LoadLibraryExW(L"xinput1_4.dll", NULL, LOAD_LIBRARY_SEARCH_SYSTEM32);
}
