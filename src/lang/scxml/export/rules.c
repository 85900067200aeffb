#include "lang/scxml/export/rules.h"

#include "lang/scxml/export/expressions.h"

#include "base/number.h"
#include "lang/scxml/export/ids.h"
#include "lang/scxml/export/statements.h"

#include <stdio.h>
#include <string.h>

void stn_export_targets(stn_export *exporter, const char *attribute, const stance_rule_info *rule) {
    stn_markup_begin(&exporter->markup, attribute);
    for (uint32_t i = 0; i < rule->target_count; i++) {
        stn_markup_text(&exporter->markup, i > 0 ? " " : "");
        stn_markup_text(&exporter->markup, exporter->states[rule->targets[i]].id);
    }
    stn_markup_end(&exporter->markup);
}

static bool is_plain_event(stn_export *exporter, const char *event, bool heard) {
    size_t size = strlen(event);
    if (heard && size > 2 && strcmp(event + size - 2, ".*") == 0)
        size -= 2;
    return (heard && strcmp(event, "*") == 0) ||
           (event[0] != '.' && strncmp(stn_export_plain_name(exporter, event), event, size) == 0);
}

/* `heard` is for a rule's, which are patterns. */
void stn_export_events(stn_export *exporter, const char *const *events, uint32_t count,
                       bool heard) {
    stn_markup *markup = &exporter->markup;
    bool exact = true;
    stn_markup_begin(markup, "event");
    for (uint32_t i = 0; i < count; i++) {
        bool plain = is_plain_event(exporter, events[i], heard);
        exact = exact && plain && !(heard && strcmp(events[i], "done") == 0);
        stn_markup_text(markup, i > 0 ? " " : "");
        stn_markup_text(markup, plain ? events[i] : stn_export_plain_name(exporter, events[i]));
    }
    stn_markup_end(markup);
    if (exact)
        return;
    stn_markup_begin(markup, "stance:event");
    for (uint32_t i = 0; i < count; i++) {
        stn_markup_text(markup, i > 0 ? " " : "");
        stn_markup_name_text(markup, events[i], true);
    }
    stn_markup_end(markup);
}

/* With an event that nothing sends, editors label the arrow and other engines leave it untaken. */
static void write_timer(stn_export *exporter, const stance_rule_info *rule) {
    bool after = rule->trigger == STANCE_TRIGGER_AFTER;
    bool timed = rule->seconds > 0;
    char label[64];
    snprintf(label, sizeof label, "%s_%s%s", after ? "after" : "every",
             stn_number_text(timed ? rule->seconds : rule->updates).text, timed ? "s" : "_updates");
    stn_markup_attribute(&exporter->markup, "event", stn_export_plain_name(exporter, label));
    stn_markup_duration(&exporter->markup, after ? "stance:after" : "stance:every",
                        after ? "stance:after-updates" : "stance:every-updates", rule->seconds,
                        rule->updates);
}

/* The innermost state that both are within, which may be one of them. */
static stance_state_info common_state(const stance_chart *chart, stance_state_info a,
                                      stance_state_info b) {
    while (a.id != b.id) {
        stance_state_info *deeper = a.depth > b.depth ? &a : &b;
        *deeper = stance_chart_state(chart, deeper->parent);
    }
    return a;
}

/* Between states that are never active together, and with nothing kept for later. */
static bool reenter_is_moot(const stn_export *exporter, const stance_rule_info *rule) {
    if (rule->any || rule->buffer || rule->target_count != 1)
        return false;
    stance_state_info source = stance_chart_state(exporter->chart, exporter->state);
    stance_state_info target = stance_chart_state(exporter->chart, rule->targets[0]);
    stance_state_info common = common_state(exporter->chart, source, target);
    return !target.history && !common.parallel && common.id != target.id && common.id != source.id;
}

