#include "machine/evaluate.h"

#include "chart/expression/words.h"
#include "chart/values.h"
#include "machine/observe.h"
#include "machine/request.h"
#include "machine/statements.h"
#include "machine/values.h"

#include <math.h>
#include <stance/inspect.h>

typedef struct {
    stn_frame *frame;
    const stn_state *state;
    const stn_expression *expression;
    bool acting;
} evaluation;

static double node_value(const evaluation *run, const stn_node *node);

static double random_in_unit(const stn_store *store, uint32_t row, uint64_t position) {
    uint64_t stream = stn_hash_mix(store->seed, (uint32_t)stn_store_row(store, row)->id);
    return (double)(stn_hash_mix(stream, position) >> 11) * 0x1p-53;
}

double stn_draw_random(stn_frame *frame) {
    stn_entry *draws = stn_entry_first(frame->store, frame->row, STN_ENTRY_DRAWS);
    if (!draws)
        draws = stn_entry_add(frame->store, frame->row, &(stn_entry){.kind = STN_ENTRY_DRAWS});
    if (!draws) {
        stn_frame_fail(frame, STANCE_OUT_OF_MEMORY);
        return 0;
    }
    draws->time += 1;
    return random_in_unit(frame->store, frame->row, (uint64_t)draws->time);
}

/* A condition may be asked any number of times, so its number is a function of the tick. */
static double random_of_tick(const stn_store *store, uint32_t row, const stn_node *node,
                             uint32_t now) {
    return random_in_unit(store, row, ~((uint64_t)node->id << 32 | now));
}

static double spread_over(double unit, const double *range, size_t count) {
    double low = count == 2 ? range[0] : 0;
    double high = count > 0 ? range[count - 1] : 1;
    return low + (high - low) * unit;
}

static double random_value(const evaluation *run, const stn_node *node, const double *range,
                           size_t count) {
    const stn_store *store = run->frame->store;
    uint32_t row = run->frame->row;
    return spread_over(run->acting ? stn_draw_random(run->frame)
                                   : random_of_tick(store, row, node, stn_store_now(store, row)),
                       range, count);
}

double stn_sleeper_word(const stn_store *store, uint32_t row, uint32_t slot, uint32_t now,
                        const stn_node *node, const double *operands, size_t count) {
    const stn_row *record = stn_store_row(store, row);
    uint32_t updates = now - record->slots[slot].entered;
    STN_ASSERT(stn_word_of(node)->column == STN_FORM_ROW && !(record->flags & STN_ROW_OWN_CLOCK));
    switch (node->op) {
    case STN_OP_TIME:
        return updates * store->step;
    case STN_OP_TICKS:
        return updates;
    case STN_OP_AFTER:
        return stn_time_reached(updates * store->step, operands[0]);
    case STN_OP_SELF:
        return record->id;
    case STN_OP_VALUE:
        return stn_value_state(node->id)
                   ? stn_store_state_value(store, row, stn_value_state(node->id),
                                           stn_value_index(node->id))
                   : 0;
    default:
        STN_ASSERT(node->op == STN_OP_RANDOM);
        return spread_over(random_of_tick(store, row, node, now), operands, count);
    }
}

void stn_report_not_finite(stn_frame *frame, const stn_expression *expression) {
    if (expression->quiet)
        return;
    STN_EACH_ENTRY(entry, frame->store, frame->row, STN_ENTRY_REPORTED)
        if (entry->key == expression->key)
            return;
    stn_entry_add(frame->store, frame->row,
                  &(stn_entry){.kind = STN_ENTRY_REPORTED, .key = expression->key});
    stance_location at = stance_chart_locate(frame->store->chart, expression->place);
    stn_clear_error();
    if (expression->place.line > 0)
        stn_set_error("%s%s%d: ", *at.file ? at.file : "line", *at.file ? ":" : " ", at.place.line);
    stn_append_error("\"%s\" has no finite result, as from a division by zero; it counts as 0",
                     expression->text);
    stn_frame_report(frame, STANCE_NOT_FINITE);
}

static stance_argument argument_for_game(const evaluation *run, const stn_node *operand) {
    if (operand->op == STN_OP_TEXT)
        return (stance_argument){0, operand->text};
    double number = node_value(run, operand);
    return (stance_argument){number,
                             operand->textual ? stn_store_text(run->frame->store, number) : NULL};
}

static STN_NOINLINE double call_game(const evaluation *run, const stn_node *node) {
    stance_argument arguments[STN_MAX_ARGUMENTS];
    size_t count = 0;
    for (const stn_node *operand = node->first; operand; operand = operand->next)
        arguments[count++] = argument_for_game(run, operand);
    stn_frame *frame = run->frame;
    const stn_symbol *symbol = &frame->store->chart->symbols[node->id];
    frame->is.explaining = run->expression->quiet;
    frame->is.asking += !run->acting;
    double value = symbol->function(frame->machine, arguments, count, symbol->data);
    frame->is.asking -= !run->acting;
    frame->is.explaining = false;
    return value;
}

