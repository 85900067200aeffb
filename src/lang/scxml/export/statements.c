/* Statements as executable content. */
#include "lang/scxml/export/export.h"

static stn_tag tag_of(const stance_statement_info *statement) {
    static const stn_tag tags[] = {[STANCE_DO_EVALUATE] = STN_TAG_EVALUATE,
                                   [STANCE_DO_SET] = STN_TAG_ASSIGN,
                                   [STANCE_DO_IF] = STN_TAG_IF,
                                   [STANCE_DO_PRINT] = STN_TAG_LOG,
                                   [STANCE_DO_CHANGE] = STN_TAG_CHANGE,
                                   [STANCE_DO_PUSH] = STN_TAG_PUSH,
                                   [STANCE_DO_POP] = STN_TAG_POP,
                                   [STANCE_DO_STOP] = STN_TAG_STOP,
                                   [STANCE_DO_QUEUE] = STN_TAG_QUEUE,
                                   [STANCE_DO_SEND] = STN_TAG_RAISE,
                                   [STANCE_DO_POST] = STN_TAG_SEND,
                                   [STANCE_DO_LOCK] = STN_TAG_LOCK,
                                   [STANCE_DO_UNLOCK] = STN_TAG_UNLOCK};
    bool has_receiver = statement->kind == STANCE_DO_SEND && statement->value.text;
    return has_receiver ? STN_TAG_TELL : tags[statement->kind];
}

/* True when the list is one IF and nothing else, which is then in `test`. */
static bool is_lone_test(stance_statement_list list, stance_statement_info *test) {
    return stance_statement_list_next(&list, test) && test->kind == STANCE_DO_IF && !list.first;
}

static void write_branches(stn_export *exporter, const stance_statement_info *test) {
    stn_markup *markup = &exporter->markup;
    stn_export_expression(exporter, "cond", &test->value);
    stn_export_statements(exporter, test->then);
    stance_statement_list otherwise = test->otherwise;
    for (stance_statement_info next; is_lone_test(otherwise, &next); otherwise = next.otherwise) {
        stn_markup_open(markup, STN_TAG_ELSEIF);
        stn_export_expression(exporter, "cond", &next.value);
        stn_markup_close(markup, STN_TAG_ELSEIF);
        stn_export_statements(exporter, next.then);
    }
    if (otherwise.first) {
        stn_markup_open(markup, STN_TAG_ELSE);
        stn_markup_close(markup, STN_TAG_ELSE);
        stn_export_statements(exporter, otherwise);
    }
}

static void write_request(stn_export *exporter, const stance_statement_info *statement) {
    if (statement->kind != STANCE_DO_POP)
        stn_markup_attribute(&exporter->markup, "target", exporter->states[statement->state].id);
    stn_markup_flag(&exporter->markup, "force", statement->force, false);
    stn_markup_flag(&exporter->markup, "reenter", statement->reenter, false);
}

static void write_content(stn_export *exporter, const stance_statement_info *statement,
                          stn_tag tag) {
    stn_markup *markup = &exporter->markup;
    switch (tag) {
    case STN_TAG_ASSIGN:
        stn_markup_attribute(markup, "location",
                             stance_chart_variable_name(exporter->chart, statement->variable));
        stn_export_expression(exporter, "expr", &statement->value);
        break;
    case STN_TAG_EVALUATE:
        stn_export_expression(exporter, "expr", &statement->value);
        break;
    case STN_TAG_IF:
        write_branches(exporter, statement);
        break;
    case STN_TAG_LOG:
        stn_export_print(exporter, &statement->value);
        break;
    case STN_TAG_RAISE:
    case STN_TAG_SEND:
        stn_export_events(exporter, &statement->name, 1, false);
        break;
    case STN_TAG_TELL:
        stn_markup_name(markup, "event", statement->name);
        stn_export_expression(exporter, "to", &statement->value);
        break;
    case STN_TAG_LOCK:
    case STN_TAG_UNLOCK:
        stn_markup_name(markup, "name", statement->name);
        break;
    case STN_TAG_STOP:
        break;
    default:
        write_request(exporter, statement);
    }
    if (tag == STN_TAG_SEND)
        stn_markup_duration(markup, "delay", "stance:delay-updates", statement->seconds,
                            statement->updates);
    if (tag == STN_TAG_LOCK || tag == STN_TAG_QUEUE)
        stn_markup_duration(markup, "lifetime", "lifetime-updates", statement->seconds,
                            statement->updates);
    if (statement->until)
        stn_markup_name(markup, "until", statement->until);
}

void stn_export_statements(stn_export *exporter, stance_statement_list statements) {
    for (stance_statement_info statement; stance_statement_list_next(&statements, &statement);) {
        if (statement.kind == STANCE_DO_CUE) {
            stn_export_omit(exporter, statement.place, "the stage's cue",
                            stance_chart_cue(exporter->chart, statement.cue).label);
            continue;
        }
        if (statement.kind > STANCE_DO_CUE) {
            stn_export_omit(exporter, statement.place, "the statement", statement.verb);
            continue;
        }
        if (statement.arguments.text)
            stn_export_omit(exporter, statement.place, "a statement that gives the values",
                            statement.arguments.text);
        if (statement.time.text)
            stn_export_omit(exporter, statement.place, "a statement whose time is",
                            statement.time.text);
        stn_tag tag = tag_of(&statement);
        stn_markup_open(&exporter->markup, tag);
        write_content(exporter, &statement, tag);
        stn_markup_close(&exporter->markup, tag);
    }
}
