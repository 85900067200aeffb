/* The only part of a machine that other threads touch. It reads nothing of the chart, which may be
 * gaining states meanwhile. Letters are bytes, of any size up to a mailbox's `largest`. */
#ifndef STN_MACHINE_STORE_MAILBOX_H
#define STN_MACHINE_STORE_MAILBOX_H

#include "machine/store/store.h"

struct stance_mailbox {
    stn_mutex lock; /* for the next six */
    uint32_t count;
    uint8_t *bytes; /* `first_room`, or a block from malloc once that has been outgrown */
    size_t first, end, room;
    uint32_t capacity;
    size_t payload_size;
    stn_faults faults;
    uint8_t first_room[];
};

typedef struct {
    const void *bytes;
    size_t size;
} stn_letter_part;

/* The row's mailbox, made if it has none. A `capacity` of 0 is the default. NULL without memory. */
stance_mailbox *stn_store_open_mailbox(stn_store *store, uint32_t row, uint32_t capacity,
                                       size_t largest);
stance_mailbox *stn_store_mailbox(const stn_store *store, uint32_t row);
/* The first row from `row` on that has a mailbox, or STN_EVERY_ROW. */
uint32_t stn_store_next_mailbox(const stn_store *store, uint32_t row);
void stn_store_drop_mailbox(stn_store *store, uint32_t row);
void stn_store_release_mailboxes(stn_store *store);

/* From any thread. The parts make one letter. STANCE_FULL has no message. */
stance_status stn_mailbox_put(stance_mailbox *mailbox, const stn_letter_part *parts, size_t count);
/* On the machine's own thread. The last two need a letter to be there. */
uint32_t stn_mailbox_count(stance_mailbox *mailbox);
void stn_mailbox_copy_first(stance_mailbox *mailbox, void *letter);
void stn_mailbox_drop_first(stance_mailbox *mailbox);

#endif
