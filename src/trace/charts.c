/* Describes a chart for a trace. format.h has the layout. */
#include "trace/charts.h"

#include "base/file.h"
#include "base/number.h"
#include "base/text.h"
#include "trace/clauses.h"
#include "trace/guards.h"

#include <stance/cue.h>
#include <stance/inspect.h>
#include <string.h>

enum { TRACE_MOST_SCRIPT_BYTES = 4 << 20 };

static void describe_traced_script(stn_writer *out, const stance_chart *chart) {
    if ((chart->source && *chart->source) || !*chart->file) {
        stn_write_text(out, chart->source ? chart->source : "");
        return;
    }
    /* A script that is not there is no error of the call that is being traced. */
    char error[STN_ERROR_SIZE];
    stn_text_copy(error, sizeof error, stn_error_text);
    char *text = NULL;
    size_t size = 0;
    stance_result read =
        stn_file_read(out->allocator, chart->file, TRACE_MOST_SCRIPT_BYTES, &text, &size);
    out->failed |= read.status == STANCE_OUT_OF_MEMORY;
    stn_write_text(out, read.ok && stn_utf8_valid(text, size) ? text : "");
    if (read.ok)
        stn_release(out->allocator, text);
    stn_text_copy(stn_error_text, STN_ERROR_SIZE, error);
}

static void describe_traced_list(stn_writer *out, const uint32_t *numbers, uint32_t count) {
    stn_write_uint(out, count);
    for (uint32_t i = 0; i < count; i++)
        stn_write_uint(out, numbers[i]);
}

static void describe_traced_line(stn_writer *out, stance_place place) {
    stn_write_uint(out, place.line > 0 ? (uint64_t)place.line : 0);
}

static void describe_traced_state(stn_writer *out, const stn_state *state) {
    stn_write_text(out, state->id ? state->name : "");
    stn_write_uint(out, state->parent ? state->parent->id : 0);
    stn_write_uint(out, (state->parallel ? STN_TRACE_PARALLEL : 0U) |
                            (state->final ? STN_TRACE_FINAL : 0U));
    stn_write_uint(out, state->remember);
    stn_write_uint(out, state->history);
    const stn_state *initial = state->initial ? state->initial : state->first_child;
    if (state->default_rule)
        describe_traced_list(out, state->default_rule->targets, state->default_rule->target_count);
    else
        describe_traced_list(out, initial ? &initial->id : NULL, initial && !state->parallel);
    stn_write_uint(out, state->slot);
    describe_traced_line(out, state->place);
}

static void add_label_words(stn_writer *label, const char *joint, const char *words) {
    if (label->size > 0)
        stn_write_bytes(label, joint, strlen(joint));
    stn_write_bytes(label, words, strlen(words));
}

/* What must happen for the rule to fire, such as "hit or kick and hp < 3". */
static void describe_traced_label(stn_writer *out, stn_writer *label, const stn_rule *rule) {
    label->size = 0;
    for (uint32_t i = 0; i < rule->event_count; i++)
        add_label_words(label, " or ", rule->events[i]);
    for (uint32_t i = 0; i < rule->values.count; i++)
        add_label_words(label, i ? ", " : "(", rule->values.names[i].name);
    add_label_words(label, "", rule->values.count > 0 ? ")" : "");
    if (rule->trigger == STN_TRIGGER_AFTER || rule->trigger == STN_TRIGGER_EVERY)
        add_label_words(label, "", rule->trigger == STN_TRIGGER_AFTER ? "after" : "every");
    if (rule->time.seconds > 0) {
        add_label_words(label, " ", stn_number_text(rule->time.seconds).text);
        add_label_words(label, " ", "s");
    }
    if (rule->time.updates > 0) {
        add_label_words(label, rule->time.seconds > 0 ? " or " : " ",
                        stn_number_text(rule->time.updates).text);
        add_label_words(label, " ", rule->time.updates == 1 ? "tick" : "ticks");
    }
    if (rule->timer) {
        add_label_words(label, " ", rule->timer->text);
        add_label_words(label, " ", rule->timer_in_updates ? "ticks" : "s");
    }
    if (rule->overall)
        add_label_words(label, " ", "overall");
    if (rule->when)
        add_label_words(label, " and ", rule->when->text);
    if (rule->condition)
        add_label_words(label, " and ", "a function");
    if (label->size == 0)
        add_label_words(label, "", "always");
    stn_write_bytes(label, "", 1);
    stn_write_block(out, label->bytes, label->size);
    out->failed |= label->failed;
}

