/* The network, clock and console of Windows. */
#include "host/program.h"
#include "host/sockets.h"

#include <errno.h>
#include <iphlpapi.h>
#include <mmsystem.h>
#include <mswsock.h>
#include <stdlib.h>
#include <string.h>

#define ADAPTER_LIST_BYTES ((ULONG)256 << 10)

uint32_t host_now_us(void)
{
    LARGE_INTEGER now, per_s;
    QueryPerformanceCounter(&now);
    QueryPerformanceFrequency(&per_s);
    return (uint32_t)(now.QuadPart / per_s.QuadPart * 1000000 +
                      now.QuadPart % per_s.QuadPart * 1000000 / per_s.QuadPart);
}

/* Unless asked, Windows wakes a sleeper only every 15.6 ms, which is most of a tick. */
void host_sleep_us(uint32_t wait_us)
{
    timeBeginPeriod(1);
    Sleep((wait_us + 999) / 1000);
    timeEndPeriod(1);
}

bool host_wait(const host_socket *sock, uint32_t wait_ms)
{
    fd_set readable = {.fd_count = 1, .fd_array = {(SOCKET)sock->fd}};
    struct timeval wait = {(long)(wait_ms / 1000), (long)(wait_ms % 1000) * 1000};
    timeBeginPeriod(1);
    bool ready = select(0, &readable, NULL, NULL, &wait) > 0;
    timeEndPeriod(1);
    return ready;
}

/* Winsock counts its starts, so each socket starts it and each close ends it. A handle has only
 * 32 significant bits. */
int system_socket_open(int family)
{
    WSADATA library;
    int error = WSAStartup(MAKEWORD(2, 2), &library);
    if (error) {
        WSASetLastError(error);
        return -1;
    }
    SOCKET made = WSASocketW(family, SOCK_DGRAM, 0, NULL, 0,
                             WSA_FLAG_OVERLAPPED | WSA_FLAG_NO_HANDLE_INHERIT);
    if (made == INVALID_SOCKET) {
        error = WSAGetLastError();
        WSACleanup();
        WSASetLastError(error);
        return -1;
    }
    u_long never_block = 1;
    ioctlsocket(made, (long)FIONBIO, &never_block);
    /* By default, when one address refuses a datagram, Windows fails the socket's next receive. */
    BOOL report_refusals = FALSE;
    DWORD returned;
    WSAIoctl(made, SIO_UDP_CONNRESET, &report_refusals, sizeof report_refusals, NULL, 0, &returned,
             NULL, NULL);
    return (int)made;
}

void host_socket_close(host_socket *sock)
{
    if (sock->fd >= 0) {
        closesocket((SOCKET)sock->fd);
        WSACleanup();
    }
    sock->fd = -1;
}

int system_socket_error(void)
{
    int error = WSAGetLastError();
    if (error == WSAEAFNOSUPPORT)
        return EAFNOSUPPORT;
    return error == WSAEMSGSIZE ? EMSGSIZE : -error;
}

const char *system_lookup_error_text(int error)
{
    return host_error_text(-error);
}

static socket_interface interface_of(const IP_ADAPTER_UNICAST_ADDRESS *address)
{
    socket_interface lan = {0};
    memcpy(&lan.own, address->Address.lpSockaddr, (size_t)address->Address.iSockaddrLength);
    if (address->OnLinkPrefixLength <= 32)
        lan.v4_mask = htonl((uint32_t)(UINT64_MAX << (32 - address->OnLinkPrefixLength)));
    return lan;
}

unsigned system_interfaces(socket_interface *found, unsigned most)
{
    const ULONG skipped =
        GAA_FLAG_SKIP_ANYCAST | GAA_FLAG_SKIP_MULTICAST | GAA_FLAG_SKIP_DNS_SERVER;
    ULONG bytes = ADAPTER_LIST_BYTES;
    IP_ADAPTER_ADDRESSES *all = malloc(bytes);
    bool listed = all && GetAdaptersAddresses(AF_UNSPEC, skipped, NULL, all, &bytes) == NO_ERROR;
    unsigned count = 0;
    for (const IP_ADAPTER_ADDRESSES *one = listed ? all : NULL; one; one = one->Next) {
        if (one->OperStatus != IfOperStatusUp || one->IfType == IF_TYPE_SOFTWARE_LOOPBACK)
            continue;
        for (const IP_ADAPTER_UNICAST_ADDRESS *address = one->FirstUnicastAddress;
             address && count < most; address = address->Next)
            found[count++] = interface_of(address);
    }
    free(all);
    return count;
}

bool host_allow_sockets(unsigned count, char *why, size_t why_bytes)
{
    (void)count, (void)why, (void)why_bytes;
    return true;
}

bool host_terminal_open(void)
{
    HANDLE console = GetStdHandle(STD_OUTPUT_HANDLE);
    DWORD mode;
    return GetConsoleMode(console, &mode) && SetConsoleOutputCP(CP_UTF8) &&
           SetConsoleMode(console, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

unsigned host_terminal_rows(void)
{
    CONSOLE_SCREEN_BUFFER_INFO screen;
    if (!GetConsoleScreenBufferInfo(GetStdHandle(STD_OUTPUT_HANDLE), &screen))
        return 0;
    return (unsigned)(screen.srWindow.Bottom - screen.srWindow.Top + 1);
}
