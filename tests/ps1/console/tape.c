/* Wraps the game so that a real session can be timed. pcsxr has the serial port and mednafen the
 * cycle counts: so in pcsxr this records the time, the pad and the serial bytes of every frame, and
 * prints them at the end. With that tape patched in, it lives the same frames again in mednafen.
 *
 * L3 holds the recording to 30 frames a second, R3 starts the timing, and R2 ends the run. */
#include <chicane/cable.h>
#include <chicane/hud.h>
#include <string.h>

#include "client-sdk/ps1/draw/draw.h"
#include "client-sdk/ps1/game/text.h"
#include "client-sdk/ps1/hardware/pad.h"
#include "client-sdk/ps1/runtime/registers.h"
#include "client-sdk/ps1/runtime/runtime.h"
#include "tests/ps1/console/interrupts.h"
#include "tests/ps1/console/report.h"

enum { PAD_L3 = 1 << 1, PAD_R3 = 1 << 2 };
#define CYCLES_PER_VBLANK (CHICANE_PS1_CYCLES_PER_S / 60)

/* In the executable's image, for replay_recording to overwrite. */
__attribute__((section(".data.tape"))) struct {
    uint8_t playing;
    uint8_t bytes[160 * 1024];
} tape;

static size_t position;
static bool slowed, timing;
static chicane_client *client;
static uint32_t frame_start;
enum { RECEIVE, UPDATE, SCENE, PROJECT, HUD, PAINT, STAGES };
static uint32_t stage_cycles[STAGES];
static uint32_t samples[256], sample_count;

#define WRAP(function)                                                                             \
    __typeof__(function) real_##function __asm__("__real_" #function);                             \
    __typeof__(function) wrap_##function __asm__("__wrap_" #function)
WRAP(chicane_ps1_now_us);
WRAP(chicane_ps1_serial_read);
WRAP(pad_read);
WRAP(gpu_present);
WRAP(chicane_cable_receive);
WRAP(chicane_client_update);
WRAP(chicane_scene_build);
WRAP(chicane_hud_draw);
WRAP(draw_scene);
WRAP(draw_canvas);

/* Both emulators start with the memory zeroed. */
static uint32_t stack_bytes_used(void)
{
    const uint8_t *lowest = runtime_stack_bottom;
    while (*lowest == 0)
        lowest++;
    return (uint32_t)runtime_stack_top - (uint32_t)lowest;
}

static _Noreturn void finish(void)
{
    interrupt_often(false);
    for (size_t i = 0; i < position && !tape.playing; i++) {
        const char *digits = "0123456789ABCDEF";
        chicane_ps1_print(i % 64 == 0 ? "\ntape " : "");
        chicane_ps1_print((char[]){digits[tape.bytes[i] >> 4], digits[tape.bytes[i] & 15], '\0'});
    }
    chicane_ps1_print("\n");
    report("stack_bytes", stack_bytes_used());
    report_end();
    for (;;)
        continue;
}

static void through_tape(void *value, size_t bytes)
{
    if (position + bytes > sizeof tape.bytes) {
        chicane_ps1_print("exception: the tape is full\n");
        finish();
    }
    if (tape.playing)
        memcpy(value, tape.bytes + position, bytes);
    else
        memcpy(tape.bytes + position, value, bytes);
    position += bytes;
}

static void take_sample(uint32_t address)
{
    if (sample_count < sizeof samples / sizeof *samples)
        samples[sample_count++] = address;
}

uint32_t wrap_chicane_ps1_now_us(void)
{
    frame_start = chicane_ps1_cycles();
    sample_count = stage_cycles[HUD] = 0;
    uint32_t now_us = real_chicane_ps1_now_us();
    through_tape(&now_us, sizeof now_us);
    return now_us;
}

