/* Random joins, enrolments, renames, rekeys, bans and reloads, against a model of the manual's
 * rules. The model shares no code with the server: a table says which names are the same or alike.
 */
#include <sodium.h>
#include <stdio.h>

#include "common/math/random.h"
#include "tests/support/effort.h"
#include "tests/unit/league/rig.h"

enum { KEYS = 5, ROOMS = 3, ADDRESSES = 3, STEPS = 250, NOBODY = -1, CODE_SIZE = 24 };

/* A name is its row here. After these come the keys' plain names. */
static const struct {
    const char *text;
    int same, look;
} spellings[] = {
    {"red", 0, 0},   {"RED", 0, 0},   {"r\u0435d", 2, 0}, {"blue", 3, 3},      {"b1ue", 4, 3},
    {"Émile", 5, 5}, {"émile", 5, 5}, {"green", 7, 7},    {"127.0.0.2", 8, 8}, {"Server", 9, 9},
};
enum { SPELLINGS = sizeof spellings / sizeof *spellings, SERVERS_NAME = 9 };
enum { NAMES = SPELLINGS + KEYS };

typedef struct {
    bool exists, enrolled;
    int name, key;
    char code[CODE_SIZE];
} account;

typedef struct {
    bool is_in, drives;
    int name, room, address;
    rig_driver *connection; /* NULL while its car is kept. */
} presence;

static struct {
    rig *server;
    uint32_t seed, first_seed, step;
    char ini[1024], old_code[CODE_SIZE];
    account accounts[NAMES]; /* By `same`. */
    presence keys[KEYS];
    bool banned_keys[KEYS], banned_addresses[ADDRESSES];
    bool admins[NAMES], entry[ROOMS][NAMES], has_entry[ROOMS];
    const char *passwords[ROOMS];
} world;

static unsigned admitted, refused, commands_obeyed, codes_used;

