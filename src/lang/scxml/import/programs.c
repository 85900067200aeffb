#include "lang/scxml/import/programs.h"

#include "lang/scxml/import/facts.h"
#include "lang/scxml/import/labels.h"
#include "lang/scxml/import/notation.h"
#include "lang/scxml/import/values.h"
#include "lang/scxml/session/actions.h"
#include "lang/scxml/vocabulary.h"

#include <stdio.h>

/* The text of a call to a program, whose arguments are the chart's words that it uses. */
typedef struct {
    stn_import *importer;
    stance_place place;
    stn_writer out;
    uint32_t count;
    bool tests;   /* it is a condition, which draws its random numbers as the chart's own do */
    bool lengthy; /* something may change between its start and its use of a word */
} call_text;

static bool reads_a_variable(const stn_import *importer, const stn_es_node *node) {
    for (const stn_es_node *part = node->first; part; part = part->next)
        if (reads_a_variable(importer, part))
            return true;
    return node->kind == STN_ES_NAME && stn_import_find_datum(importer, node->name);
}

static void pass_word(call_text *call, stn_es_node *word) {
    stn_document *document = call->importer->document;
    if (call->lengthy && (strcmp(word->name, "rnd") == 0 || reads_a_variable(call->importer, word)))
        stn_document_cannot_run(
            document, call->place,
            "\"%.*s\" is not supported in a script, a loop or after an action that may fail",
            (int)(word->end - word->start), word->start);
    if (call->count == STANCE_MAX_ARGUMENTS) {
        stn_document_fail(document, call->place, "this uses the chart's words more than %d times",
                          STANCE_MAX_ARGUMENTS);
        return;
    }
    const char *text = stn_notation_of(call->importer, call->place, word);
    stn_es_write(&call->out, call->count > 0 ? ", " : "");
    stn_es_write(&call->out, text ? text : "");
    word->kind = STN_ES_WORD;
    word->index = call->count++;
}

static void pass_words_in(call_text *call, stn_es_node *node) {
    if (node && (node->kind == STN_ES_WORD ||
                 (node->kind == STN_ES_RANDOM && call->tests && !node->unusual)))
        pass_word(call, node);
    else if (node)
        for (stn_es_node *part = node->first; part; part = part->next)
            pass_words_in(call, part);
}

static bool has_several_steps(const stn_es_node *node) {
    if (node->kind == STN_ES_SEQUENCE && node->first)
        return node->first->next || has_several_steps(node->first);
    return node->kind == STN_ES_LOOP || node->kind == STN_ES_CHOICE;
}

static void pass_words_of(call_text *call, const stn_action *first) {
    for (const stn_action *action = first; action; action = action->next) {
        stn_es_node *const parts[] = {action->value, action->location, action->index,
                                      action->event, action->target,   action->type,
                                      action->id,    action->delay};
        call->lengthy |= action->kind == STN_ACTION_SCRIPT && has_several_steps(action->value);
        for (size_t i = 0; i < STN_COUNT(parts); i++)
            pass_words_in(call, parts[i]);
        call->lengthy |= action->kind == STN_ACTION_FOREACH;
        pass_words_of(call, action->then);
        pass_words_of(call, action->otherwise);
        call->lengthy |= action->kind != STN_ACTION_PARAM;
    }
}

/* It has a `condition` or else `actions`. */
static const char *add_program(stn_import *importer, stance_place place, stn_es_node *condition,
                               const stn_action *actions) {
    stn_document *document = importer->document;
    if (document->failed)
        return NULL;
    char name[32];
    do
        (void)snprintf(name, sizeof name, "_scxml_%u", (unsigned)++importer->program_count);
    while (stance_chart_find_symbol(importer->chart, name).name);
    const char *label = condition ? stn_label_of_node(importer, condition)
                                  : stn_label_of_actions(importer, actions);
    stn_program *program = stn_import_keep(
        importer, &(stn_program){importer->model, condition, actions, place}, sizeof *program);
    call_text call = {
        importer, place, {.allocator = document->allocator}, .tests = condition != NULL};
    stn_es_write(&call.out, name);
    stn_es_write(&call.out, "(");
    pass_words_in(&call, condition);
    pass_words_of(&call, actions);
    stn_es_write(&call.out, ")");
    if (call.out.failed)
        stn_document_fail(document, place, "out of memory");
    if (!document->failed &&
        !stance_chart_add_code(importer->chart, name, label, stn_program_run, program).ok)
        stn_document_fail(document, place, "%s", stance_last_error());
    const char *text = stn_document_copy(document, call.out.bytes, call.out.size);
    stn_writer_release(&call.out);
    return text;
}

const char *stn_import_condition(stn_import *importer, const stn_element *element) {
    stn_es_node *condition = element->action->value;
    if (!condition)
        return NULL;
    stn_facts facts = stn_facts_of(importer, condition);
    if (facts.testable && !facts.drifts && facts.precision != STN_ROUNDED)
        return stn_notation_of(importer, element->place, condition);
    return add_program(importer, element->place, condition, NULL);
}

bool stn_import_may_nest(stn_import *importer, const stn_element *element, int depth) {
    if (depth >= STANCE_MAX_NESTING)
        stn_document_fail(importer->document, element->place,
                          "<if> and <elseif> are nested more than %d deep", STANCE_MAX_NESTING);
    return !importer->document->failed;
}

static stn_action *chain_block(stn_import *importer, const stn_element **next,
                               const stn_element *end, int depth);

