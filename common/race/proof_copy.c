/* Telling whether one lap's controls were copied from another's.
 *
 * Good laps all look alike from afar, so only the fine detail is compared: how the steering and
 * the pedals change from one tick to the next. Two drivers do not share that second after second.
 * A correction is too slow to hide it, and noise on the steering leaves it in the pedals. */
#include "common/math/random.h"
#include "common/race/proof.h"

enum {
    STRETCH_TICKS = 64, /* Each stretch is judged by itself. */
    FIRST_SLIP_TICKS = 4,
    /* A copy that goes by distance runs early or late. It may slip a tick in each stretch. */
    MOST_LAG_TICKS = 60,
    KEPT_TICKS = 256, /* A stretch, and the lag either way. */
    PATTERN_BITS = 1 << 14,
    SHARPEST_KINK = 8, /* So that one swerve does not outweigh a stretch. */
    LEAST_STEERING_DETAIL = SHARPEST_KINK * SHARPEST_KINK,
    LEAST_ALIKE = 6,
    STRETCHES_TO_ACQUIT = 8
};

typedef enum { STEERING, PEDALS, CONTROLS } control;

typedef struct {
    proof_inputs inputs;
    uint32_t ticks_read;
    car_controls last;
    int32_t last_turn;
    /* Of the steering, how much its rate changed. Of the pedals, both changes as one number. */
    int32_t detail[CONTROLS][KEPT_TICKS];
} lap_detail;

/* A rhythm, such as a key that is tapped evenly, is one that others fall into too. So a movement
 * that the original has made before is no evidence, and nor is the pause after it. */
typedef struct {
    uint32_t made_before[PATTERN_BITS / 32];
    uint32_t value, moved_at;
    bool repeating;
    bool is_repeat[KEPT_TICKS];
} rhythm;

/* The sums of a correlation. */
typedef struct {
    int32_t shared, original, suspect;
} overlap;

typedef struct {
    int32_t lag_ticks;
    uint32_t alike, unlike; /* Stretches. One in which nothing moved is neither. */
} tally;

static void follow_rhythm(rhythm *self, uint32_t tick, uint32_t value)
{
    if (value != self->value) {
        uint32_t pattern =
            random_mix(random_mix(value << 16 ^ self->value) + tick - self->moved_at) %
            PATTERN_BITS;
        self->repeating = self->made_before[pattern / 32] >> pattern % 32 & 1;
        self->made_before[pattern / 32] |= 1U << pattern % 32;
        self->value = value;
        self->moved_at = tick;
    }
    self->is_repeat[tick % KEPT_TICKS] = self->repeating;
}

/* False if the lap ends sooner. `rhythms` may be NULL. */
static bool read_up_to(lap_detail *lap, rhythm *rhythms, int32_t ticks)
{
    for (racer_input input; (int32_t)lap->ticks_read < ticks; lap->ticks_read++) {
        if (!proof_inputs_next(&lap->inputs, &input))
            return false;
        car_controls now = input.controls, last = lap->last;
        int32_t turn = now.steer - last.steer;
        uint32_t at = lap->ticks_read % KEPT_TICKS;
        lap->detail[STEERING][at] =
            fixed_clamp(turn - lap->last_turn, -SHARPEST_KINK, SHARPEST_KINK);
        lap->detail[PEDALS][at] = (now.throttle - last.throttle) * 1024 + now.brake - last.brake;
        lap->last = now;
        lap->last_turn = turn;
        if (rhythms) {
            follow_rhythm(&rhythms[STEERING], lap->ticks_read, (uint16_t)now.steer);
            follow_rhythm(&rhythms[PEDALS], lap->ticks_read, now.throttle * 256U + now.brake);
        }
    }
    return true;
}

typedef struct {
    lap_detail suspect, original;
    rhythm rhythms[CONTROLS];
    tally tallies[CONTROLS];
} comparison;

/* One control in one stretch, with room for the suspect to slip either way. */
typedef struct {
    control which;
    int32_t original[STRETCH_TICKS], counts[STRETCH_TICKS];
    int32_t suspect[STRETCH_TICKS + 2 * FIRST_SLIP_TICKS];
} stretch;

