/* Checks rules, and adds them to a chart. */
#include "chart/events.h"

#include "base/bytes.h"
#include "chart/calm.h"
#include "chart/extend.h"
#include "chart/lookup.h"
#include "chart/rule_index.h"
#include "chart/statements.h"
#include "chart/states.h"
#include "chart/values.h"
#include "chart/vocabulary.h"

#include <string.h>

/* A description gives one name or a list; this is either. */
typedef struct {
    const char *const *items;
    uint32_t count;
} rule_names;

static rule_names names_from(const char *const *one, const char *const *list) {
    if (!list)
        return (rule_names){one, *one != NULL};
    uint32_t count = 0;
    while (list[count])
        count++;
    return (rule_names){list, count};
}

static const char *contradiction_in(const stance_rule_desc *desc) {
    bool has_target = desc->to || (desc->targets && desc->targets[0]);
    bool has_event = desc->event || desc->events;
    bool has_after = desc->after != 0 || desc->after_updates || desc->after_time;
    bool has_every = desc->every != 0 || desc->every_updates || desc->every_time;
    if ((desc->from && desc->sources) || (desc->to && desc->targets) ||
        (desc->event && desc->events))
        return "it has both one name and a list of them";
    if ((desc->sources && !desc->sources[0]) || (desc->events && !desc->events[0]))
        return "its list of sources or events is empty";
    if (has_event + has_after + has_every > 1)
        return "it has more than one trigger; put the rest in `when`, as in \"after(2)\"";
    if (desc->every != 0 && desc->every_updates)
        return "its interval is given both in seconds and in updates";
    if (desc->overall && !has_after && !has_every)
        return "it is `overall`, but has no time or interval";
    if (desc->overall && desc->after != 0 && desc->after_updates)
        return "its overall time is given both in seconds and in updates";
    if (desc->values && desc->values[0] && !has_event)
        return "it names values, but has no event to bring them";
    if (desc->arguments && !has_target)
        return "it has values to give, but no target";
    if (desc->pop && (has_target || desc->push))
        return "it pops, so it cannot also have a target";
    if (desc->push && !has_target)
        return "it pushes, but has no target";
    if (desc->immediate && (has_event || desc->late))
        return "an immediate rule cannot be late or have an event";
    return NULL;
}

static stance_result resolve_any_scope(stance_chart *chart, const char *from, stn_state **scope) {
    size_t size = from ? strlen(from) : 0;
    *scope = stn_chart_root(chart);
    if (size > 2)
        STN_TRY(stn_chart_resolve_near(chart, 0, from, size - 2, scope));
    if ((*scope)->parallel)
        return stn_fault(&chart->faults, STANCE_BAD_ARGUMENT,
                         "\"%s\" is parallel, so give the rule to it or to one of its regions",
                         (*scope)->path);
    return stn_ok();
}

static bool means_any_state(const char *from) {
    size_t size = from ? strlen(from) : 0;
    return !from || strcmp(from, "*") == 0 || (size >= 2 && strcmp(from + size - 2, "/*") == 0);
}

static stance_result resolve_all(stance_chart *chart, rule_names names,
                                 const stance_state_id **found, uint32_t *count) {
    stance_state_id *ids = stn_chart_allocate(chart, names.count, sizeof *ids);
    if (!ids)
        return stn_out_of_memory();
    for (uint32_t i = 0; i < names.count; i++) {
        stn_state *state = NULL;
        STN_TRY(stn_chart_resolve(chart, names.items[i], &state));
        ids[i] = state->id;
    }
    *found = ids;
    *count = names.count;
    return stn_ok();
}

static stance_result compile_sources(stance_chart *chart, const stance_rule_desc *desc,
                                     stn_rule *rule) {
    rule->any = !desc->sources && means_any_state(desc->from);
    if (!rule->any)
        return resolve_all(chart, names_from(&desc->from, desc->sources), &rule->sources,
                           &rule->source_count);
    stn_state *scope;
    STN_TRY(resolve_any_scope(chart, desc->from, &scope));
    rule->sources = &scope->id;
    rule->source_count = 1;
    return stn_ok();
}

