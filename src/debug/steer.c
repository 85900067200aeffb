#include "debug/steer.h"

#include "debug/journal.h"
#include "trace/output.h"
#include "trace/targets.h"

#include <string.h>

typedef struct {
    int32_t handle;
    stance_machine *machine;
    const char *const *words; /* the verb's own */
} steered_target;

static stn_traced_target *traced_with_handle(const stance_debugger *debugger, int32_t handle) {
    STN_EACH_TRACED_TARGET(traced, debugger->trace)
        if (stn_traced_handle(traced) == handle)
            return traced;
    return NULL;
}

static stance_result find_steered_target(const stn_debug_call *call, steered_target *target) {
    const stance_debugger *debugger = call->debugger;
    uint64_t handle = 0;
    STN_TRY(stn_debug_whole(call->words->items[1], INT32_MAX, &handle));
    const stn_traced_target *traced = traced_with_handle(debugger, (int32_t)handle);
    if (!traced || (debugger->stage && !stance_target_exists(debugger->stage, traced->target)))
        return stn_refuse(STANCE_STALE_TARGET, "there is no target %s now", call->words->items[1]);
    *target = (steered_target){(int32_t)handle, stn_traced_machine(traced), call->words->items + 2};
    return stn_ok();
}

/* The verb and its own words, as a scenario has them. */
static const char *const *words_of_step(const stn_debug_call *call, const char **room) {
    room[0] = call->words->items[0];
    memcpy(room + 1, call->words->items + 2, (call->words->count - 1) * sizeof *room);
    return room;
}

static void mark_steering(const stn_debug_call *call, const steered_target *target) {
    const char *room[STN_MOST_DEBUG_WORDS];
    stn_writer text = {.allocator = &call->debugger->allocator};
    for (const char *const *word = words_of_step(call, room); *word; word++)
        stn_debug_write_word(&text, *word);
    stn_write_bytes(&text, "", 1);
    if (!text.failed)
        stn_traced_target_mark(traced_with_handle(call->debugger, target->handle), "Lens",
                               (const char *)text.bytes + 1, 0);
    stn_writer_release(&text);
}

/* A call that is refused is a step too, since guards and observers have run. */
static void begin_steering(const stn_debug_call *call, const steered_target *target) {
    const char *room[STN_MOST_DEBUG_WORDS];
    mark_steering(call, target);
    stn_journal_add(call->debugger, target->handle, words_of_step(call, room));
}

stance_result stn_steer_change(const stn_debug_call *call) {
    steered_target target;
    STN_TRY(find_steered_target(call, &target));
    stance_request request = {0};
    for (const char *const *flag = target.words + 1; *flag; flag++) {
        if (strcmp(*flag, "force") != 0 && strcmp(*flag, "reenter") != 0)
            return stn_refuse(STANCE_UNKNOWN_NAME, "\"%s\" is neither force nor reenter", *flag);
        *(**flag == 'f' ? &request.force : &request.reenter) = true;
    }
    if (!stance_chart_find_state(stance_machine_chart(target.machine), target.words[0]))
        return stn_failure(STANCE_UNKNOWN_STATE);
    begin_steering(call, &target);
    return stance_machine_change(target.machine, target.words[0], &request);
}

stance_result stn_steer_send(const stn_debug_call *call) {
    steered_target target;
    STN_TRY(find_steered_target(call, &target));
    STN_TRY(stn_check_short_name(NULL, "event", target.words[0]));
    stance_message message = {0};
    for (size_t i = 0; i < STANCE_MAX_VALUES && target.words[i + 1]; i++)
        STN_TRY(stn_debug_number(target.words[i + 1], &message.values[i]));
    begin_steering(call, &target);
    stance_result result = stance_machine_send(target.machine, target.words[0], &message);
    if (result.status == STANCE_UNHANDLED)
        stn_set_error("no rule took the event \"%s\"", target.words[0]);
    return result;
}

/* The journal hears of input from the stage. */
stance_result stn_steer_input(const stn_debug_call *call) {
    steered_target target;
    STN_TRY(find_steered_target(call, &target));
    stance_stage *stage = call->debugger->stage;
    if (!stage)
        return stn_refuse(STANCE_UNSUPPORTED, "a lone machine has no input; send it an event");
    bool presses = strcmp(call->words->items[0], "press") == 0;
    STN_TRY((presses ? stance_target_press : stance_target_release)(stage, target.handle,
                                                                    target.words[0]));
    mark_steering(call, &target);
    return stn_ok();
}

stance_result stn_steer_set(const stn_debug_call *call) {
    steered_target target;
    STN_TRY(find_steered_target(call, &target));
    const stance_chart *chart = stance_machine_chart(target.machine);
    stance_variable_id variable = stance_chart_find_variable(chart, target.words[0]);
    if (!variable)
        return stn_failure(STANCE_UNKNOWN_NAME);
    double value = 0;
    bool textual = chart->variables[variable - 1].textual;
    if (!textual)
        STN_TRY(stn_debug_number(target.words[1], &value));
    begin_steering(call, &target);
    return textual ? stance_machine_set_text(target.machine, target.words[0], target.words[1])
                   : stance_machine_set_id(target.machine, variable, value);
}

stance_result stn_steer_unlock(const stn_debug_call *call) {
    steered_target target;
    STN_TRY(find_steered_target(call, &target));
    const char *lock = target.words[0], *state = target.words[1];
    if (!stance_chart_find_state(stance_machine_chart(target.machine), state))
        return stn_failure(STANCE_UNKNOWN_STATE);
    if (!stance_machine_has_lock(target.machine, state, lock))
        return stn_refuse(STANCE_UNKNOWN_NAME, "\"%s\" has no lock \"%s\" now", state, lock);
    begin_steering(call, &target);
    return stance_machine_unlock(target.machine, state, lock);
}
