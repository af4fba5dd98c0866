/* The least that a console needs to race: the pilot drives, and saved laps go to the BIOS terminal.
 *
 *     mipsel-linux-gnu-gcc -O2 example.c $(pkg-config --cflags --libs chicane-ps1) -o example.elf
 *     mipsel-linux-gnu-objcopy -O binary example.elf example.ps-exe */
#include <chicane/cable.h>
#include <chicane/pilot.h>
#include <chicane/ps1.h>

static void print_saved_laps(chicane_race *race)
{
    for (chicane_event event; chicane_race_next_event(race, &event);) {
        if (event.type != CHICANE_EVENT_LAP_SAVED)
            continue;
        char time[CHICANE_TIME_BYTES];
        chicane_format_time(event.time_ms, time);
        chicane_ps1_print("saved ");
        chicane_ps1_print(time);
        chicane_ps1_print("\n");
    }
}

int main(void)
{
    static const chicane_serial_port port = {chicane_ps1_serial_open, chicane_ps1_serial_read,
                                             chicane_ps1_serial_write};
    static uint64_t cable_memory[CHICANE_CABLE_BYTES / sizeof(uint64_t)];
    size_t spare_bytes;
    void *spare = chicane_ps1_spare_memory(&spare_bytes);
    chicane_cable *cable;
    chicane_client *client;
    if (chicane_cable_init(cable_memory, sizeof cable_memory, &port, &cable) != CHICANE_OK ||
        chicane_client_init(spare, spare_bytes, NULL, &client) != CHICANE_OK)
        return 1;

    chicane_race *race = chicane_client_race(client);
    chicane_pilot_engage(race, CHICANE_MAX_SKILL, 1);
    for (;;) {
        uint32_t now_us = chicane_ps1_now_us();
        chicane_cable_receive(cable, client, now_us);
        const chicane_cable_status *status = chicane_cable_report(cable);
        if (chicane_client_state(client) == CHICANE_LOBBY && !chicane_client_reason(client))
            chicane_client_join(client, &(chicane_join){.name = status->driver,
                                                        .bytes_per_s = status->bytes_per_s});
        chicane_client_update(client, now_us);
        chicane_cable_send(cable, client);
        print_saved_laps(race);
    }
}
