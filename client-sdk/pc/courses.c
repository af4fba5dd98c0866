#include "client-sdk/pc/courses.h"

#include "client-sdk/pc/memory.h"
#include "host/files.h"
#include <SDL.h>

typedef struct {
    char text[32];
} file_name;

/* Files go by number, since a course's name is a stranger's text and two courses may share it. */
static file_name file_of_slot(int slot)
{
    file_name name;
    SDL_snprintf(name.text, sizeof name.text, "%d.course", slot);
    return name;
}

/* A best lap's file is named after the course's bytes, so it holds whatever a server calls the
 * track. */
static file_name file_of_best(const chicane_course *course)
{
    file_name name;
    SDL_snprintf(name.text, sizeof name.text, "%08x.best",
                 (unsigned)SDL_crc32(0, course->bytes, course->byte_count));
    return name;
}

static int path_of(file_name name, char path[HOST_PATH_BYTES])
{
    char why[CHICANE_TEXT_BYTES];
    return host_data_path("courses", name.text, path, why, sizeof why);
}

/* Returns 0 if there is no such file. */
static size_t fetch(file_name name, void *bytes, size_t room_bytes)
{
    char path[HOST_PATH_BYTES];
    size_t count = 0;
    return path_of(name, path) || host_file_read(path, bytes, room_bytes, &count) ? 0 : count;
}

static uint32_t stored_best_ms(const chicane_course *course)
{
    char text[16] = "";
    fetch(file_of_best(course), text, sizeof text - 1);
    return (uint32_t)SDL_max(SDL_strtol(text, NULL, 10), 0);
}

static void store(file_name name, const void *bytes, size_t byte_count)
{
    char path[HOST_PATH_BYTES];
    int error = path_of(name, path);
    if (error || (error = host_file_replace(path, bytes, byte_count)))
        fprintf(stderr, "chicane: cannot save courses/%s: %s\n", name.text, host_error_text(error));
}

static bool append(course_list *self, const uint8_t *file, size_t file_bytes, int slot)
{
    known_course *next = &self->known[self->count];
    uint8_t *copy = memcpy(memory_zeroed(file_bytes + 1), file, file_bytes);
    if (chicane_course_read(copy, file_bytes, &next->course, &next->scenery) != CHICANE_OK) {
        free(copy);
        return false;
    }
    next->best_ms = stored_best_ms(&next->course);
    next->slot = slot;
    next->file = copy;
    self->count++;
    return true;
}

static bool has_slot(const course_list *self, int slot)
{
    for (int i = 0; i < self->count; i++) {
        if (self->known[i].slot == slot)
            return true;
    }
    return false;
}

/* Takes in the files that the list lacks, which another copy of the game may have just written. */
static void read_slots(course_list *self)
{
    uint8_t *file = memory_zeroed(CHICANE_MAX_COURSE_FILE_BYTES);
    for (int slot = 1; slot <= COURSES_MAX && self->count < COURSES_MAX; slot++) {
        size_t file_bytes = has_slot(self, slot)
                                ? 0
                                : fetch(file_of_slot(slot), file, CHICANE_MAX_COURSE_FILE_BYTES);
        if (file_bytes && !append(self, file, file_bytes, slot))
            fprintf(stderr, "chicane: courses/%s is damaged: ignored\n", file_of_slot(slot).text);
    }
    free(file);
}

void courses_load(course_list *self)
{
    self->count = 0;
    for (chicane_course course; chicane_builtin_course((unsigned)self->count, &course);)
        self->known[self->count++] =
            (known_course){.course = course, .best_ms = stored_best_ms(&course)};
    read_slots(self);
}

void courses_release(course_list *self)
{
    while (self->count > 0)
        free(self->known[--self->count].file);
}

static int index_of(const course_list *self, const chicane_course *course, chicane_scenery scenery)
{
    for (int i = 0; i < self->count; i++) {
        const chicane_course *known = &self->known[i].course;
        if (known->byte_count == course->byte_count && self->known[i].scenery == scenery &&
            strcmp(known->name, course->name) == 0 &&
            memcmp(known->bytes, course->bytes, course->byte_count) == 0)
            return i;
    }
    return -1;
}

int courses_keep(course_list *self, const chicane_course *course, chicane_scenery scenery)
{
    char name[CHICANE_NAME_BYTES];
    SDL_utf8strlcpy(name, course->name[0] ? course->name : "unnamed", sizeof name);
    chicane_course named = {name, course->bytes, course->byte_count};
    if (index_of(self, &named, scenery) < 0)
        read_slots(self);
    int index = index_of(self, &named, scenery);
    if (index >= 0)
        return index;

    if (self->count == COURSES_MAX)
        free(self->known[--self->count].file);
    int slot = 1;
    while (has_slot(self, slot))
        slot++;
    uint8_t *file = memory_zeroed(CHICANE_MAX_COURSE_FILE_BYTES);
    size_t file_bytes = chicane_course_write(&named, scenery, file, CHICANE_MAX_COURSE_FILE_BYTES);
    if (append(self, file, file_bytes, slot)) {
        store(file_of_slot(slot), file, file_bytes);
        index = self->count - 1;
    }
    free(file);
    return index;
}

int courses_named(const course_list *self, const char *name)
{
    int index = self->count - 1;
    while (index >= 0 && SDL_strcasecmp(self->known[index].course.name, name) != 0)
        index--;
    return index;
}

void courses_label(const course_list *self, int index, char label[CHICANE_TITLE_BYTES])
{
    const char *name = self->known[index].course.name;
    int namesakes = 0;
    for (int i = 0; i < index; i++)
        namesakes += SDL_strcasecmp(self->known[i].course.name, name) == 0;
    SDL_snprintf(label, CHICANE_TITLE_BYTES, namesakes ? "%s (%d)" : "%s", name, namesakes + 1);
}

bool courses_note_lap(course_list *self, int index, uint32_t lap_ms)
{
    known_course *known = &self->known[index];
    uint32_t stored_ms = stored_best_ms(&known->course);
    if (stored_ms && (!known->best_ms || stored_ms < known->best_ms))
        known->best_ms = stored_ms;
    if (known->best_ms && known->best_ms <= lap_ms)
        return false;
    known->best_ms = lap_ms;
    char text[16];
    store(file_of_best(&known->course), text,
          (size_t)SDL_snprintf(text, sizeof text, "%u\n", (unsigned)lap_ms));
    return true;
}