/* `test` is an <if> or an <elseif>, and `next` the first element that it governs. */
static stn_action *chain_branches(stn_import *importer, const stn_element *test,
                                  const stn_element *next, int depth) {
    if (!stn_import_may_nest(importer, test, depth))
        return NULL;
    test->action->then = chain_block(importer, &next, NULL, depth + 1);
    const stn_element *after = next ? next->next : NULL;
    if (next && next->tag == STN_TAG_ELSEIF)
        test->action->otherwise = chain_branches(importer, next, after, depth + 1);
    else
        test->action->otherwise = chain_block(importer, &after, NULL, depth + 1);
    return test->action;
}

/* Links the actions up to `end`, an <elseif> or an <else>, and leaves `next` there. */
static stn_action *chain_block(stn_import *importer, const stn_element **next,
                               const stn_element *end, int depth) {
    stn_action *first = NULL, **link = &first;
    for (; *next != end && !stn_element_is_branch(*next); *next = (*next)->next) {
        const stn_element *element = *next, *inner = element->first;
        if (element->tag >= STN_TAG_TELL) {
            stn_document_cannot_run(importer->document, element->place,
                                    "<%s> is not supported in <foreach>",
                                    stn_tag_name(element->tag));
            continue;
        }
        if (element->tag == STN_TAG_IF)
            chain_branches(importer, element, inner, depth);
        else if (element->tag == STN_TAG_FOREACH)
            element->action->then = chain_block(importer, &inner, NULL, depth);
        *link = element->action;
        link = &element->action->next;
    }
    return first;
}

static stance_statement statement_for(stn_import *importer, const stn_action *actions,
                                      stance_place place) {
    return (stance_statement){.kind = STANCE_DO_EVALUATE,
                              .place = place,
                              .value = add_program(importer, place, NULL, actions)};
}

stance_statement stn_import_program(stn_import *importer, const stn_element *first,
                                    const stn_element *end) {
    stance_place place = first->place;
    return statement_for(importer, chain_block(importer, &first, end, 0), place);
}

/* ---- What no <onentry> spells out ---- */

typedef struct {
    stn_import *importer;
    stn_writer items;
} statement_list;

static statement_list start_list(stn_import *importer) {
    return (statement_list){importer, {.allocator = importer->document->allocator}};
}

static void add_action(statement_list *list, const stn_action *action) {
    stance_statement statement =
        statement_for(list->importer, action, action ? action->place : (stance_place){0});
    stn_write_bytes(&list->items, &statement, sizeof statement);
}

static stance_statements finish_list(statement_list *list) {
    stn_document *document = list->importer->document;
    if (list->items.failed)
        stn_document_fail(document, (stance_place){0}, "out of memory");
    size_t size = list->items.size;
    const void *items = size > 0 ? stn_document_copy(document, list->items.bytes, size) : NULL;
    stn_writer_release(&list->items);
    return (stance_statements){items, items ? size / sizeof(stance_statement) : 0};
}

/* The data directly in `owner`, and with `deep` that of the states inside it. */
static void add_data(statement_list *list, const stn_element *owner, bool deep) {
    for (const stn_element *child = owner->first; child; child = child->next) {
        const stn_action *bind = child->tag == STN_TAG_DATA ? child->action : NULL;
        bool is_wrapper = child->tag == STN_TAG_STATE && !child->state;
        if (bind && bind->value && list->importer->model->data[bind->location->index].dynamic)
            add_action(list, bind);
        else if (deep || is_wrapper || child->tag == STN_TAG_DATAMODEL)
            add_data(list, child, deep);
    }
}

stance_statements stn_import_opening(stn_import *importer, stance_statements after) {
    const stn_element *root = importer->document->root;
    statement_list list = start_list(importer);
    if (stn_model_follows_events(importer->model))
        add_action(&list,
                   stn_import_keep(importer,
                                   &(stn_action){.kind = STN_ACTION_START, .place = root->place},
                                   sizeof(stn_action)));
    add_data(&list, root, !importer->late);
    for (const stn_element *child = root->first; child; child = child->next)
        if (child->tag == STN_TAG_SCRIPT)
            add_action(&list, child->action);
    stn_write_bytes(&list.items, after.items, after.count * sizeof *after.items);
    return finish_list(&list);
}

stance_statements stn_import_late_data(stn_import *importer, const stn_element *state) {
    statement_list list = start_list(importer);
    add_data(&list, state, false);
    return finish_list(&list);
}

/* Each final state of the parent leaves a record, so that they stay in step with its events. */
static void add_done_data(statement_list *list, const stn_element *state) {
    stn_import *importer = list->importer;
    stance_state_info parent = stance_chart_state(importer->chart, state->parent->state);
    char name[STANCE_MAX_NAME + 1];
    if (!parent.id || parent.parallel || !stance_chart_state(importer->chart, state->state).final ||
        snprintf(name, sizeof name, "done.state.%s", parent.name) > STANCE_MAX_NAME)
        return;
    stn_action finish = {.kind = STN_ACTION_FINISH, .place = state->place};
    for (const stn_element *child = state->first; child; child = child->next)
        if (child->tag == STN_TAG_DONEDATA)
            finish = *child->action;
    finish.event = stn_import_literal(importer, stn_es_string(name));
    add_action(list, stn_import_keep(importer, &finish, sizeof finish));
}

stance_statements stn_import_after_entry(stn_import *importer, const stn_element *state) {
    statement_list list = start_list(importer);
    for (const stn_element *child = state->first; child; child = child->next)
        if (child->tag == STN_TAG_INVOKE)
            add_action(&list, child->action);
    if (state->parent->has_done_data)
        add_done_data(&list, state);
    return finish_list(&list);
}
