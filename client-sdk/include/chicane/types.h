/* Units, limits and the plain values that every other header uses.
 *
 * Axes:   x east, y up, z north, with the course centred on the origin.
 * Length: metres in Q16 (65536 is a metre), in names ending _m_q16. Speeds are _m_s_q16.
 * Angle:  65536 a turn. Yaw 0 faces +z and 16384 faces +x, so positive turns right.
 * Time:   `now_us` is any steady clock of yours in microseconds, and may wrap. The race itself
 *         advances in ticks, 60 a second. A lap time of 0 ms means "none".
 * Memory: whatever you pass to an init function stays yours. It must be 8-byte aligned, and must
 *         stay in place for as long as the object is used. There is nothing to destroy.
 * Text:   UTF-8, terminated, free of control characters. */
#ifndef CHICANE_TYPES_H
#define CHICANE_TYPES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define CHICANE_TICKS_PER_S 60
#define CHICANE_METRE 65536
#define CHICANE_MAX_CARS 32
#define CHICANE_MAX_COURSE_M 30000
#define CHICANE_SECTORS 3
#define CHICANE_MAX_WING 40
#define CHICANE_DEFAULT_WING 20
/* Sizes of text buffers, with the terminator. */
#define CHICANE_NAME_BYTES 33
#define CHICANE_TITLE_BYTES 65
#define CHICANE_CHAT_BYTES 161
#define CHICANE_TEXT_BYTES 257
/* The largest plain message, and the largest datagram that carries one. */
#define CHICANE_MESSAGE_BYTES 1200
#define CHICANE_DATAGRAM_BYTES 1200

typedef enum {
    CHICANE_OK = 0,
    CHICANE_ERR_MEMORY = -1,    /* Too little memory, or not aligned. */
    CHICANE_ERR_ARGUMENT = -2,  /* A value is out of range, or a text too long. */
    CHICANE_ERR_MALFORMED = -3, /* The bytes are not what they should be. */
    CHICANE_ERR_STATE = -4,     /* Not possible now, such as chat before joining. */
    CHICANE_ERR_BUSY = -5,      /* Too many requests wait to be sent: try again shortly. */
    CHICANE_ERR_VERSION = -6,   /* Made with another version of the driving model. */
    CHICANE_ERR_SYSTEM = -7     /* A socket or file failed; `why` names the cause. */
} chicane_status;

const char *chicane_status_text(chicane_status status);

typedef struct {
    int32_t x, y, z;
} chicane_vec3;

#define CHICANE_FULL_LOCK 511
#define CHICANE_FULL_PEDAL 255
#define CHICANE_REVERSE (-1)
#define CHICANE_NEUTRAL 0
#define CHICANE_TOP_GEAR 5

/* Positions, not presses: the same controls can be applied for any number of ticks. */
typedef struct {
    int16_t steer; /* -511 (left) to 511. The wheels' angle follows its square. */
    uint8_t throttle, brake;
    int8_t gear;  /* The gear wanted, CHICANE_REVERSE to CHICANE_TOP_GEAR. */
    bool clutch;  /* Held down: the engine runs free. */
    bool starter; /* Held: cranks a stalled engine. */
    bool reset;   /* Held: asks to be put back on the road. */
} chicane_controls;

/* Writes a time as "1:23.456". */
#define CHICANE_TIME_BYTES 16
void chicane_format_time(uint32_t time_ms, char text[CHICANE_TIME_BYTES]);

#ifdef __cplusplus
}
#endif

#endif
