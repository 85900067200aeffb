/* Rules, statements and terms as text for people. */
#include "chart/describe.h"
#include "chart/expression/print.h"

#include <stance/inspect.h>

typedef void item_describer(stn_writer *out, const stance_chart *chart, const void *item);

static stance_result describe_to_sink(const stance_origin *origin, item_describer *describe,
                                      stance_sink sink) {
    if (!origin || !origin->item)
        return stn_fault(NULL, STANCE_BAD_ARGUMENT, "there is nothing to describe");
    if (!sink.write)
        return stn_null_argument(origin->chart, "the sink's write function");
    stn_writer text = {.allocator = &origin->chart->allocator};
    describe(&text, origin->chart, origin->item);
    stance_result result = stn_ok();
    if (text.failed)
        result = stn_out_of_memory();
    else if (text.size > 0 && !sink.write(text.bytes, text.size, sink.data))
        result = stn_refuse(STANCE_IO_ERROR, "the description could not be written to its sink");
    stn_writer_release(&text);
    return result;
}

static void describe_whole_rule(stn_writer *out, const stance_chart *chart, const void *rule) {
    stn_describe_rule(out, chart, rule);
}

static void describe_rule_trigger(stn_writer *out, const stance_chart *chart, const void *rule) {
    stn_rule trigger = *(const stn_rule *)rule;
    trigger.statements = NULL;
    stn_describe_rule(out, chart, &trigger);
}

static void describe_one_statement(stn_writer *out, const stance_chart *chart,
                                   const void *statement) {
    stn_describe_statement(out, chart, statement);
}

static void describe_one_term(stn_writer *out, const stance_chart *chart, const void *node) {
    (void)chart;
    stn_write_node(out, node);
}

stance_result stance_rule_describe(const stance_rule_info *rule, stance_sink sink) {
    return describe_to_sink(rule ? &rule->origin : NULL, describe_whole_rule, sink);
}

stance_result stance_rule_describe_trigger(const stance_rule_info *rule, stance_sink sink) {
    return describe_to_sink(rule ? &rule->origin : NULL, describe_rule_trigger, sink);
}

stance_result stance_statement_describe(const stance_statement_info *statement, stance_sink sink) {
    return describe_to_sink(statement ? &statement->origin : NULL, describe_one_statement, sink);
}

stance_result stance_term_describe(const stance_term_info *term, stance_sink sink) {
    return describe_to_sink(term ? &term->origin : NULL, describe_one_term, sink);
}
