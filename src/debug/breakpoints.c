#include "debug/breakpoints.h"

#include "debug/clock.h"
#include "debug/words.h"
#include "explain/ask.h"

#include <stance/explain.h>
#include <string.h>

_Static_assert(STANCE_MAX_BREAKPOINTS <= 32, "a traced target has a bit for each");

static const char *const break_kind_names[STN_BREAK_KINDS] = {"",        "enter", "exit", "rule",
                                                              "refusal", "fault", "when"};

static bool is_in_break_scope(const stn_breakpoint *point, const stn_traced_target *traced) {
    if (point->handle)
        return point->handle == stn_traced_handle(traced);
    return strcmp(point->scope, "*") == 0 ||
           strcmp(point->scope, traced->group->store->chart->name) == 0;
}

/* The first to be met in a tick is the one that is shown. */
static void stop_at_breakpoint(stance_debugger *debugger, uint32_t slot,
                               const stn_traced_target *traced) {
    if (debugger->stop_handle)
        return;
    stn_debugger_set_paused(debugger, true);
    debugger->stops++;
    debugger->stop_handle = stn_traced_handle(traced);
    debugger->stop_slot = slot;
}

static stn_break_kind break_kind_of_notice(stance_notice_kind kind) {
    switch (kind) {
    case STANCE_NOTICE_ENTER:
        return STN_BREAK_ENTER;
    case STANCE_NOTICE_EXIT:
        return STN_BREAK_EXIT;
    case STANCE_NOTICE_REFUSED:
        return STN_BREAK_REFUSAL;
    case STANCE_NOTICE_FAULT:
        return STN_BREAK_FAULT;
    default:
        return STN_BREAK_NONE;
    }
}

void stn_break_on_notice(void *data, const stn_traced_target *traced, const stance_notice *notice) {
    stance_debugger *debugger = data;
    stn_break_kind kind = break_kind_of_notice(notice->kind);
    const char *path = traced->group->store->chart->states[notice->state]->path;
    for (uint32_t slot = 0; kind && slot < STANCE_MAX_BREAKPOINTS; slot++) {
        const stn_breakpoint *point = &debugger->breakpoints[slot];
        if (point->kind == kind && is_in_break_scope(point, traced) &&
            (!*point->what || (notice->state && strcmp(point->what, path) == 0)))
            stop_at_breakpoint(debugger, slot, traced);
    }
}

void stn_break_on_rule(void *data, const stn_traced_target *traced, const stn_rule *rule) {
    stance_debugger *debugger = data;
    for (uint32_t slot = 0; slot < STANCE_MAX_BREAKPOINTS; slot++) {
        const stn_breakpoint *point = &debugger->breakpoints[slot];
        if (point->kind == STN_BREAK_RULE && point->rule_key == rule->key &&
            is_in_break_scope(point, traced))
            stop_at_breakpoint(debugger, slot, traced);
    }
}

/* NULL where it cannot be read, which sets the last error the first time. */
static const stn_node *condition_in_chart(stance_debugger *debugger, stn_breakpoint *point,
                                          stance_chart *chart) {
    for (uint32_t i = 0; i < point->parsed_count; i++)
        if (point->parsed[i].chart == chart)
            return point->parsed[i].root;
    if (!stn_reserve(&debugger->allocator, &point->parsed, &point->parsed_capacity,
                     (size_t)point->parsed_count + 1, sizeof *point->parsed))
        return NULL;
    stance_expression_info condition = {0};
    (void)stance_chart_parse_expression(chart, point->what, &condition);
    point->parsed[point->parsed_count++] = (stn_parsed_condition){chart, condition.terms.first};
    return condition.terms.first;
}

static void ask_break_condition(stance_debugger *debugger, uint32_t slot,
                                stn_traced_target *traced) {
    stance_machine *machine = stn_traced_machine(traced);
    const stn_node *root =
        condition_in_chart(debugger, &debugger->breakpoints[slot], traced->group->store->chart);
    uint32_t bit = 1U << slot;
    bool holds =
        root && stn_is_true(stn_ask_node(machine, stance_machine_current_id(machine), root));
    if (holds && !(traced->holding & bit))
        stop_at_breakpoint(debugger, slot, traced);
    traced->holding = holds ? traced->holding | bit : traced->holding & ~bit;
}

void stn_break_on_conditions(stance_debugger *debugger) {
    for (uint32_t slot = 0; slot < STANCE_MAX_BREAKPOINTS; slot++) {
        if (debugger->breakpoints[slot].kind != STN_BREAK_WHEN)
            continue;
        STN_EACH_TRACED_TARGET(traced, debugger->trace)
            if (is_in_break_scope(&debugger->breakpoints[slot], traced))
                ask_break_condition(debugger, slot, traced);
    }
}

