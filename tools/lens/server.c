/* Serves the page, the trace, and the drawings of the trace's charts. No path in a request is ever
 * used as the path of a file. */
#include "lens.h"

#include "base/error.h"
#include "source/files.h"

#include <arpa/inet.h>
#include <errno.h>
#include <microhttpd.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

enum { IDLE_SECONDS = 60, MOST_CONNECTIONS = 64, MOST_CHART_BYTES = 64 << 20 };

static const char plain_text[] = "text/plain; charset=utf-8";

typedef struct MHD_Connection connection;

static enum MHD_Result reply(connection *client, unsigned status, const char *type,
                             struct MHD_Response *response) {
    if (!response)
        return MHD_NO;
    MHD_add_response_header(response, MHD_HTTP_HEADER_CONTENT_TYPE, type);
    MHD_add_response_header(response, MHD_HTTP_HEADER_CACHE_CONTROL, "no-store");
    MHD_add_response_header(response, MHD_HTTP_HEADER_ALLOW, "GET, HEAD");
    MHD_add_response_header(response, "X-Content-Type-Options", "nosniff");
    MHD_add_response_header(response, "Cross-Origin-Resource-Policy", "same-origin");
    MHD_add_response_header(response, "Content-Security-Policy", "frame-ancestors 'none'");
    enum MHD_Result queued = MHD_queue_response(client, status, response);
    MHD_destroy_response(response);
    return queued;
}

static enum MHD_Result reply_text(connection *client, unsigned status, const char *text) {
    return reply(
        client, status, plain_text,
        MHD_create_response_from_buffer(strlen(text), (void *)text, MHD_RESPMEM_MUST_COPY));
}

typedef struct {
    FILE *out;
    char *bytes;
    size_t size;
} draft;

static bool begin_draft(draft *text) {
    *text = (draft){0};
    text->out = open_memstream(&text->bytes, &text->size);
    return text->out != NULL;
}

static enum MHD_Result reply_draft(connection *client, const char *type, draft *text) {
    struct MHD_Response *response = NULL;
    if (fclose(text->out) == 0)
        response = MHD_create_response_from_buffer(text->size, text->bytes, MHD_RESPMEM_MUST_COPY);
    free(text->bytes);
    return reply(client, MHD_HTTP_OK, type, response);
}

static enum MHD_Result reply_page(connection *client, const char *path) {
    draft page;
    if (!begin_draft(&page))
        return MHD_NO;
    lens_begin_page(page.out, path);
    lens_end_page(page.out);
    return reply_draft(client, "text/html; charset=utf-8", &page);
}

static const char *argument(connection *client, const char *name) {
    const char *text = MHD_lookup_connection_value(client, MHD_GET_ARGUMENT_KIND, name);
    return text ? text : "";
}

static size_t offset_argument(connection *client, const char *name, size_t most) {
    unsigned long long offset = strtoull(argument(client, name), NULL, 10);
    return offset < most ? (size_t)offset : most;
}

/* Takes over the file. */
static enum MHD_Result reply_trace(connection *client, int file, size_t size, uint64_t stamp) {
    size_t from = offset_argument(client, "from", size);
    struct MHD_Response *response =
        MHD_create_response_from_fd_at_offset64(size - from, file, from);
    char tag[24];
    (void)snprintf(tag, sizeof tag, "\"%llx\"", (unsigned long long)stamp);
    if (response)
        MHD_add_response_header(response, MHD_HTTP_HEADER_ETAG, tag);
    else
        close(file);
    return reply(client, MHD_HTTP_OK, "application/octet-stream", response);
}

/* They are given as "1-2,2-5". */
static void parse_changes(const char *text, lens_changes *changes) {
    for (char *end; *text; text = end + (*end == ',')) {
        unsigned long long from = strtoull(text, &end, 10);
        if (*end != '-')
            return;
        lens_note_change(changes, from, strtoull(end + 1, &end, 10));
    }
}

/* Takes over the file. The chart is given by the offset of its record. */
static enum MHD_Result reply_drawing(connection *client, int file, size_t size) {
    size_t offset = offset_argument(client, "chart", size);
    size_t wanted = size - offset < MOST_CHART_BYTES ? size - offset : MOST_CHART_BYTES;
    uint8_t *bytes = lens_read(file, offset, &wanted);
    close(file);
    stance_trace_record chart = stance_trace_read_record(bytes, wanted);
    enum MHD_Result result = MHD_NO;
    draft drawing;
    if (chart.kind != STANCE_TRACE_CHART) {
        result = reply_text(client, MHD_HTTP_NOT_FOUND, "the trace has no such chart");
    } else if (begin_draft(&drawing)) {
        lens_changes changes = {0};
        parse_changes(argument(client, "seen"), &changes);
        lens_write_drawing(drawing.out, &chart, &changes);
        result = reply_draft(client, plain_text, &drawing);
    }
    free(bytes);
    return result;
}

