/* Limits how often something may be done: a burst at once, and then one in each interval. */
#ifndef SERVER_CORE_BASE_RATE_H
#define SERVER_CORE_BASE_RATE_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    int64_t interval_ms, burst;
} rate_rule;

/* The time by which the allowance will be whole again. It starts as 0. */
typedef int64_t rate_debt;

static inline bool rate_has_room(rate_debt *whole_at_ms, rate_rule rule, int64_t now_ms)
{
    /* It can be further off than a burst only if the clock was set back. */
    if (*whole_at_ms < now_ms || *whole_at_ms > now_ms + rule.burst * rule.interval_ms)
        *whole_at_ms = now_ms;
    return *whole_at_ms + rule.interval_ms <= now_ms + rule.burst * rule.interval_ms;
}

static inline bool rate_take(rate_debt *whole_at_ms, rate_rule rule, int64_t now_ms)
{
    if (!rate_has_room(whole_at_ms, rule, now_ms))
        return false;
    *whole_at_ms += rule.interval_ms;
    return true;
}

#endif
