/* Running the statements of a state or a rule. */
#include "machine/statements.h"

#include "base/number.h"
#include "base/text.h"
#include "machine/clock.h"
#include "machine/evaluate.h"
#include "machine/events.h"
#include "machine/locks.h"
#include "machine/observe.h"
#include "machine/queue.h"
#include "machine/request.h"
#include "machine/values.h"

#include <float.h>
#include <math.h>

enum { LONGEST_PRINT = 4095 };

static double statement_value(stn_frame *frame, const stn_state *state,
                              const stn_statement *statement) {
    return stn_evaluate(frame, state, statement->value, statement->value->root, true);
}

static bool run_list(stn_frame *frame, const stn_state *state, const stn_statement *statement);

bool stn_do_evaluate(stn_frame *frame, const stn_state *state, const stn_statement *statement) {
    statement_value(frame, state, statement);
    return true;
}

bool stn_do_if(stn_frame *frame, const stn_state *state, const stn_statement *statement) {
    bool holds = stn_is_true(statement_value(frame, state, statement));
    return run_list(frame, state, holds ? statement->then : statement->otherwise);
}

bool stn_do_set(stn_frame *frame, const stn_state *state, const stn_statement *statement) {
    double number = statement_value(frame, state, statement);
    bool integer = frame->store->chart->variables[statement->id - 1].integer;
    if (!isfinite(integer ? number : (float)number)) {
        stn_report_not_finite(frame, statement->value);
        number = 0;
    }
    stn_store_set(frame->store, frame->row, statement->id, number);
    return true;
}

bool stn_do_print(stn_frame *frame, const stn_state *state, const stn_statement *statement) {
    const stn_expression *print = statement->value;
    char text[LONGEST_PRINT + 1] = "";
    size_t size = 0;
    for (const stn_node *piece = print->root; piece; piece = piece->next) {
        double value = stn_evaluate(frame, state, print, piece, true);
        /* Fractions get a float's digits, so that 0.1 + 0.2 reads 0.3. */
        stn_digits digits = value == floor(value) && !(piece->single && fabs(value) > 1e9)
                                ? stn_number_text(value + 0)
                                : stn_float_text((float)value);
        const char *spelling = piece->textual ? stn_store_text(frame->store, value) : NULL;
        if (piece->op == STN_OP_TEXT)
            spelling = piece->text;
        size += stn_text_copy(text + size, sizeof text - size, spelling ? spelling : digits.text);
    }
    stn_machine_print(frame->machine, text);
    return true;
}

stn_duration stn_statement_duration(stn_frame *frame, const stn_state *state,
                                    const stn_statement *statement) {
    const stn_expression *time = statement->time;
    if (!time)
        return statement->duration;
    double amount = stn_evaluate(frame, state, time, time->root, true);
    /* Zero would mean no time at all. This is far inside the timers' slack. */
    if (!(amount > 0))
        return (stn_duration){.seconds = STN_TIME_SLACK / 1000};
    if (statement->time_in_updates)
        return (stn_duration){.updates = (uint32_t)fmin(ceil(amount), UINT32_MAX)};
    return (stn_duration){.seconds = fmin(amount, FLT_MAX)};
}

stn_request stn_statement_request(stn_frame *frame, const stn_state *state,
                                  const stn_statement *statement, double *values) {
    if (statement->arguments)
        stn_evaluate_arguments(frame, state, statement->arguments, true, values);
    return (stn_request){.kind = STN_REQUEST_CHANGE,
                         .cause = STANCE_CAUSE_CALL,
                         .force = statement->force,
                         .reenter = statement->reenter,
                         .target = frame->store->chart->states[statement->id],
                         .values = statement->arguments ? values : NULL};
}

static bool is_refused(stn_frame *frame, stn_request request) {
    return !stn_submit(frame, request, STN_TELL_OBSERVERS).ok;
}

static bool is_refused_as(stn_frame *frame, const stn_state *state, const stn_statement *statement,
                          stn_request_kind kind, stance_cause cause) {
    double values[STANCE_MAX_VALUES];
    stn_request request = stn_statement_request(frame, state, statement, values);
    request.kind = (uint8_t)kind;
    request.cause = (uint8_t)cause;
    return is_refused(frame, request);
}

bool stn_do_change(stn_frame *frame, const stn_state *state, const stn_statement *statement) {
    return is_refused_as(frame, state, statement, STN_REQUEST_CHANGE, STANCE_CAUSE_CALL);
}

bool stn_do_push(stn_frame *frame, const stn_state *state, const stn_statement *statement) {
    return is_refused_as(frame, state, statement, STN_REQUEST_PUSH, STANCE_CAUSE_PUSH);
}

