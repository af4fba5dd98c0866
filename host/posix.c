/* The network, clock and terminal of Linux. */
#include "host/program.h"
#include "host/sockets.h"

#include <errno.h>
#include <ifaddrs.h>
#include <limits.h>
#include <net/if.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

#define SPARE_FILES 32

uint32_t host_now_us(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint32_t)now.tv_sec * 1000000U + (uint32_t)(now.tv_nsec / 1000);
}

void host_sleep_us(uint32_t wait_us)
{
    nanosleep(&(struct timespec){wait_us / 1000000, (long)(wait_us % 1000000) * 1000}, NULL);
}

int system_socket_open(int family)
{
    return socket(family, SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
}

void host_socket_close(host_socket *sock)
{
    if (sock->fd >= 0)
        close(sock->fd);
    sock->fd = -1;
}

int system_socket_error(void)
{
    return errno;
}

const char *system_lookup_error_text(int error)
{
    return error == EAI_SYSTEM ? strerror(errno) : gai_strerror(error);
}

bool host_wait(const host_socket *sock, uint32_t wait_ms)
{
    struct pollfd readable = {.fd = sock->fd, .events = POLLIN};
    return poll(&readable, 1, wait_ms < INT_MAX ? (int)wait_ms : INT_MAX) > 0;
}

unsigned system_interfaces(socket_interface *found, unsigned most)
{
    struct ifaddrs *all;
    unsigned count = 0;
    if (getifaddrs(&all) != 0)
        return 0;
    for (const struct ifaddrs *one = all; one && count < most; one = one->ifa_next) {
        if (!one->ifa_addr || !(one->ifa_flags & IFF_UP) || !(one->ifa_flags & IFF_BROADCAST))
            continue;
        if (one->ifa_addr->sa_family == AF_INET) {
            struct sockaddr_in mask;
            memcpy(&mask, one->ifa_netmask, sizeof mask);
            found[count].v4_mask = mask.sin_addr.s_addr;
            memcpy(&found[count++].own, one->ifa_addr, sizeof(struct sockaddr_in));
        } else if (one->ifa_addr->sa_family == AF_INET6) {
            memcpy(&found[count++].own, one->ifa_addr, sizeof(struct sockaddr_in6));
        }
    }
    freeifaddrs(all);
    return count;
}

bool host_allow_sockets(unsigned count, char *why, size_t why_bytes)
{
    struct rlimit limit;
    rlim_t needed = (rlim_t)count + SPARE_FILES;
    if (getrlimit(RLIMIT_NOFILE, &limit) != 0 || limit.rlim_cur >= needed)
        return true;
    snprintf(why, why_bytes, "%u cars need %lu open files, and the limit is %lu (see ulimit -Hn)",
             count, (unsigned long)needed, (unsigned long)limit.rlim_max);
    limit.rlim_cur = needed;
    return setrlimit(RLIMIT_NOFILE, &limit) == 0;
}

bool host_terminal_open(void)
{
    return isatty(STDOUT_FILENO);
}

unsigned host_terminal_rows(void)
{
    struct winsize window = {0};
    ioctl(STDOUT_FILENO, TIOCGWINSZ, &window);
    return window.ws_row;
}
