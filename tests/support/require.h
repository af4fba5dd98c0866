/* An assertion for code that also runs outside libcheck: harnesses, fuzzers and benchmarks. */
#ifndef TESTS_SUPPORT_REQUIRE_H
#define TESTS_SUPPORT_REQUIRE_H

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

static inline void require(bool holds, const char *otherwise)
{
    if (!holds) {
        fprintf(stderr, "failed: %s\n", otherwise);
        abort();
    }
}

#endif
