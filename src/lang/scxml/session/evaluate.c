#include "lang/scxml/session/evaluate.h"

#include "lang/scxml/ecma/json.h"
#include "lang/scxml/ecma/library.h"
#include "lang/scxml/ecma/object.h"
#include "lang/scxml/session/events.h"

/* A place that can be read and set, with its owner and its key worked out once. */
typedef struct {
    const stn_es_node *node;
    stn_es_value owner, key;
} reference;

static bool goes_on(const stn_run *run) {
    return run->heap.outcome == STN_ES_FINE && run->jump == STN_ES_LITERAL;
}

static const stn_datum *datum_of(const stn_run *run, const stn_es_node *node) {
    return &run->model->data[node->index];
}

static stn_es_value throw_foreseen(stn_run *run, const stn_es_node *node) {
    run->foreseen |= run->heap.outcome == STN_ES_FINE;
    if (node->kind == STN_ES_UNSUPPORTED)
        return stn_es_give_up(&run->heap, "%s", node->name);
    if (node->kind == STN_ES_NAME)
        return stn_es_throw(&run->heap, "\"%s\" is not defined", node->name);
    return stn_es_throw(&run->heap, "%s",
                        node->kind == STN_ES_INVALID ? node->name : "this cannot be set");
}

static reference refer_to(stn_run *run, const stn_es_node *node) {
    reference place = {.node = node};
    if (node->kind == STN_ES_MEMBER) {
        place.owner = stn_run_evaluate(run, node->first);
        place.key = stn_run_evaluate(run, node->first->next);
    }
    return place;
}

static stn_es_value read_place(stn_run *run, const reference *place) {
    return place->node->kind == STN_ES_MEMBER ? stn_es_get(&run->heap, place->owner, place->key)
                                              : stn_run_evaluate(run, place->node);
}

static void write_place(stn_run *run, const reference *place, stn_es_value value) {
    if (run->heap.outcome != STN_ES_FINE)
        return;
    if (place->node->kind == STN_ES_MEMBER)
        stn_es_set(&run->heap, place->owner, place->key, value);
    else if (place->node->kind == STN_ES_LOCAL)
        run->locals[place->node->index] = value;
    else if (place->node->kind == STN_ES_VARIABLE)
        stn_run_write(run, datum_of(run, place->node), value);
    else
        throw_foreseen(run, place->node);
}

void stn_run_assign(stn_run *run, const stn_es_node *location, stn_es_value value, bool declares) {
    reference place = refer_to(run, location);
    if (location->kind == STN_ES_VARIABLE && !declares &&
        !stn_run_exists(run, datum_of(run, location)))
        stn_es_throw(&run->heap, "\"%s\" is not defined", location->name);
    write_place(run, &place, value);
}

static stn_es_value run_assignment(stn_run *run, const stn_es_node *node) {
    reference place = refer_to(run, node->first);
    stn_es_value before = node->op ? read_place(run, &place) : STN_ES_NOTHING;
    stn_es_value value = stn_es_number(1);
    if (node->kind == STN_ES_STEP)
        before = stn_es_unary(&run->heap, STN_ES_PLUS, before);
    else
        value = stn_run_evaluate(run, node->first->next);
    if (node->op)
        value = stn_es_binary(&run->heap, node->op, before, value);
    write_place(run, &place, value);
    return node->postfix ? before : value;
}

/* A script's `var` exists from the start of the script. */
static void declare_variables(stn_run *run, const stn_es_node *node) {
    if (node->kind == STN_ES_DECLARATION && node->first->kind == STN_ES_VARIABLE &&
        !stn_run_exists(run, datum_of(run, node->first)))
        stn_run_write(run, datum_of(run, node->first), STN_ES_NOTHING);
    if (node->kind == STN_ES_SEQUENCE || node->kind == STN_ES_CHOICE || node->kind == STN_ES_LOOP)
        for (const stn_es_node *part = node->first; part; part = part->next)
            declare_variables(run, part);
}

static stn_es_value run_sequence(stn_run *run, const stn_es_node *node) {
    if (run->depth == 1)
        declare_variables(run, node);
    stn_es_value last = STN_ES_NOTHING;
    for (const stn_es_node *part = node->first; part && goes_on(run); part = part->next)
        last = stn_run_evaluate(run, part);
    return last;
}

