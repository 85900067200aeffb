#include "lang/scxml/import/labels.h"

#include "base/number.h"
#include "base/text.h"

enum { LONGEST_LABEL = 240 };

typedef struct {
    char text[LONGEST_LABEL + 8];
    size_t size;
} label;

/* With each run of blanks as one space. */
static void add_span(label *to, const char *start, const char *end) {
    for (const char *at = start; at < end && to->size + 1 < sizeof to->text; at++) {
        bool blank = strchr(STN_SCXML_SPACES, *at) != NULL;
        if (!blank || (to->size > 0 && to->text[to->size - 1] != ' '))
            to->text[to->size++] = (char)(blank ? ' ' : *at);
    }
}

static void add_text(label *to, const char *text) {
    if (text)
        add_span(to, text, text + strlen(text));
}

static void add_node(label *to, const char *before, const stn_es_node *node) {
    if (!node)
        return;
    add_text(to, before);
    if (node->start)
        add_span(to, node->start, node->end);
    else if (node->value.type == STN_ES_STRING)
        add_text(to, node->value.text);
}

static void add_actions(label *to, const stn_action *first, const char *between);

static void add_block(label *to, const char *before, const stn_action *first) {
    if (!first)
        return;
    add_text(to, before);
    add_text(to, first->next ? "(" : "");
    add_actions(to, first, "; ");
    add_text(to, first->next ? ")" : "");
}

static void add_data(label *to, const stn_action *action) {
    add_text(to, action->value || action->then ? "(" : "");
    add_node(to, "", action->value);
    add_actions(to, action->then, ", ");
    add_text(to, action->value || action->then ? ")" : "");
}

static void add_send(label *to, const stn_action *send) {
    add_node(to, send->kind == STN_ACTION_RAISE ? "raise " : "send ", send->event);
    add_data(to, send);
    add_node(to, " to ", send->target);
    add_node(to, " after ", send->delay);
    if (send->seconds > 0) {
        add_text(to, " after ");
        add_text(to, stn_float_text((float)send->seconds).text);
        add_text(to, " s");
    }
    add_node(to, " as ", send->id ? send->id : send->location);
}

static void add_action(label *to, const stn_action *action) {
    switch (action->kind) {
    case STN_ACTION_ASSIGN:
    case STN_ACTION_BIND:
        add_node(to, action->kind == STN_ACTION_BIND ? "data " : "", action->location);
        add_node(to, " = ", action->value);
        break;
    case STN_ACTION_LOG:
    case STN_ACTION_PARAM:
        add_text(to, action->kind == STN_ACTION_LOG ? "log " : "");
        add_text(to, action->label);
        add_node(to, action->label ? ": " : "", action->value);
        break;
    case STN_ACTION_IF:
    case STN_ACTION_FOREACH:
        add_node(to, "for ", action->location);
        add_node(to, action->location ? " in " : "if ", action->value);
        add_block(to, action->location ? " do " : " then ", action->then);
        add_block(to, " else ", action->otherwise);
        break;
    case STN_ACTION_RAISE:
    case STN_ACTION_SEND:
        add_send(to, action);
        break;
    case STN_ACTION_CANCEL:
        add_node(to, "cancel ", action->id);
        break;
    case STN_ACTION_FINISH:
        add_text(to, "done");
        add_data(to, action);
        break;
    case STN_ACTION_INVOKE:
        add_text(to, action->label ? "invoke " : "invoke");
        add_text(to, action->label);
        break;
    case STN_ACTION_START:
        add_text(to, "start");
        break;
    default:
        add_node(to, "", action->value);
    }
}

static void add_actions(label *to, const stn_action *first, const char *between) {
    for (const stn_action *action = first; action && to->size <= LONGEST_LABEL;
         action = action->next) {
        add_text(to, action == first ? "" : between);
        add_action(to, action);
    }
}

static const char *finish_label(stn_import *importer, const label *made) {
    char cut[LONGEST_LABEL + sizeof "..."];
    size_t size = stn_text_copy(cut, LONGEST_LABEL + 1, made->text);
    if (size < made->size)
        size += stn_text_copy(cut + size, sizeof cut - size, "...");
    return stn_document_copy(importer->document, cut, size);
}

const char *stn_label_of_actions(stn_import *importer, const stn_action *first) {
    label made = {0};
    add_actions(&made, first, "; ");
    return finish_label(importer, &made);
}

const char *stn_label_of_node(stn_import *importer, const stn_es_node *node) {
    label made = {0};
    add_node(&made, "", node);
    return finish_label(importer, &made);
}
