/* Output of the test programs that run on the console. */
#ifndef TESTS_PS1_CONSOLE_REPORT_H
#define TESTS_PS1_CONSOLE_REPORT_H

#include <chicane/ps1.h>

/* Prints "NAME VALUE" on a line. */
static inline void report(const char *name, uint32_t value)
{
    char digits[13] = {[11] = '\n'}, *first = digits + 11;
    do
        *--first = (char)('0' + value % 10);
    while ((value /= 10) != 0);
    *--first = ' ';
    chicane_ps1_print(name);
    chicane_ps1_print(first);
}

/* The emulator is stopped when this line appears. */
static inline int report_end(void)
{
    chicane_ps1_print("end\n");
    return 0;
}

#endif