static stance_result compile_targets(stance_chart *chart, const stance_rule_desc *desc,
                                     stn_rule *rule) {
    rule_names names = names_from(&desc->to, desc->targets);
    if (names.count > STANCE_MAX_ACTIVE)
        return stn_refuse(STANCE_TOO_LARGE, "a rule has at most %d targets", STANCE_MAX_ACTIVE);
    STN_TRY(resolve_all(chart, names, &rule->targets, &rule->target_count));
    for (uint32_t i = 1; i < rule->target_count; i++) {
        for (uint32_t j = 0; j < i; j++) {
            const stn_state *a = chart->states[rule->targets[j]];
            const stn_state *b = chart->states[rule->targets[i]];
            const stn_state *common = stn_common_state(a, b);
            if (!common->parallel || common == a || common == b)
                return stn_refuse(STANCE_CONFLICT,
                                  "\"%s\" and \"%s\" cannot both be targets, because they are not "
                                  "in different regions",
                                  a->path, b->path);
        }
    }
    return stn_ok();
}

static stance_result compile_trigger(stance_chart *chart, const stance_rule_desc *desc,
                                     stn_rule *rule) {
    STN_TRY(stn_check_seconds(&chart->faults, "a rule's time", desc->after));
    STN_TRY(stn_check_seconds(&chart->faults, "a rule's interval", desc->every));
    rule_names names = names_from(&desc->event, desc->events);
    const char **events = stn_chart_allocate(chart, names.count, sizeof *events);
    stance_event_id *ids = stn_chart_allocate(chart, names.count, sizeof *ids);
    if (!events || !ids)
        return stn_out_of_memory();
    for (uint32_t i = 0; i < names.count; i++) {
        STN_TRY(stn_check_short_name(&chart->faults, "event", names.items[i]));
        events[i] = stn_chart_copy_text(chart, names.items[i]);
        if (!events[i])
            return stn_out_of_memory();
        STN_TRY(stn_chart_number_pattern(chart, events[i], &ids[i]));
    }
    rule->events = events;
    rule->event_ids = ids;
    rule->event_count = names.count;
    if (names.count > 0) {
        rule->trigger = STN_TRIGGER_EVENT;
    } else if (desc->every > 0 || desc->every_updates || desc->every_time) {
        rule->trigger = STN_TRIGGER_EVERY;
        rule->time = (stn_duration){desc->every, desc->every_updates};
    } else if (desc->after > 0 || desc->after_updates || desc->after_time) {
        rule->trigger = STN_TRIGGER_AFTER;
        rule->time = (stn_duration){desc->after, desc->after_updates};
    }
    return stn_ok();
}

static stance_result compile_effects(stance_chart *chart, const stance_rule_desc *desc,
                                     stn_rule *rule) {
    STN_TRY(stn_check_seconds(&chart->faults, "a rule's buffer time", desc->buffer_seconds));
    STN_TRY(
        stn_check_payload(chart->payload_size, &chart->faults, desc->payload, desc->payload_size));
    if (desc->payload_size > 0) {
        rule->payload =
            stn_arena_copy(&chart->arena, &chart->allocator, desc->payload, desc->payload_size);
        if (!rule->payload)
            return stn_out_of_memory();
    }
    stn_parse_options options = {.scope = rule->sources[0], .place = desc->place};
    if (desc->when)
        STN_TRY(stn_expression_parse(chart, desc->when, &options, &rule->when));
    STN_TRY(stn_statements_compile(chart, options.scope, desc->statements, &rule->statements));
    if (desc->buffer_while)
        STN_TRY(stn_expression_parse(chart, desc->buffer_while, &options, &rule->buffer_while));
    if (desc->arguments) {
        stn_parse_options list = {.scope = options.scope, .list = true, .place = desc->place};
        STN_TRY(stn_expression_parse(chart, desc->arguments, &list, &rule->arguments));
        STN_TRY(stn_check_state_arguments(chart->states[rule->targets[0]], rule->arguments));
    }
    const char *timer = desc->every_time ? desc->every_time : desc->after_time;
    options.draws = true;
    return timer ? stn_expression_parse(chart, timer, &options, &rule->timer) : stn_ok();
}

static stance_result compile_with_values(stance_chart *chart, const stance_rule_desc *desc,
                                         stn_rule *rule) {
    STN_TRY(stn_chart_name_values(chart, desc->values, 0, &rule->values));
    chart->open_values = rule->values;
    stance_result result = compile_effects(chart, desc, rule);
    chart->open_values = (stn_value_names){0};
    return result;
}

