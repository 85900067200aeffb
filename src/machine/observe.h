/* Tells observers what a machine does, and reports its faults. */
#ifndef STN_MACHINE_OBSERVE_H
#define STN_MACHINE_OBSERVE_H

#include "machine/frame.h"
#include "machine/store/observers.h"

const stance_transition *stn_frame_transition(stn_frame *frame);
void stn_notify_observers(stn_frame *frame, stance_notice notice);
void stn_announce_verdict(stn_frame *frame, const stn_rule *rule, const stn_state *source,
                          stn_verdict verdict);
void stn_announce_refusal(stn_frame *frame, const stn_refusal *refusal);
/* False when a debugger holds the lone machine. */
bool stn_store_allows_update(stn_store *store);
void stn_store_pulse(stn_store *store, stn_pulse pulse);

static inline void stn_notify(stn_frame *frame, stance_notice_kind kind, stance_state_id state,
                              const char *text) {
    if (STN_UNLIKELY(frame->store->observer_count > 0))
        stn_notify_observers(frame, (stance_notice){.kind = kind, .state = state, .text = text});
}

/* Reports the last error to the observers and the handler. */
void stn_frame_report(stn_frame *frame, stance_status status);
/* The same, and the outer call will return the status. */
void stn_frame_fail(stn_frame *frame, stance_status status);

void stn_machine_report_call(const stance_machine *machine, stance_status status);

/* A fault in one call, which is that call's answer alone. */
#define stn_machine_fault(machine, status, ...)                                                    \
    (stn_set_error(__VA_ARGS__), stn_machine_report_call(machine, status), stn_failure(status))

#endif
