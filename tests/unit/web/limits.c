/* The HTTP server's limits, made small, over loopback. */
#include <netinet/in.h>
#include <poll.h>
#include <stdlib.h>
#include <unistd.h>

#include "server/web/serve.h"
#include "tests/unit/web/asking.h"

enum { PATIENCE_MS = 20000, NEVER_MS = 600000, SMALL_BUFFER_BYTES = 4096 };

#define GET(path) "GET " path " HTTP/1.1\r\nHost: x\r\n\r\n"

static struct sockaddr_in address;

static web_server *serve(serve_limits limits)
{
    address = (struct sockaddr_in){AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    int fd = socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK, 0);
    setsockopt(fd, SOL_SOCKET, SO_SNDBUF, &(int){SMALL_BUFFER_BYTES}, sizeof(int));
    ck_assert(bind(fd, (struct sockaddr *)&address, sizeof address) == 0 && listen(fd, 16) == 0);
    getsockname(fd, (struct sockaddr *)&address, &(socklen_t){sizeof address});
    web_server *web = serve_start(paddock_open()->site, NULL, NULL, fd, limits);
    ck_assert_ptr_nonnull(web);
    return web;
}

static int call(const char *request)
{
    int fd = socket(AF_INET, SOCK_STREAM, 0);
    setsockopt(fd, SOL_SOCKET, SO_RCVBUF, &(int){SMALL_BUFFER_BYTES}, sizeof(int));
    ck_assert_int_eq(connect(fd, (struct sockaddr *)&address, sizeof address), 0);
    send(fd, request, strlen(request), MSG_NOSIGNAL);
    return fd;
}

static bool stirs_within(int fd, int wait_ms)
{
    return poll(&(struct pollfd){fd, POLLIN, 0}, 1, wait_ms) == 1;
}

/* 0 if it was closed without an answer. */
static long status_on(int fd)
{
    char line[16] = "";
    ck_assert(stirs_within(fd, PATIENCE_MS));
    return recv(fd, line, sizeof line - 1, 0) > 0 ? strtol(line + strlen("HTTP/1.1"), NULL, 10) : 0;
}

START_TEST(a_dripped_request_is_cut_off)
{
    web_server *web = serve((serve_limits){4, 0, 200, NEVER_MS, 0});
    int fd = call("GET / HTTP/1.1\r\nX: ");
    for (int drips = 0; !stirs_within(fd, 20); drips++) {
        ck_assert_int_lt(drips, PATIENCE_MS / 20);
        send(fd, "x", 1, MSG_NOSIGNAL);
    }
    ck_assert_int_eq(status_on(fd), 0);
    serve_stop(web);
}
END_TEST

START_TEST(past_the_limit_a_visitor_waits_for_a_place)
{
    web_server *web = serve((serve_limits){2, 0, NEVER_MS, NEVER_MS, 0});
    int first = call(GET("/metrics")), second = call(GET("/metrics")),
        third = call(GET("/metrics"));
    ck_assert(status_on(first) == 200 && status_on(second) == 200);
    ck_assert(!stirs_within(third, 100));
    close(first);
    ck_assert_int_eq(status_on(third), 200);
    serve_stop(web);
}
END_TEST

START_TEST(one_address_cannot_take_every_place)
{
    web_server *web = serve((serve_limits){4, 1, NEVER_MS, NEVER_MS, 0});
    ck_assert_int_eq(status_on(call(GET("/metrics"))), 200);
    ck_assert_int_eq(status_on(call(GET("/metrics"))), 0);
    serve_stop(web);
}
END_TEST

START_TEST(a_download_that_is_not_taken_holds_up_others_only_until_its_deadline)
{
    char request[128];
    snprintf(request, sizeof request, GET("/files/lap-%lld.csv"),
             number_from("select lap_id from leaderboard where driver = 'red'"));
    web_server *web = serve((serve_limits){4, 0, NEVER_MS, NEVER_MS, 50000});
    ck_assert_int_eq(status_on(call(request)), 200);
    ck_assert_int_eq(status_on(call(request)), 503);
    ck_assert_int_eq(status_on(call(GET("/"))), 200);
    serve_stop(web);

    web = serve((serve_limits){1, 0, NEVER_MS, 200, 50000});
    ck_assert_int_eq(status_on(call(request)), 200);
    ck_assert_int_eq(status_on(call(request)), 200);
    serve_stop(web);
}
END_TEST

START_TEST(a_request_is_small_and_only_reads)
{
    static char large[40000];
    snprintf(large, sizeof large, "GET / HTTP/1.1\r\nX: %0*d\r\n\r\n", 39000, 0);
    web_server *web = serve((serve_limits){8, 0, NEVER_MS, NEVER_MS, 0});
    ck_assert_int_eq(status_on(call(large)), 431);
    ck_assert_int_eq(status_on(call("POST / HTTP/1.1\r\nContent-Length: 9999999\r\n\r\n")), 405);
    ck_assert_int_eq(status_on(call("GET / HTTP/1.1\r\nContent-Length: 9999999\r\n\r\nx")), 0);
    ck_assert_int_eq(status_on(call(GET("/api/laps?driver=red%00x"))), 400);
    serve_stop(web);
}
END_TEST

SUITE(limits, a_dripped_request_is_cut_off, past_the_limit_a_visitor_waits_for_a_place,
      one_address_cannot_take_every_place,
      a_download_that_is_not_taken_holds_up_others_only_until_its_deadline,
      a_request_is_small_and_only_reads)
