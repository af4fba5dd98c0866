#include "common/incidents/judge.h"

#include "common/math/angle.h"

#include <string.h>

enum {
    /* Taps closer together than this are one incident. */
    QUIET_TICKS = 2 * TICKS_PER_SECOND,
    LONGEST_RECOVERY_TICKS = 10 * TICKS_PER_SECOND,
    LONGEST_TICKS = 20 * TICKS_PER_SECOND,
    STEP_MS = 1000 / TRACE_STEPS_PER_S,
    COSTLY_MS = 500,
    SPIN_CM_S = 300,
    TRAFFIC_CM = 2000,
    TRAFFIC_S = 4,
    JUMP_CM = 3000 /* No car drives so far in a step: it was put there. */
};

/* What a knock or a turn can add, in one step, to where two cars were heading. */
#define NEAR_M_Q16 (CONTACT_REACH_M_Q16 + FIXED_Q16(2, 1))

typedef struct {
    race_judge *judge;
    const race_field *field;
    const judge_hooks *hooks;
    int32_t ticks;
} sitting;

static const trace_moment *latest(const sitting *now, uint32_t seat)
{
    return trace_ago(&now->judge->traces[seat], 0);
}

static blame_party party(const sitting *now, uint32_t seat)
{
    return (blame_party){seat, &now->judge->traces[seat]};
}

static uint32_t seats_of(const race_incident *incident)
{
    return SEAT_BIT(incident->seats[0]) | SEAT_BIT(incident->seats[1]);
}

static void put_first(open_incident *open, uint32_t seat)
{
    race_incident *incident = &open->incident;
    if (incident->seats[0] == seat)
        return;
    open_incident was = *open;
    for (int i = 0; i < 2; i++) {
        incident->seats[i] = was.incident.seats[!i];
        incident->lost_ms[i] = was.incident.lost_ms[!i];
        open->before_cm_s[i] = was.before_cm_s[!i];
    }
}

static open_incident *begin(const sitting *now, incident_kind kind, incident_reason reason,
                            uint32_t first, uint32_t second)
{
    race_judge *judge = now->judge;
    if (judge->open_count == JUDGE_OPEN_MAX)
        return NULL;
    const racer *car = &now->field->racers[first];
    open_incident *open = &judge->open[judge->open_count++];
    *open = (open_incident){.incident = {.number = ++judge->begun,
                                         .kind = kind,
                                         .reason = reason,
                                         .ticks = now->ticks + 1,
                                         .lap = (uint32_t)car->lap.completed + 1,
                                         .at_m = (uint32_t)car->place.distance_m_q16 >> 16,
                                         .seats = {first, second}},
                            .last_blow_ticks = now->ticks};
    for (int i = 0; i < 2; i++)
        open->before_cm_s[i] =
            trace_ago(&judge->traces[open->incident.seats[i]], TRACE_STEPS_PER_S / 2)->along_cm_s;
    return open;
}

static open_incident *find_recent(const sitting *now, uint32_t seats, bool exactly)
{
    for (uint32_t i = now->judge->open_count; i-- > 0;) {
        open_incident *open = &now->judge->open[i];
        uint32_t involved = seats_of(&open->incident);
        if ((exactly ? involved == seats : (involved & seats) != 0) &&
            now->ticks - open->last_blow_ticks <= 2 * QUIET_TICKS)
            return open;
    }
    return NULL;
}

static void end(race_judge *judge, uint32_t index, const judge_hooks *hooks)
{
    open_incident ended = judge->open[index];
    race_incident *incident = &ended.incident;
    for (judge->open_count--; index < judge->open_count; index++)
        judge->open[index] = judge->open[index + 1];
    if (incident->kind == INCIDENT_CONTACT && incident->impact_mm_s < JUDGE_LIGHT_MM_S &&
        !ended.upset && incident->lost_ms[1] < COSTLY_MS && incident->reason != REASON_REJOINED)
        incident->reason = REASON_LIGHT;
    if (hooks->incident)
        hooks->incident(hooks->context, incident);
}

void judge_init(race_judge *judge, const pilot_line *line)
{
    memset(judge, 0, sizeof *judge);
    judge->line = line;
}

void judge_close(race_judge *judge, const judge_hooks *hooks)
{
    while (judge->open_count > 0)
        end(judge, 0, hooks);
}

/* Adds to the time that a car has lost. It loses time while it is slower than before the incident,
 * and slower than the bends ahead require. Returns whether it is still losing. */
