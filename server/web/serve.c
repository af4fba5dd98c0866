#include "server/web/serve.h"

#include <poll.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/queue.h>
#include <sys/resource.h>
#include <unistd.h>
#include <uv.h>

#include "server/web/events.h"
#include "server/web/replies.h"
#include "server/web/socket.h"

enum {
    REQUEST_BYTES = 32768,
    SMALL_RESPONSE_BYTES = 65536,
    SLOWEST_BYTES_PER_MS = 10,
    CROWD_CONNECTIONS = 16,
    STACK_BYTES = 1 << 20,
    NICENESS = 10
};

/* libmicrohttpd times only silence, which a byte now and then defeats, so deadlines are kept here.
 */
typedef struct visitor {
    LIST_ENTRY(visitor) in_server;
    int fd;
    uint64_t deadline_ms;
    size_t unsent_bytes;
    socket_arrival arrival;
    char *form; /* What has come of a POST's body. */
    size_t form_bytes;
} visitor;

struct web_server {
    web_site *site;
    gateway *browsers;
    event_streams *streams;
    serve_limits limits;
    struct MHD_Daemon *http;
    LIST_HEAD(, visitor) visitors;
    size_t unsent_bytes;
    uv_thread_t thread;
    int wake_fd;
    atomic_bool stopping;
};

static void expect(web_server *self, visitor *guest, uint32_t within_ms, size_t unsent_bytes)
{
    guest->deadline_ms = uv_hrtime() / 1000000 + within_ms;
    self->unsent_bytes += unsent_bytes - guest->unsent_bytes;
    guest->unsent_bytes = unsent_bytes;
}

static void on_connection(void *context, struct MHD_Connection *connection, void **own,
                          enum MHD_ConnectionNotificationCode change)
{
    web_server *self = context;
    visitor *guest = *own;
    if (change == MHD_CONNECTION_NOTIFY_STARTED) {
        int fd = MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
        *own = guest = calloc(1, sizeof *guest);
        if (!guest) {
            shutdown(fd, SHUT_RDWR);
            return;
        }
        guest->fd = fd;
        LIST_INSERT_HEAD(&self->visitors, guest, in_server);
        expect(self, guest, self->limits.request_ms, 0);
    } else if (guest) {
        expect(self, guest, 0, 0);
        LIST_REMOVE(guest, in_server);
        free(guest->form);
        free(guest);
        *own = NULL;
    }
}

