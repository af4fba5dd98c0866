/* For code that runs many times a frame on the console, which has 4 kB of instruction cache and
 * waits seven cycles for each register that a call restores. Elsewhere these do nothing. */
#ifndef COMMON_MATH_INLINING_H
#define COMMON_MATH_INLINING_H

#ifdef ON_PLAYSTATION
/* Folds all that a function calls into it, but for what is OUT_OF_LINE. */
#define IN_ONE_PIECE __attribute__((flatten, noinline))
#define OUT_OF_LINE __attribute__((noinline))
#else
#define IN_ONE_PIECE
#define OUT_OF_LINE
#endif

#endif
