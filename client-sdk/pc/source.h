/* Where the race on the screen comes from. */
#ifndef CLIENT_SDK_PC_SOURCE_H
#define CLIENT_SDK_PC_SOURCE_H

#include <chicane/practice.h>
#include <chicane/replay.h>
#include <chicane/udp.h>

/* Zeroed, it is closed; while open it must not move. At most one of the first three is set. */
typedef struct {
    chicane_udp *udp;
    chicane_practice *practice;
    chicane_replay *replay;
    chicane_race *race;
    void *memory, *file;
    size_t course_bytes; /* A server's latest course is in `file`, and its track in `memory`. */
} source;

/* Each closes what was open. On failure the source is closed, with the cause in `why`. */
bool source_connect(source *self, const chicane_udp_config *config, char *why, size_t why_bytes);
bool source_practise(source *self, const chicane_practice_config *config, char *why,
                     size_t why_bytes);
bool source_replay(source *self, const char *path, char *why, size_t why_bytes);
void source_close(source *self);

/* Only a server's race goes on while `paused`. */
void source_update(source *self, uint32_t now_us, bool paused);
/* NULL unless the source is a server. */
chicane_client *source_client(const source *self);

#endif
