/* The public calls on mailboxes. */
#include "machine/api/calls.h"
#include "machine/mail.h"

#include <string.h>

stance_mailbox *stance_machine_open_mailbox(stance_machine *machine, uint32_t capacity) {
    if (!machine) {
        stn_null_machine();
        return NULL;
    }
    stn_store *store = stn_machine_store(machine);
    return stn_store_open_mailbox(store, stn_machine_row(machine), capacity,
                                  stn_largest_letter(store->chart->payload_size));
}

stance_result stance_mailbox_post(stance_mailbox *mailbox, const char *event,
                                  const stance_message *message) {
    if (!mailbox)
        return stn_fault(NULL, STANCE_BAD_ARGUMENT, "the mailbox is null");
    stn_call call = {.kind = STN_CALL_POST};
    STN_TRY(stn_call_from_message(&call, event, message, mailbox->payload_size, &mailbox->faults));
    return stn_mail_call(mailbox, &call, event);
}

static stance_result mail_request(stance_mailbox *mailbox, stn_call_kind kind, const char *state,
                                  const stance_request *request) {
    if (!mailbox || !state)
        return stn_fault(mailbox ? &mailbox->faults : NULL, STANCE_BAD_ARGUMENT, "%s is null",
                         mailbox ? "the state's name" : "the mailbox");
    if (strlen(state) > STN_LONGEST_MAILED_NAME)
        return stn_refuse(STANCE_BAD_NAME, "a mailbox takes state names of at most %d bytes",
                          STN_LONGEST_MAILED_NAME);
    stn_call call = {.kind = kind};
    STN_TRY(stn_call_from_request(&call, request, mailbox->payload_size, &mailbox->faults));
    return stn_mail_call(mailbox, &call, state);
}

stance_result stance_mailbox_change(stance_mailbox *mailbox, const char *state,
                                    const stance_request *request) {
    return mail_request(mailbox, STN_CALL_CHANGE, state, request);
}

stance_result stance_mailbox_queue(stance_mailbox *mailbox, const char *state,
                                   const stance_request *request) {
    return mail_request(mailbox, STN_CALL_QUEUE, state, request);
}