void wrap_pad_read(pad_state *pad)
{
    uint16_t before = pad->held;
    real_pad_read(pad);
    uint16_t held = pad->held;
    through_tape(&held, sizeof held);
    *pad = (pad_state){.kind = PAD_DIGITAL, .held = held, .pressed = (uint16_t)(held & ~before)};
    slowed |= (held & PAD_L3) != 0;
    timing |= (held & PAD_R3) && tape.playing;
    interrupt_observer = take_sample;
    if (held & PAD_R2)
        finish();
}

size_t wrap_chicane_ps1_serial_read(uint8_t *bytes, size_t capacity)
{
    uint16_t count = (uint16_t)real_chicane_ps1_serial_read(bytes, capacity);
    through_tape(&count, sizeof count);
    through_tape(bytes, count);
    return count;
}

static void report_frame(void)
{
    uint32_t processor = chicane_ps1_cycles() - frame_start, count = sample_count;
    /* The GPU began the frame before this one when the processor began this. */
    gpu_finish_drawing();
    uint32_t both = chicane_ps1_cycles() - frame_start;
    bool missed_vblank = INTERRUPT_STATUS & INTERRUPT_VBLANK;
    interrupt_often(false);
    chicane_link_stats stats;
    chicane_client_stats(client, &stats);
    chicane_ps1_print(TEXT("frame %u %u %u %u %u ", both, processor,
                           chicane_race_standing_count(chicane_client_race(client)),
                           stats.corrections, stats.lead_ticks));
    for (int stage = 0; stage < STAGES; stage++)
        chicane_ps1_print(TEXT("%u ", stage_cycles[stage]));
    chicane_ps1_print(TEXT("%u %u\nsamples", missed_vblank, stats.ticks));
    for (uint32_t i = 0; i < count; i++)
        chicane_ps1_print(TEXT(" %u", samples[i]));
    chicane_ps1_print("\n");
}

void wrap_gpu_present(void)
{
    if (timing)
        report_frame();
    while (slowed && !tape.playing &&
           chicane_ps1_cycles() - frame_start < CYCLES_PER_VBLANK * 5 / 4)
        continue;
    real_gpu_present();
    INTERRUPT_STATUS = ~INTERRUPT_VBLANK;
    interrupt_often(timing);
}

#define TIMED(stage, call)                                                                         \
    uint32_t start = chicane_ps1_cycles();                                                         \
    call;                                                                                          \
    stage_cycles[stage] = chicane_ps1_cycles() - start

void wrap_chicane_cable_receive(chicane_cable *cable, chicane_client *to, uint32_t now_us)
{
    client = to;
    bool had_track = to && chicane_race_track(chicane_client_race(to));
    TIMED(RECEIVE, real_chicane_cable_receive(cable, to, now_us));
    if (to && !had_track && chicane_race_track(chicane_client_race(to)))
        report("build_ms", stage_cycles[RECEIVE] / (CHICANE_PS1_CYCLES_PER_S / 1000));
}

void wrap_chicane_client_update(chicane_client *updated, uint32_t now_us)
{
    TIMED(UPDATE, real_chicane_client_update(updated, now_us));
}

const chicane_frame *wrap_chicane_scene_build(chicane_scene *scene, chicane_race *race,
                                              const chicane_view *view)
{
    TIMED(SCENE, const chicane_frame *frame = real_chicane_scene_build(scene, race, view));
    return frame;
}

void wrap_draw_scene(gpu_frame *gpu, const chicane_frame *frame)
{
    TIMED(PROJECT, real_draw_scene(gpu, frame));
}

void wrap_chicane_hud_draw(chicane_hud *hud, chicane_canvas *canvas, chicane_race *race,
                           const chicane_view *view, const chicane_frame *frame, int link_quality)
{
    TIMED(HUD, real_chicane_hud_draw(hud, canvas, race, view, frame, link_quality));
}

void wrap_draw_canvas(gpu_frame *gpu, const chicane_canvas *canvas)
{
    TIMED(PAINT, real_draw_canvas(gpu, canvas));
}
