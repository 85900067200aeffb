/* Statements as executable content. */
#include "lang/scxml/export.h"

static stn_tag tag_of(const stn_statement *statement) {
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
    bool has_receiver = statement->kind == STANCE_DO_SEND && statement->value;
    return has_receiver ? STN_TAG_TELL : tags[statement->kind];
}

static void write_branches(stn_export *exporter, const stn_statement *test) {
    stn_markup *markup = &exporter->markup;
    stn_export_expression(exporter, "cond", test->value);
    stn_export_statements(exporter, test->then);
    while (test->otherwise && test->otherwise->kind == STANCE_DO_IF && !test->otherwise->next) {
        test = test->otherwise;
        stn_markup_open(markup, STN_TAG_ELSEIF);
        stn_export_expression(exporter, "cond", test->value);
        stn_markup_close(markup, STN_TAG_ELSEIF);
        stn_export_statements(exporter, test->then);
    }
    if (test->otherwise) {
        stn_markup_open(markup, STN_TAG_ELSE);
        stn_markup_close(markup, STN_TAG_ELSE);
        stn_export_statements(exporter, test->otherwise);
    }
}

static void write_request(stn_export *exporter, const stn_statement *statement) {
    if (statement->kind != STANCE_DO_POP)
        stn_markup_attribute(&exporter->markup, "target", exporter->states[statement->id].id);
    stn_markup_flag(&exporter->markup, "force", statement->force, false);
    stn_markup_flag(&exporter->markup, "reenter", statement->reenter, false);
}

static void write_content(stn_export *exporter, const stn_statement *statement, stn_tag tag) {
    stn_markup *markup = &exporter->markup;
    const stance_chart *chart = exporter->chart;
    switch (tag) {
    case STN_TAG_ASSIGN:
        stn_markup_attribute(markup, "location", chart->variables[statement->id - 1].name);
        stn_export_expression(exporter, "expr", statement->value);
        break;
    case STN_TAG_EVALUATE:
        stn_export_expression(exporter, "expr", statement->value);
        break;
    case STN_TAG_IF:
        write_branches(exporter, statement);
        break;
    case STN_TAG_LOG:
        stn_export_print(exporter, statement->value);
        break;
    case STN_TAG_RAISE:
    case STN_TAG_SEND:
        stn_export_events(exporter, &statement->name, 1, false);
        break;
    case STN_TAG_TELL:
        stn_markup_name(markup, "event", statement->name);
        stn_export_expression(exporter, "to", statement->value);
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
        stn_markup_duration(markup, "delay", "stance:delay-updates", statement->duration);
    if (tag == STN_TAG_LOCK || tag == STN_TAG_QUEUE)
        stn_markup_duration(markup, "lifetime", "lifetime-updates", statement->duration);
    if (tag == STN_TAG_LOCK && statement->id)
        stn_markup_name(markup, "until", chart->releases[statement->id - 1]);
}

void stn_export_statements(stn_export *exporter, const stn_statement *first) {
    for (const stn_statement *statement = first; statement; statement = statement->next) {
        if (statement->kind == STANCE_DO_CUE) {
            stn_export_omit(exporter, statement->place, "the stage's cue", statement->cue->label);
            continue;
        }
        stn_tag tag = tag_of(statement);
        stn_markup_open(&exporter->markup, tag);
        write_content(exporter, statement, tag);
        stn_markup_close(&exporter->markup, tag);
    }
}
