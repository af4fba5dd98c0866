/* Long checks run the usual tests with more seeds, kills or drivers, set in the environment. */
#ifndef TESTS_SUPPORT_EFFORT_H
#define TESTS_SUPPORT_EFFORT_H

#include <stdint.h>
#include <stdlib.h>

static inline uint32_t test_effort(const char *variable, uint32_t usual)
{
    const char *asked = getenv(variable);
    return asked ? (uint32_t)strtoul(asked, NULL, 10) : usual;
}

#endif