static void describe_traced_clause(stn_writer *out, const stn_trace_clause *clause) {
    stn_write_text(out, clause->text);
    describe_traced_list(out, clause->gauges, clause->gauge_count);
}

static void describe_traced_rule(stn_traced_group *group, const stn_rule *rule) {
    stn_writer *out = &group->description;
    const bool options[] = {rule->any,  rule->force,     rule->reenter,
                            rule->late, rule->immediate, rule->push,
                            rule->pop,  rule->buffer,    rule->condition != NULL};
    uint64_t flags = 0;
    for (size_t bit = 0; bit < STN_COUNT(options); bit++)
        flags |= (uint64_t)options[bit] << bit;
    stn_write_uint(out, flags);
    describe_traced_label(out, &group->trace->scratch, rule);
    describe_traced_list(out, rule->sources, rule->source_count);
    describe_traced_list(out, rule->targets, rule->target_count);
    describe_traced_line(out, rule->place);
    stn_write_uint(out, rule->trigger);
    stn_write_int(out, rule->priority);
    stn_write_double(out, rule->time.seconds);
    stn_write_uint(out, rule->time.updates);
    stn_write_uint(out, rule->event_count);
    for (uint32_t i = 0; i < rule->event_count; i++)
        stn_write_text(out, rule->events[i]);
    stn_trace_clauses clauses = group->conditions[rule->id - 1];
    stn_write_uint(out, clauses.count);
    for (uint32_t i = 0; i < clauses.count; i++)
        describe_traced_clause(out, &clauses.items[i]);
}

static void describe_traced_guard(stn_writer *out, const stn_traced_guard *listed) {
    const stn_guard *guard = listed->guard;
    stn_write_uint(out, listed->state);
    stn_write_uint(out, listed->gate);
    stn_write_text(out, guard->name);
    describe_traced_line(out, guard->place);
    describe_traced_clause(out, &(stn_trace_clause){.text = guard->when ? guard->when->text : ""});
}

static void describe_included_files(stn_writer *out, const stance_chart *chart) {
    size_t count = 0;
    while (stance_chart_file_at(chart, count + 1).file)
        count++;
    stn_write_uint(out, count);
    for (size_t i = 1; i <= count; i++) {
        stance_chart_file included = stance_chart_file_at(chart, i);
        stn_write_text(out, included.file);
        stn_write_text(out, included.source);
        stn_write_uint(out, (uint64_t)included.lines_before);
    }
}

static void describe_input_actions(stn_writer *out, const stance_chart *chart) {
    const char *names[STANCE_MAX_INPUT_ACTIONS];
    size_t count = stance_chart_input_actions(chart, names, STN_COUNT(names));
    stn_write_uint(out, count);
    for (size_t i = 0; i < count; i++)
        stn_write_text(out, names[i]);
}

/* What version 1 lacks comes last, so that one reader serves for both. */
static void describe_traced_details(stn_traced_group *group) {
    const stance_chart *chart = group->chart;
    stn_writer *out = &group->description;
    describe_included_files(out, chart);
    for (uint32_t i = 0; i < chart->variable_count; i++)
        stn_write_uint(out, chart->variables[i].shared != 0);
    for (uint32_t i = 0; i < chart->rule_count; i++) {
        stn_write_uint(out, group->conditions[i].wait);
        stn_write_uint(out, stn_timer_counts_updates(chart->rules[i]));
        for (uint32_t clause = 0; clause < group->conditions[i].count; clause++)
            stn_write_uint(out, group->conditions[i].items[clause].depth);
    }
    for (uint32_t i = 0; i < group->guard_count; i++)
        stn_traced_group_describe_guard(group, group->guards[i].guard);
    describe_input_actions(out, chart);
}