static bool count_loss(const sitting *now, open_incident *open, int which)
{
    uint32_t seat = open->incident.seats[which];
    const trace_moment *moment = latest(now, seat);
    open->upset |= moment->is_off_track || now->judge->spun & SEAT_BIT(seat);
    int32_t due_cm_s = open->before_cm_s[which];
    if (due_cm_s < SPIN_CM_S || moment->along_cm_s >= due_cm_s)
        return false;
    due_cm_s = fixed_min(
        due_cm_s, trace_braking_speed_cm_s(now->field->road, moment->distance_m_q16, PACE_CAREFUL));
    int32_t lost_ms = STEP_MS * (due_cm_s - moment->along_cm_s) / fixed_max(due_cm_s, SPIN_CM_S);
    open->incident.lost_ms[which] += (uint32_t)fixed_max(lost_ms, 0);
    return lost_ms > STEP_MS / 10;
}

static void follow_up(const sitting *now, uint32_t watched)
{
    race_judge *judge = now->judge;
    for (uint32_t i = 0; i < judge->open_count;) {
        open_incident *open = &judge->open[i];
        bool is_losing = false;
        for (int which = 0; which < 2; which++)
            if (watched & SEAT_BIT(open->incident.seats[which]))
                is_losing |= count_loss(now, open, which);
        int32_t quiet_ticks = now->ticks - open->last_blow_ticks;
        if (quiet_ticks > (is_losing ? LONGEST_RECOVERY_TICKS : QUIET_TICKS) ||
            now->ticks - open->incident.ticks > LONGEST_TICKS)
            end(judge, i, now->hooks);
        else
            i++;
    }
}

static bool has_traffic(const sitting *now, uint32_t seat, uint32_t others)
{
    const trace_moment *own = latest(now, seat);
    FOR_EACH_SEAT (other, others & ~SEAT_BIT(seat)) {
        const trace_moment *ahead = latest(now, other);
        int32_t gap_cm =
            trace_cm(road_gap_m_q16(now->field->road, own->distance_m_q16, ahead->distance_m_q16));
        if (gap_cm > 0 &&
            gap_cm < TRAFFIC_CM + TRAFFIC_S * fixed_max(own->along_cm_s - ahead->along_cm_s, 0))
            return true;
    }
    return false;
}

static void add_moment(const sitting *now, uint32_t seat)
{
    const race_field *field = now->field;
    car_trace *trace = &now->judge->traces[seat];
    trace_moment moment =
        trace_moment_of(field->road, &field->racers[seat], &field->inputs[seat].controls);
    moment.hit_by = now->judge->hit_by[seat];
    now->judge->hit_by[seat] = 0;
    if (trace->count &&
        fixed_abs(trace_cm(road_gap_m_q16(field->road, latest(now, seat)->distance_m_q16,
                                          moment.distance_m_q16))) > JUMP_CM)
        trace->count = 0;
    trace_add(trace, &moment);
}

static void watch_for_spin(const sitting *now, uint32_t seat)
{
    race_judge *judge = now->judge;
    const trace_moment *moment = latest(now, seat);
    if (fixed_abs(moment->turn) < ANGLE_QUARTER_TURN / 2) {
        judge->spun &= ~SEAT_BIT(seat);
    } else if (!(judge->spun & SEAT_BIT(seat)) && moment->along_cm_s > SPIN_CM_S &&
               trace_slip(moment) > ANGLE_QUARTER_TURN * 2 / 3) {
        judge->spun |= SEAT_BIT(seat);
        if (!find_recent(now, SEAT_BIT(seat), false))
            begin(now, INCIDENT_SPIN, REASON_SPUN, seat, seat);
    }
}

static void watch_for_rejoin(const sitting *now, uint32_t seat, uint32_t solid)
{
    const car_trace *trace = &now->judge->traces[seat];
    if (trace_ago(trace, 0)->is_off_track || !trace_ago(trace, 1)->is_off_track)
        return;
    FOR_EACH_SEAT (other, solid & ~SEAT_BIT(seat))
        if (blame_rejoin(now->judge->line, party(now, seat), party(now, other)) &&
            !find_recent(now, SEAT_BIT(seat), false))
            begin(now, INCIDENT_REJOIN, REASON_REJOINED, seat, other);
}

static bool may_meet(int32_t from_m_q16, int32_t to_m_q16, int32_t from_m_s_q16, int32_t to_m_s_q16)
{
    int32_t reach_m_q16 = NEAR_M_Q16 + fixed_abs(to_m_s_q16 - from_m_s_q16) / 8;
    return (uint32_t)to_m_q16 - (uint32_t)from_m_q16 + (uint32_t)reach_m_q16 <
           2U * (uint32_t)reach_m_q16;
}

