#include "common/wire/cars.h"

#include "common/math/angle.h"
#include "common/math/bits.h"

#include <string.h>

#define AGE_BITS 4
#define MOST_ORDER 16
#define INLINE static inline __attribute__((always_inline))

enum { TURN, GAIN, CLIMB, SLIP, STEER, FLAGS, SPEED, COURSE, X, Y, Z, COLUMNS };

/* How far each value of a car is from its prediction, as bits_zigzag has it. */
typedef uint32_t car_misses[COLUMNS];

/* The sparse coding's orders: longer runs where a column is seldom wrong. */
static const uint8_t run_orders[COLUMNS] = {0, 1, 3, 3, 2, 3, 1, 1, 1, 1, 1};
static const uint8_t miss_orders[COLUMNS] = {1, 1, 1, 1, 1, 4, 1, 1, 1, 1, 1};

static const cars_car no_car;

INLINE int32_t wrap_signed(uint32_t value, uint32_t bits)
{
    return (int32_t)(value << (32 - bits)) >> (32 - bits);
}

/* One walk over a car serves both ways. Encoding, it notes how far each `known` value is from the
 * prediction; decoding, it gives the value. */
INLINE int32_t code_signed(uint32_t *miss, const cars_car *known, uint32_t bits, int32_t predicted,
                           int32_t actual)
{
    if (!known)
        return wrap_signed((uint32_t)predicted + (uint32_t)bits_unzigzag(*miss), bits);
    *miss = bits_zigzag(wrap_signed((uint32_t)(actual - predicted), bits));
    return actual;
}

/* Within 0.1%, and simple enough to restate exactly in any language. `angle` is 1024 a turn. */
INLINE int32_t sine_q12(int32_t angle)
{
    int32_t half = angle & 511;
    int32_t arch = half * (512 - half) >> 4;
    int32_t sine = arch * (3174 + (922 * arch >> 12)) >> 12;
    return angle & 512 ? -sine : sine;
}

/* Rates come first, so that the mean of old and new predicts what they are the rates of. `age` is
 * in frames of 1/20 s, and the constants turn one unit of the frame into another. */
INLINE cars_car code_car(car_misses misses, const cars_car *known, const cars_car *old, int32_t age)
{
#define CODE(column, bits, member, predicted)                                                      \
    code_signed(&misses[column], known, bits, predicted, known ? known->member : 0)
    int32_t turn = CODE(TURN, 8, turn_rad_s_q5, old->turn_rad_s_q5);
    int32_t gain = CODE(GAIN, 6, gain_2m_s2, old->gain_2m_s2);
    int32_t climb = CODE(CLIMB, 7, climb_q6, old->climb_q6);
    int32_t slip = CODE(SLIP, 8, slip, old->slip);
    int32_t steer = CODE(STEER, 4, steer, old->steer);
    int32_t flags = CODE(FLAGS, 7, flags, old->flags) & 127;

    int32_t gained = ((old->gain_2m_s2 + gain) * age * 13107 + 32768) >> 16;
    int32_t speed = CODE(SPEED, 10, speed_m_s_q2, old->speed_m_s_q2 + gained) & 1023;
    int32_t turned = ((old->turn_rad_s_q5 + turn) * age * 8344 + 32768) >> 16;
    int32_t course = CODE(COURSE, 10, course, old->course + turned) & 1023;

    int32_t heading = old->course + (wrap_signed((uint32_t)(course - old->course), 10) >> 1);
    int32_t gone_m_q8 = (old->speed_m_s_q2 + speed) * age * 1638 >> 10;
    int32_t x = CODE(X, 20, x_m_q4, old->x_m_q4 + ((gone_m_q8 * sine_q12(heading) + 32768) >> 16));
    int32_t y =
        CODE(Y, 16, y_m_q4, old->y_m_q4 + ((gone_m_q8 * (old->climb_q6 + climb) + 1024) >> 11));
    int32_t z =
        CODE(Z, 20, z_m_q4, old->z_m_q4 + ((gone_m_q8 * sine_q12(heading + 256) + 32768) >> 16));
#undef CODE
    return (cars_car){.x_m_q4 = x,
                      .z_m_q4 = z,
                      .y_m_q4 = (int16_t)y,
                      .speed_m_s_q2 = (int16_t)speed,
                      .course = (int16_t)course,
                      .turn_rad_s_q5 = (int16_t)turn,
                      .gain_2m_s2 = (int16_t)gain,
                      .climb_q6 = (int16_t)climb,
                      .slip = (int16_t)slip,
                      .steer = (int16_t)steer,
                      .flags = (int16_t)flags};
}

