#include "client-sdk/scene/gauges.h"
#include "client-sdk/scene/messages.h"
#include "client-sdk/scene/phrase.h"
#include "client-sdk/scene/standings.h"
#include "common/math/angle.h"
#include "common/math/fixed.h"

#define MARGIN 10
#define LABEL_WIDTH 72
/* The engine is past its best well before its limit, so the bar is red where a change is due. */
#define FULL_BAR_RPM (CHICANE_MAX_RPM * 3 / 4)

typedef struct {
    chicane_canvas *canvas;
    chicane_race *race;
    int car;
    bool roomy; /* Larger than a console's picture. */
    bool has_dials;
    chicane_dials dials;
    chicane_session session;
    const chicane_standing *standing;
} hud_pass;

static void draw_position(const hud_pass *pass)
{
    chicane_canvas *canvas = pass->canvas;
    static const char kinds[][11] = {[CHICANE_PRACTICE] = "PRACTICE",
                                     [CHICANE_QUALIFYING] = "QUALIFYING",
                                     [CHICANE_RACE] = "RACE"};
    const chicane_session *session = &pass->session;
    int width = pass->roomy ? 112 : 66;
    char text[32];
    chicane_canvas_box(canvas, MARGIN, MARGIN, width, pass->roomy ? 29 : 31, CHICANE_PANEL);
    chicane_canvas_box(canvas, MARGIN, MARGIN - 2, width, 2, CHICANE_RED);
    if (pass->standing) {
        int size = pass->roomy ? 3 : 2, x = MARGIN + 4;
        phrase out = phrase_in(text, sizeof text);
        phrase_number(&out, pass->standing->position);
        x += chicane_canvas_text(canvas, x, MARGIN + 4, size, CHICANE_LEFT, CHICANE_YELLOW, text);
        out = phrase_in(text, sizeof text);
        phrase_text(&out, "/");
        phrase_number(&out, chicane_race_standing_count(pass->race));
        chicane_canvas_text(canvas, x + 2, MARGIN - 3 + 7 * size, 1, CHICANE_LEFT, CHICANE_WHITE,
                            text);
    }

    int right = MARGIN + width - 4;
    if (pass->roomy)
        chicane_canvas_text(canvas, right, MARGIN + 4, 1, CHICANE_RIGHT, CHICANE_GREY,
                            kinds[session->kind]);
    phrase out = phrase_in(text, sizeof text);
    uint32_t lap = pass->standing ? pass->standing->laps + 1U : 1;
    if (session->laps || session->remaining_ms < 0) {
        phrase_text(&out, "LAP ");
        phrase_number(&out, session->laps && lap > session->laps ? session->laps : lap);
    } else {
        phrase_countdown(&out, (uint32_t)session->remaining_ms);
    }
    if (session->laps) {
        phrase_text(&out, "/");
        phrase_number(&out, session->laps);
    }
    chicane_canvas_text(canvas, right, MARGIN + (pass->roomy ? 18 : 21), 1, CHICANE_RIGHT,
                        CHICANE_WHITE, text);
}

static void draw_time_row(const hud_pass *pass, int x, int right, int y, const char *label,
                          uint32_t time_ms)
{
    char text[CHICANE_TIME_BYTES];
    phrase out = phrase_in(text, sizeof text);
    phrase_time(&out, time_ms);
    chicane_canvas_text(pass->canvas, x, y, 1, CHICANE_LEFT, CHICANE_GREY, label);
    chicane_canvas_text(pass->canvas, right, y, 1, CHICANE_RIGHT, CHICANE_WHITE, text);
}

