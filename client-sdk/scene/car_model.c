#include "client-sdk/scene/car_model.h"

#include "client-sdk/scene/car_shapes.h"
#include "common/math/angle.h"
#include "common/math/fixed.h"
#include <string.h>

#define COUNT(array) ((int)(sizeof(array) / sizeof((array)[0])))

#define OPENING 4 /* The section of the tub where the driver's opening starts. */
static const car_section tub[] = {
    {2480, 0, {150, 185, 215}, {45, 75, 40}, TRIM, TRIM, TRIM},
    {2150, 0, {140, 255, 330}, {85, 130, 65}, BODY, BODY, TRIM},
    {1600, 0, {120, 360, 470}, {140, 195, 95}, BODY, BODY, TRIM},
    {900, 0, {80, 460, 600}, {220, 285, 140}, BODY, BODY, BODY},
    {520, 0, {70, 500, 650}, {260, 330, 200}, BODY, BODY, HOLLOW},
    {-230, 0, {70, 500, 620}, {280, 350, 240}, BODY, BODY, BODY},
    {-900, 0, {70, 420, 540}, {250, 290, 150}, CARBON, BODY, BODY},
    {-1600, 0, {170, 300, 380}, {90, 125, 70}, NONE, NONE, NONE},
};
static const car_section airbox[] = {
    {-200, 0, {600, 900, 1030}, {170, 105, 50}, BODY, TRIM, TRIM},
    {-560, 0, {570, 830, 990}, {200, 115, 35}, BODY, TRIM, TRIM},
    {-1450, 0, {390, 440, 490}, {80, 50, 15}, NONE, NONE, NONE},
};
static const car_section sidepod[] = {
    {620, 450, {90, 350, 420}, {150, 175, 135}, TRIM, BODY, BODY},
    {-50, 480, {70, 400, 490}, {190, 215, 160}, TRIM, BODY, BODY},
    {-650, 400, {70, 320, 400}, {140, 160, 120}, CARBON, BODY, BODY},
    {-1150, 230, {90, 200, 250}, {50, 60, 40}, NONE, NONE, NONE},
};

static const car_section plain_tub[] = {
    {2450, 0, {130, 0, 220}, {80, 0, 50}, BODY, NONE, TRIM},
    {520, 0, {70, 0, 650}, {330, 0, 200}, BODY, NONE, HOLLOW},
    {-230, 0, {70, 0, 620}, {340, 0, 250}, BODY, NONE, BODY},
    {-1550, 0, {130, 0, 380}, {160, 0, 100}, NONE, NONE, NONE},
};
static const car_section plain_sidepod[] = {
    {600, 490, {70, 0, 450}, {190, 0, 180}, TRIM, NONE, BODY},
    {-720, 430, {70, 0, 400}, {140, 0, 130}, NONE, NONE, NONE},
};
static const car_section rough_tub[] = {
    {2400, 0, {100, 0, 220}, {90, 0, 60}, BODY, NONE, TRIM},
    {-200, 0, {70, 0, 820}, {660, 0, 170}, BODY, NONE, BODY},
    {-1500, 0, {100, 0, 420}, {300, 0, 160}, NONE, NONE, NONE},
};

static void front_wing(mesh_builder *mesh, bool fine)
{
    static const int16_t plate[4][2] = {{60, 2560}, {150, 2560}, {290, 2050}, {60, 2050}};
    car_blade(mesh, 800, 90, 2540, 140, fine ? 2240 : 2080, BODY, NONE);
    if (!fine)
        return;
    car_blade(mesh, 800, 140, 2250, 235, 2060, TRIM, CARBON);
    car_fin(mesh, -800, plate, BODY);
    car_fin(mesh, 800, plate, BODY);
}

static void rear_wing(mesh_builder *mesh, bool fine)
{
    static const int16_t plate[4][2] = {{640, -1380}, {990, -1330}, {1030, -1900}, {480, -1860}};
    static const int16_t pylon[4][2] = {{360, -1400}, {790, -1520}, {790, -1700}, {360, -1600}};
    car_fin(mesh, -500, plate, BODY);
    car_fin(mesh, 500, plate, BODY);
    if (!fine) {
        car_blade(mesh, 500, 760, -1600, 1020, -1860, TRIM, (TRIM & ~MESH_LIT) + 5);
        return;
    }
    car_blade(mesh, 500, 800, -1380, 790, -1720, CARBON, CARBON);
    car_blade(mesh, 500, 790, -1720, 900, -1810, BODY, (BODY & ~MESH_LIT) + 4);
    car_blade(mesh, 500, 900, -1810, 1020, -1860, TRIM, (TRIM & ~MESH_LIT) + 6);
    car_blade(mesh, 500, 560, -1600, 620, -1840, CARBON, CARBON);
    car_fin(mesh, -50, pylon, CARBON);
    car_fin(mesh, 50, pylon, CARBON);
}