/* Leaves out the condition and the times, so that tuning them keeps a reloaded rule's progress. */
static uint32_t rule_key(const stance_chart *chart, const stn_rule *rule) {
    uint64_t hash = stn_hash_mix(rule->trigger, (uint64_t)rule->any + 2U * (uint64_t)rule->push +
                                                    4U * (uint64_t)rule->pop);
    for (uint32_t i = 0; i < rule->target_count; i++)
        hash = stn_hash_mix(hash, chart->states[rule->targets[i]]->path_hash);
    for (uint32_t i = 0; i < rule->event_count; i++)
        hash = stn_hash_bytes(hash, rule->events[i], strlen(rule->events[i]));
    if (stn_rule_keeps_deadline(rule))
        hash = stn_hash_mix(hash, 1U + rule->overall + 2U * stn_timer_counts_updates(rule));
    if (rule->trigger == STN_TRIGGER_EVERY) {
        /* A count of beats means nothing at another interval. */
        stn_writer writer = {.hash_only = true, .hash = hash};
        stn_write_double(&writer, rule->time.seconds);
        hash = stn_hash_mix(writer.hash, rule->time.updates);
    }
    return (uint32_t)hash;
}

static bool rule_stays_ahead(const stn_rule *rule, const stn_rule *added) {
    return rule->priority != added->priority ? rule->priority > added->priority
                                             : rule->base <= added->base;
}

static void link_rule(stance_chart *chart, stn_rule_list *list, stn_link *link) {
    stn_link *before =
        list->last && rule_stays_ahead(list->last->rule, link->rule) ? list->last : NULL;
    stn_link **at = before ? &before->next : &list->first;
    for (; *at && rule_stays_ahead((*at)->rule, link->rule); at = &before->next)
        before = *at;
    /* A source that is named twice counts once. */
    if (before && before->rule == link->rule)
        return;
    link->next = *at;
    *at = link;
    if (!link->next)
        list->last = link;
    stn_index_rule(chart, link, before);
}

static void commit_rule(stance_chart *chart, stn_rule *rule, stn_link *links) {
    chart->rules[chart->rule_count++] = rule;
    rule->id = chart->rule_count;
    rule->key = rule_key(chart, rule);
    bool intervals = rule->trigger == STN_TRIGGER_EVERY || stn_rule_keeps_deadline(rule);
    for (uint32_t i = 0; i < rule->source_count; i++) {
        stn_state *source = chart->states[rule->sources[i]];
        links[i].rule = rule;
        link_rule(chart, rule->any ? &source->any_rules : &source->rules, &links[i]);
        stn_calm_add_rule(chart, source, rule);
        source->has_intervals |= intervals && !rule->any;
        source->children_have_intervals |= intervals && rule->any;
        const stn_state *block = rule->any ? source : source->parent;
        chart->features |= rule->overall && block->depth == 0 ? STN_HAS_AGE : 0U;
    }
    bool early = !rule->late && rule->trigger != STN_TRIGGER_EVENT;
    chart->features |= (rule->priority != 0 ? STN_HAS_PRIORITIES : 0U) |
                       (early ? STN_HAS_EARLY_RULES : 0U) | (rule->late ? STN_HAS_LATE_RULES : 0U) |
                       (rule->immediate ? STN_HAS_IMMEDIATE_RULES : 0U) |
                       (intervals ? STN_HAS_INTERVALS : 0U);
    stn_chart_revise(chart, (uint64_t)rule->sources[0] << 32 | rule->key);
}

