#include "client-sdk/pc/settings.h"

#include "client-sdk/pc/courses.h"
#include "client-sdk/pc/display/display.h"
#include "host/files.h"
#include <chicane/pilot.h>
#include <chicane/scene.h>
#include <chicane/strategy.h>
#include <ini.h>

#define FILE_BYTES 16384
#define NO_BREAK_SPACE "\xC2\xA0"
#define NUMBERED_KEY "Scancode "

#define NUMBER(field, standard, most)                                                              \
    {                                                                                              \
#field, offsetof(settings, field), standard, most                                          \
    }

static const struct {
    const char *key;
    size_t offset;
    int standard, most;
} numbers[] = {
    NUMBER(front_wing, CHICANE_DEFAULT_WING, CHICANE_MAX_WING),
    NUMBER(rear_wing, CHICANE_DEFAULT_WING, CHICANE_MAX_WING),
    NUMBER(colour, 0, CHICANE_COLOURS),
    NUMBER(number, 0, CHICANE_MAX_NUMBER),
    NUMBER(car, CHICANE_REVS, CHICANE_CAR_KINDS - 1),
    NUMBER(start_tyres, CHICANE_NO_TYRES, CHICANE_HARD),
    NUMBER(start_fuel, 0, 100),
    NUMBER(automatic_gears, 1, 1),
    NUMBER(steering_aid, 1, 1),
    NUMBER(braking_aid, 1, 1),
    NUMBER(traction_aid, 1, 1),
    NUMBER(rescue_aid, 1, 1),
    NUMBER(racing_line, 0, 1),
    NUMBER(camera, CHICANE_CAMERA_CHASE, CHICANE_CAMERAS - 1),
    NUMBER(mirror, 1, 1),
    NUMBER(miles, 0, 1),
    NUMBER(volume, 6, SETTINGS_MAX_VOLUME),
    NUMBER(fullscreen, 0, 1),
    NUMBER(half_size, 0, 1),
    NUMBER(renderer, DISPLAY_AUTOMATIC, DISPLAY_METHODS - 1),
    NUMBER(ghost, 1, 1),
    {"circuit", offsetof(settings, track), 0, COURSES_MAX - 1},
    NUMBER(rivals, 11, CHICANE_MAX_CARS - 1),
    NUMBER(skill, 30, CHICANE_MAX_SKILL),
    NUMBER(laps, 3, SETTINGS_MAX_LAPS),
    NUMBER(classes, 0, 1),
    NUMBER(slipstream, 0, 1),
    NUMBER(tyre_wear, 0, CHICANE_MAX_RATE),
    NUMBER(fuel, 0, CHICANE_MAX_RATE),
    NUMBER(damage, 0, 1),
    NUMBER(pit_stops, 0, CHICANE_MAX_PIT_STOPS),
};

static const char *const part_names[] = {"none", "pad-button", "pad-axis", "button", "axis"};

static int *number_in(const settings *self, size_t index)
{
    return (int *)((char *)self + numbers[index].offset);
}

static bool read_number(const char *text, int least, int most, int *out)
{
    char *end;
    long value = strtol(text, &end, 10);
    if (end == text || *end || value < least || value > most)
        return false;
    *out = (int)value;
    return true;
}

/* "KIND INDEX REST FULL DEVICE" */
static bool read_part(const char *text, device_part *out)
{
    char kind[16], index[8], rest[8], full[8], device[40];
    device_part part = {0};
    if (sscanf(text, "%15s %7s %7s %7s %39s", kind, index, rest, full, device) != 5 ||
        !read_number(index, 0, 255, &part.index) || !read_number(rest, -32768, 32767, &part.rest) ||
        !read_number(full, -32768, 32767, &part.full))
        return false;
    part.device = SDL_JoystickGetGUIDFromString(device);
    for (part.kind = PART_NONE; part.kind <= PART_AXIS; part.kind++) {
        if (SDL_strcasecmp(kind, part_names[part.kind]) == 0) {
            *out = part;
            return true;
        }
    }
    return false;
}

static bool read_key(const char *text, int *code)
{
    if (SDL_strncasecmp(text, NUMBERED_KEY, strlen(NUMBERED_KEY)) == 0)
        return read_number(text + strlen(NUMBERED_KEY), 0, SDL_NUM_SCANCODES - 1, code);
    /* Written out, since the sign itself would start a comment. */
    *code = (int)SDL_GetScancodeFromName(SDL_strcasecmp(text, "Semicolon") ? text : ";");
    return *code != SDL_SCANCODE_UNKNOWN || !text[0];
}

/* What the file binds is taken from any action that has it by default. */
static bool read_binding(binding bindings[ACTIONS], action which, const char *key,
                         const char *value)
{
    bool second = SDL_strcasecmp(key, "other_key") == 0;
    device_part part;
    int code;
    if ((second || SDL_strcasecmp(key, "key") == 0) && read_key(value, &code))
        input_bind_key(bindings, which, second, (SDL_Scancode)code);
    else if (SDL_strcasecmp(key, "device") == 0 && read_part(value, &part))
        input_bind_part(bindings, which, part);
    else
        return false;
    return true;
}

/* Takes the quotes off a value, and drops any comment after them. inih would take a semicolon in a
 * name for a comment, so settings_save writes it as a tab, and it is turned back here. */
