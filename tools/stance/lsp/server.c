#include "lsp/server.h"

#include "cli.h"
#include "lsp/diagnostics.h"
#include "lsp/names.h"
#include "lsp/rpc.h"
#include "source/files.h"

typedef struct {
    lsp_workspace *workspace;
    bool is_initialized, is_shut_down, has_exited;
    bool is_stale; /* something has changed since the diagnostics were sent */
} server;

typedef struct {
    const char *method;
    json_t *id; /* NULL for a notification */
    json_t *params;
    const char *path; /* of the document that it is about, or NULL */
} call;

static bool is_method(const call *message, const char *method) {
    return message->method && strcmp(message->method, method) == 0;
}

static json_t *describe_server(void) {
    enum { WHOLE_TEXT = 1 };
    return json_pack("{s{s{sb si sb} s{s[ss]} sb sb} s{ss ss}}", "capabilities", "textDocumentSync",
                     "openClose", true, "change", WHOLE_TEXT, "save", true, "completionProvider",
                     "triggerCharacters", "\"", ".", "hoverProvider", true, "definitionProvider",
                     true, "serverInfo", "name", "stance", "version", stance_version());
}

static void answer_at_cursor(server *self, const call *message, lsp_cursor_request *request) {
    json_int_t line, units;
    if (!message->path || json_unpack(message->params, "{s{sI sI}}", "position", "line", &line,
                                      "character", &units) != 0) {
        lsp_refuse(message->id, LSP_INVALID_PARAMS,
                   "it needs a textDocument with a uri, and a position");
        return;
    }
    lsp_position cursor =
        lsp_find_position(lsp_text_of(self->workspace, message->path), line, units);
    lsp_reply(message->id, request(self->workspace, message->path, cursor));
}

static void answer_request(server *self, const call *message) {
    if (!message->method || self->is_shut_down) {
        lsp_refuse(message->id, LSP_INVALID_REQUEST,
                   message->method ? "the server has been shut down" : "a request needs a method");
    } else if (is_method(message, "initialize")) {
        self->is_initialized = true;
        lsp_reply(message->id, describe_server());
    } else if (!self->is_initialized) {
        lsp_refuse(message->id, LSP_NOT_INITIALIZED, "the first request must be initialize");
    } else if (is_method(message, "shutdown")) {
        self->is_shut_down = true;
        lsp_reply(message->id, NULL);
    } else if (is_method(message, "textDocument/completion")) {
        answer_at_cursor(self, message, lsp_complete);
    } else if (is_method(message, "textDocument/hover")) {
        answer_at_cursor(self, message, lsp_hover);
    } else if (is_method(message, "textDocument/definition")) {
        answer_at_cursor(self, message, lsp_define);
    } else {
        lsp_refuse(message->id, LSP_METHOD_NOT_FOUND, "this server has no such method");
    }
}

static void keep_document(server *self, const char *path, json_t *document, json_t *text) {
    if (!json_is_string(text))
        return;
    (void)json_object_set_new_nocheck(self->workspace->documents, path,
                                      json_pack("{sO sO sO*}", "uri",
                                                json_object_get(document, "uri"), "text", text,
                                                "version", json_object_get(document, "version")));
}

static void take_notification(server *self, const call *message) {
    json_t *document = json_object_get(message->params, "textDocument");
    json_t *changes = json_object_get(message->params, "contentChanges");
    self->has_exited = is_method(message, "exit");
    if (!self->is_initialized || self->is_shut_down)
        return;
    if (message->path && is_method(message, "textDocument/didOpen"))
        keep_document(self, message->path, document, json_object_get(document, "text"));
    else if (message->path && is_method(message, "textDocument/didChange"))
        keep_document(
            self, message->path, document,
            json_object_get(json_array_get(changes, json_array_size(changes) - 1), "text"));
    else if (message->path && is_method(message, "textDocument/didClose"))
        (void)json_object_del(self->workspace->documents, message->path);
    else if (!is_method(message, "textDocument/didSave") &&
             !is_method(message, "workspace/didChangeWatchedFiles"))
        return;
    self->is_stale = true;
}

static void refresh_diagnostics(server *self) {
    if (self->is_stale)
        lsp_publish_diagnostics(self->workspace);
    self->is_stale = false;
}

static void take_message(server *self, json_t *json) {
    json_t *params = json_object_get(json, "params");
    const char *uri =
        json_string_value(json_object_get(json_object_get(params, "textDocument"), "uri"));
    char *path = uri ? lsp_path_of(uri) : NULL;
    call message = {json_string_value(json_object_get(json, "method")), json_object_get(json, "id"),
                    params, path};
    /* Of edits that come faster than they can be judged, only the last is. */
    bool is_edit = is_method(&message, "textDocument/didChange");
    if (!is_edit)
        refresh_diagnostics(self);
    if (message.id)
        answer_request(self, &message);
    else
        take_notification(self, &message);
    if (!is_edit || !lsp_has_input())
        refresh_diagnostics(self);
    stn_release(&cli_heap, path);
}

int lsp_serve(lsp_workspace *workspace) {
    server self = {.workspace = workspace};
    lsp_start_input();
    for (json_t *message; !self.has_exited && (message = lsp_receive()); json_decref(message))
        take_message(&self, message);
    refresh_diagnostics(&self);
    return self.is_shut_down ? CLI_OK : CLI_FAILED;
}