static const cars_car *old_car(const cars_frame *baseline, uint32_t seat)
{
    return baseline && baseline->seats >> seat & 1 ? &baseline->cars[seat] : &no_car;
}

/* 0 if the column is all zeros, or else its Golomb order + 1. The best order is close to the mean
 * length of the values, which one wild value barely moves. */
static uint32_t choose_coding(car_misses *misses, uint32_t count, uint32_t column)
{
    int32_t length_sum_bits = 0;
    for (uint32_t car = 0; car < count; car++)
        length_sum_bits += 31 - fixed_leading_zeros(misses[car][column] * 2 + 1);
    if (length_sum_bits == 0)
        return 0;
    int32_t order = (length_sum_bits * 2 - (int32_t)count) / ((int32_t)count * 2);
    return (uint32_t)fixed_clamp(order, 0, MOST_ORDER) + 1;
}

static void put_dense(bit_writer *writer, car_misses *misses, uint32_t count)
{
    uint32_t codings[COLUMNS];
    for (uint32_t column = 0; column < COLUMNS; column++) {
        codings[column] = choose_coding(misses, count, column);
        bits_put_golomb(writer, codings[column], 1);
    }
    for (uint32_t car = 0; car < count; car++) {
        for (uint32_t column = 0; column < COLUMNS; column++) {
            if (codings[column] != 0)
                bits_put_golomb(writer, misses[car][column], codings[column] - 1);
        }
    }
}

static void get_dense(bit_reader *reader, car_misses *misses, uint32_t count)
{
    uint32_t codings[COLUMNS];
    for (uint32_t column = 0; column < COLUMNS; column++) {
        codings[column] = bits_get_golomb(reader, 1);
        if (codings[column] > MOST_ORDER + 1)
            codings[column] = bits_fail(reader);
    }
    for (uint32_t car = 0; car < count; car++) {
        for (uint32_t column = 0; column < COLUMNS; column++) {
            if (codings[column] != 0)
                misses[car][column] = bits_get_golomb(reader, codings[column] - 1);
        }
    }
}

static void put_sparse_column(bit_writer *writer, car_misses *misses, uint32_t count,
                              uint32_t column)
{
    uint32_t missed = 0, order = run_orders[column], stride = 1U << order, next = 0;
    bool by_one = true;
    for (uint32_t car = 0; car < count; car++) {
        missed |= (uint32_t)(misses[car][column] != 0) << car;
        by_one &= misses[car][column] <= bits_zigzag(1);
    }
    bits_put(writer, missed != 0, 1);
    if (missed == 0)
        return;
    bits_put(writer, by_one, 1);
    for (; missed; missed &= missed - 1) {
        uint32_t car = 31 - (uint32_t)fixed_leading_zeros(missed & -missed), run = car - next;
        bits_put(writer, stride | (run & (stride - 1)), (run >> order) + 1 + order);
        if (by_one)
            bits_put(writer, misses[car][column] - 1, 1);
        else
            bits_put_golomb(writer, misses[car][column] - 1, miss_orders[column]);
        next = car + 1;
    }
    bits_put(writer, 0, (count - next + stride - 1) >> order);
}

static void get_sparse_column(bit_reader *reader, car_misses *misses, uint32_t count,
                              uint32_t column)
{
    if (!bits_get(reader, 1))
        return;
    bool by_one = bits_get(reader, 1);
    uint32_t order = run_orders[column];
    for (uint32_t car = 0; car < count;) {
        if (!bits_get(reader, 1)) {
            car += 1U << order;
            continue;
        }
        car += bits_get(reader, order);
        if (car < count)
            misses[car++][column] =
                1 + (by_one ? bits_get(reader, 1) : bits_get_golomb(reader, miss_orders[column]));
        else
            bits_fail(reader);
    }
}

static IN_ONE_PIECE void get_sparse(bit_reader *reader, car_misses *misses, uint32_t count)
{
    bit_reader local = *reader; /* This one can stay in registers. */
    for (uint32_t column = 0; column < COLUMNS; column++)
        get_sparse_column(&local, misses, count, column);
    *reader = local;
}

