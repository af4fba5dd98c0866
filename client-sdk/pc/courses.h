/* The courses that can be raced offline: the built-in ones, then those that the game has kept from
 * servers and files. Each has a personal best. */
#ifndef CLIENT_SDK_PC_COURSES_H
#define CLIENT_SDK_PC_COURSES_H

#include <chicane/track.h>

#define COURSES_MAX 200

typedef struct {
    chicane_course course;
    chicane_scenery scenery;
    uint32_t best_ms; /* Of clean laps; 0 for none. */
    int slot;         /* The number in its file's name; 0 if it is built in. */
    uint8_t *file;    /* What a kept course points into. */
} known_course;

typedef struct {
    known_course known[COURSES_MAX];
    int count;
} course_list;

void courses_load(course_list *self);
void courses_release(course_list *self);
/* Returns the course's index, having added it if it is new, or -1 if it is no course. In a full
 * list it takes the last place. If it cannot be stored, that is reported, and it lasts for this
 * run. */
int courses_keep(course_list *self, const chicane_course *course, chicane_scenery scenery);
/* The newest of that name, in any letter case; -1 if there is none. */
int courses_named(const course_list *self, const char *name);
/* Its name, with a number after it if an earlier course has the same. */
void courses_label(const course_list *self, int index, char label[CHICANE_TITLE_BYTES]);
/* Returns whether the lap is a personal best, which is then stored. */
bool courses_note_lap(course_list *self, int index, uint32_t lap_ms);

#endif