/* A rule's action may run after its state has exited, and then there is no time to read. */
static bool has_clock(const evaluation *run) {
    return run->state->id && stn_row_is_active(stn_frame_row(run->frame), run->state);
}

static double state_seconds(const evaluation *run) {
    return has_clock(run) ? stn_store_seconds(run->frame->store, run->frame->row, run->state->slot)
                          : 0;
}

static STN_NOINLINE double function_value(const evaluation *run, const stn_node *node) {
    double operands[STN_MAX_ARGUMENTS];
    size_t count = 0;
    operands[0] = 0;
    for (const stn_node *operand = node->first; operand; operand = operand->next)
        operands[count++] = node_value(run, operand);
    const stn_store *store = run->frame->store;
    const stn_word *word = stn_word_of(node);
    if (word->scalar)
        return word->scalar(operands, count);
    if (node->op == STN_OP_RANDOM)
        return random_value(run, node, operands, count);
    if (node->op == STN_OP_AFTER)
        return stn_time_reached(state_seconds(run), operands[0]);
    STN_ASSERT(word->reads & STN_READS_HOST);
    return store->host
               ? store->host->query(store->host_data, run->frame->machine, node, operands, count)
               : 0;
}

static bool comparison_holds(const evaluation *run, const stn_node *node) {
    double left = node_value(run, node->first);
    double right = node_value(run, node->first->next);
    return node->relation & (node->single ? stn_compare_outcome((float)left, (float)right)
                                          : stn_compare_outcome(left, right));
}

static double node_value(const evaluation *run, const stn_node *node) {
    const stn_frame *frame = run->frame;
    const stn_store *store = frame->store;
    switch ((stn_op)node->op) {
    case STN_OP_NUMBER:
    case STN_OP_TEXT:
        return node->number;
    case STN_OP_VARIABLE:
        return stn_store_get(store, frame->row, node->id);
    case STN_OP_IN:
        return stn_row_is_active(stn_frame_row(frame), store->chart->states[node->id]);
    case STN_OP_TEST:
        return stn_test_holds(store, frame->row, node);
    case STN_OP_COMPARE:
        return comparison_holds(run, node);
    case STN_OP_NOT:
        return !stn_is_true(node_value(run, node->first));
    case STN_OP_AND:
        return stn_is_true(node_value(run, node->first)) &&
               stn_is_true(node_value(run, node->first->next));
    case STN_OP_OR:
        return stn_is_true(node_value(run, node->first)) ||
               stn_is_true(node_value(run, node->first->next));
    case STN_OP_TIME:
        return state_seconds(run);
    case STN_OP_TICKS:
        return has_clock(run) ? stn_store_updates(store, frame->row, run->state->slot) : 0;
    case STN_OP_DT:
        return stn_store_scaled_step(store, frame->row);
    case STN_OP_SELF:
        return stn_frame_row(frame)->id;
    case STN_OP_VALUE:
        return stn_frame_value(frame, node->id);
    case STN_OP_GOING:
        return stn_is_going_to(frame, store->chart->states[node->id]);
    case STN_OP_COMING:
        return frame->request &&
               stn_state_is_within(frame->leaving, store->chart->states[node->id]);
    case STN_OP_OTHER:
        return frame->event ? frame->event->other : 0;
    default:
        break;
    }
    double value = node->op == STN_OP_CALL ? call_game(run, node) : function_value(run, node);
    if (isfinite(value))
        return value;
    stn_report_not_finite(run->frame, run->expression);
    return 0;
}

double stn_evaluate(stn_frame *frame, const stn_state *state, const stn_expression *expression,
                    const stn_node *node, bool acting) {
    return node_value(&(evaluation){frame, state, expression, acting}, node);
}

double stn_machine_evaluate(stance_machine *machine, stance_state_id state,
                            const stn_expression *expression) {
    const stn_node *root = expression->root;
    const stn_store *store = stn_machine_store(machine);
    if (root->op == STN_OP_VARIABLE)
        return stn_store_get(store, stn_machine_row(machine), root->id);
    stn_frame spare;
    stn_frame *frame = stn_frame_join(machine, &spare);
    /* What a statement has the host work out, such as a place to walk to, draws as it would. */
    bool acting = frame != &spare && frame->is.cueing && !frame->is.asking;
    double value = stn_evaluate(frame, store->chart->states[state], expression, root, acting);
    stn_frame_leave(frame, &spare);
    return value;
}
