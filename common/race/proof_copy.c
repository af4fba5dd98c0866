/* Telling whether one lap's steering was copied from another's. */
#include "common/race/proof.h"

#define MAX_SHIFT_TICKS 2
#define SHIFTS (2 * MAX_SHIFT_TICKS + 1)
#define WINDOW 8 /* A power of two above SHIFTS. */
/* Only ticks in which the steering moves are evidence: everyone drives a straight alike. */
#define LEAST_MOVES 30
#define MOVES_TO_ACQUIT 256

bool proof_is_copy(const uint8_t *a, size_t a_bytes, const uint8_t *b, size_t b_bytes)
{
    proof_inputs first;
    proof_inputs second;
    if (proof_inputs_open(&first, a, a_bytes) != PROOF_OK ||
        proof_inputs_open(&second, b, b_bytes) != PROOF_OK)
        return false;

    int16_t first_steer[WINDOW] = {0};
    int16_t second_steer[WINDOW] = {0};
    uint32_t matches[SHIFTS] = {0};
    uint32_t most_matches = 0;
    uint32_t moves = 0;
    racer_input input;
    for (uint32_t tick = 0; proof_inputs_next(&first, &input); tick++) {
        first_steer[tick % WINDOW] = input.controls.steer;
        if (!proof_inputs_next(&second, &input))
            break;
        second_steer[tick % WINDOW] = input.controls.steer;

        int16_t steer = first_steer[(tick - MAX_SHIFT_TICKS) % WINDOW];
        if (steer == first_steer[(tick - MAX_SHIFT_TICKS - 1) % WINDOW])
            continue;
        for (uint32_t shift = 0; shift < SHIFTS; shift++) {
            matches[shift] += second_steer[(tick - shift) % WINDOW] == steer;
            most_matches = matches[shift] > most_matches ? matches[shift] : most_matches;
        }
        if (++moves >= MOVES_TO_ACQUIT && most_matches < moves / 8)
            return false;
    }
    return moves >= LEAST_MOVES && most_matches > moves - moves / 4;
}
