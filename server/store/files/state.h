/* The state folder: where it is, who holds it, and the server's key. */
#ifndef SERVER_STORE_FILES_STATE_H
#define SERVER_STORE_FILES_STATE_H

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/un.h>

#define STATE_DATABASE "chicane.db"
#define STATE_KEY "server.key"
#define STATE_LOCK "lock"
#define STATE_SOCKET "admin.sock"
#define STATE_SERVICE_FOLDER "/var/lib/chicane"

enum { STATE_KEY_BYTES = 32 };

/* `given` (--state-dir) unless NULL, else $STATE_DIRECTORY, else the installed service's folder if
 * it exists, else chicane under the user's XDG state folder. Creates nothing. */
bool state_find(const char *given, char folder[PATH_MAX], char *why, size_t why_bytes);

/* state_find leaves room for any of the folder's own files. */
void state_path(const char *folder, const char *file, char path[PATH_MAX]);

/* The admin socket's address in a folder that is open, and stays so while the address is used. */
struct sockaddr_un state_socket_address(int folder_fd);

enum { STATE_LOCK_FAILED = -1, STATE_LOCK_HELD = -2 };
/* Makes the folder if need be. Returns a descriptor that holds the lock until it is closed. */
int state_lock(const char *folder, char *why, size_t why_bytes);

/* The seed of the server's keys (identity.h), made on first use if `create`. */
bool state_key(const char *folder, bool create, uint8_t secret[STATE_KEY_BYTES], char *why,
               size_t why_bytes);

bool state_make(const char *folder, char *why, size_t why_bytes);

/* Gives a file that root made to the folder's owner, so that the service can use it. */
void state_hand_over(const char *folder, const char *file);

/* Hands over what it makes, and fails with errno. */
int state_create(const char *folder, const char *file, int flags, unsigned permissions);
bool state_sync(const char *path);

#endif
