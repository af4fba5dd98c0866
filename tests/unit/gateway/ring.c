#include <stdlib.h>
#include <string.h>

#include "server/gateway/ring.h"
#include "tests/support/suite.h"

static ring_label label_of(uint32_t number)
{
    return (ring_label){.bytes = 1 + number * 37 % WIRE_DATAGRAM_BYTES, .at_ms = number};
}

START_TEST(a_ring_keeps_order_across_its_end_and_refuses_what_does_not_fit)
{
    ring *queue = calloc(1, sizeof *queue);
    uint8_t data[WIRE_DATAGRAM_BYTES], expected[WIRE_DATAGRAM_BYTES];
    uint32_t pushed = 0, popped = 0;
    for (int fill = 0; fill < 3; fill++) {
        ring_label label = label_of(pushed);
        while (ring_push(queue, &label, memset(data, (int)pushed, sizeof data)))
            label = label_of(++pushed);
        ck_assert_uint_gt(ring_used_bytes(queue) + sizeof label + label.bytes, RING_BYTES);
        for (; ring_pop(queue, &label, data); popped++) {
            memset(expected, (int)popped, sizeof expected);
            ck_assert(label.at_ms == popped && label.bytes == label_of(popped).bytes &&
                      memcmp(data, expected, label.bytes) == 0);
        }
        ck_assert_uint_eq(popped, pushed);
    }
    free(queue);
}
END_TEST

SUITE(ring, a_ring_keeps_order_across_its_end_and_refuses_what_does_not_fit)
