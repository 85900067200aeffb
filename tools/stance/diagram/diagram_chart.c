#include "diagram/diagram_chart.h"

#include <stance/inspect.h>
#include <stance/prove.h>
#include <string.h>

/* One chart's part of the drawing. */
typedef struct {
    chart_diagram *drawing;
    const stance_chart *chart;
    uint32_t top; /* the box that holds it, or 0; its states are numbered on from here */
} chart_part;

static void add_text(chart_diagram *drawing, const char *text) {
    stn_write_bytes(&drawing->text, text, strlen(text));
}

/* NULL when there is none. */
static const char *take_text(chart_diagram *drawing) {
    stn_writer *text = &drawing->text;
    size_t size = text->size;
    text->size = 0;
    const char *copy = size > 0 ? stn_arena_copy(&drawing->texts, NULL, text->bytes, size) : NULL;
    drawing->failed |= text->failed || (size > 0 && !copy);
    return copy;
}

static void add_state(chart_diagram *drawing, diagram_state state) {
    drawing->failed |= !stn_reserve(NULL, &drawing->states, &drawing->state_capacity,
                                    (size_t)drawing->plain.state_count + 1, sizeof state);
    if (!drawing->failed)
        drawing->states[drawing->plain.state_count++] = state;
}

static void add_arrow(chart_diagram *drawing, diagram_arrow arrow) {
    drawing->failed |= !stn_reserve(NULL, &drawing->arrows, &drawing->arrow_capacity,
                                    (size_t)drawing->plain.arrow_count + 1, sizeof arrow);
    if (!drawing->failed)
        drawing->arrows[drawing->plain.arrow_count++] = arrow;
}

static stance_sink text_sink(chart_diagram *drawing) {
    return stn_writer_sink(&drawing->text);
}

static void describe_guards(chart_diagram *drawing, stance_guard_list guards, const char *opening) {
    for (stance_guard_info guard; stance_guard_list_next(&guards, &guard);) {
        add_text(drawing, opening);
        add_text(drawing, guard.when.text ? guard.when.text : guard.name);
        add_text(drawing, "]\n");
    }
}

static void describe_moment(chart_diagram *drawing, stance_statement_list statements,
                            bool has_callback, const char *opening) {
    for (stance_statement_info statement; stance_statement_list_next(&statements, &statement);) {
        add_text(drawing, opening);
        drawing->failed |= !stance_statement_describe(&statement, text_sink(drawing)).ok;
        add_text(drawing, "\n");
    }
    if (has_callback) {
        add_text(drawing, opening);
        add_text(drawing, "callback\n");
    }
}

static void describe_values(chart_diagram *drawing, const stance_state_info *state) {
    for (size_t i = 0; i < STANCE_MAX_VALUES && state->values[i]; i++) {
        add_text(drawing, i > 0 ? ", " : "takes ");
        add_text(drawing, state->values[i]);
    }
    add_text(drawing, state->values[0] ? "\n" : "");
}

static const char *describe_notes(chart_diagram *drawing, const stance_state_info *state) {
    describe_values(drawing, state);
    describe_guards(drawing, state->guards[STANCE_GATE_ENTER], "enter only if [");
    describe_guards(drawing, state->guards[STANCE_GATE_EXIT], "exit only if [");
    describe_moment(drawing, state->statements[STANCE_ON_ENTER], state->has_enter, "enter / ");
    describe_moment(drawing, state->statements[STANCE_ON_UPDATE],
                    state->has_update || state->has_batch_update, "update / ");
    describe_moment(drawing, state->statements[STANCE_ON_EXIT], state->has_exit, "exit / ");
    add_text(drawing, state->has_event ? "event / callback\n" : "");
    return take_text(drawing);
}

/* Adds nothing when `text` is NULL. */
static void add_wrapped(chart_diagram *drawing, const char *opening, const char *text) {
    if (!text)
        return;
    add_text(drawing, opening);
    add_text(drawing, text);
    add_text(drawing, ")");
}

/* A statement that goes to a state is an arrow as well as a line of text. `arrow` says from where,
 * and `test` is the condition of the IF that the statements are a branch of, or NULL. */
static void add_statement_arrows(const chart_part *part, stance_statement_list statements,
                                 diagram_arrow arrow, const char *test, bool holds) {
    chart_diagram *drawing = part->drawing;
    for (stance_statement_info statement; stance_statement_list_next(&statements, &statement);) {
        add_statement_arrows(part, statement.then, arrow, statement.value.text, true);
        add_statement_arrows(part, statement.otherwise, arrow, statement.value.text, false);
        if (!statement.state)
            continue;
        diagram_arrow made = arrow;
        add_text(drawing, arrow.label ? arrow.label : "");
        if (test) {
            add_text(drawing, holds ? " [" : " [not (");
            add_text(drawing, test);
            add_text(drawing, holds ? "]" : ")]");
        }
        add_text(drawing, statement.kind == STANCE_DO_PUSH ? " (push)" : "");
        add_text(drawing, statement.kind == STANCE_DO_QUEUE ? " (queue)" : "");
        add_wrapped(drawing, " (weight ", statement.value.text);
        add_wrapped(drawing, " (with ", statement.arguments.text);
        made.label = take_text(drawing);
        made.to = part->top + statement.state;
        add_arrow(drawing, made);
    }
}

