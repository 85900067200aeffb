#include "lsp/rpc.h"

#include "base/text.h"
#include "cli.h"
#include "source/files.h"

#include <poll.h>
#include <stdlib.h>
#include <strings.h>
#include <unistd.h>

#define LENGTH_HEADER "Content-Length:"

void lsp_start_input(void) {
    /* What waited in a buffer would be hidden from lsp_has_input. */
    (void)setvbuf(stdin, NULL, _IONBF, 0);
}

bool lsp_has_input(void) {
    return poll(&(struct pollfd){.fd = STDIN_FILENO, .events = POLLIN}, 1, 0) > 0;
}

/* False at the end of the input. The length is -1 where the headers give none. */
static bool read_headers(long *length) {
    char line[1024];
    *length = -1;
    while (fgets(line, sizeof line, stdin)) {
        if (line[strspn(line, "\r")] == '\n')
            return true;
        if (strncasecmp(line, LENGTH_HEADER, strlen(LENGTH_HEADER)) == 0)
            *length = strtol(line + strlen(LENGTH_HEADER), NULL, 10);
    }
    return false;
}

json_t *lsp_receive(void) {
    for (long length; read_headers(&length);) {
        if (length < 0 || length > LSP_MOST_MESSAGE_BYTES) {
            cli_fail("stance lsp: a message needs a Content-Length of at most %d bytes",
                     LSP_MOST_MESSAGE_BYTES);
            return NULL;
        }
        char *body = stn_allocate(&cli_heap, (size_t)length + 1, 1);
        bool is_whole = body && fread(body, 1, (size_t)length, stdin) == (size_t)length;
        json_error_t error;
        json_t *message =
            is_whole ? json_loadb(body, (size_t)length, JSON_ALLOW_NUL, &error) : NULL;
        stn_release(&cli_heap, body);
        if (message || !is_whole)
            return message;
        lsp_refuse(json_null(), LSP_PARSE_ERROR, error.text);
    }
    return NULL;
}

static void send_message(json_t *message) {
    char *text = json_dumps(message, JSON_COMPACT);
    if (text)
        printf(LENGTH_HEADER " %zu\r\n\r\n%s", strlen(text), text);
    (void)fflush(stdout);
    free(text);
    json_decref(message);
}

void lsp_reply(json_t *id, json_t *result) {
    send_message(json_pack("{ss sO so?}", "jsonrpc", "2.0", "id", id, "result", result));
}

void lsp_notify(const char *method, json_t *params) {
    send_message(json_pack("{ss ss so}", "jsonrpc", "2.0", "method", method, "params", params));
}

void lsp_refuse(json_t *id, lsp_error code, const char *message) {
    send_message(json_pack("{ss sO s{si so}}", "jsonrpc", "2.0", "id", id, "error", "code",
                           (int)code, "message", lsp_string(message)));
}

json_t *lsp_string(const char *text) {
    static const char replacement[] = "\xef\xbf\xbd";
    stn_writer clean = {.allocator = &cli_heap};
    uint32_t character;
    for (size_t left = strlen(text); left > 0;) {
        size_t size = stn_utf8_decode(text, left, &character);
        stn_write_bytes(&clean, size ? text : replacement, size ? size : strlen(replacement));
        text += size + !size;
        left -= size + !size;
    }
    json_t *string = json_stringn(clean.bytes ? (const char *)clean.bytes : "", clean.size);
    stn_writer_release(&clean);
    return string;
}
