/* The commands that list what is stored. JSON and CSV have every row and column; a table has what
 * fits a terminal, under a heading for each board, race or championship. */
#include <string.h>
#include <sys/param.h>

#include "common/car/kinds.h"
#include "server/core/base/json_values.h"
#include "server/core/base/names.h"
#include "server/ctl/commands.h"
#include "server/ctl/table.h"

enum { HEADING_SIZE = 512, TABLE_ROWS = 100 };

typedef struct {
    listing_kind kind;
    /* The options that it takes. The first may be given as a bare word, unless the list begins with
     * a space. */
    const char *filters;
    const char *columns; /* Of the table; NULL for all. */
    const char *none;
    int64_t table_limit;
    void (*head)(const json_t *row, char heading[HEADING_SIZE]);
} listing_form;

static const char *text_of(const json_t *row, const char *key)
{
    const char *text = row_text(row, key);
    return text ? text : "";
}

static void head_board(const json_t *row, char heading[HEADING_SIZE])
{
    bool is_revs = row_says(row, "car", car_specs[CAR_REVS].name);
    snprintf(heading, HEADING_SIZE, "%s%s%s%s", text_of(row, "track"), is_revs ? "" : ", ",
             is_revs ? "" : text_of(row, "car"),
             row_number(row, "autopilot") ? ", laps by the autopilot" : "");
}

static void head_race(const json_t *row, char heading[HEADING_SIZE])
{
    const char *session = text_of(row, "session");
    snprintf(heading, HEADING_SIZE, "Race %lld: %s%s%s, room %s, %s (%s%s)",
             row_number(row, "race_id"), text_of(row, "track"), session[0] ? ", " : "", session,
             text_of(row, "room"), text_of(row, "started_at"),
             row_number(row, "interrupted") ? "cut short, " : "",
             row_number(row, "final") ? "final" : "provisional");
}

static void head_standings(const json_t *row, char heading[HEADING_SIZE])
{
    const char *class = text_of(row, "class");
    snprintf(heading, HEADING_SIZE, "%s%s%s%s", text_of(row, "championship"), class[0] ? ", " : "",
             class, row_number(row, "final") ? "" : " (provisional)");
}

static void head_round(const json_t *row, char heading[HEADING_SIZE])
{
    const char *session = text_of(row, "session");
    snprintf(heading, HEADING_SIZE, "%s, round %lld: %s (%s%srace %lld)",
             text_of(row, "championship"), row_number(row, "round"), text_of(row, "track"), session,
             session[0] ? ", " : "", row_number(row, "race_id"));
}

static void head_championship(const json_t *row, char heading[HEADING_SIZE])
{
    snprintf(heading, HEADING_SIZE, "%s", text_of(row, "championship"));
}

static void head_qualifying(const json_t *row, char heading[HEADING_SIZE])
{
    snprintf(heading, HEADING_SIZE, "Qualifying: %s, room %s, %s", text_of(row, "track"),
             text_of(row, "room"), text_of(row, "started_at"));
}

typedef struct {
    const ctl *self;
    const listing_form *form;
    ctl_rows *rows;
    char heading[HEADING_SIZE];
    size_t count;
} printer;

static void begin_rows(printer *to)
{
    to->rows = ctl_rows_begin(to->self);
    if (to->self->format != CTL_TABLE || !to->form->columns)
        return;
    json_t *columns = table_columns(to->form->columns);
    json_array_extend(ctl_rows_columns(to->rows), columns);
    json_decref(columns);
}

static bool print_row(void *context, json_t *row)
{
    printer *to = context;
    if (to->self->format == CTL_TABLE && to->form->head) {
        char raw[HEADING_SIZE], heading[HEADING_SIZE];
        to->form->head(row, raw);
        text_copy_printable(heading, sizeof heading, raw);
        if (strcmp(heading, to->heading) != 0) {
            if (to->count) {
                ctl_rows_end(to->rows);
                begin_rows(to);
            }
            printf("%s%s\n", to->count ? "\n" : "", heading);
            memcpy(to->heading, heading, strlen(heading) + 1);
        }
    }
    to->count++;
    return ctl_rows_add(to->rows, row);
}

