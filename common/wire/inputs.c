#include "common/wire/inputs.h"

#include "common/math/bits.h"

#define COUNT_BITS 5
#define STEER_BITS 10
#define STEER_ORDER 2
#define PEDAL_ORDER 1
#define SWITCH_BITS 6

static uint32_t switches_of(const car_controls *controls)
{
    return (uint32_t)(controls->gear - CONTROL_REVERSE) << 3 |
           (controls->flags & CONTROL_DRIVER_FLAGS);
}

static void put_older(bit_writer *writer, const car_controls *older, const car_controls *newer)
{
    bits_put(writer, !controls_equal(older, newer), 1);
    if (controls_equal(older, newer))
        return;
    bits_put_signed(writer, older->steer - newer->steer, STEER_ORDER);
    bits_put_signed(writer, (int8_t)(uint8_t)(older->throttle - newer->throttle), PEDAL_ORDER);
    bool rest_changed = older->brake != newer->brake || switches_of(older) != switches_of(newer);
    bits_put(writer, rest_changed, 1);
    if (!rest_changed)
        return;
    bits_put_signed(writer, (int8_t)(uint8_t)(older->brake - newer->brake), PEDAL_ORDER);
    bits_put(writer, switches_of(older) != switches_of(newer), 1);
    if (switches_of(older) != switches_of(newer))
        bits_put(writer, switches_of(older), SWITCH_BITS);
}

size_t inputs_encode(const car_controls *newest_first, uint32_t count, uint32_t fresh,
                     uint8_t out[INPUTS_MAX_BYTES])
{
    bit_writer writer = bits_writer(out, INPUTS_MAX_BYTES);
    car_controls newer = controls_clamped(newest_first[0]);
    bits_put(&writer, 0, COUNT_BITS); /* Filled in once it is known. */
    bits_put(&writer, (uint32_t)(newer.steer + CONTROL_MAX_STEER + 1), STEER_BITS);
    bits_put(&writer, newer.throttle, 8);
    bits_put(&writer, newer.brake, 8);
    bits_put(&writer, switches_of(&newer), SWITCH_BITS);

    uint32_t coded = 1;
    for (; coded < count; coded++) {
        bit_writer before = writer;
        car_controls older = controls_clamped(newest_first[coded]);
        put_older(&writer, &older, &newer);
        if (coded >= fresh && bits_written(&writer) > INPUTS_REPEAT_BYTES * 8) {
            writer = before;
            break;
        }
        newer = older;
    }
    out[0] |= (uint8_t)((coded - 1) << (8 - COUNT_BITS));
    return bits_finish(&writer);
}

static void get_switches(bit_reader *reader, car_controls *controls)
{
    uint32_t switches = bits_get(reader, SWITCH_BITS);
    controls->gear = (int8_t)((int32_t)(switches >> 3) + CONTROL_REVERSE);
    controls->flags = switches & CONTROL_DRIVER_FLAGS;
}

static void get_older(bit_reader *reader, car_controls *controls)
{
    if (!bits_get(reader, 1))
        return;
    controls->steer =
        (int16_t)((uint32_t)controls->steer + (uint32_t)bits_get_signed(reader, STEER_ORDER));
    controls->throttle += (uint8_t)bits_get_signed(reader, PEDAL_ORDER);
    if (!bits_get(reader, 1))
        return;
    controls->brake += (uint8_t)bits_get_signed(reader, PEDAL_ORDER);
    if (bits_get(reader, 1))
        get_switches(reader, controls);
}

uint32_t inputs_decode(const uint8_t *data, size_t bytes, uint32_t wanted,
                       car_controls newest_first[INPUTS_MAX])
{
    bit_reader reader = bits_reader(data, bytes);
    uint32_t count = bits_get(&reader, COUNT_BITS) + 1;
    if (count > wanted)
        count = wanted;
    car_controls controls = {0};
    controls.steer = (int16_t)((int32_t)bits_get(&reader, STEER_BITS) - CONTROL_MAX_STEER - 1);
    controls.throttle = (uint8_t)bits_get(&reader, 8);
    controls.brake = (uint8_t)bits_get(&reader, 8);
    get_switches(&reader, &controls);
    for (uint32_t i = 0; i < count; i++) {
        if (i > 0)
            get_older(&reader, &controls);
        newest_first[i] = controls_clamped(controls);
    }
    return reader.failed ? 0 : count;
}