/* Another site can point its own name at loopback, but then that name is in the header. Any port
 * will do, so that a tunnel works. */
static bool is_addressed_to_loopback(connection *client) {
    static const char *const names[] = {"127.0.0.1", "localhost", "[::1]"};
    const char *host = MHD_lookup_connection_value(client, MHD_HEADER_KIND, MHD_HTTP_HEADER_HOST);
    for (size_t i = 0; host && i < STN_COUNT(names); i++) {
        size_t length = strlen(names[i]);
        if (strncasecmp(host, names[i], length) != 0)
            continue;
        const char *rest = host + length;
        return !*rest || (*rest == ':' && !rest[1 + strspn(rest + 1, "0123456789")]);
    }
    return false;
}

static enum MHD_Result answer(void *data, connection *client, const char *url, const char *method,
                              const char *version, const char *upload, size_t *upload_size,
                              void **request) {
    (void)version, (void)upload;
    const char *path = data;
    if (!is_addressed_to_loopback(client))
        return reply_text(client, MHD_HTTP_FORBIDDEN, "the Lens answers only as localhost");
    if (strcmp(method, MHD_HTTP_METHOD_GET) != 0 && strcmp(method, MHD_HTTP_METHOD_HEAD) != 0)
        return reply_text(client, MHD_HTTP_METHOD_NOT_ALLOWED, "the Lens is read-only");
    /* An answer to the first call, which brings only the headers, would close the connection. */
    if (!*request || *upload_size > 0) {
        *request = client;
        *upload_size = 0;
        return MHD_YES;
    }
    if (strcmp(url, "/") == 0)
        return reply_page(client, path);
    bool wants_trace = strcmp(url, "/trace") == 0;
    if (!wants_trace && strcmp(url, "/drawing") != 0)
        return reply_text(client, MHD_HTTP_NOT_FOUND, "there is nothing here");

    uint64_t stamp = cli_file_stamp(path);
    size_t size;
    int file = lens_open_file(path, &size);
    /* A game that has just started again may not have written anything yet. */
    if (file >= 0 && (size == 0 || lens_check_header(file, path)))
        return wants_trace ? reply_trace(client, file, size, stamp)
                           : reply_drawing(client, file, size);
    if (file >= 0)
        close(file);
    return reply_text(client, MHD_HTTP_CONFLICT, stance_last_error());
}

/* Gives -1 with `errno` set, or else the socket and its port. */
static int listen_on_loopback(uint16_t *port) {
    struct sockaddr_in address = {
        .sin_family = AF_INET, .sin_port = htons(*port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    int listener = socket(AF_INET, SOCK_STREAM, 0);
    if (listener < 0)
        return -1;
    if (setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) != 0 ||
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

bool lens_serve(const char *trace_path, uint16_t port) {
    size_t size;
    int file = lens_open_file(trace_path, &size);
    bool is_trace = file >= 0 && lens_check_header(file, trace_path);
    if (file >= 0)
        close(file);
    if (!is_trace)
        return false;
    int listener = listen_on_loopback(&port);
    if (listener < 0) {
        stn_set_error("stance: cannot listen on port %d: %s", port, strerror(errno));
        return false;
    }
    sigset_t endings;
    sigemptyset(&endings);
    sigaddset(&endings, SIGINT);
    sigaddset(&endings, SIGTERM);
    sigprocmask(SIG_BLOCK, &endings, NULL);
    (void)signal(SIGPIPE, SIG_IGN);
    /* One thread answers everything, which Graphviz needs. */
    struct MHD_Daemon *daemon = MHD_start_daemon(
        MHD_USE_AUTO_INTERNAL_THREAD, 0, NULL, NULL, answer, (void *)trace_path,
        MHD_OPTION_LISTEN_SOCKET, listener, MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)IDLE_SECONDS,
        MHD_OPTION_CONNECTION_LIMIT, (unsigned)MOST_CONNECTIONS, MHD_OPTION_END);
    if (!daemon) {
        stn_set_error("stance: the server could not start");
        return false;
    }
    (void)printf("The Lens is at http://127.0.0.1:%d/ until you press Ctrl+C.\n", port);
    (void)fflush(stdout);
    int ending;
    sigwait(&endings, &ending);
    MHD_stop_daemon(daemon);
    return true;
}