static visitor *visitor_of(struct MHD_Connection *connection)
{
    return MHD_get_connection_info(connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
}

static void on_completed(void *context, struct MHD_Connection *connection, void **own,
                         enum MHD_RequestTerminationCode cause)
{
    (void)own;
    (void)cause;
    web_server *self = context;
    visitor *guest = visitor_of(connection);
    if (guest)
        expect(self, guest, self->limits.request_ms, 0);
}

static enum MHD_Result add_argument(void *context, enum MHD_ValueKind kind, const char *name,
                                    size_t name_bytes, const char *value, size_t value_bytes)
{
    (void)kind;
    site_request *request = context;
    value = value ? value : "";
    if (request->argument_count == SITE_MAX_ARGUMENTS || strlen(name) != name_bytes ||
        strlen(value) != value_bytes) {
        request->malformed = true;
        return MHD_NO;
    }
    request->arguments[request->argument_count].name = name;
    request->arguments[request->argument_count++].value = value;
    return MHD_YES;
}

static const char *header_of(struct MHD_Connection *connection, const char *name)
{
    return MHD_lookup_connection_value(connection, MHD_HEADER_KIND, name);
}

static unsigned connection_count(const web_server *self)
{
    return MHD_get_daemon_info(self->http, MHD_DAEMON_INFO_CURRENT_CONNECTIONS)->num_connections;
}

static enum MHD_Result respond(web_server *self, struct MHD_Connection *connection,
                               const site_request *request)
{
    site_response response;
    if (!site_respond(self->site, request, &response))
        return MHD_NO;
    enum MHD_Result result;
    if (response.body_bytes > SMALL_RESPONSE_BYTES &&
        self->unsent_bytes > self->limits.unsent_bytes) {
        result = reply_refusal(connection, MHD_HTTP_SERVICE_UNAVAILABLE,
                               "Too many downloads are under way. Try again shortly.\n");
    } else {
        uint32_t file_ms = (uint32_t)(response.file.bytes / SLOWEST_BYTES_PER_MS);
        expect(self, visitor_of(connection), self->limits.response_ms + file_ms,
               response.body_bytes);
        /* When a whole grid follows one link, the connections that each keeps open would add up. */
        bool is_last = response.file.is_open && connection_count(self) > CROWD_CONNECTIONS;
        result = reply_response(connection, &response, is_last);
    }
    site_response_free(&response);
    return result;
}

static bool take_form(visitor *guest, const char *upload, size_t *upload_bytes)
{
    if (*upload_bytes > SITE_MAX_FORM_BYTES - guest->form_bytes || memchr(upload, 0, *upload_bytes))
        return false;
    *(char *)mempcpy(guest->form + guest->form_bytes, upload, *upload_bytes) = '\0';
    guest->form_bytes += *upload_bytes;
    *upload_bytes = 0;
    return true;
}

static enum MHD_Result expect_form(visitor *guest, struct MHD_Connection *connection)
{
    const char *length = header_of(connection, "Content-Length");
    if (length && strtoull(length, NULL, 10) > SITE_MAX_FORM_BYTES)
        return reply_refusal(connection, MHD_HTTP_CONTENT_TOO_LARGE, "A form is at most 8 kB.\n");
    free(guest->form);
    guest->form = calloc(1, SITE_MAX_FORM_BYTES + 1);
    guest->form_bytes = 0;
    return guest->form ? MHD_YES : MHD_NO;
}

static enum MHD_Result on_request(void *context, struct MHD_Connection *connection,
                                  const char *path, const char *method, const char *version,
                                  const char *upload, size_t *upload_bytes, void **own)
{
    web_server *self = context;
    visitor *guest = visitor_of(connection);
    if (strcmp(method, "OPTIONS") == 0 && site_is_public_api(path))
        return reply_preflight(connection);
    bool is_form = strcmp(method, "POST") == 0 && site_is_desk(path);
    if (!guest || self->stopping)
        return MHD_NO;
    if (*upload_bytes)
        return is_form && guest->form && take_form(guest, upload, upload_bytes) ? MHD_YES : MHD_NO;
    if (!is_form && strcmp(method, "GET") != 0 && strcmp(method, "HEAD") != 0)
        return reply_refusal(connection, MHD_HTTP_METHOD_NOT_ALLOWED,
                             "These pages are read-only.\n");
    /* An answer on the first call, before a body might have come, would close the connection. */
    if (!*own) {
        *own = guest;
        return is_form ? expect_form(guest, connection) : MHD_YES;
    }

    if (self->browsers && strcmp(path, SOCKET_PATH) == 0) {
        expect(self, guest, self->limits.response_ms, 0);
        return socket_upgrade(self->browsers, self->site, connection, &guest->arrival);
    }
    if (self->streams && strcmp(path, EVENTS_PATH) == 0)
        return events_open(self->streams, connection, method);
    /* Unless told otherwise, nginx speaks HTTP/1.0 and puts the daemon's own address in Host. */
    bool has_true_host = strcmp(version, MHD_HTTP_VERSION_1_0) != 0;
    site_request request = {
        .path = path,
        .host = has_true_host ? header_of(connection, "Host") : NULL,
        .accept_encoding = header_of(connection, "Accept-Encoding"),
        .if_none_match = header_of(connection, "If-None-Match"),
        .origin = header_of(connection, "Origin"),
        .fetch_site = header_of(connection, "Sec-Fetch-Site"),
        .login = MHD_lookup_connection_value(connection, MHD_COOKIE_KIND, SITE_LOGIN_COOKIE),
        .form = is_form ? guest->form : NULL};
    MHD_get_connection_values_n(connection, MHD_GET_ARGUMENT_KIND, add_argument, &request);
    return respond(self, connection, &request);
}

/* Cuts off who is late, and returns how long the thread may sleep: -1 for ever. */
static int enforce_deadlines(web_server *self)
{
    MHD_UNSIGNED_LONG_LONG wait_ms;
    if (MHD_get_timeout(self->http, &wait_ms) != MHD_YES)
        wait_ms = UINT64_MAX;
    uint64_t now_ms = uv_hrtime() / 1000000;
    visitor *guest;
    LIST_FOREACH(guest, &self->visitors, in_server)
    {
        /* The library lets go of an upgraded connection in its next run, but does not ask for one.
         */
        if (guest->arrival.is_handed_over) {
            wait_ms = 0;
        } else if (guest->deadline_ms <= now_ms) {
            shutdown(guest->fd, SHUT_RDWR);
            guest->deadline_ms = now_ms + self->limits.request_ms;
        }
        if (guest->deadline_ms - now_ms < wait_ms)
            wait_ms = guest->deadline_ms - now_ms;
    }
    return wait_ms > INT32_MAX ? -1 : (int)wait_ms;
}

static void run(void *context)
{
    web_server *self = context;
    /* The game comes first. On Linux this lowers only the calling thread. */
    setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + NICENESS);
    struct pollfd waits[] = {
        {MHD_get_daemon_info(self->http, MHD_DAEMON_INFO_EPOLL_FD)->epoll_fd, POLLIN, 0},
        {self->wake_fd, POLLIN, 0}};
    while (!self->stopping) {
        unsigned before = connection_count(self);
        MHD_run(self->http);
        /* At its limit the library stops listening, and starts again only within a later run. */
        if (before >= self->limits.connections)
            MHD_run(self->http);
        poll(waits, 2, enforce_deadlines(self));
    }
}

