/* JSON-RPC messages on the standard input and output, framed as the Language Server Protocol says.
 */
#ifndef STANCE_LSP_RPC_H
#define STANCE_LSP_RPC_H

#include <jansson.h>
#include <stdbool.h>

enum { LSP_MOST_MESSAGE_BYTES = 128 << 20 };

typedef enum {
    LSP_PARSE_ERROR = -32700,
    LSP_INVALID_REQUEST = -32600,
    LSP_METHOD_NOT_FOUND = -32601,
    LSP_INVALID_PARAMS = -32602,
    LSP_NOT_INITIALIZED = -32002
} lsp_error;

/* Call it before any reading. */
void lsp_start_input(void);
/* The next message, having answered those that are no JSON. NULL at the end of the input, or after
 * saying why the stream cannot be followed. */
json_t *lsp_receive(void);
bool lsp_has_input(void);

/* These take over `result` and `params`. */
void lsp_reply(json_t *id, json_t *result);
void lsp_notify(const char *method, json_t *params);
void lsp_refuse(json_t *id, lsp_error code, const char *message);

/* A JSON string of any bytes, with U+FFFD for those that are not UTF-8. */
json_t *lsp_string(const char *text);

#endif
