#include "common/race/replay.h"

#include "common/math/random.h"

#include <string.h>

#define HEADER_BYTES 14
#define UNCHECKED_BYTES 5 /* The version, and the check itself. */
#define SEAT_BITS 5
#define MAX_SEATS_BYTES (FIELD_SEATS * (RACER_MAX_WIRE_BYTES + 6) + 1)
/* One more tick, and the chunk's end. */
#define SPARE_BYTES (2 * MAX_SEATS_BYTES + FIELD_SEATS * TAPE_MAX_TICK_BYTES + 1)
/* A replay does not store CONTROL_CROWDED, because field_step works it out again. So the bit is
 * reused to record field_let_land. */
#define LANDING_FLAG CONTROL_CROWDED

typedef struct {
    uint32_t version, check, size_bytes, ticks, first_tick, contact;
} chunk_header;

static void put_header(uint8_t *chunk, const chunk_header *header)
{
    bit_writer writer = bits_writer(chunk, HEADER_BYTES);
    bits_put(&writer, header->version, 8);
    bits_put(&writer, header->check, 32);
    bits_put(&writer, header->size_bytes, 16);
    bits_put(&writer, header->ticks, 16);
    bits_put(&writer, header->first_tick, 32);
    bits_put(&writer, header->contact, 8);
}

static chunk_header get_header(const uint8_t *chunk)
{
    bit_reader reader = bits_reader(chunk, HEADER_BYTES);
    chunk_header header;
    header.version = bits_get(&reader, 8);
    header.check = bits_get(&reader, 32);
    header.size_bytes = bits_get(&reader, 16);
    header.ticks = bits_get(&reader, 16);
    header.first_tick = bits_get(&reader, 32);
    header.contact = bits_get(&reader, 8);
    return header;
}

static uint32_t check_of(const race_field *end, const uint8_t *chunk, size_t size_bytes)
{
    return random_hash_bytes(field_checksum(end), chunk + UNCHECKED_BYTES,
                             size_bytes - UNCHECKED_BYTES);
}

static void put_seats(bit_writer *writer, const race_field *field, uint32_t seats)
{
    FOR_EACH_SEAT (seat, seats) {
        bits_put(writer, 1U << SEAT_BITS | seat, 1 + SEAT_BITS);
        uint8_t state[RACER_MAX_WIRE_BYTES];
        size_t size = field->present >> seat & 1 ? racer_write(&field->racers[seat], state) : 0;
        bits_put(writer, (uint32_t)size, 8);
        for (size_t i = 0; i < size; i++)
            bits_put(writer, state[i], 8);
        if (size > 0)
            bits_put(writer, field->entrants[seat], 32);
    }
    bits_put(writer, 0, 1);
}

void replay_recorder_init(replay_recorder *recorder, uint8_t memory[REPLAY_MAX_CHUNK_BYTES])
{
    memset(recorder, 0, sizeof *recorder);
    recorder->writer = bits_writer(memory, REPLAY_MAX_CHUNK_BYTES);
    recorder->writer.used_bytes = HEADER_BYTES;
}

void replay_record(replay_recorder *recorder, const race_field *field,
                   const car_controls controls[FIELD_SEATS], uint32_t tick)
{
    bit_writer *writer = &recorder->writer;
    if (recorder->ticks++ == 0) {
        recorder->first_tick = tick;
        bits_put(writer, field->changed, 32);
        put_seats(writer, field, field->present);
    } else {
        put_seats(writer, field, field->changed);
    }
    FOR_EACH_SEAT (seat, field->present) {
        car_controls taken = field_controls_taken(controls[seat]);
        if (field->landing >> seat & 1)
            taken.flags |= LANDING_FLAG;
        tape_put(&recorder->coders[seat], writer, &taken,
                 field->nudged >> seat & 1 ? &field->inputs[seat].push : NULL);
    }
}

bool replay_chunk_is_due(const replay_recorder *recorder)
{
    return recorder->ticks >= REPLAY_CHUNK_TICKS ||
           recorder->writer.used_bytes > REPLAY_MAX_CHUNK_BYTES - SPARE_BYTES;
}

size_t replay_take_chunk(replay_recorder *recorder, const race_field *field)
{
    if (recorder->ticks == 0)
        return 0;
    uint8_t *chunk = recorder->writer.bytes;
    put_seats(&recorder->writer, field, field->changed);
    size_t size_bytes = bits_finish(&recorder->writer);
    if (size_bytes > 0) {
        chunk_header header = {.version = MODEL_VERSION,
                               .size_bytes = (uint32_t)size_bytes,
                               .ticks = recorder->ticks,
                               .first_tick = recorder->first_tick,
                               .contact = field->contact};
        put_header(chunk, &header);
        header.check = check_of(field, chunk, size_bytes);
        put_header(chunk, &header);
    }
    replay_recorder_init(recorder, chunk);
    return size_bytes;
}

const char *replay_status_text(replay_status status)
{
    static const char *const texts[] = {
        [REPLAY_OK] = "the replay holds",
        [REPLAY_OTHER_MODEL] = "the replay is for another version of the driving model",
        [REPLAY_MALFORMED] = "the replay is damaged, or for another course",
        [REPLAY_DIVERGED] = "the replay's controls do not drive the race that was recorded"};
    return texts[status];
}

static bool holds(const race_field *field, uint32_t seat, uint32_t entrant, const racer *found)
{
    return (field->present >> seat & 1) && field->entrants[seat] == entrant &&
           memcmp(&field->racers[seat], found, sizeof *found) == 0;
}

