#include "machine/observe.h"

#include "base/text.h"
#include "machine/values.h"

#include <stdio.h>

static stance_transition describe_transition(const stn_frame *frame) {
    const stn_request *request = frame->request;
    stance_transition transition = {
        .source = frame->leaving->name,
        .target = request->target->name,
        .cause = (stance_cause)request->cause,
        .force = request->force,
        .payload = request->payload_size > 0 ? request->payload : NULL,
        .payload_size = request->payload_size,
        .source_id = frame->leaving->id,
        .target_id = request->target->id,
        .rule = request->rule ? request->rule->id : 0,
    };
    stn_copy_values(transition.values, request->values);
    const stn_state *target = request->target;
    bool has_them = frame->is.phase == STN_PHASE_ENTERING && !frame->is.admitting &&
                    frame->running && stn_state_is_within(frame->running, target);
    for (uint32_t i = 0; has_them && i < target->values.count; i++)
        transition.values[i] = stn_store_state_value(frame->store, frame->row, target->id, i);
    return transition;
}

const stance_transition *stn_frame_transition(stn_frame *frame) {
    if (!frame->request)
        return NULL;
    frame->transition = describe_transition(frame);
    return &frame->transition;
}

void stn_notify_observers(stn_frame *frame, stance_notice notice) {
    stn_store *store = frame->store;
    stance_transition transition;
    if (frame->request && notice.kind <= STANCE_NOTICE_REFUSED && notice.state) {
        transition = describe_transition(frame);
        notice.transition = &transition;
        notice.rule = transition.rule;
    }
    frame->is.asking++;
    STN_EACH_OBSERVER(observer, store, frame->row) {
        if (observer->notice)
            observer->notice(frame->machine, &notice, observer->data);
    }
    frame->is.asking--;
}

void stn_announce_verdict(stn_frame *frame, const stn_rule *rule, const stn_state *source,
                          stn_verdict verdict) {
    stn_store *store = frame->store;
    frame->is.asking++;
    STN_EACH_OBSERVER(observer, store, frame->row) {
        if (observer->verdict)
            observer->verdict(frame->machine, rule, source->id, verdict, observer->data);
    }
    frame->is.asking--;
}

void stn_announce_refusal(stn_frame *frame, const stn_refusal *refusal) {
    const stn_store *store = frame->store;
    STN_EACH_OBSERVER(observer, store, frame->row) {
        if (observer->refusal)
            observer->refusal(frame->machine, refusal, observer->data);
    }
}

bool stn_store_allows_update(stn_store *store) {
    STN_EACH_OBSERVER(observer, store, 0)
        if (observer->allows_update)
            return observer->allows_update(stn_store_machine(store, 0), observer->data);
    return true;
}

void stn_store_pulse(stn_store *store, stn_pulse pulse) {
    if (store->host)
        return;
    STN_EACH_OBSERVER(observer, store, 0)
        if (observer->pulse)
            observer->pulse(stn_store_machine(store, 0), pulse, observer->data);
}

static STN_NOINLINE void notify_of_fault(stn_frame *frame, stance_status status) {
    /* An observer may call the library, which would change the last error under it. */
    char text[STN_ERROR_SIZE];
    stn_text_copy(text, sizeof text, stn_error_text);
    stn_notify_observers(
        frame, (stance_notice){.kind = STANCE_NOTICE_FAULT, .status = status, .text = text});
    stn_text_copy(stn_error_text, STN_ERROR_SIZE, text);
}

void stn_frame_report(stn_frame *frame, stance_status status) {
    /* An observer or handler that faults in its turn must not hear of that without end. */
    if (frame->is.reporting)
        return;
    frame->is.reporting = true;
    if (frame->store->observer_count > 0)
        notify_of_fault(frame, status);
    frame->is.asking++;
    stn_report_fault(&frame->store->faults, status);
    frame->is.asking--;
    frame->is.reporting = false;
}

void stn_frame_fail(stn_frame *frame, stance_status status) {
    if (!frame->is.failure)
        frame->is.failure = (uint8_t)status;
    stn_frame_report(frame, status);
}

static const char reported_detail[] = "a fault during the call";

stance_result stn_reported_failure(stance_status status) {
    /* A change asked for by a later callback has cleared it. */
    if (!*stn_error_text)
        stn_set_error("a fault (%s) during this call went to the fault handler",
                      stance_status_name(status));
    return (stance_result){false, status, reported_detail};
}

bool stn_call_was_refused(stance_result result) {
    return !result.ok && result.detail != reported_detail;
}

stance_result stn_machine_report(stance_machine *machine, stance_status status) {
    stn_frame spare;
    stn_frame *frame = stn_frame_join(machine, &spare);
    stn_frame_fail(frame, status);
    stn_frame_leave(frame, &spare);
    return stn_failure(status);
}

void stn_machine_report_call(const stance_machine *machine, stance_status status) {
    stn_frame spare;
    stn_frame *frame = stn_frame_join(
        stn_store_machine(stn_machine_store(machine), stn_machine_row(machine)), &spare);
    stn_frame_report(frame, status);
    stn_frame_leave(frame, &spare);
}

void stn_machine_print(stance_machine *machine, const char *text) {
    stn_frame spare;
    stn_frame *frame = stn_frame_join(machine, &spare);
    bool heard = false;
    STN_EACH_OBSERVER(observer, frame->store, frame->row) {
        heard |= observer->notice && !observer->verdict;
    }
    stn_notify(frame, STANCE_NOTICE_PRINT, frame->running ? frame->running->id : 0, text);
    if (!heard)
        (void)puts(text);
    stn_frame_leave(frame, &spare);
}
