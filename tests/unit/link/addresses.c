#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stddef.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#include "server/sockets/address.h"
#include "tests/support/suite.h"

/* For the rest of this test's process, every socket fails as IPv6's do on a kernel without it. */
static void refuse_sockets(void)
{
    struct sock_filter steps[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_socket, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EAFNOSUPPORT),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};
    struct sock_fprog filter = {sizeof steps / sizeof *steps, steps};
    ck_assert_int_eq(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0), 0);
    ck_assert_int_eq(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter), 0);
}

START_TEST(a_port_alone_is_every_ipv4_address_on_a_kernel_without_ipv6)
{
    socket_address address;
    char why[256], text[ADDRESS_TEXT_SIZE];
    refuse_sockets();
    ck_assert_msg(address_parse(":8080", &address, why, sizeof why), "%s", why);
    address_format(&address, text);
    ck_assert_str_eq(text, "0.0.0.0:8080");
}
END_TEST

SUITE(addresses, a_port_alone_is_every_ipv4_address_on_a_kernel_without_ipv6)
