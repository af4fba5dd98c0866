/* What the track targets ask of any input: a refusal with a cause, or a road that can be followed.
 */
#ifndef TESTS_FUZZ_TRACKS_H
#define TESTS_FUZZ_TRACKS_H

#include "server/import/formats/formats.h"
#include "tests/support/courses.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static inline void require(bool holds)
{
    if (!holds)
        abort();
}

/* Beyond each barrier in turn, a point must meet it and be pushed back between the two. */
static inline void walk_the_road(const uint8_t *wire, size_t wire_bytes)
{
    test_course *made = test_course_from_wire(wire, wire_bytes);
    const track_road *road = &made->road;
    for (uint32_t cell = 0; cell < road->sample_count; cell++) {
        road_place place = road_place_at(road, (int32_t)cell * road->spacing_m_q16 + 40000, 0);
        const road_side side = cell % 2 ? ROAD_LEFT : ROAD_RIGHT;
        require(road_edge_m_q16(road, &place, side) > 0);
        place.offset_m_q16 = (road_barrier_m_q16(road, &place, side) + 8192) * (cell % 2 ? -1 : 1);
        road_point point = road_point_of(road, &place);
        road_wall wall;
        require(road_hits_wall(road, &place, 32768, &wall));
        place = road_follow(road, cell, point.x_m_q16 + wall.push_x_m_q16,
                            point.z_m_q16 + wall.push_z_m_q16);
        require(!road_hits_wall(road, &place, 0, &wall));
    }
    test_course_free(made);
}

typedef bool format_reader(import_source *, const char *, size_t, const complaint *);

static inline int fuzz_format(format_reader *read, const uint8_t *data, size_t size)
{
    static import_track track;
    char why[256] = "";
    import_report report;
    import_source *source = source_create("fuzz", NULL);
    if (read(source, (const char *)data, size, &(complaint){source, why, sizeof why})) {
        import_source_digest(source, track.digest);
        if (import_fit_and_report(source, &track, &report, why, sizeof why))
            walk_the_road(track.wire, track.wire_bytes);
        else
            require(why[0]);
    } else {
        require(why[0]);
    }
    import_source_free(source);
    return 0;
}

#endif
