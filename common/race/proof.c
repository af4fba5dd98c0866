#include "common/race/proof.h"

#include "common/math/random.h"

#include <string.h>

/* Check (4 bytes) and ticks (3) are known last; the model version comes first in any version. */
enum { VERSION_AT = 0, CHECK_AT = 1, TICKS_AT = 5, STATE_SIZE_AT = 8, STATE_AT = 9 };

/* One tick's travel, which the fanned-out cells of a tight bend can stretch. */
#define FURTHEST_START_M_Q16 FIXED_Q16(30, 1)

/* The room may make a car intangible at any time, which does not change how it drives. */
static uint32_t check_of(const racer *end, const uint8_t *proof, size_t proof_bytes)
{
    racer driven = *end;
    driven.flags &= ~(uint32_t)(RACER_INTANGIBLE | RACER_TURNING_SOLID);
    return random_hash_bytes(racer_checksum(&driven), proof + TICKS_AT, proof_bytes - TICKS_AT);
}

void proof_recorder_init(proof_recorder *recorder, uint8_t *memory, size_t memory_bytes)
{
    *recorder = (proof_recorder){
        .memory = memory,
        .memory_bytes = memory_bytes < PROOF_MAX_BYTES ? (uint32_t)memory_bytes : PROOF_MAX_BYTES};
}

void proof_begin(proof_recorder *recorder, const racer *start)
{
    uint8_t *memory = recorder->memory;
    proof_recorder_init(recorder, memory, recorder->memory_bytes);
    if (recorder->memory_bytes < STATE_AT + RACER_MAX_WIRE_BYTES)
        return;
    memory[VERSION_AT] = MODEL_VERSION;
    memory[STATE_SIZE_AT] = (uint8_t)racer_write(start, memory + STATE_AT);
    recorder->used_bytes = (uint32_t)STATE_AT + memory[STATE_SIZE_AT];
    recorder->recording = true;
}

static bit_writer stage_writer(proof_recorder *recorder)
{
    return (bit_writer){.bytes = recorder->stage,
                        .capacity_bytes = sizeof recorder->stage,
                        .used_bytes = recorder->staged_bytes,
                        .pending = recorder->pending,
                        .pending_bits = recorder->pending_bits};
}

static void empty_stage(proof_recorder *recorder, size_t staged_bytes)
{
    recorder->staged_bytes = 0;
    if (staged_bytes > recorder->memory_bytes - recorder->used_bytes) {
        recorder->recording = false;
        return;
    }
    memcpy(recorder->memory + recorder->used_bytes, recorder->stage, staged_bytes);
    recorder->used_bytes += (uint32_t)staged_bytes;
}

void proof_record(proof_recorder *recorder, const racer_input *applied)
{
    if (!recorder->recording)
        return;
    car_controls controls = controls_clamped(applied->controls);
    bit_writer writer = stage_writer(recorder);
    tape_put(&recorder->coder, &writer, &controls, &applied->push);
    recorder->pending = (uint8_t)writer.pending;
    recorder->pending_bits = (uint8_t)writer.pending_bits;
    recorder->staged_bytes = (uint8_t)writer.used_bytes;
    recorder->recording = ++recorder->ticks <= LAP_MAX_TICKS;
    if (writer.used_bytes >= PROOF_STAGE_BYTES)
        empty_stage(recorder, writer.used_bytes);
}

void proof_abandon(proof_recorder *recorder)
{
    recorder->recording = false;
}

size_t proof_finish(proof_recorder *recorder, const racer *end)
{
    bit_writer writer = stage_writer(recorder);
    if (recorder->recording)
        empty_stage(recorder, bits_finish(&writer));
    if (!recorder->recording)
        return 0;
    recorder->recording = false;
    uint8_t *proof = recorder->memory;
    size_t proof_bytes = recorder->used_bytes;
    bit_writer ticks = bits_writer(proof + TICKS_AT, STATE_SIZE_AT - TICKS_AT);
    bits_put(&ticks, recorder->ticks, 24);
    bit_writer check = bits_writer(proof + CHECK_AT, TICKS_AT - CHECK_AT);
    bits_put(&check, check_of(end, proof, proof_bytes), 32);
    return proof_bytes;
}

