#include "client-sdk/pc/settings.h"

#include "client-sdk/pc/display/display.h"
#include <chicane/pilot.h>
#include <chicane/scene.h>
#include <ini.h>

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
    NUMBER(automatic_gears, 1, 1),
    NUMBER(steering_aid, 1, 1),
    NUMBER(braking_aid, 1, 1),
    NUMBER(traction_aid, 1, 1),
    NUMBER(camera, CHICANE_CAMERA_CHASE, CHICANE_CAMERAS - 1),
    NUMBER(mirror, 1, 1),
    NUMBER(miles, 0, 1),
    NUMBER(volume, 6, SETTINGS_MAX_VOLUME),
    NUMBER(fullscreen, 0, 1),
    NUMBER(half_size, 0, 1),
    NUMBER(renderer, DISPLAY_AUTOMATIC, DISPLAY_METHODS - 1),
    NUMBER(ghost, 1, 1),
    {"circuit", offsetof(settings, track), 0, 99},
    NUMBER(rivals, 11, CHICANE_MAX_CARS - 1),
    NUMBER(skill, 30, CHICANE_MAX_SKILL),
    NUMBER(laps, 3, SETTINGS_MAX_LAPS),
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

static bool read_binding(binding *bound, const char *key, const char *value)
{
    bool second = SDL_strcasecmp(key, "other_key") == 0;
    if (!second && SDL_strcasecmp(key, "key") != 0)
        return SDL_strcasecmp(key, "device") == 0 && read_part(value, &bound->part);
    /* Written out, since the sign itself would start a comment. */
    SDL_Scancode code = SDL_GetScancodeFromName(SDL_strcasecmp(value, "Semicolon") ? value : ";");
    if (value[0] && code == SDL_SCANCODE_UNKNOWN)
        return false;
    bound->keys[second] = code;
    return true;
}

/* Text is quoted, with its semicolons written as tabs, which no name or address holds. */
static void read_text(char *out, size_t out_bytes, const char *value)
{
    size_t length = strlen(value);
    bool quoted = length >= 2 && value[0] == '"' && value[length - 1] == '"';
    SDL_utf8strlcpy(out, value + quoted, quoted ? SDL_min(out_bytes, length - 1) : out_bytes);
    for (char *tab; (tab = strchr(out, '\t'));)
        *tab = ';';
}

static int read_setting(void *context, const char *section, const char *key, const char *value)
{
    settings *self = context;
    for (action which = 0; which < ACTIONS; which++) {
        if (SDL_strcasecmp(section, input_action_name(which)) == 0)
            return read_binding(&self->bindings[which], key, value);
    }
    for (size_t i = 0; i < SDL_arraysize(numbers); i++) {
        if (SDL_strcasecmp(key, numbers[i].key) == 0)
            return read_number(value, 0, numbers[i].most, number_in(self, i));
    }
    if (SDL_strcasecmp(key, "server") == 0)
        settings_remember_server(self, value);
    else if (SDL_strcasecmp(key, "name") == 0)
        read_text(self->name, sizeof self->name, value);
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
    int bad_line = ini_parse(path, read_setting, self);
    if (bad_line > 0)
        fprintf(stderr, "chicane: %s:%d: not a setting, or out of range: ignored\n", path,
                bad_line);
}

static void write_binding(FILE *file, action which, const binding *bound)
{
    const device_part *part = &bound->part;
    char device[40];
    SDL_JoystickGetGUIDString(part->device, device, sizeof device);
    fprintf(file, "\n[%s]\n", input_action_name(which));
    for (int i = 0; i < 2; i++)
        fprintf(file, "%s = %s\n", i ? "other_key" : "key",
                bound->keys[i] == SDL_SCANCODE_SEMICOLON ? "Semicolon"
                                                         : SDL_GetScancodeName(bound->keys[i]));
    fprintf(file, "device = %s %d %d %d %s\n", part_names[part->kind], part->index, part->rest,
            part->full, device);
}

bool settings_save(const settings *self, const char *path)
{
    char draft[4096];
    SDL_snprintf(draft, sizeof draft, "%s.new", path);
    FILE *file = fopen(draft, "w");
    if (!file)
        return false;
    fputs("[game]\nname = \"", file);
    for (const char *at = self->name; *at; at++)
        fputc(*at == ';' ? '\t' : *at, file);
    fputs("\"\n", file);
    for (size_t i = 0; i < SDL_arraysize(numbers); i++)
        fprintf(file, "%s = %d\n", numbers[i].key, *number_in(self, i));
    for (int i = SETTINGS_RECENT_SERVERS - 1; i >= 0; i--) {
        if (self->recent[i][0])
            fprintf(file, "server = %s\n", self->recent[i]);
    }
    for (action which = 0; which < ACTIONS; which++)
        write_binding(file, which, &self->bindings[which]);
    bool written = !ferror(file);
    return fclose(file) == 0 && written && rename(draft, path) == 0;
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
           (self->traction_aid ? CHICANE_AID_TRACTION : 0U);
}
