/* Running the statements of a state or a rule. */
#include "machine/statements.h"

#include "base/number.h"
#include "base/text.h"
#include "machine/evaluate.h"
#include "machine/events.h"
#include "machine/locks.h"
#include "machine/observe.h"
#include "machine/queue.h"
#include "machine/request.h"

#include <math.h>

enum { LONGEST_PRINT = 4095 };

static double statement_value(stn_frame *frame, const stn_state *state,
                              const stn_statement *statement) {
    return stn_evaluate(frame, state, statement->value, statement->value->root, true);
}

static void run_set(stn_frame *frame, const stn_state *state, const stn_statement *statement) {
    double number = statement_value(frame, state, statement);
    bool integer = frame->store->chart->variables[statement->id - 1].integer;
    if (!isfinite(integer ? number : (float)number)) {
        stn_report_not_finite(frame, statement->value);
        number = 0;
    }
    stn_store_column(frame->store, statement->id)[frame->row] =
        stn_value_from_number(integer, number);
}

static STN_NOINLINE void run_print(stn_frame *frame, const stn_state *state,
                                   const stn_expression *print) {
    char text[LONGEST_PRINT + 1] = "";
    size_t size = 0;
    for (const stn_node *piece = print->root; piece; piece = piece->next) {
        double value = stn_evaluate(frame, state, print, piece, true);
        /* Fractions get a float's digits, so that 0.1 + 0.2 reads 0.3. */
        stn_digits digits = value == floor(value) && !(piece->single && fabs(value) > 1e9)
                                ? stn_number_text(value + 0)
                                : stn_float_text((float)value);
        size += stn_text_copy(text + size, sizeof text - size,
                              piece->op == STN_OP_TEXT ? piece->text : digits.text);
    }
    stn_machine_print(frame->machine, text);
}

static stn_request statement_request(const stn_frame *frame, const stn_statement *statement) {
    stn_request request = {.kind = STN_REQUEST_CHANGE,
                           .force = statement->force,
                           .reenter = statement->reenter,
                           .target = frame->store->chart->states[statement->id]};
    if (statement->kind == STANCE_DO_PUSH) {
        request.kind = STN_REQUEST_PUSH;
        request.cause = STANCE_CAUSE_PUSH;
    } else if (statement->kind == STANCE_DO_POP) {
        request.kind = STN_REQUEST_POP;
        request.cause = STANCE_CAUSE_POP;
    } else if (statement->kind == STANCE_DO_STOP) {
        request = (stn_request){.kind = STN_REQUEST_STOP, .target = request.target};
    }
    return request;
}

static void run_send(stn_frame *frame, const stn_state *state, const stn_statement *statement) {
    const stn_store *store = frame->store;
    if (statement->value) {
        int32_t receiver =
            stn_value_from_number(true, statement_value(frame, state, statement)).integer;
        if (receiver != stn_frame_row(frame)->id) {
            if (store->host)
                store->host->send(store->host_data, frame->machine, receiver, statement->name);
            return;
        }
    }
    stn_raise(frame,
              &(stn_call){.kind = statement->kind == STANCE_DO_SEND ? STN_CALL_SEND : STN_CALL_POST,
                          .name = statement->name,
                          .duration = statement->duration});
}

static void run_lock(stn_frame *frame, const stn_state *state, const stn_statement *statement) {
    if (!stn_row_is_active(stn_frame_row(frame), state))
        return;
    stance_result result = stn_lock(frame, state->id, statement->name, statement);
    if (!result.ok)
        stn_frame_fail(frame, result.status);
}

/* Frees the name wherever an active state holds it, so a parent or another region can. */
static void run_unlock(stn_frame *frame, const stn_statement *statement) {
    for (uint32_t slot = 0; slot < frame->store->width; slot++) {
        const stn_entry *lock = stn_find_lock(
            frame->store, frame->row, stn_frame_row(frame)->slots[slot].state, statement->name);
        if (lock)
            stn_unlock(frame, lock);
    }
}

static void run_queue(stn_frame *frame, const stn_statement *statement) {
    stn_request request = statement_request(frame, statement);
    if (frame->is.phase < STN_PHASE_STOPPING &&
        !stn_enqueue(frame, &request, statement->duration, false).ok)
        stn_frame_fail(frame, STANCE_OUT_OF_MEMORY);
}

static void run_cue(stn_frame *frame, const stn_state *state, const stance_cue *cue) {
    const stn_store *store = frame->store;
    if (!store->host)
        return;
    frame->is.cueing = true;
    store->host->cue(store->host_data, frame->machine, state->id, cue);
    frame->is.cueing = false;
}

/* False once a statement has asked to go elsewhere. */
static bool run_list(stn_frame *frame, const stn_state *state, const stn_statement *statement) {
    for (; statement; statement = statement->next) {
        switch (statement->kind) {
        case STANCE_DO_EVALUATE:
            statement_value(frame, state, statement);
            break;
        case STANCE_DO_SET:
            run_set(frame, state, statement);
            break;
        case STANCE_DO_IF:
            if (!run_list(frame, state,
                          stn_is_true(statement_value(frame, state, statement))
                              ? statement->then
                              : statement->otherwise))
                return false;
            break;
        case STANCE_DO_PRINT:
            run_print(frame, state, statement->value);
            break;
        case STANCE_DO_CHANGE:
        case STANCE_DO_PUSH:
        case STANCE_DO_POP:
        case STANCE_DO_STOP:
            if (stn_submit(frame, statement_request(frame, statement), STN_TELL_OBSERVERS).ok)
                return false;
            break;
        case STANCE_DO_QUEUE:
            run_queue(frame, statement);
            break;
        case STANCE_DO_SEND:
        case STANCE_DO_POST:
            run_send(frame, state, statement);
            break;
        case STANCE_DO_LOCK:
            run_lock(frame, state, statement);
            break;
        case STANCE_DO_UNLOCK:
            run_unlock(frame, statement);
            break;
        case STANCE_DO_CUE:
            run_cue(frame, state, statement->cue);
            break;
        }
    }
    return true;
}

void stn_run_statements(stn_frame *frame, const stn_state *state, const stn_statement *first) {
    /* One call with no arguments is a script's form of a C callback, and should cost as little. */
    const stn_node *call =
        first && !first->next && first->kind == STANCE_DO_EVALUATE ? first->value->root : NULL;
    if (!call || call->op != STN_OP_CALL || call->first) {
        run_list(frame, state, first);
        return;
    }
    static const stance_argument none[1] = {{0}};
    const stn_symbol *symbol = &frame->store->chart->symbols[call->id];
    if (!isfinite(symbol->function(frame->machine, none, 0, symbol->data)))
        stn_report_not_finite(frame, first->value);
}
