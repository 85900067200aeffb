#include "lang/basic/statements/rules.h"

#include "lang/basic/cues/draft.h"
#include "lang/basic/cues/posing.h"
#include "lang/basic/expressions/amounts.h"
#include "lang/basic/expressions/lookup.h"
#include "lang/basic/expressions/phrase.h"
#include "lang/basic/expressions/values.h"
#include "lang/basic/statements/branches.h"
#include "lang/basic/statements/triggers.h"
#include "lang/basic/text/cursor.h"
#include "lang/basic/text/problems.h"

#include <limits.h>

typedef enum {
    RULE_WORD_GOTO,
    RULE_WORD_GOSUB,
    RULE_WORD_RETURN,
    RULE_WORD_DO,
    RULE_WORD_THEN,
    RULE_WORD_FORCE,
    RULE_WORD_REENTER,
    RULE_WORD_PRIORITY,
    RULE_WORD_BUFFER,
    RULE_WORD_LATE,
    RULE_WORD_IMMEDIATE,
    RULE_WORD_FADE,
    RULE_WORD_INERTIAL
} rule_word;

static const char *const rule_words[] = {"GOTO",      "GOSUB",   "RETURN",   "DO",     "THEN",
                                         "FORCE",     "REENTER", "PRIORITY", "BUFFER", "LATE",
                                         "IMMEDIATE", "FADE",    "INERTIAL", NULL};

typedef struct {
    stance_rule_desc desc;
    stn_draft action;
    bool has_change, has_action;
} rule_draft;

static void read_rule_change(stn_loader *loader, rule_draft *rule, rule_word word) {
    if (rule->has_change)
        stn_load_error(loader, loader->token - 1, "a rule has one GOTO, GOSUB or RETURN");
    rule->has_change = true;
    rule->desc.push = word == RULE_WORD_GOSUB;
    rule->desc.pop = word == RULE_WORD_RETURN;
    if (!rule->desc.pop)
        rule->desc.to = stn_load_destination(loader, &rule->desc.arguments);
}

static void read_rule_action(stn_loader *loader, rule_draft *rule) {
    /* DO GOTO and THEN GOTO mean just what GOTO does. */
    if (STN_TOKEN_IN(loader->token, "GOTO", "GOSUB", "RETURN") && !stn_is_assignment(loader->token))
        return;
    rule->has_action = true;
    stn_load_statement_body(loader, &rule->action, "WHEN");
}

static void read_buffer_options(stn_loader *loader, stance_rule_desc *desc) {
    const stn_token *start = loader->token;
    bool at_option = stn_token_is(start, "WHILE") || stn_token_is_any(start, rule_words);
    /* These options are newer than some scripts' constants. */
    bool at_constant = STN_TOKEN_IN(start, "WHILE", "FADE", "INERTIAL") &&
                       stn_load_symbol(loader, start) && start[1].kind != STN_TOKEN_NUMBER;
    if (stn_load_at_value(loader) && (!at_option || at_constant)) {
        stn_duration time =
            stn_load_fixed_time(loader, "BUFFER", stn_load_time(loader, STN_ABOVE_ZERO));
        desc->buffer_seconds = time.seconds;
        desc->buffer_updates = time.updates;
    }
    if (stn_load_take(loader, "WHILE"))
        desc->buffer_while = stn_load_phrase(loader, STN_PHRASE_WHOLE).text;
}

static void read_rule_option(stn_loader *loader, rule_draft *rule, rule_word word) {
    stance_rule_desc *desc = &rule->desc;
    const stn_token *start = loader->token;
    if (word <= RULE_WORD_RETURN) {
        read_rule_change(loader, rule, word);
    } else if (word <= RULE_WORD_THEN) {
        read_rule_action(loader, rule);
    } else if (word == RULE_WORD_FADE || word == RULE_WORD_INERTIAL) {
        stn_load_change_fade(loader, &rule->action, start - 1);
    } else if (word == RULE_WORD_PRIORITY) {
        double number = stn_load_constant(loader, "the priority", STN_ANY_SIGN);
        desc->priority = (int)stn_load_whole(loader, start, "the priority", number, -INT_MAX);
    } else if (word == RULE_WORD_BUFFER) {
        read_buffer_options(loader, desc);
    }
    desc->force |= word == RULE_WORD_FORCE;
    desc->reenter |= word == RULE_WORD_REENTER;
    desc->buffer |= word == RULE_WORD_BUFFER;
    desc->late |= word == RULE_WORD_LATE;
    desc->immediate |= word == RULE_WORD_IMMEDIATE;
}

