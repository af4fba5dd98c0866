/* What the page's scripts call. A text that is returned is the cause of a failure, or empty. */
#ifndef CLIENT_SDK_BROWSER_PAGE_H
#define CLIENT_SDK_BROWSER_PAGE_H

#include <emscripten.h>
#include <stdbool.h>

#define PAGE_CALL EMSCRIPTEN_KEEPALIVE

typedef enum { PAGE_QUIT, PAGE_MENU, PAGE_TYPING, PAGE_DRIVING, PAGE_WATCHING } page_mode;

/* Call this first. `first_name` is used if no name has been saved. */
PAGE_CALL const char *page_open(const char *first_name);
/* The host and port that the page's socket leads to. */
PAGE_CALL void page_set_server(const char *address);
PAGE_CALL const char *page_name(void);
PAGE_CALL void page_set_name(const char *name, bool remember);
PAGE_CALL void page_join(const char *room, bool spectate, bool autopilot);
/* In a fleet, a server that has no room sends the player back to the page, to choose another. */
PAGE_CALL void page_note_fleet(bool is_in_fleet);
PAGE_CALL const char *page_replay(const char *path, unsigned at_ms);
PAGE_CALL void page_drop(const char *path);

PAGE_CALL page_mode page_frame(void);
/* Runs an online race between frames. */
PAGE_CALL void page_keep_up(bool hidden);
/* Why the last frame quit, unless the player asked. */
PAGE_CALL const char *page_fault(void);
PAGE_CALL void page_leave(void);
PAGE_CALL void page_save(void);

PAGE_CALL const char *page_export_key(const char *name, const char *path);
PAGE_CALL const char *page_import_key(const char *name, const char *path);

/* A touch screen's buttons and keyboard. Actions are named as in the settings, and keys as SDL
 * names them. */
PAGE_CALL void page_hold(const char *action_name, bool down);
PAGE_CALL void page_tap_key(const char *key_name);
PAGE_CALL void page_type(const char *letter);
PAGE_CALL void page_note_finger(void);

#endif
