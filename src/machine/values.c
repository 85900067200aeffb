#include "machine/values.h"

#include "chart/values.h"
#include "machine/evaluate.h"
#include "machine/observe.h"

void stn_evaluate_arguments(stn_frame *frame, const stn_state *state, const stn_expression *list,
                            bool acting, double *values) {
    stn_copy_values(values, NULL);
    for (const stn_node *item = list ? list->root : NULL; item; item = item->next) {
        double value = stn_evaluate(frame, state, list, item, acting);
        if (!isfinite(value))
            stn_report_not_finite(frame, list);
        *values++ = isfinite(value) ? value + 0 : 0;
    }
}

double stn_store_state_value(const stn_store *store, uint32_t row, stance_state_id state,
                             uint32_t index) {
    STN_EACH_ENTRY(entry, store, row, STN_ENTRY_VALUE)
        if (entry->state == state && entry->key == index)
            return entry->time;
    return 0;
}

/* Going back to a state leaves it the values that it had. */
static bool gives_values_to(const stn_request *request, stance_state_id state) {
    return request->target->id == state && request->kind != STN_REQUEST_POP &&
           request->cause != STANCE_CAUSE_BACK;
}

double stn_frame_value(const stn_frame *frame, uint32_t id) {
    stance_state_id state = stn_value_state(id);
    uint32_t index = stn_value_index(id);
    if (!state)
        return frame->event ? frame->event->values[index] : 0;
    if (frame->is.admitting && gives_values_to(frame->request, state))
        return frame->request->values ? frame->request->values[index] : 0;
    return stn_store_state_value(frame->store, frame->row, state, index);
}

void stn_take_values(stn_frame *frame, const stn_state *state) {
    stn_store *store = frame->store;
    const stn_request *request = frame->request;
    const stn_rule *rule = request->rule;
    if (!gives_values_to(request, state->id))
        return;
    double values[STANCE_MAX_VALUES];
    if (rule && rule->arguments && (stn_rule_has_action(rule) || !request->values))
        stn_evaluate_arguments(frame, request->source, rule->arguments, false, values);
    else
        stn_copy_values(values, request->values);
    for (stn_entry *entry = stn_entry_first(store, frame->row, STN_ENTRY_VALUE); entry;)
        entry = entry->state == state->id ? stn_entry_remove(store, frame->row, entry)
                                          : stn_entry_next(store, entry);
    for (uint32_t i = 0; i < state->values.count; i++) {
        stn_entry entry = {
            .kind = STN_ENTRY_VALUE, .state = state->id, .key = i, .time = values[i]};
        if (values[i] != 0 && !stn_entry_add(store, frame->row, &entry))
            stn_frame_fail(frame, STANCE_OUT_OF_MEMORY);
    }
}
