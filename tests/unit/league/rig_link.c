/* What stands in for the link: each driver's ears and hands. */
#include <stdio.h>

#include "tests/unit/league/rig.h"

static void hear_timing(rig_driver *driver, const Chicane__Timing *timing)
{
    if (timing->order.len)
        memcpy(driver->order, timing->order.data, timing->order.len);
    for (size_t i = 0; i < timing->n_rows; i++)
        driver->rows[timing->rows[i]->seat] = *timing->rows[i];
}

static void hear_session(rig_driver *driver, const Chicane__Session *session)
{
    if (session->serial != driver->session.serial) {
        driver->flag = CHICANE__FLAG__FLAG_NONE;
        driver->laps = driver->crossing_count = 0;
        memset(driver->rows, 0, sizeof driver->rows);
    }
    driver->session = *session;
    snprintf(driver->event, sizeof driver->event, "%s", session->event);
}

static void hear(void *context, void *connection, const uint8_t *bytes, size_t count)
{
    (void)context;
    rig_driver *driver = connection;
    Chicane__Event *event = chicane__event__unpack(NULL, count, bytes);
    if (!event || !driver->member)
        ck_abort_msg("an unreadable event, or one for a connection that has ended");
    driver->event_bytes += count;
    switch (event->kind_case) {
    case CHICANE__EVENT__KIND_WELCOME:
        snprintf(driver->name, sizeof driver->name, "%s", event->welcome->name);
        driver->admin = event->welcome->admin;
        driver->resumed = event->welcome->resumed;
        driver->copy = event->welcome->copy;
        break;
    case CHICANE__EVENT__KIND_REFUSAL:
        driver->refusal = event->refusal->reason;
        snprintf(driver->said, sizeof driver->said, "%s", event->refusal->text);
        break;
    case CHICANE__EVENT__KIND_TRACK:
        snprintf(driver->track, sizeof driver->track, "%s", event->track->name);
        memcpy(driver->digest, event->track->digest.data, sizeof driver->digest);
        driver->must_load = true;
        break;
    case CHICANE__EVENT__KIND_SESSION:
        hear_session(driver, event->session);
        break;
    case CHICANE__EVENT__KIND_SEAT:
        driver->role = event->seat->role;
        driver->grid = event->seat->grid;
        pilot_init(&driver->brain, driver->skill, 1);
        break;
    case CHICANE__EVENT__KIND_TIMING:
        hear_timing(driver, event->timing);
        break;
    case CHICANE__EVENT__KIND_LAP:
        driver->lap_ms[driver->laps++ % RIG_LAPS] = event->lap->lap_ms;
        break;
    case CHICANE__EVENT__KIND_SAVED:
        driver->saved = *event->saved;
        break;
    case CHICANE__EVENT__KIND_FLAG:
        driver->flag = event->flag;
        driver->flags_seen |= 1U << event->flag;
        break;
    case CHICANE__EVENT__KIND_PENALTY:
        driver->penalties_seen |= 1U << event->penalty->reason;
        break;
    case CHICANE__EVENT__KIND_CHAT:
        driver->chats += event->chat->from[0] != '\0';
        snprintf(driver->said, sizeof driver->said, "%s", event->chat->text);
        break;
    case CHICANE__EVENT__KIND_ROOMS:
    case CHICANE__EVENT__KIND_COURSE:
    case CHICANE__EVENT__KIND_BOARD:
    case CHICANE__EVENT__KIND_GHOST:
        chicane__event__free_unpacked(driver->answer, NULL);
        driver->answer = event;
        return;
    default:
        break;
    }
    chicane__event__free_unpacked(event, NULL);
}

static void close_connection(void *context, void *connection, int reason, const char *text)
{
    (void)context, (void)text;
    rig_driver *driver = connection;
    ck_assert_int_eq(reason, driver->refusal);
    ck_assert_ptr_null(driver->stage);
    driver->member = NULL;
}

static void place(void *context, void *connection, league_stage *stage, int seat)
{
    (void)context;
    ((rig_driver *)connection)->stage = stage;
    ((rig_driver *)connection)->seat = seat;
}

static void set_pace(void *context, void *connection, uint32_t per_s, uint32_t bytes_per_s)
{
    (void)context, (void)connection, (void)per_s, (void)bytes_per_s;
}

static bool steer(void *context, void *connection, uint32_t tick, car_controls *controls)
{
    (void)context, (void)tick;
    rig_driver *driver = connection;
    const room_parts *room = rig_room(driver);
    const racer *car = rig_car(driver);
    *controls = pilot_drive_in_field(&driver->brain, &room->track->line, &room->cars.field,
                                     (uint32_t)driver->seat);
    if (driver->top_speed_m_s && car_speed_m_s_q16(&car->car) >> 16 >= driver->top_speed_m_s)
        controls->throttle = 0;
    if (driver->style == RIG_PARKS)
        *controls = (car_controls){.steer = controls->steer, .brake = 200, .flags = CONTROL_CLUTCH};
    if (driver->style == RIG_JUMPS_THE_START && car->start_ticks > 0 && car->start_ticks < 40)
        *controls = (car_controls){.throttle = 200, .gear = 1};
    if (driver->meddle)
        driver->meddle(driver, controls);
    return driver->style != RIG_IS_SILENT;
}

static void watch_the_line(void *context, league_stage *stage, uint32_t tick)
{
    rig *self = context;
    for (size_t i = 0; stage->field->eventful && i < self->driver_count; i++) {
        rig_driver *driver = &self->drivers[i];
        if (driver->stage != stage || driver->seat == LEAGUE_NO_SEAT)
            continue;
        const racer_report *report = &stage->field->reports[driver->seat];
        if (report->events & RACER_LAP_DONE)
            driver->crossings[driver->crossing_count++ % RIG_LAPS] =
                (uint64_t)(tick - driver->session.start_tick) * LAP_TICK_Q12 + report->crossing_q12;
    }
}

static void forget_stage(void *context, league_stage *stage)
{
    rig *self = context;
    for (size_t i = 0; i < self->driver_count; i++)
        if (self->drivers[i].member && self->drivers[i].stage == stage)
            ck_abort_msg("a room closed under %s", self->drivers[i].name);
}

static void give_facts(void *context, void *connection, league_link_facts *facts)
{
    (void)context;
    *facts = (league_link_facts){((rig_driver *)connection)->address, 40, 15, 0, 0, false};
}

league_link rig_link(rig *self)
{
    return (league_link){.context = self,
                         .send = hear,
                         .close = close_connection,
                         .place = place,
                         .pace = set_pace,
                         .control = steer,
                         .room_stepped = watch_the_line,
                         .room_closed = forget_stage,
                         .facts = give_facts};
}
