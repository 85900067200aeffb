#include "machine/frame.h"

void stn_dequeue(stn_frame *frame, const char *why) {
    const stn_note *note = stn_note_first(frame->store, frame->row, STN_NOTE_QUEUE);
    if (!note)
        return;
    stance_state_id target = note->state;
    stn_note_remove(frame->store, frame->row, note);
    stn_notify(frame, STANCE_NOTICE_DEQUEUED, target, why);
}

stance_result stn_enqueue(stn_frame *frame, const stn_request *request, stn_duration lifetime,
                          bool heard) {
    stn_store *store = frame->store;
    if (frame->is.phase >= STN_PHASE_STOPPING)
        return stn_refuse(STANCE_SHUTTING_DOWN, "cannot queue \"%s\": the machine is stopping",
                          request->target->path);
    stn_note note = {
        .kind = STN_NOTE_QUEUE,
        .flags =
            (uint16_t)((request->force ? STN_NOTE_FORCE : 0) |
                       (request->reenter ? STN_NOTE_REENTER : 0) | (heard ? STN_NOTE_HEARD : 0)),
        .state = request->target->id,
        .source = request->rule ? request->source->id : 0,
        .key = request->rule ? request->rule->id : 0,
    };
    stn_note_set_countdown(&note, lifetime);
    /* Room comes first, so that running out of memory leaves the waiting request. */
    if (!stn_row_has(stn_frame_row(frame), STN_NOTE_QUEUE) &&
        !stn_pool_reserve(&store->notes, &store->allocator, 1))
        return stn_out_of_memory();
    if (request->payload_size > 0) {
        note.letter = stn_letter_make(store, "", request->payload, request->payload_size);
        if (!note.letter)
            return stn_out_of_memory();
    }
    stn_dequeue(frame, "replaced");
    stn_note_add(store, frame->row, &note);
    if (store->observer_count > 0)
        stn_notify_observers(frame, (stance_notice){.kind = STANCE_NOTICE_QUEUED,
                                                    .state = note.state,
                                                    .text = "",
                                                    .rule = note.key});
    return stn_ok();
}

static stn_request queued_request(const stn_frame *frame, const stn_note *note) {
    const stance_chart *chart = frame->store->chart;
    stn_request request = {.kind = STN_REQUEST_CHANGE, .target = chart->states[note->state]};
    if (note->key)
        request = stn_rule_request(frame, chart->rules[note->key - 1], chart->states[note->source]);
    const stn_letter *letter = note->letter ? stn_letter_at(frame->store, note->letter) : NULL;
    request.cause = STANCE_CAUSE_QUEUE;
    request.force = note->flags & STN_NOTE_FORCE;
    request.reenter = note->flags & STN_NOTE_REENTER;
    request.payload = letter ? stn_letter_payload(letter) : NULL;
    request.payload_size = letter ? letter->payload_size : 0;
    return request;
}

stance_result stn_try_queue(stn_frame *frame) {
    stn_note *note = stn_note_first(frame->store, frame->row, STN_NOTE_QUEUE);
    if (!note)
        return stn_failure(STANCE_EMPTY);
    stn_request request = queued_request(frame, note);
    if (stn_is_there_already(frame, &request)) {
        stn_dequeue(frame, "needless");
        return stn_accept(STANCE_SAME_STATE);
    }
    bool heard = note->flags & STN_NOTE_HEARD;
    stance_result result = stn_submit(frame, request, heard ? STN_TELL_NOBODY : STN_TELL_OBSERVERS);
    if (result.ok)
        stn_dequeue(frame, "taken");
    else
        note->flags |= STN_NOTE_HEARD;
    return result;
}

void stn_overtake_queue(stn_frame *frame, const stn_state *entered) {
    const stn_note *note = stn_note_first(frame->store, frame->row, STN_NOTE_QUEUE);
    const stn_state *target = frame->store->chart->states[note->state];
    const stn_state *common = stn_common_state(target, entered);
    if (!common->parallel || common == target || common == entered)
        stn_dequeue(frame, "overtaken");
}