static void draw_sectors(const hud_pass *pass, int x, int y, int width)
{
    const chicane_dials *dials = &pass->dials;
    int each = (width + 2) / CHICANE_SECTORS;
    for (int sector = 0; sector < CHICANE_SECTORS; sector++, x += each) {
        uint32_t time_ms = dials->sector_ms[sector], best_ms = dials->best_sector_ms[sector];
        uint32_t colour = dials->timing && sector == dials->sector ? CHICANE_WHITE : GAUGES_UNLIT;
        if (time_ms)
            colour = !best_ms || time_ms <= best_ms ? CHICANE_GREEN : CHICANE_YELLOW;
        chicane_canvas_box(pass->canvas, x, y, each - 2, 2, colour);
        if (!pass->roomy || !time_ms)
            continue;
        char text[CHICANE_TIME_BYTES];
        phrase out = phrase_in(text, sizeof text);
        phrase_seconds(&out, time_ms, time_ms < 100000 ? 2 : 1);
        chicane_canvas_text(pass->canvas, x + each / 2 - 1, y + 4, 1, CHICANE_CENTRE, colour, text);
    }
}

static void draw_times(const hud_pass *pass)
{
    chicane_canvas *canvas = pass->canvas;
    const chicane_dials *dials = &pass->dials;
    if (!pass->has_dials && !pass->standing)
        return;
    int width = pass->roomy ? 102 : 78, left = canvas->width - MARGIN - width;
    int x = left + 4, right = left + width - 4, y = MARGIN + 4;
    int clock_height = !pass->has_dials ? 0 : pass->roomy ? 33 : 15;
    char text[CHICANE_TIME_BYTES];
    chicane_canvas_box(canvas, left, MARGIN, width, clock_height + 25, CHICANE_PANEL);
    chicane_canvas_box(canvas, left, MARGIN - 2, width, 2, CHICANE_RED);
    if (pass->has_dials) {
        phrase out = phrase_in(text, sizeof text);
        phrase_time(&out, dials->timing ? dials->lap_ms : 0);
        chicane_canvas_text(
            canvas, right, y, pass->roomy ? 2 : 1, CHICANE_RIGHT,
            dials->timing && dials->fault ? CHICANE_RGB(255, 120, 104) : CHICANE_WHITE, text);
        if (!pass->roomy)
            chicane_canvas_text(canvas, x, y, 1, CHICANE_LEFT, CHICANE_GREY, "LAP");
        draw_sectors(pass, x, y + (pass->roomy ? 18 : 10), width - 8);
    }
    y += clock_height;
    bool own =
        pass->has_dials && (!pass->standing || pass->car == chicane_race_own_car(pass->race));
    draw_time_row(pass, x, right, y, "LAST",
                  own ? dials->last_lap_ms : pass->standing->last_lap_ms);
    draw_time_row(pass, x, right, y + 10, "BEST",
                  own ? dials->best_lap_ms : pass->standing->best_lap_ms);
    if (!pass->has_dials || !dials->has_gap)
        return;
    phrase out = phrase_in(text, sizeof text);
    phrase_gap(&out, dials->gap_ms, 2);
    chicane_canvas_box(canvas, right - 40, y + 23, 44, 11,
                       dials->gap_ms <= 0 ? CHICANE_RGB(16, 144, 64) : CHICANE_RGB(200, 40, 36));
    chicane_canvas_text(canvas, right, y + 25, 1, CHICANE_RIGHT, CHICANE_WHITE, text);
}

static void draw_revs(const hud_pass *pass, int x, int bottom, int width)
{
    int bars = pass->roomy ? 18 : 12, pitch = width / bars;
    int lit = (pass->dials.rpm * bars + FULL_BAR_RPM / 2) / FULL_BAR_RPM;
    for (int bar = 0; bar < bars; bar++) {
        int height = 4 + bar * 8 / bars;
        uint32_t colour = bar * 6 >= bars * 5   ? CHICANE_RED
                          : bar * 3 >= bars * 2 ? CHICANE_YELLOW
                                                : CHICANE_GREEN;
        chicane_canvas_box(pass->canvas, x + bar * pitch, bottom - height, pitch - 1, height,
                           bar < lit ? colour : GAUGES_UNLIT);
    }
}