static void release(web_server *self)
{
    if (self->http)
        MHD_stop_daemon(self->http);
    if (self->wake_fd >= 0)
        close(self->wake_fd);
    free(self);
}

web_server *serve_start(web_site *site, gateway *browsers, event_streams *streams, int listening_fd,
                        serve_limits limits)
{
    web_server *self = malloc(sizeof *self);
    if (!self) {
        close(listening_fd);
        return NULL;
    }
    *self = (web_server){.site = site,
                         .browsers = browsers,
                         .streams = streams,
                         .limits = limits,
                         .wake_fd = eventfd(0, EFD_CLOEXEC)};
    /* clang-format off */
    self->http = MHD_start_daemon(MHD_USE_EPOLL | MHD_ALLOW_UPGRADE | MHD_USE_TURBO,
        0, NULL, NULL, on_request, self,
        MHD_OPTION_LISTEN_SOCKET, listening_fd,
        MHD_OPTION_CONNECTION_LIMIT, limits.connections,
        MHD_OPTION_PER_IP_CONNECTION_LIMIT, limits.per_address,
        MHD_OPTION_CONNECTION_MEMORY_LIMIT, (size_t)REQUEST_BYTES,
        MHD_OPTION_NOTIFY_CONNECTION, on_connection, self,
        MHD_OPTION_NOTIFY_COMPLETED, on_completed, self,
        MHD_OPTION_END);
    /* clang-format on */
    uv_thread_options_t options = {UV_THREAD_HAS_STACK_SIZE, STACK_BYTES};
    if (self->http && self->wake_fd >= 0 &&
        uv_thread_create_ex(&self->thread, &options, run, self) == 0)
        return self;
    release(self);
    return NULL;
}

void serve_stop(web_server *self)
{
    if (!self)
        return;
    self->stopping = true;
    eventfd_write(self->wake_fd, 1);
    uv_thread_join(&self->thread);
    release(self);
}
