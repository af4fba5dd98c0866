#include <chicane/ps1.h>

#include "client-sdk/ps1/game/game.h"
#include "client-sdk/ps1/game/text.h"

#define STATE_EVERY_US 1000000

void journal_event(const game *self, const chicane_event *event)
{
    text_line line;
    switch (event->type) {
    case CHICANE_EVENT_JOINED:
        text_format(&line, "joined %s\n", event->text);
        break;
    case CHICANE_EVENT_TRACK:
        if (!self->client) {
            text_format(&line, "circuit %s\n", event->text);
            break;
        }
        text_format(&line, "track %s after_ms %u\n", event->text,
                    (self->now_us - self->request.asked_us) / 1000);
        break;
    case CHICANE_EVENT_REFUSED:
    case CHICANE_EVENT_DISCONNECTED:
        text_format(&line, "%s %s\n",
                    event->type == CHICANE_EVENT_REFUSED ? "refused" : "disconnected",
                    chicane_reason_text((chicane_reason)event->code));
        break;
    case CHICANE_EVENT_RECONNECTING:
        text_format(&line, "reconnecting\n");
        break;
    case CHICANE_EVENT_LIGHTS:
        text_format(&line, "lights %u\n", event->code);
        break;
    case CHICANE_EVENT_SECTOR:
        text_format(&line, "sector %u ms %u\n", event->code + 1, event->time_ms);
        break;
    case CHICANE_EVENT_CONTACT:
        text_format(&line, "contact %u\n", event->code);
        break;
    case CHICANE_EVENT_PIT_STOP:
        if (event->car != chicane_race_own_car(self->race))
            return;
        text_format(&line, "stop ms %u tyres %s\n", event->time_ms,
                    chicane_tyres_name(event->code));
        break;
    case CHICANE_EVENT_LAP_SAVED:
        text_format(&line, "saved %u ms %u valid %u rank %u\n", (uint32_t)event->lap_id,
                    event->time_ms, event->valid, event->rank);
        break;
    default:
        return;
    }
    chicane_ps1_print(line.text);
}

static void journal_link(const game *self)
{
    chicane_link_stats stats;
    chicane_client_stats(self->client, &stats);
    chicane_ps1_print(TEXT(
        "link cars %u ticks %u snapshots %u late %u corrections %u lead %u damaged %u\n",
        chicane_race_standing_count(self->race), stats.ticks, stats.snapshots, stats.late_inputs,
        stats.corrections, stats.lead_ticks, chicane_cable_report(self->cable)->damaged_frames));
}

static void journal_car(const game *self)
{
    chicane_dials dials;
    if (!chicane_race_dials(self->race, chicane_race_own_car(self->race), &dials))
        return;
    int steer = dials.controls.steer;
    chicane_ps1_print(TEXT("car lap_ms %u left %u right %u throttle %u brake %u m_s %u\n",
                           dials.lap_ms, steer < 0 ? -steer : 0, steer > 0 ? steer : 0,
                           dials.controls.throttle, dials.controls.brake,
                           dials.forward_m_s_q16 > 0 ? dials.forward_m_s_q16 >> 16 : 0));
}

void journal_frame(const game *self)
{
    static const char *const pads[] = {"absent", "digital", "analogue", "neGcon"};
    static pad_kind written_pad;
    if (self->pad.kind != written_pad)
        chicane_ps1_print(TEXT("pad %s\n", pads[written_pad = self->pad.kind]));

    static uint32_t written_us;
    if (!self->playing || self->now_us - written_us < STATE_EVERY_US)
        return;
    written_us = self->now_us;
    if (self->client)
        journal_link(self);
    else
        journal_car(self);
}
