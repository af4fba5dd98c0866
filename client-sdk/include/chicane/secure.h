/* The handshake and sealing, for a game with sockets of its own. It turns plain messages into
 * datagrams and back, with no socket, clock or heap. Randomness comes from libsodium. */
#ifndef CHICANE_SECURE_H
#define CHICANE_SECURE_H

#include <chicane/reason.h>

#ifdef __cplusplus
extern "C" {
#endif

#define CHICANE_KEY_BYTES 32

/* A driver's secret, or a server's public key. */
typedef struct {
    uint8_t bytes[CHICANE_KEY_BYTES];
} chicane_key;

/* Makes a new driver. Keep the key: it is what owns a name and its laps. */
chicane_status chicane_key_generate(chicane_key *key);
/* 64 hexadecimal digits. Reading ignores case and white space. */
#define CHICANE_KEY_TEXT_BYTES 65
void chicane_key_to_text(const chicane_key *key, char text[CHICANE_KEY_TEXT_BYTES]);
chicane_status chicane_key_from_text(const char *text, chicane_key *key);

typedef struct chicane_secure chicane_secure;

typedef enum { CHICANE_LINK_OPENING, CHICANE_LINK_OPEN, CHICANE_LINK_CLOSED } chicane_link_state;

size_t chicane_secure_bytes(void);
/* Starts a handshake. `server_key` is the one that you expect, or NULL on first contact; a server
 * with another closes the link with CHICANE_REASON_SERVER_KEY_CHANGED before it learns yours. */
chicane_status chicane_secure_init(void *memory, size_t memory_bytes, const chicane_key *driver_key,
                                   const chicane_key *server_key, uint32_t now_us,
                                   chicane_secure **secure);
/* Call every frame: returns the size of a datagram to send now, or 0. These are the handshake,
 * which gives up after 10 s, and later the proof of a change of address. */
size_t chicane_secure_next_datagram(chicane_secure *secure, uint32_t now_us,
                                    uint8_t datagram[CHICANE_DATAGRAM_BYTES]);
/* Takes any datagram from the server, and returns the size of the plain message in it. Handshake,
 * forged and repeated datagrams give 0. */
size_t chicane_secure_receive(chicane_secure *secure, const uint8_t *datagram,
                              size_t datagram_bytes, uint32_t now_us,
                              uint8_t message[CHICANE_MESSAGE_BYTES]);
/* Returns the datagram's size, or 0 unless the link is open and the message fits. */
size_t chicane_secure_seal(chicane_secure *secure, const uint8_t *message, size_t message_bytes,
                           uint8_t datagram[CHICANE_DATAGRAM_BYTES]);

chicane_link_state chicane_secure_state(const chicane_secure *secure);
chicane_reason chicane_secure_reason(const chicane_secure *secure);
/* The key that the server proved, for you to pin; false before it has. */
bool chicane_secure_server_key(const chicane_secure *secure, chicane_key *key);

/* Whether an exported lap or race is still as it was signed. It does not say by whom. */
bool chicane_recording_is_intact(const uint8_t *file, size_t file_bytes);

#ifdef __cplusplus
}
#endif

#endif