static void cut_stretch(stretch *out, const comparison *self, control which, int32_t from)
{
    out->which = which;
    for (uint32_t i = 0; i < STRETCH_TICKS; i++) {
        uint32_t at = ((uint32_t)from + i) % KEPT_TICKS;
        out->counts[i] = !self->rhythms[which].is_repeat[at];
        out->original[i] = out->counts[i] * self->original.detail[which][at];
    }
    uint32_t first = (uint32_t)(from + self->tallies[which].lag_ticks - FIRST_SLIP_TICKS);
    for (uint32_t i = 0; i < STRETCH_TICKS + 2 * FIRST_SLIP_TICKS; i++)
        out->suspect[i] = self->suspect.detail[which][(first + i) % KEPT_TICKS];
}

/* Pedals must move by exactly as much, in the same tick. Steering need only go the same way. */
static overlap overlap_of(const stretch *both, int32_t slip_ticks)
{
    const int32_t *theirs = both->original, *own = both->suspect + FIRST_SLIP_TICKS + slip_ticks;
    overlap sums = {0};
    if (both->which == PEDALS) {
        for (int i = 0; i < STRETCH_TICKS; i++) {
            sums.shared += (theirs[i] != 0) & (own[i] == theirs[i]);
            sums.original += theirs[i] != 0;
            sums.suspect += both->counts[i] & (own[i] != 0);
        }
    } else {
        for (int i = 0; i < STRETCH_TICKS; i++) {
            sums.shared += theirs[i] * own[i];
            sums.original += theirs[i] * theirs[i];
            sums.suspect += both->counts[i] * own[i] * own[i];
        }
    }
    return sums;
}

/* Four fifths of the detail is shared. */
static bool is_alike(overlap sums)
{
    return sums.shared > 0 && 5 * sums.shared >= 2 * (sums.original + sums.suspect);
}

static void judge_stretch(comparison *self, control which, int32_t from)
{
    tally *count = &self->tallies[which];
    stretch both;
    cut_stretch(&both, self, which, from);
    overlap best = overlap_of(&both, 0);
    if (best.original < (which == PEDALS ? 1 : LEAST_STEERING_DETAIL))
        return;
    int32_t most_slip = count->alike ? 1 : FIRST_SLIP_TICKS, slip_ticks = 0;
    for (int32_t tried = -most_slip; tried <= most_slip && !is_alike(best); tried++) {
        overlap sums = overlap_of(&both, tried);
        if (sums.shared > best.shared) {
            best = sums;
            slip_ticks = tried;
        }
    }
    /* A slip within the stretch leaves about half of it shared. Much less is chance. */
    if (5 * best.shared >= best.original + best.suspect)
        count->lag_ticks =
            fixed_clamp(count->lag_ticks + slip_ticks, -MOST_LAG_TICKS, MOST_LAG_TICKS);
    /* One or two presses of a pedal can always be lined up by slipping. */
    count->alike += is_alike(best) && (slip_ticks == 0 || best.shared > 2);
    count->unlike += !is_alike(best);
}

static bool is_cleared(const tally *count)
{
    return count->unlike >= STRETCHES_TO_ACQUIT + 2 * count->alike;
}

static bool is_proven(const tally *count)
{
    return count->alike >= LEAST_ALIKE && count->alike >= 3 * count->unlike;
}

bool proof_is_copy(const uint8_t *suspect, size_t suspect_bytes, const uint8_t *original,
                   size_t original_bytes)
{
    comparison self = {0};
    if (proof_inputs_open(&self.suspect.inputs, suspect, suspect_bytes) != PROOF_OK ||
        proof_inputs_open(&self.original.inputs, original, original_bytes) != PROOF_OK)
        return false;
    const tally *steering = &self.tallies[STEERING], *pedals = &self.tallies[PEDALS];
    for (int32_t from = 2 * FIRST_SLIP_TICKS; !is_cleared(steering) || !is_cleared(pedals);
         from += STRETCH_TICKS) {
        int32_t lag_ticks = fixed_max(steering->lag_ticks, pedals->lag_ticks) + FIRST_SLIP_TICKS;
        if (!read_up_to(&self.original, self.rhythms, from + STRETCH_TICKS) ||
            !read_up_to(&self.suspect, NULL, from + STRETCH_TICKS + lag_ticks))
            break;
        for (control which = 0; which < CONTROLS; which++)
            if (!is_cleared(&self.tallies[which]))
                judge_stretch(&self, which, from);
    }
    return is_proven(steering) || is_proven(pedals);
}
