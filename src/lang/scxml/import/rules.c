#include "lang/scxml/import/rules.h"

#include "lang/scxml/attributes.h"
#include "lang/scxml/import/programs.h"
#include "lang/scxml/import/statements.h"
#include "lang/scxml/vocabulary.h"

#include <stdio.h>
#include <string.h>

static const char *owner_path(const stn_import *importer, const stn_element *owner) {
    return stn_import_path(importer, owner->state);
}

static const char *const *read_targets(stn_import *importer, const stn_element *element,
                                       const char *name) {
    const char **targets = stn_element_list(importer->document, element, name, false);
    for (const char **target = targets; target && *target; target++)
        *target = stn_import_path(importer, stn_import_find_state(importer, element, *target));
    return targets;
}

static const char *const *read_events(stn_import *importer, const stn_element *element) {
    const char **events = stn_element_list(importer->document, element, "stance:event", true);
    if (events)
        return events;
    events = stn_element_list(importer->document, element, "event", false);
    for (const char **event = events; event && *event; event++) {
        size_t size = strlen(*event);
        if (size > 1 && (*event)[size - 1] == '.')
            *event = stn_document_copy(importer->document, *event, size - 1);
        if (!*event)
            return NULL;
        /* To a chart, "done" alone is the end of what its own state plays. */
        if (strcmp(*event, "done") == 0)
            *event = "done.*";
        else if (strcmp(*event, ".*") == 0)
            *event = "*";
    }
    return events;
}

static const char *read_source(stn_import *importer, const stn_element *element) {
    const char *path = owner_path(importer, element->parent);
    if (!path || !stn_element_flag(importer->document, element, "stance:any", false))
        return path;
    size_t size = strlen(path) + sizeof "/*";
    char *children = stn_document_allocate(importer->document, size, 1);
    if (children)
        snprintf(children, size, "%s/*", path);
    return children;
}

static void read_trigger(stn_import *importer, const stn_element *element, stance_rule_desc *rule) {
    stn_document *document = importer->document;
    rule->after = stn_element_seconds(document, element, "stance:after");
    rule->after_updates = stn_element_count(document, element, "stance:after-updates");
    rule->every = stn_element_seconds(document, element, "stance:every");
    rule->every_updates = stn_element_count(document, element, "stance:every-updates");
    /* A timer's `event` is only a label for editors. */
    bool timed = rule->after > 0 || rule->after_updates || rule->every > 0 || rule->every_updates;
    if (!timed)
        rule->events = read_events(importer, element);
    rule->when = stn_import_condition(importer, element);
    rule->late = stn_element_flag(document, element, "stance:late", false);
    rule->immediate = stn_element_flag(document, element, "stance:immediate",
                                       !timed && !rule->events && !rule->late);
}

static void read_options(stn_document *document, const stn_element *element,
                         stance_rule_desc *rule) {
    rule->internal = stn_element_choice(document, element, "type", "internal", "external") == 1;
    rule->reenter = stn_element_flag(document, element, "stance:reenter", rule->targets != NULL);
    rule->priority = stn_element_integer(document, element, "stance:priority");
    rule->force = stn_element_flag(document, element, "stance:force", false);
    rule->push = stn_element_flag(document, element, "stance:push", false);
    rule->pop = stn_element_flag(document, element, "stance:pop", false);
    rule->disabled = stn_element_flag(document, element, "stance:disabled", false);
    rule->buffer = stn_element_flag(document, element, "stance:buffer", false);
    rule->buffer_seconds = stn_element_seconds(document, element, "stance:lifetime");
    rule->buffer_updates = stn_element_count(document, element, "stance:lifetime-updates");
    rule->payload = stn_element_bytes(document, element, "stance:payload", &rule->payload_size);
}

/* Each `rnd` in a condition has a stream, which would otherwise depend on the order of the rules.
 */
static void align_random_numbers(stn_import *importer, const stn_element *element) {
    if (stn_element_text(element, "stance:stream"))
        stance_chart_set_next_stream(
            importer->chart, element->parent->state,
            stn_element_count(importer->document, element, "stance:stream"));
}

static void add_transition(stn_import *importer, const stn_element *element) {
    stance_rule_desc rule = {.from = read_source(importer, element), .place = element->place};
    rule.targets = read_targets(importer, element, "target");
    importer->values = rule.values =
        stn_element_list(importer->document, element, "stance:values", false);
    read_trigger(importer, element, &rule);
    read_options(importer->document, element, &rule);
    rule.statements = stn_import_statements(importer, element);
    importer->values = NULL;
    align_random_numbers(importer, element);
    if (!importer->document->failed)
        stn_import_check(importer, element, stance_chart_add_rule(importer->chart, &rule));
}

static void set_default(stn_import *importer, const stn_element *owner, const stn_element *element,
                        const char *targets) {
    stance_rule_desc rule = {.from = owner_path(importer, owner), .place = element->place};
    rule.targets = read_targets(importer, element, targets);
    if (element != owner)
        rule.statements = stn_import_statements(importer, element);
    if (!owner->state)
        rule.statements = stn_import_opening(importer, rule.statements);
    if (!importer->document->failed)
        stn_import_check(importer, element, stance_chart_set_default(importer->chart, &rule));
}