/* The trigger's tokens are gone by now if the action took several lines. */
typedef struct {
    stn_duration time;
    const char *reached, *just_reached;
    const char *expression; /* for a timer that the machine works out */
} rule_timing;

static rule_timing time_rule_trigger(stn_loader *loader, const stn_trigger_draft *trigger) {
    rule_timing timing = {0};
    stn_amount time = trigger->time;
    if (time.expression && (trigger->kind == STN_TRIGGER_EVERY || trigger->overall)) {
        timing.expression = time.expression;
    } else if (trigger->kind == STN_TRIGGER_AFTER && time.expression) {
        time = stn_load_settle_time(loader, time);
        timing.reached = stn_load_time_condition(loader, time, false);
        timing.just_reached = stn_load_time_condition(loader, time, true);
    } else if (trigger->kind == STN_TRIGGER_AFTER || trigger->kind == STN_TRIGGER_EVERY) {
        timing.time = stn_load_fixed_time(loader, "EVERY", time);
    }
    return timing;
}

static void apply_rule_trigger(stn_loader *loader, rule_draft *rule,
                               const stn_trigger_draft *trigger, rule_timing timing) {
    stance_rule_desc *desc = &rule->desc;
    desc->events = trigger->events;
    desc->values = trigger->values;
    desc->overall = trigger->overall;
    desc->time_in_updates = trigger->time.in_ticks;
    desc->when = stn_load_both(loader, rule->has_change ? timing.reached : timing.just_reached,
                               trigger->when);
    if (trigger->kind == STN_TRIGGER_EVERY) {
        desc->every = timing.time.seconds;
        desc->every_time = timing.expression;
        desc->every_updates = timing.time.updates;
    } else {
        desc->after = timing.time.seconds;
        desc->after_time = timing.expression;
        desc->after_updates = timing.time.updates;
    }
}

void stn_load_rule(stn_loader *loader, const stn_token *keyword) {
    stn_line line = loader->line;
    rule_draft rule = {
        .desc = {.from = stn_load_rule_source(loader), .place = stn_load_place(loader, keyword)}};
    stn_trigger_draft trigger = stn_load_trigger(loader);
    rule_timing timing = time_rule_trigger(loader, &trigger);
    uint32_t seen = 0;
    loader->in_rule = true;
    for (int option = 0; option >= 0;) {
        if (!rule.has_action)
            stn_load_recover(loader, rule_words);
        option = stn_load_option(loader, rule_words, &seen);
        if (option >= 0) {
            read_rule_option(loader, &rule, (rule_word)option);
        } else if (!loader->lost && !rule.has_change && !rule.has_action) {
            stn_load_expected(loader, "GOTO, GOSUB, RETURN or DO");
            option = 0;
        }
    }
    loader->in_rule = false;
    stn_load_need_end(loader);
    if (!rule.has_change && (rule.desc.force || rule.desc.reenter || rule.desc.buffer) &&
        !loader->lost) {
        stn_set_error("FORCE, REENTER and BUFFER need a GOTO, GOSUB or RETURN of the rule's own, "
                      "with no colon before it");
        stn_load_report_at(loader, line, rule.desc.place.column);
    }
    apply_rule_trigger(loader, &rule, &trigger, timing);
    rule.desc.statements = stn_draft_statements(rule.action);
    if (loader->slips == loader->slips_before)
        stn_load_check(loader, line, rule.desc.place.column,
                       stance_chart_add_rule(loader->chart, &rule.desc));
    loader->chart->open_values = (stn_value_names){0};
}