static void read_text(char *out, size_t out_bytes, const char *value)
{
    while (strncmp(value, NO_BREAK_SPACE, strlen(NO_BREAK_SPACE)) == 0)
        value += strlen(NO_BREAK_SPACE);
    const char *closing = strrchr(value, '"');
    bool quoted = value[0] == '"' && closing > value;
    SDL_utf8strlcpy(out, value + quoted,
                    quoted ? SDL_min(out_bytes, (size_t)(closing - value)) : out_bytes);
    for (char *tab; (tab = strchr(out, '\t'));)
        *tab = ';';
}

static int read_setting(void *context, const char *section, const char *key, const char *written)
{
    char value[CHICANE_TEXT_BYTES];
    read_text(value, sizeof value, written);
    settings *self = context;
    for (action which = 0; which < ACTIONS; which++) {
        if (SDL_strcasecmp(section, input_action_name(which)) == 0)
            return read_binding(self->bindings, which, key, value);
    }
    for (size_t i = 0; i < SDL_arraysize(numbers); i++) {
        if (SDL_strcasecmp(key, numbers[i].key) == 0)
            return read_number(value, 0, numbers[i].most, number_in(self, i));
    }
    if (SDL_strcasecmp(key, "server") == 0)
        settings_remember_server(self, value);
    else if (SDL_strcasecmp(key, "name") == 0)
        SDL_utf8strlcpy(self->name, value, sizeof self->name);
    else
        return false;
    return true;
}

void settings_load(settings *self, const char *path)
{
    *self = (settings){0};
    for (size_t i = 0; i < SDL_arraysize(numbers); i++)
        *number_in(self, i) = numbers[i].standard;
    input_default_bindings(self->bindings);
    ini_allow_multiline = false;
    char text[FILE_BYTES] = "";
    size_t bytes;
    host_file_read(path, text, sizeof text - 1, &bytes);
    for (char *at = text; (at = strchr(at, '\r')); at++)
        *at = at[1] == '\n' ? ' ' : '\n';
    int bad_line = ini_parse_string(text, read_setting, self);
    if (bad_line > 0)
        fprintf(stderr, "chicane: %s:%d: not a setting, or out of range: ignored\n", path,
                bad_line);
}

typedef struct {
    char text[FILE_BYTES];
} draft;

__attribute__((format(printf, 2, 3))) static void put(draft *file, const char *format, ...)
{
    size_t used = strlen(file->text);
    va_list values;
    va_start(values, format);
    SDL_vsnprintf(file->text + used, sizeof file->text - used, format, values);
    va_end(values);
}

/* Some places on a keyboard have no name, or share one: those go by number. */
static void write_key(draft *file, const char *setting, SDL_Scancode code)
{
    const char *name = SDL_GetScancodeName(code);
    if (code == SDL_SCANCODE_SEMICOLON || SDL_GetScancodeFromName(name) == code)
        put(file, "%s = %s\n", setting, code == SDL_SCANCODE_SEMICOLON ? "Semicolon" : name);
    else
        put(file, "%s = " NUMBERED_KEY "%d\n", setting, (int)code);
}

static void write_binding(draft *file, action which, const binding *bound)
{
    const device_part *part = &bound->part;
    char device[40];
    SDL_JoystickGetGUIDString(part->device, device, sizeof device);
    put(file, "\n[%s]\n", input_action_name(which));
    for (int i = 0; i < 2; i++)
        write_key(file, i ? "other_key" : "key", bound->keys[i]);
    put(file, "device = %s %d %d %d %s\n", part_names[part->kind], part->index, part->rest,
        part->full, device);
}

int settings_save(const settings *self, const char *path)
{
    draft *file = &(draft){"[game]\nname = \""};
    for (const char *at = self->name; *at; at++)
        put(file, "%c", *at == ';' ? '\t' : *at);
    put(file, "\"\n");
    for (size_t i = 0; i < SDL_arraysize(numbers); i++)
        put(file, "%s = %d\n", numbers[i].key, *number_in(self, i));
    for (int i = SETTINGS_RECENT_SERVERS - 1; i >= 0; i--) {
        if (self->recent[i][0])
            put(file, "server = %s\n", self->recent[i]);
    }
    for (action which = 0; which < ACTIONS; which++)
        write_binding(file, which, &self->bindings[which]);
    return host_file_replace(path, file->text, strlen(file->text));
}

void settings_remember_server(settings *self, const char *address)
{
    char newest[CHICANE_ADDRESS_BYTES] = "";
    SDL_strlcpy(newest, address, sizeof newest);
    size_t dropped = 0;
    while (dropped < SETTINGS_RECENT_SERVERS - 1 && strcmp(self->recent[dropped], newest) != 0)
        dropped++;
    memmove(self->recent[1], self->recent[0], dropped * sizeof newest);
    memcpy(self->recent[0], newest, sizeof newest);
}

unsigned settings_aids(const settings *self)
{
    return (self->automatic_gears ? CHICANE_AID_GEARS : 0U) |
           (self->steering_aid ? CHICANE_AID_STEERING : 0U) |
           (self->braking_aid ? CHICANE_AID_BRAKING : 0U) |
           (self->traction_aid ? CHICANE_AID_TRACTION : 0U) |
           (self->rescue_aid ? CHICANE_AID_RESCUE : 0U);
}
