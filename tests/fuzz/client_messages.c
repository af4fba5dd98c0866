/* A hostile server, after decryption, against a client that is racing with the pilot engaged.
 *
 * Random bytes seldom make a snapshot or a ghost that is accepted, so some steps use them as edits
 * (a byte of place, and one to flip there) to real ones. */
#include "client-sdk/core/online/client.h"
#include "server/core/link/capture.h"
#include "tests/fuzz/onlooker.h"
#include "tests/fuzz/script.h"
#include "tests/support/courses.h"

#include <chicane/pilot.h>

#define MOST_STEPS 64
#define CARS 4
#define PROOF_TICKS 40
#define SNAPSHOT_HEAD_BYTES 4

enum {
    MESSAGE,
    EVENT,
    CARS_EDITED,
    STATE_EDITED,
    GHOST_EDITED,
    SHORT_WAIT,
    LONG_WAIT,
    GAME,
    ACTIONS
};

static const chicane_client_config config = {.max_course_m = 1000};
static test_course *track;
static race_field field;
static uint8_t proof[1024];
static size_t proof_bytes;
static chicane_client *client;
static uint8_t *racing; /* The client's memory once it is in the race. */
static uint32_t now_us, tick;

static void edit(uint8_t *bytes, size_t count, const uint8_t *edits, size_t edit_bytes)
{
    for (size_t i = 0; i + 1 < edit_bytes; i += 2)
        bytes[edits[i] % count] ^= edits[i + 1];
}

static void tell(Chicane__Event__KindCase kind, void *part)
{
    static uint8_t packed[COURSE_MAX_WIRE_BYTES];
    Chicane__Event event = CHICANE__EVENT__INIT;
    event.kind_case = kind;
    event.timing = part; /* Every kind that is a message shares this member. */
    client_take_event(client, packed, chicane__event__pack(&event, packed));
}

/* The head is the step in ticks, the lead, the margin, and whether a state or a checksum goes. */
static void send_snapshot(const uint8_t *data, size_t bytes, bool edit_state)
{
    uint8_t cars[CARS_MAX_BYTES], state[RACER_MAX_WIRE_BYTES], packed[2 * WIRE_MESSAGE_BYTES];
    if (bytes < SNAPSHOT_HEAD_BYTES)
        return;
    tick += data[0];
    cars_frame frame;
    capture_frame(&field, tick, &frame);
    Chicane__ServerMessage message = CHICANE__SERVER_MESSAGE__INIT;
    message.has_tick = message.has_tick_high = message.has_cars = true;
    message.has_lead = message.has_margin = message.has_late = true;
    message.tick = tick & WIRE_SHORT_MASK;
    message.tick_high = tick >> WIRE_SHORT_BITS;
    message.lead = data[1] - 128;
    message.margin = data[2] - 128;
    message.late = message.checksum = data[3];
    message.has_state = data[3] & 1;
    message.has_checksum = !message.has_state;
    message.cars = (ProtobufCBinaryData){cars_encode(&frame, NULL, CARS_DENSE, cars), cars};
    message.state = (ProtobufCBinaryData){racer_write(&field.racers[0], state), state};
    ProtobufCBinaryData edited = edit_state ? message.state : message.cars;
    edit(edited.data, edited.len, data + SNAPSHOT_HEAD_BYTES, bytes - SNAPSHOT_HEAD_BYTES);
    chicane_client_receive(client, packed, chicane__server_message__pack(&message, packed), now_us);
}

static void send_ghost(const uint8_t *edits, size_t edit_bytes)
{
    uint8_t edited[sizeof proof];
    memcpy(edited, proof, proof_bytes);
    edit(edited, proof_bytes, edits, edit_bytes);
    Chicane__Ghost sent = CHICANE__GHOST__INIT;
    sent.proof = (ProtobufCBinaryData){proof_bytes, edited};
    if (chicane_client_request_ghost(client, 0) == CHICANE_OK)
        tell(CHICANE__EVENT__KIND_GHOST, &sent);
}

/* Two pairs of cars that overlap, on a lap that has just begun. */
static void make_field(void)
{
    track = test_course_random(3, 900, TEST_COURSE_HILLS | TEST_COURSE_CROSSOVER);
    field_init(&field, &track->road, true);
    for (uint32_t seat = 0; seat < CARS; seat++) {
        racer placed;
        racer_init_on_grid(&placed, &track->road, seat / 2, CAR_DEFAULT_SETUP, seat, 1, true);
        field_place(&field, seat, seat, &placed);
    }
    const car_controls controls[FIELD_SEATS] = {{.throttle = 200, .gear = 1}};
    field_step(&field, controls);
    proof_recorder recorder;
    proof_recorder_init(&recorder, proof, sizeof proof);
    proof_begin(&recorder, &field.racers[0]);
    for (int i = 0; i < PROOF_TICKS; i++) {
        field_step(&field, controls);
        proof_record(&recorder, &field.inputs[0]);
    }
    proof_bytes = proof_finish(&recorder, &field.racers[0]);
    onlooker_require(proof_bytes > 0);
}

