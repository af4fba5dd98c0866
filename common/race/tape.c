#include "common/race/tape.h"

/* A value is a Rice code of its difference from a prediction. Two longer runs of zeros escape. */
#define RAW_ZEROS 8    /* Then a one, and the value itself. */
#define EXTRAS_ZEROS 9 /* Then a change of gear or flags, or a push; only before the steering. */
#define GEAR_BITS 3
#define FLAG_BITS 5
#define PUSH_ORDER 8
#define RADIO_MARK 7 /* In place of a gear: a new tow, and perhaps a new pit order. */

/* A pedal that averages less than this from a stop is resting on it... */
#define NEAR_STOP_Q4 112
/* ...and less than this, takes the shortest codes. */
#define TIGHT_ON_STOP_Q4 64

/* What both ends expect of a channel's next value. */
typedef struct {
    int32_t guess;
    uint32_t order;
    int32_t away; /* For a pedal on a stop, the only way that it can move: 1 or -1. Otherwise 0. */
} forecast;

static inline int32_t smooth_guess(const tape_channel *channel)
{
    return (channel->smooth_q4 + 8) >> 4;
}

/* Predicts by the last value or by a running average, whichever has lately been better. The first
 * suits keys and smooth hands, and the second a noisy sensor. The errors are running averages,
 * scaled to 16 times the mean code. */
static inline forecast forecast_free(const tape_channel *channel)
{
    int32_t error = fixed_min(channel->last_error, channel->smooth_error);
    return (forecast){error == channel->last_error ? channel->last : smooth_guess(channel),
                      31 - (uint32_t)fixed_leading_zeros((uint32_t)(error + 16) >> 4 | 1), 0};
}

static inline forecast forecast_pedal(const tape_channel *channel)
{
    int32_t from_floor_q4 = CONTROL_MAX_PEDAL * 16 - channel->smooth_q4;
    if (channel->smooth_q4 < NEAR_STOP_Q4)
        return (forecast){0, channel->smooth_q4 >= TIGHT_ON_STOP_Q4, 1};
    if (from_floor_q4 < NEAR_STOP_Q4)
        return (forecast){CONTROL_MAX_PEDAL, from_floor_q4 >= TIGHT_ON_STOP_Q4, -1};
    return forecast_free(channel);
}

/* The code is capped, so that one sudden movement does not lengthen the codes that follow it. */
static inline uint16_t updated_error(int32_t error, int32_t difference, uint32_t order)
{
    int32_t code = fixed_min((int32_t)bits_zigzag(difference), 24 << order);
    return (uint16_t)(error - ((error + 7) >> 3) + 2 * code);
}

static inline void learn(tape_channel *channel, forecast expected, int32_t value)
{
    int32_t surprise = value - smooth_guess(channel);
    int32_t lag_q4 = channel->smooth_q4 - value * 16;
    if (expected.away) {
        lag_q4 = fixed_abs(surprise) > 4 ? 0 : lag_q4 / 4;
    } else {
        channel->last_error =
            updated_error(channel->last_error, value - channel->last, expected.order);
        channel->smooth_error = updated_error(channel->smooth_error, surprise, expected.order);
        lag_q4 = fixed_abs(surprise) > 12 << expected.order ? 0 : lag_q4 * 3 / 8;
    }
    channel->smooth_q4 = (int16_t)(value * 16 + lag_q4);
    channel->last = (int16_t)value;
}

static inline uint32_t raw_bits(int32_t low)
{
    return low < 0 ? 10 : 8; /* Steering, or a pedal. */
}

#define ALWAYS_INLINE __attribute__((always_inline)) inline

static ALWAYS_INLINE void put_value(tape_channel *channel, forecast expected, bit_writer *writer,
                                    int32_t value, int32_t low)
{
    int32_t miss = value - expected.guess;
    uint32_t code = expected.away ? (uint32_t)(miss * expected.away) : bits_zigzag(miss);
    uint32_t order = expected.order;
    uint32_t zeros = code >> order;
    learn(channel, expected, value);
    if (zeros >= RAW_ZEROS) {
        zeros = RAW_ZEROS;
        order = raw_bits(low);
        code = (uint32_t)(value - low);
    }
    bits_put_short(writer, 1U << order | (code & ((1U << order) - 1)), zeros + 1 + order);
}

static ALWAYS_INLINE int32_t get_value(tape_channel *channel, forecast expected, bit_reader *reader,
                                       int32_t low, int32_t high)
{
    uint32_t zeros = (uint32_t)fixed_leading_zeros(bits_peek(reader));
    int32_t value = high + 1;
    if (zeros < RAW_ZEROS) {
        uint32_t order = expected.order;
        uint32_t tail = bits_get_short(reader, zeros + 1 + order) & ((1U << order) - 1);
        uint32_t code = zeros << order | tail;
        value =
            expected.guess + (expected.away ? (int32_t)code * expected.away : bits_unzigzag(code));
    } else if (zeros == RAW_ZEROS) {
        value = low + (int32_t)bits_get_short(reader, RAW_ZEROS + 1 + raw_bits(low)) -
                (1 << raw_bits(low));
    }
    if (value < low || value > high)
        return (int32_t)bits_fail(reader);
    learn(channel, expected, value);
    return value;
}