size_t cars_encode(const cars_frame *frame, const cars_frame *baseline, cars_coding coding,
                   uint8_t out[CARS_MAX_BYTES])
{
    uint32_t age = baseline ? (frame->tick - baseline->tick) / WIRE_SNAPSHOT_TICKS : 0;
    car_misses misses[CARS_SEATS];
    uint32_t count = 0;
    for (uint32_t seat = 0; seat < CARS_SEATS; seat++) {
        if (frame->seats >> seat & 1)
            code_car(misses[count++], &frame->cars[seat], old_car(baseline, seat), (int32_t)age);
    }

    bit_writer writer = bits_writer(out, CARS_MAX_BYTES);
    bits_put(&writer, age, AGE_BITS);
    bool seats_changed = frame->seats != (baseline ? baseline->seats : 0);
    bits_put(&writer, seats_changed, 1);
    if (seats_changed)
        bits_put(&writer, frame->seats, CARS_SEATS);
    if (coding == CARS_DENSE)
        put_dense(&writer, misses, count);
    else
        for (uint32_t column = 0; column < COLUMNS; column++)
            put_sparse_column(&writer, misses, count, column);
    return bits_finish(&writer);
}

uint32_t cars_baseline_age(const uint8_t *data, size_t bytes)
{
    return bytes == 0 ? 0 : (uint32_t)data[0] >> (8 - AGE_BITS);
}

bool cars_decode(const uint8_t *data, size_t bytes, const cars_frame *baseline, cars_coding coding,
                 cars_frame *frame)
{
    bit_reader reader = bits_reader(data, bytes);
    uint32_t age = bits_get(&reader, AGE_BITS);
    if ((age != 0) != (baseline != NULL))
        return false;
    frame->seats = baseline ? baseline->seats : 0;
    if (bits_get(&reader, 1))
        frame->seats = bits_get(&reader, CARS_SEATS);
    uint32_t count = 0;
    for (uint32_t left = frame->seats; left; left &= left - 1)
        count++;
    car_misses misses[CARS_SEATS];
    memset(misses, 0, count * sizeof *misses);
    if (coding == CARS_DENSE)
        get_dense(&reader, misses, count);
    else
        get_sparse(&reader, misses, count);
    for (uint32_t seat = 0, car = 0; car < count; seat++) {
        if (frame->seats >> seat & 1)
            frame->cars[seat] =
                code_car(misses[car++], NULL, old_car(baseline, seat), (int32_t)age);
    }
    return bits_at_end(&reader);
}

/* Sums wrap, because a hostile server may put a car at the edge of the range. */
static int32_t moved_m_q16(int32_t start_m_q4, int32_t by_m_q16)
{
    return (int32_t)(((uint32_t)start_m_q4 << 12) + (uint32_t)by_m_q16);
}

void cars_extrapolate(const cars_car *car, int32_t ticks_q8, cars_motion *motion)
{
    int32_t time_s_q16 = fixed_clamp(ticks_q8, -60 * 256, 60 * 256) * 4369 >> 10;
    int32_t start_m_s_q16 = car->speed_m_s_q2 * 16384;
    int32_t gain_m_s2 = car->gain_2m_s2 * 2;
    if (start_m_s_q16 + gain_m_s2 * time_s_q16 < 0)
        time_s_q16 = -start_m_s_q16 / gain_m_s2; /* It stops, and stays there. */
    int32_t end_m_s_q16 = start_m_s_q16 + gain_m_s2 * time_s_q16;
    int32_t gone_m_q16 = fixed_mul(start_m_s_q16 + end_m_s_q16, time_s_q16, 17);

    int32_t turned = fixed_mul(car->turn_rad_s_q5 * ANGLE_PER_RADIAN, time_s_q16, 21);
    uint16_t heading = (uint16_t)(car->course * 64 + turned / 2);
    uint16_t course = (uint16_t)(car->course * 64 + turned);
    motion->x_m_q16 = moved_m_q16(car->x_m_q4, fixed_mul_q16(gone_m_q16, angle_sin_q16(heading)));
    motion->y_m_q16 = moved_m_q16(car->y_m_q4, car->climb_q6 * (gone_m_q16 >> 6));
    motion->z_m_q16 = moved_m_q16(car->z_m_q4, fixed_mul_q16(gone_m_q16, angle_cos_q16(heading)));
    motion->vx_m_s_q16 = fixed_mul_q16(end_m_s_q16, angle_sin_q16(course));
    motion->vz_m_s_q16 = fixed_mul_q16(end_m_s_q16, angle_cos_q16(course));
    motion->speed_m_s_q16 = end_m_s_q16;
    motion->yaw = (uint16_t)(course + car->slip * 256);
}
