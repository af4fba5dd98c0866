/* Puts the cars in sight on the stage, the nearest in the most detail. */
#include "client-sdk/scene/stage.h"
#include "common/math/fixed.h"

#define CAR_RADIUS_M_Q4 48
#define LABEL_RANGE_M 60
#define LABEL_HEIGHT_M_Q8 330
#define FULL_LOCK_ANGLE 4600
/* A wheel of 0.315 m turns this far in a metre. */
#define WHEEL_ANGLE_PER_M 33100

/* A car's range in sixteenths of a metre, above its place in the frame: one word is quick to sort.
 */
typedef int32_t sighting;
#define PLACE_BITS 6

typedef struct {
    chicane_scene *scene;
    const chicane_pose *pose;
    const uint32_t *paints;
    uint8_t flags;
    chicane_car_kind kind;
} car_pass;

static inline chicane_draw *add_mesh(const car_pass *pass, const chicane_mesh *mesh,
                                     chicane_vec3 at_m_q16)
{
    chicane_draw *draw = stage_add(pass->scene, mesh, at_m_q16, CAR_RADIUS_M_Q4);
    if (!draw)
        return NULL;
    draw->paints = pass->paints;
    draw->yaw = pass->pose->yaw;
    /* A speck is too small to be seen to lean, and level is quicker. */
    if (mesh != &pass->scene->car_parts[CHICANE_REVS][CAR_PART_SPECK]) {
        draw->pitch = pass->pose->pitch;
        draw->roll = pass->pose->roll;
    }
    draw->flags |= pass->flags;
    return draw;
}

static chicane_draw *add_part(const car_pass *pass, car_part part, chicane_vec3 at_m_q16)
{
    return add_mesh(pass, &pass->scene->car_parts[pass->kind][part], at_m_q16);
}

/* At low detail only the nearest few cars have one, and they share the places. */
static OUT_OF_LINE void add_number(const car_pass *pass, int place, unsigned number)
{
    chicane_scene *scene = pass->scene;
    bool fine = scene->land.fine;
    int faces = CAR_NUMBER_FACES(fine);
    stage_number *plates = &scene->numbers[place];
    if (plates->number != number || plates->kind != pass->kind) {
        mesh_builder mesh = {.vertices = scene->number_room.vertices + place * 4 * faces,
                             .faces = scene->number_room.faces + place * faces,
                             .vertex_limit = 4 * faces,
                             .face_limit = faces};
        car_model_number(&mesh, pass->kind, number, fine);
        *plates = (stage_number){number, pass->kind, mesh_finish(&mesh)};
    }
    add_mesh(pass, &plates->mesh, pass->pose->position_m_q16);
}

static chicane_draw *add_fitted(const car_pass *pass, const chicane_rotation *to_world,
                                car_part part, chicane_vec3 at_mm)
{
    chicane_vec3 local = {at_mm.x * 16777 >> 9, at_mm.y * 16777 >> 9, at_mm.z * 16777 >> 9};
    const chicane_vec3 *origin = &pass->pose->position_m_q16;
    return add_part(pass, part,
                    (chicane_vec3){origin->x + 2 * rotation_row(to_world, 0, local),
                                   origin->y + 2 * rotation_row(to_world, 1, local),
                                   origin->z + 2 * rotation_row(to_world, 2, local)});
}

/* A body, with the parts that move on it. */
static OUT_OF_LINE void add_jointed(const car_pass *pass, car_part body)
{
    const chicane_pose *pose = pass->pose;
    bool fine = pass->scene->land.fine;
    chicane_rotation to_world = orientation_of(pose->yaw, pose->pitch, pose->roll);
    int32_t steer = pose->steer * FULL_LOCK_ANGLE / CHICANE_FULL_LOCK;
    int16_t spin = (int16_t)-fixed_mul_q16(pose->along_m_q16, WHEEL_ANGLE_PER_M);
    add_part(pass, body, pose->position_m_q16);
    int wheels = fine && body == CAR_PART_BODY ? 4 : pass->kind == CHICANE_REVS ? 2 : 0;
    for (int wheel = 0; wheel < wheels; wheel++) {
        int32_t out = wheel & 1 ? 1 : -1;
        chicane_draw *draw =
            wheel < 2
                ? add_fitted(pass, &to_world, CAR_PART_FRONT_WHEEL,
                             (chicane_vec3){out * CAR_MODEL_FRONT_TRACK_MM,
                                            CAR_MODEL_FRONT_RADIUS_MM, CAR_MODEL_FRONT_AXLE_MM})
                : add_fitted(pass, &to_world, CAR_PART_REAR_WHEEL,
                             (chicane_vec3){out * CAR_MODEL_REAR_TRACK_MM, CAR_MODEL_REAR_RADIUS_MM,
                                            CAR_MODEL_REAR_AXLE_MM});
        if (!draw)
            return;
        draw->yaw = (uint16_t)(pose->yaw + (wheel < 2 ? steer : 0));
        draw->roll = 0;
        if (fine)
            draw->pitch = spin;
    }
    if (!fine && body != CAR_PART_COCKPIT)
        return;
    chicane_draw *handwheel =
        add_fitted(pass, &to_world, CAR_PART_HANDWHEEL,
                   (chicane_vec3){0, CAR_MODEL_HANDWHEEL_Y_MM, CAR_MODEL_HANDWHEEL_Z_MM});
    if (handwheel)
        handwheel->roll = (int16_t)(pose->roll + 4 * steer);
}

