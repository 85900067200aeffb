/* A chart's states and variables as a document. */
#include "lang/scxml/export/export.h"

#include "lang/scxml/export/expressions.h"

#include "base/file.h"
#include "base/number.h"
#include "base/text.h"
#include "lang/scxml/export/ids.h"
#include "lang/scxml/export/rules.h"
#include "lang/scxml/export/statements.h"

#include <math.h>
#include <stance/prove.h>
#include <string.h>

static void write_state(stn_export *exporter, const stance_state_info *state);

void stn_export_omit(stn_export *exporter, stance_place place, const char *what, const char *name) {
    if (exporter->state)
        stn_set_error("\"%s\" has %s", stance_chart_state_path(exporter->chart, exporter->state),
                      what);
    else
        stn_set_error("the chart has %s", what);
    if (name)
        stn_append_error(" \"%s\"", name);
    stn_append_error(", which SCXML cannot hold");
    if (exporter->problem_count++ == 0)
        stn_text_copy(exporter->first_problem, sizeof exporter->first_problem, stance_last_error());
    if (exporter->desc.on_problem)
        exporter->desc.on_problem(place, stance_last_error(), exporter->desc.data);
}

static void omit_callbacks(stn_export *exporter, const stance_state_info *state) {
    const struct {
        bool present;
        const char *what;
    } callbacks[] = {{state->has_enter, "an enter callback"},
                     {state->has_update, "an update callback"},
                     {state->has_exit, "an exit callback"},
                     {state->has_event, "an event callback"},
                     {state->has_batch_update, "a batch update callback"}};
    for (size_t i = 0; i < STN_COUNT(callbacks); i++)
        if (callbacks[i].present)
            stn_export_omit(exporter, state->place, callbacks[i].what, NULL);
}

static const char *history_word(unsigned history) {
    return history == STANCE_HISTORY_DEEP ? "deep" : "shallow";
}

static void write_identity(stn_export *exporter, const stance_state_info *state) {
    const char *id = exporter->states[state->id].id;
    stn_markup_attribute(&exporter->markup, "id", id);
    if (strcmp(id, state->name) != 0)
        stn_markup_name(&exporter->markup, "stance:name", state->name);
    if (state->has_key)
        stn_markup_attribute(&exporter->markup, "stance:key", stn_number_text(state->key).text);
}

static void write_default_transition(stn_export *exporter, const stance_rule_info *rule) {
    stn_markup_open(&exporter->markup, STN_TAG_TRANSITION);
    stn_export_targets(exporter, "target", rule);
    stn_export_statements(exporter, rule->statements);
    stn_markup_close(&exporter->markup, STN_TAG_TRANSITION);
}

/* It ends the parent's attributes. */
static void write_initial(stn_export *exporter, const stance_state_info *state) {
    stance_rule_info rule = stance_chart_default_rule(exporter->chart, state->id);
    if (rule.statements.first) {
        stn_markup_open(&exporter->markup, STN_TAG_INITIAL);
        write_default_transition(exporter, &rule);
        stn_markup_close(&exporter->markup, STN_TAG_INITIAL);
    } else if (rule.target_count > 0) {
        stn_export_targets(exporter, "initial", &rule);
    } else if (state->initial && !state->parallel) {
        stn_markup_attribute(&exporter->markup, "initial", exporter->states[state->initial].id);
    }
}

static void write_history(stn_export *exporter, stance_state_id id, stance_state_id initial) {
    stn_markup *markup = &exporter->markup;
    stance_state_info history = stance_chart_state(exporter->chart, id);
    stance_rule_info rule = stance_chart_default_rule(exporter->chart, id);
    stn_markup_open(markup, STN_TAG_HISTORY);
    write_identity(exporter, &history);
    stn_markup_attribute(markup, "type", history_word(history.history));
    if (rule.target_count > 0) {
        write_default_transition(exporter, &rule);
    } else if (initial) {
        /* SCXML asks every history for a default. */
        stn_markup_open(markup, STN_TAG_TRANSITION);
        stn_markup_attribute(markup, "target", exporter->states[initial].id);
        stn_markup_flag(markup, "stance:implied", true, false);
        stn_markup_close(markup, STN_TAG_TRANSITION);
    }
    stn_markup_close(markup, STN_TAG_HISTORY);
}

