#include "server/daemon/control/admin.h"

#include <errno.h>
#include <fcntl.h>
#include <grp.h>
#include <pwd.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include "server/daemon/control/dispatch.h"
#include "server/daemon/daemon.h"

enum { REQUEST_BYTES = 8192, MAX_WORDS = 128, MAX_GROUPS = 1024 };

struct admin_call {
    uv_pipe_t pipe;
    uv_write_t write;
    chore encoding;
    admin_socket *owner;
    bool running; /* Its reply is being made, so it must outlive even a closing daemon. */
    bool closed;
    uid_t user;
    char request[REQUEST_BYTES];
    size_t request_bytes;
    json_t *reply;
    admin_data_maker *make_data;
    void *data_source;
    char *reply_line;
};

static void free_if_done(admin_call *call)
{
    if (call->running || !call->closed)
        return;
    for (size_t i = 0; i < ADMIN_MAX_CALLS; i++)
        if (call->owner->calls[i] == call)
            call->owner->calls[i] = NULL;
    free(call->reply_line);
    free(call);
}

static void on_closed(uv_handle_t *handle)
{
    admin_call *call = handle->data;
    call->closed = true;
    free_if_done(call);
}

static void hang_up(admin_call *call)
{
    if (!uv_is_closing((uv_handle_t *)&call->pipe))
        uv_close((uv_handle_t *)&call->pipe, on_closed);
}

static void on_written(uv_write_t *write, int status)
{
    (void)status;
    hang_up(write->handle->data);
}

static void write_reply(admin_call *call)
{
    call->running = false;
    if (call->reply_line && !uv_is_closing((uv_handle_t *)&call->pipe)) {
        uv_buf_t parts[] = {{call->reply_line, strlen(call->reply_line)}, {"\n", 1}};
        if (uv_write(&call->write, (uv_stream_t *)&call->pipe, parts, 2, on_written) == 0)
            return;
    }
    hang_up(call);
    free_if_done(call);
}

void admin_reply_line(void *call, const char *json_line)
{
    ((admin_call *)call)->reply_line = strdup(json_line);
    write_reply(call);
}

/* Off the tick thread: the status of thousands of drivers is a lot of text. */
static void encode_reply(void *context)
{
    admin_call *call = context;
    if (call->make_data)
        json_object_set_new(call->reply, "data", call->make_data(call->data_source));
    call->reply_line = json_dumps(call->reply, JSON_COMPACT);
    json_decref(call->reply);
}

static void on_encoded(void *call)
{
    write_reply(call);
}

void admin_reply(admin_call *call, bool ok, const char *message, json_t *data)
{
    char printable[DAEMON_WHY_BYTES];
    text_copy_printable(printable, sizeof printable, message);
    call->running = true;
    call->reply = json_pack("{s:b, s:s, s:o*}", "ok", ok, "message", printable, "data", data);
    call->encoding = (chore){.work = encode_reply, .done = on_encoded, .context = call};
    chores_add(&call->owner->daemon->chores, &call->encoding);
}

void admin_reply_made(admin_call *call, admin_data_maker *make, void *source)
{
    call->make_data = make;
    call->data_source = source;
    admin_reply(call, true, "", NULL);
}

static void run_request(admin_call *call)
{
    json_t *request = json_loadb(call->request, call->request_bytes, 0, NULL);
    const char *words[MAX_WORDS];
    size_t count = 0;
    while (count < MAX_WORDS && (words[count] = json_string_value(json_array_get(request, count))))
        count++;
    if (count == 0 || count != json_array_size(request)) {
        admin_reply(call, false, "a request is one line: a JSON array of up to 128 words", NULL);
    } else {
        const struct passwd *user = getpwuid(call->user);
        char actor[RECORD_LABEL_SIZE];
        if (user)
            snprintf(actor, sizeof actor, "%s", user->pw_name);
        else
            snprintf(actor, sizeof actor, "uid %u", call->user);
        call->running = true;
        dispatch_command(call->owner->daemon, call, actor, words, count);
    }
    json_decref(request);
}

static void give_room(uv_handle_t *handle, size_t suggested_bytes, uv_buf_t *room)
{
    (void)suggested_bytes;
    admin_call *call = handle->data;
    *room = (uv_buf_t){call->request + call->request_bytes, REQUEST_BYTES - call->request_bytes};
}