static void draw_dashboard(const hud_pass *pass, const chicane_pose *pose, bool miles)
{
    chicane_canvas *canvas = pass->canvas;
    int size = pass->roomy ? 3 : 2, digits = 7 * size;
    int width = pass->roomy ? 116 : 92, height = digits + (pass->has_dials ? 24 : 8);
    int left = canvas->width - MARGIN - width, bottom = canvas->height - MARGIN;
    int y = bottom - 4 - digits, speed_right = left + 17 * size + (pass->roomy ? 8 : 4);
    char text[12];
    chicane_canvas_box(canvas, left, bottom - height, width, height, CHICANE_PANEL);
    phrase out = phrase_in(text, sizeof text);
    int32_t per_m_s_q16 = miles ? FIXED_Q16(22369, 10000) : FIXED_Q16(36, 10);
    phrase_number(&out, (uint32_t)(fixed_mul_q16(pose->speed_m_s_q16, per_m_s_q16) + 32768) >> 16);
    chicane_canvas_text(canvas, speed_right, y, size, CHICANE_RIGHT, CHICANE_WHITE, text);
    chicane_canvas_text(canvas, speed_right + 4, bottom - 11, 1, CHICANE_LEFT, CHICANE_GREY,
                        miles ? "mph" : "km/h");
    /* Over the link's bars. */
    gauges_draw(canvas, pass->race, pass->car, left, bottom - (pass->roomy ? 61 : 54), width);
    if (!pass->has_dials)
        return;
    draw_revs(pass, left + 4, y - 4, width - 8);
    int gear_width = 5 * size + 8, gear_x = left + width - gear_width - 3;
    char gear[2] = {"RN12345"[fixed_clamp(pass->dials.gear + 1, 0, 6)], '\0'};
    chicane_canvas_box(canvas, gear_x, y - 2, gear_width, digits + 4, CHICANE_YELLOW);
    chicane_canvas_text(canvas, gear_x + 4, y, size, CHICANE_LEFT, CHICANE_INK, gear);
}

static void draw_link(chicane_canvas *canvas, int quality, int x, int bottom)
{
    uint32_t colour = quality >= 3 ? CHICANE_GREEN : quality == 2 ? CHICANE_YELLOW : CHICANE_RED;
    chicane_canvas_box(canvas, x, bottom - 12, 15, 12, CHICANE_PANEL);
    for (int bar = 0; bar < 4; bar++)
        chicane_canvas_box(canvas, x + 2 + 3 * bar, bottom - 4 - 2 * bar, 2, 2 + 2 * bar,
                           bar < quality ? colour : GAUGES_UNLIT);
}

static void draw_lights(chicane_canvas *canvas, int lit, int y)
{
    int x = canvas->width / 2 - 45;
    chicane_canvas_box(canvas, x - 2, y, 94, 22, CHICANE_INK);
    for (int light = 0; light < CHICANE_START_LIGHTS; light++)
        chicane_canvas_dot(canvas, x + 9 + 18 * light, y + 11, 14,
                           light < lit ? CHICANE_RGB(255, 32, 24) : GAUGES_UNLIT);
}

static void draw_flag(chicane_canvas *canvas, chicane_flag flag, int x, int y)
{
    uint32_t colour = flag == CHICANE_FLAG_BLUE    ? CHICANE_BLUE
                      : flag == CHICANE_FLAG_GREEN ? CHICANE_GREEN
                                                   : CHICANE_WHITE;
    chicane_canvas_box(canvas, x - 2, y - 1, 2, 28, CHICANE_INK);
    chicane_canvas_box(canvas, x, y, 24, 18, colour);
    for (int square = 0; flag == CHICANE_FLAG_CHEQUERED && square < 6; square++)
        chicane_canvas_box(canvas, x + square % 2 * 12 + square / 2 % 2 * 6, y + square / 2 * 6, 6,
                           6, CHICANE_INK);
}

