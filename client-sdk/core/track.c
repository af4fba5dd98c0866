#include "client-sdk/core/track.h"

#include "client-sdk/core/memory.h"
#include "common/math/angle.h"
#include "common/math/random.h"
#include "common/pilot/pilot.h"
#include "common/track/course_file.h"

_Static_assert(CHICANE_MAX_COURSE_M == COURSE_MAX_LENGTH_M, "the limits agree");
_Static_assert(CHICANE_SECTORS == ROAD_SECTORS, "the limits agree");
_Static_assert(CHICANE_MAX_COURSE_FILE_BYTES == COURSE_FILE_MAX_BYTES, "the limits agree");
_Static_assert(CHICANE_SCENERY_CITY == (int)SCENERY_CITY &&
                   CHICANE_SCENERY_DESERT == (int)SCENERY_DESERT,
               "the sceneries agree");

#define SAMPLE_SPACING_M 2

static size_t bytes_for_samples(size_t samples)
{
    return memory_rounded(sizeof(chicane_track)) + memory_rounded(samples * sizeof(road_sample)) +
           memory_rounded(samples * sizeof(line_node));
}

size_t chicane_track_bytes(uint32_t max_course_m)
{
    uint32_t samples = (max_course_m ? max_course_m : CHICANE_MAX_COURSE_M) / SAMPLE_SPACING_M;
    return bytes_for_samples((samples < ROAD_MAX_SAMPLES ? samples : ROAD_MAX_SAMPLES) + 1);
}

chicane_status chicane_track_init(void *memory, size_t memory_bytes, const uint8_t *course_wire,
                                  size_t course_bytes, chicane_track **track)
{
    course source;
    const char *why;
    if (!course_wire || !course_decode(&source, course_wire, course_bytes, &why))
        return CHICANE_ERR_MALFORMED;
    size_t sample_bytes = road_bytes(&source);
    if (!memory_suits(memory, memory_bytes, bytes_for_samples(sample_bytes / sizeof(road_sample))))
        return CHICANE_ERR_MEMORY;

    uint8_t *next = memory;
    chicane_track *self = memory_take(&next, sizeof *self);
    *self = (chicane_track){0};
    road_build(&self->road, &source, memory_take(&next, sample_bytes), sample_bytes);
    self->line_memory = next;
    for (size_t i = 0; i < course_bytes; i++)
        self->id = random_mix(self->id + course_wire[i] + 1);
    *track = self;
    return CHICANE_OK;
}

const track_road *road_of_track(const chicane_track *track)
{
    return &track->road;
}

const pilot_line *track_line(chicane_track *track)
{
    if (!track->has_line)
        pilot_line_build(&track->line, &track->road, track->line_memory,
                         pilot_line_bytes(&track->road));
    track->has_line = true;
    return &track->line;
}

uint32_t track_pilot_lap_ms(chicane_track *track)
{
    lap_result lap;
    if (!track->has_pilot_lap && pilot_flying_lap(track_line(track), &lap))
        track->pilot_lap_ms = lap.lap_ms;
    track->has_pilot_lap = true;
    return track->pilot_lap_ms;
}

int32_t chicane_track_length_m_q16(const chicane_track *track)
{
    return track->road.length_m_q16;
}

chicane_road_section chicane_track_section(const chicane_track *track, int32_t along_m_q16)
{
    const track_road *road = &track->road;
    road_place place = road_place_at(road, along_m_q16, 0);
    road_point centre = road_point_of(road, &place);
    return (chicane_road_section){
        .centre_m_q16 = {centre.x_m_q16, centre.y_m_q16, centre.z_m_q16},
        .yaw = centre.heading,
        .pitch = (int16_t)angle_of(road_slope_q14(road, &place), 1 << 14),
        .curvature_per_m_q16 = road->samples[place.sample].curvature_per_m_q16,
        .left_m_q16 = road_edge_m_q16(road, &place, ROAD_LEFT),
        .right_m_q16 = road_edge_m_q16(road, &place, ROAD_RIGHT),
        .left_barrier_m_q16 = road_barrier_m_q16(road, &place, ROAD_LEFT),
        .right_barrier_m_q16 = road_barrier_m_q16(road, &place, ROAD_RIGHT),
    };
}

int32_t chicane_track_sector_m_q16(const chicane_track *track, unsigned sector)
{
    return sector == 0 || sector >= ROAD_SECTORS ? 0 : track->road.sector_end_m_q16[sector - 1];
}

uint32_t chicane_track_id(const chicane_track *track)
{
    return track->id;
}

chicane_status chicane_course_read(const uint8_t *file, size_t file_bytes, chicane_course *out,
                                   chicane_scenery *scenery)
{
    course_file parts;
    if (!file || !course_file_read(&parts, file, file_bytes))
        return CHICANE_ERR_MALFORMED;
    *out = (chicane_course){parts.name, parts.wire, parts.wire_bytes};
    *scenery = (chicane_scenery)parts.scenery;
    return CHICANE_OK;
}

size_t chicane_course_write(const chicane_course *given, chicane_scenery scenery, uint8_t *file,
                            size_t room_bytes)
{
    const course_file parts = {given->name ? given->name : "", scenery_of(scenery), given->bytes,
                               given->byte_count};
    return course_file_write(&parts, file, room_bytes);
}
