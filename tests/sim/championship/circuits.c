#include "tests/sim/championship/circuits.h"

sim *circuits_create(const char *config)
{
    sim *world = sim_create(NULL);
    for (int i = 1; i <= 8; i++) {
        test_course *oval = test_course_oval(40 + 2 * i, 45);
        char name[8];
        snprintf(name, sizeof name, "oval%d", i);
        test_course_store(oval, world->db, name);
        test_course_free(oval);
    }
    sim_reload(world, config);
    return world;
}

void circuits_go_to(sim *world, int day, int hour)
{
    const int64_t new_year_ms = 1798761600000;
    world->unix_offset_ms +=
        new_year_ms + ((day - 1) * 24 + hour) * 3600000LL - sim_now(world).unix_ms;
    sim_run(world, 5600);
}

const char *must(sim *world, const char *line)
{
    static league_reply reply;
    reply = sim_command(world, line);
    ck_assert_msg(reply.ok, "%s: %s", line, reply.message);
    return reply.message;
}

void must_refuse(sim *world, const char *line, const char *cause)
{
    league_reply reply = sim_command(world, line);
    ck_assert_msg(!reply.ok && strstr(reply.message, cause), "%s: %s", line, reply.message);
}
