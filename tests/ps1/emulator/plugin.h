/* One pcsxr plugin that stands in for the television, the pad and the serial cable.
 *
 * The environment sets it up:
 *     CHICANE_CABLE    where to link the cable's far end, a pseudo-terminal
 *     CHICANE_SCRIPT   a file of commands (see script.c), which may grow while it runs
 *     CHICANE_WINDOW   if set, shows the picture and takes the pad from the keyboard
 * With a cable or a window it keeps to real time; otherwise it runs flat out. */
#ifndef TESTS_PS1_EMULATOR_PLUGIN_H
#define TESTS_PS1_EMULATOR_PLUGIN_H

#include <stdbool.h>
#include <stdint.h>

/* pcsxr's PadDataS, as far as it is used. */
typedef struct {
    uint8_t type;
    uint16_t released_buttons;
    uint8_t axes[4];
} pad_report;

#define PICTURE_WIDTH 320
#define VRAM_WIDTH 1024

/* The lines now on the television: 15-bit pixels, red lowest, VRAM_WIDTH to a row. */
const uint16_t *picture_pixels(int *height);
void picture_save_ppm(const char *path);
/* Returns the buttons held on the keyboard. */
uint16_t window_show(void);

/* Changes one byte in `one_in`, each way; 0 changes none. */
void cable_damage(uint32_t one_in);
/* Holds what the console sends for this long, up to 250 ms, as a distant server would seem to. */
void cable_delay(unsigned ms);
void cable_plug(bool plugged);
void cable_report(void);

void script_pad_was_read(pad_report *pad);
void script_run_frame(pad_report *pad);

_Noreturn void plugin_fail(const char *what);

#endif
