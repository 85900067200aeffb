#include "lang/scxml/import/statements.h"

#include "lang/scxml/attributes.h"
#include "lang/scxml/import/facts.h"
#include "lang/scxml/import/notation.h"
#include "lang/scxml/import/programs.h"

#include <string.h>

static stance_statements read_block(stn_import *importer, const stn_element **next, int depth);

/* `test` is an <if> or an <elseif>, and `next` the first element that it governs. */
static void read_if(stn_import *importer, const stn_element *test, const stn_element *next,
                    int depth, stance_statement *statement) {
    stn_document *document = importer->document;
    if (!stn_import_may_nest(importer, test, depth))
        return;
    *statement = (stance_statement){.kind = STANCE_DO_IF, .place = test->place};
    statement->value = stn_import_condition(importer, test);
    statement->then = read_block(importer, &next, depth + 1);
    if (!next || document->failed)
        return;
    if (next->tag == STN_TAG_ELSEIF) {
        stance_statement *inner = stn_document_allocate(document, 1, sizeof *inner);
        if (inner)
            read_if(importer, next, next->next, depth + 1, inner);
        statement->otherwise = (stance_statements){inner, 1};
        return;
    }
    next = next->next;
    statement->otherwise = read_block(importer, &next, depth + 1);
}

/* These next give false for what only a program can do. */

/* A short array that nothing reads as `_event.data` is just the event's values. */
static bool read_values(stn_import *importer, const stn_action *send, stance_statement *statement) {
    const stn_es_node *array = send->value;
    uint32_t count = array->kind == STN_ES_ARRAY ? stn_es_operand_count(array) : 0;
    if (importer->model->reads_event || array->unusual || count == 0 || count > STANCE_MAX_VALUES)
        return false;
    stn_es_node list = {.start = array->first->start};
    for (const stn_es_node *item = array->first; item; item = item->next) {
        if (!stn_facts_allow_chart(stn_facts_of(importer, item)))
            return false;
        list.end = item->end;
    }
    statement->arguments = stn_notation_of(importer, send->place, &list);
    return true;
}

static bool read_send(stn_import *importer, const stn_action *send, stance_statement *statement) {
    bool has_id = send->location || (send->id && stn_model_follows_events(importer->model));
    if (!stn_send_is_fixed(importer, send) || has_id || send->then ||
        (send->value && !read_values(importer, send, statement)))
        return false;
    statement->kind =
        send->target || send->kind == STN_ACTION_RAISE ? STANCE_DO_SEND : STANCE_DO_POST;
    statement->name = send->event->value.text;
    statement->seconds = send->seconds;
    statement->updates = send->updates;
    if (send->delay)
        statement->time =
            stn_notation_of(importer, send->place, stn_seconds_of_delay(importer, send->delay));
    return true;
}

static bool read_assign(stn_import *importer, const stn_action *assign,
                        stance_statement *statement) {
    const stn_es_node *value = stn_chart_can_assign(importer, assign);
    if (!value)
        return false;
    const stn_datum *datum = &importer->model->data[assign->location->index];
    if (stn_facts_of(importer, value).precision == STN_ROUNDED && !datum->fixed)
        stn_document_warn(
            importer->document, assign->place,
            "\"%s\" is a 32-bit float, so this result keeps about 7 digits, and is 0 if "
            "it is not finite; choose with stance:numbers=\"float\" or \"double\" on <scxml>",
            datum->name);
    statement->kind = STANCE_DO_SET;
    statement->name = stance_chart_variable_name(importer->chart, datum->id);
    statement->value = stn_notation_of(importer, assign->place, value);
    return true;
}

static bool read_call(stn_import *importer, const stn_action *action, stance_statement *statement) {
    if (!stn_facts_allow_chart(stn_facts_of(importer, action->value)))
        return false;
    statement->value = stn_notation_of(importer, action->place, action->value);
    return true;
}

