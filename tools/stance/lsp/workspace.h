/* The documents that the editor has open, and the files and models that they name. */
#ifndef STANCE_LSP_WORKSPACE_H
#define STANCE_LSP_WORKSPACE_H

#include <jansson.h>
#include <stance/basic.h>

enum { LSP_MOST_MODELS_KEPT = 16 };

typedef struct {
    char *path;
    uint64_t stamp;
    stance_rig *rig;
} lsp_model;

/* Set the first four, or leave them zero. They are borrowed. */
typedef struct {
    const char *model;
    stance_clip_sources clips;
    const char *const *tags, *const *events;

    /* These three are objects with paths for keys. */
    json_t *documents; /* each has the "uri", "text" and perhaps "version" that the editor gave */
    json_t *included; /* the text of each file that has been included since the last lsp_describe */
    json_t *published; /* the URI of each file that the editor has diagnostics for */
    lsp_model models[LSP_MOST_MODELS_KEPT];
    size_t models_read; /* the oldest makes way for the next */
} lsp_workspace;

/* False when out of memory. */
bool lsp_workspace_open(lsp_workspace *workspace);
void lsp_workspace_release(lsp_workspace *workspace);

/* Release it through `cli_heap`. What is no file's URI, such as untitled:1, is its own path. */
char *lsp_path_of(const char *uri);
json_t *lsp_uri_of(const lsp_workspace *workspace, const char *path);
/* Of a file that is open or has just been included; otherwise "". */
const char *lsp_text_of(const lsp_workspace *workspace, const char *path);

/* How to load a document. It borrows the path. */
stance_script_desc lsp_describe(lsp_workspace *workspace, const char *path);

#endif
