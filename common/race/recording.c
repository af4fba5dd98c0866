#include "common/race/recording.h"

#include "common/math/bits.h"
#include "common/race/field.h"
#include "common/timing/classify.h"
#include "common/wire/arena.h"

#include <string.h>

#define LAST_ENDING 3
#define LAST_STATE 2

typedef struct {
    uint32_t about, course, body;
} part_sizes;

static part_sizes sizes_in(const uint8_t *header)
{
    bit_reader reader =
        bits_reader(header + RECORDING_MAGIC_BYTES, RECORDING_HEADER_BYTES - RECORDING_MAGIC_BYTES);
    part_sizes sizes;
    sizes.about = bits_get(&reader, 32);
    sizes.course = bits_get(&reader, 32);
    sizes.body = bits_get(&reader, 32);
    return sizes;
}

static bool refuse(const char **why, const char *cause)
{
    *why = cause;
    return false;
}

size_t recording_size(const uint8_t *start, size_t start_bytes, const char **why)
{
    if (start_bytes < RECORDING_HEADER_BYTES ||
        memcmp(start, RECORDING_MAGIC, RECORDING_MAGIC_BYTES - 1) != 0)
        return refuse(why, "it is not a lap or a race exported from Chicane");
    if (memcmp(start, RECORDING_MAGIC, RECORDING_MAGIC_BYTES) != 0)
        return refuse(why, "it is in a format that this version of Chicane does not know");
    part_sizes sizes = sizes_in(start);
    if (sizes.about > RECORDING_MAX_ABOUT_BYTES || sizes.course > COURSE_MAX_WIRE_BYTES ||
        sizes.body > RECORDING_MAX_BODY_BYTES)
        return refuse(why, "it is damaged: a part is larger than any can be");
    return (size_t)RECORDING_HEADER_BYTES + sizes.about + sizes.course + sizes.body +
           RECORDING_KEY_BYTES + RECORDING_SIGNATURE_BYTES;
}

static bool is_text(const char *text, size_t max_bytes)
{
    size_t length = strlen(text);
    for (size_t i = 0; i < length; i++) {
        if ((uint8_t)text[i] < ' ' || text[i] == '\x7f')
            return false;
    }
    return length <= max_bytes;
}

static bool is_driver(const Chicane__Recording__Driver *driver)
{
    return driver && is_text(driver->name, RECORDING_MAX_NAME_BYTES) &&
           (driver->key.len == 0 || driver->key.len == RECORDING_KEY_BYTES);
}

static bool is_lap(const Chicane__Recording__Lap *lap)
{
    return lap && is_driver(lap->driver) && lap->driver->key.len > 0 &&
           lap->n_sector_ms == ROAD_SECTORS && lap->front_wing <= CAR_MAX_WING &&
           lap->rear_wing <= CAR_MAX_WING;
}

static bool is_race(const Chicane__Recording__Race *race)
{
    if (!race || !is_text(race->room, RECORDING_MAX_LABEL_BYTES) || race->ending == 0 ||
        race->ending > LAST_ENDING || race->edition > CLASSIFY_EDITION || race->state > LAST_STATE)
        return false;
    uint32_t slots = 0;
    for (size_t i = 0; i < race->n_entrants; i++) {
        const Chicane__Recording__Entrant *entrant = race->entrants[i];
        uint32_t slot = entrant->grid - 1;
        if (!is_driver(entrant->driver) || slot >= FIELD_SEATS || (slots >> slot & 1) ||
            entrant->status > CLASSIFY_DISQUALIFIED || entrant->total_us > INT64_MAX / 2 ||
            entrant->road_us > INT64_MAX / 2 ||
            (entrant->result && entrant->result->status > CLASSIFY_DISQUALIFIED) ||
            entrant->n_void_laps > RECORDING_MAX_VOID_LAPS)
            return false;
        slots |= 1U << slot;
    }
    return slots != 0;
}

static bool is_description(const Chicane__Recording *about)
{
    if (!about || !is_text(about->track, RECORDING_MAX_LABEL_BYTES) || about->unix_ms < 0)
        return false;
    if (about->subject_case == CHICANE__RECORDING__SUBJECT_LAP)
        return is_lap(about->lap);
    return about->subject_case == CHICANE__RECORDING__SUBJECT_RACE && is_race(about->race);
}

bool recording_open(recording *out, const uint8_t *file, size_t file_bytes, const char **why)
{
    size_t expected_bytes = recording_size(file, file_bytes, why);
    if (expected_bytes == 0)
        return false;
    if (file_bytes != expected_bytes)
        return refuse(why, file_bytes < expected_bytes ? "it is cut short"
                                                       : "it is damaged: it goes on past its end");
    part_sizes sizes = sizes_in(file);
    const uint8_t *about = file + RECORDING_HEADER_BYTES;
    arena memory;
    out->about = chicane__recording__unpack(arena_start(&memory, out->memory, sizeof out->memory),
                                            sizes.about, about);
    if (!is_description(out->about))
        return refuse(why, "it is damaged: its description makes no sense");
    if (out->about->model != MODEL_VERSION)
        return refuse(why, "it was driven with another version of the driving model");
    if (!course_decode(&out->course, about + sizes.about, sizes.course, why))
        return refuse(why, "it is damaged: its course cannot be built");
    out->body = about + sizes.about + sizes.course;
    out->body_bytes = sizes.body;
    out->origin = out->body + sizes.body;
    out->signature = out->origin + RECORDING_KEY_BYTES;
    return true;
}
