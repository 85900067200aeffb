#include "lang/scxml/import/actions.h"

#include "lang/scxml/attributes.h"
#include "lang/scxml/import/data.h"
#include "lang/scxml/import/names.h"
#include "lang/scxml/import/values.h"
#include "lang/scxml/vocabulary.h"

static stn_action *make_action(stn_import *importer, stn_action_kind kind, stance_place place) {
    return stn_import_keep(importer, &(stn_action){.kind = kind, .place = place},
                           sizeof(stn_action));
}

/* NULL when the attribute is absent. */
static stn_es_node *expression_in(stn_import *importer, const stn_element *element,
                                  const char *name) {
    const char *text = stn_element_text(element, name);
    return text ? stn_import_expression(importer, element->action, text) : NULL;
}

static stn_es_node *required_expression(stn_import *importer, const stn_element *element,
                                        const char *name) {
    stn_element_require(importer->document, element, name);
    return expression_in(importer, element, name);
}

static void refuse_both(stn_import *importer, const stn_element *element, const char *first,
                        const char *second) {
    if (stn_element_text(element, first) && stn_element_text(element, second))
        stn_document_fail(importer->document, element->place,
                          "<%s> has both \"%s\" and \"%s\"; keep one", stn_tag_name(element->tag),
                          first, second);
}

/* An attribute that is spelled out, or else its twin that is an expression. */
static stn_es_node *word_or_expression(stn_import *importer, const stn_element *element,
                                       const char *name, const char *twin) {
    refuse_both(importer, element, name, twin);
    if (!stn_element_text(element, name))
        return expression_in(importer, element, twin);
    return stn_import_literal(importer,
                              stn_es_string(stn_element_word(importer->document, element, name)));
}

static stn_es_node *value_in(stn_import *importer, const stn_element *element) {
    stn_es_node *inside = stn_import_value_inside(importer, element);
    return stn_element_text(element, "expr") ? expression_in(importer, element, "expr") : inside;
}

static stn_es_node *location_in(stn_import *importer, const stn_element *element,
                                const char *name) {
    stn_es_node *node = expression_in(importer, element, name);
    if (!node)
        return NULL;
    if (node->kind == STN_ES_VARIABLE)
        stn_import_note(importer, &importer->stores, node, element->action);
    else if (node->kind != STN_ES_MEMBER && node->kind != STN_ES_NAME &&
             node->kind != STN_ES_INVALID && node->kind != STN_ES_UNSUPPORTED)
        stn_document_warn(importer->document, element->place,
                          "\"%s\" cannot be set, so this raises error.execution",
                          stn_element_text(element, name));
    return node;
}

/* The item or the index of a <foreach>. */
static stn_es_node *loop_variable(stn_import *importer, const stn_element *element,
                                  const char *name) {
    const char *text = stn_element_text(element, name);
    stn_es_node *node = location_in(importer, element, name);
    if (node && node->kind == STN_ES_MEMBER) {
        stn_document_warn(importer->document, element->place,
                          "\"%s\" is no variable, so this raises error.execution", text);
        *node = (stn_es_node){.kind = STN_ES_INVALID,
                              .name = "it is no variable",
                              .start = node->start,
                              .end = node->end};
    }
    return node;
}

static stn_action **add_param(stn_import *importer, stn_action **link, stance_place place,
                              const char *name, const char *text) {
    stn_action *param = name && text ? make_action(importer, STN_ACTION_PARAM, place) : NULL;
    if (!param)
        return link;
    param->label = stn_import_keep_text(importer, name);
    param->value = stn_import_expression(importer, param, text);
    *link = param;
    return &param->next;
}

/* The namelist, the params and the content of a <send> or a <donedata>. */
static void read_event_data(stn_import *importer, const stn_element *element) {
    stn_document *document = importer->document;
    stn_action *action = element->action, **link = &action->then;
    for (const char **name = stn_element_list(document, element, "namelist", false); name && *name;
         name++)
        link = add_param(importer, link, element->place, *name, *name);
    uint32_t contents = 0;
    for (stn_element *child = element->first; child && !document->failed; child = child->next) {
        if (child->tag == STN_TAG_CONTENT) {
            child->action = action;
            action->value = value_in(importer, child);
            contents++;
            continue;
        }
        refuse_both(importer, child, "expr", "location");
        const char *location = stn_element_text(child, "location");
        link = add_param(importer, link, child->place, stn_element_require(document, child, "name"),
                         location ? location : stn_element_require(document, child, "expr"));
    }
    if (contents + (action->then != NULL) > 1)
        stn_document_fail(document, element->place, "<%s> with a <content> can have no other data",
                          stn_tag_name(element->tag));
}

