/* Calls from other threads, which wait for the next update. */
#ifndef STN_MACHINE_MAILBOX_H
#define STN_MACHINE_MAILBOX_H

#include "machine/frame.h"

void stn_store_drop_mailbox(stn_store *store, uint32_t row);

#endif