static ALWAYS_INLINE void put_pedal(tape_channel *channel, bit_writer *writer, uint8_t value)
{
    put_value(channel, forecast_pedal(channel), writer, value, 0);
}

static ALWAYS_INLINE uint8_t get_pedal(tape_channel *channel, bit_reader *reader)
{
    return (uint8_t)get_value(channel, forecast_pedal(channel), reader, 0, CONTROL_MAX_PEDAL);
}

static void put_extras(tape_coder *coder, bit_writer *writer, const car_controls *controls,
                       const contact_push *push)
{
    coder->gear = controls->gear;
    coder->flags = controls->flags;
    bits_put(writer, 0, EXTRAS_ZEROS);
    bits_put(writer, (uint32_t)(controls->gear - CONTROL_REVERSE), GEAR_BITS);
    bits_put(writer, controls->flags, FLAG_BITS);
    bits_put(writer, push != NULL, 1);
    if (!push)
        return;
    const int32_t parts[] = {push->velocity_x_m_s_q16, push->velocity_z_m_s_q16,
                             push->yaw_rate_rad_s_q16, push->x_m_q16, push->z_m_q16};
    for (size_t i = 0; i < sizeof parts / sizeof parts[0]; i++)
        bits_put_signed(writer, parts[i], PUSH_ORDER);
}

static void get_extras(tape_coder *coder, bit_reader *reader, contact_push *push)
{
    bits_get(reader, EXTRAS_ZEROS);
    int32_t gear = (int32_t)bits_get(reader, GEAR_BITS) + CONTROL_REVERSE;
    coder->gear = (int8_t)(gear <= CONTROL_TOP_GEAR ? gear : (int32_t)bits_fail(reader));
    coder->flags = (uint8_t)bits_get(reader, FLAG_BITS);
    if (!bits_get(reader, 1))
        return;
    int32_t *const parts[] = {&push->velocity_x_m_s_q16, &push->velocity_z_m_s_q16,
                              &push->yaw_rate_rad_s_q16, &push->x_m_q16, &push->z_m_q16};
    for (size_t i = 0; i < sizeof parts / sizeof parts[0]; i++)
        *parts[i] = bits_get_signed(reader, PUSH_ORDER);
}

static void put_radio(tape_coder *coder, bit_writer *writer, uint16_t radio)
{
    bool has_order = (radio ^ coder->radio) >> TOW_BITS;
    coder->radio = radio;
    bits_put(writer, RADIO_MARK, EXTRAS_ZEROS + GEAR_BITS);
    bits_put(writer, has_order, 1);
    bits_put(writer, has_order ? radio : radio & TOW_STRONGEST, has_order ? RADIO_BITS : TOW_BITS);
}

static void get_radio(tape_coder *coder, bit_reader *reader)
{
    bits_get(reader, EXTRAS_ZEROS + GEAR_BITS);
    uint32_t bits = bits_get(reader, 1) ? RADIO_BITS : TOW_BITS;
    coder->radio = (uint16_t)((uint32_t)coder->radio >> bits << bits | bits_get(reader, bits));
}

void tape_put(tape_coder *coder, bit_writer *writer, const car_controls *controls,
              const contact_push *push)
{
    if (controls->radio != coder->radio)
        put_radio(coder, writer, controls->radio);
    if (push && !contact_is_push(push))
        push = NULL;
    if (push || controls->gear != coder->gear || controls->flags != coder->flags)
        put_extras(coder, writer, controls, push);
    put_value(&coder->steer, forecast_free(&coder->steer), writer, controls->steer,
              -CONTROL_MAX_STEER);
    put_pedal(&coder->throttle, writer, controls->throttle);
    put_pedal(&coder->brake, writer, controls->brake);
}

void tape_get(tape_coder *coder, bit_reader *reader, racer_input *input)
{
    input->push = (contact_push){0};
    if (bits_peek(reader) >> (32 - EXTRAS_ZEROS - GEAR_BITS) == RADIO_MARK)
        get_radio(coder, reader);
    if (bits_peek(reader) >> (32 - EXTRAS_ZEROS) == 0)
        get_extras(coder, reader, &input->push);
    car_controls *controls = &input->controls;
    controls->steer = (int16_t)get_value(&coder->steer, forecast_free(&coder->steer), reader,
                                         -CONTROL_MAX_STEER, CONTROL_MAX_STEER);
    controls->throttle = get_pedal(&coder->throttle, reader);
    controls->brake = get_pedal(&coder->brake, reader);
    controls->gear = coder->gear;
    controls->flags = coder->flags;
    controls->radio = coder->radio;
}