/* A chart has no session to send to but its own. */
static void foresee_failure(stn_import *importer, const stn_element *element) {
    stn_action *send = element->action;
    const char *type = stn_element_text(element, "type");
    const char *target =
        stn_element_text(element, "target") && send->target ? send->target->value.text : NULL;
    bool internal = target && strcmp(target, "#_internal") == 0;
    if (internal && (send->seconds > 0 || send->updates))
        stn_document_cannot_run(
            importer->document, element->place,
            "<send> to \"#_internal\" cannot have a delay; leave out the target");
    bool strange = type && !stn_scxml_is_own_processor(type);
    send->foreseen = strange || (target && !internal);
    if (send->foreseen)
        stn_document_warn(
            importer->document, element->place,
            "<send> with %s=\"%s\" raises an error event: a chart sends only to itself",
            strange ? "type" : "target", strange ? type : target);
}

static void read_send(stn_import *importer, const stn_element *element) {
    stn_document *document = importer->document;
    stn_action *send = element->action;
    const char *exact = stn_element_name(document, element, "stance:event");
    if (!exact && !stn_element_text(element, "eventexpr") && !element->first)
        stn_element_require(document, element, "event");
    send->event = exact ? stn_import_literal(importer, stn_es_string(exact))
                        : word_or_expression(importer, element, "event", "eventexpr");
    send->target = word_or_expression(importer, element, "target", "targetexpr");
    send->type = word_or_expression(importer, element, "type", "typeexpr");
    refuse_both(importer, element, "delay", "delayexpr");
    send->seconds = stn_element_seconds(document, element, "delay");
    send->updates = stn_element_count(document, element, "stance:delay-updates");
    send->delay = expression_in(importer, element, "delayexpr");
    refuse_both(importer, element, "id", "idlocation");
    if (stn_element_text(element, "id"))
        send->id = stn_import_literal(importer, stn_es_string(stn_element_text(element, "id")));
    send->location = location_in(importer, element, "idlocation");
    importer->model->makes_ids |= send->location != NULL;
    read_event_data(importer, element);
    if (!document->failed)
        foresee_failure(importer, element);
}

static bool changes_data(const stn_es_node *node) {
    for (const stn_es_node *part = node->first; part; part = part->next)
        if (changes_data(part))
            return true;
    return node->kind == STN_ES_ASSIGNMENT || node->kind == STN_ES_STEP;
}

static void read_condition(stn_import *importer, const stn_element *element) {
    const char *name = stn_element_text(element, "stance:cond") ? "stance:cond" : "cond";
    if (element->tag != STN_TAG_TRANSITION)
        stn_element_require(importer->document, element, name);
    stn_es_node *condition = element->action->value = expression_in(importer, element, name);
    if (condition && changes_data(condition))
        stn_document_cannot_run(
            importer->document, element->place,
            "in \"%.200s\": a condition cannot set a variable; compare with \"==\"",
            stn_element_text(element, name));
}

static void read_data(stn_import *importer, const stn_element *element) {
    const char *name = stn_import_id(importer, element);
    const stn_datum *datum = name ? stn_import_find_datum(importer, name) : NULL;
    stn_es_node *location = datum ? stn_import_literal(importer, STN_ES_NOTHING) : NULL;
    if (!location)
        return;
    *location = (stn_es_node){.kind = STN_ES_VARIABLE,
                              .index = (uint32_t)(datum - importer->model->data),
                              .name = datum->name,
                              .start = datum->name,
                              .end = datum->name + strlen(datum->name)};
    element->action->location = location;
    element->action->value = value_in(importer, element);
}

static void read_invoke(stn_import *importer, const stn_element *element) {
    const char *src = stn_element_text(element, "src");
    stn_document_cannot_run(importer->document, element->place, "<invoke> is not supported");
    stn_es_node *node = element->action->value = stn_import_literal(importer, STN_ES_NOTHING);
    if (node)
        *node = (stn_es_node){.kind = STN_ES_UNSUPPORTED, .name = "<invoke> is not supported"};
    element->action->label =
        stn_import_keep_text(importer, src ? src : stn_element_text(element, "id"));
}

