#include "server/gateway/ring.h"

#include <string.h>
#include <sys/param.h>

/* Both of these return the position after the bytes, which may wrap round the ring's end. */
static size_t copy_in(ring *self, size_t position, const void *data, size_t bytes)
{
    size_t at = position % RING_BYTES, first_bytes = MIN(bytes, RING_BYTES - at);
    memcpy(self->bytes + at, data, first_bytes);
    memcpy(self->bytes, (const uint8_t *)data + first_bytes, bytes - first_bytes);
    return position + bytes;
}

static size_t copy_out(const ring *self, size_t position, void *data, size_t bytes)
{
    size_t at = position % RING_BYTES, first_bytes = MIN(bytes, RING_BYTES - at);
    memcpy(data, self->bytes + at, first_bytes);
    memcpy((uint8_t *)data + first_bytes, self->bytes, bytes - first_bytes);
    return position + bytes;
}

size_t ring_used_bytes(const ring *self)
{
    return self->pushed_bytes - self->popped_bytes;
}

bool ring_push(ring *self, const ring_label *label, const void *data)
{
    if (ring_used_bytes(self) + sizeof *label + label->bytes > RING_BYTES)
        return false;
    size_t position = copy_in(self, self->pushed_bytes, label, sizeof *label);
    self->pushed_bytes = copy_in(self, position, data, label->bytes);
    return true;
}

bool ring_pop(ring *self, ring_label *label, void *data)
{
    if (ring_used_bytes(self) == 0)
        return false;
    size_t position = copy_out(self, self->popped_bytes, label, sizeof *label);
    self->popped_bytes = copy_out(self, position, data, label->bytes);
    return true;
}
