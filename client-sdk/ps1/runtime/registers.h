/* The console's memory-mapped registers, each at the width that emulators also accept. */
#ifndef CLIENT_SDK_PS1_RUNTIME_REGISTERS_H
#define CLIENT_SDK_PS1_RUNTIME_REGISTERS_H

#include <stdint.h>

static inline void *at_address(uint32_t address)
{
    return (void *)address; // NOLINT(performance-no-int-to-ptr): hardware lives at fixed addresses.
}

// NOLINTNEXTLINE(bugprone-macro-parentheses): a type cannot be put in parentheses.
#define REGISTER(type, offset) (*(volatile type *)at_address(0x1f800000 + (offset)))

/* A kilobyte that is read in one cycle, where RAM takes seven. DMA cannot reach it. */
#define SCRATCHPAD at_address(0x1f800000)
#define SCRATCHPAD_BYTES 1024

#define PAD_DATA REGISTER(uint8_t, 0x1040)
#define PAD_STATUS REGISTER(uint16_t, 0x1044)
#define PAD_MODE REGISTER(uint16_t, 0x1048)
#define PAD_CONTROL REGISTER(uint16_t, 0x104a)
#define PAD_BAUD REGISTER(uint16_t, 0x104e)

#define SERIAL_DATA REGISTER(uint8_t, 0x1050)
#define SERIAL_STATUS REGISTER(uint16_t, 0x1054)
#define SERIAL_MODE REGISTER(uint16_t, 0x1058)
#define SERIAL_CONTROL REGISTER(uint16_t, 0x105a)
#define SERIAL_BAUD REGISTER(uint16_t, 0x105e)

/* Both ports are the same device. */
enum { SIO_CAN_SEND = 1 << 0, SIO_HAS_BYTE = 1 << 1, SIO_DSR = 1 << 7 };
enum {
    SIO_SEND = 1 << 0,
    SIO_DTR = 1 << 1,
    SIO_RECEIVE = 1 << 2,
    SIO_ACKNOWLEDGE = 1 << 4,
    SIO_RTS = 1 << 5,
    SIO_RESET = 1 << 6,
    SIO_INTERRUPT_AT_4_BYTES = 2 << 8 | 1 << 11,
    SIO_INTERRUPT_WHEN_SENT = 1 << 10,
    SIO_INTERRUPT_ON_DSR = 1 << 12,
};

/* Writing a zero to a bit of the status clears it. */
#define INTERRUPT_STATUS REGISTER(uint32_t, 0x1070)
#define INTERRUPT_MASK REGISTER(uint32_t, 0x1074)
#define INTERRUPT_VBLANK (1u << 0)
#define INTERRUPT_PAD (1u << 7)
#define INTERRUPT_SERIAL (1u << 8)

enum { DMA_GPU = 2, DMA_ORDERING_TABLE = 6 };
#define DMA_ADDRESS(channel) REGISTER(uint32_t, 0x1080 + 16 * (channel))
#define DMA_BLOCKS(channel) REGISTER(uint32_t, 0x1084 + 16 * (channel))
#define DMA_CONTROL(channel) REGISTER(uint32_t, 0x1088 + 16 * (channel))
#define DMA_ENABLE REGISTER(uint32_t, 0x10f0)
#define DMA_BUSY (1u << 24)

#define COUNTER_VALUE(counter) REGISTER(uint16_t, 0x1100 + 16 * (counter))
#define COUNTER_MODE(counter) REGISTER(uint16_t, 0x1104 + 16 * (counter))

#define GPU_DRAW REGISTER(uint32_t, 0x1810)
#define GPU_CONTROL REGISTER(uint32_t, 0x1814)
#define GPU_STATUS GPU_CONTROL

#define SPU_REGISTER(offset) REGISTER(uint16_t, 0x1c00 + (offset))

/* Stops the compiler moving memory accesses across a hand-over to DMA or an interrupt. */
static inline void memory_barrier(void)
{
    __asm__ volatile("" ::: "memory");
}

#endif
