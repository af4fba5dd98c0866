#include "client-sdk/bridge/line.h"
#include "host/host_and_port.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/serial.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <termios.h>
#include <unistd.h>

#define TCP_PREFIX "tcp:"
/* An adapter that loses power sends no reset, so its silence has to be noticed. */
#define TCP_GIVE_UP_MS 5000

static bool make_raw(int fd, uint32_t baud)
{
    struct termios settings;
    if (tcgetattr(fd, &settings) != 0)
        return false;
    cfmakeraw(&settings);
    settings.c_cflag = (settings.c_cflag & ~(tcflag_t)(CSTOPB | CRTSCTS)) | CLOCAL | CREAD;
    settings.c_iflag &= ~(tcflag_t)IXOFF;
    /* glibc's cfsetspeed takes a plain number as well as a B constant. */
    return cfsetspeed(&settings, baud) == 0 && tcsetattr(fd, TCSANOW, &settings) == 0 &&
           tcflush(fd, TCIOFLUSH) == 0;
}

/* FTDI adapters otherwise hold bytes back for 16 ms. Other drivers may refuse, which is harmless.
 */
static void ask_for_low_latency(int fd)
{
    struct serial_struct serial;
    if (ioctl(fd, TIOCGSERIAL, &serial) == 0) {
        serial.flags |= (int)ASYNC_LOW_LATENCY;
        ioctl(fd, TIOCSSERIAL, &serial);
    }
}

static int open_terminal(const char *path, uint32_t baud, char *why, size_t why_bytes)
{
    int fd = open(path, O_RDWR | O_NOCTTY | O_NONBLOCK | O_CLOEXEC);
    if (fd >= 0 && flock(fd, LOCK_EX | LOCK_NB) == 0 && make_raw(fd, baud)) {
        ask_for_low_latency(fd);
        return fd;
    }
    snprintf(why, why_bytes, "cannot open %s: %s", path,
             errno == ENOTTY        ? "it is not a serial device"
             : errno == EWOULDBLOCK ? "another program is using it"
             : errno == EACCES ? "permission denied (serial devices belong to the group dialout)"
                               : strerror(errno));
    if (fd >= 0)
        close(fd);
    return -1;
}

static int connect_to(const struct addrinfo *address)
{
    static const struct timeval patience = {.tv_sec = 1};
    static const int on = 1, give_up_ms = TCP_GIVE_UP_MS, idle_s = 1;
    int fd = socket(address->ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (fd < 0)
        return -1;
    setsockopt(fd, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience);
    setsockopt(fd, SOL_SOCKET, SO_KEEPALIVE, &on, sizeof on);
    setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
    setsockopt(fd, IPPROTO_TCP, TCP_KEEPIDLE, &idle_s, sizeof idle_s);
    setsockopt(fd, IPPROTO_TCP, TCP_KEEPINTVL, &idle_s, sizeof idle_s);
    setsockopt(fd, IPPROTO_TCP, TCP_USER_TIMEOUT, &give_up_ms, sizeof give_up_ms);
    if (connect(fd, address->ai_addr, address->ai_addrlen) == 0 &&
        fcntl(fd, F_SETFL, O_NONBLOCK) == 0)
        return fd;
    int cause = errno == EINPROGRESS ? ETIMEDOUT : errno;
    close(fd);
    errno = cause;
    return -1;
}

static int open_adapter(const char *device, char *why, size_t why_bytes)
{
    host_and_port place;
    if (!address_split(device + strlen(TCP_PREFIX), &place) || !place.host[0] || !place.has_port) {
        snprintf(why, why_bytes, "%s is not of the form tcp:HOST:PORT", device);
        return -1;
    }
    char port[8];
    snprintf(port, sizeof port, "%u", place.port);
    struct addrinfo *addresses;
    int error =
        getaddrinfo(place.host, port, &(struct addrinfo){.ai_socktype = SOCK_STREAM}, &addresses);
    if (error != 0) {
        snprintf(why, why_bytes, "cannot find %s: %s", place.host, gai_strerror(error));
        return -1;
    }
    int fd = -1;
    for (const struct addrinfo *address = addresses; address && fd < 0; address = address->ai_next)
        fd = connect_to(address);
    if (fd < 0)
        snprintf(why, why_bytes, "cannot connect to %s: %s", device, strerror(errno));
    freeaddrinfo(addresses);
    return fd;
}

int line_open(const char *device, uint32_t baud, char *why, size_t why_bytes)
{
    if (strncmp(device, TCP_PREFIX, strlen(TCP_PREFIX)) == 0)
        return open_adapter(device, why, why_bytes);
    return open_terminal(device, baud, why, why_bytes);
}