/* One arrow for each target, with the whole rule as its label. */
static void add_targets(const chart_part *part, const stance_rule_info *rule, diagram_arrow arrow) {
    part->drawing->failed |= !stance_rule_describe(rule, text_sink(part->drawing)).ok;
    arrow.label = take_text(part->drawing);
    if (rule->target_count == 0)
        add_arrow(part->drawing, arrow);
    for (uint32_t i = 0; i < rule->target_count; i++) {
        arrow.to = part->top + rule->targets[i];
        add_arrow(part->drawing, arrow);
    }
}

static void add_rules(const chart_part *part, stance_state_id state, stance_rule_list rules) {
    chart_diagram *drawing = part->drawing;
    for (stance_rule_info rule; stance_rule_list_next(&rules, &rule);) {
        diagram_arrow arrow = {rule.any ? DIAGRAM_ANY : DIAGRAM_RULE, part->top + state, 0, NULL,
                               rule.disabled};
        add_targets(part, &rule, arrow);
        drawing->failed |= !stance_rule_describe_trigger(&rule, text_sink(drawing)).ok;
        arrow.label = take_text(drawing);
        add_statement_arrows(part, rule.statements, arrow, NULL, true);
    }
}

static void add_state_arrows(const chart_part *part, stance_state_id id) {
    static const char *const moments[] = {"on enter", "on update", "on exit"};
    stance_state_info state = stance_chart_state(part->chart, id);
    stance_rule_info default_rule = stance_chart_default_rule(part->chart, id);
    diagram_arrow arrow = {DIAGRAM_INITIAL, .from = part->top + id};
    if (default_rule.target_count > 0) {
        add_targets(part, &default_rule, arrow);
    } else if (state.initial && !state.parallel) {
        arrow.to = part->top + state.initial;
        add_arrow(part->drawing, arrow);
    }
    add_rules(part, id, state.any_rules);
    add_rules(part, id, state.rules);
    for (int moment = STANCE_ON_ENTER; moment <= STANCE_ON_EXIT; moment++)
        add_statement_arrows(part, state.statements[moment],
                             (diagram_arrow){DIAGRAM_RULE, arrow.from, .label = moments[moment]},
                             NULL, true);
}

/* Each is shown as a rule with no target is. */
static void add_invariants(const chart_part *part) {
    stance_invariant_info invariant;
    for (uint32_t i = 0; (invariant = stance_chart_invariant(part->chart, i)).when.text; i++) {
        add_text(part->drawing, "always [");
        add_text(part->drawing, invariant.when.text);
        add_text(part->drawing, "]");
        add_arrow(part->drawing,
                  (diagram_arrow){invariant.state ? DIAGRAM_RULE : DIAGRAM_ANY,
                                  part->top + invariant.state, .label = take_text(part->drawing)});
    }
}

static void add_chart(chart_diagram *drawing, const stance_chart *chart, bool boxed) {
    if (boxed)
        add_state(drawing, (diagram_state){.name = stance_chart_name(chart)});
    chart_part part = {drawing, chart, drawing->plain.state_count};
    uint32_t count = stance_chart_state_count(chart);
    for (stance_state_id id = 1; id <= count; id++) {
        stance_state_info state = stance_chart_state(chart, id);
        add_state(drawing,
                  (diagram_state){state.name, part.top + state.parent, state.parallel, state.final,
                                  state.remember, state.history, describe_notes(drawing, &state)});
    }
    for (stance_state_id id = 0; id <= count; id++)
        add_state_arrows(&part, id);
    add_invariants(&part);
}

bool chart_diagram_make(chart_diagram *drawing, stance_chart *const *charts, uint32_t count) {
    *drawing = (chart_diagram){.plain.title = count == 1 ? stance_chart_name(charts[0]) : NULL};
    for (uint32_t i = 0; i < count; i++)
        add_chart(drawing, charts[i], count > 1);
    drawing->plain.states = drawing->states;
    drawing->plain.arrows = drawing->arrows;
    return !drawing->failed;
}

void chart_diagram_release(chart_diagram *drawing) {
    stn_release(NULL, drawing->states);
    stn_release(NULL, drawing->arrows);
    stn_arena_release(&drawing->texts, NULL);
    stn_writer_release(&drawing->text);
}