void stn_debugger_forget_conditions(stance_debugger *debugger) {
    for (uint32_t slot = 0; slot < STANCE_MAX_BREAKPOINTS; slot++)
        debugger->breakpoints[slot].parsed_count = 0;
}

/* Whether `what` names something in this chart. If not, the last error says why. */
static bool fit_breakpoint(stance_debugger *debugger, stn_breakpoint *point, stance_chart *chart) {
    if (point->kind == STN_BREAK_WHEN)
        return condition_in_chart(debugger, point, chart) != NULL;
    uint64_t rule = 0;
    if (point->kind == STN_BREAK_RULE) {
        if (stn_debug_whole(point->what, chart->rule_count, &rule).ok && rule > 0)
            point->rule_key = chart->rules[rule - 1]->key;
        else
            stn_set_error("there is no rule number \"%s\"", point->what);
        return rule > 0;
    }
    for (stance_state_id id = 1; *point->what && id <= chart->state_count; id++)
        if (point->kind != STN_BREAK_FAULT && strcmp(chart->states[id]->path, point->what) == 0)
            return true;
    stn_set_error("no state has the path \"%s\"", point->what);
    return !*point->what;
}

static stance_result check_breakpoint(stance_debugger *debugger, stn_breakpoint *point) {
    stn_set_error("\"%s\" is no target or chart that is traced now", point->scope);
    STN_EACH_TRACED_TARGET(traced, debugger->trace)
        if (is_in_break_scope(point, traced) &&
            fit_breakpoint(debugger, point, traced->group->store->chart))
            return stn_ok();
    return stn_failure(STANCE_UNKNOWN_NAME);
}

stance_result stn_debugger_add_breakpoint(stance_debugger *debugger, const char *kind,
                                          const char *scope, const char *what) {
    stn_breakpoint made = {.kind = STN_BREAK_ENTER};
    while (made.kind < STN_BREAK_KINDS && strcmp(break_kind_names[made.kind], kind) != 0)
        made.kind++;
    if (made.kind == STN_BREAK_KINDS)
        return stn_refuse(STANCE_UNKNOWN_NAME,
                          "a breakpoint is on enter, exit, rule, refusal, fault or when");
    uint64_t handle = 0;
    if (*scope == '@')
        STN_TRY(stn_debug_whole(scope + 1, INT32_MAX, &handle));
    uint32_t slot = 0;
    while (slot < STANCE_MAX_BREAKPOINTS && debugger->breakpoints[slot].kind)
        slot++;
    if (slot == STANCE_MAX_BREAKPOINTS)
        return stn_refuse(STANCE_FULL, "there are at most %d breakpoints", STANCE_MAX_BREAKPOINTS);
    size_t scope_size = strlen(scope) + 1, what_size = strlen(what) + 1;
    made.scope = stn_allocate(&debugger->allocator, scope_size + what_size, 1);
    if (!made.scope)
        return stn_out_of_memory();
    made.handle = (int32_t)handle;
    made.what = made.scope + scope_size;
    memcpy(made.scope, scope, scope_size);
    memcpy(made.what, what, what_size);
    debugger->breakpoints[slot] = made;
    STN_EACH_TRACED_TARGET(traced, debugger->trace)
        traced->holding &= ~(1U << slot);
    stance_result result = check_breakpoint(debugger, &debugger->breakpoints[slot]);
    if (!result.ok)
        stn_debugger_remove_breakpoint(debugger, slot);
    return result;
}

void stn_debugger_remove_breakpoint(stance_debugger *debugger, uint32_t slot) {
    stn_release(&debugger->allocator, debugger->breakpoints[slot].scope);
    stn_release(&debugger->allocator, debugger->breakpoints[slot].parsed);
    debugger->breakpoints[slot] = (stn_breakpoint){0};
}

void stn_debugger_clear_breakpoints(stance_debugger *debugger) {
    for (uint32_t slot = 0; slot < STANCE_MAX_BREAKPOINTS; slot++)
        stn_debugger_remove_breakpoint(debugger, slot);
}

void stn_debugger_write_breakpoints(const stance_debugger *debugger, stn_writer *out) {
    for (uint32_t slot = 0; slot < STANCE_MAX_BREAKPOINTS; slot++) {
        const stn_breakpoint *point = &debugger->breakpoints[slot];
        if (!point->kind)
            continue;
        stn_debug_write_number(out, "break ", slot + 1);
        stn_debug_write_word(out, break_kind_names[point->kind]);
        stn_debug_write_word(out, point->scope);
        stn_debug_write_word(out, point->what);
        stn_debug_write(out, "\n");
    }
}
