#include "client-sdk/pc/course_finder.h"

#include "client-sdk/pc/memory.h"
#include <SDL.h>

#if !defined(_WIN32) && !defined(__EMSCRIPTEN__)
#define HAS_CHICANECTL
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>
#endif

#define PATH_BYTES 4096

enum { NOT_A_COURSE = -1, NO_FILE = -2, NO_IMPORTER = -3 };

static int take_course_file(course_list *courses, const char *path)
{
    SDL_RWops *opened = SDL_RWFromFile(path, "rb");
    if (!opened)
        return NO_FILE;
    uint8_t *file = memory_zeroed(CHICANE_MAX_COURSE_FILE_BYTES + 1);
    size_t file_bytes = SDL_RWread(opened, file, 1, CHICANE_MAX_COURSE_FILE_BYTES + 1);
    SDL_RWclose(opened);
    chicane_course course;
    chicane_scenery scenery;
    int index = chicane_course_read(file, file_bytes, &course, &scenery) == CHICANE_OK
                    ? courses_keep(courses, &course, scenery)
                    : NOT_A_COURSE;
    free(file);
    return index;
}

#ifdef HAS_CHICANECTL
/* Runs `chicanectl track export`, and prefers the chicanectl that is installed beside the game. Its
 * complaints go to standard error. */
static bool run_export(const char *track_path, const char *course_path)
{
    char beside[PATH_BYTES], *folder = SDL_GetBasePath();
    SDL_snprintf(beside, sizeof beside, "%schicanectl", folder ? folder : "");
    SDL_free(folder);
    const char *words[] = {"chicanectl", "track", "export",   "--output",
                           course_path,  "--",    track_path, NULL};
    posix_spawn_file_actions_t quiet;
    posix_spawn_file_actions_init(&quiet);
    posix_spawn_file_actions_addopen(&quiet, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    pid_t child;
    bool ran = posix_spawnp(&child, access(beside, X_OK) == 0 ? beside : words[0], &quiet, NULL,
                            (char *const *)words, environ) == 0;
    posix_spawn_file_actions_destroy(&quiet);
    return ran && waitpid(child, NULL, 0) == child;
}

static int import_track_file(course_list *courses, const char *path)
{
    char folder[] = "/tmp/chicane-XXXXXX", exported[sizeof folder + sizeof "/new.course"];
    if (!mkdtemp(folder))
        return NO_IMPORTER;
    SDL_snprintf(exported, sizeof exported, "%s/new.course", folder);
    int index = run_export(path, exported) ? take_course_file(courses, exported) : NO_IMPORTER;
    unlink(exported);
    rmdir(folder);
    return index == NO_FILE ? NOT_A_COURSE : index;
}
#else
static int import_track_file(course_list *courses, const char *path)
{
    (void)courses;
    (void)path;
    return NO_IMPORTER;
}
#endif

/* Finds a course for a track file that cannot be imported here. That is a .course file beside it,
 * or else a course raced online under the file's name. */
static int stand_in_for(course_list *courses, const char *path, const char *ending)
{
    char stem[PATH_BYTES];
    int stem_length = (int)(ending - path);
    SDL_snprintf(stem, sizeof stem, "%.*s.course", stem_length, path);
    int index = take_course_file(courses, stem);
    if (index >= 0)
        return index;
    const char *name = ending;
    while (name > path && name[-1] != '/' && name[-1] != '\\')
        name--;
    SDL_snprintf(stem, sizeof stem, "%.*s", (int)(ending - name), name);
    return courses_named(courses, stem);
}

static void say_what_is_known(const course_list *courses, const char *wanted, char *why,
                              size_t why_bytes)
{
    SDL_snprintf(why, why_bytes,
                 "no file or circuit is called '%s'. Give a track or course file, or race there "
                 "online once. The built-in circuits are",
                 wanted);
    for (int i = 0; i < courses->count; i++) {
        bool first_kept = courses->known[i].slot && !courses->known[i - 1].slot;
        SDL_strlcat(why, first_kept ? "; you also have " : i ? ", " : " ", why_bytes);
        SDL_strlcat(why, courses->known[i].course.name, why_bytes);
    }
}

int course_find(course_list *courses, const char *wanted, char *why, size_t why_bytes)
{
    int index = courses_named(courses, wanted);
    if (index < 0)
        index = take_course_file(courses, wanted);
    const char *ending = strrchr(wanted, '.');
    if (index == NOT_A_COURSE && ending && SDL_strcasecmp(ending, ".course") == 0) {
        SDL_snprintf(why, why_bytes, "%s is damaged, or is not a course file: export it again",
                     wanted);
        return -1;
    }
    if (index == NOT_A_COURSE)
        index = import_track_file(courses, wanted);
    int stand_in = ending && (index == NO_FILE || index == NO_IMPORTER)
                       ? stand_in_for(courses, wanted, ending)
                       : -1;
    if (index >= 0 || stand_in >= 0)
        return SDL_max(index, stand_in);

    if (index == NO_FILE)
        say_what_is_known(courses, wanted, why, why_bytes);
    else if (index == NOT_A_COURSE)
        SDL_snprintf(why, why_bytes, "chicanectl cannot make a course of %s", wanted);
    else
        SDL_snprintf(why, why_bytes,
                     "reading %s needs chicanectl, which is not installed here. Race on that "
                     "circuit online once, or ask its admin for the .course file that 'chicanectl "
                     "track export' writes, and give that to --track",
                     wanted);
    return -1;
}
