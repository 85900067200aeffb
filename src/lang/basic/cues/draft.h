/* The list of statements being read, to which every cue and statement adds itself. */
#ifndef STN_LANG_BASIC_CUES_DRAFT_H
#define STN_LANG_BASIC_CUES_DRAFT_H

#include "lang/basic/text/loader.h"

typedef struct {
    stance_statement *items;
    size_t count;
} stn_draft;

static inline stance_statements stn_draft_statements(stn_draft draft) {
    return (stance_statements){draft.items, draft.count};
}

/* It starts after its keyword. */
typedef void stn_statement_reader(stn_loader *loader, stn_draft *draft, const stn_token *keyword);

/* With a null `keyword` the statement keeps its own place. */
void stn_load_add(stn_loader *loader, stn_draft *draft, const stn_token *keyword,
                  stance_statement statement);
void stn_load_add_cue(stn_loader *loader, stn_draft *draft, const stn_token *keyword,
                      stance_cue_desc desc);
/* Reports, unless the statement at `keyword` will have a state to belong to. */
void stn_load_need_state(stn_loader *loader, const stn_token *keyword);

#endif
