#include "common/race/tape.h"

/* A value is a Rice code of its difference from a prediction. Two longer runs of zeros escape. */
#define RAW_ZEROS 8    /* Then a one, and the value itself. */
#define EXTRAS_ZEROS 9 /* Then a change of gear or flags, or a push; only before the steering. */
#define RAW_BITS 10
#define GEAR_BITS 3
#define FLAG_BITS 5
#define PUSH_ORDER 8

/* The last value suits keys and smooth hands; an average suits a noisy sensor. */
static inline int32_t smooth_guess(const tape_channel *channel)
{
    return (channel->smooth_q4 + 8) >> 4;
}

static inline int32_t best_guess(const tape_channel *channel)
{
    return channel->last_error <= channel->smooth_error ? channel->last : smooth_guess(channel);
}

/* An error settles at 16 times the mean code. */
static inline uint32_t rice_order(const tape_channel *channel)
{
    int32_t error = fixed_min(channel->last_error, channel->smooth_error);
    return 31 - (uint32_t)fixed_leading_zeros((uint32_t)(error + 10) >> 4 | 1);
}

/* One stamp on a pedal must not make the codes after it long. */
static inline uint16_t updated_error(int32_t error, int32_t difference, uint32_t order)
{
    int32_t code = fixed_min((int32_t)bits_zigzag(difference), 6 << order);
    return (uint16_t)(error - ((error + 7) >> 3) + 2 * code);
}

static inline void learn(tape_channel *channel, int32_t value, uint32_t order)
{
    int32_t surprise = value - smooth_guess(channel);
    channel->last_error = updated_error(channel->last_error, value - channel->last, order);
    channel->smooth_error = updated_error(channel->smooth_error, surprise, order);
    int32_t lag_q4 =
        fixed_abs(surprise) > 4 << order ? 0 : (channel->smooth_q4 - value * 16) * 5 >> 3;
    channel->smooth_q4 = (int16_t)(value * 16 + lag_q4);
    channel->last = (int16_t)value;
}

static inline bool is_steady(const tape_channel *channel, int32_t value)
{
    return channel->last_error == 0 && value == channel->last;
}

static inline void put_value(tape_channel *channel, bit_writer *writer, int32_t value, int32_t low)
{
    if (is_steady(channel, value)) {
        bits_put_short(writer, 1, 1);
        return;
    }
    uint32_t order = rice_order(channel);
    uint32_t code = bits_zigzag(value - best_guess(channel));
    uint32_t zeros = code >> order;
    learn(channel, value, order);
    if (zeros >= RAW_ZEROS) {
        zeros = RAW_ZEROS;
        order = RAW_BITS;
        code = (uint32_t)(value - low);
    }
    bits_put_short(writer, 1U << order | (code & ((1U << order) - 1)), zeros + 1 + order);
}

static inline int32_t get_value(tape_channel *channel, bit_reader *reader, int32_t low,
                                int32_t high)
{
    uint32_t order = rice_order(channel);
    uint32_t zeros = (uint32_t)fixed_leading_zeros(bits_peek(reader));
    int32_t value = high + 1;
    if (zeros < RAW_ZEROS) {
        uint32_t tail = bits_get_short(reader, zeros + 1 + order) & ((1U << order) - 1);
        value = best_guess(channel) + bits_unzigzag(zeros << order | tail);
    } else if (zeros == RAW_ZEROS) {
        value = low + (int32_t)bits_get_short(reader, RAW_ZEROS + 1 + RAW_BITS) - (1 << RAW_BITS);
    }
    if (value < low || value > high)
        return (int32_t)bits_fail(reader);
    if (!is_steady(channel, value))
        learn(channel, value, order);
    return value;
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

void tape_put(tape_coder *coder, bit_writer *writer, const car_controls *controls,
              const contact_push *push)
{
    if (push && !contact_is_push(push))
        push = NULL;
    if (push || controls->gear != coder->gear || controls->flags != coder->flags)
        put_extras(coder, writer, controls, push);
    put_value(&coder->steer, writer, controls->steer, -CONTROL_MAX_STEER);
    put_value(&coder->throttle, writer, controls->throttle, 0);
    put_value(&coder->brake, writer, controls->brake, 0);
}

void tape_get(tape_coder *coder, bit_reader *reader, racer_input *input)
{
    input->push = (contact_push){0};
    if (bits_peek(reader) >> (32 - EXTRAS_ZEROS) == 0)
        get_extras(coder, reader, &input->push);
    car_controls *controls = &input->controls;
    controls->steer =
        (int16_t)get_value(&coder->steer, reader, -CONTROL_MAX_STEER, CONTROL_MAX_STEER);
    controls->throttle = (uint8_t)get_value(&coder->throttle, reader, 0, CONTROL_MAX_PEDAL);
    controls->brake = (uint8_t)get_value(&coder->brake, reader, 0, CONTROL_MAX_PEDAL);
    controls->gear = coder->gear;
    controls->flags = coder->flags;
}
