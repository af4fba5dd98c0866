#include "common/race/classify.h"

static uint64_t penalised_us(const classify_entry *entry)
{
    return entry->total_us + (uint64_t)entry->penalty_ms * 1000;
}

static bool is_ahead(const classify_entry *a, const classify_entry *b)
{
    bool a_out = a->status == CLASSIFY_DISQUALIFIED, b_out = b->status == CLASSIFY_DISQUALIFIED;
    if (a_out != b_out)
        return b_out;
    if (a->laps != b->laps)
        return a->laps > b->laps;
    if (a->lap_progress != b->lap_progress)
        return a->lap_progress > b->lap_progress;
    if (penalised_us(a) != penalised_us(b))
        return penalised_us(a) < penalised_us(b);
    return a->grid < b->grid;
}

void classify_race(const classify_entry *entries, size_t count, uint8_t *order)
{
    for (size_t next = 0; next < count; next++) {
        size_t place = next;
        for (; place > 0 && is_ahead(&entries[next], &entries[order[place - 1]]); place--)
            order[place] = order[place - 1];
        order[place] = (uint8_t)next;
    }
}

/* A tick is 50,000 / 3 microseconds. Whole threes are split off so that no 64-bit value is divided.
 */
uint64_t classify_time_us(uint32_t ticks, uint32_t fraction_q12)
{
    uint32_t rest_q12 = ticks % 3 * 4096 + fraction_q12;
    return (uint64_t)(ticks / 3) * 50000 + rest_q12 * 50000 / (3 * 4096);
}

const char *classify_status_name(classify_status status)
{
    static const char *const names[] = {"running", "finished", "unfinished", "retired",
                                        "disqualified"};
    return names[status];
}
