/* A track: the geometry of one course. Get the current one from chicane_race_track. */
#ifndef CHICANE_TRACK_H
#define CHICANE_TRACK_H

#include <chicane/types.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct chicane_track chicane_track;

/* A cross-section of the road. */
typedef struct {
    chicane_vec3 centre_m_q16;
    uint16_t yaw;                    /* The direction of travel. */
    int16_t pitch;                   /* Positive uphill. */
    int32_t curvature_per_m_q16;     /* 1 / radius, positive in a right-hand bend. */
    int32_t left_m_q16, right_m_q16; /* From the centre to the tarmac's edges. */
    int32_t left_barrier_m_q16, right_barrier_m_q16; /* From the centre to the barriers. */
} chicane_road_section;

int32_t chicane_track_length_m_q16(const chicane_track *track);
/* The road at a distance from the start line. Any distance will do: it wraps round the lap. */
chicane_road_section chicane_track_section(const chicane_track *track, int32_t along_m_q16);
/* Where sector 0, 1 or 2 begins. */
int32_t chicane_track_sector_m_q16(const chicane_track *track, unsigned sector);
/* Equal for equal courses, so it tells when to rebuild whatever you made from the road. */
uint32_t chicane_track_id(const chicane_track *track);

/* A course as servers send it. */
typedef struct {
    const char *name;
    const uint8_t *bytes;
    size_t byte_count;
} chicane_course;

/* The tracks built into the library, from 0. Returns false past the last. */
bool chicane_builtin_course(unsigned index, chicane_course *course);

/* What stands round a track. It changes only the picture. */
typedef enum {
    CHICANE_SCENERY_COUNTRY,
    CHICANE_SCENERY_CITY,
    CHICANE_SCENERY_DESERT
} chicane_scenery;

/* Course files, as `chicanectl track export` writes them: a course, its name and its scenery. */
#define CHICANE_MAX_COURSE_FILE_BYTES 32832
/* Takes bytes from anywhere; CHICANE_ERR_MALFORMED unless they are a whole course file. The course
 * points into `file`. Its name is whatever the file says, so do not use it as a path. */
chicane_status chicane_course_read(const uint8_t *file, size_t file_bytes, chicane_course *course,
                                   chicane_scenery *scenery);
/* Returns the size written, or 0 if the name is over 32 bytes or there is too little room. */
size_t chicane_course_write(const chicane_course *course, chicane_scenery scenery, uint8_t *file,
                            size_t room_bytes);

/* Clients, practice and replays build their own track. Build one yourself to preview a course, or
 * to share it between clients (see chicane_client_config). The course's bytes are not kept. */
size_t chicane_track_bytes(uint32_t max_course_m);
chicane_status chicane_track_init(void *memory, size_t memory_bytes, const uint8_t *course,
                                  size_t course_bytes, chicane_track **track);

#ifdef __cplusplus
}
#endif

#endif
