#include "server/core/room/member.h"

#include "server/core/base/memory.h"

void event_pack(packed_event *packed, const Chicane__Event *event)
{
    packed->byte_count = chicane__event__get_packed_size(event);
    packed->bytes = packed->byte_count <= sizeof packed->small
                        ? packed->small
                        : memory_or_abort(malloc(packed->byte_count));
    chicane__event__pack(event, packed->bytes);
}

void event_release(packed_event *packed)
{
    if (packed->bytes != packed->small)
        free(packed->bytes);
}

Chicane__Chat notice_of(char text[CHAT_BYTES_MAX + 1], const char *format, va_list arguments)
{
    text_format_printable(text, CHAT_BYTES_MAX + 1, format, arguments);
    Chicane__Chat chat = CHICANE__CHAT__INIT;
    chat.text = text;
    return chat;
}

void member_send_packed(const league_shared *shared, const league_member *member,
                        const packed_event *packed)
{
    if (member && member->connection)
        shared->link.send(shared->link.context, member->connection, packed->bytes,
                          packed->byte_count);
}

void member_send(const league_shared *shared, const league_member *member,
                 const Chicane__Event *event)
{
    if (!member)
        return;
    packed_event packed;
    event_pack(&packed, event);
    member_send_packed(shared, member, &packed);
    event_release(&packed);
}

void member_notice(const league_shared *shared, const league_member *member, const char *format,
                   ...)
{
    char text[CHAT_BYTES_MAX + 1];
    va_list arguments;
    va_start(arguments, format);
    Chicane__Chat chat = notice_of(text, format, arguments);
    va_end(arguments);
    member_send(shared, member, EVENT(CHAT, chat, &chat));
}