static void run_loop(stn_run *run, const stn_es_node *test) {
    while (stn_es_truth(stn_run_evaluate(run, test)) && goes_on(run)) {
        stn_run_evaluate(run, test->next->next);
        stn_es_kind jump = run->jump;
        if (jump != STN_ES_RETURN)
            run->jump = STN_ES_LITERAL;
        if (jump == STN_ES_BREAK || jump == STN_ES_RETURN)
            return;
        stn_run_evaluate(run, test->next);
    }
}

static stn_es_value run_unary(stn_run *run, const stn_es_node *node) {
    const stn_es_node *operand = node->first;
    if (node->op == STN_ES_DELETE) {
        reference place = refer_to(run, operand);
        return stn_es_boolean(stn_es_delete(&run->heap, place.owner, place.key));
    }
    bool missing = operand->kind == STN_ES_NAME || (operand->kind == STN_ES_VARIABLE &&
                                                    !stn_run_exists(run, datum_of(run, operand)));
    bool skipped = missing && node->op == STN_ES_TYPEOF;
    return stn_es_unary(&run->heap, node->op,
                        skipped ? STN_ES_NOTHING : stn_run_evaluate(run, operand));
}

static stn_es_value run_binary(stn_run *run, const stn_es_node *node) {
    stn_es_value left = stn_run_evaluate(run, node->first);
    if (node->op > STN_ES_COALESCE)
        return stn_es_binary(&run->heap, node->op, left, stn_run_evaluate(run, node->first->next));
    bool settled = node->op == STN_ES_COALESCE ? !stn_es_is_nullish(left)
                                               : stn_es_truth(left) == (node->op == STN_ES_OR);
    stn_es_value value = settled ? left : stn_run_evaluate(run, node->first->next);
    return node->borrowed ? stn_es_boolean(stn_es_truth(value)) : value;
}

static stn_es_value gather(stn_run *run, const stn_es_node *first, bool array) {
    stn_es_value whole = stn_es_make(&run->heap, array);
    for (const stn_es_node *part = first; part; part = part->next) {
        stn_es_value value = stn_run_evaluate(run, part);
        if (array)
            stn_es_append(&run->heap, whole, value);
        else
            stn_es_define(&run->heap, whole, part->key, value);
    }
    return whole;
}

static stn_es_value call_builtin(stn_run *run, const stn_es_node *node) {
    const stn_es_builtin *builtin = node->meaning;
    bool method = builtin->name[0] == '.';
    stn_es_value self = method ? stn_run_evaluate(run, node->first) : STN_ES_NOTHING;
    stn_es_value arguments = gather(run, method ? node->first->next : node->first, true);
    return stn_es_call_builtin(&run->heap, builtin, self, arguments);
}

static stn_es_value call_game(stn_run *run, const stn_es_node *node) {
    stance_argument arguments[STANCE_MAX_ARGUMENTS];
    size_t count = 0;
    for (const stn_es_node *part = node->first; part; part = part->next) {
        stn_es_value value = stn_es_to_primitive(&run->heap, stn_run_evaluate(run, part));
        arguments[count++] = value.type == STN_ES_STRING
                                 ? (stance_argument){stance_text_id(value.text), value.text}
                                 : (stance_argument){stn_es_to_number(&run->heap, value), NULL};
    }
    const stance_symbol_info *symbol = node->meaning;
    return goes_on(run)
               ? stn_es_number(symbol->function(run->machine, arguments, count, symbol->data))
               : STN_ES_NOTHING;
}

static stn_es_value call_own(stn_run *run, const stn_es_node *node) {
    const stn_es_node *function = node->meaning, *parameter = function->first->next;
    stn_es_value *locals = stn_es_allocate(&run->heap, function->index, sizeof *locals);
    for (const stn_es_node *part = node->first; locals && part; part = part->next) {
        stn_es_value value = stn_run_evaluate(run, part);
        if (parameter) {
            locals[parameter->index] = value;
            parameter = parameter->next;
        }
    }
    stn_es_value *outer = run->locals;
    run->locals = locals;
    stn_run_evaluate(run, function->first);
    run->locals = outer;
    stn_es_value returned = run->jump == STN_ES_RETURN ? run->returned : STN_ES_NOTHING;
    run->jump = STN_ES_LITERAL;
    return returned;
}

