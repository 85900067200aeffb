#include "machine/queue.h"

#include "chart/states.h"
#include "machine/observe.h"
#include "machine/request.h"
#include "machine/rules.h"
#include "machine/statements.h"

void stn_dequeue(stn_frame *frame, const char *why) {
    const stn_entry *entry = stn_entry_first(frame->store, frame->row, STN_ENTRY_QUEUE);
    if (!entry)
        return;
    stance_state_id target = entry->state;
    stn_entry_remove(frame->store, frame->row, entry);
    stn_notify(frame, STANCE_NOTICE_DEQUEUED, target, why);
}

stance_result stn_enqueue(stn_frame *frame, const stn_request *request, stn_duration lifetime,
                          bool heard) {
    stn_store *store = frame->store;
    if (frame->is.phase >= STN_PHASE_STOPPING)
        return stn_refuse(STANCE_SHUTTING_DOWN, "cannot queue \"%s\": the machine is stopping",
                          request->target->path);
    stn_entry entry = {
        .kind = STN_ENTRY_QUEUE,
        .flags =
            (uint16_t)((request->force ? STN_ENTRY_FORCE : 0) |
                       (request->reenter ? STN_ENTRY_REENTER : 0) | (heard ? STN_ENTRY_HEARD : 0) |
                       (request->on_event ? STN_ENTRY_ON_EVENT : 0)),
        .state = request->target->id,
        .source = request->rule ? request->source->id : 0,
        .key = request->rule ? request->rule->id : 0,
    };
    stn_entry_set_countdown(&entry, lifetime);
    /* Room comes first, so that running out of memory leaves the waiting request. */
    if (!stn_row_has(stn_frame_row(frame), STN_ENTRY_QUEUE) &&
        !stn_pool_reserve(&store->entries, &store->allocator, 1))
        return stn_out_of_memory();
    stn_request kept = *request;
    if (!stn_request_keep(frame, &kept))
        return stn_out_of_memory();
    entry.payload_id = kept.payload_id;
    stn_dequeue(frame, "replaced");
    stn_entry_add(store, frame->row, &entry);
    if (store->observer_count > 0)
        stn_notify_observers(frame, (stance_notice){.kind = STANCE_NOTICE_QUEUED,
                                                    .state = entry.state,
                                                    .text = "",
                                                    .rule = entry.key});
    return stn_ok();
}

static stn_request queued_request(const stn_frame *frame, const stn_entry *entry) {
    const stance_chart *chart = frame->store->chart;
    stn_request request = {.kind = STN_REQUEST_CHANGE, .target = chart->states[entry->state]};
    if (entry->key)
        request =
            stn_rule_request(frame, chart->rules[entry->key - 1], chart->states[entry->source]);
    const stn_payload *kept =
        entry->payload_id ? stn_payload_at(frame->store, entry->payload_id) : NULL;
    request.cause = STANCE_CAUSE_QUEUE;
    request.force = entry->flags & STN_ENTRY_FORCE;
    request.reenter = entry->flags & STN_ENTRY_REENTER;
    request.payload = kept ? stn_payload_bytes(kept) : NULL;
    request.payload_size = kept ? kept->payload_size : 0;
    /* A rule's arguments were worked out as it was buffered, even if all came to zero. */
    static const double zeros[STANCE_MAX_VALUES] = {0};
    if (kept)
        request.values = kept->state_values;
    else if (request.rule && request.rule->arguments)
        request.values = zeros;
    request.on_event = entry->flags & STN_ENTRY_ON_EVENT;
    return request;
}

bool stn_request_is_wanted(stn_frame *frame, const stn_request *request) {
    const stn_rule *rule = request->rule;
    return !rule || !rule->buffer_while || stn_holds(frame, request->source, rule->buffer_while);
}

static stance_result try_queued(stn_frame *frame, stn_entry *entry, stn_request request) {
    if (!stn_request_is_wanted(frame, &request)) {
        stn_dequeue(frame, "dropped");
        return stn_failure(STANCE_EMPTY);
    }
    if (stn_is_there_already(frame, &request)) {
        stn_dequeue(frame, "needless");
        return stn_accept(STANCE_SAME_STATE);
    }
    bool heard = entry->flags & STN_ENTRY_HEARD;
    stance_result result = stn_submit(frame, request, heard ? STN_TELL_NOBODY : STN_TELL_OBSERVERS);
    if (result.ok)
        stn_dequeue(frame, "taken");
    else
        entry->flags |= STN_ENTRY_HEARD;
    return result;
}

stance_result stn_try_queue(stn_frame *frame) {
    stn_entry *entry = stn_entry_first(frame->store, frame->row, STN_ENTRY_QUEUE);
    if (!entry)
        return stn_failure(STANCE_EMPTY);
    stn_request request = queued_request(frame, entry);
    const stance_event *outer = frame->event;
    stance_event answered;
    if (request.on_event) {
        answered = stn_kept_event(stn_payload_at(frame->store, entry->payload_id), request.rule);
        frame->event = &answered;
    }
    stance_result result = try_queued(frame, entry, request);
    frame->event = outer;
    return result;
}

void stn_overtake_queue(stn_frame *frame, const stn_state *entered) {
    const stn_entry *entry = stn_entry_first(frame->store, frame->row, STN_ENTRY_QUEUE);
    const stn_state *target = frame->store->chart->states[entry->state];
    const stn_state *common = stn_common_state(target, entered);
    if (!common->parallel || common == target || common == entered)
        stn_dequeue(frame, "overtaken");
}
