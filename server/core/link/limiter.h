/* Limits how often each source may do something, in fixed memory however many sources there are.
 * Sources whose hashes collide share an allowance. */
#ifndef SERVER_CORE_LINK_LIMITER_H
#define SERVER_CORE_LINK_LIMITER_H

#include <stdbool.h>
#include <stdint.h>

#define LIMITER_SOURCES 16384

typedef struct {
    uint32_t interval_ms, burst;
} limiter_rate;

/* The time at which a source will have its whole burst again. Zero is as good as any. */
typedef uint32_t limiter_debt;

static inline uint32_t limiter_owed_ms(limiter_debt debt, limiter_rate rate, uint32_t now_ms)
{
    uint32_t owed_ms = debt - now_ms;
    return debt != 0 && owed_ms <= rate.interval_ms * rate.burst ? owed_ms : 0;
}

static inline bool limiter_allow(limiter_debt *debt, limiter_rate rate, uint32_t now_ms)
{
    uint32_t owed_ms = limiter_owed_ms(*debt, rate, now_ms) + rate.interval_ms;
    if (owed_ms > rate.interval_ms * rate.burst)
        return false;
    *debt = now_ms + owed_ms;
    return true;
}

#endif
