/* Calls from other threads, which wait in a mailbox for the next update. A letter is the call, its
 * payload, and then the name of its event or state, which is looked up on delivery. */
#ifndef STN_MACHINE_MAIL_H
#define STN_MACHINE_MAIL_H

#include "machine/frame.h"
#include "machine/store/mailbox.h"

enum { STN_LONGEST_MAILED_NAME = 255 };

static inline size_t stn_largest_letter(size_t payload_size) {
    return sizeof(stn_call) + payload_size + STN_LONGEST_MAILED_NAME + 1;
}

stance_result stn_mail_call(stance_mailbox *mailbox, const stn_call *call, const char *name);

#endif
