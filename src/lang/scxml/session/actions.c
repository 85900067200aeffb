#include "lang/scxml/session/actions.h"

#include "base/text.h"
#include "lang/scxml/attributes.h"
#include "lang/scxml/ecma/object.h"
#include "lang/scxml/session/evaluate.h"
#include "lang/scxml/session/events.h"

#define EXECUTION_ERROR "error.execution"

static bool run_block(stn_run *run, const stn_action *action);

static bool is_fine(const stn_run *run) {
    return run->heap.outcome == STN_ES_FINE;
}

/* For where an error ends no block. True if there was one. */
static bool recover(stn_run *run, stance_place place) {
    bool thrown = run->heap.outcome == STN_ES_THROWN;
    if (thrown)
        stn_run_raise_error(run, EXECUTION_ERROR, STN_ES_NOTHING, place);
    return thrown;
}

static bool holds(stn_run *run, const stn_es_node *condition, stance_place place) {
    bool truth = stn_es_truth(stn_run_evaluate(run, condition));
    return !recover(run, place) && is_fine(run) && truth;
}

/* NULL when it is absent. */
static const char *text_of(stn_run *run, const stn_es_node *node) {
    return node ? stn_es_to_text(&run->heap, stn_run_evaluate(run, node)) : NULL;
}

static void run_bind(stn_run *run, const stn_action *action) {
    const stn_datum *datum = &run->model->data[action->location->index];
    if (run->cells[datum->cell].bound)
        return;
    stn_es_value value = stn_run_was_set(run, datum) ? stn_run_read(run, datum)
                                                     : stn_run_evaluate(run, action->value);
    stn_run_write(run, datum, recover(run, action->place) ? STN_ES_NOTHING : value);
}

static void run_log(stn_run *run, const stn_action *action) {
    stn_writer out = {.allocator = &run->heap.scratch};
    stn_es_write(&out, action->label ? action->label : "");
    stn_es_write(&out, action->label && action->value ? ": " : "");
    stn_es_write(&out, action->value ? text_of(run, action->value) : "");
    const char *text = stn_es_finish(&out);
    if (is_fine(run))
        stance_machine_print(run->machine, text);
}

static bool run_foreach(stn_run *run, const stn_action *action) {
    stn_es_value array = stn_run_evaluate(run, action->value);
    if (!stn_es_is_array(array))
        stn_es_throw(&run->heap, "<foreach> needs an array");
    const stn_es_node *places[] = {action->location, action->index};
    for (size_t i = 0; i < 2 && places[i]; i++)
        if (places[i]->kind != STN_ES_VARIABLE ||
            !stn_run_exists(run, &run->model->data[places[i]->index]))
            stn_run_assign(run, places[i], STN_ES_NOTHING, true);
    /* The body may change the array, which is not to change the loop. */
    stn_es_value items = stn_es_make(&run->heap, true);
    for (uint32_t i = 0; stn_es_is_array(array) && i < array.object->count; i++)
        stn_es_append(&run->heap, items, stn_es_item(array, i));
    for (uint32_t i = 0; stn_es_spend(&run->heap, 1) && i < items.object->count; i++) {
        stn_run_assign(run, action->location, stn_es_item(items, i), true);
        if (action->index)
            stn_run_assign(run, action->index, stn_es_number(i), true);
        if (!run_block(run, action->then))
            return false;
    }
    return true;
}

/* With `forgives`, a param that fails is left out. */
static stn_es_value data_of(stn_run *run, const stn_action *action, bool forgives) {
    stn_es_value data = stn_run_evaluate(run, action->value);
    if (forgives && recover(run, action->place))
        return STN_ES_NOTHING;
    for (const stn_action *param = action->then; param; param = param->next) {
        stn_es_value value = stn_run_evaluate(run, param->value);
        if (forgives && recover(run, param->place))
            continue;
        if (data.type != STN_ES_OBJECT)
            data = stn_es_make(&run->heap, false);
        stn_es_define(&run->heap, data, param->label, value);
    }
    return data;
}

static stn_es_value send_id(stn_run *run, const stn_action *action) {
    if (!action->location)
        return stn_run_evaluate(run, action->id);
    /* No id in a document can have this colon. */
    stn_es_value id = stn_es_binary(&run->heap, STN_ES_ADD, stn_es_string("send:"),
                                    stn_es_number((double)++run->ids_made));
    stn_run_assign(run, action->location, id, false);
    return id;
}

