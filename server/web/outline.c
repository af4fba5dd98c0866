#include "server/web/outline.h"

#include <math.h>
#include <sodium.h>
#include <stdlib.h>
#include <string.h>

enum { POINTS = 360, KEPT_OUTLINES = 64, POINT_TEXT_SIZE = 24 };

typedef struct {
    double x, y;
} spot;

static spot spot_at(const track_road *road, uint32_t point)
{
    road_point at = road_point_at(road, (int32_t)((int64_t)road->length_m_q16 * point / POINTS), 0);
    return (spot){at.x_m_q16 / 65536.0, at.z_m_q16 / -65536.0};
}

static json_t *points_text(const spot *spots, uint32_t first, uint32_t last)
{
    char text[(POINTS + 1) * POINT_TEXT_SIZE], *end = text;
    for (uint32_t point = first; point <= last; point++)
        end += snprintf(end, POINT_TEXT_SIZE, "%.1f,%.1f ", spots[point].x, spots[point].y);
    return json_stringn(text, (size_t)(end - text));
}

/* Returns the margin to leave round them. */
static double trace_spots(const track_road *road, spot spots[POINTS + 1], spot *low, spot *high)
{
    *low = (spot){INFINITY, INFINITY};
    *high = (spot){-INFINITY, -INFINITY};
    for (uint32_t point = 0; point <= POINTS; point++) {
        spot at = spots[point] = spot_at(road, point);
        *low = (spot){fmin(low->x, at.x), fmin(low->y, at.y)};
        *high = (spot){fmax(high->x, at.x), fmax(high->y, at.y)};
    }
    return fmax(high->x - low->x, high->y - low->y) / 20;
}

json_t *outline_beside(const track_road *road, double share, bool on_right)
{
    spot spots[POINTS + 1], low, high;
    double away_m = trace_spots(road, spots, &low, &high);
    const road_sample *at = &road->samples[(uint32_t)(share * road->sample_count)];
    double right_m = (on_right ? away_m : -away_m) / 16384;
    return json_sprintf("translate(%.1f %.1f) scale(%.2f)",
                        at->x_m_q16 / 65536.0 + at->forward_z_q14 * right_m,
                        at->z_m_q16 / -65536.0 + at->forward_x_q14 * right_m, away_m / 10);
}

json_t *outline_in_parts(const track_road *road, const char *const classes[], uint32_t part_count)
{
    spot spots[POINTS + 1], low, high;
    double margin_m = trace_spots(road, spots, &low, &high);
    json_t *parts = json_array();
    for (uint32_t part = 0; part < part_count; part++)
        json_array_append_new(parts, json_pack("{ss so}", "class", classes[part], "points",
                                               points_text(spots, POINTS * part / part_count,
                                                           POINTS * (part + 1) / part_count)));
    return json_pack("{so so so}", "parts", parts, "view_box",
                     json_sprintf("%.0f %.0f %.0f %.0f", low.x - margin_m, low.y - margin_m,
                                  high.x - low.x + 2 * margin_m, high.y - low.y + 2 * margin_m),
                     "start",
                     json_sprintf("translate(%.1f %.1f) rotate(%.0f) scale(%.1f)", spots[0].x,
                                  spots[0].y, road->samples[0].heading * 360.0 / 65536, margin_m));
}

const track_road *outline_road(web_visit *visit, auditor *audit, const char *course_hex,
                               store_course *stored)
{
    uint8_t digest[RECORD_DIGEST_BYTES];
    store *db = visit_store(visit);
    if (!db || strlen(course_hex) != 2 * sizeof digest ||
        sodium_hex2bin(digest, sizeof digest, course_hex, 2 * sizeof digest, NULL, NULL, NULL))
        return NULL;
    store_result found = store_course_by_digest(db, digest, stored);
    if (found == STORE_FAILED)
        visit_fail_store(visit);
    if (found != STORE_FOUND)
        return NULL;
    const track_road *road = audit_road_of(audit, digest, stored->bytes, stored->byte_count);
    free(stored->bytes);
    stored->bytes = NULL;
    return road;
}

json_t *outline_of_course(web_visit *visit, const char *course_hex)
{
    static const char *const sectors[ROAD_SECTORS] = {"s1", "s2", "s3"};
    json_t *kept = visit->site->outlines;
    if (!course_hex || json_object_get(kept, course_hex))
        return json_incref(json_object_get(kept, course_hex));
    auditor audit = {0};
    store_course stored;
    const track_road *road = outline_road(visit, &audit, course_hex, &stored);
    json_t *outline = road ? outline_in_parts(road, sectors, ROAD_SECTORS) : NULL;
    audit_close(&audit);
    if (!outline)
        return NULL;
    json_object_set_new(outline, "length_m", json_integer(stored.length_m));
    if (json_object_size(kept) == KEPT_OUTLINES)
        json_object_del(kept, json_object_iter_key(json_object_iter(kept)));
    json_object_set(kept, course_hex, outline);
    return outline;
}
