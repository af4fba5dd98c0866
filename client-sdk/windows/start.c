/* What the game needs before its main function, as a Windows program with a window. */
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

static void show_complaints(void)
{
    char text[SHOWN_BYTES] = "";
    wchar_t wide[SHOWN_BYTES];
    rewind(stderr);
    if (fread(text, 1, sizeof text - 1, stderr) > 0 &&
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
        freopen("CONOUT$", "w", stdout);
    if (in_console && !has_errors)
        freopen("CONOUT$", "w", stderr);
    wchar_t folder[MAX_PATH], path[MAX_PATH];
    /* The D deletes the file when it is closed. */
    if (!in_console && !has_errors && GetTempPathW(MAX_PATH, folder) &&
        GetTempFileNameW(folder, L"chi", 0, path) && _wfreopen(path, L"w+bD", stderr))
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
}