static void read_letter(stn_run *run, const stn_action *action, stn_letter *letter) {
    stn_es_heap *heap = &run->heap;
    letter->name = text_of(run, action->event);
    letter->data = data_of(run, action, false);
    const char *type = text_of(run, action->type), *delay = text_of(run, action->delay);
    if (type && !stn_scxml_is_own_processor(type))
        stn_es_throw(heap, "<send> cannot use the type \"%s\"", type);
    if (delay && !stn_scxml_parse_seconds(delay, &letter->seconds))
        stn_es_throw(heap, "the delay \"%s\" is not a time such as \"1.5s\" or \"200ms\"", delay);
    if (!letter->name || !*letter->name)
        stn_es_throw(heap, "<send> has no event");
    else if (strlen(letter->name) > STANCE_MAX_NAME)
        stn_es_give_up(heap, "an event's name has at most %d bytes", STANCE_MAX_NAME);
}

static bool run_send(stn_run *run, const stn_action *action) {
    stn_letter letter = {
        .id = send_id(run, action), .seconds = action->seconds, .updates = action->updates};
    const char *error = EXECUTION_ERROR;
    read_letter(run, action, &letter);
    const char *target = text_of(run, action->target);
    letter.internal = target && strcmp(target, "#_internal") == 0;
    if (letter.internal && (letter.seconds > 0 || letter.updates > 0))
        stn_es_throw(&run->heap, "<send> to \"#_internal\" cannot have a delay");
    if (is_fine(run) && target && *target && !letter.internal &&
        strcmp(target, stn_run_address(run)) != 0) {
        error = strncmp(target, "#_", 2) == 0 ? "error.communication" : error;
        stn_es_throw(&run->heap, "<send> cannot reach \"%s\"", target);
    }
    if (is_fine(run))
        stn_run_send(run, &letter);
    if (run->heap.outcome != STN_ES_THROWN)
        return true;
    run->foreseen |= action->foreseen;
    stn_run_raise_error(run, error, letter.id, action->place);
    return false;
}

/* False when an error that has already been raised ends the block. */
static bool run_action(stn_run *run, const stn_action *action) {
    switch (action->kind) {
    case STN_ACTION_ASSIGN:
        stn_run_assign(run, action->location, stn_run_evaluate(run, action->value), false);
        break;
    case STN_ACTION_BIND:
        run_bind(run, action);
        break;
    case STN_ACTION_LOG:
        run_log(run, action);
        break;
    case STN_ACTION_IF:
        return run_block(run, holds(run, action->value, action->place) ? action->then
                                                                       : action->otherwise);
    case STN_ACTION_FOREACH:
        return run_foreach(run, action);
    case STN_ACTION_RAISE:
        stn_run_send(run, &(stn_letter){.name = action->event->value.text, .internal = true});
        break;
    case STN_ACTION_SEND:
        return run_send(run, action);
    case STN_ACTION_CANCEL: {
        const char *id = text_of(run, action->id);
        if (is_fine(run))
            stn_run_cancel(run, id);
        break;
    }
    case STN_ACTION_FINISH:
        stn_run_expect_completion(run, action->event->value.text, data_of(run, action, true));
        break;
    case STN_ACTION_START:
        stn_run_forget_events(run);
        break;
    default:
        stn_run_evaluate(run, action->value);
    }
    return true;
}

static bool run_block(stn_run *run, const stn_action *action) {
    for (; action && is_fine(run); action = action->next)
        if (!run_action(run, action) || recover(run, action->place))
            return false;
    return true;
}

double stn_program_run(stance_machine *machine, const stance_argument *arguments, size_t count,
                       void *data) {
    (void)count;
    const stn_program *program = data;
    stn_run run;
    bool truth = false;
    if (stn_run_open(&run, program->model, machine, program->condition != NULL)) {
        run.words = arguments;
        if (program->condition)
            truth = holds(&run, program->condition, program->place);
        else
            run_block(&run, program->actions);
        if (!is_fine(&run))
            stn_run_report(&run, program->place, "");
    }
    stn_run_close(&run);
    return truth;
}
