/* A track as a bare line of a few kilobytes, for a page to colour and to put cars on. Its units are
 * the world's metres, with north up. map.h draws the full map. */
#ifndef SERVER_WEB_OUTLINE_H
#define SERVER_WEB_OUTLINE_H

#include "server/proofs/audit.h"
#include "server/web/visit.h"

/* For templates/outline.html. The lap is cut into equal parts, each with a CSS class. */
json_t *outline_in_parts(const track_road *road, const char *const classes[], uint32_t part_count);

/* An SVG transform that puts a label beside the road, at a share of the lap. A label's unit is
 * about a tenth of its distance from the road. */
json_t *outline_beside(const track_road *road, double share, bool on_right);

/* In sectors, by the course's digest in hexadecimal. NULL if there is no such course. */
json_t *outline_of_course(web_visit *visit, const char *course_hex);

/* The road belongs to `audit`, and the course has lost its bytes. NULL if there is none. */
const track_road *outline_road(web_visit *visit, auditor *audit, const char *course_hex,
                               store_course *stored);

#endif
