#include "diagram_chart.h"

#include "chart/describe.h"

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

static const char *describe_notes(const chart_part *part, const stn_state *state) {
    static const char *const moments[] = {"enter / ", "update / ", "exit / "};
    const bool has_callback[] = {state->enter, state->update || state->batch_update, state->exit};
    chart_diagram *drawing = part->drawing;
    for (int gate = STANCE_GATE_ENTER; gate >= STANCE_GATE_EXIT; gate--) {
        for (const stn_guard *guard = state->guards[gate]; guard; guard = guard->next) {
            add_text(drawing, gate == STANCE_GATE_ENTER ? "enter only if [" : "exit only if [");
            add_text(drawing, guard->when ? guard->when->text : guard->name);
            add_text(drawing, "]\n");
        }
    }
    for (int moment = STANCE_ON_ENTER; moment <= STANCE_ON_EXIT; moment++) {
        for (const stn_statement *it = state->statements[moment]; it; it = it->next) {
            add_text(drawing, moments[moment]);
            stn_describe_statement(&drawing->text, part->chart, it);
            add_text(drawing, "\n");
        }
        add_text(drawing, has_callback[moment] ? moments[moment] : "");
        add_text(drawing, has_callback[moment] ? "callback\n" : "");
    }
    add_text(drawing, state->event ? "event / callback\n" : "");
    return take_text(drawing);
}

/* A statement that goes to a state is an arrow as well as a line of text. `arrow` says from where.
 */
static void add_statement_arrows(const chart_part *part, const stn_statement *first,
                                 diagram_arrow arrow, const stn_statement *test, bool holds) {
    chart_diagram *drawing = part->drawing;
    for (const stn_statement *statement = first; statement; statement = statement->next) {
        add_statement_arrows(part, statement->then, arrow, statement, true);
        add_statement_arrows(part, statement->otherwise, arrow, statement, false);
        stance_statement_kind kind = statement->kind;
        if (kind != STANCE_DO_CHANGE && kind != STANCE_DO_PUSH && kind != STANCE_DO_QUEUE)
            continue;
        diagram_arrow made = arrow;
        add_text(drawing, arrow.label ? arrow.label : "");
        if (test) {
            add_text(drawing, holds ? " [" : " [not (");
            add_text(drawing, test->value->text);
            add_text(drawing, holds ? "]" : ")]");
        }
        add_text(drawing, kind == STANCE_DO_PUSH ? " (push)" : "");
        add_text(drawing, kind == STANCE_DO_QUEUE ? " (queue)" : "");
        made.label = take_text(drawing);
        made.to = part->top + statement->id;
        add_arrow(drawing, made);
    }
}

static void add_targets(const chart_part *part, const stn_rule *rule, diagram_arrow arrow) {
    if (rule->target_count == 0)
        add_arrow(part->drawing, arrow);
    for (uint32_t i = 0; i < rule->target_count; i++) {
        arrow.to = part->top + rule->targets[i];
        add_arrow(part->drawing, arrow);
    }
}

static void add_rules(const chart_part *part, const stn_state *state, const stn_rule_list *rules) {
    chart_diagram *drawing = part->drawing;
    for (const stn_link *link = rules->first; link; link = link->next) {
        const stn_rule *rule = link->rule;
        stn_describe_rule(&drawing->text, part->chart, rule);
        diagram_arrow arrow = {rule->any ? DIAGRAM_ANY : DIAGRAM_RULE, part->top + state->id, 0,
                               take_text(drawing), rule->disabled};
        add_targets(part, rule, arrow);
        stn_rule trigger = *rule;
        trigger.statements = NULL;
        stn_describe_rule(&drawing->text, part->chart, &trigger);
        arrow.label = take_text(drawing);
        add_statement_arrows(part, rule->statements, arrow, NULL, true);
    }
}

static void add_state_arrows(const chart_part *part, const stn_state *state) {
    static const char *const moments[] = {"on enter", "on update", "on exit"};
    diagram_arrow arrow = {DIAGRAM_INITIAL, .from = part->top + state->id};
    if (state->default_rule) {
        stn_describe_rule(&part->drawing->text, part->chart, state->default_rule);
        arrow.label = take_text(part->drawing);
        add_targets(part, state->default_rule, arrow);
    } else if (state->initial && !state->parallel) {
        arrow.to = part->top + state->initial->id;
        add_arrow(part->drawing, arrow);
    }
    add_rules(part, state, &state->any_rules);
    add_rules(part, state, &state->rules);
    for (int moment = STANCE_ON_ENTER; moment <= STANCE_ON_EXIT; moment++)
        add_statement_arrows(part, state->statements[moment],
                             (diagram_arrow){DIAGRAM_RULE, arrow.from, .label = moments[moment]},
                             NULL, true);
}

static void add_chart(chart_diagram *drawing, const stance_chart *chart, bool boxed) {
    if (boxed)
        add_state(drawing, (diagram_state){.name = chart->name});
    chart_part part = {drawing, chart, drawing->plain.state_count};
    for (uint32_t id = 1; id <= chart->state_count; id++) {
        const stn_state *state = chart->states[id];
        add_state(drawing,
                  (diagram_state){state->name, part.top + state->parent->id, state->parallel,
                                  state->final, (stance_history)state->remember,
                                  (stance_history)state->history, describe_notes(&part, state)});
    }
    for (uint32_t id = 0; id <= chart->state_count; id++)
        add_state_arrows(&part, chart->states[id]);
}

bool chart_diagram_make(chart_diagram *drawing, stance_chart *const *charts, uint32_t count) {
    *drawing = (chart_diagram){.plain.title = count == 1 ? charts[0]->name : NULL};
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
