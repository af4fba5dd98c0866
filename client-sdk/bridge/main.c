/* chicane-bridge: joins a console on a serial line to a server. */
#include <chicane/pipe.h>
#include <errno.h>
#include <getopt.h>
#include <poll.h>
#include <signal.h>
#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "client-sdk/bridge/line.h"
#include "client-sdk/bridge/relay.h"

#define EXIT_WRONG_CALL 2
#define WAKE_EVERY_US 50000
#define REOPEN_EVERY_US 500000
#define NEWS_BYTES 512

static const char usage[] =
    "usage: chicane-bridge DEVICE HOST[:PORT] [OPTION...]\n"
    "Joins a PlayStation on a serial line to a Chicane server.\n"
    "\n"
    "  DEVICE            a serial device such as /dev/ttyUSB0, or tcp:HOST:PORT for an adapter\n"
    "  --baud N          115200 (the default), 230400 or 460800; the console finds it\n"
    "  --name NAME       the driver, whose key is made on first use (default: PS1)\n"
    "  --accept-new-key  trust the server although its key has changed\n"
    "  --help, --version\n";

typedef struct {
    const char *device;
    uint32_t baud;
    chicane_pipe_config server;
    chicane_pipe *pipe;
    chicane_link_state pipe_state;
    int line_fd;
    uint64_t reopen_us;
    char server_news[NEWS_BYTES];
    relay relay;
} bridge;

static uint64_t now_us(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000 + (uint64_t)now.tv_nsec / 1000;
}

static void say(void *context, const char *news)
{
    (void)context;
    fprintf(stderr, "chicane-bridge: %s\n", news);
}

static _Noreturn void stop(int status, const char *cause)
{
    say(NULL, cause);
    exit(status);
}

static uint32_t parse_baud(const char *text)
{
    static const uint32_t bauds[] = {DIALOGUE_BAUDS};
    char *end;
    unsigned long baud = strtoul(text, &end, 10);
    for (size_t i = 0; i < sizeof bauds / sizeof *bauds; i++)
        if (baud == bauds[i] && *end == '\0')
            return bauds[i];
    stop(EXIT_WRONG_CALL, "--baud must be 115200, 230400 or 460800");
}

static void parse_arguments(bridge *self, int argc, char **argv)
{
    static const struct option options[] = {
        {"baud", required_argument, NULL, 'b'},     {"name", required_argument, NULL, 'n'},
        {"accept-new-key", no_argument, NULL, 'a'}, {"help", no_argument, NULL, 'h'},
        {"version", no_argument, NULL, 'v'},        {0}};
    for (int option; (option = getopt_long(argc, argv, ":h", options, NULL)) != -1;) {
        if (option == 'b') {
            self->baud = parse_baud(optarg);
        } else if (option == 'n') {
            self->server.name = optarg;
        } else if (option == 'a') {
            self->server.accept_new_server_key = true;
        } else if (option == 'h' || option == 'v') {
            fputs(option == 'h' ? usage : "chicane-bridge " PACKAGE_VERSION "\n", stdout);
            exit(EXIT_SUCCESS);
        } else {
            fprintf(stderr, "chicane-bridge: %s %s (see --help)\n",
                    option == ':' ? "no value for" : "unknown option", argv[optind - 1]);
            exit(EXIT_WRONG_CALL);
        }
    }
    if (argc - optind != 2)
        stop(EXIT_WRONG_CALL, "give a device and a server (see --help)");
    if (self->server.name[0] == '\0' || strlen(self->server.name) >= CHICANE_NAME_BYTES)
        stop(EXIT_WRONG_CALL, "--name must be 1 to 32 bytes long");
    self->device = argv[optind];
    self->server.address = argv[optind + 1];
}

static void send_to_server(void *context, const uint8_t *message, size_t message_bytes)
{
    chicane_pipe_send(((bridge *)context)->pipe, message, message_bytes);
}

static void connect_again(void *context)
{
    bridge *self = context;
    chicane_pipe_reopen(self->pipe);
    self->pipe_state = CHICANE_LINK_OPENING;
}

/* The bridge keeps trying the server while a console calls, so a repeated message is not
 * printed. */
static void report_server(bridge *self, const char *first, const char *second)
{
    char news[NEWS_BYTES];
    snprintf(news, sizeof news, "%s%s", first, second);
    if (strcmp(news, self->server_news) != 0)
        say(NULL, strcpy(self->server_news, news)); // NOLINT(*.strcpy): the two are one size.
}

