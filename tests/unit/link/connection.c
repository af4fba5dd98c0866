/* An open connection: moves, forgeries, budgets and endings. */
#include "common/math/random.h"
#include "server/core/commands/admin.h"
#include "tests/support/suite.h"
#include "tests/support/wired.h"

#include <stdio.h>
#include <string.h>

#define CLOSING(name) CHICANE__CLOSING__CLOSING_##name
#define ROOMS                                                                                      \
    "[room a]\ntracks = club\nsessions = practice\ncars = 32\ncontact = off\n"                     \
    "[room b]\ntracks = highlands\nsessions = practice\ncars = 32\nbots = 19\ncontact = on\n"

static uint32_t random_state;

static wired_client *add_driver(wired *net, const char *room, uint32_t snapshots_per_s,
                                uint32_t bytes_per_s)
{
    uint16_t number = (uint16_t)net->client_count;
    wired_client *client = wired_add(net, number, wired_peer("192.0.2.1", 1000 + number));
    client->controls = (car_controls){.throttle = 120, .gear = 1};
    wired_join(client, room, false, snapshots_per_s, bytes_per_s);
    return client;
}

static wired *open_with_driver(bool (*tap)(wired *, const wired_datagram *))
{
    wired *net = wired_open(wired_settings(ROOMS));
    net->tap = tap;
    add_driver(net, "a", 0, 0);
    wired_run(net, 60);
    ck_assert_int_ge(net->clients[0]->seat, 0);
    return net;
}

START_TEST(a_driver_changes_port_address_family_and_socket_and_loses_no_control)
{
    wired *net = open_with_driver(NULL);
    wired_client *client = net->clients[0];
    server_peer places[] = {wired_peer("192.0.2.1", 7), wired_peer("203.0.113.5", 7),
                            wired_peer("2001:db8::1", 7), wired_peer("2001:db8::1", 7)};
    places[3].socket = 1;
    uint32_t states = client->states;
    for (uint32_t i = 0; i < 4; i++) {
        uint32_t frames = client->frames;
        client->peer = places[i];
        wired_run(net, 60);
        ck_assert_uint_ge(client->frames - frames, 18);
        ck_assert_uint_eq(server_counted(net->server)->address_changes, i + 1);
    }
    ck_assert_uint_eq(server_counted(net->server)->late_controls, 0);
    ck_assert_uint_eq(client->states, states);
    ck_assert_int_gt(client->frame.cars[client->seat].speed_m_s_q2, 4 * 5);
    wired_close(net);
}
END_TEST

static size_t bytes_from_victim, bytes_to_victim;
static bool copy_comes_first;

static bool copy_from_victim(wired *net, const wired_datagram *datagram)
{
    wired_datagram copy = *datagram;
    copy.peer = wired_peer("203.0.113.66", 53);
    if (!datagram->to_server) {
        bytes_to_victim += datagram->peer.port == 53 ? datagram->bytes : 0;
        return true;
    }
    if (!copy_comes_first)
        wired_inject(net, datagram);
    bytes_from_victim += copy.bytes;
    wired_inject(net, &copy);
    return copy_comes_first;
}

START_TEST(a_copied_datagram_does_not_move_the_connection_even_if_it_comes_first)
{
    wired *net = open_with_driver(NULL);
    uint32_t frames = net->clients[0]->frames;
    net->tap = copy_from_victim;
    wired_run(net, 60);
    ck_assert_uint_eq(bytes_to_victim, 0);
    bytes_from_victim = 0;
    copy_comes_first = true;
    wired_run(net, 60);
    ck_assert(bytes_to_victim > 0 && bytes_to_victim < bytes_from_victim);
    ck_assert_uint_eq(server_counted(net->server)->address_changes, 0);
    ck_assert_uint_eq(net->clients[0]->frames - frames, 40);
    wired_close(net);
}
END_TEST

/* Around each datagram, either way: a cut copy, a changed copy and an old datagram. */
static bool meddle(wired *net, const wired_datagram *datagram)
{
    static wired_datagram seen[1024];
    static uint32_t seen_count;
    static bool meddling;
    if (meddling)
        return true;
    meddling = true;
    wired_datagram forged = *datagram;
    forged.bytes = random_below(&random_state, (uint32_t)datagram->bytes);
    wired_inject(net, &forged);
    forged = *datagram;
    forged.data[random_below(&random_state, (uint32_t)forged.bytes)] ^= 0x10;
    if (forged.data[0] & SEAL_BIT || forged.data[0] == DATAGRAM_CHALLENGE ||
        forged.data[0] == DATAGRAM_VERDICT)
        wired_inject(net, &forged);
    wired_inject(net, datagram);
    seen[seen_count++] = *datagram;
    wired_inject(net, &seen[random_below(&random_state, seen_count)]);
    meddling = false;
    return false;
}