static bool covers_a_plate(const chicane_canvas *canvas, unsigned first, chicane_point from,
                           chicane_point to)
{
    bool covers = false;
    for (unsigned i = first; i < canvas->shape_count; i++) {
        const chicane_shape *plate = &canvas->shapes[i];
        covers |= plate->kind == CHICANE_SHAPE_BOX && from.x < plate->points[1].x &&
                  plate->points[0].x < to.x && from.y < plate->points[1].y &&
                  plate->points[0].y < to.y;
    }
    return covers;
}

/* Placed in units rather than pixels, so that a name glides with its car. */
static void draw_labels(const hud_pass *pass, const chicane_frame *frame)
{
    chicane_canvas *canvas = pass->canvas;
    int scale = canvas->scale;
    int32_t focal = canvas->height * scale * frame->focal_q12 >> 12;
    unsigned first = canvas->shape_count;
    for (unsigned i = 0; i < frame->label_count; i++) {
        const chicane_standing *row = chicane_race_car_standing(pass->race, frame->labels[i].car);
        const chicane_vec3 *at = &frame->labels[i].view_m_q8;
        int32_t x = canvas->width * scale / 2 + fixed_mul_div(at->x, focal, at->z);
        int32_t y = canvas->height * scale / 2 - fixed_mul_div(at->y, focal, at->z) - 4 * scale;
        if (!row || x < 0 || x > canvas->width * scale || y < 0 || y > canvas->height * scale)
            continue;
        int half = (fixed_min(chicane_text_width(row->name), LABEL_WIDTH) + 4) * scale / 2;
        chicane_point from = {(int16_t)(x - half), (int16_t)(y - 10 * scale)};
        chicane_point to = {(int16_t)(x + half), (int16_t)y};
        if (covers_a_plate(canvas, first, from, to))
            continue;
        chicane_shape *plate =
            chicane_canvas_add(canvas, CHICANE_SHAPE_BOX, CHICANE_CLEAR(CHICANE_INK, 120));
        if (!plate)
            return;
        plate->points[0] = from;
        plate->points[1] = to;
        if (chicane_canvas_text_within(canvas, 0, 0, 1, CHICANE_LEFT, CHICANE_WHITE, row->name,
                                       LABEL_WIDTH))
            plate[1].points[0] =
                (chicane_point){(int16_t)(from.x + 2 * scale), (int16_t)(from.y + 3 * scale / 2)};
    }
}

static void draw_arrow(chicane_canvas *canvas, int direction, uint32_t colour)
{
    chicane_shape *arrow = chicane_canvas_add(canvas, CHICANE_SHAPE_QUAD, colour);
    if (!arrow)
        return;
    int scale = canvas->scale, x = (canvas->width / 2 + direction * canvas->height / 3) * scale;
    int y = canvas->height * scale * 3 / 4, reach = direction * 9 * scale;
    arrow->points[0] = (chicane_point){(int16_t)x, (int16_t)(y - reach)};
    arrow->points[1] = (chicane_point){(int16_t)(x + reach), (int16_t)y};
    arrow->points[2] = arrow->points[3] = (chicane_point){(int16_t)x, (int16_t)(y + reach)};
}

/* An arrow to each side that has a car: yellow as it draws near, red once it is alongside. */
static void draw_neighbours(const hud_pass *pass, const chicane_frame *frame,
                            const chicane_pose *own)
{
    int32_t sin = angle_sin_q16(own->yaw) >> 4, cos = angle_cos_q16(own->yaw) >> 4;
    uint32_t colours[2] = {0, 0};
    for (unsigned i = 0; i < frame->car_count; i++) {
        const chicane_pose *pose = &frame->cars[i].pose;
        if (pose == own || frame->cars[i].car == CHICANE_GHOST ||
            pose->flags & CHICANE_CAR_INTANGIBLE)
            continue;
        int32_t x = (pose->position_m_q16.x >> 8) - (own->position_m_q16.x >> 8);
        int32_t z = (pose->position_m_q16.z >> 8) - (own->position_m_q16.z >> 8);
        if (fixed_abs(x) + fixed_abs(z) > 20 * 256)
            continue;
        int32_t across_m_q8 = (x * cos - z * sin) >> 12, ahead_m_q8 = (x * sin + z * cos) >> 12;
        if (ahead_m_q8 > 3 * 256 || ahead_m_q8 < -10 * 256 || fixed_abs(across_m_q8) < 256 ||
            fixed_abs(across_m_q8) > 6 * 256)
            continue;
        uint32_t *colour = &colours[across_m_q8 > 0];
        *colour = *colour == CHICANE_RED || ahead_m_q8 > -4 * 256 ? CHICANE_RED : CHICANE_YELLOW;
    }
    for (int side = 0; side < 2; side++) {
        if (colours[side])
            draw_arrow(pass->canvas, 2 * side - 1, colours[side]);
    }
}