/* `rank` counts the nearer cars: at low detail, only a few get many faces. */
static car_part model_for(const chicane_scene *scene, int32_t range_m_q4, int rank, bool followed)
{
    int32_t seen_m = range_m_q4 * 16 / scene->zoom_q8;
    if (scene->land.fine)
        return seen_m < 90 ? CAR_PART_BODY : CAR_PART_PLAIN;
    if (seen_m < 24 && (followed || rank < 3))
        return followed ? CAR_PART_BODY : CAR_PART_PLAIN;
    return seen_m < 56 && rank < 8 ? CAR_PART_ROUGH : CAR_PART_SPECK;
}

static void add_label(chicane_scene *scene, int car, const chicane_pose *pose)
{
    chicane_frame *frame = &scene->frame;
    if (frame->label_count == (scene->land.fine ? STAGE_LABELS : 2))
        return;
    const chicane_vec3 *at = &pose->position_m_q16, *eye = &frame->eye_m_q16;
    chicane_vec3 offset = {(at->x - eye->x) >> 8, ((at->y - eye->y) >> 8) + LABEL_HEIGHT_M_Q8,
                           (at->z - eye->z) >> 8};
    chicane_vec3 seen = {rotation_row(&frame->rotation, 0, offset),
                         rotation_row(&frame->rotation, 1, offset),
                         rotation_row(&frame->rotation, 2, offset)};
    if (seen.z > 4 * 256)
        scene->labels[frame->label_count++] = (chicane_label){car, seen};
}

/* Lists them nearest first. */
static IN_ONE_PIECE int find_cars(const chicane_scene *scene, sighting seen[CHICANE_MAX_CARS + 1])
{
    int count = 0;
    int32_t far_m_q4 = scene->frame.far_m * (scene->land.fine ? 8 : 10);
    const camera_bounds bounds = scene->bounds;
    for (int index = 0; index < (int)scene->frame.car_count; index++) {
        chicane_vec3 offset = stage_offset_m_q4(scene, scene->cars[index].pose.position_m_q16);
        int32_t range_m_q4 = stage_range(offset.x, offset.z);
        if (range_m_q4 > far_m_q4 || fixed_abs(offset.y) > far_m_q4 ||
            !camera_sees(&bounds, offset, CAR_RADIUS_M_Q4))
            continue;
        sighting next = range_m_q4 << PLACE_BITS | index;
        int place = count++;
        for (; place > 0 && seen[place - 1] > next; place--)
            seen[place] = seen[place - 1];
        seen[place] = next;
    }
    return count;
}

/* A car that the camera is inside would fill the picture, and a ghost inside the followed car would
 * blot it out. */
static bool is_in_the_way(const chicane_vec3 *at, int32_t range_m_q4, bool faint,
                          const chicane_pose *followed)
{
    return range_m_q4 < (faint ? 40 : 16) ||
           (faint && followed &&
            stage_range((followed->position_m_q16.x >> 12) - (at->x >> 12),
                        (followed->position_m_q16.z >> 12) - (at->z >> 12)) < 16);
}

IN_ONE_PIECE void stage_add_cars(chicane_scene *scene, const chicane_race *race,
                                 const chicane_view *view)
{
    sighting seen[CHICANE_MAX_CARS + 1];
    int count = find_cars(scene, seen);
    const chicane_pose *followed_pose = chicane_frame_pose(&scene->frame, view->car);
    for (int rank = 0; rank < count; rank++) {
        const chicane_placing *placing = &scene->cars[seen[rank] & ((1 << PLACE_BITS) - 1)];
        int32_t range_m_q4 = seen[rank] >> PLACE_BITS;
        int car = placing->car;
        const chicane_pose *pose = &placing->pose;
        bool followed = car == view->car;
        bool faint = !followed && (car == CHICANE_GHOST || pose->flags & CHICANE_CAR_INTANGIBLE);
        if (followed ? view->camera == CHICANE_CAMERA_REAR
                     : is_in_the_way(&pose->position_m_q16, range_m_q4, faint, followed_pose))
            continue;
        uint32_t *paints = scene->car_paints[car];
        chicane_livery livery = chicane_race_livery(race, car);
        if (scene->car_colours[car] != livery.colour)
            car_model_paints(car, livery.colour, paints);
        scene->car_colours[car] = livery.colour;
        paints[CAR_PAINT_LAMP] =
            pose->flags & CHICANE_CAR_BRAKING ? CHICANE_RGB(255, 48, 32) : CHICANE_RGB(72, 20, 24);
        car_part model = followed && view->camera == CHICANE_CAMERA_COCKPIT
                             ? CAR_PART_COCKPIT
                             : model_for(scene, range_m_q4, rank, followed);
        car_pass pass = {scene, pose, paints,
                         CHICANE_DRAW_TURNED | (faint ? CHICANE_DRAW_FAINT : 0),
                         model == CAR_PART_SPECK ? CHICANE_REVS : chicane_race_car_kind(race, car)};
        bool fine = scene->land.fine;
        bool numbered = model == CAR_PART_BODY || (!fine && model == CAR_PART_PLAIN);
        if (livery.number && numbered && (fine || rank < STAGE_LOW_NUMBERS))
            add_number(&pass, fine ? car : rank, livery.number);
        if (model <= CAR_PART_COCKPIT)
            add_jointed(&pass, model);
        else
            add_part(&pass, model, pose->position_m_q16);
        if (!followed && range_m_q4 < LABEL_RANGE_M * 16)
            add_label(scene, car, pose);
    }
}