static void write_guards(stn_export *exporter, const stance_state_info *state, stance_gate gate) {
    stance_guard_info guard;
    for (stance_guard_list list = state->guards[gate]; stance_guard_list_next(&list, &guard);) {
        if (guard.has_callback)
            stn_export_omit(exporter, guard.place, "a callback as the guard", guard.name);
        if (!guard.when.text || stn_export_reach(exporter, &guard.when) == STN_REACH_NOBODY)
            continue;
        stn_markup_open(&exporter->markup, STN_TAG_GUARD);
        stn_markup_attribute(&exporter->markup, "gate",
                             gate == STANCE_GATE_EXIT ? "exit" : "enter");
        stn_markup_name(&exporter->markup, "name", guard.name);
        /* No other engine reads this element, so its "cond" may have the chart's words. */
        stn_export_condition(exporter, &guard.when, STN_REACH_ANY_ENGINE);
        stn_export_stream(exporter, &guard.when);
        stn_markup_close(&exporter->markup, STN_TAG_GUARD);
    }
}

static void write_inside(stn_export *exporter, const stance_state_info *state) {
    for (int moment = STANCE_ON_ENTER; moment <= STANCE_ON_EXIT; moment++) {
        if (!state->statements[moment].first)
            continue;
        stn_markup_open(&exporter->markup, (stn_tag)(STN_TAG_ONENTRY + moment));
        stn_export_statements(exporter, state->statements[moment]);
        stn_markup_close(&exporter->markup, (stn_tag)(STN_TAG_ONENTRY + moment));
    }
    write_guards(exporter, state, STANCE_GATE_ENTER);
    write_guards(exporter, state, STANCE_GATE_EXIT);
    stn_export_rules(exporter, state->any_rules);
    stn_export_rules(exporter, state->rules);
    for (stance_state_id history = exporter->states[state->id].first_history; history;
         history = exporter->states[history].next_history)
        write_history(exporter, history, state->initial);
    for (stance_state_id id = state->first_child; id;) {
        stance_state_info child = stance_chart_state(exporter->chart, id);
        write_state(exporter, &child);
        id = child.next_sibling;
    }
}

static stn_tag state_tag(const stn_export *exporter, const stance_state_info *state,
                         const stance_state_info *parent) {
    if (state->parallel)
        return STN_TAG_PARALLEL;
    /* SCXML's <final> holds nothing but handlers, and is never a region. */
    bool holds_more = state->first_child || state->rules.first || state->any_rules.first ||
                      state->remember || exporter->states[state->id].first_history;
    return state->final && !holds_more && !parent->parallel ? STN_TAG_FINAL : STN_TAG_STATE;
}

static void write_state(stn_export *exporter, const stance_state_info *state) {
    stn_markup *markup = &exporter->markup;
    stance_state_info parent = stance_chart_state(exporter->chart, state->parent);
    stn_tag tag = state_tag(exporter, state, &parent);
    exporter->state = state->id;
    omit_callbacks(exporter, state);
    for (size_t i = 0; i < STANCE_MAX_VALUES && state->values[i]; i++)
        stn_export_omit(exporter, state->place, "the value", state->values[i]);
    stn_markup_open(markup, tag);
    write_identity(exporter, state);
    stn_markup_flag(markup, "stance:final", state->final, tag == STN_TAG_FINAL);
    if (state->remember)
        stn_markup_attribute(markup, "stance:remember", history_word(state->remember));
    /* A default that leads to an empty history falls back on this. */
    if (parent.initial == state->id && parent.first_child != state->id &&
        stance_chart_default_rule(exporter->chart, parent.id).target_count > 0)
        stn_markup_flag(markup, "stance:initial", true, false);
    write_initial(exporter, state);
    write_inside(exporter, state);
    stn_markup_close(markup, tag);
}

