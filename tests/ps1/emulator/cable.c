/* The console's serial port, with its 8-byte FIFO and its timing, wired to a pseudo-terminal. There
 * is no flow control, and two ends at different speeds hear only noise. */
#include <fcntl.h>
#include <pty.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "common/math/random.h"
#include "tests/ps1/emulator/plugin.h"

#define CYCLES_PER_S 33868800
#define CYCLES_PER_SCANLINE 2146
#define SCANLINES_PER_EXCHANGE 16
#define FIFO_BYTES 8

enum { CAN_SEND = 1, HAS_BYTE = 2, SENT = 4, OVERRUN = 16, CTS = 256, INTERRUPTING = 512 };
enum { RECEIVE = 4, ACKNOWLEDGE = 16, RESET = 64, SEND_INTERRUPT = 1024, RECEIVE_INTERRUPT = 2048 };

static struct {
    uint16_t mode, control, divisor, sticky;
    uint8_t fifo[FIFO_BYTES], outgoing;
    unsigned fifo_bytes;
    bool has_outgoing;
    int32_t receive_cycles, send_cycles; /* Earned towards the next byte. */
    void (*interrupt)(void);
} port;

static struct {
    int fd;
    bool unplugged, mismatched;
    uint32_t damage_one_in, seed;
    uint8_t in[64];
    size_t in_bytes, in_taken;
    /* What the console sent between each two exchanges, which are a millisecond apart. */
    struct {
        uint8_t bytes[64];
        size_t count;
    } out[256];
    uint8_t filling, delay;
    unsigned long carried, damaged, overruns;
} cable = {.fd = -1};

void cable_damage(uint32_t one_in)
{
    cable.damage_one_in = one_in;
}

void cable_delay(unsigned ms)
{
    cable.delay = (uint8_t)ms;
}

void cable_plug(bool plugged)
{
    cable.unplugged = !plugged;
}

void cable_report(void)
{
    printf("cable: carried %lu damaged %lu overruns %lu\n", cable.carried, cable.damaged,
           cable.overruns);
}

static int32_t cycles_per_bit(void)
{
    static const int32_t factors[] = {0, 1, 16, 64};
    return port.divisor * factors[port.mode & 3] & ~1;
}

static uint8_t carry(uint8_t byte)
{
    cable.carried++;
    if (cable.mismatched)
        return (uint8_t)random_next(&cable.seed);
    if (cable.damage_one_in == 0 || random_below(&cable.seed, cable.damage_one_in) != 0)
        return byte;
    cable.damaged++;
    return (uint8_t)(byte ^ (1 + random_below(&cable.seed, 255)));
}

static void receive(uint8_t byte)
{
    if (port.fifo_bytes == FIFO_BYTES) {
        port.fifo_bytes--;
        port.sticky |= OVERRUN;
        cable.overruns++;
    }
    port.fifo[port.fifo_bytes++] = byte;
}

static void advance(int32_t cycles)
{
    int32_t byte_cycles = 10 * cycles_per_bit();
    if (byte_cycles == 0)
        return;
    port.receive_cycles += cycles;
    for (; port.receive_cycles >= byte_cycles; port.receive_cycles -= byte_cycles) {
        if (cable.in_taken == cable.in_bytes)
            continue;
        uint8_t byte = cable.in[cable.in_taken++];
        if (!cable.unplugged && (port.control & RECEIVE))
            receive(carry(byte));
    }
    if (port.send_cycles < byte_cycles)
        port.send_cycles += cycles;
    if (port.has_outgoing && port.send_cycles >= byte_cycles) {
        port.send_cycles -= byte_cycles;
        port.has_outgoing = false;
        size_t *count = &cable.out[cable.filling].count;
        if (!cable.unplugged && *count < sizeof cable.out->bytes)
            cable.out[cable.filling].bytes[(*count)++] = carry(port.outgoing);
    }

    bool filled = port.fifo_bytes >= 1u << (port.control >> 8 & 3);
    bool cause = (filled && (port.control & RECEIVE_INTERRUPT)) ||
                 (!port.has_outgoing && (port.control & SEND_INTERRUPT));
    if (cause && !(port.sticky & INTERRUPTING)) {
        port.sticky |= INTERRUPTING;
        port.interrupt();
    }
}

