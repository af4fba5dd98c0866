#include "client-sdk/pc/source.h"

#include "client-sdk/pc/memory.h"
#include <SDL.h>
#include <chicane/secure.h>
#include <errno.h>

#define FIRST_REPLAY_BYTES ((size_t)1 << 20)
#define MAX_REPLAY_BYTES ((size_t)256 << 20)

void source_close(source *self)
{
    chicane_udp_close(self->udp);
    free(self->memory);
    free(self->file);
    self->udp = NULL;
    self->practice = NULL;
    self->replay = NULL;
    self->race = NULL;
    self->memory = self->file = NULL;
}

/* The client would build the track itself, but would not keep the bytes that it came from. */
static chicane_track *take_course(void *context, const uint8_t *course, size_t course_bytes)
{
    source *self = context;
    chicane_track *track = NULL;
    if (chicane_track_init(self->memory, chicane_track_bytes(CHICANE_MAX_COURSE_M), course,
                           course_bytes, &track) != CHICANE_OK)
        return NULL;
    self->file = memcpy(memory_checked(realloc(self->file, course_bytes)), course, course_bytes);
    self->course_bytes = course_bytes;
    return track;
}

bool source_connect(source *self, const chicane_udp_config *config, char *why, size_t why_bytes)
{
    source_close(self);
    self->memory = memory_zeroed(chicane_track_bytes(CHICANE_MAX_COURSE_M));
    chicane_udp_config keeping = *config;
    keeping.client.track_source = take_course;
    keeping.client.track_context = self;
    self->udp = chicane_udp_open(&keeping, why, why_bytes);
    self->race = self->udp ? chicane_udp_race(self->udp) : NULL;
    return self->race;
}

bool source_practise(source *self, const chicane_practice_config *config, char *why,
                     size_t why_bytes)
{
    source_close(self);
    size_t bytes = chicane_practice_bytes(CHICANE_MAX_COURSE_M);
    self->memory = memory_zeroed(bytes);
    chicane_status status = chicane_practice_init(self->memory, bytes, config, &self->practice);
    if (status != CHICANE_OK) {
        SDL_snprintf(why, why_bytes, "cannot race on %s: %s", config->course.name,
                     chicane_status_text(status));
        source_close(self);
        return false;
    }
    self->race = chicane_practice_race(self->practice);
    return true;
}

/* Returns the cause of a failure. */
static const char *read_file(source *self, const char *path, size_t *bytes)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        return strerror(errno);
    /* The buffer grows with the file, because a browser commits all the memory that is asked
     * for. */
    size_t room = FIRST_REPLAY_BYTES / 2;
    do {
        room *= 2;
        uint8_t *larger = self->file = memory_checked(realloc(self->file, room));
        *bytes += fread(larger + *bytes, 1, room - *bytes, file);
    } while (*bytes == room && room < MAX_REPLAY_BYTES);
    const char *cause = ferror(file)                 ? strerror(errno)
                        : *bytes == MAX_REPLAY_BYTES ? "larger than 256 MB"
                                                     : NULL;
    fclose(file);
    return cause;
}

bool source_replay(source *self, const char *path, char *why, size_t why_bytes)
{
    source_close(self);
    size_t file_bytes = 0;
    char fault[CHICANE_TEXT_BYTES];
    const char *cause = read_file(self, path, &file_bytes);
    self->memory = memory_zeroed(chicane_replay_bytes());
    if (!cause && chicane_replay_init(self->memory, chicane_replay_bytes(), self->file, file_bytes,
                                      &self->replay, fault, sizeof fault) != CHICANE_OK)
        cause = fault;
    if (!cause && !chicane_recording_is_intact(self->file, file_bytes))
        cause = "it was changed after it was exported";
    if (cause) {
        SDL_snprintf(why, why_bytes, "cannot play %s: %s", path, cause);
        source_close(self);
        return false;
    }
    self->race = chicane_replay_race(self->replay);
    return true;
}

void source_update(source *self, uint32_t now_us, bool paused)
{
    if (self->udp)
        chicane_udp_update(self->udp);
    else if (self->practice && !paused)
        chicane_practice_update(self->practice, now_us);
    else if (self->replay)
        chicane_replay_update(self->replay, now_us);
}

chicane_client *source_client(const source *self)
{
    return self->udp ? chicane_udp_client(self->udp) : NULL;
}