static int wheel_ring(mesh_builder *mesh, int sides, chicane_vec3 centre, int32_t radius)
{
    int first = mesh->vertex_count;
    for (int side = 0; side < sides; side++) {
        uint16_t angle = (uint16_t)((2 * side + 1) * 32768 / sides);
        mesh_point(mesh, centre.x, centre.y + fixed_mul_q16(angle_cos_q16(angle), radius),
                   centre.z + fixed_mul_q16(angle_sin_q16(angle), radius));
    }
    return first;
}

static void fine_wheel(mesh_builder *mesh, int32_t radius, int32_t half_width)
{
    enum { SIDES = 16 };
    int treads[2];
    for (int out = -1; out <= 1; out += 2) {
        const int16_t profile[4][2] = {{(int16_t)(half_width - 35), (int16_t)radius},
                                       {(int16_t)half_width, (int16_t)(radius - 40)},
                                       {(int16_t)half_width, 185},
                                       {(int16_t)(half_width - 20), 160}};
        const uint32_t styles[3] = {CHICANE_RGB(38, 38, 44), TYRE_WALL, RIM};
        int rings[4];
        for (int i = 0; i < 4; i++)
            rings[i] =
                wheel_ring(mesh, SIDES, (chicane_vec3){out * profile[i][0], 0, 0}, profile[i][1]);
        for (int i = 0; i < 3; i++)
            mesh_tube(mesh, rings[i + (out < 0)], rings[i + (out > 0)], SIDES, styles[i]);
        int hub = mesh_point(mesh, out * (half_width - 50), 0, 0);
        for (int side = 0; side < SIDES; side++)
            mesh_quad(mesh, rings[3] + side, rings[3] + (side + 1) % SIDES, hub, hub,
                      MESH_TWO_SIDED | (side % 4 ? CHICANE_RGB(58, 60, 70) : RIM));
        treads[out > 0] = rings[0];
    }
    mesh_tube(mesh, treads[0], treads[1], SIDES, CHICANE_RGB(42, 42, 48));
}

static void plain_wheel(mesh_builder *mesh, int sides, chicane_vec3 centre, int32_t radius,
                        int32_t half_width)
{
    /* The flats, rather than the corners, touch the road. */
    radius += sides == 4 ? radius / 4 : radius / 16;
    int left =
        wheel_ring(mesh, sides, (chicane_vec3){centre.x - half_width, centre.y, centre.z}, radius);
    int right =
        wheel_ring(mesh, sides, (chicane_vec3){centre.x + half_width, centre.y, centre.z}, radius);
    for (int side = 0, last = sides - 1; side < sides; last = side++)
        mesh_quad(mesh, left + last, left + side, right + side, right + last,
                  side == sides / 2 ? NONE : TYRE);
    mesh_cap(mesh, left, sides, false, sides > 4 || centre.x < 0 ? TYRE_WALL : NONE);
    mesh_cap(mesh, right, sides, true, sides > 4 || centre.x > 0 ? TYRE_WALL : NONE);
}

static void plain_axle(mesh_builder *mesh, int sides, bool front)
{
    int32_t radius = front ? CAR_MODEL_FRONT_RADIUS_MM : CAR_MODEL_REAR_RADIUS_MM;
    int32_t x = front ? CAR_MODEL_FRONT_TRACK_MM : CAR_MODEL_REAR_TRACK_MM;
    int32_t z = front ? CAR_MODEL_FRONT_AXLE_MM : CAR_MODEL_REAR_AXLE_MM;
    for (int out = -1; out <= 1; out += 2)
        plain_wheel(mesh, sides, (chicane_vec3){out * x, radius, z}, radius, front ? 140 : 195);
}

