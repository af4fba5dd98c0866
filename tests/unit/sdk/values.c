/* Text, time and the event queue. */
#include "client-sdk/core/stopwatch.h"
#include "client-sdk/core/view/events.h"
#include "client-sdk/core/words.h"
#include "tests/support/suite.h"

#include <chicane/client.h>
#include <stdlib.h>
#include <string.h>

START_TEST(times_are_written_as_minutes_seconds_and_thousandths)
{
    static const struct {
        uint32_t ms;
        const char *text;
    } cases[] = {
        {0, "0:00.000"}, {59999, "0:59.999"}, {83007, "1:23.007"}, {UINT32_MAX, "71582:47.295"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        char text[CHICANE_TIME_BYTES];
        chicane_format_time(cases[i].ms, text);
        ck_assert_str_eq(text, cases[i].text);
    }
}
END_TEST

START_TEST(every_reason_has_words_of_its_own)
{
    for (chicane_reason a = CHICANE_REASON_LEFT; a <= CHICANE_REASON_OTHER; a++)
        for (chicane_reason b = CHICANE_REASON_NONE; b < a; b++)
            ck_assert_str_ne(chicane_reason_text(a), chicane_reason_text(b));
}
END_TEST

START_TEST(a_servers_text_cannot_work_a_terminal_or_be_cut_inside_a_character)
{
    static const char *const cases[][2] = {
        {"a\033[2Jb", "a?[2Jb"},
        {"\xC2\x9Bm", "??m"},              /* The one-character form of that escape. */
        {"\xC0\xAF\xED\xA0\x80", "?????"}, /* An overlong form, and a surrogate. */
        {"x\xE2\x80\xA8y", "x???y"},       /* A line separator. */
        {"caf\xC3", "caf?"},
        {"1234567\xC3\xA9", "1234567"},
        {"123456\xC3\xA9", "123456\xC3\xA9"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        char shown[9];
        WORDS_COPY(shown, cases[i][0]);
        ck_assert_str_eq(shown, cases[i][1]);
    }
}
END_TEST

START_TEST(a_stopwatch_counts_through_a_wrap_and_never_backwards)
{
    stopwatch watch = {0};
    ck_assert_uint_eq(stopwatch_advance(&watch, UINT32_MAX - 499), 0);
    ck_assert_uint_eq(stopwatch_advance(&watch, 1000), 1500);
    ck_assert_uint_eq(stopwatch_advance(&watch, 900), 0);
    ck_assert_uint_eq(stopwatch_advance(&watch, 1500), 500);
    ck_assert_uint_eq(stopwatch_advance(&watch, 0U - 60000000), 0); /* Set back by a minute. */
    ck_assert_uint_eq(stopwatch_advance(&watch, 0U - 59999000), 1000);
    ck_assert_uint_eq(watch.ms, 3);
}
END_TEST

START_TEST(a_full_event_queue_drops_its_oldest_and_counts_them)
{
    static event_queue queue;
    for (unsigned code = 0; code < 1000; code++)
        events_say(&queue, CHICANE_EVENT_NOTICE, code, code % 2 ? "odd" : NULL);
    ck_assert_uint_gt(queue.dropped, 0);
    ck_assert_uint_le(queue.dropped, 800);
    unsigned code = queue.dropped;
    for (chicane_event event; events_pop(&queue, &event); code++) {
        ck_assert_uint_eq(event.code, code);
        ck_assert_str_eq(event.text, code % 2 ? "odd" : "");
    }
    ck_assert_uint_eq(code, 1000);
}
END_TEST

START_TEST(a_client_refuses_bad_memory_overlong_text_and_junk)
{
    const chicane_client_config config = {.max_course_m = 7000, .no_ghosts = true};
    size_t bytes = chicane_client_bytes(&config);
    ck_assert_uint_lt(bytes, chicane_client_bytes(NULL) / 2);
    uint8_t *memory = malloc(bytes + 1);
    chicane_client *client;
    ck_assert_int_eq(chicane_client_init(memory, bytes - 1, &config, &client), CHICANE_ERR_MEMORY);
    ck_assert_int_eq(chicane_client_init(memory + 1, bytes, &config, &client), CHICANE_ERR_MEMORY);
    ck_assert_int_eq(chicane_client_init(memory, bytes, &config, &client), CHICANE_OK);

    const chicane_join join = {.name = "a name of thirty-three characters"};
    ck_assert_int_eq(chicane_client_join(client, &join), CHICANE_ERR_ARGUMENT);
    ck_assert_int_eq(chicane_client_receive(client, (const uint8_t *)"\xFF", 1, 0),
                     CHICANE_ERR_MALFORMED);
    ck_assert_int_eq(chicane_client_state(client), CHICANE_CONNECTING);
    chicane_pose pose;
    ck_assert(!chicane_race_pose(chicane_client_race(client), 0, &pose));
    free(memory);
}
END_TEST

SUITE(values, times_are_written_as_minutes_seconds_and_thousandths,
      every_reason_has_words_of_its_own,
      a_servers_text_cannot_work_a_terminal_or_be_cut_inside_a_character,
      a_stopwatch_counts_through_a_wrap_and_never_backwards,
      a_full_event_queue_drops_its_oldest_and_counts_them,
      a_client_refuses_bad_memory_overlong_text_and_junk)
