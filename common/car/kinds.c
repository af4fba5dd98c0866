#include "common/car/kinds.h"

/* Stored proofs rely on every number here but `speed_class`. To change a car, add another. */
const car_spec car_specs[CAR_KINDS] = {
    [CAR_REVS] =
        {.name = "revs",
         .speed_class = 1,
         .grip = {53, 53},
         .downforce_q8 = 90,
         .downforce_top_speed = 53,
         .wing_downforce_q16 = 820,
         .drag = 60,
         .yaw_rate_per_force_q32 = 7637570,
         .gears = {{103, 161}, {0, 0}, {103, 161}, {66, 104}, {53, 82}, {46, 72}, {42, 65}}},
    /* Its rear grips more than its front, so it runs wide where the others spin. */
    [CAR_TOURING] = {.name = "touring",
                     .speed_class = 0,
                     .grip = {45, 53},
                     .downforce_q8 = 24,
                     .downforce_top_speed = 53,
                     .wing_downforce_q16 = 300,
                     .drag = 56,
                     .yaw_rate_per_force_q32 = 6500000,
                     .gears =
                         {{118, 120}, {0, 0}, {118, 120}, {80, 82}, {64, 65}, {55, 56}, {49, 50}}},
    [CAR_PROTOTYPE] = {
        .name = "prototype",
        .speed_class = 2,
        .grip = {58, 60},
        .downforce_q8 = 120,
        .downforce_top_speed = 66,
        .wing_downforce_q16 = 900,
        .drag = 52,
        .yaw_rate_per_force_q32 = 7637570,
        .gears = {{88, 190}, {0, 0}, {88, 190}, {58, 140}, {46, 112}, {39, 95}, {34, 83}}}};

static bool is_named(const car_spec *spec, const char *name)
{
    const char *own = spec->name;
    for (; *own && (*name == *own || *name == *own - 'a' + 'A'); own++)
        name++;
    return !*own && !*name;
}

bool car_kind_named(const char *name, car_kind *kind)
{
    for (car_kind each = 0; each < CAR_KINDS; each++)
        if (is_named(&car_specs[each], name)) {
            *kind = each;
            return true;
        }
    return false;
}

car_kind car_kind_among(uint32_t kinds, car_kind wanted)
{
    for (car_kind each = 0; each < CAR_KINDS && !(kinds >> wanted & 1); each++)
        if (kinds >> each & 1)
            return each;
    return kinds >> wanted & 1 ? wanted : CAR_REVS;
}

car_kind car_kind_in_turn(uint32_t kinds, uint32_t turn)
{
    car_kind allowed[CAR_KINDS];
    uint32_t count = 0;
    for (int speed_class = CAR_KINDS - 1; speed_class >= 0; speed_class--)
        for (car_kind each = 0; each < CAR_KINDS; each++)
            if (kinds >> each & 1 && car_specs[each].speed_class == speed_class)
                allowed[count++] = each;
    return count ? allowed[turn % count] : CAR_REVS;
}
