/* The calls of <stance/explain.h>. */
#include "chart/expression/expression.h"
#include "chart/expression/print.h"
#include "chart/vocabulary.h"
#include "explain/ask.h"
#include "machine/frame.h"

#include <stance/explain.h>
#include <string.h>

stance_result stance_chart_parse_expression(stance_chart *chart, const char *text,
                                            stance_expression_info *expression) {
    if (!chart || !text || !expression)
        return stn_null_argument(chart, "the text or the expression");
    /* A rule that is added later draws the numbers that it would have drawn without this. */
    uint32_t serial = stn_chart_root(chart)->random_serial;
    const stn_expression *parsed = NULL;
    stance_result result = stn_expression_parse(chart, text, NULL, &parsed);
    stn_chart_root(chart)->random_serial = serial;
    if (result.ok)
        *expression = (stance_expression_info){parsed->text, .terms = {parsed->root, chart}};
    return result;
}

static stance_result check_question(const stance_machine *machine,
                                    const stance_expression_info *expression) {
    if (!machine)
        return stn_null_machine();
    const stn_store *store = stn_machine_store(machine);
    if (!expression || !expression->terms.first || expression->terms.chart != store->chart)
        return stn_fault(&store->faults, STANCE_BAD_ARGUMENT,
                         "the expression is not one of this machine's chart");
    return stn_ok();
}

double stance_machine_evaluate(stance_machine *machine, const stance_expression_info *expression) {
    if (!check_question(machine, expression).ok)
        return 0;
    return stn_ask_node(machine, stance_machine_current_id(machine), expression->terms.first);
}

typedef struct {
    stance_machine *machine;
    const stance_chart *chart;
    stance_state_id state;
    stance_clause_fn *on_clause;
    void *data;
    stn_arena texts;
    stn_writer scratch;
    stance_reading *readings;
    uint32_t reading_count, reading_capacity;
    bool failed;
} explanation;

/* Empties the scratch into a text that lasts as long as the explanation. */
static const char *keep_explained_text(explanation *job) {
    stn_writer *scratch = &job->scratch;
    const char *text = scratch->failed ? NULL
                                       : stn_arena_copy(&job->texts, scratch->allocator,
                                                        scratch->bytes, scratch->size);
    scratch->size = 0;
    job->failed |= !text;
    return text ? text : "";
}

static void add_explained_reading(stn_gauge_kind kind, const stn_node *node, void *data) {
    explanation *job = data;
    stn_write_gauge_label(&job->scratch, job->chart, kind, node);
    stance_reading reading = {keep_explained_text(job),
                              .value = stn_ask_gauge(job->machine, job->state, kind, node)};
    for (uint32_t i = 0; i < job->reading_count; i++)
        if (job->readings[i].value == reading.value &&
            strcmp(job->readings[i].label, reading.label) == 0)
            return;
    stn_shown_value room;
    const char *shown = stn_show_gauge(job->machine, kind, node, reading.value, &room);
    stn_write_bytes(&job->scratch, shown, strlen(shown));
    reading.shown = keep_explained_text(job);
    if (stn_reserve(job->scratch.allocator, &job->readings, &job->reading_capacity,
                    (size_t)job->reading_count + 1, sizeof reading))
        job->readings[job->reading_count++] = reading;
    else
        job->failed = true;
}

static bool explained_clause_holds(const stn_node *node, void *data) {
    const explanation *job = data;
    return stn_is_true(stn_ask_node(job->machine, job->state, node));
}

static void give_explained_clause(const stn_condition_clause *clause, void *data) {
    explanation *job = data;
    job->reading_count = 0;
    if (clause->asked)
        stn_walk_gauges(clause->node, add_explained_reading, job);
    stn_write_node(&job->scratch, clause->node);
    const char *text = keep_explained_text(job);
    if (!job->failed)
        job->on_clause(&(stance_clause){text, clause->depth, clause->asked, clause->held,
                                        job->readings, job->reading_count},
                       job->data);
}

stance_result stance_machine_explain(stance_machine *machine,
                                     const stance_expression_info *condition,
                                     stance_clause_fn *on_clause, void *data) {
    STN_TRY(check_question(machine, condition));
    const stance_chart *chart = condition->terms.chart;
    if (!on_clause)
        return stn_null_argument(chart, "the clauses' function");
    explanation job = {machine,   chart, stance_machine_current_id(machine),
                       on_clause, data,  .scratch.allocator = &chart->allocator};
    stn_walk_clauses(&(stn_clause_walk){explained_clause_holds, give_explained_clause, &job},
                     condition->terms.first);
    stn_writer_release(&job.scratch);
    stn_arena_release(&job.texts, &chart->allocator);
    stn_release(&chart->allocator, job.readings);
    return job.failed ? stn_out_of_memory() : stn_ok();
}

static void write_clause_words(stn_writer *out, const char *first, const char *second) {
    stn_write_bytes(out, first, strlen(first));
    stn_write_bytes(out, second, strlen(second));
}

static void write_clause_line(const stance_clause *clause, void *data) {
    stn_writer *out = data;
    for (uint32_t i = 0; i < clause->depth; i++)
        write_clause_words(out, "  ", "");
    const char *answer = clause->held ? ": true" : ": false";
    write_clause_words(out, clause->text, clause->asked ? answer : ": not asked");
    for (uint32_t i = 0; i < clause->reading_count; i++) {
        write_clause_words(out, i ? ", " : " (", clause->readings[i].label);
        write_clause_words(out, " = ", clause->readings[i].shown);
    }
    write_clause_words(out, clause->reading_count ? ")" : "", "\n");
}

stance_result stance_machine_describe_condition(stance_machine *machine,
                                                const stance_expression_info *condition,
                                                stance_sink sink) {
    STN_TRY(check_question(machine, condition));
    const stance_chart *chart = condition->terms.chart;
    if (!sink.write)
        return stn_null_argument(chart, "the sink's write function");
    stn_writer lines = {.allocator = &chart->allocator};
    stance_result result = stance_machine_explain(machine, condition, write_clause_line, &lines);
    if (result.ok && lines.failed)
        result = stn_out_of_memory();
    else if (result.ok && !sink.write(lines.bytes, lines.size, sink.data))
        result = stn_refuse(STANCE_IO_ERROR, "the explanation could not be written to its sink");
    stn_writer_release(&lines);
    return result;
}
