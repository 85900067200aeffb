/* What the Lens's two servers share: the loopback socket, the checks on a request, and replies. */
#ifndef STN_LENS_HTTP_H
#define STN_LENS_HTTP_H

#include <microhttpd.h>
#include <stance/trace.h>

typedef struct MHD_Connection lens_client;

typedef struct {
    unsigned flags; /* how the daemon uses threads */
    MHD_AccessHandlerCallback answer;
    void *data;
} lens_service;

/* Port 0 is any free one, and is replaced by it. A request's own pointer is freed with `free`.
 * NULL, with the last error set, when it cannot start. */
struct MHD_Daemon *stn_lens_listen(uint16_t *port, const lens_service *service);

/* Whether it is addressed to loopback, and no other site's page has sent it. */
bool stn_lens_is_local(lens_client *client);
/* "" when it is not there. */
const char *stn_lens_argument(lens_client *client, const char *name);
uint64_t stn_lens_number_argument(lens_client *client, const char *name);

/* Takes over the response, which may be NULL. */
enum MHD_Result stn_lens_reply(lens_client *client, unsigned status, const char *type,
                               struct MHD_Response *response);
enum MHD_Result stn_lens_reply_bytes(lens_client *client, unsigned status, const char *type,
                                     const void *bytes, size_t size);
enum MHD_Result stn_lens_reply_text(lens_client *client, unsigned status, const char *text);
/* `elements` go into the page's body. */
enum MHD_Result stn_lens_reply_page(lens_client *client, const char *title, const char *elements);
/* For the record at the start of `bytes`, with the changes that the request has seen. */
enum MHD_Result stn_lens_reply_drawing(lens_client *client, const void *bytes, size_t size);

#endif
