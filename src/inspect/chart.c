/* A chart's settings, states, rules and guards. */
#include "chart/chart.h"
#include "inspect/expressions.h"
#include "inspect/list.h"

stance_chart_desc stance_chart_description(const stance_chart *chart) {
    if (!stn_chart_given(chart))
        return (stance_chart_desc){0};
    return (stance_chart_desc){.name = chart->name,
                               .payload_size = chart->payload_size,
                               .event_capacity = chart->event_capacity,
                               .stack_depth = chart->stack_depth,
                               .recent_states = chart->recent_states,
                               .ignore_case = chart->ignore_case,
                               .allocator = chart->allocator,
                               .on_fault = chart->faults.handler,
                               .fault_data = chart->faults.data,
                               .file = chart->file,
                               .source = chart->source};
}

uint32_t stance_chart_user_count(const stance_chart *chart) {
    if (!stn_chart_given(chart))
        return 0;
    stn_mutex *lock = (stn_mutex *)&chart->users_lock;
    stn_mutex_lock(lock);
    uint32_t users = chart->users;
    stn_mutex_unlock(lock);
    return users;
}

void stance_chart_visit_events(const stance_chart *chart,
                               void (*visit)(const char *event, void *data), void *data) {
    if (!chart || !visit) {
        (void)stn_null_argument(chart, "the visitor");
        return;
    }
    for (uint32_t rule = 0; rule < chart->rule_count; rule++)
        for (uint32_t i = 0; i < chart->rules[rule]->event_count; i++)
            visit(chart->rules[rule]->events[i], data);
    for (uint32_t i = 0; i < chart->release_count; i++)
        visit(chart->releases[i], data);
}

static stance_state_id id_or_none(const stn_state *state) {
    return state ? state->id : 0;
}

static void list_value_names(const char *names[STANCE_MAX_VALUES], stn_value_names values) {
    for (uint32_t i = 0; i < values.count; i++)
        names[i] = values.names[i].name;
}

stance_state_info stance_chart_state(const stance_chart *chart, stance_state_id state) {
    if (!stn_chart_given(chart) || state > chart->state_count)
        return (stance_state_info){0};
    const stn_state *found = chart->states[state];
    stance_state_info info = {.id = state,
                              .name = found->name,
                              .path = found->path,
                              .full_path = stn_state_full_path(found),
                              .parent = id_or_none(found->parent),
                              .first_child = id_or_none(found->first_child),
                              .next_sibling = id_or_none(found->next_sibling),
                              .initial = id_or_none(found->initial),
                              .depth = found->depth,
                              .parallel = found->parallel,
                              .final = found->final,
                              .remember = (stance_history)found->remember,
                              .history = (stance_history)found->history,
                              .has_key = found->has_key,
                              .key = found->has_key ? found->key : 0,
                              .has_enter = found->enter != NULL,
                              .has_update = found->update != NULL,
                              .has_exit = found->exit != NULL,
                              .has_event = found->event != NULL,
                              .has_batch_update = found->batch_update != NULL,
                              .rules = {found->rules.first, chart},
                              .any_rules = {found->any_rules.first, chart},
                              .guards = {{found->guards[STANCE_GATE_EXIT], chart},
                                         {found->guards[STANCE_GATE_ENTER], chart}},
                              .statements = {{found->statements[STANCE_ON_ENTER], chart},
                                             {found->statements[STANCE_ON_UPDATE], chart},
                                             {found->statements[STANCE_ON_EXIT], chart}},
                              .place = found->place};
    list_value_names(info.values, found->values);
    return info;
}

static stance_rule_info inspect_rule(const stance_chart *chart, const stn_rule *rule) {
    static const stance_trigger triggers[] = {[STN_TRIGGER_CONDITION] = STANCE_TRIGGER_CONDITION,
                                              [STN_TRIGGER_EVENT] = STANCE_TRIGGER_EVENT,
                                              [STN_TRIGGER_AFTER] = STANCE_TRIGGER_AFTER,
                                              [STN_TRIGGER_EVERY] = STANCE_TRIGGER_EVERY};
    stance_rule_info info = {.id = rule->id,
                             .sources = rule->sources,
                             .targets = rule->targets,
                             .source_count = rule->source_count,
                             .target_count = rule->target_count,
                             .any = rule->any,
                             .trigger = triggers[rule->trigger],
                             .events = rule->events,
                             .event_count = rule->event_count,
                             .seconds = rule->time.seconds,
                             .updates = rule->time.updates,
                             .when = stn_inspect_expression(chart, rule->when),
                             .statements = {rule->statements, chart},
                             .has_condition = rule->condition != NULL,
                             .has_action = rule->action != NULL,
                             .priority = rule->priority,
                             .force = rule->force,
                             .reenter = rule->reenter,
                             .internal = rule->internal,
                             .late = rule->late,
                             .immediate = rule->immediate,
                             .push = rule->push,
                             .pop = rule->pop,
                             .buffer = rule->buffer,
                             .disabled = rule->disabled,
                             .buffer_seconds = rule->lifetime.seconds,
                             .buffer_updates = rule->lifetime.updates,
                             .payload = rule->payload,
                             .payload_size = rule->payload_size,
                             .place = rule->place,
                             .origin = {rule, chart},
                             .arguments = stn_inspect_expression(chart, rule->arguments),
                             .buffer_while = stn_inspect_expression(chart, rule->buffer_while),
                             .time = stn_inspect_expression(chart, rule->timer),
                             .time_in_updates = rule->timer_in_updates,
                             .overall = rule->overall};
    list_value_names(info.values, rule->values);
    return info;
}

stance_rule_info stance_chart_rule(const stance_chart *chart, stance_rule_id rule) {
    if (!stn_chart_given(chart) || rule == 0 || rule > chart->rule_count)
        return (stance_rule_info){0};
    return inspect_rule(chart, chart->rules[rule - 1]);
}

stance_rule_info stance_chart_default_rule(const stance_chart *chart, stance_state_id state) {
    if (!stn_chart_given(chart) || state > chart->state_count ||
        !chart->states[state]->default_rule)
        return (stance_rule_info){0};
    return inspect_rule(chart, chart->states[state]->default_rule);
}

bool stance_rule_list_next(stance_rule_list *list, stance_rule_info *rule) {
    if (!stn_list_step_given(list, rule) || !list->first)
        return false;
    const stn_link *link = list->first;
    list->first = link->next;
    *rule = inspect_rule(list->chart, link->rule);
    return true;
}

bool stance_guard_list_next(stance_guard_list *list, stance_guard_info *guard) {
    if (!stn_list_step_given(list, guard) || !list->first)
        return false;
    const stn_guard *found = list->first;
    list->first = found->next;
    *guard = (stance_guard_info){.name = found->name,
                                 .when = stn_inspect_expression(list->chart, found->when),
                                 .has_callback = found->function != NULL,
                                 .place = found->place};
    return true;
}
