#include "server/store/files/state.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include "host/key_file.h"

enum { FILE_NAME_ROOM = 64 };

static const char *absolute_setting(const char *name)
{
    const char *value = getenv(name);
    return value && value[0] == '/' ? value : NULL;
}

bool state_find(const char *given, char folder[PATH_MAX], char *why, size_t why_bytes)
{
    const char *service = absolute_setting("STATE_DIRECTORY");
    const char *xdg = absolute_setting("XDG_STATE_HOME"), *home = absolute_setting("HOME");
    int length;
    if (given)
        length = snprintf(folder, PATH_MAX, "%s", given);
    else if (service)
        length = snprintf(folder, PATH_MAX, "%.*s", (int)strcspn(service, ":"), service);
    else if (access(STATE_SERVICE_FOLDER, F_OK) == 0)
        length = snprintf(folder, PATH_MAX, STATE_SERVICE_FOLDER);
    else if (xdg)
        length = snprintf(folder, PATH_MAX, "%s/chicane", xdg);
    else if (home)
        length = snprintf(folder, PATH_MAX, "%s/.local/state/chicane", home);
    else {
        snprintf(why, why_bytes, "HOME is not set, so give a state folder with --state-dir");
        return false;
    }
    if (length > 0 && length < PATH_MAX - FILE_NAME_ROOM)
        return true;
    snprintf(why, why_bytes, "the state folder's name is %s", length ? "too long" : "empty");
    return false;
}

void state_path(const char *folder, const char *file, char path[PATH_MAX])
{
    snprintf(path, PATH_MAX, "%s/%s", folder, file);
}

bool state_make(const char *folder, char *why, size_t why_bytes)
{
    char path[PATH_MAX];
    state_path(folder, "", path);
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (access(path, F_OK) != 0 && mkdir(path, 0755) != 0 && errno != EEXIST) {
            snprintf(why, why_bytes, "cannot make the state folder %s: %s", folder,
                     strerror(errno));
            return false;
        }
        *slash = '/';
    }
    return true;
}

void state_hand_over(const char *folder, const char *file)
{
    char path[PATH_MAX];
    state_path(folder, file, path);
    struct stat owner;
    /* Where root may not give files away, it is the folder's only user anyway. */
    if (geteuid() == 0 && stat(folder, &owner) == 0 && owner.st_uid != 0)
        (void)!lchown(path, owner.st_uid, owner.st_gid);
}

int state_create(const char *folder, const char *file, int flags, unsigned permissions)
{
    char path[PATH_MAX];
    state_path(folder, file, path);
    int fd = open(path, flags | O_CREAT | O_EXCL | O_CLOEXEC, permissions);
    if (fd >= 0)
        state_hand_over(folder, file);
    return fd;
}

/* Named through the descriptor, since a socket's path is limited to 107 bytes. */
struct sockaddr_un state_socket_address(int folder_fd)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path, sizeof address.sun_path, "/proc/self/fd/%d/" STATE_SOCKET,
             folder_fd);
    return address;
}

int state_lock(const char *folder, char *why, size_t why_bytes)
{
    if (!state_make(folder, why, why_bytes))
        return STATE_LOCK_FAILED;
    char path[PATH_MAX];
    state_path(folder, STATE_LOCK, path);
    int fd = state_create(folder, STATE_LOCK, O_RDWR, 0600);
    if (fd < 0 && errno == EEXIST)
        fd = open(path, O_RDWR | O_CLOEXEC | O_NOFOLLOW);
    if (fd >= 0 && flock(fd, LOCK_EX | LOCK_NB) == 0)
        return fd;
    bool held = fd >= 0 && errno == EWOULDBLOCK;
    if (held)
        snprintf(why, why_bytes, "the state folder %s is in use by another chicaned", folder);
    else
        snprintf(why, why_bytes, "cannot write in the state folder %s: %s", folder,
                 strerror(errno));
    if (fd >= 0)
        close(fd);
    return held ? STATE_LOCK_HELD : STATE_LOCK_FAILED;
}

bool state_sync(const char *path)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return false;
    bool synced = fsync(fd) == 0;
    close(fd);
    return synced;
}

bool state_key(const char *folder, bool create, uint8_t secret[STATE_KEY_BYTES], char *why,
               size_t why_bytes)
{
    char path[PATH_MAX];
    state_path(folder, STATE_KEY, path);
    if (!create)
        return key_file_load(path, secret, why, why_bytes);
    if (!key_file_load_or_create(path, secret, why, why_bytes))
        return false;
    state_hand_over(folder, STATE_KEY);
    return true;
}
