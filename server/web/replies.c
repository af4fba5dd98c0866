#include "server/web/replies.h"

#include <stdlib.h>
#include <string.h>

enum MHD_Result reply_queue(struct MHD_Connection *connection, unsigned status,
                            struct MHD_Response *reply)
{
    MHD_add_response_header(reply, "X-Content-Type-Options", "nosniff");
    enum MHD_Result queued = MHD_queue_response(connection, status, reply);
    MHD_destroy_response(reply);
    return queued;
}

enum MHD_Result reply_refusal(struct MHD_Connection *connection, unsigned status, const char *text)
{
    struct MHD_Response *reply =
        MHD_create_response_from_buffer(strlen(text), (void *)text, MHD_RESPMEM_PERSISTENT);
    if (!reply)
        return MHD_NO;
    MHD_add_response_header(reply, "Content-Type", "text/plain");
    MHD_add_response_header(reply, "Allow", "GET, HEAD");
    if (status == MHD_HTTP_UPGRADE_REQUIRED)
        MHD_add_response_header(reply, "Sec-WebSocket-Version", "13");
    return reply_queue(connection, status, reply);
}

static void allow_other_origins(struct MHD_Response *reply)
{
    MHD_add_response_header(reply, "Access-Control-Allow-Origin", "*");
    MHD_add_response_header(reply, "Access-Control-Expose-Headers", "Link");
}

enum MHD_Result reply_preflight(struct MHD_Connection *connection)
{
    struct MHD_Response *reply = MHD_create_response_from_buffer(0, NULL, MHD_RESPMEM_PERSISTENT);
    if (!reply)
        return MHD_NO;
    allow_other_origins(reply);
    MHD_add_response_header(reply, "Access-Control-Allow-Methods", "GET, HEAD");
    MHD_add_response_header(reply, "Access-Control-Allow-Headers", "*, Last-Event-ID");
    MHD_add_response_header(reply, "Access-Control-Max-Age", "7200");
    return reply_queue(connection, MHD_HTTP_NO_CONTENT, reply);
}

static void add_wrapped(struct MHD_Response *reply, const char *header, const char *before,
                        const char *text, const char *after)
{
    char *value;
    if (asprintf(&value, "%s%s%s", before, text, after) < 0)
        return;
    MHD_add_response_header(reply, header, value);
    free(value);
}

static struct MHD_Response *take_body(site_response *response)
{
    struct MHD_Response *reply = MHD_create_response_from_buffer_with_free_callback(
        response->body_bytes, response->body, free);
    if (reply)
        response->body = NULL;
    return reply;
}

static struct MHD_Response *take_file(site_response *response)
{
    struct MHD_Response *reply =
        MHD_create_response_from_fd64(response->file.bytes, response->file.fd);
    if (!reply)
        return NULL;
    response->file.is_open = false;
    MHD_add_response_header(reply, "ETag", response->file.etag);
    MHD_add_response_header(reply, "Vary", "Accept-Encoding");
    if (response->file.is_gzip)
        MHD_add_response_header(reply, "Content-Encoding", "gzip");
    return reply;
}

enum MHD_Result reply_response(struct MHD_Connection *connection, site_response *response,
                               bool is_last)
{
    struct MHD_Response *reply = response->file.is_open ? take_file(response) : take_body(response);
    if (!reply)
        return MHD_NO;
    MHD_add_response_header(reply, "Content-Type", response->type);
    MHD_add_response_header(reply, "Content-Security-Policy", response->security_policy);
    MHD_add_response_header(reply, "Cache-Control",
                            response->is_secret       ? "no-store"
                            : response->never_changes ? "max-age=31536000, immutable"
                                                      : "no-cache");
    if (response->is_secret)
        MHD_add_response_header(reply, "Referrer-Policy", "same-origin");
    if (response->cookie[0])
        MHD_add_response_header(reply, "Set-Cookie", response->cookie);
    if (response->allows_other_origins)
        allow_other_origins(reply);
    if (response->file_name[0])
        add_wrapped(reply, "Content-Disposition", "attachment; filename=\"", response->file_name,
                    "\"");
    if (response->next)
        add_wrapped(reply, "Link", "<", response->next, ">; rel=\"next\"");
    if (response->location)
        MHD_add_response_header(reply, "Location", response->location);
    if (is_last)
        MHD_add_response_header(reply, "Connection", "close");
    return reply_queue(connection, response->status, reply);
}
