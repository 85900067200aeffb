/* Statements that hold others: IF, and what UPDATE, EXIT and DO govern, on one line or many. */
#ifndef STN_LANG_BASIC_STATEMENTS_BRANCHES_H
#define STN_LANG_BASIC_STATEMENTS_BRANCHES_H

#include "lang/basic/cues/draft.h"

stn_statement_reader stn_load_if;
/* Statements with colons between them. */
void stn_load_statement_row(stn_loader *loader, stn_draft *draft);
/* A row, or if the line ends here, the lines up to END `keyword`. */
void stn_load_statement_body(stn_loader *loader, stn_draft *draft, const char *keyword);
/* Fails, and returns true, if the clause starts with an END or an ELSE. */
bool stn_load_refuse_stray_end(stn_loader *loader);
/* WHEN, UPDATE, EXIT or ENTER, none of which can be inside a statement. */
bool stn_starts_governing(const stn_token *first);

#endif