bool stn_do_pop(stn_frame *frame, const stn_state *state, const stn_statement *statement) {
    return is_refused_as(frame, state, statement, STN_REQUEST_POP, STANCE_CAUSE_POP);
}

bool stn_do_stop(stn_frame *frame, const stn_state *state, const stn_statement *statement) {
    (void)state, (void)statement;
    return is_refused(frame, (stn_request){.kind = STN_REQUEST_STOP,
                                           .target = stn_chart_root(frame->store->chart)});
}

static bool fail_if_refused(stn_frame *frame, stance_result result) {
    if (!result.ok)
        stn_frame_fail(frame, result.status);
    return true;
}

bool stn_do_queue(stn_frame *frame, const stn_state *state, const stn_statement *statement) {
    double values[STANCE_MAX_VALUES];
    stn_request request = stn_statement_request(frame, state, statement, values);
    stn_duration lifetime = stn_statement_duration(frame, state, statement);
    return frame->is.phase >= STN_PHASE_STOPPING ||
           fail_if_refused(frame, stn_enqueue(frame, &request, lifetime, false));
}

bool stn_do_queue_phase(stn_frame *frame, const stn_state *state, const stn_statement *statement) {
    (void)state;
    stn_row_set_queue_phase(stn_frame_row(frame), (stance_queue_phase)statement->id);
    return true;
}

bool stn_do_freeze(stn_frame *frame, const stn_state *state, const stn_statement *statement) {
    return fail_if_refused(frame,
                           stn_freeze(frame, stn_statement_duration(frame, state, statement)));
}

static stn_call statement_event(stn_frame *frame, const stn_state *state,
                                const stn_statement *statement, stn_call_kind kind) {
    stn_call call = {.kind = kind, .event = statement->id, .name = statement->name};
    if (statement->arguments)
        stn_evaluate_arguments(frame, state, statement->arguments, true, call.values);
    return call;
}

bool stn_do_send(stn_frame *frame, const stn_state *state, const stn_statement *statement) {
    const stn_store *store = frame->store;
    stn_call send = statement_event(frame, state, statement, STN_CALL_SEND);
    int32_t self = stn_frame_row(frame)->id, receiver = self;
    if (statement->value)
        receiver = stn_value_from_number(true, statement_value(frame, state, statement)).integer;
    if (receiver == self)
        stn_raise(frame, &send);
    else if (store->host)
        store->host->send(store->host_data, frame->machine, receiver, &send);
    return true;
}

bool stn_do_post(stn_frame *frame, const stn_state *state, const stn_statement *statement) {
    stn_call post = statement_event(frame, state, statement, STN_CALL_POST);
    post.duration = stn_statement_duration(frame, state, statement);
    stn_raise(frame, &post);
    return true;
}

bool stn_do_lock(stn_frame *frame, const stn_state *state, const stn_statement *statement) {
    if (!stn_row_is_active(stn_frame_row(frame), state))
        return true;
    stn_lock_scope scope = {statement, stn_statement_duration(frame, state, statement)};
    return fail_if_refused(frame, stn_lock(frame, state->id, statement->name, &scope));
}

/* Frees the name wherever an active state holds it, so a parent or another region can. */
bool stn_do_unlock(stn_frame *frame, const stn_state *state, const stn_statement *statement) {
    (void)state;
    for (uint32_t slot = 0; slot < frame->store->width; slot++) {
        const stn_entry *lock = stn_find_lock(
            frame->store, frame->row, stn_frame_row(frame)->slots[slot].state, statement->name);
        if (lock)
            stn_unlock(frame, lock);
    }
    return true;
}

static bool run_on_host(stn_frame *frame, const stn_state *state, const stn_statement *statement) {
    const stn_store *store = frame->store;
    const stn_expression *list = statement->value;
    stn_host_statement run;
    run.statement = statement;
    run.state = state->id;
    run.count = 0;
    for (const stn_node *item = list ? list->root : NULL; item; item = item->next)
        run.values[run.count++] = stn_evaluate(frame, state, list, item, true);
    stn_evaluate_arguments(frame, state, statement->arguments, true, run.arguments);
    if (!store->host)
        return true;
    frame->is.cueing = true;
    store->host->statement(store->host_data, frame->machine, &run);
    frame->is.cueing = false;
    return true;
}

static bool run_list(stn_frame *frame, const stn_state *state, const stn_statement *statement) {
    static stn_statement_runner *const runners[] = {
#define STN_STATEMENT(kind, runner, ...) [kind] = (runner),
#define STN_STAGE_STATEMENT(kind, runner, ...) [kind] = run_on_host,
#include "chart/statement_rows.h"
    };
    for (; statement; statement = statement->next)
        if (!runners[statement->kind](frame, state, statement))
            return false;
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