static stn_es_value is_in_state(stn_run *run, const stn_es_node *node) {
    const char *id = stn_es_to_text(&run->heap, stn_run_evaluate(run, node->first));
    stance_state_id state = stn_names_find(&run->model->ids, 0, id, strlen(id));
    return stn_es_boolean(state && stance_machine_is_active_id(run->machine, state));
}

static stn_es_value value_of_word(const stn_run *run, const stn_es_node *node) {
    double number = run->words[node->index].number;
    bool textual = node->value.type == STN_ES_STRING || (node->untyped && number != 0);
    const char *text = textual ? stance_machine_text(run->machine, number) : NULL;
    if (text)
        return stn_es_string(text);
    return node->value.type == STN_ES_BOOLEAN ? stn_es_boolean(number != 0) : stn_es_number(number);
}

static stn_es_value run_statement(stn_run *run, const stn_es_node *node) {
    switch (node->kind) {
    case STN_ES_DECLARATION:
        if (node->first->next)
            run_assignment(run, node);
        break;
    case STN_ES_LOOP:
        run_loop(run, node->first);
        break;
    case STN_ES_RETURN:
    case STN_ES_BREAK:
    case STN_ES_CONTINUE:
        run->returned = stn_run_evaluate(run, node->first);
        run->jump = node->kind;
        break;
    case STN_ES_FUNCTION:
        break;
    default:
        throw_foreseen(run, node);
    }
    return STN_ES_NOTHING;
}

static stn_es_value run_node(stn_run *run, const stn_es_node *node) {
    switch (node->kind) {
    case STN_ES_LITERAL:
        return node->value;
    case STN_ES_JSON:
        return stn_es_parse_json(&run->heap, node->name);
    case STN_ES_ARRAY:
    case STN_ES_RECORD:
        return gather(run, node->first, node->kind == STN_ES_ARRAY);
    case STN_ES_MEMBER: {
        reference place = refer_to(run, node);
        return read_place(run, &place);
    }
    case STN_ES_CALL:
        stn_run_evaluate(run, node->first);
        return stn_es_throw(&run->heap, "what it calls is not a function");
    case STN_ES_UNARY:
        return run_unary(run, node);
    case STN_ES_BINARY:
        return run_binary(run, node);
    case STN_ES_CHOICE: {
        const stn_es_node *then = node->first->next;
        return stn_run_evaluate(run, stn_es_truth(stn_run_evaluate(run, node->first)) ? then
                                                                                      : then->next);
    }
    case STN_ES_ASSIGNMENT:
    case STN_ES_STEP:
        return run_assignment(run, node);
    case STN_ES_SEQUENCE:
        return run_sequence(run, node);
    case STN_ES_LOCAL:
        return run->locals[node->index];
    case STN_ES_VARIABLE:
        return stn_run_read(run, datum_of(run, node));
    case STN_ES_SYSTEM:
        return stn_run_system_variable(run, (stn_system_variable)node->index);
    case STN_ES_WORD:
        return value_of_word(run, node);
    case STN_ES_RANDOM:
        return run->heap.read_only
                   ? stn_es_give_up(&run->heap, "a condition's function cannot call Math.random")
                   : stn_es_number(stance_machine_random(run->machine));
    case STN_ES_IN_STATE:
        return is_in_state(run, node);
    case STN_ES_BUILTIN:
        return call_builtin(run, node);
    case STN_ES_GAME_CALL:
        return call_game(run, node);
    case STN_ES_OWN_CALL:
        return call_own(run, node);
    default:
        return run_statement(run, node);
    }
}

stn_es_value stn_run_evaluate(stn_run *run, const stn_es_node *node) {
    if (run->depth > STN_ES_MAX_HEIGHT)
        stn_es_give_up(&run->heap, "its functions call each other too deeply");
    if (!node || !stn_es_spend(&run->heap, 1))
        return STN_ES_NOTHING;
    run->depth++;
    stn_es_value value = run_node(run, node);
    run->depth--;
    return value;
}