/* Our own elements share their attributes, and the vocabulary says which has which. */
static void read_own(stn_import *importer, const stn_element *element,
                     stance_statement *statement) {
    static const stance_statement_kind kinds[STN_TAG_COUNT] = {
        [STN_TAG_CHANGE] = STANCE_DO_CHANGE, [STN_TAG_PUSH] = STANCE_DO_PUSH,
        [STN_TAG_POP] = STANCE_DO_POP,       [STN_TAG_STOP] = STANCE_DO_STOP,
        [STN_TAG_QUEUE] = STANCE_DO_QUEUE,   [STN_TAG_LOCK] = STANCE_DO_LOCK,
        [STN_TAG_UNLOCK] = STANCE_DO_UNLOCK};
    stn_document *document = importer->document;
    stn_tag tag = element->tag;
    statement->kind = kinds[tag];
    statement->name = stn_element_name(document, element, "name");
    statement->until = stn_element_name(document, element, "until");
    statement->force = stn_element_flag(document, element, "force", false);
    statement->reenter = stn_element_flag(document, element, "reenter", false);
    statement->seconds = stn_element_seconds(document, element, "lifetime");
    statement->updates = stn_element_count(document, element, "lifetime-updates");
    if (tag != STN_TAG_CHANGE && tag != STN_TAG_PUSH && tag != STN_TAG_QUEUE)
        return;
    const char *target = stn_element_word(document, element, "target");
    if (target)
        statement->name =
            stn_import_path(importer, stn_import_find_state(importer, element, target));
}

static bool read_plain(stn_import *importer, const stn_element *element, int depth,
                       stance_statement *statement) {
    stn_document *document = importer->document;
    switch (element->tag) {
    case STN_TAG_IF:
        read_if(importer, element, element->first, depth, statement);
        return true;
    case STN_TAG_RAISE:
    case STN_TAG_SEND:
        return read_send(importer, element->action, statement);
    case STN_TAG_LOG:
    case STN_TAG_PRINT:
        statement->kind = STANCE_DO_PRINT;
        statement->value = stn_notation_of_log(importer, element->action);
        return statement->value != NULL;
    case STN_TAG_ASSIGN:
    case STN_TAG_SET:
        return read_assign(importer, element->action, statement);
    case STN_TAG_EVALUATE:
        statement->kind = STANCE_DO_EVALUATE;
        return read_call(importer, element->action, statement);
    case STN_TAG_TELL:
        statement->kind = STANCE_DO_SEND;
        stn_element_require(document, element, "event");
        statement->name = stn_element_name(document, element, "event");
        if (!read_call(importer, element->action, statement))
            stn_document_fail(document, element->place,
                              "\"to\" must be a number in the chart's own terms");
        return true;
    default:
        if (element->tag > STN_TAG_TELL)
            read_own(importer, element, statement);
        return element->tag > STN_TAG_TELL;
    }
}

static bool may_end_block(const stn_import *importer, const stn_element *element) {
    if (element->tag != STN_TAG_IF)
        return element->tag >= STN_TAG_IF && element->tag < STN_TAG_TELL &&
               stn_action_may_fail(importer, element->action);
    for (const stn_element *child = element->first; child; child = child->next)
        if (may_end_block(importer, child))
            return true;
    return false;
}

/* The last of these siblings that has a statement which only a chart can run, or NULL. */
static const stn_element *last_chart_statement(const stn_element *first) {
    const stn_element *last = NULL;
    for (const stn_element *element = first; element; element = element->next)
        if (element->tag >= STN_TAG_TELL || last_chart_statement(element->first))
            last = element;
    return last;
}

/* Reads up to the next <elseif> or <else>, and leaves `next` there. An error has to skip the rest
 * of its block, so all from the first action that may fail is one program. */
static stance_statements read_block(stn_import *importer, const stn_element **next, int depth) {
    size_t count = 0;
    const stn_element *end = *next, *obstacle = depth == 0 ? last_chart_statement(*next) : NULL;
    for (; end && !stn_element_is_branch(end); end = end->next)
        count++;
    stance_statement *items = stn_document_allocate(importer->document, count, sizeof *items);
    count = 0;
    for (const stn_element *at = *next; at != end && !importer->document->failed; at = at->next) {
        stance_statement *statement = &items[count++];
        bool fails = may_end_block(importer, at);
        if (fails && depth == 0 && !obstacle) {
            *statement = stn_import_program(importer, at, end);
            break;
        }
        if (fails && at->tag != STN_TAG_IF)
            stn_document_warn(importer->document, at->place,
                              "an error here would not skip the rest of its block, which has "
                              "Stance's own statements");
        statement->place = at->place;
        if (!read_plain(importer, at, depth, statement))
            *statement = stn_import_program(importer, at, at->next);
        obstacle = at == obstacle ? NULL : obstacle;
    }
    *next = end;
    return (stance_statements){items, count};
}

stance_statements stn_import_statements(stn_import *importer, const stn_element *parent) {
    const stn_element *next = parent->first;
    return read_block(importer, &next, 0);
}
