#include "lens/routes.h"

#include <stdlib.h>
#include <string.h>

static const stance_allocator heap;

typedef struct {
    size_t size;
    char text[STANCE_MAX_DEBUG_COMMAND + 1];
} request_body;

/* What follows "/TOKEN", or NULL. How long it takes says nothing of how much was right. */
static const char *path_after_token(const lens_site *site, const char *url) {
    if (strlen(url) <= LENS_TOKEN_LENGTH)
        return NULL;
    int difference = url[0] ^ '/';
    for (size_t i = 0; i < LENS_TOKEN_LENGTH; i++)
        difference |= url[i + 1] ^ site->token[i];
    return difference ? NULL : url + 1 + LENS_TOKEN_LENGTH;
}

static enum MHD_Result reply_too_large(lens_client *client) {
    return stn_lens_reply_text(client, MHD_HTTP_CONTENT_TOO_LARGE, "the command is too long");
}

static enum MHD_Result reply_command(lens_site *site, lens_client *client,
                                     const request_body *body) {
    if (body->size > STANCE_MAX_DEBUG_COMMAND)
        return reply_too_large(client);
    if (strlen(body->text) != body->size)
        return stn_lens_reply_text(client, MHD_HTTP_BAD_REQUEST, "a command is text");
    lens_command command = {.text = body->text, .reply.allocator = &heap};
    lens_delivery delivery = stn_exchange_deliver(&site->exchange, &command);
    if (delivery == LENS_TOO_FAST)
        return stn_lens_reply_text(client, MHD_HTTP_TOO_MANY_REQUESTS,
                                   "commands are coming too fast");
    if (delivery == LENS_NOT_TAKEN)
        return stn_lens_reply_text(client, MHD_HTTP_SERVICE_UNAVAILABLE,
                                   "the game is not ticking, so it did not take the command");
    stn_write_bytes(&command.reply, "", 1);
    enum MHD_Result result = MHD_NO;
    if (!command.reply.failed)
        result = stn_lens_reply_text(client, command.ok ? MHD_HTTP_OK : MHD_HTTP_CONFLICT,
                                     (const char *)command.reply.bytes);
    stn_writer_release(&command.reply);
    return result;
}

static enum MHD_Result reply_from_trace(lens_site *site, lens_client *client, bool is_drawing) {
    lens_position position = {stn_lens_number_argument(client, "edition"),
                              stn_lens_number_argument(client, "offset"),
                              stn_lens_number_argument(client, "status")};
    stn_writer copy = {.allocator = &heap};
    (is_drawing ? stn_exchange_copy_record : stn_exchange_feed)(&site->exchange, position, &copy);
    enum MHD_Result result = MHD_NO;
    if (!copy.failed && is_drawing)
        result = stn_lens_reply_drawing(client, copy.bytes, copy.size);
    else if (!copy.failed)
        result = stn_lens_reply_bytes(client, MHD_HTTP_OK, "application/octet-stream", copy.bytes,
                                      copy.size);
    stn_writer_release(&copy);
    return result;
}

static enum MHD_Result route(lens_site *site, lens_client *client, const char *path,
                             const char *method, const request_body *body) {
    if (strcmp(method, MHD_HTTP_METHOD_POST) == 0 && strcmp(path, "/command") == 0)
        return reply_command(site, client, body);
    if (strcmp(method, MHD_HTTP_METHOD_GET) != 0 && strcmp(method, MHD_HTTP_METHOD_HEAD) != 0)
        return stn_lens_reply_text(client, MHD_HTTP_METHOD_NOT_ALLOWED, "only a command is posted");
    if (strcmp(path, "/") == 0)
        return stn_lens_reply_page(client, site->title, "<template id=\"in-game\"></template>\n");
    if (strcmp(path, "/feed") == 0 || strcmp(path, "/drawing") == 0)
        return reply_from_trace(site, client, strcmp(path, "/drawing") == 0);
    return stn_lens_reply_text(client, MHD_HTTP_NOT_FOUND,
                               "there is nothing here; the page's address ends with a slash");
}

/* It is called with the headers, then with each piece of the body, and then with none. */
static enum MHD_Result answer(void *data, lens_client *client, const char *url, const char *method,
                              const char *version, const char *upload, size_t *upload_size,
                              void **request) {
    (void)version;
    lens_site *site = data;
    const char *path = path_after_token(site, url);
    if (!stn_lens_is_local(client))
        return stn_lens_reply_text(client, MHD_HTTP_FORBIDDEN,
                                   "the Lens answers only its own page, as localhost");
    if (!path)
        return stn_lens_reply_text(client, MHD_HTTP_FORBIDDEN,
                                   "open the whole address that the game printed");
    request_body *body = *request;
    if (!body) {
        const char *length = MHD_lookup_connection_value(client, MHD_HEADER_KIND, "Content-Length");
        if (length && strtoull(length, NULL, 10) > STANCE_MAX_DEBUG_COMMAND)
            return reply_too_large(client);
        *request = calloc(1, sizeof *body);
        return *request ? MHD_YES : MHD_NO;
    }
    if (*upload_size == 0)
        return route(site, client, path, method, body);
    if (body->size + *upload_size <= STANCE_MAX_DEBUG_COMMAND)
        memcpy(body->text + body->size, upload, *upload_size);
    body->size += *upload_size;
    *upload_size = 0;
    /* A body in chunks gives no length ahead, and one that goes on and on is cut off. */
    return body->size <= (size_t)64 * STANCE_MAX_DEBUG_COMMAND ? MHD_YES : MHD_NO;
}

lens_service stn_lens_service(lens_site *site) {
    return (lens_service){
        MHD_USE_AUTO_INTERNAL_THREAD | MHD_USE_THREAD_PER_CONNECTION | MHD_USE_ITC, answer, site};
}
