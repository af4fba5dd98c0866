/* Reads a fuzzer's input as steps: an action byte, a length byte, and that many bytes. */
#ifndef TESTS_FUZZ_SCRIPT_H
#define TESTS_FUZZ_SCRIPT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

typedef struct {
    const uint8_t *rest;
    size_t rest_bytes;
    uint32_t steps_left;
    uint8_t action;
    const uint8_t *data;
    size_t bytes; /* Lengths above 200 count 20 bytes a unit, to reach past a datagram's size. */
} script;

static inline script script_of(const uint8_t *data, size_t size, uint32_t most_steps)
{
    return (script){.rest = data, .rest_bytes = size, .steps_left = most_steps};
}

static inline bool script_next(script *self)
{
    if (self->rest_bytes < 2 || self->steps_left-- == 0)
        return false;
    size_t wanted = self->rest[1] <= 200 ? self->rest[1] : 200 + 20 * (size_t)(self->rest[1] - 200);
    self->action = self->rest[0];
    self->data = self->rest + 2;
    self->bytes = wanted < self->rest_bytes - 2 ? wanted : self->rest_bytes - 2;
    self->rest += 2 + self->bytes;
    self->rest_bytes -= 2 + self->bytes;
    return true;
}

#endif
