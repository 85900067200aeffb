/* The language server's loop: its life cycle, and which code answers which method. */
#ifndef STANCE_LSP_SERVER_H
#define STANCE_LSP_SERVER_H

#include "lsp/workspace.h"

/* Serves until the editor says to exit or goes away, and returns the exit status. */
int lsp_serve(lsp_workspace *workspace);

#endif
