#include "common/wire/cars.h"

#include "common/math/angle.h"
#include "common/math/bits.h"

#define AGE_BITS 4
#define MOST_ORDER 16
#define INLINE static inline __attribute__((always_inline))

enum { TURN, GAIN, CLIMB, SLIP, STEER, FLAGS, SPEED, COURSE, X, Y, Z, COLUMNS };

/* One walk over a car serves both ways. Encoding, it notes each difference from the prediction;
 * decoding, it reads the difference and gives the value. */
typedef struct {
    bit_reader reader;
    uint32_t codings[COLUMNS]; /* 0 if the column is all zeros, or else its Golomb order + 1. */
    uint32_t *differences;
} coder;

static const cars_car no_car;

INLINE int32_t wrap_signed(uint32_t value, uint32_t bits)
{
    return (int32_t)(value << (32 - bits)) >> (32 - bits);
}

INLINE int32_t code_signed(coder *self, const cars_car *known, uint32_t column, uint32_t bits,
                           int32_t predicted, int32_t actual)
{
    if (known) {
        self->differences[column] = bits_zigzag(wrap_signed((uint32_t)(actual - predicted), bits));
        return actual;
    }
    uint32_t coding = self->codings[column];
    int32_t difference = coding == 0 ? 0 : bits_get_signed(&self->reader, coding - 1);
    return wrap_signed((uint32_t)predicted + (uint32_t)difference, bits);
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
INLINE cars_car code_car(coder *self, const cars_car *known, const cars_car *old, int32_t age)
{
#define CODE(column, bits, member, predicted)                                                      \
    code_signed(self, known, column, bits, predicted, known ? known->member : 0)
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

/* The best order is close to the mean length of the values, which one wild value barely moves. */
static uint32_t choose_coding(uint32_t length_sum_bits, uint32_t count)
{
    if (length_sum_bits == 0)
        return 0;
    int32_t order = ((int32_t)length_sum_bits * 2 - (int32_t)count) / ((int32_t)count * 2);
    return (uint32_t)fixed_clamp(order, 0, MOST_ORDER) + 1;
}

size_t cars_encode(const cars_frame *frame, const cars_frame *baseline, uint8_t out[CARS_MAX_BYTES])
{
    uint32_t age = baseline ? (frame->tick - baseline->tick) / WIRE_SNAPSHOT_TICKS : 0;
    uint32_t differences[CARS_SEATS][COLUMNS];
    uint32_t length_sums_bits[COLUMNS] = {0};
    uint32_t count = 0;
    coder self;
    for (uint32_t seat = 0; seat < CARS_SEATS; seat++) {
        if (!(frame->seats >> seat & 1))
            continue;
        self.differences = differences[count++];
        code_car(&self, &frame->cars[seat], old_car(baseline, seat), (int32_t)age);
        for (uint32_t column = 0; column < COLUMNS; column++)
            length_sums_bits[column] +=
                31 - (uint32_t)fixed_leading_zeros(self.differences[column] * 2 + 1);
    }

    bit_writer writer = bits_writer(out, CARS_MAX_BYTES);
    bits_put(&writer, age, AGE_BITS);
    bool seats_changed = frame->seats != (baseline ? baseline->seats : 0);
    bits_put(&writer, seats_changed, 1);
    if (seats_changed)
        bits_put(&writer, frame->seats, CARS_SEATS);
    for (uint32_t column = 0; column < COLUMNS; column++) {
        self.codings[column] = choose_coding(length_sums_bits[column], count);
        bits_put_golomb(&writer, self.codings[column], 1);
    }
    for (uint32_t car = 0; car < count; car++) {
        for (uint32_t column = 0; column < COLUMNS; column++) {
            if (self.codings[column] != 0)
                bits_put_golomb(&writer, differences[car][column], self.codings[column] - 1);
        }
    }
    return bits_finish(&writer);
}

uint32_t cars_baseline_age(const uint8_t *data, size_t bytes)
{
    return bytes == 0 ? 0 : (uint32_t)data[0] >> (8 - AGE_BITS);
}

bool cars_decode(const uint8_t *data, size_t bytes, const cars_frame *baseline, cars_frame *frame)
{
    coder self;
    self.reader = bits_reader(data, bytes);
    uint32_t age = bits_get(&self.reader, AGE_BITS);
    if ((age != 0) != (baseline != NULL))
        return false;
    frame->seats = baseline ? baseline->seats : 0;
    if (bits_get(&self.reader, 1))
        frame->seats = bits_get(&self.reader, CARS_SEATS);
    for (uint32_t column = 0; column < COLUMNS; column++) {
        self.codings[column] = bits_get_golomb(&self.reader, 1);
        if (self.codings[column] > MOST_ORDER + 1)
            return false;
    }
    for (uint32_t seat = 0; seat < CARS_SEATS; seat++) {
        if (frame->seats >> seat & 1)
            frame->cars[seat] = code_car(&self, NULL, old_car(baseline, seat), (int32_t)age);
    }
    return bits_at_end(&self.reader);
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
    motion->yaw = (uint16_t)(course + car->slip * 256);
}