static void join_race(void)
{
    size_t bytes = chicane_client_bytes(&config);
    onlooker_require(chicane_client_init(calloc(1, bytes), bytes, &config, &client) == CHICANE_OK);
    chicane_pilot_engage(&client->race, CHICANE_MAX_SKILL, 0);
    chicane_client_join(client, &(chicane_join){.name = "red"});
    Chicane__Track named = CHICANE__TRACK__INIT;
    named.digest = (ProtobufCBinaryData){sizeof track->digest, track->digest};
    Chicane__CourseData wire = CHICANE__COURSE_DATA__INIT;
    wire.course = (ProtobufCBinaryData){track->course.wire_bytes, (uint8_t *)track->course.wire};
    Chicane__Session session = CHICANE__SESSION__INIT;
    session.contact = true;
    tell(CHICANE__EVENT__KIND_WELCOME, &(Chicane__Welcome)CHICANE__WELCOME__INIT);
    tell(CHICANE__EVENT__KIND_TRACK, &named);
    tell(CHICANE__EVENT__KIND_COURSE, &wire);
    tell(CHICANE__EVENT__KIND_SESSION, &session);
    tell(CHICANE__EVENT__KIND_SEAT, &(Chicane__Seat)CHICANE__SEAT__INIT);
    for (unsigned seat = 0; seat < CARS; seat++)
        race_seat(&client->race, seat, "car");
    send_snapshot((const uint8_t[]){3, 128, 128, 1}, SNAPSHOT_HEAD_BYTES, false);
    chicane_client_update(client, now_us);
    chicane_client_update(client, now_us += 50000);
    onlooker_require(chicane_client_state(client) == CHICANE_IN_ROOM);
    racing = malloc(bytes);
    onlooker_require(racing != NULL);
    memcpy(racing, client, bytes);
}

static void run_frame(uint32_t elapsed_us)
{
    uint8_t message[CHICANE_MESSAGE_BYTES];
    chicane_client_update(client, now_us += elapsed_us);
    for (unsigned count = 0; chicane_client_next_message(client, message) > 0; count++)
        onlooker_require(count < 64);
    onlooker_read_race(&client->race);
    onlooker_read_text(chicane_client_reason_text(client), CHICANE_TEXT_BYTES);
    chicane_link_stats stats;
    chicane_client_stats(client, &stats);
    onlooker_require(stats.loss_permille <= 1000 && chicane_client_download_percent(client) <= 100);
}

static void act_as_game(uint8_t choice)
{
    static chicane_aids aids;
    aids = (chicane_aids){.enabled = ~0U, .input = {.left = true, .throttle = CHICANE_FULL_PEDAL}};
    if (choice == 0) {
        chicane_client_link_opened(client);
    } else if (choice == 1) {
        chicane_client_leave_room(client);
    } else if (choice == 2) {
        chicane_client_join(client, &(chicane_join){.name = "red"});
    } else if (choice == 3) {
        chicane_race_restart_lap(&client->race);
    } else {
        chicane_pilot_release(&client->race);
        chicane_race_set_driver(&client->race, chicane_aids_drive, &aids);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (!track) {
        make_field();
        join_race();
    }
    memcpy(client, racing, chicane_client_bytes(&config));
    now_us = client->watch.last_us;
    tick = client->link.snapshot_tick;
    for (script step = script_of(data, size, MOST_STEPS); script_next(&step);) {
        unsigned action = step.action % ACTIONS, amount = step.action / ACTIONS;
        if (action == MESSAGE)
            chicane_client_receive(client, step.data, step.bytes, now_us);
        else if (action == EVENT && chicane_client_state(client) != CHICANE_DISCONNECTED)
            client_take_event(client, step.data, step.bytes);
        else if (action == CARS_EDITED || action == STATE_EDITED)
            send_snapshot(step.data, step.bytes, action == STATE_EDITED);
        else if (action == GHOST_EDITED)
            send_ghost(step.data, step.bytes);
        else if (action == GAME)
            act_as_game((uint8_t)amount);
        else
            run_frame(amount * (action == SHORT_WAIT ? 4000 : 600000));
    }
    run_frame(20000);
    onlooker_draw_race(&client->race, (unsigned)size);
    return 0;
}