static bool describe_traced_chart(stn_traced_group *group) {
    const stance_chart *chart = group->chart;
    stn_writer *out = &group->description;
    out->allocator = &group->trace->allocator;
    stn_write_text(out, chart->name);
    stn_write_text(out, chart->file);
    describe_traced_script(out, chart);
    stn_write_uint(out, chart->state_count + 1);
    for (uint32_t id = 0; id <= chart->state_count; id++)
        describe_traced_state(out, chart->states[id]);
    stn_write_uint(out, group->gauge_count);
    for (uint32_t i = 0; i < group->gauge_count; i++) {
        stn_write_text(out, group->gauges[i].label);
        stn_write_uint(out, group->gauges[i].kind);
    }
    stn_write_uint(out, chart->rule_count);
    for (uint32_t i = 0; i < chart->rule_count; i++)
        describe_traced_rule(group, chart->rules[i]);
    stn_write_uint(out, group->guard_count);
    for (uint32_t i = 0; i < group->guard_count; i++)
        describe_traced_guard(out, &group->guards[i]);
    describe_traced_details(group);
    return !out->failed;
}

static bool find_traced_gauges(stn_traced_group *group) {
    const stance_chart *chart = group->chart;
    for (uint32_t i = 0; i < chart->variable_count; i++)
        if (!stn_traced_group_add_gauge(group, (stn_gauge){.label = chart->variables[i].name}))
            return false;
    group->conditions = stn_arena_allocate(&group->arena, &group->trace->allocator,
                                           chart->rule_count + 1, sizeof *group->conditions);
    for (uint32_t i = 0; group->conditions && i < chart->rule_count; i++)
        if ((chart->rules[i]->when &&
             !stn_traced_group_split(group, chart->rules[i]->when, &group->conditions[i])) ||
            !stn_traced_group_time_rule(group, chart->rules[i]))
            return false;
    return group->conditions != NULL;
}

/* Charts that are described alike share a number, as before and after a rule is switched off. */
static bool number_traced_chart(stn_traced_group *group) {
    stance_trace *trace = group->trace;
    uint64_t hash = stn_hash_bytes(0, group->description.bytes, group->description.size);
    for (group->number = 0; group->number < trace->chart_count; group->number++)
        if (trace->charts[group->number].hash == hash)
            return true;
    if (!stn_reserve(&trace->allocator, &trace->charts, &trace->chart_capacity,
                     (size_t)trace->chart_count + 1, sizeof *trace->charts))
        return false;
    trace->charts[trace->chart_count++] = (stn_traced_chart){.hash = hash};
    return true;
}

bool stn_traced_group_study(stn_traced_group *group) {
    stn_traced_group_forget(group);
    group->chart = group->store->chart;
    group->revision = group->chart->revision;
    return find_traced_gauges(group) && stn_traced_group_list_guards(group) &&
           describe_traced_chart(group) && number_traced_chart(group);
}

void stn_traced_group_present(stn_traced_group *group) {
    stn_traced_chart *chart = &group->trace->charts[group->number];
    if (!chart->written)
        STN_TRACE_PUT(group->trace, STN_TRACE_CHART, {group->number},
                      {.block = {group->description.bytes, group->description.size}});
    chart->written = true;
}

void stn_traced_group_forget(stn_traced_group *group) {
    const stance_allocator *allocator = &group->trace->allocator;
    group->description.allocator = allocator;
    stn_writer_release(&group->description);
    stn_arena_release(&group->arena, allocator);
    stn_names_release(&group->labels, allocator);
    stn_release(allocator, group->gauges);
    stn_release(allocator, group->guards);
    group->arena = (stn_arena){0};
    group->labels = (stn_names){0};
    group->gauges = NULL;
    group->guards = NULL;
    group->guard_count = group->guard_capacity = 0;
    group->gauge_count = group->gauge_capacity = 0;
    group->chart = NULL;
}
