#include "tests/support/gps_log.h"

#include "common/math/random.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define LATITUDE 45
#define METRES_A_DEGREE_EAST 78846.8
#define METRES_A_DEGREE_NORTH 111131.7
#define GRIP_M_S2 12
#define TOP_SPEED_M_S 55
#define APPROACH_SPEED_M_S 14

typedef struct {
    FILE *out;
    gps_drive drive;
    double error_m[3];
} receiver;

static double gaussian(uint32_t *state)
{
    double radius = sqrt(-2 * log((random_next(state) + 1.0) / 4294967296.0));
    return radius * cos(2 * M_PI * random_next(state) / 4294967296.0);
}

/* `aside_m` is to the left of the road. */
static void put_fix(receiver *self, const track_road *road, double along_m, double aside_m)
{
    gps_drive *drive = &self->drive;
    const double kept =
        drive->drift_seconds > 0 ? exp(-1 / (drive->drift_seconds * drive->fixes_a_second)) : 0;
    for (int axis = 0; axis < 3; axis++)
        self->error_m[axis] = kept * self->error_m[axis] +
                              sqrt(1 - kept * kept) * drive->noise_m * gaussian(&drive->seed);
    const road_point at = road_point_at(road, (int32_t)fmod(along_m * 65536, road->length_m_q16),
                                        (int32_t)(-aside_m * 65536));
    fprintf(self->out, "<trkpt lat=\"%.7f\" lon=\"%.7f\"><ele>%.1f</ele></trkpt>\n",
            LATITUDE + (at.z_m_q16 / 65536.0 + self->error_m[0]) / METRES_A_DEGREE_NORTH,
            9 + (at.x_m_q16 / 65536.0 + self->error_m[1]) / METRES_A_DEGREE_EAST,
            180 + at.y_m_q16 / 65536.0 + 2 * self->error_m[2]);
}

static void stand(receiver *self, const track_road *road, double along_m, double aside_m)
{
    for (int fix = 0; fix < self->drive.wait_seconds * self->drive.fixes_a_second; fix++)
        put_fix(self, road, along_m, aside_m);
}

/* Slow enough for every bend nearby. */
static double speed_m_s(const track_road *road, double along_m)
{
    const road_place place =
        road_place_at(road, (int32_t)fmod(along_m * 65536, road->length_m_q16), 0);
    double square = TOP_SPEED_M_S * TOP_SPEED_M_S;
    for (int step = -48; step <= 48; step += 2) {
        uint32_t sample = (place.sample + road->sample_count + (uint32_t)step) % road->sample_count;
        double radius_m = 65536.0 / (abs(road->samples[sample].curvature_per_m_q16) + 1);
        square = fmin(square, GRIP_M_S2 * (radius_m + 4 * abs(step)));
    }
    return sqrt(square);
}

char *gps_log(const track_road *road, gps_drive drive)
{
    char *text = NULL;
    size_t bytes;
    receiver self = {.out = open_memstream(&text, &bytes), .drive = drive};
    if (!self.out)
        abort();
    fputs("<?xml version=\"1.0\"?>\n<gpx version=\"1.1\"><trk><trkseg>\n", self.out);
    const int approach_fixes = (int)(drive.approach_m / APPROACH_SPEED_M_S * drive.fixes_a_second);
    const double lap_m = road->length_m_q16 / 65536.0;
    stand(&self, road, 0, drive.approach_m);
    for (int fix = approach_fixes; fix > 0; fix--)
        put_fix(&self, road, 0, drive.approach_m * fix / approach_fixes);
    double along_m = 0;
    while (along_m < drive.laps * lap_m) {
        put_fix(&self, road, along_m, 0);
        double step_m = speed_m_s(road, along_m) / drive.fixes_a_second;
        if (along_m < lap_m / 2 && along_m + step_m >= lap_m / 2)
            stand(&self, road, along_m, 0);
        along_m += step_m;
    }
    for (int fix = 0; fix < approach_fixes; fix++)
        put_fix(&self, road, along_m, drive.approach_m * fix / approach_fixes);
    fputs("</trkseg></trk></gpx>\n", self.out);
    fclose(self.out);
    return text;
}
