#include "lang/basic/statements/deciding.h"

#include "lang/basic/cues/draft.h"
#include "lang/basic/expressions/amounts.h"
#include "lang/basic/expressions/values.h"
#include "lang/basic/text/cursor.h"
#include "lang/basic/text/problems.h"

void stn_load_choose(stn_loader *loader, stn_draft *draft, const stn_token *keyword) {
    stn_draft choices = {0};
    do {
        const stn_token *label = loader->token;
        stance_statement choice = {.kind = STANCE_DO_CHANGE};
        if (choices.count == STANCE_MAX_CHOICES)
            stn_load_fail(loader, label, "CHOOSE takes at most %d labels", STANCE_MAX_CHOICES);
        choice.name = stn_load_destination(loader, &choice.arguments);
        if (stn_load_take(loader, "WEIGHT"))
            choice.value =
                stn_load_amount_text(loader, stn_load_amount(loader, "a weight", STN_NOT_NEGATIVE));
        stn_load_add(loader, &choices, label, choice);
    } while (stn_load_take(loader, ","));
    bool force = stn_load_take(loader, "FORCE");
    for (size_t i = 0; i < choices.count; i++)
        choices.items[i].force = force;
    stn_load_add(
        loader, draft, keyword,
        (stance_statement){.kind = STANCE_DO_CHOOSE, .then = stn_draft_statements(choices)});
}

static void read_timed_statement(stn_loader *loader, stn_draft *draft, const stn_token *keyword,
                                 stance_statement_kind kind) {
    stance_statement statement = {.kind = kind};
    stn_load_statement_time(loader, &statement, STN_NOT_NEGATIVE);
    stn_load_add(loader, draft, keyword, statement);
}

void stn_load_cooldown(stn_loader *loader, stn_draft *draft, const stn_token *keyword) {
    stn_load_need_state(loader, keyword);
    read_timed_statement(loader, draft, keyword, STANCE_DO_COOLDOWN);
}

void stn_load_freeze(stn_loader *loader, stn_draft *draft, const stn_token *keyword) {
    read_timed_statement(loader, draft, keyword, STANCE_DO_FREEZE);
}

bool stn_load_queue_phase(stn_loader *loader, stn_draft *draft, const stn_token *keyword) {
    static const char *const words[] = {"BEFORE", "AFTER", "MANUAL", NULL};
    static const char *const names[] = {"before", "after", "manual"};
    const stn_token *token = loader->token;
    bool is_label =
        stn_names_find_folded(&loader->chart->names, STN_SCOPE_BARE, token->text, token->size) ||
        stn_token_is(token + 1, "/");
    if (!stn_token_is(token, "PHASE") || (is_label && !stn_token_is_any(token + 1, words)))
        return false;
    uint32_t seen = 0;
    stn_load_advance(loader, 1);
    int phase = stn_load_option(loader, words, &seen);
    if (phase < 0)
        stn_load_expected(loader, "BEFORE, AFTER or MANUAL");
    else
        stn_load_add(loader, draft, keyword,
                     (stance_statement){.kind = STANCE_DO_QUEUE_PHASE, .name = names[phase]});
    return true;
}