static void on_request_bytes(uv_stream_t *stream, ssize_t bytes, const uv_buf_t *room)
{
    admin_call *call = stream->data;
    if (bytes < 0) {
        hang_up(call);
        return;
    }
    call->request_bytes += (size_t)bytes;
    if (memchr(room->base, '\n', (size_t)bytes) || call->request_bytes == REQUEST_BYTES) {
        uv_read_stop(stream);
        run_request(call);
    }
}

static bool is_admin(const admin_socket *self, admin_call *call)
{
    int fd;
    struct ucred peer;
    socklen_t size = sizeof peer;
    if (uv_fileno((uv_handle_t *)&call->pipe, &fd) ||
        getsockopt(fd, SOL_SOCKET, SO_PEERCRED, &peer, &size))
        return false;
    call->user = peer.uid;
    if (peer.uid == 0 || peer.uid == geteuid())
        return true;
    gid_t groups[MAX_GROUPS + 1] = {peer.gid};
    size = MAX_GROUPS * sizeof *groups;
    if (!self->has_group || getsockopt(fd, SOL_SOCKET, SO_PEERGROUPS, groups + 1, &size))
        return false;
    for (size_t i = 0; i <= size / sizeof *groups; i++)
        if (groups[i] == self->group)
            return true;
    return false;
}

static void turn_away(admin_call *call, const char *json_line)
{
    uv_buf_t line = {(char *)json_line, strlen(json_line)};
    uv_try_write((uv_stream_t *)&call->pipe, &line, 1);
    hang_up(call);
}

static void on_connection(uv_stream_t *listener, int status)
{
    admin_socket *self = listener->data;
    admin_call *call = status == 0 ? calloc(1, sizeof *call) : NULL;
    if (!call)
        return;
    call->owner = self;
    call->pipe.data = call;
    uv_pipe_init(listener->loop, &call->pipe, 0);
    size_t slot = 0;
    while (slot < ADMIN_MAX_CALLS && self->calls[slot])
        slot++;
    if (uv_accept(listener, (uv_stream_t *)&call->pipe) || !is_admin(self, call)) {
        turn_away(call, "{\"ok\":false,\"message\":\"you are not in the server's admin_group\"}\n");
    } else if (slot == ADMIN_MAX_CALLS) {
        turn_away(call, "{\"ok\":false,\"message\":\"too many commands at once\"}\n");
    } else {
        self->calls[slot] = call;
        uv_read_start((uv_stream_t *)&call->pipe, give_room, on_request_bytes);
    }
}

/* The daemon need not belong to the group, so it cannot give the socket to it. Anyone may then
 * connect, and is_admin decides. */
void admin_allow_group(admin_socket *self, const char *group)
{
    const struct group *found = group ? getgrnam(group) : NULL;
    self->has_group = found != NULL;
    self->group = found ? found->gr_gid : 0;
    chmod(self->path, found ? 0666 : 0600);
}

bool admin_open(admin_socket *self, race_daemon *daemon, char *why, size_t why_bytes)
{
    self->daemon = daemon;
    self->listener.data = self;
    uv_pipe_init(&daemon->loop, &self->listener, 0);
    state_path(daemon->state_dir, STATE_SOCKET, self->path);
    unlink(self->path); /* Holding the folder's lock proves it stale. */

    int folder = open(daemon->state_dir, O_PATH | O_CLOEXEC);
    struct sockaddr_un address = state_socket_address(folder);
    int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    int failure = fd < 0 ? -errno : uv_pipe_open(&self->listener, fd);
    if (!failure && (fchmod(fd, 0600) || bind(fd, (struct sockaddr *)&address, sizeof address)))
        failure = -errno;
    close(folder);
    if (!failure)
        failure = uv_listen((uv_stream_t *)&self->listener, ADMIN_MAX_CALLS, on_connection);
    if (failure) {
        snprintf(why, why_bytes, "cannot open %s: %s", self->path, uv_strerror(failure));
        return false;
    }
    admin_allow_group(self, daemon->settings->admin_group);
    return true;
}

void admin_close(admin_socket *self)
{
    if (self->path[0])
        unlink(self->path);
    for (size_t i = 0; i < ADMIN_MAX_CALLS; i++)
        if (self->calls[i])
            hang_up(self->calls[i]);
}
