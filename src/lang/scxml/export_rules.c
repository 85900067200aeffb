/* Rules as transitions. An option is written only where an import would assume otherwise. */
#include "lang/scxml/export.h"

#include "base/number.h"

#include <stdio.h>
#include <string.h>

void stn_export_targets(stn_export *exporter, const char *attribute, const stn_rule *rule) {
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
static void write_timer(stn_export *exporter, const stn_rule *rule) {
    bool after = rule->trigger == STN_TRIGGER_AFTER;
    bool timed = rule->time.seconds > 0;
    char label[64];
    snprintf(label, sizeof label, "%s_%s%s", after ? "after" : "every",
             stn_number_text(timed ? rule->time.seconds : rule->time.updates).text,
             timed ? "s" : "_updates");
    stn_markup_attribute(&exporter->markup, "event", stn_export_plain_name(exporter, label));
    stn_markup_duration(&exporter->markup, after ? "stance:after" : "stance:every",
                        after ? "stance:after-updates" : "stance:every-updates", rule->time);
}

/* Between states that are never active together, and with nothing kept for later. */
static bool reenter_is_moot(const stn_export *exporter, const stn_rule *rule) {
    if (rule->any || rule->buffer || rule->target_count != 1)
        return false;
    const stn_state *target = exporter->chart->states[rule->targets[0]];
    const stn_state *common = stn_common_state(exporter->state, target);
    return !target->history && !common->parallel && common != target && common != exporter->state;
}

static void write_destination(stn_export *exporter, const stn_rule *rule) {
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

static void write_payload(stn_markup *markup, const stn_rule *rule) {
    const uint8_t *bytes = rule->payload;
    stn_markup_begin(markup, "stance:payload");
    for (size_t i = 0; i < rule->payload_size; i++) {
        char digits[3];
        snprintf(digits, sizeof digits, "%02x", bytes[i]);
        stn_markup_text(markup, digits);
    }
    stn_markup_end(markup);
}

static void write_options(stn_markup *markup, const stn_rule *rule) {
    stn_markup_flag(markup, "stance:immediate", rule->immediate,
                    rule->trigger == STN_TRIGGER_CONDITION && !rule->late);
    stn_markup_flag(markup, "stance:late", rule->late, false);
    stn_markup_number(markup, "stance:priority", rule->priority);
    stn_markup_flag(markup, "stance:force", rule->force, false);
    stn_markup_flag(markup, "stance:buffer", rule->buffer, false);
    stn_markup_duration(markup, "stance:lifetime", "stance:lifetime-updates", rule->lifetime);
    stn_markup_flag(markup, "stance:disabled", rule->disabled || rule->condition, false);
    if (rule->payload_size > 0)
        write_payload(markup, rule);
}

void stn_export_rules(stn_export *exporter, const stn_rule_list *rules) {
    for (const stn_link *link = rules->first; link; link = link->next) {
        const stn_rule *rule = link->rule;
        if (rule->condition)
            stn_export_omit(exporter, rule->place, "a rule whose condition is a callback", NULL);
        if (rule->action)
            stn_export_omit(exporter, rule->place, "a rule whose action is a callback", NULL);
        stn_markup_open(&exporter->markup, STN_TAG_TRANSITION);
        if (rule->trigger == STN_TRIGGER_EVENT)
            stn_export_events(exporter, rule->events, rule->event_count, true);
        else if (rule->trigger != STN_TRIGGER_CONDITION)
            write_timer(exporter, rule);
        if (rule->when)
            stn_export_condition(exporter, rule->when);
        write_destination(exporter, rule);
        write_options(&exporter->markup, rule);
        stn_export_statements(exporter, rule->statements);
        stn_markup_close(&exporter->markup, STN_TAG_TRANSITION);
    }
}
