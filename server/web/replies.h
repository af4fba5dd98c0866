/* Hands responses to libmicrohttpd. */
#ifndef SERVER_WEB_REPLIES_H
#define SERVER_WEB_REPLIES_H

#include <microhttpd.h>

#include "server/web/site.h"

/* Takes over `reply`. */
enum MHD_Result reply_queue(struct MHD_Connection *connection, unsigned status,
                            struct MHD_Response *reply);
/* `text` must be a constant. */
enum MHD_Result reply_refusal(struct MHD_Connection *connection, unsigned status, const char *text);
/* Tells a browser what another site's script may ask of the public API. */
enum MHD_Result reply_preflight(struct MHD_Connection *connection);
/* Takes the response's body or file. With `is_last`, the connection then closes. */
enum MHD_Result reply_response(struct MHD_Connection *connection, site_response *response,
                               bool is_last);

#endif