static stn_digits initial_value_text(const stance_symbol_info *variable) {
    if (isnan(variable->value))
        return (stn_digits){"NaN"};
    if (isinf(variable->value))
        return variable->value < 0 ? (stn_digits){"-Infinity"} : (stn_digits){"Infinity"};
    return variable->integer ? stn_number_text(variable->value)
                             : stn_float_text((float)variable->value);
}

static void write_first_value(stn_markup *markup, const stance_symbol_info *variable) {
    if (!variable->text) {
        stn_markup_attribute(markup, "expr", initial_value_text(variable).text);
        return;
    }
    stn_markup_begin(markup, "expr");
    stn_markup_text(markup, "'");
    stn_markup_string_text(markup, variable->text);
    stn_markup_text(markup, "'");
    stn_markup_end(markup);
}

static void omit_invariants(stn_export *exporter) {
    stance_invariant_info invariant;
    for (uint32_t i = 0; (invariant = stance_chart_invariant(exporter->chart, i)).when.text; i++) {
        exporter->state = invariant.state;
        stn_export_omit(exporter, invariant.when.place, "the invariant", invariant.when.text);
    }
}

static void write_variables(stn_export *exporter) {
    stn_markup *markup = &exporter->markup;
    uint32_t count = stance_chart_variable_count(exporter->chart);
    if (count == 0)
        return;
    stn_markup_open(markup, STN_TAG_DATAMODEL);
    for (stance_variable_id id = 1; id <= count; id++) {
        stance_symbol_info variable = stance_chart_variable(exporter->chart, id);
        stn_markup_open(markup, STN_TAG_DATA);
        const char *name = stn_export_variable_id(exporter, variable.name);
        stn_markup_attribute(markup, "id", name);
        if (strcmp(name, variable.name) != 0)
            stn_markup_name(markup, "stance:name", variable.name);
        write_first_value(markup, &variable);
        stn_markup_flag(markup, "stance:integer", variable.integer && !variable.text, false);
        stn_markup_flag(markup, "stance:shared", variable.shared, false);
        stn_markup_close(markup, STN_TAG_DATA);
    }
    stn_markup_close(markup, STN_TAG_DATAMODEL);
}

static void write_setting(stn_markup *markup, const char *attribute, size_t value, size_t usual) {
    stn_markup_number(markup, attribute, value == usual ? 0 : (double)value);
}

static void write_settings(stn_export *exporter) {
    const stance_chart_desc *chart = &exporter->settings;
    stn_markup *markup = &exporter->markup;
    stn_markup_attribute(markup, "xmlns", STN_SCXML_NAMESPACE);
    stn_markup_attribute(markup, "xmlns:stance", STN_SCXML_OWN_NAMESPACE);
    stn_markup_attribute(markup, "version", "1.0");
    stn_markup_attribute(markup, "datamodel", "ecmascript");
    stn_markup_attribute(markup, "stance:numbers", "float");
    const char *name = stn_export_plain_name(exporter, chart->name);
    if (*name)
        stn_markup_attribute(markup, "name", name);
    if (strcmp(name, chart->name) != 0)
        stn_markup_name(markup, "stance:name", chart->name);
    write_setting(markup, "stance:payload-size", chart->payload_size, 64);
    write_setting(markup, "stance:event-capacity", chart->event_capacity, 64);
    write_setting(markup, "stance:stack-depth", chart->stack_depth, 16);
    write_setting(markup, "stance:recent-states", chart->recent_states, 0);
    stn_markup_flag(markup, "stance:ignore-case", chart->ignore_case, false);
}

