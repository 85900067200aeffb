#include "lang/basic/statements/locks.h"

#include "lang/basic/cues/draft.h"
#include "lang/basic/expressions/amounts.h"
#include "lang/basic/statements/triggers.h"
#include "lang/basic/text/cursor.h"
#include "lang/basic/text/problems.h"

#include <limits.h>

/* A rule that comes before all others lets go, so that they find the way open on the same tick. */
static void unlock_on_condition(stn_loader *loader, const stn_token *start, const char *name,
                                const char *condition) {
    stance_place place = stn_load_place(loader, start);
    stance_statement unlock = {.kind = STANCE_DO_UNLOCK, .name = name, .place = place};
    stance_rule_desc rule = {.from = stn_load_rule_source(loader),
                             .when = condition,
                             .priority = INT_MAX,
                             .statements = {&unlock, 1},
                             .place = place};
    if (loader->slips == loader->slips_before)
        stn_load_check(loader, loader->line, place.column,
                       stance_chart_add_rule(loader->chart, &rule));
}

static void limit_lock_time(stn_loader *loader, stance_statement *lock, stn_amount time) {
    bool taken_on_enter =
        loader->section->is_label && !loader->in_rule && loader->moment == STANCE_ON_ENTER;
    if (time.expression && taken_on_enter) {
        unlock_on_condition(
            loader, time.start, lock->name,
            stn_load_time_condition(loader, stn_load_settle_time(loader, time), false));
        return;
    }
    stn_duration duration = stn_load_fixed_time(loader, "a LOCK that is not taken on enter", time);
    lock->seconds = duration.seconds;
    lock->updates = duration.updates;
}

static void read_lock_release(stn_loader *loader, stance_statement *lock) {
    stn_value_names outer = loader->chart->open_values;
    stn_trigger_draft trigger = stn_load_trigger(loader);
    if (!loader->lost && trigger.kind == STN_TRIGGER_CONDITION)
        unlock_on_condition(loader, trigger.start, lock->name, trigger.when);
    loader->chart->open_values = outer;
    if (loader->lost || trigger.kind == STN_TRIGGER_CONDITION)
        return;
    if (trigger.when || trigger.values || trigger.overall || (trigger.events && trigger.events[1]))
        stn_load_error(
            loader, trigger.start,
            "UNTIL takes one trigger or a condition; for more, write WHEN ... DO UNLOCK");
    else if (trigger.events)
        lock->until = trigger.events[0];
    else
        limit_lock_time(loader, lock, trigger.time);
}

void stn_load_lock(stn_loader *loader, stn_draft *draft, const stn_token *keyword) {
    static const char *const options[] = {"FOR", "UNTIL", NULL};
    stance_statement lock = {.kind = STANCE_DO_LOCK};
    const stn_token *token = loader->token;
    stn_load_need_state(loader, keyword);
    if (stn_token_is_name(token) && (stn_token_is_any(token + 1, options) ||
                                     !STN_TOKEN_IN(token, "FOR", "UNTIL", "ELSE", "GOTO", "GOSUB")))
        lock.name = stn_load_name(loader, "a name for the lock");
    uint32_t seen = 0;
    for (int option; (option = stn_load_option(loader, options, &seen)) >= 0;) {
        if (option == 0)
            limit_lock_time(loader, &lock, stn_load_time(loader, STN_NOT_NEGATIVE));
        else
            read_lock_release(loader, &lock);
    }
    stn_load_add(loader, draft, keyword, lock);
}
