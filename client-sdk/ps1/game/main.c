/* Start-up and the frame loop. */
#include <chicane/pilot.h>
#include <chicane/ps1.h>

#include "client-sdk/ps1/draw/draw.h"
#include "client-sdk/ps1/game/game.h"
#include "client-sdk/ps1/game/text.h"

#define DEMONSTRATION_SHOT_US (1u << 23)

static game_memory reserve(game_memory *spare, size_t bytes)
{
    bytes = (bytes + 7) & ~(size_t)7;
    if (bytes > spare->count) {
        chicane_ps1_print("exception: out of memory\n");
        for (;;)
            continue;
    }
    game_memory taken = {spare->bytes, bytes};
    *spare = (game_memory){(uint8_t *)spare->bytes + bytes, spare->count - bytes};
    return taken;
}

/* Everything is reserved here, for the longest course that a server may send. */
static void start(game *self)
{
    static const chicane_serial_port port = {chicane_ps1_serial_open, chicane_ps1_serial_read,
                                             chicane_ps1_serial_write};
    game_memory spare;
    spare.bytes = chicane_ps1_spare_memory(&spare.count);
    self->client_memory = reserve(&spare, chicane_client_bytes(NULL));
    self->practice_memory = reserve(&spare, chicane_practice_bytes(GAME_PRACTICE_COURSE_M));
    game_memory cable = reserve(&spare, CHICANE_CABLE_BYTES);
    game_memory scene = reserve(&spare, chicane_scene_bytes(CHICANE_DETAIL_LOW));
    chicane_cable_init(cable.bytes, cable.count, &port, &self->cable);
    chicane_scene_init(scene.bytes, scene.count, CHICANE_DETAIL_LOW, &self->scene);
    chicane_ps1_print(TEXT("spare_bytes %u\n", spare.count));

    self->settings = (game_settings){.front_wing = CHICANE_DEFAULT_WING,
                                     .rear_wing = CHICANE_DEFAULT_WING,
                                     .rivals = 5,
                                     .skill = 1,
                                     .distance = 1,
                                     .pal = gpu_is_pal()};
    self->aids.enabled = CHICANE_ALL_AIDS;
    self->menu.canvas = &self->canvas;
    gpu_open(self->settings.pal);
    draw_load_font();
    pad_open();
    sound_open();
    home_start_demonstration(self);
    self->screen = screen_home;
}

void game_apply_settings(game *self)
{
    if (self->settings.autopilot == chicane_pilot_engaged(self->race))
        return;
    if (self->settings.autopilot)
        chicane_pilot_engage(self->race, CHICANE_MAX_SKILL, self->now_us);
    else
        chicane_pilot_release(self->race);
}

void game_show(game *self, chicane_race *race, bool playing)
{
    self->race = race;
    self->playing = playing;
    self->watched_car = CHICANE_NO_CAR;
    self->hud = (chicane_hud){.miles = self->hud.miles};
    self->pit.open = false;
    if (playing) {
        chicane_race_set_driver(race, chicane_aids_drive, &self->aids);
        game_apply_settings(self);
        self->screen = screen_driving;
    }
}

static void take_events(game *self, chicane_race *race)
{
    for (chicane_event event; chicane_race_next_event(race, &event);) {
        bool online = self->client && race == chicane_client_race(self->client);
        if (online)
            online_take_event(self, &event);
        if (self->playing && race == self->race) {
            chicane_hud_event(&self->hud, race, &event);
            sound_event(&self->sound, &event);
        }
        if (online || self->playing)
            journal_event(self, &event);
    }
}

static void advance(game *self)
{
    driving_take_pad(self);
    chicane_cable_receive(self->cable, self->client, self->now_us);
    if (self->client)
        chicane_client_update(self->client, self->now_us);
    chicane_cable_send(self->cable, self->client);
    if (self->client)
        take_events(self, chicane_client_race(self->client));
    bool paused = self->playing && self->screen != screen_driving;
    if (self->race == chicane_practice_race(self->practice) && !paused) {
        chicane_practice_update(self->practice, self->now_us);
        take_events(self, self->race);
    }
}

static void aim_camera(game *self, int height)
{
    static const chicane_camera shots[] = {CHICANE_CAMERA_ORBIT, CHICANE_CAMERA_TRACKSIDE,
                                           CHICANE_CAMERA_CHASE, CHICANE_CAMERA_TRACKSIDE};
    chicane_camera camera = (chicane_camera)self->settings.camera;
    if (!self->playing)
        camera = shots[self->now_us / DEMONSTRATION_SHOT_US % (sizeof shots / sizeof *shots)];
    else if (self->screen == screen_driving && (self->pad.held & PAD_L2))
        camera = CHICANE_CAMERA_REAR;
    int own_car = chicane_race_own_car(self->race);
    self->view = (chicane_view){camera, own_car != CHICANE_NO_CAR ? own_car : self->watched_car,
                                GPU_WIDTH, (uint16_t)height, self->now_us};
}

static void draw(game *self)
{
    gpu_frame gpu;
    gpu_begin(&gpu);
    aim_camera(self, gpu.height);
    self->frame = chicane_scene_build(self->scene, self->race, &self->view);
    sound_update(&self->sound, self->race, self->frame, self->view.car,
                 self->screen == screen_driving, self->now_us);
    draw_scene(&gpu, self->frame);

    chicane_canvas_begin(&self->canvas, GPU_WIDTH, gpu.height, 1);
    menu_take_input(&self->menu, &self->pad, self->now_us);
    self->screen(self);
    draw_canvas(&gpu, &self->canvas);
}

int main(void)
{
    static game self;
    start(&self);
    for (bool pal = self.settings.pal;;) {
        self.now_us = chicane_ps1_now_us();
        self.frame_number++;
        pad_read(&self.pad);
        advance(&self);
        draw(&self);
        journal_frame(&self);
        gpu_present();
        if (pal != self.settings.pal) {
            gpu_finish_drawing();
            gpu_open(pal = self.settings.pal);
        }
    }
}
