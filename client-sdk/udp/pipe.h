#ifndef CLIENT_SDK_UDP_PIPE_H
#define CLIENT_SDK_UDP_PIPE_H

#include "host/network.h"

#include <chicane/pipe.h>

const host_socket *pipe_socket(const chicane_pipe *pipe);

#endif
