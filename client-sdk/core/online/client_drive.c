#include "client-sdk/core/online/client.h"

#define OWN_BLEND_US 120000
#define TICK_US 16667
/* The server takes no controls that are over a second early. */
#define MOST_LEAD_TICKS 72
#define MOST_SPECTATOR_ERROR_TICKS 20
#define SPECTATOR_GAP_TICKS (TICKS_PER_SECOND / SPECTATOR_SNAPSHOTS_PER_S)
#define AHEAD_PATIENCE_US 500000
#define MOST_CATCH_UP_TICKS 100
#define SETTLING_TICKS (2 * WIRE_SNAPSHOT_TICKS)
#define LONGEST_TRIP_US 5000000
#define TRIP_SAMPLES 16
#define LOSS_SAMPLES 128
#define OUTAGE_SNAPSHOTS 40

static bool is_driver(const chicane_client *client)
{
    return client->seated && client->role == CHICANE_DRIVING;
}

static void drop_own_car(chicane_client *client)
{
    prediction_clear(&client->own);
    rivals_forget_contact(&client->others);
    client->news = (client_news){0};
    client->race.own_car = CHICANE_NO_CAR;
}

void client_forget_cars(chicane_client *client)
{
    drop_own_car(client);
    rivals_clear(&client->others);
    client->seated = client->link.state_wanted = client->link.is_watching = false;
    client->meter.snapshot_gap_ticks = 0;
}

void client_take_seat(chicane_client *client, chicane_role role, unsigned seat)
{
    bool was_driver = is_driver(client), was_seated = client->seated;
    client->seated = true;
    client->race.pit_order = (pit_order){0};
    if (role != client->role)
        client->meter.snapshot_gap_ticks = 0; /* The rate may change with it. */
    client->role = role;
    client->link.is_watching = !is_driver(client);
    if (!was_seated || was_driver != is_driver(client)) {
        drop_own_car(client);
        client->clock.running = false;
        client->link.state_wanted = is_driver(client);
    }
    if (!is_driver(client))
        return;
    client->seat = seat;
    if (client->own.has_car)
        client->race.own_car = (int)seat;
}

static void measure_loss(client_meter *meter, uint32_t tick)
{
    uint32_t gap_ticks = tick - meter->snapshot_tick;
    meter->snapshot_tick = tick;
    if (meter->snapshot_gap_ticks == 0) {
        meter->snapshot_gap_ticks = UINT32_MAX;
        return;
    }
    if (gap_ticks >= WIRE_SNAPSHOT_TICKS && gap_ticks < meter->snapshot_gap_ticks)
        meter->snapshot_gap_ticks = gap_ticks;
    uint32_t expected = gap_ticks / meter->snapshot_gap_ticks;
    for (uint32_t lost = 1; lost < expected && lost < OUTAGE_SNAPSHOTS; lost++)
        meter->loss_q16 += (FIXED_ONE_Q16 - meter->loss_q16) / LOSS_SAMPLES;
    meter->loss_q16 -= (meter->loss_q16 + LOSS_SAMPLES - 1) / LOSS_SAMPLES;
}

/* The newest control waited at the server for the snapshot: a tick on average, unless it says. */
static void measure_trip(chicane_client *client, const uplink_snapshot *snapshot)
{
    client_meter *meter = &client->meter;
    uint32_t control_tick = snapshot->newest_control_tick;
    int32_t waited_us = snapshot->is_steady
                            ? (int32_t)snapshot->waited_half_ticks * TICK_US / WIRE_WAITED_PER_TICK
                            : TICK_US;
    uint32_t age_us = client->watch.last_us - meter->sent_us[control_tick % PREDICTION_TICKS];
    if (client->own.tick - control_tick >= PREDICTION_TICKS || age_us > LONGEST_TRIP_US ||
        wire_after(control_tick, client->first_driven_tick) < 0)
        return;
    int32_t error_us = (int32_t)age_us - waited_us - meter->trip_us;
    if (meter->trip_us == 0) {
        meter->trip_us = error_us;
        return;
    }
    meter->trip_us += error_us / TRIP_SAMPLES;
    meter->jitter_us +=
        (fixed_max(fixed_abs(error_us) - TICK_US / 2, 0) - meter->jitter_us) / TRIP_SAMPLES;
}

