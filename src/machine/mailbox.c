/* The only part of a machine that other threads touch. It reads nothing of the chart, which may be
 * gaining states meanwhile, so a state's name is looked up on delivery. */
#include "machine/mailbox.h"

#include "machine/api/calls.h"
#include "machine/observe.h"

#include <string.h>

enum { DEFAULT_MAILBOX_CAPACITY = 256, LONGEST_MAILED_NAME = 255 };

/* The payload follows it. */
typedef struct {
    stn_call call;
    char name[LONGEST_MAILED_NAME + 1];
} stn_mail;

struct stance_mailbox {
    stn_mutex lock;
    uint32_t row;
    uint32_t first, count, capacity;
    size_t payload_size, mail_size;
    stn_faults faults;
    stn_mail ring[];
};

static stn_mail *mail_at(stance_mailbox *mailbox, uint32_t position) {
    return (stn_mail *)(void *)((char *)mailbox->ring +
                                position % mailbox->capacity * mailbox->mail_size);
}

static uint32_t mailbox_place(const stn_store *store, uint32_t row) {
    uint32_t place = store->mailbox_count;
    while (place > 0 && store->mailboxes[place - 1]->row >= row)
        place--;
    return place;
}

stance_mailbox *stance_machine_open_mailbox(stance_machine *machine, uint32_t capacity) {
    if (!machine) {
        stn_null_machine();
        return NULL;
    }
    stn_store *store = stn_machine_store(machine);
    uint32_t row = stn_machine_row(machine);
    uint32_t place = mailbox_place(store, row);
    if (place < store->mailbox_count && store->mailboxes[place]->row == row)
        return store->mailboxes[place];
    capacity = capacity ? capacity : DEFAULT_MAILBOX_CAPACITY;
    size_t mail_size = sizeof(stn_mail) + (store->chart->payload_size + 15) / 16 * 16;
    if (!stn_reserve(&store->allocator, &store->mailboxes, &store->mailbox_capacity,
                     (size_t)store->mailbox_count + 1, sizeof(stance_mailbox *)))
        return NULL;
    /* The extra item holds the header. */
    stance_mailbox *mailbox = stn_allocate(
        &store->allocator, capacity < INT32_MAX ? (size_t)capacity + 1 : SIZE_MAX, mail_size);
    if (!mailbox)
        return NULL;
    *mailbox = (stance_mailbox){.row = row,
                                .capacity = capacity,
                                .payload_size = store->chart->payload_size,
                                .mail_size = mail_size,
                                .faults = store->faults};
    memmove(&store->mailboxes[place + 1], &store->mailboxes[place],
            (store->mailbox_count++ - place) * sizeof(stance_mailbox *));
    store->mailboxes[place] = mailbox;
    return mailbox;
}

void stn_store_drop_mailbox(stn_store *store, uint32_t row) {
    uint32_t place = mailbox_place(store, row);
    if (place == store->mailbox_count || store->mailboxes[place]->row != row)
        return;
    stn_release(&store->allocator, store->mailboxes[place]);
    memmove(&store->mailboxes[place], &store->mailboxes[place + 1],
            (--store->mailbox_count - place) * sizeof(stance_mailbox *));
}

static stance_result put_mail(stance_mailbox *mailbox, const stn_call *call, const char *name) {
    stn_mutex_lock(&mailbox->lock);
    bool full = mailbox->count == mailbox->capacity;
    if (!full) {
        stn_mail *mail = mail_at(mailbox, mailbox->first + mailbox->count++);
        mail->call = *call;
        memcpy(mail->name, name, strlen(name) + 1);
        if (call->payload_size > 0)
            memcpy(mail + 1, call->payload, call->payload_size);
    }
    stn_mutex_unlock(&mailbox->lock);
    if (full)
        return stn_refuse(STANCE_FULL, "the mailbox has no room for \"%s\"", name);
    return stn_ok();
}

