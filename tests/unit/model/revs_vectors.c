/* The live rotation and drag, against outputs of the original program's routines. */
#include "common/car/forces.h"
#include "tests/support/suite.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define LINE_BYTES 256

static FILE *open_table(const char *name)
{
    char heading[LINE_BYTES];
    FILE *file = fopen(test_data_path(name), "r");
    ck_assert_msg(file && fgets(heading, sizeof heading, file), "cannot read %s", name);
    return file;
}

static bool read_row(FILE *file, int32_t *columns, int count)
{
    char line[LINE_BYTES];
    char *at = fgets(line, sizeof line, file);
    for (int i = 0; at && i < count; i++) {
        columns[i] = (int32_t)strtol(at, &at, 10);
        at++;
    }
    return at != NULL;
}

/* At the very limit, the original's own rounding can carry it over. */
static bool overflowed(double value, int32_t original)
{
    return value < INT16_MIN || value > INT16_MAX ||
           (fabs(value) > INT16_MAX - 3 && (value < 0) != (original < 0));
}

START_TEST(rotation_is_within_three_units_of_the_original)
{
    enum { TO_CAR, YAW, SINE, COSINE, IN_X, IN_Z, OUT_X, OUT_Z, COLUMNS };
    FILE *file = open_table("revs/rotate_vector.csv");
    int32_t row[COLUMNS];
    int rows = 0;
    double worst = 0;
    while (read_row(file, row, COLUMNS)) {
        if (row[YAW] < 0)
            continue;
        car_rotation turn = rotation_of((uint16_t)row[YAW]);
        ck_assert_int_eq(turn.sin_q16, row[SINE] & 1 ? 1 - row[SINE] : row[SINE]);
        ck_assert_int_eq(turn.cos_q16, row[COSINE] & 1 ? 1 - row[COSINE] : row[COSINE]);
        car_vector in = {row[IN_X] * 256, row[IN_Z] * 256};
        car_vector out = row[TO_CAR] ? rotation_to_car(turn, in) : rotation_to_world(turn, in);
        if (overflowed(out.x / 256.0, row[OUT_X]) || overflowed(out.z / 256.0, row[OUT_Z]))
            continue;
        rows++;
        worst =
            fmax(worst, fmax(fabs(out.x / 256.0 - row[OUT_X]), fabs(out.z / 256.0 - row[OUT_Z])));
    }
    fclose(file);
    printf("rotation: worst gap %.2f units in %d rows (3 allowed)\n", worst, rows);
    ck_assert_int_gt(rows, 1100);
    ck_assert_double_le(worst, 3);
}
END_TEST

START_TEST(drag_is_within_one_unit_of_the_original)
{
    enum { FRONT, REAR, BALANCE, SIDE, SPEED, FORWARD, BUMP, IN_X, IN_Z, OUT_X, OUT_Z, COLUMNS };
    FILE *file = open_table("revs/wing_balance.csv");
    int32_t row[COLUMNS];
    int rows = 0;
    double worst = 0;
    while (read_row(file, row, COLUMNS)) {
        bool doubling_wraps = row[BUMP] && fixed_max(abs(row[SIDE]), row[SPEED]) >= 128;
        if (row[FRONT] < 0 || doubling_wraps)
            continue;
        car_setup setup = CAR_WINGS(row[FRONT], row[REAR]);
        ck_assert_int_eq(force_wing_balance(setup), row[BALANCE]);
        car_vector drag = force_of_drag(setup, row[SIDE] * FIXED_ONE_Q16,
                                        row[SPEED] * FIXED_ONE_Q16, row[FORWARD], row[BUMP] != 0);
        double x = row[IN_X] + drag.x / 256.0;
        double z = row[IN_Z] + drag.z / 256.0;
        if (overflowed(x, row[OUT_X]) || overflowed(z, row[OUT_Z]))
            continue;
        rows++;
        worst = fmax(worst, fmax(fabs(x - row[OUT_X]), fabs(z - row[OUT_Z])));
    }
    fclose(file);
    printf("drag: worst gap %.2f units in %d rows (1 allowed)\n", worst, rows);
    ck_assert_int_gt(rows, 850);
    ck_assert_double_le(worst, 1);
}
END_TEST

DATA_SUITE(revs_vectors, rotation_is_within_three_units_of_the_original,
           drag_is_within_one_unit_of_the_original)
