/* What the names in a script stand for. Each call gives the spelling that the chart is to get. */
#ifndef STN_LANG_BASIC_EXPRESSIONS_LOOKUP_H
#define STN_LANG_BASIC_EXPRESSIONS_LOOKUP_H

#include "lang/basic/text/loader.h"

void stn_load_add_spelling(stn_loader *loader, stn_spelling_scope scope, const char *name);
const char *stn_load_spelled_name(stn_loader *loader, stn_spelling_scope scope, const char *wanted);
/* A name, for which a text constant may stand. */
const char *stn_load_name_or_constant(stn_loader *loader, const char *wanted);
const char *stn_load_tag(stn_loader *loader);
const stn_state *stn_load_label(stn_loader *loader);
const stn_symbol *stn_load_symbol(const stn_loader *loader, const stn_token *token);
/* Takes the name of a variable. With `coordinates`, x, y, z and yaw will do. */
const char *stn_load_variable(stn_loader *loader, bool coordinates);
/* Gives the chart what a word in an expression stands for, and false if that is nothing. */
bool stn_load_bind_function(stn_loader *loader, const stn_token *token);
bool stn_load_bind_value(stn_loader *loader, const stn_token *token);

#endif