/* Returns the seats listed. Those in `unchanged` must be as the field has them already. */
static uint32_t get_seats(replay_player *player, uint32_t unchanged)
{
    bit_reader *reader = &player->reader;
    race_field *field = &player->field;
    uint32_t listed = 0;
    while (bits_get(reader, 1)) {
        uint32_t seat = bits_get(reader, SEAT_BITS);
        uint32_t size = bits_get(reader, 8);
        listed |= 1U << seat;
        if (size == 0) {
            field_remove(field, seat);
            continue;
        }
        uint8_t state[UINT8_MAX];
        for (uint32_t i = 0; i < size; i++)
            state[i] = (uint8_t)bits_get(reader, 8);
        uint32_t entrant = bits_get(reader, 32);
        racer found;
        if (!racer_read(&found, field->road, state, size))
            return bits_fail(reader);
        if ((unchanged >> seat & 1) && !holds(field, seat, entrant, &found))
            player->status = REPLAY_DIVERGED;
        field_place(field, seat, entrant, &found);
    }
    return listed;
}

static bool is_well(replay_player *player)
{
    if (player->reader.failed)
        player->status = REPLAY_MALFORMED;
    return player->status == REPLAY_OK;
}

static void begin_chunk(replay_player *player, bool follows_on)
{
    const uint8_t *chunk = player->replay + player->chunk_at;
    chunk_header header = get_header(chunk);
    player->reader = bits_reader(chunk + HEADER_BYTES, header.size_bytes - HEADER_BYTES);
    player->chunk_ticks_left = header.ticks;
    player->field.contact = header.contact != 0;
    memset(player->coders, 0, sizeof player->coders);

    uint32_t changed = bits_get(&player->reader, 32);
    uint32_t unchanged = follows_on ? ~changed : 0;
    uint32_t listed = get_seats(player, unchanged);
    if (player->field.present & ~listed & unchanged)
        player->status = REPLAY_DIVERGED;
    player->field.present &= listed;
    player->seats_are_read = true;
}

/* Called at the start of the next step, not at the end of the last. The chunk's end may give seats
 * to others, and the caller must first see the last step's reports. */
static void end_chunk(replay_player *player)
{
    const uint8_t *chunk = player->replay + player->chunk_at;
    chunk_header header = get_header(chunk);
    get_seats(player, 0);
    if (!bits_at_end(&player->reader) ||
        check_of(&player->field, chunk, header.size_bytes) != header.check)
        player->status = REPLAY_DIVERGED;
    player->chunk_at += header.size_bytes;
    if (!is_well(player) || player->chunk_at == player->replay_bytes)
        return;
    /* A chunk that was never saved leaves a gap, but spoils nothing after it. */
    uint32_t next_tick = get_header(chunk + header.size_bytes).first_tick;
    begin_chunk(player, next_tick == header.first_tick + header.ticks);
}

static replay_status count_ticks(replay_player *player)
{
    for (size_t at = 0; at < player->replay_bytes;) {
        if (player->replay_bytes - at < HEADER_BYTES)
            return REPLAY_MALFORMED;
        chunk_header header = get_header(player->replay + at);
        if (header.version != MODEL_VERSION)
            return at == 0 ? REPLAY_OTHER_MODEL : REPLAY_MALFORMED;
        if (header.size_bytes <= HEADER_BYTES || header.size_bytes > player->replay_bytes - at ||
            header.ticks == 0 || header.ticks > REPLAY_CHUNK_TICKS ||
            header.ticks > UINT32_MAX - player->ticks)
            return REPLAY_MALFORMED;
        player->ticks += header.ticks;
        at += header.size_bytes;
    }
    return player->ticks > 0 ? REPLAY_OK : REPLAY_MALFORMED;
}

replay_status replay_open(replay_player *player, const track_road *road, const uint8_t *replay,
                          size_t replay_bytes)
{
    memset(player, 0, sizeof *player);
    field_init(&player->field, road, false);
    player->replay = replay;
    player->replay_bytes = replay_bytes;
    player->status = count_ticks(player);
    if (player->status == REPLAY_OK) {
        player->first_tick = get_header(replay).first_tick;
        begin_chunk(player, false);
        is_well(player);
    }
    return player->status;
}

bool replay_step(replay_player *player)
{
    if (player->status != REPLAY_OK || player->chunk_at == player->replay_bytes)
        return false;
    if (player->chunk_ticks_left == 0)
        end_chunk(player);
    if (!is_well(player) || player->chunk_ticks_left == 0)
        return false;
    if (!player->seats_are_read)
        get_seats(player, 0);
    player->seats_are_read = false;

    car_controls controls[FIELD_SEATS];
    FOR_EACH_SEAT (seat, player->field.present) {
        racer_input input;
        tape_get(&player->coders[seat], &player->reader, &input);
        controls[seat] = input.controls;
        if (contact_is_push(&input.push))
            field_nudge(&player->field, seat, input.push);
        if (input.controls.flags & LANDING_FLAG)
            field_let_land(&player->field, seat);
    }
    if (!is_well(player))
        return false;
    field_step(&player->field, controls);
    player->chunk_ticks_left--;
    player->tick++;
    return true;
}

replay_status replay_seek(replay_player *player, uint32_t tick)
{
    if (player->status != REPLAY_OK)
        return player->status;
    tick = tick < player->ticks ? tick : player->ticks;
    if (tick < player->tick || tick - player->tick > player->chunk_ticks_left) {
        player->chunk_at = player->tick = 0;
        chunk_header header = get_header(player->replay);
        while (tick > player->tick + header.ticks) {
            player->tick += header.ticks;
            player->chunk_at += header.size_bytes;
            header = get_header(player->replay + player->chunk_at);
        }
        begin_chunk(player, false);
    }
    while (is_well(player) && player->tick < tick)
        replay_step(player);
    return player->status;
}
