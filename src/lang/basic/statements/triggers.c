#include "lang/basic/statements/triggers.h"

#include "chart/symbols.h"
#include "chart/values.h"
#include "lang/basic/cues/boxes.h"
#include "lang/basic/declarations/model.h"
#include "lang/basic/expressions/amounts.h"
#include "lang/basic/expressions/body_names.h"
#include "lang/basic/expressions/lookup.h"
#include "lang/basic/expressions/phrase.h"
#include "lang/basic/expressions/trigger_words.h"
#include "lang/basic/expressions/values.h"
#include "lang/basic/text/cursor.h"
#include "lang/basic/text/problems.h"

#include <string.h>

static bool are_same_names(const char *const *a, const char *const *b) {
    while (*a && *b && strcmp(*a, *b) == 0)
        a++, b++;
    return !*a && !*b;
}

/* Takes the names after one of a trigger's events, and lets the rule read them. */
static void read_event_value_names(stn_loader *loader, stn_trigger_draft *trigger) {
    const stn_token *start = loader->token;
    const char *const *names = stn_load_value_names(loader);
    if (!names)
        return;
    if (trigger->values && !are_same_names(trigger->values, names))
        stn_load_error(loader, start,
                       "the events of one rule must give their values the same names");
    trigger->values = names;
    stn_load_check(loader, loader->line, start->column,
                   stn_chart_name_values(loader->chart, names, 0, &loader->chart->open_values));
}

static const char *read_contact_event(stn_loader *loader, const char *kind) {
    if (stn_token_is_name(loader->token + 1) && !stn_ends_trigger(loader->token + 1))
        (void)(stn_load_take(loader, "WITH") || stn_load_take(loader, "FROM"));
    if (stn_load_take(loader, "*") || stn_ends_trigger(loader->token))
        return kind;
    return stn_load_format(loader, "%s.%s", kind, stn_load_tag(loader));
}

/* MARKER name [ON layer], where the layer may be BASE. */
static const char *read_marker_event(stn_loader *loader) {
    const char *marker = stn_load_marker(loader);
    if (!stn_load_take(loader, "ON"))
        return stn_load_format(loader, "marker.%s", marker);
    const char *layer = stn_load_take(loader, "BASE") ? "" : stn_load_layer(loader);
    return stn_load_format(loader, "marker@%s.%s", layer, marker);
}

static const char *read_event_of(stn_loader *loader, stn_trigger_word word) {
    switch (word) {
    case STN_TRIGGER_WORD_EVENT:
        return stn_load_take(loader, "*") ? "*" : stn_load_name(loader, "an event");
    case STN_TRIGGER_WORD_PRESSED:
    case STN_TRIGGER_WORD_RELEASED:
        return stn_load_format(loader, "%s.%s",
                               word == STN_TRIGGER_WORD_PRESSED ? "pressed" : "released",
                               stn_load_spelled_name(loader, STN_SPELLING_ACTIONS, "an action"));
    case STN_TRIGGER_WORD_COLLIDE:
        return read_contact_event(loader, "collide");
    case STN_TRIGGER_WORD_SEPARATE:
        return read_contact_event(loader, "separate");
    case STN_TRIGGER_WORD_MARKER:
        return read_marker_event(loader);
    case STN_TRIGGER_WORD_LOST:
        return "cue.lost";
    case STN_TRIGGER_WORD_STRIKE:
        return stn_load_strike_event(loader, !stn_ends_trigger(loader->token));
    case STN_TRIGGER_WORD_DONE:
        break;
    }
    return "done";
}

static void read_trigger_events(stn_loader *loader, stn_trigger_draft *trigger) {
    size_t count = 0;
    const char **event = NULL;
    do {
        uint32_t seen = 0;
        for (const char *const *word = stn_event_trigger_words; *word; word++)
            stn_load_want(loader, *word);
        int word = stn_load_is_trigger(loader, loader->token)
                       ? stn_load_option(loader, stn_event_trigger_words, &seen)
                       : -1;
        if (word < 0)
            stn_load_fail(loader, loader->token,
                          "OR joins events only with events; give this a WHEN of its own");
        event = stn_load_append(loader, (void *)&trigger->events, &count, sizeof *event);
        if (event)
            *event = word < 0 ? "" : read_event_of(loader, (stn_trigger_word)word);
        if (word == STN_TRIGGER_WORD_EVENT)
            read_event_value_names(loader, trigger);
    } while (stn_load_take(loader, "OR") || stn_load_take(loader, "||"));
    stn_load_append(loader, (void *)&trigger->events, &count, sizeof *event);
    trigger->kind = STN_TRIGGER_EVENT;
}

const char *stn_load_both(stn_loader *loader, const char *first, const char *second) {
    if (!first || !second)
        return first ? first : second;
    return stn_load_format(loader, "(%s) AND (%s)", first, second);
}