const char *proof_status_text(proof_status status)
{
    static const char *const texts[] = {
        [PROOF_OK] = "the proof holds",
        [PROOF_OTHER_MODEL] = "the proof is for another version of the driving model",
        [PROOF_MALFORMED] = "the proof is damaged, or for another course",
        [PROOF_BAD_START] = "the proof does not start at the line or on the grid",
        [PROOF_DIVERGED] = "the proof's controls do not drive the lap that was recorded"};
    return texts[status];
}

static uint32_t number_at(const uint8_t *proof, size_t at, size_t end)
{
    bit_reader reader = bits_reader(proof + at, end - at);
    return bits_get(&reader, (uint32_t)(end - at) * 8);
}

proof_status proof_inputs_open(proof_inputs *inputs, const uint8_t *proof, size_t proof_bytes)
{
    *inputs = (proof_inputs){0};
    if (proof_bytes <= STATE_AT || proof_bytes > PROOF_MAX_BYTES)
        return PROOF_MALFORMED;
    if (proof[VERSION_AT] != MODEL_VERSION)
        return PROOF_OTHER_MODEL;
    size_t tape_at = (size_t)STATE_AT + proof[STATE_SIZE_AT];
    uint32_t ticks = number_at(proof, TICKS_AT, STATE_SIZE_AT);
    if (tape_at >= proof_bytes || ticks == 0 || ticks > LAP_MAX_TICKS)
        return PROOF_MALFORMED;
    inputs->reader = bits_reader(proof + tape_at, proof_bytes - tape_at);
    inputs->ticks_left = ticks;
    return PROOF_OK;
}

bool proof_inputs_next(proof_inputs *inputs, racer_input *input)
{
    if (inputs->ticks_left == 0)
        return false;
    inputs->ticks_left--;
    tape_get(&inputs->coder, &inputs->reader, input);
    return !inputs->reader.failed;
}

static bool starts_a_lap(const racer *start)
{
    const racer_lap *lap = &start->lap;
    if (!(start->flags & RACER_TIMING) || start->start_ticks != 0 || lap->sector != 0 ||
        lap->time_q12 > LAP_TICK_Q12)
        return false;
    return lap->laps_behind > 0 || (lap->faults & LAP_JUMP_START) ||
           start->place.distance_m_q16 <= FURTHEST_START_M_Q16;
}

proof_status proof_open(proof_player *player, const track_road *road, const uint8_t *proof,
                        size_t proof_bytes)
{
    *player = (proof_player){.road = road, .proof = proof, .proof_bytes = proof_bytes};
    player->status = proof_inputs_open(&player->inputs, proof, proof_bytes);
    player->ticks = player->inputs.ticks_left;
    if (player->status != PROOF_OK)
        return player->status;
    if (!racer_read(&player->racer, road, proof + STATE_AT, proof[STATE_SIZE_AT]))
        player->status = PROOF_MALFORMED;
    else if (!starts_a_lap(&player->racer))
        player->status = PROOF_BAD_START;
    return player->status;
}

static bool ends_as_recorded(const proof_player *player)
{
    return player->tick == player->ticks && (player->report.events & RACER_LAP_DONE) &&
           bits_at_end(&player->inputs.reader) &&
           check_of(&player->racer, player->proof, player->proof_bytes) ==
               number_at(player->proof, CHECK_AT, TICKS_AT);
}

bool proof_step(proof_player *player)
{
    if (player->status != PROOF_OK || player->tick == player->ticks)
        return false;
    if (!proof_inputs_next(&player->inputs, &player->input)) {
        player->status = PROOF_MALFORMED;
        return false;
    }
    uint32_t events = racer_step(&player->racer, player->road, &player->input, &player->report);
    if ((++player->tick == player->ticks || (events & RACER_LAP_DONE)) && !ends_as_recorded(player))
        player->status = PROOF_DIVERGED;
    return true;
}

proof_status proof_verify(const track_road *road, const uint8_t *proof, size_t proof_bytes,
                          lap_result *lap)
{
    proof_player player;
    proof_open(&player, road, proof, proof_bytes);
    while (proof_step(&player))
        continue;
    *lap = player.report.lap;
    return player.status;
}