static bool parse_filter(const ctl *self, const listing_form *form, int argc, char **argv,
                         listing_filter *filter)
{
    const ctl_option known[] = {{"track", .text = &filter->track},
                                {"driver", .text = &filter->driver},
                                {"event", .text = &filter->event},
                                {"car", .text = &filter->car},
                                {"championship", .text = &filter->championship},
                                {"room", .text = &filter->room},
                                {"race", .number = &filter->race_id},
                                {"board", .number = &filter->board_id},
                                {"round", .number = &filter->round_id},
                                {"team", .text = &filter->team}};
    enum { KNOWN = sizeof known / sizeof *known };
    ctl_option options[KNOWN + 3] = {{"limit", .number = &filter->limit},
                                     {"offset", .number = &filter->offset}};
    const ctl_option *bare = NULL;
    for (size_t i = 0, count = 2; i < KNOWN; i++) {
        const char *taken = strstr(form->filters, known[i].name);
        if (taken)
            options[count++] = known[i];
        if (taken == form->filters)
            bare = &known[i];
    }
    filter->race_id = filter->board_id = filter->round_id = -1;
    int words = ctl_parse(self, argc, argv, options, 0, bare != NULL);
    if (words >= 0 && (!filter->race_id || !filter->board_id || !filter->round_id))
        return !ctl_usage(self, "races, rounds and boards are numbered from 1");
    filter->race_id = MAX(filter->race_id, 0);
    filter->board_id = MAX(filter->board_id, 0);
    filter->round_id = MAX(filter->round_id, 0);
    if (words == 1 && bare && bare->text)
        *bare->text = argv[0];
    else if (words == 1 && bare && ctl_id(argv[0]))
        *bare->number = ctl_id(argv[0]);
    else if (words == 1)
        return !ctl_usage(self, "\"%s\" is not a race's number", argv[0]);
    return words >= 0;
}

/* A leaderboard is for one car, so it points to the others that have times. False if none has. */
static bool tell_of_other_cars(store *db, listing_filter filter, bool has_times)
{
    if (filter.board_id || filter.offset || (filter.event && !filter.car))
        return false;
    car_kind shown = CAR_REVS;
    if (filter.car)
        car_kind_named(filter.car, &shown);
    bool told = false;
    for (car_kind kind = 0; kind < CAR_KINDS; kind++) {
        filter.car = car_specs[kind].name;
        if (kind == shown || !listing_has_rows(db, LISTING_LEADERBOARD, filter))
            continue;
        if (told)
            printf(" or --car %s", filter.car);
        else if (has_times)
            printf("\nOther cars have times too: give --car %s", filter.car);
        else
            printf("No times yet in the %s car. For those of other cars, give --car %s",
                   car_specs[shown].name, filter.car);
        told = true;
    }
    if (told)
        puts(".");
    return told;
}

static int list(ctl *self, int argc, char **argv, const listing_form *form)
{
    listing_filter filter = {.limit = -1};
    if (!parse_filter(self, form, argc, argv, &filter))
        return CTL_USAGE;
    store *db = ctl_store(self, STORE_READ);
    if (!db)
        return CTL_FAILED;
    bool is_table = self->format == CTL_TABLE, is_cut = filter.limit < 0 && is_table;
    if (filter.limit < 0)
        filter.limit = is_table ? form->table_limit : 0;

    printer to = {.self = self, .form = form};
    begin_rows(&to);
    bool listed = listing_visit(db, form->kind, &filter,
                                is_table ? NULL : ctl_rows_columns(to.rows), print_row, &to);
    char why[RECORD_TEXT_SIZE];
    if (!listed || (!to.count && !listing_names_exist(db, &filter, why, sizeof why))) {
        ctl_rows_drop(to.rows);
        return listed ? ctl_fail("%s", why)
                      : ctl_fail("cannot read the database: %s", store_why(db));
    }
    bool is_board_table = is_table && form->kind == LISTING_LEADERBOARD;
    if (!to.count && is_table) {
        ctl_rows_drop(to.rows);
        if (is_board_table && tell_of_other_cars(db, filter, false))
            return CTL_OK;
        return ctl_report(self, NULL, "%s", form->none);
    }
    ctl_rows_end(to.rows);
    if (is_board_table)
        tell_of_other_cars(db, filter, true);
    filter.offset += filter.limit;
    if (is_cut && filter.limit && listing_has_rows(db, form->kind, filter))
        printf("\nThere is more: add --offset %lld, or --limit 0 for all.\n",
               (long long)filter.offset);
    return CTL_OK;
}

#define LISTING_COMMAND(handler, ...)                                                              \
    int handler(ctl *self, int argc, char **argv)                                                  \
    {                                                                                              \
        return list(self, argc, argv, &(const listing_form){__VA_ARGS__});                         \
    }

/* clang-format off */
LISTING_COMMAND(ctl_leaderboard, LISTING_LEADERBOARD, "track driver event board car",
    "rank driver lap_ms gap_ms sector1_ms sector2_ms sector3_ms lap_id set_at",
    "No times yet.", TABLE_ROWS, head_board)