static void restart_clock(chicane_client *client, uint32_t snapshot_tick)
{
    chicane_link_stats stats;
    chicane_client_stats(client, &stats);
    pacer_start(&client->clock,
                snapshot_tick +
                    (is_driver(client) ? pacer_first_lead_ticks(stats.round_trip_us / 1000) : 0));
    client->meter.ahead = false;
    client->first_driven_tick = client->clock.tick + 1;
    if (client->own.has_car && wire_after(client->own.tick, client->clock.tick) > 0)
        prediction_clear(&client->own);
}

/* Snapshots that waited out a stall are old too, so only a lead that lasts is the clock's fault. */
static bool is_far_ahead(chicane_client *client, bool ahead)
{
    client_meter *meter = &client->meter;
    if (ahead && !meter->ahead)
        meter->ahead_since_us = client->watch.last_us;
    meter->ahead = ahead;
    return ahead && client->watch.last_us - meter->ahead_since_us > AHEAD_PATIENCE_US;
}

/* On a steady link the lead moves in whole snapshots, and the wait gives the rest. Any other link
 * keeps a little more in hand, against loss. */
static int32_t margin_q16_of(const uplink_snapshot *snapshot)
{
    int32_t margin_q16 = snapshot->margin_ticks * PACER_TICK_Q16;
    if (!snapshot->is_steady)
        return margin_q16 - PACER_TICK_Q16 / 8;
    int32_t timed_q16 =
        margin_q16 + (int32_t)snapshot->waited_half_ticks * (PACER_TICK_Q16 / WIRE_WAITED_PER_TICK);
    return margin_q16 < 0 ? fixed_min(timed_q16, -PACER_TICK_Q16) : timed_q16;
}

static void keep_time(chicane_client *client, const uplink_snapshot *snapshot)
{
    bool driver = is_driver(client);
    int32_t lead_ticks = wire_after(client->clock.tick, snapshot->tick);
    if (!client->clock.running || lead_ticks < (driver ? 0 : -MOST_SPECTATOR_ERROR_TICKS) ||
        is_far_ahead(client,
                     lead_ticks > (driver ? MOST_LEAD_TICKS : MOST_SPECTATOR_ERROR_TICKS))) {
        restart_clock(client, snapshot->tick);
    } else if (!driver) {
        uint32_t gap_ticks = client->meter.snapshot_gap_ticks;
        pacer_note_arrival(&client->clock, snapshot->tick,
                           gap_ticks < SPECTATOR_GAP_TICKS ? gap_ticks : SPECTATOR_GAP_TICKS);
    } else if (snapshot->has_margin && client->own.has_car) {
        pacer_note_margin(&client->clock, snapshot->tick, margin_q16_of(snapshot));
        measure_trip(client, snapshot);
    }
}

void client_take_snapshot(chicane_client *client, const uplink_snapshot *snapshot)
{
    client_news *news = &client->news;
    if (!snapshot->cars || !client->seated || !client->race.track) {
        rivals_clear(&client->others);
        return;
    }
    client->stats.snapshots++;
    measure_loss(&client->meter, snapshot->tick);
    keep_time(client, snapshot);
    rivals_take_frame(&client->others, snapshot->cars, client->seat, client->race.schedule.contact);
    news->has_snapshot = true;
    news->tick = snapshot->tick;
    if (!is_driver(client))
        return;
    prediction_take_radio(&client->own, snapshot->tick, snapshot->radio);
    if (snapshot->has_late) {
        client->stats.late_inputs += (snapshot->late - client->meter.late_count) & WIRE_SHORT_MASK;
        client->meter.late_count = snapshot->late;
    }
    news->has_checksum = snapshot->has_checksum;
    news->checksum = snapshot->checksum;
    if (snapshot->state && racer_read(&news->state, &client->race.track->road, snapshot->state,
                                      snapshot->state_bytes)) {
        news->has_state = true;
        news->state_tick = snapshot->tick;
    }
}