static void read_parts(stn_import *importer, stn_element *element) {
    stn_action *action = element->action;
    switch (element->tag) {
    case STN_TAG_DATA:
        read_data(importer, element);
        break;
    case STN_TAG_INVOKE:
        read_invoke(importer, element);
        break;
    case STN_TAG_DONEDATA:
        element->parent->parent->has_done_data = true;
        read_event_data(importer, element);
        break;
    case STN_TAG_RAISE:
    case STN_TAG_SEND:
        read_send(importer, element);
        break;
    case STN_TAG_LOG:
    case STN_TAG_PRINT:
        action->label = stn_import_keep_text(importer, stn_element_text(element, "label"));
        action->value = expression_in(importer, element, "expr");
        break;
    case STN_TAG_ASSIGN:
    case STN_TAG_SET:
        stn_element_require(importer->document, element, "location");
        action->location = location_in(importer, element, "location");
        action->value = value_in(importer, element);
        if (!action->value)
            stn_element_require(importer->document, element, "expr");
        break;
    case STN_TAG_CANCEL:
        importer->model->cancels = true;
        if (!stn_element_text(element, "sendidexpr"))
            stn_element_require(importer->document, element, "sendid");
        refuse_both(importer, element, "sendid", "sendidexpr");
        action->id =
            stn_element_text(element, "sendid")
                ? stn_import_literal(importer, stn_es_string(stn_element_text(element, "sendid")))
                : expression_in(importer, element, "sendidexpr");
        break;
    case STN_TAG_FOREACH:
        stn_element_require(importer->document, element, "item");
        action->value = required_expression(importer, element, "array");
        action->location = loop_variable(importer, element, "item");
        action->index = loop_variable(importer, element, "index");
        break;
    case STN_TAG_EVALUATE:
    case STN_TAG_TELL:
        action->value =
            required_expression(importer, element, element->tag == STN_TAG_TELL ? "to" : "expr");
        break;
    default:
        read_condition(importer, element);
    }
}

/* False for an element that has no action. */
static bool action_kind_of(const stn_element *element, stn_action_kind *kind) {
    static const struct {
        stn_tag tag;
        stn_action_kind kind;
    } kinds[] = {{STN_TAG_TRANSITION, STN_ACTION_IF}, {STN_TAG_GUARD, STN_ACTION_IF},
                 {STN_TAG_IF, STN_ACTION_IF},         {STN_TAG_ELSEIF, STN_ACTION_IF},
                 {STN_TAG_DATA, STN_ACTION_BIND},     {STN_TAG_DONEDATA, STN_ACTION_FINISH},
                 {STN_TAG_RAISE, STN_ACTION_RAISE},   {STN_TAG_SEND, STN_ACTION_SEND},
                 {STN_TAG_LOG, STN_ACTION_LOG},       {STN_TAG_PRINT, STN_ACTION_LOG},
                 {STN_TAG_ASSIGN, STN_ACTION_ASSIGN}, {STN_TAG_SET, STN_ACTION_ASSIGN},
                 {STN_TAG_CANCEL, STN_ACTION_CANCEL}, {STN_TAG_FOREACH, STN_ACTION_FOREACH},
                 {STN_TAG_INVOKE, STN_ACTION_INVOKE}, {STN_TAG_EVALUATE, STN_ACTION_SCRIPT},
                 {STN_TAG_TELL, STN_ACTION_SCRIPT}};
    for (size_t i = 0; i < STN_COUNT(kinds); i++) {
        *kind = kinds[i].kind;
        if (kinds[i].tag == element->tag)
            return true;
    }
    return false;
}

void stn_import_read_action(stn_import *importer, stn_element *element) {
    stn_action_kind kind;
    if (element->tag == STN_TAG_SCRIPT)
        stn_import_resolve(importer, element->action, element->action->value);
    if (element->tag == STN_TAG_ELSE)
        for (const stn_element *later = element->next; later && !importer->document->failed;
             later = later->next)
            if (stn_element_is_branch(later))
                stn_document_fail(importer->document, later->place, "<%s> cannot follow <else>",
                                  stn_tag_name(later->tag));
    if (!action_kind_of(element, &kind))
        return;
    element->action = make_action(importer, kind, element->place);
    if (element->action)
        read_parts(importer, element);
}

static void note_error_handlers(stn_import *importer, const stn_element *transition) {
    for (const char **event = stn_element_list(importer->document, transition, "event", false);
         event && *event; event++)
        importer->model->handles_errors |=
            strcmp(*event, "error") == 0 || strncmp(*event, "error.", 6) == 0;
}

static void declare_loop_variable(stn_import *importer, const stn_element *loop,
                                  const char *attribute) {
    const char **words = stn_element_list(importer->document, loop, attribute, false);
    if (words && !words[1] && stn_import_may_declare(importer, words[0]))
        stn_import_declare(importer, words[0], loop->place);
}

void stn_import_read_declarations(stn_import *importer, stn_element *element) {
    if (element->tag == STN_TAG_TRANSITION)
        note_error_handlers(importer, element);
    if (element->tag == STN_TAG_FOREACH) {
        declare_loop_variable(importer, element, "item");
        declare_loop_variable(importer, element, "index");
    }
    if (element->tag != STN_TAG_SCRIPT)
        return;
    const char *text = stn_import_text_inside(importer, element);
    stn_action *script = element->action = make_action(importer, STN_ACTION_SCRIPT, element->place);
    if (script)
        script->value = stn_import_parse(importer, script, text ? text : "", true);
    if (script && script->value)
        stn_import_declare_script(importer, script);
}
