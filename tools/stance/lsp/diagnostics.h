/* Tells the editor what is wrong in its documents, and in the files that they include. */
#ifndef STANCE_LSP_DIAGNOSTICS_H
#define STANCE_LSP_DIAGNOSTICS_H

#include "lsp/workspace.h"

enum { LSP_MOST_DIAGNOSTICS = 1000 /* from one document */ };

/* Judges every open document afresh, since an edit to one can mend or break another. */
void lsp_publish_diagnostics(lsp_workspace *workspace);

#endif