static void follow_pipe(bridge *self)
{
    chicane_link_state state = chicane_pipe_state(self->pipe);
    if (state == self->pipe_state)
        return;
    self->pipe_state = state;
    if (state == CHICANE_LINK_OPEN) {
        relay_connected(&self->relay, now_us());
        report_server(self, "connected to ", self->server.address);
    } else if (state == CHICANE_LINK_CLOSED) {
        chicane_reason reason = chicane_pipe_reason(self->pipe);
        relay_closed(&self->relay, reason, now_us());
        if (self->relay.status.reason != CHICANE_REASON_NONE)
            report_server(self, chicane_pipe_reason_text(self->pipe),
                          reason == CHICANE_REASON_SERVER_KEY_CHANGED ? " (see --accept-new-key)"
                                                                      : "");
    }
}

static void serve_server(bridge *self)
{
    uint8_t message[CHICANE_MESSAGE_BYTES];
    for (size_t bytes; (bytes = chicane_pipe_receive(self->pipe, message)) > 0;)
        relay_from_server(&self->relay, message, bytes, now_us());
    follow_pipe(self);
}

static void reopen_line(bridge *self)
{
    char why[NEWS_BYTES];
    self->line_fd = line_open(self->device, self->baud, why, sizeof why);
    self->reopen_us = now_us() + REOPEN_EVERY_US;
    if (self->line_fd >= 0)
        fprintf(stderr, "chicane-bridge: %s is back\n", self->device);
}

static void serve_line(bridge *self)
{
    if (self->line_fd < 0 && now_us() >= self->reopen_us)
        reopen_line(self);
    uint8_t bytes[SERIAL_MAX_LINE_BYTES];
    if (self->line_fd >= 0) {
        ssize_t count = read(self->line_fd, bytes, sizeof bytes);
        if (count > 0) {
            relay_from_console(&self->relay, bytes, (size_t)count, now_us());
        } else if (count == 0 || errno != EAGAIN) {
            fprintf(stderr, "chicane-bridge: lost %s; waiting for it\n", self->device);
            close(self->line_fd);
            self->line_fd = -1;
        }
    }
    /* A short write is not retried. The console sees one damaged frame, and the protocol recovers
     * from that as from any lost message. */
    for (size_t count; (count = relay_to_console(&self->relay, now_us(), bytes)) > 0;)
        if (self->line_fd >= 0 && write(self->line_fd, bytes, count) < 0)
            break;
}

static void wait_for_work(const bridge *self)
{
    uint64_t now = now_us(), due = relay_due_us(&self->relay);
    uint64_t wait_us = due <= now ? 0 : due - now < WAKE_EVERY_US ? due - now : WAKE_EVERY_US;
    struct pollfd fds[] = {{.fd = self->line_fd, .events = POLLIN},
                           {.fd = chicane_pipe_fd(self->pipe), .events = POLLIN}};
    ppoll(fds, 2, &(struct timespec){.tv_nsec = (long)wait_us * 1000}, NULL);
}

/* No goodbye is sent, so that a restarted bridge gets the driver's car back. */
static void finish(int signal_number)
{
    (void)signal_number;
    _exit(EXIT_SUCCESS);
}

int main(int argc, char **argv)
{
    static bridge self = {.baud = 115200, .server.name = "PS1", .pipe_state = CHICANE_LINK_OPENING};
    parse_arguments(&self, argc, argv);
    signal(SIGPIPE, SIG_IGN);
    signal(SIGINT, finish);
    signal(SIGTERM, finish);

    char why[NEWS_BYTES];
    if ((self.line_fd = line_open(self.device, self.baud, why, sizeof why)) < 0 ||
        !(self.pipe = chicane_pipe_open(&self.server, why, sizeof why)))
        stop(EXIT_FAILURE, why);
    relay_hooks hooks = {&self, send_to_server, connect_again, say};
    relay_init(&self.relay, &hooks, self.baud, randombytes_random(), self.server.name,
               self.server.address);
    fprintf(stderr, "chicane-bridge: ready on %s at %u baud, for %s\n", self.device, self.baud,
            self.server.name);
    for (;;) {
        serve_server(&self);
        serve_line(&self);
        wait_for_work(&self);
    }
}