stance_result stance_mailbox_post(stance_mailbox *mailbox, const char *event,
                                  const stance_message *message) {
    if (!mailbox)
        return stn_fault(NULL, STANCE_BAD_ARGUMENT, "the mailbox is null");
    stn_call call = {.kind = STN_CALL_POST};
    STN_TRY(stn_call_from_message(&call, event, message, mailbox->payload_size, &mailbox->faults));
    return put_mail(mailbox, &call, event);
}

static stance_result mail_request(stance_mailbox *mailbox, stn_call_kind kind, const char *state,
                                  const stance_request *request) {
    if (!mailbox || !state)
        return stn_fault(mailbox ? &mailbox->faults : NULL, STANCE_BAD_ARGUMENT, "%s is null",
                         mailbox ? "the state's name" : "the mailbox");
    if (strlen(state) > LONGEST_MAILED_NAME)
        return stn_refuse(STANCE_BAD_NAME, "a mailbox takes state names of at most %d bytes",
                          LONGEST_MAILED_NAME);
    stn_call call = {.kind = kind};
    STN_TRY(stn_call_from_request(&call, request, mailbox->payload_size, &mailbox->faults));
    return put_mail(mailbox, &call, state);
}

stance_result stance_mailbox_change(stance_mailbox *mailbox, const char *state,
                                    const stance_request *request) {
    return mail_request(mailbox, STN_CALL_CHANGE, state, request);
}

stance_result stance_mailbox_queue(stance_mailbox *mailbox, const char *state,
                                   const stance_request *request) {
    return mail_request(mailbox, STN_CALL_QUEUE, state, request);
}

/* False when it has to wait for room. */
static bool deliver_mail_item(stn_store *store, uint32_t row, const stn_mail *mail) {
    stance_machine *machine = stn_store_machine(store, row);
    stn_call call = mail->call;
    call.name = mail->name;
    call.payload = mail + 1;
    stn_state *state = stn_chart_root(store->chart);
    if (call.kind == STN_CALL_POST &&
        stn_waiting_events(store, row) >= store->chart->event_capacity)
        return false;
    /* The sender has long since gone on, so what is wrong with its mail is reported as a fault. */
    stance_result found =
        call.kind == STN_CALL_POST ? stn_ok() : stn_chart_resolve(store->chart, mail->name, &state);
    if (found.ok && call.payload_size > store->chart->payload_size)
        found = stn_refuse(STANCE_BAD_ARGUMENT, "the payload of \"%s\" no longer fits", mail->name);
    if (!found.ok) {
        stn_machine_report_call(machine, found.status);
        return true;
    }
    call.state = state->id;
    stance_result result = stn_machine_call(machine, &call);
    return !stn_call_was_refused(result) || result.status != STANCE_OUT_OF_MEMORY;
}

static stance_mailbox *mailbox_of(const stn_store *store, uint32_t row) {
    uint32_t place = mailbox_place(store, row);
    return place < store->mailbox_count && store->mailboxes[place]->row == row
               ? store->mailboxes[place]
               : NULL;
}

void stn_store_deliver_mail(stn_store *store) {
    for (uint32_t i = 0; i < store->mailbox_count; i++) {
        stance_mailbox *mailbox = store->mailboxes[i];
        uint32_t row = mailbox->row;
        stn_mutex_lock(&mailbox->lock);
        uint32_t waiting = mailbox->count;
        stn_mutex_unlock(&mailbox->lock);
        /* Senders only write past what was counted, so that is read without the lock. */
        for (; waiting > 0 && deliver_mail_item(store, row, mail_at(mailbox, mailbox->first));
             waiting--) {
            if (mailbox_of(store, row) != mailbox)
                break;
            stn_mutex_lock(&mailbox->lock);
            mailbox->first = (mailbox->first + 1) % mailbox->capacity;
            mailbox->count--;
            stn_mutex_unlock(&mailbox->lock);
        }
    }
}
