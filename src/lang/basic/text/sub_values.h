/* The values of the SUB that is being read, which stand in for their names. */
#ifndef STN_LANG_BASIC_TEXT_SUB_VALUES_H
#define STN_LANG_BASIC_TEXT_SUB_VALUES_H

#include "lang/basic/text/loader.h"

typedef struct stn_sub_call {
    struct stn_sub_call *outer;
    struct stn_sub *sub;
    stn_token names[STANCE_MAX_SUB_VALUES], arguments[STANCE_MAX_SUB_VALUES];
    bool is_integer[STANCE_MAX_SUB_VALUES];
    size_t count;
    int depth;
} stn_sub_call;

/* What the running SUB was given for this word, or NULL if it is none of its values. */
const stn_token *stn_load_argument(const stn_loader *loader, const stn_token *word);
/* Turns the current token into that, where a value or a name is due. Until then it may be a
 * keyword, as in `SPEED speed`. */
void stn_load_fill_in(stn_loader *loader);

#endif