static void find_near(race_judge *judge, const race_field *field, uint32_t seats)
{
    const car_state *cars[FIELD_SEATS];
    uint32_t bits[FIELD_SEATS], count = 0;
    judge->any_near = 0;
    FOR_EACH_SEAT (seat, seats) {
        const car_state *own = &field->racers[seat].car;
        uint32_t near = 0;
        for (uint32_t i = 0; i < count; i++)
            if (may_meet(own->x_m_q16, cars[i]->x_m_q16, own->velocity_x_m_s_q16,
                         cars[i]->velocity_x_m_s_q16) &&
                may_meet(own->z_m_q16, cars[i]->z_m_q16, own->velocity_z_m_s_q16,
                         cars[i]->velocity_z_m_s_q16))
                near |= bits[i];
        judge->near[seat] = near;
        judge->any_near |= near ? SEAT_BIT(seat) : 0;
        cars[count] = own;
        bits[count++] = SEAT_BIT(seat);
    }
}

static void take_moments(const sitting *now, uint32_t running)
{
    race_judge *judge = now->judge;
    const race_field *field = now->field;
    uint32_t solid = 0;
    FOR_EACH_SEAT (seat, field->present) {
        add_moment(now, seat);
        solid |= field->contact && racer_is_solid(&field->racers[seat]) ? SEAT_BIT(seat) : 0;
    }
    FOR_EACH_SEAT (seat, running) {
        car_trace *trace = &judge->traces[seat];
        trace_moment *moment = &trace->moments[(trace->count - 1) % TRACE_STEPS];
        moment->has_traffic =
            moment->brake >= BLAME_HARD_PEDAL && has_traffic(now, seat, field->present);
        watch_for_spin(now, seat);
        if (solid & SEAT_BIT(seat))
            watch_for_rejoin(now, seat, solid & running);
    }
    find_near(judge, field, field->contact ? running : 0);
    follow_up(now, running);
}

static void take_blow(const sitting *now, uint32_t seat, uint32_t other, uint32_t impact_mm_s)
{
    open_incident *open = find_recent(now, SEAT_BIT(seat) | SEAT_BIT(other), true);
    /* The first blow decides, unless it was a mere touch that settled nothing. */
    if (!open ||
        (!incident_is_blamed(open->incident.reason) &&
         open->incident.impact_mm_s < JUDGE_LIGHT_MM_S && impact_mm_s >= JUDGE_LIGHT_MM_S)) {
        blame_verdict verdict =
            blame_contact(now->judge->line, party(now, seat), party(now, other));
        if (!open)
            open = begin(now, INCIDENT_CONTACT, verdict.reason, verdict.seat,
                         verdict.seat == seat ? other : seat);
        if (!open)
            return;
        put_first(open, verdict.seat);
        open->incident.reason = verdict.reason;
    }
    open->incident.kind = INCIDENT_CONTACT;
    open->last_blow_ticks = now->ticks;
    if (impact_mm_s > open->incident.impact_mm_s)
        open->incident.impact_mm_s = impact_mm_s;
    for (int i = incident_is_blamed(open->incident.reason);
         i < 2 && impact_mm_s >= JUDGE_LIGHT_MM_S; i++)
        now->judge->hit_by[open->incident.seats[i]] |= SEAT_BIT(open->incident.seats[!i]);
    if (now->hooks->blow)
        now->hooks->blow(now->hooks->context, &(judge_blow){&open->incident, impact_mm_s});
}

static void watch_pair(const sitting *now, uint32_t seat, uint32_t other)
{
    const racer *one = &now->field->racers[seat], *two = &now->field->racers[other];
    if (!racer_is_solid(one) || !racer_is_solid(two))
        return;
    contact_body first = racer_body(one), second = racer_body(two);
    contact_push pushes[2];
    if (contact_between(now->field->road, &first, &second, &pushes[0], &pushes[1]))
        take_blow(now, seat, other,
                  (uint32_t)fixed_mul(
                      fixed_length(pushes[0].velocity_x_m_s_q16, pushes[0].velocity_z_m_s_q16),
                      1000, 16));
}

void judge_watch(race_judge *judge, const race_field *field, uint32_t running, int32_t ticks,
                 const judge_hooks *hooks)
{
    if (ticks < 0)
        return;
    sitting now = {judge, field, hooks, ticks};
    running &= field->present;
    if (ticks % TRACE_STEP_TICKS == 0)
        take_moments(&now, running);
    FOR_EACH_SEAT (seat, judge->any_near & running)
        FOR_EACH_SEAT (other, judge->near[seat] & running)
            watch_pair(&now, seat, other);
}