static void account_for(chicane_client *client, uint32_t tick, const prediction_outcome *outcome)
{
    client->race.rollbacks += outcome->rolled_back;
    if (outcome->verdict == PREDICTION_DIFFERS)
        client->link.state_wanted = true;
    /* Nothing could have predicted the ticks before the first controls were due. */
    if (outcome->verdict == PREDICTION_CORRECTED &&
        wire_after(tick, client->first_driven_tick) >= SETTLING_TICKS) {
        client->stats.corrections++;
        client->stats.last_correction_m_q16 = outcome->moved_m_q16;
    }
    if (outcome->contact.happened)
        race_note_contact(&client->race, outcome->contact.car, outcome->contact.impact_m_s_q16,
                          client->own.tick - tick);
}

static void reconcile(chicane_client *client)
{
    client_news *news = &client->news;
    const track_road *road = &client->race.track->road;
    int32_t lead_ticks = fixed_clamp(wire_after(client->clock.tick, news->tick), 0, UINT8_MAX);
    client->stats.lead_ticks = (uint8_t)lead_ticks;
    if (news->has_state) {
        prediction_outcome outcome = prediction_take_state(&client->own, road, &client->others,
                                                           news->state_tick, &news->state);
        account_for(client, news->state_tick, &outcome);
    }
    news->has_state = false;
}

static void check_sum(chicane_client *client)
{
    client_news *news = &client->news;
    prediction_outcome outcome = prediction_take_checksum(
        &client->own, &client->race.track->road, &client->others, news->tick, news->checksum);
    account_for(client, news->tick, &outcome);
    news->has_checksum = false;
}

/* For a tick that the server may run before it can be told, the last controls are repeated, which
 * is what it does too. */
static bool is_too_late(const chicane_client *client, uint32_t tick)
{
    return wire_after(tick, client->first_driven_tick) < 0 ||
           wire_after(tick, client->news.tick) <= 0 || client->clock.tick - tick >= INPUTS_MAX;
}

static void drive_tick(chicane_client *client)
{
    chicane_race *race = &client->race;
    prediction *own = &client->own;
    uint32_t tick = own->tick + 1;
    car_controls controls = prediction_last_controls(own);
    race->tick = own->tick;
    /* The pilot may not drive until the server is sure to be told. */
    if (!is_too_late(client, tick) && (client->pilot_declared || !race_is_automatic(race)))
        controls = race_next_controls(race);
    uplink_add_controls(&client->link, tick, controls);
    client->meter.sent_us[tick % PREDICTION_TICKS] = client->watch.last_us;
    racer_report report;
    predicted_contact contact = {0};
    prediction_step(own, &race->track->road, &client->others, controls, &report, &contact);
    race->tick = tick;
    client->stats.ticks++;
    race_note_step(race, &own->now, &report);
    if (contact.happened)
        race_note_contact(race, contact.car, contact.impact_m_s_q16, 0);
    if (race->has_ghost)
        ghost_scout(&client->lap_ghost);
}

