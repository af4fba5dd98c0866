#include "common/wire/wire.h"

const char *wire_closing_text(Chicane__Closing closing)
{
    switch (closing) {
    case CHICANE__CLOSING__CLOSING_LEFT:
        return "the client left";
    case CHICANE__CLOSING__CLOSING_TIMEOUT:
        return "the connection timed out";
    case CHICANE__CLOSING__CLOSING_SHUTDOWN:
        return "the server is shutting down";
    case CHICANE__CLOSING__CLOSING_FULL:
        return "the server is full";
    case CHICANE__CLOSING__CLOSING_BUSY:
        return "the server is too busy for another car";
    case CHICANE__CLOSING__CLOSING_ADDRESS_FULL:
        return "too many clients from this address";
    case CHICANE__CLOSING__CLOSING_VERSION:
        return "client and server have different protocol versions";
    case CHICANE__CLOSING__CLOSING_KEY_CHANGED:
        return "the server's key has changed";
    case CHICANE__CLOSING__CLOSING_REFUSED:
        return "the server turned the client away";
    case CHICANE__CLOSING__CLOSING_BACKLOG:
        return "the client fell too far behind";
    case CHICANE__CLOSING__CLOSING_PROTOCOL:
        return "the protocol was broken";
    case CHICANE__CLOSING__CLOSING_NO_ANSWER:
        return "the server did not answer";
    default:
        return "the connection was closed";
    }
}

size_t wire_write_closing(Chicane__Closing closing, uint8_t message[WIRE_CLOSING_BYTES])
{
    Chicane__ServerMessage closer = CHICANE__SERVER_MESSAGE__INIT;
    closer.has_closing = true;
    closer.closing = (Chicane__Closing)(closing & 0x7F); /* One byte, whatever a server said. */
    return chicane__server_message__pack(&closer, message);
}
