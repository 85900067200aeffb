#include "lang/scxml/export/statements.h"

#include "lang/scxml/export/expressions.h"
#include "lang/scxml/export/ids.h"
#include "lang/scxml/export/rules.h"

static bool has_data(const stance_statement_info *statement) {
    return statement->arguments.text != NULL;
}

static stn_tag tag_of(const stance_statement_info *statement, stn_reach reach) {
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
    stn_tag tag = tags[statement->kind];
    if (tag == STN_TAG_RAISE && statement->value.text)
        return STN_TAG_TELL;
    if (reach == STN_REACH_STANCE && (tag == STN_TAG_ASSIGN || tag == STN_TAG_LOG))
        return tag == STN_TAG_ASSIGN ? STN_TAG_SET : STN_TAG_PRINT;
    return tag == STN_TAG_RAISE && has_data(statement) ? STN_TAG_SEND : tag;
}

/* True when the list is one IF and nothing else, which is then in `test`. */
static bool is_lone_test(stance_statement_list list, stance_statement_info *test) {
    return stance_statement_list_next(&list, test) && test->kind == STANCE_DO_IF && !list.first;
}

static void write_branches(stn_export *exporter, const stance_statement_info *test,
                           stn_reach reach) {
    stn_markup *markup = &exporter->markup;
    stn_export_condition(exporter, &test->value, reach);
    stn_export_statements(exporter, test->then);
    stance_statement_list otherwise = test->otherwise;
    for (stance_statement_info next; is_lone_test(otherwise, &next); otherwise = next.otherwise) {
        stn_markup_open(markup, STN_TAG_ELSEIF);
        stn_export_condition(exporter, &next.value, stn_export_reach(exporter, &next.value));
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

/* It ends the attributes of a <send>. */
static void write_delivery(stn_export *exporter, const stance_statement_info *send) {
    stn_markup *markup = &exporter->markup;
    if (send->kind == STANCE_DO_SEND)
        stn_markup_attribute(markup, "target", "#_internal");
    else if (send->time.text)
        stn_export_delay(exporter, &send->time);
    else
        stn_markup_duration(markup, "delay", "stance:delay-updates", send->seconds, send->updates);
    if (has_data(send)) {
        stn_markup_open(markup, STN_TAG_CONTENT);
        stn_export_array(exporter, &send->arguments);
        stn_markup_close(markup, STN_TAG_CONTENT);
    }
}

static void write_content(stn_export *exporter, const stance_statement_info *statement, stn_tag tag,
                          stn_reach reach) {
    stn_markup *markup = &exporter->markup;
    stance_symbol_info variable = stance_chart_variable(exporter->chart, statement->variable);
    switch (tag) {
    case STN_TAG_ASSIGN:
    case STN_TAG_SET:
        stn_markup_attribute(markup, "location", stn_export_variable_id(exporter, variable.name));
        stn_export_value(exporter, "expr", &statement->value, variable.integer && !variable.text);
        break;
    case STN_TAG_EVALUATE:
        stn_export_value(exporter, "expr", &statement->value, false);
        break;
    case STN_TAG_IF:
        write_branches(exporter, statement, reach);
        break;
    case STN_TAG_LOG:
    case STN_TAG_PRINT:
        stn_export_print(exporter, &statement->value);
        break;
    case STN_TAG_RAISE:
    case STN_TAG_SEND:
        stn_export_events(exporter, &statement->name, 1, false);
        break;
    case STN_TAG_TELL:
        stn_markup_name(markup, "event", statement->name);
        stn_export_value(exporter, "to", &statement->value, false);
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
        write_delivery(exporter, statement);
    if (tag == STN_TAG_LOCK || tag == STN_TAG_QUEUE)
        stn_markup_duration(markup, "lifetime", "lifetime-updates", statement->seconds,
                            statement->updates);
    if (statement->until && tag == STN_TAG_LOCK)
        stn_markup_name(markup, "until", statement->until);
}

/* A statement's values or its time. Only a <send> has a place for them. */
static bool can_write_part(stn_export *exporter, const stance_statement_info *statement,
                           const stance_expression_info *part, const char *what) {
    bool sends = statement->kind == STANCE_DO_POST ||
                 (statement->kind == STANCE_DO_SEND && !statement->value.text);
    bool fits = part == &statement->time
                    ? statement->kind == STANCE_DO_POST && !statement->time_in_updates
                    : sends;
    if (!part->text || (fits && stn_export_reach(exporter, part) == STN_REACH_ANY_ENGINE))
        return true;
    stn_export_omit(exporter, statement->place, what, part->text);
    return false;
}

static void write_statement(stn_export *exporter, stance_statement_info *statement) {
    stn_reach reach = stn_export_reach(exporter, &statement->value);
    /* An event or a change without its values is nearer the truth than none. */
    if (!can_write_part(exporter, statement, &statement->arguments,
                        "a statement that gives the values"))
        statement->arguments = (stance_expression_info){0};
    if (!can_write_part(exporter, statement, &statement->time, "a statement whose time is") ||
        (reach == STN_REACH_NOBODY && statement->kind != STANCE_DO_IF))
        return;
    stn_tag tag = tag_of(statement, reach);
    stn_markup_open(&exporter->markup, tag);
    write_content(exporter, statement, tag, reach);
    stn_markup_close(&exporter->markup, tag);
}

void stn_export_statements(stn_export *exporter, stance_statement_list statements) {
    for (stance_statement_info statement; stance_statement_list_next(&statements, &statement);) {
        if (statement.kind == STANCE_DO_CUE)
            stn_export_omit(exporter, statement.place, "the stage's cue",
                            stance_chart_cue(exporter->chart, statement.cue).label);
        else if (statement.kind > STANCE_DO_CUE)
            stn_export_omit(exporter, statement.place, "the statement", statement.verb);
        else
            write_statement(exporter, &statement);
    }
}
