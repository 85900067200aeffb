#include "lang/basic/cues/draft.h"

#include "lang/basic/text/cursor.h"
#include "lang/basic/text/problems.h"

void stn_load_add(stn_loader *loader, stn_draft *draft, const stn_token *keyword,
                  stance_statement statement) {
    stance_statement *added = stn_load_append(loader, &draft->items, &draft->count, sizeof *added);
    if (keyword)
        statement.place = stn_load_place(loader, keyword);
    if (added)
        *added = statement;
}

void stn_load_need_state(stn_loader *loader, const stn_token *keyword) {
    if (!loader->in_rule && loader->moment == STANCE_ON_ENTER && !loader->section->state)
        stn_load_error(loader, keyword, "%.*s belongs to a state, so put it under a label",
                       (int)keyword->size, keyword->text);
}

void stn_load_add_cue(stn_loader *loader, stn_draft *draft, const stn_token *keyword,
                      stance_cue_desc desc) {
    stance_statement statement = {.kind = STANCE_DO_CUE};
    if (!desc.gait && !desc.ik)
        stn_load_need_state(loader, keyword);
    desc.place = stn_load_place(loader, keyword);
    if (loader->slips == loader->slips_before && !loader->lost)
        stn_load_check(loader, loader->line, keyword->column,
                       stance_chart_make_cue(loader->chart, &desc, &statement.cue));
    stn_load_add(loader, draft, keyword, statement);
}
