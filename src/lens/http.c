#include "lens/http.h"

#include "base/error.h"
#include "diagram/svg.h"
#include "lens/drawing.h"
#include "lens/page.h"

#include <arpa/inet.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

enum { IDLE_SECONDS = 60, MOST_CONNECTIONS = 64 };

static const char plain_text[] = "text/plain; charset=utf-8";

/* Gives -1 with `errno` set, or else the socket and its port. */
static int listen_on_loopback(uint16_t *port) {
    struct sockaddr_in address = {
        .sin_family = AF_INET, .sin_port = htons(*port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    int listener = socket(AF_INET, SOCK_STREAM, 0);
    if (listener < 0)
        return -1;
    if (fcntl(listener, F_SETFD, FD_CLOEXEC) != 0 ||
        setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) != 0 ||
        bind(listener, (struct sockaddr *)&address, size) != 0 ||
        listen(listener, MOST_CONNECTIONS) != 0 ||
        getsockname(listener, (struct sockaddr *)&address, &size) != 0) {
        int cause = errno;
        close(listener);
        errno = cause;
        return -1;
    }
    *port = ntohs(address.sin_port);
    return listener;
}

static void free_request(void *data, lens_client *client, void **request,
                         enum MHD_RequestTerminationCode why) {
    (void)data, (void)client, (void)why;
    free(*request);
}

struct MHD_Daemon *stn_lens_listen(uint16_t *port, const lens_service *service) {
    int listener = listen_on_loopback(port);
    if (listener < 0) {
        stn_set_error("the Lens cannot listen on port %d: %s", *port, strerror(errno));
        return NULL;
    }
    /* The server's threads leave every signal to the game's. */
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    struct MHD_Daemon *daemon = MHD_start_daemon(
        service->flags, 0, NULL, NULL, service->answer, service->data, MHD_OPTION_LISTEN_SOCKET,
        listener, MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)IDLE_SECONDS,
        MHD_OPTION_CONNECTION_LIMIT, (unsigned)MOST_CONNECTIONS, MHD_OPTION_NOTIFY_COMPLETED,
        free_request, NULL, MHD_OPTION_END);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (!daemon)
        stn_set_error("the Lens's server could not start");
    return daemon;
}

/* Another site can point its own name at loopback, but then that name is in the header. Any port
 * will do, so that a tunnel works. */
static bool is_loopback_host(const char *host) {
    static const char *const names[] = {"127.0.0.1", "localhost", "[::1]"};
    for (size_t i = 0; host && i < STN_COUNT(names); i++) {
        size_t length = strlen(names[i]);
        if (strncasecmp(host, names[i], length) != 0)
            continue;
        const char *rest = host + length;
        return !*rest || (*rest == ':' && !rest[1 + strspn(rest + 1, "0123456789")]);
    }
    return false;
}

bool stn_lens_is_local(lens_client *client) {
    static const char scheme[] = "http://";
    const char *host = MHD_lookup_connection_value(client, MHD_HEADER_KIND, "Host");
    const char *origin = MHD_lookup_connection_value(client, MHD_HEADER_KIND, "Origin");
    return is_loopback_host(host) && (!origin || (strncmp(origin, scheme, strlen(scheme)) == 0 &&
                                                  strcasecmp(origin + strlen(scheme), host) == 0));
}

const char *stn_lens_argument(lens_client *client, const char *name) {
    const char *text = MHD_lookup_connection_value(client, MHD_GET_ARGUMENT_KIND, name);
    return text ? text : "";
}

uint64_t stn_lens_number_argument(lens_client *client, const char *name) {
    return strtoull(stn_lens_argument(client, name), NULL, 10);
}

enum MHD_Result stn_lens_reply(lens_client *client, unsigned status, const char *type,
                               struct MHD_Response *response) {
    if (!response)
        return MHD_NO;
    MHD_add_response_header(response, MHD_HTTP_HEADER_CONTENT_TYPE, type);
    MHD_add_response_header(response, MHD_HTTP_HEADER_CACHE_CONTROL, "no-store");
    MHD_add_response_header(response, "X-Content-Type-Options", "nosniff");
    MHD_add_response_header(response, "Referrer-Policy", "same-origin");
    MHD_add_response_header(response, "Cross-Origin-Resource-Policy", "same-origin");
    MHD_add_response_header(response, "Content-Security-Policy", "frame-ancestors 'none'");
    if (status == MHD_HTTP_METHOD_NOT_ALLOWED)
        MHD_add_response_header(response, MHD_HTTP_HEADER_ALLOW, "GET, HEAD");
    enum MHD_Result queued = MHD_queue_response(client, status, response);
    MHD_destroy_response(response);
    return queued;
}

enum MHD_Result stn_lens_reply_bytes(lens_client *client, unsigned status, const char *type,
                                     const void *bytes, size_t size) {
    return stn_lens_reply(
        client, status, type,
        MHD_create_response_from_buffer(size, (void *)bytes, MHD_RESPMEM_MUST_COPY));
}

enum MHD_Result stn_lens_reply_text(lens_client *client, unsigned status, const char *text) {
    return stn_lens_reply_bytes(client, status, plain_text, text, strlen(text));
}

enum MHD_Result stn_lens_reply_page(lens_client *client, const char *title, const char *elements) {
    char *page = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&page, &size);
    if (!out)
        return MHD_NO;
    stn_lens_begin_page(out, title);
    (void)fputs(elements, out);
    stn_lens_end_page(out);
    enum MHD_Result result = MHD_NO;
    if (fclose(out) == 0)
        result = stn_lens_reply_bytes(client, MHD_HTTP_OK, "text/html; charset=utf-8", page, size);
    free(page);
    return result;
}

enum MHD_Result stn_lens_reply_drawing(lens_client *client, const void *bytes, size_t size) {
    static pthread_mutex_t graphviz_lock = PTHREAD_MUTEX_INITIALIZER;
    if (stance_trace_read_record(bytes, size).kind != STANCE_TRACE_CHART)
        return stn_lens_reply_text(client, MHD_HTTP_NOT_FOUND, "the trace has no such chart");
    pthread_mutex_lock(&graphviz_lock);
    char *text =
        stn_lens_draw(bytes, size, stn_lens_argument(client, "seen"), stn_diagram_write_svg);
    pthread_mutex_unlock(&graphviz_lock);
    enum MHD_Result result = text ? stn_lens_reply_text(client, MHD_HTTP_OK, text) : MHD_NO;
    free(text);
    return result;
}
