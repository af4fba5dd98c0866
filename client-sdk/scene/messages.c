/* The part of the HUD that events write: a banner for the driver, and a few lines of news. */
#include "client-sdk/scene/messages.h"

#include "client-sdk/core/view/inside.h"
#include "client-sdk/scene/phrase.h"
#include "common/math/fixed.h"

#define BANNER_MS 3000
#define NEWS_MS 8000
#define PURPLE CHICANE_RGB(216, 128, 255)

static phrase show(chicane_hud_message *message, uint32_t colour, int32_t for_ms, const char *text)
{
    message->colour = colour;
    message->left_ms = for_ms;
    phrase out = phrase_in(message->text, sizeof message->text);
    phrase_text(&out, text);
    return out;
}

static phrase banner(chicane_hud *hud, uint32_t colour, const char *text)
{
    hud->detail.left_ms = 0;
    return show(&hud->banner, colour, BANNER_MS, text);
}

static phrase detail(chicane_hud *hud, uint32_t colour, const char *text)
{
    return show(&hud->detail, colour, BANNER_MS, text);
}

static phrase news(chicane_hud *hud, uint32_t colour, const char *text)
{
    for (int i = CHICANE_HUD_MESSAGES - 1; i > 0; i--)
        hud->messages[i] = hud->messages[i - 1];
    return show(&hud->messages[0], colour, NEWS_MS, text);
}

void chicane_hud_say(chicane_hud *hud, uint32_t colour, const char *text)
{
    news(hud, colour, text);
}

void chicane_hud_announce(chicane_hud *hud, uint32_t colour, const char *text)
{
    detail(hud, colour, text);
}

static void tell_saved(chicane_hud *hud, const chicane_event *event)
{
    if (!event->rank || !event->best)
        return;
    phrase out = detail(hud, event->rank == 1 ? PURPLE : CHICANE_GREEN, "Personal best: rank ");
    phrase_number(&out, event->rank);
    phrase_text(&out, " on the board");
}

static void tell_ghost(chicane_hud *hud, const chicane_event *event)
{
    phrase out = news(hud, CHICANE_GREY, event->time_ms ? "Ghost: " : "No lap to race against yet");
    if (!event->time_ms)
        return;
    phrase_text(&out, event->name);
    phrase_text(&out, ", ");
    phrase_time(&out, event->time_ms);
}

void chicane_hud_event(chicane_hud *hud, const chicane_race *race, const chicane_event *event)
{
    int own_car = chicane_race_own_car(race);
    bool own = own_car != CHICANE_NO_CAR && event->car == own_car;
    phrase out;
    switch (event->type) {
    case CHICANE_EVENT_LIGHTS:
        if (event->code == 0)
            show(&hud->banner, CHICANE_GREEN, 1200, "GO!");
        break;
    case CHICANE_EVENT_LAP:
        if (own) {
            out = banner(hud, event->valid ? CHICANE_WHITE : CHICANE_RED, "");
            phrase_time(&out, event->time_ms);
        }
        break;
    case CHICANE_EVENT_LAP_SAVED:
        tell_saved(hud, event);
        break;
    case CHICANE_EVENT_LAP_FAULT:
        out = detail(hud, CHICANE_YELLOW,
                     race_is_offline(race) ? "Not a clean lap: " : "Lap off the board: ");
        phrase_text(&out, event->text[0] ? event->text
                                         : chicane_lap_fault_text((chicane_lap_fault)event->code));
        break;
    case CHICANE_EVENT_FINISHED:
        if (own) {
            out = banner(hud, CHICANE_YELLOW, event->code == 1 ? "WINNER" : "FINISHED P");
            if (event->code != 1)
                phrase_number(&out, event->code);
        } else if (event->code == 1) {
            out = news(hud, CHICANE_YELLOW, event->name);
            phrase_text(&out, " wins");
        }
        break;
    case CHICANE_EVENT_PENALTY:
        out = news(hud, own ? CHICANE_RED : CHICANE_GREY, event->name);
        phrase_text(&out, event->time_ms ? " +" : ": ");
        if (event->time_ms) {
            phrase_seconds(&out, event->time_ms, 1);
            phrase_text(&out, " s: ");
        }
        phrase_text(&out, event->text);
        break;
    case CHICANE_EVENT_PIT_STOP:
        if (own) {
            out = banner(hud, CHICANE_WHITE, "PIT STOP ");
            phrase_seconds(&out, event->time_ms, 1);
        }
        break;
    case CHICANE_EVENT_CHAT:
        out = news(hud, CHICANE_WHITE, event->name);
        phrase_text(&out, ": ");
        phrase_text(&out, event->text);
        break;
    case CHICANE_EVENT_NOTICE:
        news(hud, CHICANE_YELLOW, event->text);
        break;
    case CHICANE_EVENT_GHOST:
        tell_ghost(hud, event);
        break;
    default:
        break;
    }
}