START_TEST(replayed_forged_and_cut_datagrams_change_nothing)
{
    wired *calm = open_with_driver(NULL), *meddled = open_with_driver(NULL);
    meddled->tap = meddle;
    wired_run(calm, 300);
    wired_run(meddled, 300);
    ck_assert_mem_eq(&calm->clients[0]->frame, &meddled->clients[0]->frame,
                     offsetof(cars_frame, cars[0].flags));
    ck_assert_uint_eq(calm->clients[0]->frames, meddled->clients[0]->frames);
    ck_assert_uint_eq(server_counted(calm->server)->bytes_out,
                      server_counted(meddled->server)->bytes_out);
    ck_assert_uint_ge(server_counted(meddled->server)->rejected, 2 * 150);

    wired_client *second = add_driver(meddled, "a", 0, 0); /* The handshake too. */
    wired_run(meddled, 60);
    ck_assert_int_ge(second->seat, 0);
    ck_assert_uint_eq(server_counted(meddled->server)->clients, 2);
    wired_close(calm);
    wired_close(meddled);
}
END_TEST

static bool lose_a_fifth(wired *net, const wired_datagram *datagram)
{
    (void)net;
    (void)datagram;
    return random_below(&random_state, 5) != 0;
}

START_TEST(a_spectator_changes_rooms_on_a_lossy_link_and_sees_what_drivers_see)
{
    wired *net = open_with_driver(NULL);
    const wired_client *drivers[] = {net->clients[0], add_driver(net, "b", 0, 0)};
    wired_client *watcher = wired_add(net, 9, wired_peer("192.0.2.2", 1));
    net->tap = lose_a_fifth;
    for (uint32_t turn = 0; turn < 4; turn++) {
        wired_join(watcher, turn % 2 ? "b" : "a", true, 0, 0);
        wired_run(net, 240);
        const cars_frame *theirs = &drivers[turn % 2]->frame;
        for (int i = 0; i < 120 && watcher->frame.tick != theirs->tick; i++)
            wired_run(net, 1);
        ck_assert_uint_eq(watcher->frame.seats, theirs->seats);
        for (uint32_t left = theirs->seats; left;) {
            uint32_t seat = field_next_seat(&left);
            ck_assert_mem_eq(&watcher->frame.cars[seat], &theirs->cars[seat],
                             offsetof(cars_car, flags));
        }
    }
    ck_assert(watcher->malformed == 0 && watcher->states == 0);
    wired_close(net);
}
END_TEST

/* How many ticks in three send nothing, as promised beforehand. */
static uint32_t count_quiet_ticks(wired *net)
{
    uint32_t quiet = 0;
    for (int tick = 0; tick < 3; tick++) {
        bool promised = server_quiet_ticks(net->server) > 0;
        uint64_t sent = server_counted(net->server)->datagrams_out;
        wired_run(net, 1);
        ck_assert_int_eq(server_counted(net->server)->datagrams_out == sent, promised);
        quiet += promised;
    }
    return quiet;
}

START_TEST(four_rooms_share_a_snapshot_tick_and_more_take_turns)
{
    wired *net = wired_open(
        wired_settings("[room a]\ntracks = club\nsessions = practice\ncars = 1\ncopies = 9\n"));
    for (uint32_t rooms = 1; rooms <= 9; rooms++) {
        add_driver(net, "a", 0, 0);
        wired_run(net, 120);
        ck_assert_uint_eq(count_quiet_ticks(net), 2 - (rooms - 1) / 4);
    }
    wired_close(net);
}
END_TEST

START_TEST(each_client_gets_its_rate_and_keeps_within_its_budget)
{
    wired *net = wired_open(wired_settings(ROOMS));
    wired_client *full = add_driver(net, "b", 0, 0), *slow = add_driver(net, "b", 5, 0);
    wired_client *thin = add_driver(net, "b", 0, 700);
    thin->fetches_course = true;
    for (uint32_t second = 1; second <= 15; second++) {
        if (second == 11)
            full->frames = slow->frames = thin->frames = 0;
        wired_run(net, 60);
        ck_assert_uint_le(thin->bytes_down,
                          700 * second + 600); /* It may overdraw by a datagram. */
    }
    ck_assert_uint_eq(full->frames, 100);
    ck_assert_uint_eq(slow->frames, 25);
    ck_assert(thin->seat >= 0 && thin->frames > 10 && thin->malformed == 0);
    wired_close(net);
}
END_TEST

/* One byte in 2,000 is damaged. */
static bool serial_line(wired *net, const wired_datagram *datagram)
{
    (void)net;
    return random_below(&random_state, 2000) >= datagram->bytes;
}

START_TEST(a_course_crosses_a_noisy_serial_line_at_near_its_rate)
{
    wired *net = wired_open(wired_settings(ROOMS));
    uint32_t ticks = 0;
    size_t bytes = 0;
    for (int i = 0; i < 10; i++) {
        net->tap = NULL;
        wired_client *client = add_driver(net, "b", 0, 11000);
        client->fetches_course = true;
        while (client->uplink.events.whole_offset == 0)
            wired_run(net, 1);
        net->tap = serial_line;
        for (; client->course_bytes == 0; ticks++)
            wired_run(net, 1);
        bytes += client->course_bytes;
    }
    /* Three quarters of the budget, and five ticks to ask and to repair the last loss. */
    ck_assert_uint_le(ticks, bytes * 60 / (11000 * 3 / 4) + 10 * 5);
    wired_close(net);
}
END_TEST