#define require(condition)                                                                         \
    do {                                                                                           \
        if (!(condition))                                                                          \
            ck_abort_msg("seed %u, step %u: not so: %s", world.first_seed, world.step,             \
                         #condition);                                                              \
    } while (0)

static int pick(int count)
{
    return (int)random_below(&world.seed, (uint32_t)count);
}

static int same(int name)
{
    return name < SPELLINGS ? spellings[name].same : name;
}

static int look(int name)
{
    return name < SPELLINGS ? spellings[name].look : name;
}

static const char *key_label(int key)
{
    return (const char *[KEYS]){"a", "b", "c", "d", "e"}[key];
}

static const char *key_hex(int key)
{
    static char hex[2 * LEAGUE_KEY_BYTES + 1];
    uint8_t bytes[LEAGUE_KEY_BYTES];
    crypto_hash_sha256(bytes, (const uint8_t *)key_label(key), 1);
    return sodium_bin2hex(hex, sizeof hex, bytes, sizeof bytes);
}

static char *text_of(int name)
{
    static char texts[NAMES][NAME_SIZE];
    if (name < SPELLINGS)
        snprintf(texts[name], NAME_SIZE, "%s", spellings[name].text);
    else
        snprintf(texts[name], NAME_SIZE, "driver-%.6s", key_hex(name - SPELLINGS));
    return texts[name];
}

static account *account_of(int key)
{
    for (account *held = world.accounts; held < world.accounts + NAMES; held++)
        if (held->exists && held->key == key)
            return held;
    return NULL;
}

/* Half the time one that is claimed, since most rules are about those. */
static int pick_name(int count)
{
    const account *own = pick(2) ? account_of(pick(KEYS)) : NULL;
    return own && own->name < count ? own->name : pick(count);
}

static bool is_admin(int key)
{
    const account *own = account_of(key);
    return own && own->enrolled && world.admins[same(own->name)];
}

static bool looks_like_an_account(int name, const account *except)
{
    for (const account *held = world.accounts; held < world.accounts + NAMES; held++)
        if (held->exists && held != except && look(held->name) == look(name))
            return true;
    return name == SERVERS_NAME;
}

static bool is_free_for(int name, int key)
{
    for (int other = 0; other < SPELLINGS; other++)
        for (int room = 0; room < ROOMS; room++)
            if (look(other) == look(name) && (world.admins[other] || world.entry[room][other]))
                return false;
    for (int other = 0; other < KEYS; other++)
        if (other != key && world.keys[other].is_in && look(world.keys[other].name) == look(name))
            return false;
    return !looks_like_an_account(name, NULL) && (name < SPELLINGS || name == SPELLINGS + key);
}

static void put_out(int key)
{
    if (key == NOBODY)
        return;
    require(!world.keys[key].connection || !world.keys[key].connection->member);
    world.keys[key] = (presence){0};
}

/* Its owner is called by the name, and whoever was merely using it or a look-alike has to go. */
static void settle(const account *held)
{
    for (int key = 0; key < KEYS; key++)
        if (key == held->key)
            world.keys[key].name = held->name;
        else if (world.keys[key].is_in && !account_of(key) &&
                 look(world.keys[key].name) == look(held->name))
            put_out(key);
}

/* Returns false if the join must be refused for its code. */
static bool redeem(int key, const char *code)
{
    account *own = account_of(key), *invited = NULL;
    if (!code[0] || (own && own->enrolled && !own->code[0]))
        return true;
    for (account *held = world.accounts; held < world.accounts + NAMES; held++)
        if (held->exists && strcmp(held->code, code) == 0)
            invited = held;
    if (!invited)
        return own && own->enrolled;
    if (own && own != invited && (own->enrolled || own->name != SPELLINGS + key))
        return false;
    if (own)
        own->key = NOBODY;
    if (invited->key != key)
        put_out(invited->key);
    *invited = (account){true, true, invited->name, key, ""};
    settle(invited);
    codes_used++;
    return true;
}

static bool may_enter(int key, int room, bool watches, const char *password)
{
    const account *own = account_of(key);
    if (is_admin(key) ||
        (own && world.entry[room][same(own->name)] && (own->enrolled || !own->code[0])))
        return true;
    if (world.has_entry[room] && !watches)
        return false;
    return !world.passwords[room] || strcmp(world.passwords[room], password) == 0;
}

static char *pick_password(void)
{
    return (char *[]){"", "sesame", "Sesame"}[pick(3)];
}

static void join(void)
{
    int key = pick(KEYS), room = pick(ROOMS), address = pick(ADDRESSES);
    int name = pick(6) ? pick(SPELLINGS) : SPELLINGS + pick(KEYS);
    char code[CODE_SIZE], room_name[] = {(char)('a' + room), '\0'};
    snprintf(code, sizeof code, "%s",
             pick(8) ? world.accounts[same(pick(2) ? name : pick(NAMES))].code : world.old_code);
    if (!pick(3))
        code[0] = '\0';
    Chicane__Join asked = {.name = text_of(name),
                           .room = room_name,
                           .password = pick_password(),
                           .code = code,
                           .spectate = !pick(4)};
    rig_driver *driver = rig_connect(world.server, key_label(key));
    driver->address.bytes[15] = (uint8_t)(10 + address);
    rig_ask(driver, asked);

    presence *now = &world.keys[key];
    bool allowed = !world.banned_keys[key] && !world.banned_addresses[address] && redeem(key, code);
    if (allowed && account_of(key))
        name = account_of(key)->name;
    else
        allowed = allowed && is_free_for(name, key);
    bool resumes = now->is_in && now->drives && now->room == room && !asked.spectate &&
                   same(now->name) == same(name);
    allowed = allowed && (resumes || may_enter(key, room, asked.spectate, asked.password));
    require(allowed == (driver->name[0] != '\0'));
    admitted += allowed;
    refused += !allowed;
    if (allowed) {
        name = resumes ? now->name : name;
        put_out(key);
        *now = (presence){true, !asked.spectate, name, room, address, driver};
    } else if (driver->member) {
        rig_drop(driver, true);
    }
}

static void leave(void)
{
    presence *now = &world.keys[pick(KEYS)];
    if (!now->connection)
        return;
    bool goodbye = pick(2);
    rig_drop(now->connection, goodbye);
    now->connection = NULL;
    now->is_in = !goodbye && now->drives;
}

/* Everyone in a car saves a lap, and so claims the name in use. */
static void lap(void)
{
    for (int key = 0; key < KEYS; key++)
        if (world.keys[key].connection)
            world.keys[key].connection->saved.lap_id = 0;
    for (int key = 0; key < KEYS; key++) {
        const presence *now = &world.keys[key];
        if (!now->connection || !now->drives)
            continue;
        RIG_UNTIL(world.server, 120, now->connection->saved.lap_id);
        if (!account_of(key))
            world.accounts[same(now->name)] = (account){true, false, now->name, key, ""};
    }
}

static void keep_code(account *held)
{
    snprintf(world.old_code, CODE_SIZE, "%s", held->code[0] ? held->code : "1234");
    snprintf(held->code, CODE_SIZE, "%s", rig_code(world.server));
}

static void enrol(void)
{
    int name = pick_name(SPELLINGS);
    account *held = &world.accounts[same(name)];
    rig_admin(world.server, "enrol|%s", text_of(name));
    require(world.server->ok == (held->exists || !looks_like_an_account(name, NULL)));
    if (!world.server->ok)
        return;
    if (!held->exists)
        *held = (account){true, false, name, NOBODY, ""};
    keep_code(held);
    settle(held);
}

static void unenrol(void)
{
    int name = pick_name(SPELLINGS);
    account *held = &world.accounts[same(name)];
    rig_admin(world.server, "unenrol|%s", text_of(name));
    require(world.server->ok == (held->enrolled || held->code[0]));
    if (held->code[0])
        snprintf(world.old_code, CODE_SIZE, "%s", held->code);
    held->enrolled = false;
    held->code[0] = '\0';
}

static void rename_one(void)
{
    int name = pick(NAMES), new_name = pick(SPELLINGS);
    account *held = &world.accounts[same(name)], moved = *held;
    rig_admin(world.server, "rename|%s|%s", text_of(name), text_of(new_name));
    require(world.server->ok == (held->exists && !looks_like_an_account(new_name, held)));
    if (!world.server->ok)
        return;
    *held = (account){0};
    moved.name = new_name;
    world.accounts[same(new_name)] = moved;
    settle(&moved);
}

static void rekey(void)
{
    int name = pick(SPELLINGS), key = pick(2) ? pick(KEYS) : NOBODY;
    account *held = &world.accounts[same(name)];
    rig_admin(world.server, key == NOBODY ? "rekey|%s" : "rekey|%s|%s", text_of(name),
              key == NOBODY ? "" : key_hex(key));
    require(world.server->ok == (held->exists && (key == NOBODY || !account_of(key))));
    if (!world.server->ok)
        return;
    put_out(held->key);
    held->key = key;
    if (key == NOBODY)
        keep_code(held);
    else
        held->code[0] = '\0';
    settle(held);
}

static void ban(void)
{
    int key = pick(KEYS), address = pick(3) ? NOBODY : pick(ADDRESSES);
    const account *own = account_of(key);
    if (address != NOBODY) {
        rig_admin(world.server, "ban|127.0.0.%d", 10 + address);
        world.banned_addresses[address] = true;
    } else {
        rig_admin(world.server, "ban|%s",
                  world.keys[key].is_in ? text_of(world.keys[key].name)
                  : own                 ? text_of(own->name)
                                        : key_hex(key));
        world.banned_keys[key] = true;
    }
    require(world.server->ok);
    for (key = 0; key < KEYS; key++)
        if (world.banned_keys[key] ||
            (world.keys[key].connection && world.banned_addresses[world.keys[key].address]))
            put_out(key);
}

static void unban_all(void)
{
    for (int i = 0; i < KEYS + ADDRESSES; i++) {
        bool *banned = i < KEYS ? &world.banned_keys[i] : &world.banned_addresses[i - KEYS];
        if (i < KEYS)
            rig_admin(world.server, "unban|%s", key_hex(i));
        else
            rig_admin(world.server, "unban|127.0.0.%d", 10 + i - KEYS);
        require(world.server->ok == *banned);
        *banned = false;
    }
}

static void give_command(void)
{
    int key = pick(KEYS);
    rig_driver *driver = world.keys[key].connection;
    if (!driver)
        return;
    driver->said[0] = '\0';
    rig_say(driver, pick(2) ? "/say hello" : "/sync");
    rig_sql(world.server, "select 1");
    bool obeyed = strstr(driver->said, "said to") || strstr(driver->said, "is saved");
    require(obeyed == is_admin(key));
    commands_obeyed += obeyed;
}

static bool write_names(FILE *ini, const char *key, bool listed[NAMES], int count)
{
    memset(listed, 0, NAMES * sizeof *listed);
    for (int i = 0; i < count; i++) {
        int name = pick_name(SERVERS_NAME);
        listed[same(name)] = true;
        fprintf(ini, "%s = %s\n", key, text_of(name));
    }
    return count > 0;
}

static void write_settings(void)
{
    FILE *ini = fmemopen(world.ini, sizeof world.ini, "w");
    fputs("[server]\n", ini);
    write_names(ini, "admins", world.admins, pick(3));
    for (int room = 0; room < ROOMS; room++) {
        world.passwords[room] = pick(2) ? "sesame" : NULL;
        fprintf(ini, "[room %c]\ntracks = club\ncontact = off\nrejoin = 1h\npassword = %s\n",
                'a' + room, world.passwords[room] ? world.passwords[room] : "");
        world.has_entry[room] = write_names(ini, "entry", world.entry[room], pick(room + 1));
    }
    fclose(ini);
}

static void reload(void)
{
    write_settings();
    rig_reload(world.server, world.ini);
    for (int key = 0; key < KEYS; key++) {
        presence *now = &world.keys[key];
        if (!now->is_in || account_of(key) || is_free_for(now->name, key))
            continue;
        if (is_free_for(SPELLINGS + key, key))
            now->name = SPELLINGS + key;
        else
            put_out(key);
    }
}

static void restart(void)
{
    rig_restart(world.server, world.ini, false, 1);
    memset(world.keys, 0, sizeof world.keys);
}

static void compare_who_is_in(void)
{
    rig_admin(world.server, "drivers");
    size_t count = 0;
    for (int key = 0; key < KEYS; key++) {
        const presence *now = &world.keys[key];
        bool found = false;
        for (size_t i = 0; now->is_in && i < json_array_size(world.server->data); i++) {
            const json_t *row = json_array_get(world.server->data, i);
            const char *shown_key = json_string_value(json_object_get(row, "key"));
            found |= strcmp(json_string_value(json_object_get(row, "driver")),
                            text_of(now->name)) == 0 &&
                     json_string_value(json_object_get(row, "room"))[0] == 'a' + now->room &&
                     (!now->connection || strcmp(shown_key, key_hex(key)) == 0);
        }
        require(found == now->is_in);
        count += found;
    }
    require(json_array_size(world.server->data) == count);
}

/* `make check-long` sets CHICANE_SEEDS to 1000. */
START_TEST(no_key_gets_a_name_a_room_or_a_command_that_the_manual_denies_it)
{
    static const struct {
        void (*run)(void);
        int weight;
    } moves[] = {{join, 80},     {leave, 10},        {lap, 3},    {enrol, 12},
                 {unenrol, 5},   {rename_one, 6},    {rekey, 6},  {ban, 3},
                 {unban_all, 6}, {give_command, 24}, {reload, 4}, {restart, 1}};
    enum { ALL_WEIGHTS = 160 };
    uint32_t seeds = test_effort("CHICANE_SEEDS", 20);
    for (uint32_t seed = 1; seed <= seeds; seed++) {
        memset(&world, 0, sizeof world);
        world.first_seed = seed;
        world.seed = random_mix(seed);
        write_settings();
        world.server = rig_open_lasting(world.ini, RIG_UNIX_S);
        for (; world.step < STEPS; world.step++) {
            size_t move = 0;
            for (int left = pick(ALL_WEIGHTS); left >= moves[move].weight; move++)
                left -= moves[move].weight;
            moves[move].run();
            compare_who_is_in();
        }
        rig_close(world.server);
    }
    printf("%u joins allowed, %u refused, %u codes used, %u commands obeyed\n", admitted, refused,
           codes_used, commands_obeyed);
    ck_assert(admitted > 20 * seeds && refused > 20 * seeds);
    ck_assert(codes_used > seeds && commands_obeyed > 0);
}
END_TEST

SUITE(access_model, no_key_gets_a_name_a_room_or_a_command_that_the_manual_denies_it)
