/* Serves the page, the trace, and the drawings of the trace's charts. No path in a request is ever
 * used as the path of a file. */
#include "viewer.h"

#include "base/error.h"
#include "lens/http.h"
#include "source/files.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_CHART_BYTES = 64 << 20, PIECE_BYTES = 1 << 20 };

typedef struct {
    int file;
    size_t from, size;
} trace_stream;

static size_t offset_argument(lens_client *client, const char *name, size_t most) {
    uint64_t offset = stn_lens_number_argument(client, name);
    return offset < most ? (size_t)offset : most;
}

static ssize_t read_stream(void *data, uint64_t position, char *bytes, size_t room) {
    const trace_stream *stream = data;
    size_t left = stream->size - (size_t)position;
    ssize_t got =
        pread(stream->file, bytes, left < room ? left : room, (off_t)(stream->from + position));
    return got > 0 ? got : MHD_CONTENT_READER_END_OF_STREAM;
}

static void close_stream(void *data) {
    close(((trace_stream *)data)->file);
    free(data);
}

/* Takes over the file. The reply promises no length, since a new run may shorten the file. */
static enum MHD_Result reply_trace(lens_client *client, int file, size_t size, uint64_t stamp) {
    size_t from = offset_argument(client, "from", size);
    trace_stream *stream = malloc(sizeof *stream);
    struct MHD_Response *response =
        stream ? MHD_create_response_from_callback(MHD_SIZE_UNKNOWN, PIECE_BYTES, read_stream,
                                                   stream, close_stream)
               : NULL;
    if (!response) {
        free(stream);
        close(file);
        return MHD_NO;
    }
    *stream = (trace_stream){file, from, size - from};
    char text[24];
    (void)snprintf(text, sizeof text, "\"%llx\"", (unsigned long long)stamp);
    MHD_add_response_header(response, MHD_HTTP_HEADER_ETAG, text);
    (void)snprintf(text, sizeof text, "%zu", size);
    MHD_add_response_header(response, "Trace-Size", text);
    return stn_lens_reply(client, MHD_HTTP_OK, "application/octet-stream", response);
}

/* Takes over the file. The chart is given by the offset of its record. */
static enum MHD_Result reply_drawing(lens_client *client, int file, size_t size) {
    size_t offset = offset_argument(client, "chart", size);
    size_t wanted = size - offset < MOST_CHART_BYTES ? size - offset : MOST_CHART_BYTES;
    uint8_t *bytes = lens_read(file, offset, &wanted);
    close(file);
    enum MHD_Result result = stn_lens_reply_drawing(client, bytes, wanted);
    free(bytes);
    return result;
}

static enum MHD_Result answer(void *data, lens_client *client, const char *url, const char *method,
                              const char *version, const char *upload, size_t *upload_size,
                              void **request) {
    (void)version, (void)upload;
    const char *path = data;
    if (!stn_lens_is_local(client))
        return stn_lens_reply_text(client, MHD_HTTP_FORBIDDEN,
                                   "the Lens answers only its own page, as localhost");
    if (strcmp(method, MHD_HTTP_METHOD_GET) != 0 && strcmp(method, MHD_HTTP_METHOD_HEAD) != 0)
        return stn_lens_reply_text(client, MHD_HTTP_METHOD_NOT_ALLOWED, "the Lens is read-only");
    /* An answer to the first call, which brings only the headers, would close the connection. */
    if (!*request || *upload_size > 0) {
        *request = *request ? *request : malloc(1);
        *upload_size = 0;
        return *request ? MHD_YES : MHD_NO;
    }
    if (strcmp(url, "/") == 0)
        return stn_lens_reply_page(client, path, "");
    bool wants_trace = strcmp(url, "/trace") == 0;
    if (!wants_trace && strcmp(url, "/drawing") != 0)
        return stn_lens_reply_text(client, MHD_HTTP_NOT_FOUND, "there is nothing here");

    uint64_t stamp = cli_file_stamp(path);
    size_t size;
    int file = lens_open_file(path, &size);
    /* A game that has just started again may not have written anything yet. */
    if (file >= 0 && (size == 0 || lens_check_header(file, path)))
        return wants_trace ? reply_trace(client, file, size, stamp)
                           : reply_drawing(client, file, size);
    if (file >= 0)
        close(file);
    return stn_lens_reply_text(client, MHD_HTTP_CONFLICT, stance_last_error());
}

bool lens_serve(const char *trace_path, uint16_t port) {
    size_t size;
    int file = lens_open_file(trace_path, &size);
    bool is_trace = file >= 0 && lens_check_header(file, trace_path);
    if (file >= 0)
        close(file);
    if (!is_trace)
        return false;
    sigset_t endings;
    sigemptyset(&endings);
    sigaddset(&endings, SIGINT);
    sigaddset(&endings, SIGTERM);
    sigprocmask(SIG_BLOCK, &endings, NULL);
    struct MHD_Daemon *daemon = stn_lens_listen(
        &port, &(lens_service){MHD_USE_AUTO_INTERNAL_THREAD, answer, (void *)trace_path});
    if (!daemon) {
        stn_set_error("stance: %s", stance_last_error());
        return false;
    }
    (void)printf("The Lens is at http://127.0.0.1:%d/ until you press Ctrl+C.\n", port);
    (void)fflush(stdout);
    int ending;
    sigwait(&endings, &ending);
    MHD_stop_daemon(daemon);
    return true;
}