LISTING_COMMAND(ctl_boards, LISTING_BOARDS, "track event",
    "board_id track car event current drivers record_ms holder opens_at closes_at",
    "No boards yet.", TABLE_ROWS, NULL)
LISTING_COMMAND(ctl_laps, LISTING_LAPS, "driver track room race event",
    "lap_id track driver lap_ms valid on_board room session set_at",
    "No laps.", TABLE_ROWS, NULL)
LISTING_COMMAND(ctl_drivers, LISTING_DRIVERS, "driver", NULL, "No drivers yet.", TABLE_ROWS, NULL)
LISTING_COMMAND(ctl_races, LISTING_RACES, " room track driver championship round",
    "race_id started_at room track championship cars laps winner state",
    "No races.", TABLE_ROWS, NULL)
LISTING_COMMAND(ctl_results, LISTING_RESULTS, "race room track driver championship round",
    "position driver laps total_ms gap_ms best_lap_ms penalty_ms grid status car "
    "class_position stops autopilot points",
    "No results: a race has them once it ends, unless it was abandoned.", 5, head_race)
LISTING_COMMAND(ctl_championships, LISTING_CHAMPIONSHIPS, "championship", NULL,
    "No championships.", TABLE_ROWS, NULL)
LISTING_COMMAND(ctl_standings, LISTING_STANDINGS, "championship driver",
    "position driver points dropped_points races wins podiums autopilot stewards_points team",
    "No championship has results yet.", 0, head_standings)
LISTING_COMMAND(ctl_scores, LISTING_SCORES, "championship driver team round",
    "position driver status class class_position fastest_lap points dropped autopilot pole team",
    "No championship has results yet.", 0, head_round)
LISTING_COMMAND(ctl_stored_incidents, LISTING_INCIDENTS, "race room track driver championship",
    "incident_id race_lap at_ms kind driver other at_fault reason protested review replay",
    "No incidents.", TABLE_ROWS, NULL)
LISTING_COMMAND(ctl_stops, LISTING_PIT_STOPS, "race room track driver championship round",
    "race_id race_lap driver stop stopped_ms lane_ms old_tyres tyres",
    "No pit stops.", TABLE_ROWS, NULL)
LISTING_COMMAND(ctl_protests, LISTING_PROTESTS, "race", NULL, "No protests.", TABLE_ROWS, NULL)
LISTING_COMMAND(ctl_ratings, LISTING_RATINGS, "driver", NULL, "Nobody has raced yet.", TABLE_ROWS,
    NULL)
LISTING_COMMAND(ctl_teams, LISTING_TEAMS, "championship team",
    "position team points wins podiums drivers", "No championship has teams.", 0, head_standings)
LISTING_COMMAND(ctl_entries, LISTING_ENTRIES, "championship team",
    "driver team state grid_drop warnings", "Nobody is entered.", 0, head_championship)
LISTING_COMMAND(ctl_sign_ups, LISTING_SIGN_UPS, "championship",
    "championship driver state asked_at", "Nobody has signed up.", 0, NULL)
LISTING_COMMAND(ctl_calendar, LISTING_CALENDAR, "championship room",
    "starts_at room championship round name track state round_id", "Nothing is scheduled.",
    TABLE_ROWS, NULL)
LISTING_COMMAND(ctl_rounds, LISTING_ROUNDS, "championship room",
    "round_id started_at room championship round name track races final", "No rounds.",
    TABLE_ROWS, NULL)
LISTING_COMMAND(ctl_qualifying, LISTING_QUALIFYING, "championship round room driver",
    "position driver best_lap_ms car class_position autopilot", "No qualifying results.", 5, head_qualifying)
LISTING_COMMAND(ctl_decisions, LISTING_DECISIONS, "championship race round driver team",
    "decided_at action driver team race_id what reason", "No decisions.", TABLE_ROWS, NULL)
LISTING_COMMAND(ctl_log, LISTING_LOG, " race driver",
    "at actor action subject race_id lap_id detail", "Nothing is logged.", TABLE_ROWS, NULL)
LISTING_COMMAND(ctl_bans, LISTING_BANS, "", "banned kind since_at until_at reason",
    "No bans.", TABLE_ROWS, NULL)
LISTING_COMMAND(ctl_keys, LISTING_KEYS, "driver", NULL, "No drivers yet.", TABLE_ROWS, NULL)
LISTING_COMMAND(ctl_trusted, LISTING_TRUSTED, "", NULL, "No server is trusted.", TABLE_ROWS, NULL)
/* clang-format on */