START_TEST(silence_ends_a_connection_after_fifteen_seconds_and_a_goodbye_at_once)
{
    wired *net = open_with_driver(NULL);
    wired_client *client = net->clients[0];
    client->paused = true;
    wired_run(net, 14 * 60);
    client->paused = false;
    uint32_t frames = client->frames;
    wired_run(net, 60);
    ck_assert(client->frames - frames == 20 && client->malformed == 0);
    client->paused = true;
    wired_run(net, 17 * 60);
    ck_assert_uint_eq(server_counted(net->server)->timeouts, 1);
    ck_assert_ptr_nonnull(
        strstr(net->log, "192.0.2.1:1000 disconnected: the connection timed out"));
    wired_close(net);

    net = open_with_driver(NULL);
    uint8_t goodbye[WIRE_CLOSING_BYTES];
    wired_say(net, net->clients[0], goodbye, wire_write_closing(CLOSING(LEFT), goodbye));
    wired_run(net, 1);
    ck_assert(server_is_idle(net->server));
    wired_close(net);
}
END_TEST

START_TEST(a_client_that_talks_too_much_or_takes_no_events_is_contained)
{
    wired *net = open_with_driver(NULL);
    wired_client *loud = net->clients[0];
    for (int i = 0; i < 100; i++)
        wired_say(net, loud, (const uint8_t *)"", 0);
    ck_assert_uint_eq(server_counted(net->server)->rate_limited, 100 - 16);
    memset(channel_queue(&loud->uplink.requests, WIRE_REQUEST_BYTES + 1), 0,
           WIRE_REQUEST_BYTES + 1);
    wired_run(net, 60);
    ck_assert_int_eq(loud->closing, CLOSING(PROTOCOL));

    wired_client *deaf = add_driver(net, "b", 0, 0);
    wired_run(net, 60);
    char line[CHAT_BYTES_MAX] = {0};
    memset(line, 'a', sizeof line - 1);
    for (uint32_t tick = 0; tick < 2000 && !deaf->closing; tick++) {
        league_reply reply;
        league_command(server_league(net->server, net->now), "admin", (const char *[]){"say", line},
                       2, &reply);
        json_decref(reply.data);
        deaf->uplink.events.acks_owed = 0;
        wired_run(net, 1);
    }
    ck_assert_int_eq(deaf->closing, CLOSING(BACKLOG));
    wired_close(net);
}
END_TEST

START_TEST(a_full_grid_with_the_longest_names_keeps_within_a_datagram)
{
    wired *net = wired_open(wired_settings(ROOMS));
    net->tap = lose_a_fifth;
    for (uint16_t i = 0; i < 32; i++) {
        char name[NAME_SIZE];
        snprintf(name, sizeof name, "éééééééééééééé%04u", i);
        Chicane__Join join = CHICANE__JOIN__INIT;
        join.name = name;
        Chicane__Request request = CHICANE__REQUEST__INIT;
        request.kind_case = CHICANE__REQUEST__KIND_JOIN;
        request.join = &join;
        wired_client *client = wired_add(net, i, wired_peer("2001:db8::1", i));
        client->fetches_course = true;
        wired_request(client, &request);
    }
    wired_run(net, 10 * 60); /* The wires abort on a longer datagram. */
    for (size_t i = 0; i < 32; i++)
        ck_assert(net->clients[i]->frame.seats == UINT32_MAX && net->clients[i]->seat >= 0);
    wired_close(net);
}
END_TEST

START_TEST(a_quarter_of_an_hour_wraps_every_short_field)
{
    wired *net = open_with_driver(NULL);
    wired_client *client = net->clients[0];
    client->controls = (car_controls){.brake = 255};
    wired_run(net, 15 * 60 * 60);
    ck_assert_uint_gt(client->dialer.receiver.counter, WIRE_SHORT_MASK);
    ck_assert_uint_le(net->tick - client->frame.tick, 2);
    ck_assert_uint_ge(client->frames, 15 * 60 * 20);
    ck_assert(server_counted(net->server)->late_controls == 0 && client->malformed == 0);

    uint32_t states = client->states;
    client->uplink.state_wanted = true;
    wired_run(net, 30);
    ck_assert_uint_eq(client->states, states + 1);
    wired_close(net);
}
END_TEST

SUITE(connection, a_driver_changes_port_address_family_and_socket_and_loses_no_control,
      a_copied_datagram_does_not_move_the_connection_even_if_it_comes_first,
      replayed_forged_and_cut_datagrams_change_nothing,
      four_rooms_share_a_snapshot_tick_and_more_take_turns,
      a_spectator_changes_rooms_on_a_lossy_link_and_sees_what_drivers_see,
      each_client_gets_its_rate_and_keeps_within_its_budget,
      a_course_crosses_a_noisy_serial_line_at_near_its_rate,
      silence_ends_a_connection_after_fifteen_seconds_and_a_goodbye_at_once,
      a_client_that_talks_too_much_or_takes_no_events_is_contained,
      a_full_grid_with_the_longest_names_keeps_within_a_datagram,
      a_quarter_of_an_hour_wraps_every_short_field)
