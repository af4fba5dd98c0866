#include "client-sdk/core/online/client.h"

#include <string.h>

chicane_status client_request(chicane_client *client, const Chicane__Request *request)
{
    if (client->state == CHICANE_DISCONNECTED)
        return CHICANE_ERR_STATE;
    size_t bytes = chicane__request__get_packed_size(request);
    uint8_t *queued = channel_queue(&client->link.requests, (uint32_t)bytes);
    if (!queued)
        return CHICANE_ERR_BUSY;
    chicane__request__pack(request, queued);
    return CHICANE_OK;
}

static Chicane__Request request_of(Chicane__Request__KindCase kind)
{
    Chicane__Request request = CHICANE__REQUEST__INIT;
    request.kind_case = kind;
    return request;
}

chicane_status client_request_nothing(chicane_client *client, Chicane__Request__KindCase kind)
{
    Chicane__Nothing nothing = CHICANE__NOTHING__INIT;
    Chicane__Request request = request_of(kind);
    request.list_rooms = &nothing; /* Every kind that carries Nothing shares this member. */
    return client_request(client, &request);
}

static Chicane__Wings wings_of(const chicane_race *race)
{
    Chicane__Wings wings = CHICANE__WINGS__INIT;
    wings.front = (uint32_t)race->setup.front_wing;
    wings.rear = (uint32_t)race->setup.rear_wing;
    wings.car = race->setup.kind;
    wings.tyres = race->start.tyres;
    wings.fuel_percent = race->start.fuel_percent;
    return wings;
}

static Chicane__Livery own_livery(const chicane_race *race)
{
    Chicane__Livery livery = CHICANE__LIVERY__INIT;
    livery.colour = race->own_livery.colour;
    livery.number = race->own_livery.number;
    return livery;
}

static chicane_status send_join(chicane_client *client, client_join *kept)
{
    Chicane__Livery livery = own_livery(&client->race);
    Chicane__Wings wings = wings_of(&client->race);
    Chicane__Pace pace = CHICANE__PACE__INIT;
    pace.snapshots_per_s = kept->snapshots_per_s;
    if (kept->spectate && pace.snapshots_per_s == 0)
        pace.snapshots_per_s = SPECTATOR_SNAPSHOTS_PER_S;
    pace.bytes_per_s = kept->bytes_per_s;
    Chicane__Join join = CHICANE__JOIN__INIT;
    join.name = kept->name;
    join.room = kept->room;
    join.password = kept->password;
    join.code = kept->code;
    join.spectate = kept->spectate;
    join.sign_up = kept->signs_up;
    join.declares_aids = true;
    join.wings = &wings;
    join.pilot = race_is_automatic(&client->race);
    join.pace = &pace;
    join.livery = &livery;
    join.knows_rules = true;
    Chicane__Request request = request_of(CHICANE__REQUEST__KIND_JOIN);
    request.join = &join;
    chicane_status status = client_request(client, &request);
    if (status != CHICANE_OK)
        return status;

    client->join = *kept;
    client->race.livery_changed = false;
    client->meter.asking = true;
    client->pilot_declared = join.pilot;
    client->race.setup_changed = client->race.restart_wanted = false;
    if (client->state == CHICANE_LOBBY)
        client->state = CHICANE_JOINING;
    return CHICANE_OK;
}

static bool keep_text(char *kept, size_t kept_bytes, const char *text)
{
    size_t bytes = text ? strlen(text) : 0;
    if (bytes >= kept_bytes)
        return false;
    if (bytes > 0)
        memcpy(kept, text, bytes + 1);
    return true;
}

chicane_status chicane_client_join(chicane_client *client, const chicane_join *join)
{
    client_join kept = {.wanted = true,
                        .spectate = join->spectate,
                        .snapshots_per_s = join->snapshots_per_s,
                        .bytes_per_s = join->bytes_per_s};
    if (!keep_text(kept.name, sizeof kept.name, join->name) ||
        !keep_text(kept.room, sizeof kept.room, join->room) ||
        !keep_text(kept.password, sizeof kept.password, join->password) ||
        !keep_text(kept.code, sizeof kept.code, join->enrol_code))
        return CHICANE_ERR_ARGUMENT;
    chicane_status status = send_join(client, &kept);
    if (status == CHICANE_OK && client->heard)
        client_set_reason(client, CHICANE_REASON_NONE, NULL);
    return status;
}

chicane_status chicane_client_spectate(chicane_client *client, bool spectate)
{
    client_join kept = client->join;
    kept.spectate = spectate;
    return client->welcomed ? send_join(client, &kept) : CHICANE_ERR_STATE;
}

bool chicane_client_may_sign_up(const chicane_client *client)
{
    return client->may_sign_up && client->reason == CHICANE_REASON_NOT_ENTERED;
}

chicane_status chicane_client_sign_up(chicane_client *client)
{
    client_join kept = client->refused_join;
    kept.signs_up = true;
    return kept.wanted ? send_join(client, &kept) : CHICANE_ERR_STATE;
}

chicane_status chicane_client_leave_room(chicane_client *client)
{
    if (!client->heard || !client->join.wanted)
        return CHICANE_ERR_STATE;
    chicane_status status = client_request_nothing(client, CHICANE__REQUEST__KIND_LEAVE_ROOM);
    if (status == CHICANE_OK) {
        client->join.wanted = false;
        client_forget_room(client);
    }
    return status;
}

