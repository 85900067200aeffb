/* Executable content to statements. */
#include "lang/scxml/import.h"

#include <string.h>

static stance_statements read_block(stn_import *importer, const stn_element **next, int depth);

static bool is_branch(const stn_element *element) {
    return element->tag == STN_TAG_ELSEIF || element->tag == STN_TAG_ELSE;
}

static const char *required_expression(stn_import *importer, const stn_element *element,
                                       const char *name) {
    stn_element_require(importer->document, element, name);
    return stn_import_expression(importer, element, name);
}

/* `test` is an <if> or an <elseif>, and `next` the first element that it governs. */
static void read_if(stn_import *importer, const stn_element *test, const stn_element *next,
                    int depth, stance_statement *statement) {
    stn_document *document = importer->document;
    if (depth >= STANCE_MAX_NESTING) {
        stn_document_fail(document, test->place, "<if> and <elseif> are nested more than %d deep",
                          STANCE_MAX_NESTING);
        return;
    }
    *statement = (stance_statement){.kind = STANCE_DO_IF, .place = test->place};
    statement->value = required_expression(importer, test, "cond");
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
    if (next)
        stn_document_fail(document, next->place, "<%s> cannot follow <else>",
                          stn_tag_name(next->tag));
}

/* An attribute that names one thing. */
static const char *read_word(stn_document *document, const stn_element *element, const char *name) {
    const char *text = stn_element_require(document, element, name);
    const char **words = stn_element_list(document, element, name, false);
    if (words && words[1])
        stn_document_fail(document, element->place, "%s=\"%s\" must be one name, with no space",
                          name, text);
    return words ? words[0] : NULL;
}

static const char *read_event(stn_document *document, const stn_element *element) {
    const char *exact = stn_element_name(document, element, "stance:event");
    return exact ? exact : read_word(document, element, "event");
}

static void read_send(stn_document *document, const stn_element *element,
                      stance_statement *statement) {
    const char *type = stn_element_text(element, "type");
    const char *target = stn_element_text(element, "target");
    statement->kind = target ? STANCE_DO_SEND : STANCE_DO_POST;
    statement->name = read_event(document, element);
    statement->seconds = stn_element_seconds(document, element, "delay");
    statement->updates = stn_element_count(document, element, "stance:delay-updates");
    if (type && strcmp(type, "scxml") != 0 &&
        strcmp(type, "http://www.w3.org/TR/scxml/#SCXMLEventProcessor") != 0)
        stn_document_fail(document, element->place, "<send> with type=\"%s\" is not supported",
                          type);
    else if (target && strcmp(target, "#_internal") != 0)
        stn_document_fail(document, element->place,
                          "<send> with target=\"%s\" is not supported: a chart sends to itself",
                          target);
    else if (target && (statement->seconds > 0 || statement->updates))
        stn_document_fail(document, element->place,
                          "<send> to \"#_internal\" cannot have a delay; leave out the target");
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
    const char *target = read_word(document, element, "target");
    if (target)
        statement->name =
            stn_import_path(importer, stn_import_find_state(importer, element, target));
}

static void read_statement(stn_import *importer, const stn_element *element, int depth,
                           stance_statement *statement) {
    stn_document *document = importer->document;
    statement->place = element->place;
    switch (element->tag) {
    case STN_TAG_IF:
        read_if(importer, element, element->first, depth, statement);
        break;
    case STN_TAG_RAISE:
        statement->kind = STANCE_DO_SEND;
        statement->name = read_event(document, element);
        break;
    case STN_TAG_SEND:
        read_send(document, element, statement);
        break;
    case STN_TAG_LOG:
        statement->kind = STANCE_DO_PRINT;
        statement->value = stn_import_log(importer, element);
        break;
    case STN_TAG_ASSIGN:
        statement->kind = STANCE_DO_SET;
        statement->name = read_word(document, element, "location");
        statement->value = required_expression(importer, element, "expr");
        if (!document->failed && !stance_chart_find_variable(importer->chart, statement->name))
            stn_document_fail(document, element->place, "%s", stance_last_error());
        break;
    case STN_TAG_EVALUATE:
        statement->kind = STANCE_DO_EVALUATE;
        statement->value = required_expression(importer, element, "expr");
        break;
    case STN_TAG_TELL:
        statement->kind = STANCE_DO_SEND;
        stn_element_require(document, element, "event");
        statement->name = stn_element_name(document, element, "event");
        statement->value = required_expression(importer, element, "to");
        break;
    default:
        read_own(importer, element, statement);
    }
}

/* Reads up to the next <elseif> or <else>, and leaves `next` there. */
static stance_statements read_block(stn_import *importer, const stn_element **next, int depth) {
    size_t count = 0;
    for (const stn_element *at = *next; at && !is_branch(at); at = at->next)
        count++;
    stance_statement *items = stn_document_allocate(importer->document, count, sizeof *items);
    if (!items)
        return (stance_statements){0};
    stance_statement *item = items;
    for (; *next && !is_branch(*next) && !importer->document->failed; *next = (*next)->next)
        read_statement(importer, *next, depth, item++);
    return (stance_statements){items, count};
}

stance_statements stn_import_statements(stn_import *importer, const stn_element *parent) {
    const stn_element *next = parent->first;
    return read_block(importer, &next, 0);
}
