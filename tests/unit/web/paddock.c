#include "tests/unit/web/paddock.h"
#include "host/files.h"
#include "server/core/commands/admin.h"
#include "tests/support/scratch.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static const char config[] =
    "[server]\nname = <b>Paddock\n"
    "[room open]\ntracks = " SIM_TRACK "\nsessions = practice\ncontact = off\nevent = sprint\n"
    "[room league]\nsessions = race 2laps\nbots = 2\nwait = 1s\n"
    "contact = off\nresults = 10min\nchampionship = cup\n"
    "[room hideout]\nsessions = race 2laps\nwait = 1s\nresults = 10min\n"
    "password = sesame\nchampionship = hush\n"
    "[event sprint]\nopens = 2027-01-01 00:00 UTC\n"
    "closes = 2027-02-01 00:00 UTC\n"
    "[championship cup]\npoints = 9 6 4\n"
    "[room season]\nsessions = race 2laps\nchampionship = " MARKUP_SEASON "\n"
    "[championship " MARKUP_SEASON "]\npoints = 3\nsign_ups = on\n"
    "[round " MARKUP_ROUND "]\nroom = season\ntrack = " SIM_TRACK "\nstart = 2099-01-24 20:00 UTC\n"
    "[round later]\nroom = season\ntrack = " SIM_TRACK "\nstart = postponed\n"
    "[team " MARKUP_TEAM "]\nchampionship = cup\ndrivers = blue\ncolour = #1e90ff\n"
    "[championship hush]\npoints = 9\n";

static paddock self;

static const site_live *take_live(void *context)
{
    (void)context;
    free(self.live.view);
    self.live.view = league_view_take(sim_league(self.world), LEAGUE_VIEW_PUBLIC);
    self.live.figures = (daemon_figures){
        {{"clients", "Connections", FIGURE_GAUGE, 4}, {"ticks", "Ticks run", FIGURE_COUNTER, 77}},
        2,
        .store_fault = "cannot write /srv/hideout"};
    strcpy(self.live.motd, "Be kind <script>");
    return &self.live;
}

static json_t *run_command(void *context, const char *actor, const json_t *words)
{
    (void)context;
    const char *verb = json_string_value(json_array_get(words, 0));
    const char *listing[] = {verb, json_string_value(json_array_get(words, 1))};
    if (strcmp(verb, "rooms") == 0 || strcmp(verb, "drivers") == 0) {
        league_reply reply;
        league_command(sim_league(self.world), actor, listing, listing[1] ? 2 : 1, &reply);
        return json_pack("{sb so*}", "ok", reply.ok, "data", reply.data);
    }
    char *text = json_dumps(words, JSON_COMPACT);
    size_t used = strlen(self.commands);
    snprintf(self.commands + used, sizeof self.commands - used, "%s %s\n", actor, text);
    free(text);
    return json_pack("{sb ss}", "ok", true, "message", "<script> did it");
}

static void keep_line(void *context, const char *line)
{
    (void)context;
    snprintf(self.logged, sizeof self.logged, "%s", line);
}

static bool all_is_driven(sim *world, void *unused)
{
    (void)unused;
    return world->tick % 60 == 0 &&
           sim_sql_number(world, "select count(*) from race_results") == 4 &&
           sim_sql_number(world, "select count(*) from lap_times where room = 'open'") >= 4;
}

void paddock_add_game_file(const char *name, const char *text)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%.*s", self.games_folder, (int)strcspn(name, "/"), name);
    mkdir(path, 0700);
    snprintf(path, sizeof path, "%s/%s", self.games_folder, name);
    if (host_file_replace(path, text, strlen(text)) != 0)
        sim_fail(path, "cannot be written");
}

void paddock_close(void)
{
    if (!self.world)
        return;
    site_response_free(&self.response);
    site_destroy(self.site);
    logins_destroy(self.logins);
    free(self.live.view);
    sim_destroy(self.world);
    self = (paddock){0};
}

sim *paddock_open_empty(const char *own_config)
{
    paddock_close();
    self.folder = test_scratch_folder();
    self.world = sim_create(&(sim_setup){.config = own_config, .state_dir = self.folder});
    self.games_folder = test_scratch_folder();
    paddock_add_game_file("play/index.html", "<title>The game</title>");
    paddock_add_game_file("windows/chicane-setup.exe", "MZ");
    self.logins = logins_create();
    self.live.unix_s = PADDOCK_UNIX_S;
    site_setup setup = {self.folder,      self.games_folder,     .live = take_live,
                        .log = keep_line, .logins = self.logins, .command = run_command};
    identity_lap_signer((uint8_t[IDENTITY_SEED_BYTES]){7}, &setup.signer);
    self.site = site_create(&setup);
    return self.world;
}

paddock *paddock_open(void)
{
    if (self.world)
        return &self;
    sim *world = paddock_open_empty(config);
    sim_add(world, &(sim_driver){.join = {.name = "red", .room = "open"}});
    sim_add(world, &(sim_driver){.join = {.name = MARKUP_NAME, .room = "open"}, .skill = 50});
    sim_add(world, &(sim_driver){.join = {.name = "blue", .room = "league"}});
    sim_add(world,
            &(sim_driver){.join = {.name = "hermit", .room = "hideout", .password = "sesame"}});
    if (!sim_run_until(world, all_is_driven, NULL, 200000))
        sim_fail("driving", "the races did not end");
    return &self;
}

const char *paddock_visit(const char *path_and_query)
{
    paddock_open();
    char *copy = strdup(path_and_query), *rest = copy;
    site_request request = self.headers;
    request.path = strsep(&rest, "?");
    while (rest && request.argument_count < SITE_MAX_ARGUMENTS) {
        char *value = strsep(&rest, "&");
        request.arguments[request.argument_count].name = strsep(&value, "=");
        request.arguments[request.argument_count++].value = value ? value : "";
    }
    request.malformed = rest != NULL;
    site_response_free(&self.response);
    if (!site_respond(self.site, &request, &self.response))
        sim_fail(path_and_query, "no response");
    free(copy);
    return self.response.body;
}