static void wishbones(mesh_builder *mesh, int32_t axle_z, int32_t hub_x, bool fine)
{
    for (int arm = 0; arm < (fine ? 8 : 4); arm++) {
        int32_t out = arm & 1 ? 1 : -1, root_z = axle_z + (arm & 2 ? 220 : -260);
        int32_t y = arm & 4 ? 200 : 370;
        int first = mesh_point(mesh, out * 140, y, root_z + 28);
        mesh_point(mesh, out * hub_x, y + 10, axle_z + 22);
        mesh_point(mesh, out * hub_x, y - 10, axle_z - 22);
        mesh_point(mesh, out * 140, y - 24, root_z - 28);
        mesh_cap(mesh, first, 4, true, MESH_TWO_SIDED | CHICANE_RGB(30, 32, 40));
    }
}

static void helmet(mesh_builder *mesh, bool fine)
{
    static const int16_t bands[][2] = {{610, 105}, {700, 138}, {775, 138}, {840, 100}};
    int sides = fine ? 10 : 4,
        ring = mesh_ring(mesh, sides, 0, bands[0][0], 0, fine ? 105 : 160, 0);
    for (int band = fine ? 1 : 3; band < COUNT(bands); band++) {
        int next = mesh_ring(mesh, sides, 0, bands[band][0], 0, bands[band][1], 0);
        for (int side = 0, last = sides - 1; side < sides; last = side++) {
            bool visor = band == 2 && (side <= 2 || side == sides - 1);
            mesh_quad(mesh, ring + last, ring + side, next + side, next + last,
                      visor ? HOLLOW : HELMET);
        }
        ring = next;
    }
    if (fine)
        mesh_cone(mesh, ring, mesh_point(mesh, 0, 880, 0), sides, HELMET);
    else
        mesh_cap(mesh, ring, sides, true, HELMET);
}

static void mirrors(mesh_builder *mesh)
{
    for (int x = -430; x <= 430; x += 860) {
        mesh_box(mesh, (mesh_extent){x - 55, x + 55, 610, 660, 760, 810}, BODY);
        mesh_panel(mesh, x - 48, x + 48, 616, 654, 757, CHICANE_RGB(150, 186, 220));
        int stem = mesh_point(mesh, x * 5 / 8, 500, 785);
        mesh_point(mesh, x * 7 / 8, 615, 785);
        mesh_point(mesh, x * 15 / 16, 615, 785);
        mesh_point(mesh, x * 11 / 16, 480, 785);
        mesh_cap(mesh, stem, 4, true, MESH_TWO_SIDED | CHICANE_RGB(30, 32, 40));
    }
}

/* Strips that do not overlap, since each darkens what is under it: (z, half width) of the joins. */
static void shadow(mesh_builder *mesh, bool fine)
{
    static const int16_t outline[][2] = {{2540, 800},  {2080, 820}, {2060, 260}, {1900, 260},
                                         {1880, 930},  {1300, 930}, {1280, 330}, {700, 400},
                                         {600, 720},   {-650, 740}, {-720, 970}, {-1420, 970},
                                         {-1480, 560}, {-1900, 540}};
    static const int16_t wedge[][2] = {{2200, 720}, {-1600, 920}};
    const int16_t(*joins)[2] = fine ? outline : wedge;
    for (int i = 0; i < (fine ? COUNT(outline) : COUNT(wedge)); i++) {
        int left = mesh_point(mesh, -joins[i][1], 15, joins[i][0]);
        mesh_point(mesh, joins[i][1], 15, joins[i][0]);
        if (i > 0)
            mesh_quad(mesh, left - 2, left - 1, left + 1, left, SHADOW);
    }
}

/* The tub from the nose to the driver's shoulders, with the lid off its opening. */
static void open_tub(mesh_builder *mesh)
{
    car_section parts[OPENING + 2];
    memcpy(parts, tub, sizeof parts);
    parts[OPENING].top = NONE;
    car_loft(mesh, parts, COUNT(parts), 1, NONE, NONE);
    const car_section *front = &tub[OPENING], *back = front + 1;
    int first = mesh->vertex_count;
    for (int out = -1; out <= 1; out += 2) {
        mesh_point(mesh, out * front->half_width[2], front->y[2], front->z);
        mesh_point(mesh, out * front->half_width[2], 300, front->z);
        int rim = mesh_point(mesh, out * back->half_width[2], back->y[2], back->z);
        mesh_quad(mesh, rim - 2, rim - 1, rim, rim, MESH_TWO_SIDED | CHICANE_RGB(34, 36, 46));
    }
    mesh_quad(mesh, first + 1, first, first + 3, first + 4, HOLLOW);
}

