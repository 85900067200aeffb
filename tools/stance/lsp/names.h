/* Answers the requests about the name at a cursor. Each gives the result, or NULL for none. */
#ifndef STANCE_LSP_NAMES_H
#define STANCE_LSP_NAMES_H

#include "lsp/position.h"
#include "lsp/workspace.h"

/* `path` is an open document's, and the cursor is in its text. */
typedef json_t *lsp_cursor_request(lsp_workspace *workspace, const char *path, lsp_position cursor);

lsp_cursor_request lsp_complete, lsp_hover, lsp_define;

#endif