static void write_destination(stn_export *exporter, const stance_rule_info *rule) {
    stn_markup *markup = &exporter->markup;
    bool has_target = rule->target_count > 0;
    if (has_target)
        stn_export_targets(exporter, "target", rule);
    /* An any-state rule stands on the parent, which it does not leave. */
    if (has_target && (rule->internal || rule->any))
        stn_markup_attribute(markup, "type", "internal");
    stn_markup_flag(markup, "stance:any", rule->any, false);
    if (!reenter_is_moot(exporter, rule))
        stn_markup_flag(markup, "stance:reenter", rule->reenter, has_target);
    stn_markup_flag(markup, "stance:push", rule->push, false);
    stn_markup_flag(markup, "stance:pop", rule->pop, false);
}

static void write_payload(stn_markup *markup, const stance_rule_info *rule) {
    const uint8_t *bytes = rule->payload;
    stn_markup_begin(markup, "stance:payload");
    for (size_t i = 0; i < rule->payload_size; i++) {
        char digits[3];
        snprintf(digits, sizeof digits, "%02x", bytes[i]);
        stn_markup_text(markup, digits);
    }
    stn_markup_end(markup);
}

static void write_options(stn_markup *markup, const stance_rule_info *rule) {
    stn_markup_flag(markup, "stance:immediate", rule->immediate,
                    rule->trigger == STANCE_TRIGGER_CONDITION && !rule->late);
    stn_markup_flag(markup, "stance:late", rule->late, false);
    stn_markup_number(markup, "stance:priority", rule->priority);
    stn_markup_flag(markup, "stance:force", rule->force, false);
    stn_markup_flag(markup, "stance:buffer", rule->buffer, false);
    stn_markup_duration(markup, "stance:lifetime", "stance:lifetime-updates", rule->buffer_seconds,
                        rule->buffer_updates);
    stn_markup_flag(markup, "stance:disabled", rule->disabled || rule->has_condition, false);
    if (rule->payload_size > 0)
        write_payload(markup, rule);
}

static void write_values(stn_export *exporter, const stance_rule_info *rule) {
    if (!rule->values[0])
        return;
    exporter->values = rule->values;
    stn_markup_begin(&exporter->markup, "stance:values");
    for (size_t i = 0; i < STANCE_MAX_VALUES && rule->values[i]; i++) {
        stn_markup_text(&exporter->markup, i > 0 ? " " : "");
        stn_markup_text(&exporter->markup, rule->values[i]);
    }
    stn_markup_end(&exporter->markup);
}

static void write_rule(stn_export *exporter, const stance_rule_info *rule) {
    if (rule->has_condition)
        stn_export_omit(exporter, rule->place, "a rule whose condition is a callback", NULL);
    if (rule->has_action)
        stn_export_omit(exporter, rule->place, "a rule whose action is a callback", NULL);
    if (rule->arguments.text)
        stn_export_omit(exporter, rule->place, "a rule that gives the values",
                        rule->arguments.text);
    if (rule->buffer_while.text)
        stn_export_omit(exporter, rule->place, "a rule that is buffered while",
                        rule->buffer_while.text);
    if (rule->time.text || rule->overall) {
        stn_export_omit(exporter, rule->place, "a rule whose time is overall or an expression",
                        NULL);
        return;
    }
    stn_markup_open(&exporter->markup, STN_TAG_TRANSITION);
    if (rule->trigger == STANCE_TRIGGER_EVENT)
        stn_export_events(exporter, rule->events, rule->event_count, true);
    else if (rule->trigger != STANCE_TRIGGER_CONDITION)
        write_timer(exporter, rule);
    write_values(exporter, rule);
    stn_reach reach = stn_export_reach(exporter, &rule->when);
    if (rule->when.text || rule->has_condition)
        stn_export_condition(exporter, &rule->when, rule->has_condition ? STN_REACH_NOBODY : reach);
    stn_export_stream(exporter, &rule->when);
    write_destination(exporter, rule);
    write_options(&exporter->markup, rule);
    stn_export_statements(exporter, rule->statements);
    stn_markup_close(&exporter->markup, STN_TAG_TRANSITION);
    exporter->values = NULL;
}

void stn_export_rules(stn_export *exporter, stance_rule_list rules) {
    for (stance_rule_info rule; stance_rule_list_next(&rules, &rule);)
        write_rule(exporter, &rule);
}
