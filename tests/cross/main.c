/* Prints the totals of a million car-ticks, with a C library or with bare MIPS system calls. */
#include "tests/cross/race.h"

#include <string.h>

#define TICKS_A_TRACK 12600

#if __STDC_HOSTED__
#include <unistd.h>
#else
#define STDOUT_FILENO 1

int main(void);
void __start(void);

static long system_call(long number, long first, long second, long third)
{
    register long v0 __asm__("$2") = number;
    register long a0 __asm__("$4") = first;
    register long a1 __asm__("$5") = second;
    register long a2 __asm__("$6") = third;
    __asm__ volatile("syscall"
                     : "+r"(v0)
                     : "r"(a0), "r"(a1), "r"(a2)
                     : "$1", "$3", "$7", "$8", "$9", "$10", "$11", "$12", "$13", "$14", "$15",
                       "$24", "$25", "hi", "lo", "memory");
    return v0;
}

static long write(int file, const void *bytes, size_t count)
{
    return system_call(4004, file, (long)bytes, (long)count);
}

void __start(void)
{
    system_call(4001, main(), 0, 0);
}
#endif

static char *put_total(char *at, const char *name, uint32_t value)
{
    char digits[10];
    size_t count = 0;
    do
        digits[count++] = (char)('0' + value % 10);
    while ((value /= 10) != 0);
    while (*name)
        *at++ = *name++;
    while (count > 0)
        *at++ = digits[--count];
    return at;
}

int main(void)
{
    cross_totals totals = cross_race(TICKS_A_TRACK);
    char line[256];
    char *at = put_total(line, "hash=", totals.hash);
    at = put_total(at, " car_ticks=", totals.car_ticks);
    at = put_total(at, " laps=", totals.laps);
    at = put_total(at, " contact=", totals.in_contact);
    at = put_total(at, " grass=", totals.on_grass);
    at = put_total(at, " barrier=", totals.at_barrier);
    at = put_total(at, " air=", totals.in_air);
    at = put_total(at, " resets=", totals.resets);
    totals = cross_race_with_rules(TICKS_A_TRACK);
    at = put_total(at, " rules_hash=", totals.hash);
    at = put_total(at, " stops=", totals.stops);
    at = put_total(at, " towed=", totals.towed);
    at = put_total(at, " damaged=", totals.damaged);
    *at++ = '\n';
    return write(STDOUT_FILENO, line, (unsigned)(at - line)) != at - line;
}