static void drive_own_car(chicane_client *client, uint32_t elapsed_us)
{
    prediction *own = &client->own;
    client_news *news = &client->news;
    poses_fade(&own->error, elapsed_us, OWN_BLEND_US);
    if (news->has_snapshot)
        reconcile(client);
    /* The checksum of a tick that is still to be driven waits for it. */
    if (news->has_checksum && wire_after(news->tick, own->tick) <= 0)
        check_sum(client);
    if (own->has_car)
        client->race.own_car = (int)client->seat;
    /* After a long stall the car waits where it is for a fresh state. */
    if (!own->has_car || wire_after(client->clock.tick, own->tick) > MOST_CATCH_UP_TICKS) {
        client->link.state_wanted = true;
        client->first_driven_tick = client->clock.tick + 1;
        news->has_checksum = false;
        return;
    }
    while (wire_after(client->clock.tick, own->tick) > 0)
        drive_tick(client);
    if (news->has_checksum)
        check_sum(client);
    if (wire_after(own->tick, client->first_driven_tick) > UINT16_MAX)
        client->first_driven_tick = own->tick - UINT16_MAX; /* Or it would wrap into the future. */
}

void client_drive(chicane_client *client, uint32_t elapsed_us)
{
    chicane_race *race = &client->race;
    if (!client->clock.running || !client->seated || !race->track)
        return;
    if (is_driver(client))
        drive_own_car(client, elapsed_us);
    client->news.has_snapshot = false;
    if (client->own.has_car || !is_driver(client))
        client->state = CHICANE_IN_ROOM;
    race->tick = client->clock.tick;
    race->lag_q8 = TICK_Q8 - client->clock.phase_q16 / (PACER_TICK_Q16 / TICK_Q8);
    race_watch_lights(race);
}

static uint32_t draw_rivals(chicane_client *client, uint32_t seats)
{
    const chicane_race *race = &client->race;
    return rivals_draw(&client->others, &race->track->road, seats,
                       (rivals_time){race->tick, race->lag_q8}, client->own.now.place.sample);
}

static bool live_pose(chicane_race *race, unsigned car, chicane_pose *pose)
{
    chicane_client *client = (chicane_client *)race;
    const prediction *own = &client->own;
    const track_road *road = &race->track->road;
    if (car == CHICANE_GHOST)
        return race->has_ghost && own->has_car &&
               ghost_pose(&client->lap_ghost, &own->now, race->lag_q8, pose);
    if (!own->has_car || (int)car != race->own_car) {
        if (!draw_rivals(client, SEAT_BIT(car)))
            return false;
        *pose = *rivals_pose(&client->others, car);
        return true;
    }
    poses_of_racer(&own->now, road, own->tick == race->tick ? race->lag_q8 : 0,
                   race->driving ? NULL : &own->error, pose);
    return true;
}

static unsigned live_poses(chicane_race *race, chicane_placing *cars)
{
    chicane_client *client = (chicane_client *)race;
    uint32_t own =
        client->own.has_car && race->own_car != CHICANE_NO_CAR ? SEAT_BIT(race->own_car) : 0;
    chicane_placing *next = cars;
    FOR_EACH_SEAT (seat, draw_rivals(client, ~own) | own) {
        next->car = (int)seat;
        if (SEAT_BIT(seat) == own)
            live_pose(race, seat, &next->pose);
        else
            next->pose = *rivals_pose(&client->others, seat);
        next++;
    }
    return (unsigned)(next - cars);
}

static const racer *live_racer(const chicane_race *race, unsigned car, car_controls *applied)
{
    const prediction *own = &((const chicane_client *)race)->own;
    *applied = prediction_last_controls(own);
    return own->has_car && (int)car == race->own_car ? &own->now : NULL;
}

static car_controls live_pilot(chicane_race *race, pilot *driver, const pilot_line *line)
{
    chicane_client *client = (chicane_client *)race;
    const racer *own = &client->own.now;
    if (pilot_wants_to_look(driver)) {
        pilot_rival around[CARS_SEATS];
        size_t count =
            rivals_around(&client->others, line->road, own, race->tick, race->stints, around);
        pilot_look(driver, line, own, around, count);
    }
    return pilot_drive(driver, line, own);
}

const race_source client_race_source = {live_pose, live_racer, live_pilot, live_poses};