static const char *warning(const hud_pass *pass, int link_quality)
{
    if (link_quality == 0)
        return "NO SIGNAL";
    if (pass->has_dials && pass->dials.wrong_way)
        return "WRONG WAY";
    if (pass->has_dials && !pass->dials.engine_on)
        return "STALLED";
    return NULL;
}

static void draw_signals(const hud_pass *pass, int link_quality)
{
    chicane_canvas *canvas = pass->canvas;
    int y = pass->roomy ? 58 : MARGIN + 4;
    if (pass->session.phase == CHICANE_PHASE_GRID)
        draw_lights(canvas, pass->session.lights, y);
    else if (pass->session.phase == CHICANE_PHASE_WAITING && link_quality != 0)
        messages_plate(canvas, y, 1, CHICANE_WHITE, "Waiting for the start");
    else if (pass->session.flag != CHICANE_FLAG_NONE)
        draw_flag(canvas, pass->session.flag, canvas->width / 2 - 12, y);
    const char *text = warning(pass, link_quality);
    if (text)
        messages_plate(canvas, canvas->height / 2 - 24, 2, CHICANE_RED, text);
}

void chicane_hud_draw(chicane_hud *hud, chicane_canvas *canvas, chicane_race *race,
                      const chicane_view *view, const chicane_frame *frame, int link_quality)
{
    hud_pass pass;
    pass.canvas = canvas;
    pass.race = race;
    pass.car = view->car;
    pass.roomy = canvas->width >= 400;
    pass.has_dials = chicane_race_dials(race, view->car, &pass.dials);
    pass.standing = chicane_race_car_standing(race, view->car);
    chicane_race_session(race, &pass.session);
    if (hud->table) {
        chicane_hud_standings(canvas, race, view->car);
        messages_draw_news(hud, canvas, view->now_us, MARGIN, canvas->height - 3 * MARGIN,
                           canvas->width - 2 * MARGIN);
        return;
    }

    draw_labels(&pass, frame);
    draw_position(&pass);
    standings_tower(canvas, race, pass.session.kind == CHICANE_RACE, view->car, MARGIN, MARGIN + 32,
                    canvas->height >= 360 ? 8 : 4);
    draw_times(&pass);
    int map_size = pass.roomy ? 80 : 52, bottom = canvas->height - MARGIN;
    chicane_map_draw_race(&hud->map, canvas, race, frame, view->car, MARGIN + 2, bottom - map_size,
                          map_size);

    const chicane_pose *pose = chicane_frame_pose(frame, view->car);
    if (pose) {
        draw_dashboard(&pass, pose, hud->miles);
        if (view->car == chicane_race_own_car(race) && pass.session.contact &&
            view->camera <= CHICANE_CAMERA_COCKPIT && pass.session.phase != CHICANE_PHASE_GRID)
            draw_neighbours(&pass, frame, pose);
    }
    if (link_quality != CHICANE_NO_LINK)
        draw_link(canvas, link_quality, canvas->width - MARGIN - 15,
                  bottom - (pass.roomy ? 47 : 40));
    draw_signals(&pass, link_quality);
    /* Over the map, and clear of the car. */
    messages_draw_news(hud, canvas, view->now_us, MARGIN, bottom - map_size - 4,
                       canvas->width * 2 / 5 - MARGIN);
    messages_draw_banner(hud, canvas);
}