static chicane_status request_in_room(chicane_client *client, const Chicane__Request *request)
{
    return client->welcomed ? client_request(client, request) : CHICANE_ERR_STATE;
}

chicane_status chicane_client_chat(chicane_client *client, const char *text)
{
    char line[CHICANE_CHAT_BYTES] = "";
    if (!keep_text(line, sizeof line, text) || !line[0])
        return CHICANE_ERR_ARGUMENT;
    Chicane__Request request = request_of(CHICANE__REQUEST__KIND_CHAT);
    request.chat = line;
    return request_in_room(client, &request);
}

chicane_status chicane_client_request_rooms(chicane_client *client)
{
    chicane_status status = client_request_nothing(client, CHICANE__REQUEST__KIND_LIST_ROOMS);
    client->rooms_wanted |= status == CHICANE_OK;
    return status;
}

const chicane_room *chicane_client_rooms(const chicane_client *client, unsigned *count)
{
    *count = client->room_count;
    return client->rooms;
}

chicane_status chicane_client_request_board(chicane_client *client, uint32_t first_rank)
{
    return chicane_client_request_board_rows(client, first_rank, CHICANE_BOARD_ROWS);
}

chicane_status chicane_client_request_board_rows(chicane_client *client, uint32_t first_rank,
                                                 unsigned rows)
{
    if (rows < 1 || rows > CHICANE_MAX_BOARD_ROWS)
        return CHICANE_ERR_ARGUMENT;
    Chicane__BoardQuery query = CHICANE__BOARD_QUERY__INIT;
    query.skip = first_rank > 0 ? first_rank - 1 : 0;
    query.count = rows;
    Chicane__Request request = request_of(CHICANE__REQUEST__KIND_BOARD);
    request.board = &query;
    return request_in_room(client, &request);
}

const chicane_board *chicane_client_board(const chicane_client *client)
{
    return &client->board;
}

chicane_status chicane_client_request_ghost(chicane_client *client, uint64_t lap_id)
{
    if (client->ghost_memory.bytes == 0)
        return CHICANE_ERR_MEMORY;
    Chicane__GhostQuery query = CHICANE__GHOST_QUERY__INIT;
    query.own_best = lap_id == CHICANE_OWN_BEST_LAP;
    query.lap_id = query.own_best ? 0 : lap_id;
    Chicane__Request request = request_of(CHICANE__REQUEST__KIND_GHOST);
    request.ghost = &query;
    chicane_status status = request_in_room(client, &request);
    client->ghost_awaited |= status == CHICANE_OK;
    return status;
}

void chicane_client_dismiss_ghost(chicane_client *client)
{
    client->ghost_awaited = client->race.has_ghost = false;
    client->race.times.rival = NULL;
}

void client_repeat_requests(chicane_client *client)
{
    client_join kept = client->join;
    if (kept.wanted)
        send_join(client, &kept);
    if (client->rooms_wanted)
        chicane_client_request_rooms(client);
}

static chicane_status send_pit_order(chicane_client *client, pit_order given)
{
    Chicane__PitOrder order = CHICANE__PIT_ORDER__INIT;
    order.call = given.call;
    order.tyres = given.tyres;
    order.fuel_percent = given.fuel_percent;
    order.repair = given.repair;
    Chicane__Request request = request_of(CHICANE__REQUEST__KIND_PIT);
    request.pit = &order;
    return client_request(client, &request);
}

void client_send_changes(chicane_client *client)
{
    chicane_race *race = &client->race;
    if (!client->welcomed)
        return;
    if (client->pilot_declared != race_is_automatic(race)) {
        Chicane__Request request = request_of(CHICANE__REQUEST__KIND_PILOT);
        request.pilot = race_is_automatic(race);
        if (client_request(client, &request) == CHICANE_OK)
            client->pilot_declared = race_is_automatic(race);
    }
    uint32_t aids = race->stock_aids | race->own_aids;
    if (client->aids_declared != aids) {
        Chicane__Request request = request_of(CHICANE__REQUEST__KIND_AIDS);
        request.aids = aids;
        if (client_request(client, &request) == CHICANE_OK)
            client->aids_declared = aids;
    }
    if (race->setup_changed) {
        Chicane__Wings wings = wings_of(race);
        Chicane__Request request = request_of(CHICANE__REQUEST__KIND_WINGS);
        request.wings = &wings;
        race->setup_changed = client_request(client, &request) != CHICANE_OK;
    }
    if (race->livery_changed) {
        Chicane__Livery livery = own_livery(race);
        Chicane__Request request = request_of(CHICANE__REQUEST__KIND_LIVERY);
        request.livery = &livery;
        race->livery_changed = client_request(client, &request) != CHICANE_OK;
    }
    if (race->pit_order_changed)
        race->pit_order_changed = send_pit_order(client, race->pit_order) != CHICANE_OK;
    if (race->restart_wanted)
        race->restart_wanted =
            client_request_nothing(client, CHICANE__REQUEST__KIND_RESTART_LAP) != CHICANE_OK;
}
