/* Commands, one to a line, carried out at vertical blanks:
 *
 *     wait FRAMES
 *     press BUTTON...        down for one read of the pad, then up for one
 *     hold [BUTTON...]       until the next hold or press
 *     pad TYPE A B C D       pcsxr's type (4 digital, 7 analogue, 2 neGcon) and four axis bytes
 *     damage ONE_IN | delay MS | unplug | plug | report
 *     shot FILE.ppm | say WORD | quit */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "tests/ps1/emulator/plugin.h"

static long frames_to_wait;
/* Counted in reads of the pad, so that no frame is slow enough to miss a press. */
static int press_reads_left;

static const char *next_word(void)
{
    const char *word = strtok(NULL, " \n");
    return word ? word : "";
}

static long next_number(void)
{
    return strtol(next_word(), NULL, 10);
}

static uint16_t read_buttons(void)
{
    static const char *const names[16] = {"select",   "l3",     "r3",    "start", "up", "right",
                                          "down",     "left",   "l2",    "r2",    "l1", "r1",
                                          "triangle", "circle", "cross", "square"};
    uint16_t buttons = 0;
    for (const char *word; *(word = next_word()) != '\0';)
        for (int i = 0; i < 16; i++)
            if (strcmp(word, names[i]) == 0)
                buttons |= (uint16_t)(1 << i);
    return buttons;
}

static void run(const char *command, pad_report *pad)
{
    if (strcmp(command, "wait") == 0) {
        frames_to_wait = next_number();
    } else if (strcmp(command, "press") == 0 || strcmp(command, "hold") == 0) {
        pad->released_buttons = (uint16_t)~read_buttons();
        press_reads_left = command[0] == 'p' ? 2 : 0;
    } else if (strcmp(command, "pad") == 0) {
        pad->type = (uint8_t)next_number();
        for (int i = 0; i < 4; i++)
            pad->axes[i] = (uint8_t)next_number();
    } else if (strcmp(command, "damage") == 0) {
        cable_damage((uint32_t)next_number());
    } else if (strcmp(command, "delay") == 0) {
        cable_delay((unsigned)next_number());
    } else if (strcmp(command, "plug") == 0 || strcmp(command, "unplug") == 0) {
        cable_plug(command[0] == 'p');
    } else if (strcmp(command, "report") == 0) {
        cable_report();
    } else if (strcmp(command, "shot") == 0) {
        picture_save_ppm(next_word());
    } else if (strcmp(command, "say") == 0) {
        puts(next_word());
    } else {
        bool known = strcmp(command, "quit") == 0;
        if (!known)
            fprintf(stderr, "script: unknown command %s\n", command);
        fflush(NULL);
        _exit(known ? EXIT_SUCCESS : EXIT_FAILURE);
    }
}

void script_pad_was_read(pad_report *pad)
{
    if (press_reads_left > 0 && --press_reads_left == 1)
        pad->released_buttons = UINT16_MAX;
}

void script_run_frame(pad_report *pad)
{
    static FILE *script;
    const char *path = getenv("CHICANE_SCRIPT");
    if (!path)
        return;
    if (!script && !(script = fopen(path, "r")))
        plugin_fail(path);

    if (frames_to_wait > 0)
        frames_to_wait--;
    char line[4200];
    while (frames_to_wait == 0 && press_reads_left == 0 && fgets(line, sizeof line, script)) {
        const char *command = strtok(line, " \n");
        if (command)
            run(command, pad);
    }
    clearerr(script);
}