stance_result stance_chart_add_rule(stance_chart *chart, const stance_rule_desc *desc) {
    if (!chart || !desc)
        return stn_null_argument(chart, "the rule's description");
    chart->open_values = (stn_value_names){0};
    const char *problem = contradiction_in(desc);
    if (problem)
        return stn_fault(&chart->faults, STANCE_BAD_ARGUMENT, "cannot add the rule: %s", problem);
    stance_rule_desc inherited = *desc;
    bool is_left_out;
    STN_TRY(stn_chart_inherit_rule(chart, &inherited, &is_left_out));
    if (is_left_out)
        return stn_ok();
    desc = &inherited;
    stn_rule *rule = stn_chart_allocate(chart, 1, sizeof *rule);
    if (!rule)
        return stn_out_of_memory();
    *rule = (stn_rule){
        .base = chart->extension ? chart->extension->depth : 0,
        .priority = desc->priority,
        .force = desc->force,
        .reenter = desc->reenter,
        .internal = desc->internal,
        .late = desc->late,
        .immediate = desc->immediate,
        .push = desc->push,
        .pop = desc->pop,
        .buffer =
            desc->buffer || desc->buffer_seconds > 0 || desc->buffer_updates || desc->buffer_while,
        .overall = desc->overall,
        .timer_in_updates = desc->time_in_updates,
        .disabled = desc->disabled,
        .condition = desc->condition,
        .lifetime = {desc->buffer_seconds, desc->buffer_updates},
        .action = desc->action,
        .data = desc->data,
        .payload_size = desc->payload_size,
        .place = desc->place,
    };
    STN_TRY(compile_sources(chart, desc, rule));
    STN_TRY(compile_targets(chart, desc, rule));
    STN_TRY(compile_trigger(chart, desc, rule));
    STN_TRY(compile_with_values(chart, desc, rule));
    stn_link *links = stn_chart_allocate(chart, rule->source_count, sizeof *links);
    if (!links || !stn_reserve(&chart->allocator, &chart->rules, &chart->rule_capacity,
                               (size_t)chart->rule_count + 1, sizeof(stn_rule *)))
        return stn_out_of_memory();
    commit_rule(chart, rule, links);
    return stn_ok();
}

uint32_t stance_chart_rule_count(const stance_chart *chart) {
    return stn_chart_given(chart) ? chart->rule_count : 0;
}

stance_result stance_chart_enable_rule(stance_chart *chart, stance_rule_id rule, bool enabled) {
    if (!chart)
        return stn_null_argument(chart, "");
    if (rule - 1 >= chart->rule_count)
        return stn_refuse(STANCE_UNKNOWN_NAME, "there is no rule number %u", (unsigned)rule);
    if (chart->rules[rule - 1]->disabled == enabled) {
        chart->rules[rule - 1]->disabled = !enabled;
        chart->revision++;
    }
    return stn_ok();
}

static stance_result check_default_targets(const stance_chart *chart, const stn_state *owner,
                                           const stn_rule *rule) {
    const stn_state *scope = owner->history ? owner->parent : owner;
    if (rule->target_count == 0)
        return stn_fault(&chart->faults, STANCE_BAD_ARGUMENT, "a default needs a target");
    for (uint32_t i = 0; i < rule->target_count; i++) {
        const stn_state *target = chart->states[rule->targets[i]];
        if (!stn_state_is_within(target->parent, scope))
            return stn_refuse(STANCE_CONFLICT, "the default \"%s\" is not inside \"%s\"",
                              target->path, scope->path);
        if (owner->history && target->history && target->parent == scope)
            return stn_refuse(STANCE_CONFLICT,
                              "the default of the history \"%s\" cannot be a history beside it",
                              owner->path);
    }
    return stn_ok();
}

stance_result stance_chart_set_default(stance_chart *chart, const stance_rule_desc *desc) {
    if (!chart || !desc)
        return stn_null_argument(chart, "the rule's description");
    if (stn_chart_replaces_state(chart, desc->from))
        return stn_ok();
    stn_state *owner = stn_chart_root(chart);
    stance_rule_desc inherited = {.statements = desc->statements, .place = desc->place};
    if (!desc->from && stn_chart_keeps_its_start(chart)) {
        inherited.to = stn_state_full_path(owner->initial);
        desc = &inherited;
    }
    if (desc->from)
        STN_TRY(stn_chart_resolve(chart, desc->from, &owner));
    stn_rule *rule = stn_chart_allocate(chart, 1, sizeof *rule);
    if (!rule)
        return stn_out_of_memory();
    *rule = (stn_rule){.sources = &owner->id, .source_count = 1, .place = desc->place};
    STN_TRY(compile_targets(chart, desc, rule));
    STN_TRY(check_default_targets(chart, owner, rule));
    STN_TRY(stn_statements_compile(chart, owner->id, desc->statements, &rule->statements));
    owner->default_rule = rule;
    chart->revision++;
    return stn_ok();
}
