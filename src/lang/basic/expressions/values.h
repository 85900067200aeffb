/* The values of events and labels: their names, as in `Reel(damage):`, and what is given for them,
 * as in `GOTO Reel(amount * 2)`. */
#ifndef STN_LANG_BASIC_EXPRESSIONS_VALUES_H
#define STN_LANG_BASIC_EXPRESSIONS_VALUES_H

#include "lang/basic/text/loader.h"

/* Whether the line starts with a label: a word, maybe names in brackets, and a colon. */
bool stn_starts_label(const stn_token *first);
/* Takes names in brackets, and keeps them for the whole load. NULL when there are none. */
const char *const *stn_load_value_names(stn_loader *loader);

/* Takes values in brackets, as a list for the chart. NULL when there are none. */
const char *stn_load_arguments(stn_loader *loader, uint32_t *count);
/* Takes a label with a value for each of its names, and gives its path. */
const char *stn_load_destination(stn_loader *loader, const char **arguments);

#endif