static void fine_body(mesh_builder *mesh, bool from_inside)
{
    if (from_inside)
        open_tub(mesh);
    else
        car_loft(mesh, tub, COUNT(tub), 1, TRIM, CARBON);
    for (int mirror = -1; mirror <= 1; mirror += 2)
        car_loft(mesh, sidepod, COUNT(sidepod), mirror, HOLLOW, CARBON);
    front_wing(mesh, true);
    wishbones(mesh, CAR_MODEL_FRONT_AXLE_MM, CAR_MODEL_FRONT_TRACK_MM - 100, true);
    mirrors(mesh);
    shadow(mesh, true);
    if (from_inside)
        return;
    car_loft(mesh, airbox, COUNT(airbox), 1, HOLLOW, CARBON);
    rear_wing(mesh, true);
    wishbones(mesh, CAR_MODEL_REAR_AXLE_MM, CAR_MODEL_REAR_TRACK_MM - 150, true);
    helmet(mesh, true);
    car_blade(mesh, 430, 70, -700, 210, -1620, CARBON, HOLLOW);
    mesh_panel(mesh, -55, 55, 235, 345, -1610, LAMP);
}

static void plain_body(mesh_builder *mesh)
{
    shadow(mesh, false);
    car_loft(mesh, plain_tub, COUNT(plain_tub), 1, NONE, LAMP);
    for (int mirror = -1; mirror <= 1; mirror += 2)
        car_loft(mesh, plain_sidepod, COUNT(plain_sidepod), mirror, HOLLOW, CARBON);
    int cover = mesh_point(mesh, -200, 610, -230);
    mesh_point(mesh, 200, 610, -230);
    mesh_point(mesh, 0, 420, -1400);
    int peak = mesh_point(mesh, 0, 1030, -260);
    mesh_quad(mesh, cover, cover + 1, peak, peak, HOLLOW);
    mesh_quad(mesh, cover + 1, cover + 2, peak, peak, TRIM);
    mesh_quad(mesh, cover + 2, cover, peak, peak, (TRIM & ~MESH_LIT) + 2);
    helmet(mesh, false);
    front_wing(mesh, false);
    rear_wing(mesh, false);
    plain_axle(mesh, 6, false);
}

static void handwheel(mesh_builder *mesh, bool fine)
{
    int sides = fine ? 16 : 8, rings[2];
    for (int ring = 0; ring < 2; ring++) {
        rings[ring] = mesh->vertex_count;
        for (int side = 0; side < sides; side++) {
            uint16_t angle = (uint16_t)((2 * side - 1) * 32768 / sides);
            int32_t radius = ring ? 100 : 128;
            mesh_point(mesh, fixed_mul_q16(angle_sin_q16(angle), radius),
                       fixed_mul_q16(angle_cos_q16(angle), radius), 0);
        }
    }
    for (int side = 0, last = sides - 1; side < sides; last = side++)
        mesh_quad(mesh, rings[0] + last, rings[0] + side, rings[1] + side, rings[1] + last,
                  side == 1 && fine ? CHICANE_RGB(255, 208, 40) : CHICANE_RGB(62, 64, 76));
    mesh_panel(mesh, -105, 105, -18, 18, 2, CHICANE_RGB(140, 146, 160));
    if (!fine)
        return;
    mesh_panel(mesh, -42, 42, -40, 34, -2, CHICANE_RGB(44, 46, 58));
    mesh_panel(mesh, -28, -12, 4, 20, -5, CHICANE_RGB(240, 56, 48));
    mesh_panel(mesh, 12, 28, 4, 20, -5, CHICANE_RGB(72, 224, 112));
    for (int32_t x = -114; x <= 114; x += 228)
        mesh_box(mesh, (mesh_extent){x - 26, x + 26, -25, 45, -45, 20}, HELMET);
}

static void speck(mesh_builder *mesh)
{
    int tail = mesh_point(mesh, -520, 150, -1500);
    mesh_point(mesh, -420, 950, -1500);
    mesh_point(mesh, 420, 950, -1500);
    mesh_point(mesh, 520, 150, -1500);
    mesh_cap(mesh, tail, 4, true, BODY);
    int nose = mesh_point(mesh, 0, 150, 2400);
    for (int i = 0; i < 3; i++)
        mesh_quad(mesh, tail + i + 1, tail + i, nose, nose, BODY);
    mesh_panel(mesh, -920, 920, 0, 600, -900, MESH_TWO_SIDED | TYRE_WALL);
}

