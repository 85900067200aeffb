#include "lsp/diagnostics.h"

#include "lsp/position.h"
#include "lsp/rpc.h"

#include "base/error.h"

#include <stance/editor.h>

enum { SHOWN_AS_ERROR = 1, SHOWN_AS_WARNING = 2 };

typedef struct {
    const lsp_workspace *workspace;
    json_t *by_path; /* an array for each file */
    size_t count;
} verdict;

static json_t *list_for(json_t *by_path, const char *path) {
    if (!json_object_get(by_path, path))
        (void)json_object_set_new_nocheck(by_path, path, json_array());
    return json_object_get(by_path, path);
}

/* A line of a base is met once for each block, and an included one once for each document. */
static void add_once(json_t *list, json_t *item) {
    for (size_t i = 0; i < json_array_size(list); i++)
        if (json_equal(json_array_get(list, i), item))
            return;
    (void)json_array_append(list, item);
}

static void keep_diagnostic(const stance_diagnostic *diagnostic, void *data) {
    verdict *found = data;
    if (found->count++ >= LSP_MOST_DIAGNOSTICS)
        return;
    char message[2 * STN_ERROR_SIZE];
    (void)snprintf(message, sizeof message, *diagnostic->advice ? "%s\nTo mend it, %s." : "%s%s",
                   diagnostic->message, diagnostic->advice);
    json_t *item = json_pack(
        "{so si ss so}", "range",
        lsp_word_range(lsp_text_of(found->workspace, diagnostic->file), diagnostic->place),
        "severity",
        diagnostic->severity == STANCE_SEVERITY_ERROR ? SHOWN_AS_ERROR : SHOWN_AS_WARNING, "source",
        "stance", "message", lsp_string(message));
    add_once(list_for(found->by_path, diagnostic->file), item);
    json_decref(item);
}

/* Has an array, though it may be empty, for the document and for each file that it includes. */
static json_t *judge_document(lsp_workspace *workspace, const char *path) {
    verdict found = {workspace, json_object(), 0};
    stance_script_desc desc = lsp_describe(workspace, path);
    (void)stance_script_diagnose_in_game(lsp_text_of(workspace, path), &desc, workspace->tags,
                                         workspace->events, keep_diagnostic, &found);
    (void)list_for(found.by_path, path);
    const char *included;
    json_t *text;
    json_object_foreach(workspace->included, included, text) {
        (void)list_for(found.by_path, included);
    }
    return found.by_path;
}

/* Such a file may make no sense alone, so the document that includes it speaks for it. */
static bool is_part_of_another(json_t *verdicts, const char *path) {
    const char *other;
    json_t *by_path;
    json_object_foreach(verdicts, other, by_path) {
        if (json_object_get(by_path, path) &&
            !json_object_get(json_object_get(verdicts, path), other))
            return true;
    }
    return false;
}

static void merge_verdict(json_t *all, json_t *by_path) {
    const char *path;
    json_t *list;
    json_object_foreach(by_path, path, list) {
        json_t *merged = list_for(all, path);
        for (size_t i = 0; i < json_array_size(list); i++)
            add_once(merged, json_array_get(list, i));
    }
}

static void publish(lsp_workspace *workspace, const char *path, json_t *list) {
    json_t *document = json_object_get(workspace->documents, path);
    json_t *earlier = json_object_get(workspace->published, path);
    if (!document && !earlier && json_array_size(list) == 0)
        return;
    json_t *uri = document || !earlier ? lsp_uri_of(workspace, path) : json_incref(earlier);
    lsp_notify("textDocument/publishDiagnostics",
               json_pack("{sO sO sO*}", "uri", uri, "diagnostics", list, "version",
                         json_object_get(document, "version")));
    if (document || json_array_size(list) > 0)
        (void)json_object_set_nocheck(workspace->published, path, uri);
    else
        (void)json_object_del(workspace->published, path);
    json_decref(uri);
}

void lsp_publish_diagnostics(lsp_workspace *workspace) {
    json_t *verdicts = json_object(), *all = json_object(), *value;
    const char *path;
    json_object_foreach(workspace->documents, path, value) {
        (void)json_object_set_new_nocheck(verdicts, path, judge_document(workspace, path));
    }
    json_object_foreach(verdicts, path, value) {
        if (!is_part_of_another(verdicts, path))
            merge_verdict(all, value);
    }
    json_object_foreach(workspace->published, path, value) {
        (void)list_for(all, path);
    }
    json_object_foreach(all, path, value) {
        publish(workspace, path, value);
    }
    json_decref(verdicts);
    json_decref(all);
}