/* So that a misspelt trigger is met with the right one. */
static void expect_trigger_words(stn_loader *loader) {
    static const char *const more[] = {"AFTER", "EVERY", "HELD", NULL};
    for (const char *const *word = stn_event_trigger_words; *word; word++)
        loader->expected[loader->expected_count++] = *word;
    for (const char *const *word = more; *word; word++)
        loader->expected[loader->expected_count++] = *word;
    for (size_t i = 0; i < loader->expected_count; i++)
        stn_load_want(loader, loader->expected[i]);
}

static bool take_and_word(stn_loader *loader) {
    return stn_load_take(loader, "AND") || stn_load_take(loader, "&&");
}

/* Reads a condition, and returns whether a trigger follows it. */
static bool read_leading_condition(stn_loader *loader, stn_trigger_draft *trigger) {
    uint32_t slips = loader->slips;
    loader->expected_count = 0;
    expect_trigger_words(loader);
    stn_phrase condition = stn_load_phrase(loader, STN_PHRASE_CONDITION);
    trigger->when = condition.text;
    /* One unknown word and then a name is a misspelt trigger, which has had its error. */
    if (loader->slips > slips && loader->token == condition.start + 1 &&
        !stn_ends_trigger(loader->token))
        loader->lost = true;
    if (!take_and_word(loader))
        return false;
    if (condition.has_or)
        stn_load_error(loader, condition.start,
                       "put brackets around this OR, since the trigger applies to all of it");
    return true;
}

stn_trigger_draft stn_load_trigger(stn_loader *loader) {
    stn_trigger_draft trigger = {.kind = STN_TRIGGER_CONDITION, .start = loader->token};
    if (!stn_load_is_trigger(loader, loader->token)) {
        if (loader->token->kind == STN_TOKEN_END ||
            (stn_ends_trigger(loader->token) && !stn_load_symbol(loader, loader->token)))
            stn_load_expected(loader, "a condition or a trigger");
        if (!read_leading_condition(loader, &trigger))
            return trigger;
    }
    if (STN_TOKEN_IN(loader->token, "AFTER", "EVERY")) {
        bool repeats = stn_token_is(loader->token, "EVERY");
        stn_load_advance(loader, 1);
        trigger.kind = repeats ? STN_TRIGGER_EVERY : STN_TRIGGER_AFTER;
        trigger.time = stn_load_time(loader, repeats ? STN_ABOVE_ZERO : STN_NOT_NEGATIVE);
        trigger.overall = stn_load_take(loader, "OVERALL");
        if (STN_TOKEN_IN(loader->token, "OR", "||"))
            stn_load_fail(loader, loader->token,
                          "OR cannot follow a time; give what follows a WHEN of its own");
    } else {
        read_trigger_events(loader, &trigger);
    }
    if (take_and_word(loader))
        trigger.when =
            stn_load_both(loader, trigger.when, stn_load_phrase(loader, STN_PHRASE_WHOLE).text);
    return trigger;
}

/* A condition is asked every tick, and would draw a new time on each. So a variable holds one time
 * for the whole visit. */
static const char *draw_time_on_enter(stn_loader *loader, stn_amount time) {
    const stn_section *label = loader->section;
    if (!label->is_label) {
        stn_load_error(loader, time.start,
                       "a random time is drawn when a state is entered, so put this under a label");
        return time.expression;
    }
    const char *name = NULL;
    int serial = 0;
    do {
        name = stn_load_format(loader, "%s_wait_%d", label->name, ++serial);
    } while (stn_chart_find_symbol(loader->chart, name, strlen(name)));
    stance_place place = stn_load_place(loader, time.start);
    stance_statement draw = {
        .kind = STANCE_DO_SET, .name = name, .value = time.expression, .place = place};
    stance_result result = stance_chart_add_variable(
        loader->chart, &(stance_variable_desc){.name = name, .place = place});
    if (result.ok)
        result = stance_chart_add_statement(loader->chart, stn_state_full_path(label->state),
                                            STANCE_ON_ENTER, &draw);
    else if (result.status == STANCE_TOO_LARGE)
        stn_append_error(", and each random time takes one");
    stn_load_check(loader, loader->line, place.column, result);
    loader->stopped |= result.status == STANCE_TOO_LARGE;
    return name;
}

stn_amount stn_load_settle_time(stn_loader *loader, stn_amount time) {
    if (time.random)
        time.expression = draw_time_on_enter(loader, time);
    return time;
}

const char *stn_load_time_condition(stn_loader *loader, stn_amount time, bool once) {
    const char *limit = time.expression;
    if (time.in_ticks)
        return stn_load_format(loader, once ? "%s = max(ceil(%s), 0)" : "%s >= (%s)",
                               stn_load_built_in(loader, "ticks"), limit);
    if (!once)
        return stn_load_format(loader, "after(%s)", limit);
    return stn_load_format(loader, "after(%s) AND NOT after(max(%s, 0) + %s)", limit, limit,
                           stn_load_built_in(loader, "dt"));
}

const char *stn_load_rule_source(stn_loader *loader) {
    const stn_state *state = loader->section->state;
    if (loader->section->is_label)
        return stn_state_full_path(state);
    return state ? stn_load_format(loader, "/%s/*", state->path) : NULL;
}
