/* Why the server said no, and what to do about it. */
#include "client-sdk/ps1/game/game.h"

const char *refusal_advice(chicane_reason reason)
{
    switch (reason) {
    case CHICANE_REASON_NO_ANSWER:
    case CHICANE_REASON_TIMED_OUT:
        return "Check the address given to chicane-bridge, and that the server is running.";
    case CHICANE_REASON_VERSION:
        return "The console, the bridge and the server must run the same version of Chicane.";
    case CHICANE_REASON_SERVER_KEY_CHANGED:
        return "If its admin confirms the change, restart chicane-bridge with --accept-new-key.";
    case CHICANE_REASON_ROOM_FULL:
    case CHICANE_REASON_NO_SUCH_ROOM:
        return "Choose another room.";
    case CHICANE_REASON_WRONG_PASSWORD:
        return "It can be typed with the pad.";
    case CHICANE_REASON_NOT_ENTERED:
    case CHICANE_REASON_WRONG_CODE:
        return "The league's admin can give you an enrolment code.";
    case CHICANE_REASON_NAME_TAKEN:
        return "If you have its enrolment code, enter it. If not, restart chicane-bridge with "
               "another --name.";
    case CHICANE_REASON_BAD_NAME:
        return "Restart chicane-bridge with another --name.";
    case CHICANE_REASON_BANNED:
    case CHICANE_REASON_KICKED:
        return "Speak to the server's admin.";
    case CHICANE_REASON_REPLACED:
        return "A driver can be on a server from only one place at a time.";
    case CHICANE_REASON_TOO_SLOW:
        return "Check the cable, or give chicane-bridge a higher --baud.";
    default:
        return "Try again in a little while.";
    }
}

void screen_refused(game *self)
{
    menu *list = &self->menu;
    chicane_reason reason = chicane_client_reason(self->client);
    const char *phrase = chicane_reason_text(reason),
               *detail = chicane_client_reason_text(self->client);
    bool connected = chicane_client_state(self->client) != CHICANE_DISCONNECTED;
    menu_begin(list, connected ? "Refused" : "Disconnected", MENU_RIGHT - MENU_LEFT);
    menu_paragraph(list, CHICANE_YELLOW, detail[0] != '\0' ? detail : phrase);
    menu_paragraph(list, CHICANE_WHITE, refusal_advice(reason));

    char *secret = NULL;
    if (reason == CHICANE_REASON_WRONG_PASSWORD)
        secret = self->request.password;
    else if (reason == CHICANE_REASON_NOT_ENTERED || reason == CHICANE_REASON_WRONG_CODE ||
             reason == CHICANE_REASON_NAME_TAKEN)
        secret = self->request.code;

    if (connected && chicane_client_may_sign_up(self->client) &&
        menu_button(list, PAD_SQUARE, "Sign up")) {
        chicane_client_sign_up(self->client);
    } else if (connected && secret && menu_button(list, PAD_CROSS, "Enter it")) {
        self->request.typing = secret;
        self->screen = screen_keyboard;
    } else if (!connected && menu_button(list, PAD_CROSS, "Connect again")) {
        online_begin(self);
    } else if (menu_button(list, PAD_CIRCLE, "Back")) {
        if (secret)
            secret[0] = '\0';
        if (connected)
            self->screen = screen_rooms;
        else
            online_end(self);
    }
}
