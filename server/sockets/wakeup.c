#include "server/sockets/wakeup.h"

#include <errno.h>
#include <sys/eventfd.h>
#include <unistd.h>

static void on_readable(uv_poll_t *poll, int status, int events)
{
    (void)status, (void)events;
    wakeup *self = poll->data;
    if (eventfd_read(self->fd, &(eventfd_t){0}) == 0)
        self->woken(self->context);
}

int wakeup_start(wakeup *self, uv_loop_t *loop, void (*woken)(void *context), void *context)
{
    int fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    if (fd < 0)
        return -errno;
    int failure = uv_poll_init(loop, &self->poll, fd);
    if (failure) {
        close(fd);
        return failure;
    }
    self->poll.data = self;
    self->fd = fd;
    self->woken = woken;
    self->context = context;
    return uv_poll_start(&self->poll, UV_READABLE, on_readable);
}

void wakeup_send(wakeup *self)
{
    eventfd_write(self->fd, 1);
}

void wakeup_close(wakeup *self)
{
    if (!self->woken)
        return;
    uv_close((uv_handle_t *)&self->poll, NULL);
    close(self->fd);
}

static void close_handle(uv_handle_t *handle, void *unused)
{
    (void)unused;
    if (!uv_is_closing(handle))
        uv_close(handle, NULL);
}

void loop_close(uv_loop_t *loop)
{
    uv_walk(loop, close_handle, NULL);
    uv_run(loop, UV_RUN_DEFAULT);
    uv_loop_close(loop);
}
