#include "persist/payloads.h"

#include "machine/call_format.h"
#include "stage/tick/command.h"
#include "stage/tick/command_table.h"
#include "stage/world/handle_table.h"

typedef bool waiting_call_fn(const stance_chart *chart, const stn_call *call, void *data);

/* Stops, and gives false, when `visit` does. */
static bool each_waiting_call(const stance_stage *stage, const stn_writer *list,
                              waiting_call_fn *visit, void *data) {
    stn_reader reader = {.bytes = list->bytes, .size = list->size};
    while (stn_reader_has_more(&reader)) {
        stn_command command;
        stn_call call;
        stn_reader rest = stn_command_open(&reader, &command);
        const stn_group *group =
            command.kind == STN_COMMAND_CALL ? stn_stage_group_of(stage, command.target) : NULL;
        if (group && stn_call_read(&call, group->chart, &rest).ok && call.payload_size > 0 &&
            !visit(group->chart, &call, data))
            return false;
    }
    return true;
}

typedef struct {
    void (*visit)(const void *payload, size_t size, void *data);
    void *data;
} payload_visitor;

static bool visit_waiting_payload(const stance_chart *chart, const stn_call *call, void *data) {
    const payload_visitor *visitor = data;
    (void)chart;
    visitor->visit(call->payload, call->payload_size, visitor->data);
    return true;
}

void stn_stage_visit_payloads(const stance_stage *stage,
                              void (*visit)(const void *payload, size_t size, void *data),
                              void *data) {
    const stn_writer *lists[] = {&stage->world.signals, &stage->spare_signals, &stage->later,
                                 &stage->spare_later};
    for (uint32_t i = 0; i < stage->group_count; i++)
        stn_store_visit_payloads(stage->groups[i]->store, visit, data);
    for (size_t i = 0; i < STN_COUNT(lists); i++)
        each_waiting_call(stage, lists[i], visit_waiting_payload, &(payload_visitor){visit, data});
}

static bool payload_can_be_kept(const stance_chart *chart, const stn_call *call, void *data) {
    (void)data;
    return !chart->payload_is_local || !chart->payload_is_local(call->payload, call->payload_size);
}

stance_result stn_stage_check_payloads(const stance_stage *stage) {
    bool any = false;
    for (uint32_t i = 0; i < stage->group_count; i++) {
        any |= stage->groups[i]->chart->payload_is_local != NULL;
        STN_TRY(stn_store_check_payloads(stage->groups[i]->store));
    }
    if (!any || each_waiting_call(stage, &stage->world.signals, payload_can_be_kept, NULL))
        return stn_ok();
    return stn_refuse(STANCE_UNSUPPORTED,
                      "a payload that waits for the next tick is a script's own value; only "
                      "numbers, booleans and short strings can be kept");
}