/* `holder` is an <initial> or a <history>. */
static void add_default_transition(stn_import *importer, const stn_element *owner,
                                   const stn_element *holder) {
    stn_document *document = importer->document;
    const stn_element *transition = holder->first;
    if (!transition || transition->next) {
        stn_document_cannot_run(document, holder->place, "<%s> must hold exactly one <transition>",
                                stn_tag_name(holder->tag));
        return;
    }
    if (stn_element_flag(document, transition, "stance:implied", false))
        return;
    for (const stn_attribute *at = transition->attributes; at; at = at->next)
        if (strcmp(at->name, "target") != 0 && strcmp(at->name, "type") != 0 &&
            stn_element_text(transition, at->name))
            stn_document_fail(document, transition->place,
                              "the <transition> of <%s> cannot have \"%s\"",
                              stn_tag_name(holder->tag), at->name);
    stn_element_require(document, transition, "target");
    set_default(importer, owner, transition, "target");
}

static void add_statements(stn_import *importer, const stn_element *owner, stance_moment moment,
                           stance_statements statements) {
    const char *path = owner_path(importer, owner);
    for (size_t i = 0; i < statements.count && !importer->document->failed; i++) {
        const stance_statement *statement = &statements.items[i];
        if (!stance_chart_add_statement(importer->chart, path, moment, statement).ok)
            stn_document_fail(importer->document, statement->place, "%s", stance_last_error());
    }
}

static void add_guard(stn_import *importer, const stn_element *element) {
    stn_document *document = importer->document;
    stn_element_require(document, element, "gate");
    stn_element_require(document, element, "name");
    stn_element_require(document, element, "cond");
    stance_guard_desc guard = {.state = owner_path(importer, element->parent),
                               .place = element->place};
    guard.name = stn_element_name(document, element, "name");
    guard.gate = stn_element_choice(document, element, "gate", "exit", "enter") == 1
                     ? STANCE_GATE_EXIT
                     : STANCE_GATE_ENTER;
    guard.when = stn_import_condition(importer, element);
    align_random_numbers(importer, element);
    if (!document->failed)
        stn_import_check(importer, element, stance_chart_add_guard(importer->chart, &guard));
}

static void add_part(stn_import *importer, const stn_element *part) {
    bool handles = part->tag >= STN_TAG_ONENTRY && part->tag <= STN_TAG_ONEXIT;
    if (part->tag == STN_TAG_TRANSITION)
        add_transition(importer, part);
    else if ((handles || part->tag == STN_TAG_GUARD) && !part->parent->state)
        stn_document_fail(importer->document, part->place,
                          "<%s> cannot be inside the state with stance:root",
                          stn_tag_name(part->tag));
    else if (handles)
        add_statements(importer, part->parent, (stance_moment)(part->tag - STN_TAG_ONENTRY),
                       stn_import_statements(importer, part));
    else if (part->tag == STN_TAG_GUARD)
        add_guard(importer, part);
}

/* Editors name the only top state as the initial one, and that may be the wrapper. */
static bool holds_wrapper(const stn_element *element) {
    for (const stn_element *child = element->first; child; child = child->next)
        if (child->tag == STN_TAG_STATE && !child->state)
            return true;
    return false;
}

void stn_import_behaviour(stn_import *importer, const stn_element *element) {
    if (element->tag == STN_TAG_HISTORY) {
        if (element->first)
            add_default_transition(importer, element, element);
        return;
    }
    bool has_initial = stn_element_text(element, "initial") != NULL;
    if (has_initial && !holds_wrapper(element))
        set_default(importer, element, element, "initial");
    if (element->state && importer->late)
        add_statements(importer, element, STANCE_ON_ENTER, stn_import_late_data(importer, element));
    for (const stn_element *part = element->first; part; part = part->next) {
        if (importer->document->failed)
            return;
        if (part->tag != STN_TAG_INITIAL) {
            add_part(importer, part);
        } else if (has_initial) {
            stn_document_fail(importer->document, part->place,
                              "this <%s> already says which state is its initial one",
                              stn_tag_name(element->tag));
        } else {
            has_initial = true;
            add_default_transition(importer, element, part);
        }
    }
    if (element->state)
        add_statements(importer, element, STANCE_ON_ENTER,
                       stn_import_after_entry(importer, element));
}

void stn_import_add_opening(stn_import *importer) {
    if (importer->document->failed ||
        stance_chart_default_rule(importer->chart, 0).target_count > 0)
        return;
    const stn_element *root = importer->document->root;
    stance_rule_desc rule = {
        .to = stn_import_path(importer, stance_chart_state(importer->chart, 0).initial),
        .statements = stn_import_opening(importer, (stance_statements){0}),
        .place = root->place};
    if (rule.statements.count > 0 && !importer->document->failed)
        stn_import_check(importer, root, stance_chart_set_default(importer->chart, &rule));
}
