#include "machine/mail.h"

#include "chart/lookup.h"
#include "machine/observe.h"

#include <string.h>

typedef struct {
    stn_call call;
    char rest[STANCE_MAX_PAYLOAD + STN_LONGEST_MAILED_NAME + 1];
} opened_letter;

_Static_assert(offsetof(opened_letter, rest) == sizeof(stn_call), "a letter has no gaps");

stance_result stn_mail_call(stance_mailbox *mailbox, const stn_call *call, const char *name) {
    const stn_letter_part parts[] = {
        {call, sizeof *call}, {call->payload, call->payload_size}, {name, strlen(name) + 1}};
    stance_status status = stn_mailbox_put(mailbox, parts, STN_COUNT(parts));
    if (status != STANCE_OK)
        return stn_refuse(status, "the mailbox has no room for \"%s\"", name);
    return stn_ok();
}

/* False when it has to wait for room. */
static bool deliver_mail_item(stn_store *store, uint32_t row, const opened_letter *mail) {
    stance_machine *machine = stn_store_machine(store, row);
    stn_call call = mail->call;
    call.name = mail->rest + call.payload_size;
    call.payload = mail->rest;
    stn_state *state = stn_chart_root(store->chart);
    if (call.kind == STN_CALL_POST &&
        stn_waiting_events(store, row) >= store->chart->event_capacity)
        return false;
    /* The sender has long since gone on, so what is wrong with its mail is reported as a fault. */
    stance_result found =
        call.kind == STN_CALL_POST ? stn_ok() : stn_chart_resolve(store->chart, call.name, &state);
    if (found.ok && call.payload_size > store->chart->payload_size)
        found = stn_refuse(STANCE_BAD_ARGUMENT, "the payload of \"%s\" no longer fits", call.name);
    if (!found.ok) {
        stn_machine_report_call(machine, found.status);
        return true;
    }
    call.state = state->id;
    stance_result result = stn_machine_call(machine, &call);
    return !stn_call_was_refused(result) || result.status != STANCE_OUT_OF_MEMORY;
}

static void empty_mailbox(stn_store *store, uint32_t row) {
    stance_mailbox *mailbox = stn_store_mailbox(store, row);
    opened_letter letter;
    for (uint32_t waiting = stn_mailbox_count(mailbox); waiting > 0; waiting--) {
        stn_mailbox_copy_first(mailbox, &letter);
        /* The call may have removed the target, and its mailbox with it. */
        if (!deliver_mail_item(store, row, &letter) || stn_store_mailbox(store, row) != mailbox)
            return;
        stn_mailbox_drop_first(mailbox);
    }
}

void stn_store_deliver_mail(stn_store *store) {
    for (uint32_t row = 0; (row = stn_store_next_mailbox(store, row)) != STN_EVERY_ROW; row++)
        empty_mailbox(store, row);
}
