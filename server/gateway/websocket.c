#include "server/gateway/websocket.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <wslay/wslay.h>

#include "common/wire/wire.h"

/* Messages leave the last part of the buffer for frame headers, pongs and the farewell. */
enum { OUTPUT_BYTES = 12288, OUTPUT_BYTES_FOR_MESSAGES = OUTPUT_BYTES - 512 };

struct websocket {
    websocket_hooks hooks;
    wslay_event_context_ptr frames;
    bool refused;
    const uint8_t *input;
    size_t input_bytes, output_bytes;
    uint8_t output[OUTPUT_BYTES];
};

static ssize_t give_input(wslay_event_context_ptr frames, uint8_t *data, size_t room, int flags,
                          void *context)
{
    (void)flags;
    websocket *self = context;
    size_t bytes = MIN(room, self->input_bytes);
    if (bytes == 0) {
        wslay_event_set_error(frames, WSLAY_ERR_WOULDBLOCK);
        return -1;
    }
    memcpy(data, self->input, bytes);
    self->input += bytes;
    self->input_bytes -= bytes;
    return (ssize_t)bytes;
}

/* Only a peer that pings and never reads can fill the buffer. */
static ssize_t take_output(wslay_event_context_ptr frames, const uint8_t *data, size_t bytes,
                           int flags, void *context)
{
    (void)flags;
    websocket *self = context;
    if (bytes > OUTPUT_BYTES - self->output_bytes) {
        wslay_event_set_error(frames, WSLAY_ERR_CALLBACK_FAILURE);
        return -1;
    }
    memcpy(self->output + self->output_bytes, data, bytes);
    self->output_bytes += bytes;
    return (ssize_t)bytes;
}

static void on_frame(wslay_event_context_ptr frames,
                     const struct wslay_event_on_frame_recv_start_arg *frame, void *context)
{
    (void)frame;
    websocket *self = context;
    if (self->refused || self->hooks.allow_frame(self->hooks.context))
        return;
    self->refused = true;
    wslay_event_queue_close(frames, WSLAY_CODE_POLICY_VIOLATION, NULL, 0);
    wslay_event_shutdown_read(frames);
}

static void on_message(wslay_event_context_ptr frames,
                       const struct wslay_event_on_msg_recv_arg *message, void *context)
{
    (void)frames;
    websocket *self = context;
    if (self->refused || wslay_is_ctrl_frame(message->opcode) || message->msg_length == 0)
        return;
    websocket_kind kind = message->opcode == WSLAY_TEXT_FRAME ? WEBSOCKET_TEXT : WEBSOCKET_BINARY;
    self->hooks.message(self->hooks.context, kind, message->msg, message->msg_length);
}

websocket *websocket_create(websocket_hooks hooks)
{
    static const struct wslay_event_callbacks callbacks = {.recv_callback = give_input,
                                                           .send_callback = take_output,
                                                           .on_frame_recv_start_callback = on_frame,
                                                           .on_msg_recv_callback = on_message};
    websocket *self = calloc(1, sizeof *self);
    if (!self || wslay_event_context_server_init(&self->frames, &callbacks, self) != 0) {
        free(self);
        return NULL;
    }
    self->hooks = hooks;
    wslay_event_config_set_max_recv_msg_length(self->frames, WIRE_DATAGRAM_BYTES);
    return self;
}

void websocket_destroy(websocket *self)
{
    if (self)
        wslay_event_context_free(self->frames);
    free(self);
}

bool websocket_receive(websocket *self, const uint8_t *data, size_t bytes)
{
    self->input = data;
    self->input_bytes = bytes;
    return wslay_event_recv(self->frames) == 0 && wslay_event_send(self->frames) == 0 &&
           wslay_event_want_read(self->frames);
}

static void send_frame(websocket *self, uint8_t opcode, const void *data, size_t bytes)
{
    if (self->output_bytes + bytes <= OUTPUT_BYTES_FOR_MESSAGES &&
        wslay_event_queue_msg(self->frames, &(struct wslay_event_msg){opcode, data, bytes}) == 0)
        wslay_event_send(self->frames);
}

void websocket_send(websocket *self, websocket_kind kind, const void *data, size_t bytes)
{
    send_frame(self, kind == WEBSOCKET_TEXT ? WSLAY_TEXT_FRAME : WSLAY_BINARY_FRAME, data, bytes);
}

void websocket_ping(websocket *self)
{
    send_frame(self, WSLAY_PING, "", 0);
}

const uint8_t *websocket_unwritten(const websocket *self, size_t *bytes)
{
    *bytes = self->output_bytes;
    return self->output;
}

void websocket_wrote(websocket *self, size_t bytes)
{
    self->output_bytes -= bytes;
    memmove(self->output, self->output + bytes, self->output_bytes);
}
