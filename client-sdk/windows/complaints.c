/* A Windows program with a window has no standard streams. This gives the game those of the console
 * that started it. Started by a click, it shows what it wrote to stderr in a box when it ends. */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <windows.h>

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

__attribute__((constructor)) static void connect_streams(void)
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