/* Returns whether it is still to be shown. */
static bool age(chicane_hud_message *message, int32_t elapsed_ms)
{
    message->left_ms = fixed_max(message->left_ms - elapsed_ms, 0);
    return message->left_ms > 0;
}

void messages_plate(chicane_canvas *canvas, int y, int size, uint32_t colour, const char *text)
{
    int width = fixed_min(chicane_text_width(text) * size, canvas->width - 16), pad = 2 + size;
    int height = CHICANE_CAPITAL_HEIGHT * size + 2 * pad, lean = height / 5;
    chicane_canvas_slant(canvas, (canvas->width - width - lean) / 2 - 2 * pad, y - pad,
                         width + 4 * pad, height, lean,
                         colour == CHICANE_RED ? colour : CHICANE_PANEL);
    chicane_canvas_text_within(canvas, canvas->width / 2, y, size, CHICANE_CENTRE,
                               colour == CHICANE_RED ? CHICANE_WHITE : colour, text, width);
}

#define WIDEST_LETTER 12

/* The longest start of `text` that fits, ending at a space if it can. Returns what is left. */
static const char *take_line(const char *text, int max_width, char line[CHICANE_HUD_MESSAGE_BYTES])
{
    size_t length = chicane_text_fitting(text, fixed_max(max_width - 6, WIDEST_LETTER));
    size_t word_end = length;
    while (word_end > length / 2 && text[word_end] != ' ')
        word_end--;
    if (text[length] && text[word_end] == ' ')
        length = word_end + 1;
    phrase out = phrase_in(line, length + 1);
    phrase_text(&out, text);
    return text + length;
}

/* Draws upwards from `bottom`, as much as fits under the running order. Returns the new bottom. */
static int draw_news(chicane_canvas *canvas, const chicane_hud_message *message, int x, int bottom,
                     int max_width)
{
    char line[CHICANE_HUD_MESSAGE_BYTES];
    int ceiling = canvas->height * 3 / 8;
    int top = bottom;
    for (const char *rest = message->text; *rest && top - 11 >= ceiling; top -= 11)
        rest = take_line(rest, max_width, line);
    int y = top;
    for (const char *rest = message->text; y < bottom; y += 11) {
        rest = take_line(rest, max_width, line);
        chicane_canvas_box(canvas, x, y, chicane_text_width(line) + 6, 11, CHICANE_PANEL);
        chicane_canvas_text(canvas, x + 3, y + 2, 1, CHICANE_LEFT, message->colour, line);
    }
    return top;
}

void messages_draw_banner(const chicane_hud *hud, chicane_canvas *canvas)
{
    int y = canvas->height / 4 + 4;
    if (hud->banner.left_ms > 0)
        messages_plate(canvas, y, 2, hud->banner.colour, hud->banner.text);
    if (hud->detail.left_ms > 0)
        messages_plate(canvas, y + 23, 1, hud->detail.colour, hud->detail.text);
}

void messages_draw_news(chicane_hud *hud, chicane_canvas *canvas, uint32_t now_us, int news_x,
                        int news_bottom, int news_width)
{
    /* A longer gap is a pause, or the first frame. */
    uint32_t elapsed_us = now_us - hud->drawn_us;
    int32_t elapsed_ms = elapsed_us < 500000 ? (int32_t)((elapsed_us + 500) / 1000) : 0;
    hud->drawn_us = now_us;

    age(&hud->banner, elapsed_ms);
    age(&hud->detail, elapsed_ms);
    for (int i = 0; i < CHICANE_HUD_MESSAGES; i++) {
        if (age(&hud->messages[i], elapsed_ms))
            news_bottom = draw_news(canvas, &hud->messages[i], news_x, news_bottom, news_width);
    }
}