void car_model_begin(mesh_builder *mesh, car_part part, bool fine)
{
    /* The GTE sees 2^15 units ahead, so the further a part may be, the coarser its units. */
    int unit_shift = fine ? 11 : part == CAR_PART_SPECK ? 6 : part == CAR_PART_ROUGH ? 8 : 9;
    mesh->overhead_light = true;
    mesh_begin(mesh, unit_shift, (chicane_vec3){0, 0, 0});
}

void car_model_build(mesh_builder *mesh, car_part part, bool fine)
{
    car_model_begin(mesh, part, fine);
    switch (part) {
    case CAR_PART_BODY:
        if (fine)
            fine_body(mesh, false);
        else
            plain_body(mesh);
        break;
    case CAR_PART_COCKPIT:
        if (fine) {
            fine_body(mesh, true);
            break;
        }
        open_tub(mesh);
        front_wing(mesh, false);
        wishbones(mesh, CAR_MODEL_FRONT_AXLE_MM, CAR_MODEL_FRONT_TRACK_MM - 100, false);
        break;
    case CAR_PART_FRONT_WHEEL:
        if (fine)
            fine_wheel(mesh, CAR_MODEL_FRONT_RADIUS_MM, 140);
        else
            plain_wheel(mesh, 8, (chicane_vec3){0, 0, 0}, CAR_MODEL_FRONT_RADIUS_MM, 140);
        break;
    case CAR_PART_REAR_WHEEL:
        if (fine)
            fine_wheel(mesh, CAR_MODEL_REAR_RADIUS_MM, 195);
        break;
    case CAR_PART_HANDWHEEL:
        handwheel(mesh, fine);
        break;
    case CAR_PART_PLAIN:
        plain_body(mesh);
        plain_axle(mesh, 6, true);
        break;
    case CAR_PART_ROUGH:
        shadow(mesh, false);
        car_loft(mesh, rough_tub, COUNT(rough_tub), 1, NONE, CARBON);
        car_blade(mesh, 500, 760, -1600, 1020, -1860, TRIM | MESH_TWO_SIDED, NONE);
        plain_axle(mesh, 4, false);
        plain_axle(mesh, 4, true);
        break;
    default:
        speck(mesh);
        break;
    }
}

/* Seen from lower z, at the model's origin. */
static void number_plate(mesh_builder *mesh, const char *digits, int32_t pixel_mm, bool fine)
{
    /* An ordering table goes by distance, and at equal distances puts the first face on top. */
    mesh_text(mesh, digits, 0, 0, fine ? -2 : -40, pixel_mm, (fine ? MESH_MARK : 0) | HOLLOW);
    mesh_panel(mesh, -7 * pixel_mm, 7 * pixel_mm, -9 * pixel_mm / 2, 9 * pixel_mm / 2, 0, PLATE);
}

void car_model_number(mesh_builder *mesh, chicane_car_kind kind, unsigned number, bool fine)
{
    /* On the tail, and on each side. */
    static const chicane_vec3 plates_mm[CHICANE_CAR_KINDS][3] = {
        {{0, 905, -1905}, {-508, 810, -1630}, {508, 810, -1630}},
        {{0, 560, -1905}, {-872, 420, 0}, {872, 420, 0}},
        {{0, 370, -1905}, {-878, 340, 0}, {878, 340, 0}}};
    static const uint16_t yaws[] = {0, ANGLE_HALF_TURN / 2, ANGLE_HALF_TURN * 3 / 2};
    const char digits[] = {(char)('0' + number / 10), (char)('0' + number % 10), '\0'};
    mesh_begin(mesh, fine ? 11 : 9, (chicane_vec3){0, 0, 0});
    for (int i = 0; i < (fine ? COUNT(yaws) : 1); i++) {
        const chicane_vec3 *at = &plates_mm[kind][i];
        mesh_place(mesh,
                   (chicane_vec3){at->x * CHICANE_METRE / 1000, at->y * CHICANE_METRE / 1000,
                                  at->z * CHICANE_METRE / 1000},
                   yaws[i], 256);
        number_plate(mesh, digits + (number < 10), fine ? 28 : 36, fine);
    }
}
