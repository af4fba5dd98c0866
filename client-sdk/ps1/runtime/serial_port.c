/* The port holds eight bytes, 0.7 ms at 115,200 baud, and nothing stops the sender when it is full.
 * An interrupt empties it at every fourth byte; a read collects the rest. */
#include <chicane/ps1.h>

#include "client-sdk/ps1/runtime/registers.h"
#include "client-sdk/ps1/runtime/runtime.h"

#define MODE_8N1 0x4d
#define LISTENING (SIO_SEND | SIO_DTR | SIO_RECEIVE | SIO_RTS | SIO_INTERRUPT_AT_4_BYTES)

/* Rings whose counts run freely. Outside the handler they change only with interrupts off. */
static struct {
    uint32_t received, read, queued, sent;
    uint8_t in[8192], out[2048];
} port;

void runtime_serve_port(void)
{
    uint32_t received = port.received, limit = port.read + sizeof port.in;
    uint16_t status;
    while ((status = SERIAL_STATUS) & SIO_HAS_BYTE) {
        uint8_t byte = SERIAL_DATA;
        if (received != limit)
            port.in[received++ % sizeof port.in] = byte;
    }
    port.received = received;
    if (port.sent != port.queued && (status & SIO_CAN_SEND))
        SERIAL_DATA = port.out[port.sent++ % sizeof port.out];

    /* In this order, so that a cause that still holds raises a new edge. */
    INTERRUPT_STATUS = ~INTERRUPT_SERIAL;
    SERIAL_CONTROL =
        LISTENING | SIO_ACKNOWLEDGE | (port.sent != port.queued ? SIO_INTERRUPT_WHEN_SENT : 0);
}

void chicane_ps1_serial_open(uint32_t baud)
{
    runtime_set_status(INTERRUPTS_OFF);
    port.read = port.received;
    port.sent = port.queued;
    SERIAL_CONTROL = SIO_RESET;
    SERIAL_MODE = MODE_8N1;
    /* The divisor's lowest bit is ignored, so round to the nearest even one. */
    SERIAL_BAUD = (uint16_t)((CHICANE_PS1_CYCLES_PER_S / baud + 1) & ~1u);
    SERIAL_CONTROL = LISTENING;
    INTERRUPT_MASK |= INTERRUPT_SERIAL;
    runtime_set_status(INTERRUPTS_ON);
}

size_t chicane_ps1_serial_read(uint8_t *bytes, size_t capacity)
{
    runtime_set_status(INTERRUPTS_OFF);
    runtime_serve_port();
    uint32_t first = port.read, waiting = port.received - first;
    runtime_set_status(INTERRUPTS_ON);

    size_t count = waiting < capacity ? waiting : capacity;
    for (size_t i = 0; i < count; i++)
        bytes[i] = port.in[(first + i) % sizeof port.in];

    runtime_set_status(INTERRUPTS_OFF);
    port.read = first + count;
    runtime_set_status(INTERRUPTS_ON);
    return count;
}

size_t chicane_ps1_serial_write(const uint8_t *bytes, size_t count)
{
    uint32_t first = port.queued;
    if (count > sizeof port.out - (first - port.sent))
        return 0;
    for (size_t i = 0; i < count; i++)
        port.out[(first + i) % sizeof port.out] = bytes[i];

    runtime_set_status(INTERRUPTS_OFF);
    port.queued = first + count;
    runtime_serve_port();
    runtime_set_status(INTERRUPTS_ON);
    return count;
}
