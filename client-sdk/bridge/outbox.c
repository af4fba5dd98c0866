#include "client-sdk/bridge/outbox.h"

#include <string.h>

#define BITS_PER_BYTE 10
/* The next frame is handed over this early, so that the line never idles between two. */
#define HEAD_START_US 2000
/* Bytes are paced 1% below the line's speed, in case the adapter's clock runs slow. */
#define SLOW_SECOND_US 1010000

void outbox_drop(outbox *box, uint8_t kind, bool only_perishable)
{
    unsigned kept = 0;
    for (unsigned i = 0; i < box->count; i++)
        if (box->frames[i].kind != kind || (only_perishable && !box->frames[i].perishable))
            box->frames[kept++] = box->frames[i];
    box->dropped += box->count - kept;
    box->count = kept;
}

void outbox_add(outbox *box, const serial_frame *frame, bool perishable)
{
    size_t bytes = frame->payload_bytes;
    for (unsigned i = 0; i < box->count; i++)
        bytes += box->frames[i].payload_bytes;
    if (box->count == OUTBOX_FRAMES || bytes > OUTBOX_BYTES) {
        box->dropped++;
        return;
    }
    outbox_frame *added = &box->frames[box->count++];
    added->kind = frame->kind;
    added->perishable = perishable;
    added->payload_bytes = frame->payload_bytes;
    memcpy(added->payload, frame->payload, frame->payload_bytes);
}

uint64_t outbox_due_us(const outbox *box)
{
    if (box->count == 0)
        return UINT64_MAX;
    return box->line_free_us > HEAD_START_US ? box->line_free_us - HEAD_START_US : 0;
}

size_t outbox_take(outbox *box, uint64_t now_us, uint8_t line[SERIAL_MAX_LINE_BYTES])
{
    if (now_us < outbox_due_us(box))
        return 0;
    const outbox_frame *first = box->frames;
    size_t bytes = serial_encode(first->kind, first->payload, first->payload_bytes, line);
    memmove(box->frames, box->frames + 1, --box->count * sizeof *box->frames);
    if (box->line_free_us < now_us)
        box->line_free_us = now_us;
    box->line_free_us += (uint64_t)bytes * BITS_PER_BYTE * SLOW_SECOND_US / box->baud;
    return bytes;
}
