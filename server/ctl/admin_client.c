#include "server/ctl/admin_client.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <sys/un.h>
#include <unistd.h>

#include "server/ctl/ctl.h"

/* A reload may have tracks to fit. */
enum { REPLY_TIMEOUT_S = 60 };

int admin_connect(const char *folder)
{
    int folder_fd = open(folder, O_PATH | O_DIRECTORY | O_CLOEXEC);
    int connection = folder_fd < 0 ? -1 : socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    struct sockaddr_un address = state_socket_address(folder_fd);
    struct timeval timeout = {REPLY_TIMEOUT_S, 0};
    bool connected = connection >= 0 &&
                     !setsockopt(connection, SOL_SOCKET, SO_RCVTIMEO, &timeout, sizeof timeout) &&
                     !setsockopt(connection, SOL_SOCKET, SO_SNDTIMEO, &timeout, sizeof timeout) &&
                     !connect(connection, (struct sockaddr *)&address, sizeof address);
    int cause = errno;
    if (folder_fd >= 0)
        close(folder_fd);
    if (connected)
        return connection;
    if (connection >= 0)
        close(connection);
    if (cause == ENOENT || cause == ECONNREFUSED)
        return ADMIN_NO_DAEMON;
    ctl_fail("cannot reach the server at %s/" STATE_SOCKET ": %s%s", folder, strerror(cause),
             cause == EACCES ? " (it is for root, the server's user and its admins)" : "");
    return ADMIN_FAILED;
}

static char *request_line(int word_count, const char *const *words)
{
    json_t *request = json_array();
    bool whole = true;
    for (int i = 0; i < word_count; i++)
        whole &= json_array_append_new(request, json_string(words[i])) == 0;
    char *line = whole ? json_dumps(request, JSON_COMPACT) : NULL;
    json_decref(request);
    return line;
}

json_t *admin_exchange(int connection, int word_count, const char *const *words)
{
    char *request = request_line(word_count, words);
    FILE *stream = request ? fdopen(connection, "r") : NULL;
    if (!stream) {
        ctl_fail("%s", request ? strerror(errno) : "the command is not UTF-8 text");
        free(request);
        close(connection);
        return NULL;
    }
    size_t length = strlen(request);
    request[length++] = '\n';
    /* If the server has hung up, what it said first is still there to read. */
    send(connection, request, length, MSG_NOSIGNAL);
    free(request);
    errno = 0;
    json_t *reply = json_loadf(stream, JSON_DISABLE_EOF_CHECK, NULL);
    if (!reply && errno == EAGAIN)
        ctl_fail("the server did not answer within %d s", REPLY_TIMEOUT_S);
    else if (!reply)
        ctl_fail("the server hung up without an answer");
    fclose(stream);
    return reply;
}