static bool speeds_differ(void)
{
    struct termios settings;
    if (tcgetattr(cable.fd, &settings) != 0)
        plugin_fail("tcgetattr");
    speed_t code = cfgetospeed(&settings);
    long baud = code == B460800 ? 460800 : code == B230400 ? 230400 : code == B115200 ? 115200 : 0;
    return labs(baud * cycles_per_bit() - CYCLES_PER_S) > CYCLES_PER_S / 50;
}

static void exchange(void)
{
    uint8_t due = (uint8_t)(cable.filling++ - cable.delay);
    if (cable.out[due].count > 0 && write(cable.fd, cable.out[due].bytes, cable.out[due].count) < 0)
        tcflush(cable.fd, TCOFLUSH); /* Nobody is listening. */
    cable.out[due].count = cable.out[cable.filling].count = 0;
    cable.in_bytes -= cable.in_taken;
    memmove(cable.in, cable.in + cable.in_taken, cable.in_bytes);
    cable.in_taken = 0;
    ssize_t got = read(cable.fd, cable.in + cable.in_bytes, sizeof cable.in - cable.in_bytes);
    cable.in_bytes += got > 0 ? (size_t)got : 0;
    cable.mismatched = speeds_differ();
}

/* Deadlines are absolute, so time lost to a busy machine is made up. */
static void keep_to_real_time(void)
{
    static struct timespec due;
    if (due.tv_sec == 0)
        clock_gettime(CLOCK_MONOTONIC, &due);
    due.tv_nsec += 1000000000L * SCANLINES_PER_EXCHANGE * CYCLES_PER_SCANLINE / CYCLES_PER_S;
    due.tv_sec += due.tv_nsec / 1000000000;
    due.tv_nsec %= 1000000000;
    clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &due, NULL);
}

long SIO1open(void *display)
{
    (void)display;
    const char *link = getenv("CHICANE_CABLE");
    if (!link || cable.fd >= 0)
        return 0;
    struct termios raw = {0};
    cfmakeraw(&raw);
    cfsetspeed(&raw, B115200);
    int far_end; /* Held open, so that a bridge may come and go. */
    if (openpty(&cable.fd, &far_end, NULL, &raw, NULL) != 0 ||
        fcntl(cable.fd, F_SETFL, O_NONBLOCK) != 0)
        plugin_fail("openpty");
    unlink(link);
    if (symlink(ttyname(far_end), link) != 0)
        plugin_fail(link);
    return 0;
}

void SIO1update(uint32_t unused)
{
    (void)unused;
    static unsigned scanlines;
    if (++scanlines % SCANLINES_PER_EXCHANGE == 0) {
        if (cable.fd >= 0 || getenv("CHICANE_WINDOW"))
            keep_to_real_time();
        if (cable.fd >= 0)
            exchange();
    }
    advance(CYCLES_PER_SCANLINE);
}

void SIO1registerCallback(void (*interrupt)(void))
{
    port.interrupt = interrupt;
}

void SIO1writeData8(uint8_t byte)
{
    port.outgoing = byte;
    port.has_outgoing = true;
    advance(0);
}

uint8_t SIO1readData8(void)
{
    uint8_t byte = port.fifo[0];
    if (port.fifo_bytes > 0)
        memmove(port.fifo, port.fifo + 1, --port.fifo_bytes);
    return byte;
}

uint16_t SIO1readStat16(void)
{
    return (uint16_t)(port.sticky | CTS | (port.has_outgoing ? 0 : CAN_SEND | SENT) |
                      (port.fifo_bytes > 0 ? HAS_BYTE : 0));
}

void SIO1writeCtrl16(uint16_t control)
{
    port.control = control;
    if (control & (ACKNOWLEDGE | RESET))
        port.sticky = 0;
    if (control & RESET) {
        port.mode = port.control = 0;
        port.fifo_bytes = 0;
        port.has_outgoing = false;
    }
    advance(0);
}

void SIO1writeMode16(uint16_t mode)
{
    port.mode = mode;
}

void SIO1writeBaud16(uint16_t divisor)
{
    port.divisor = divisor;
}