static void write_document(stn_export *exporter) {
    static const char declaration[] = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n";
    stn_markup *markup = &exporter->markup;
    stance_state_info root = stance_chart_state(exporter->chart, 0);
    bool wrapped =
        root.any_rules.first || stance_chart_default_rule(exporter->chart, 0).statements.first;
    stn_write_bytes(&markup->out, declaration, sizeof declaration - 1);
    stn_markup_open(markup, STN_TAG_SCXML);
    write_settings(exporter);
    if (!wrapped)
        write_initial(exporter, &root);
    write_variables(exporter);
    if (wrapped) {
        stn_markup_open(markup, STN_TAG_STATE);
        stn_markup_attribute(markup, "id", exporter->states[0].id);
        stn_markup_flag(markup, "stance:root", true, false);
        write_initial(exporter, &root);
    }
    write_inside(exporter, &root);
    if (wrapped)
        stn_markup_close(markup, STN_TAG_STATE);
    stn_markup_close(markup, STN_TAG_SCXML);
    omit_invariants(exporter);
}

static stance_result judge_export(const stn_export *exporter) {
    if (exporter->markup.out.failed)
        return stn_out_of_memory();
    if (stance_chart_state_count(exporter->chart) == 0)
        return stn_refuse(STANCE_UNSUPPORTED, "SCXML cannot hold a chart with no state");
    if (exporter->problem_count > 0 && !exporter->desc.partial) {
        stn_set_error("%s", exporter->first_problem);
        if (exporter->problem_count > 1)
            stn_append_error(", and %u more such things", (unsigned)exporter->problem_count - 1);
        return stn_failure(STANCE_UNSUPPORTED);
    }
    if (exporter->markup.out.size > STANCE_MAX_SCXML_SIZE)
        return stn_refuse(STANCE_TOO_LARGE, "the document would be larger than %d MiB",
                          STANCE_MAX_SCXML_SIZE >> 20);
    stn_clear_error();
    return stn_ok();
}

/* The caller releases the exporter's markup, whatever the result. */
static stance_result render_chart(stn_export *exporter, const stance_chart *chart,
                                  const stance_scxml_export_desc *desc) {
    *exporter = (stn_export){.chart = chart, .settings = stance_chart_description(chart)};
    exporter->markup.out.allocator = &exporter->settings.allocator;
    if (desc)
        exporter->desc = *desc;
    if (stn_export_choose_ids(exporter))
        write_document(exporter);
    else
        exporter->markup.out.failed = true;
    stn_arena_release(&exporter->arena, &exporter->settings.allocator);
    return judge_export(exporter);
}

static stance_result refuse_null_argument(const stance_chart *chart, const char *what) {
    if (!chart)
        return stn_fault(NULL, STANCE_BAD_ARGUMENT, "the chart is null");
    stance_chart_desc settings = stance_chart_description(chart);
    stn_faults faults = {settings.on_fault, settings.fault_data};
    return stn_fault(&faults, STANCE_BAD_ARGUMENT, "%s is null", what);
}

stance_result stance_scxml_export(const stance_chart *chart, stance_sink sink,
                                  const stance_scxml_export_desc *desc) {
    if (!chart || !sink.write)
        return refuse_null_argument(chart, "the sink's write function");
    stn_export exporter;
    stn_writer *document = &exporter.markup.out;
    stance_result result = render_chart(&exporter, chart, desc);
    if (result.ok && !sink.write(document->bytes, document->size, sink.data))
        result = stn_refuse(STANCE_IO_ERROR, "the SCXML could not be written to its sink");
    stn_writer_release(document);
    return result;
}

stance_result stance_scxml_export_file(const stance_chart *chart, const char *path,
                                       const stance_scxml_export_desc *desc) {
    if (!chart || !path)
        return refuse_null_argument(chart, "the path");
    stn_export exporter;
    stn_writer *document = &exporter.markup.out;
    stance_result result = render_chart(&exporter, chart, desc);
    if (result.ok)
        result = stn_file_write(document->allocator, path, document->bytes, document->size);
    stn_writer_release(document);
    return result;
}
