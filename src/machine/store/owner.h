/* A lone machine that owns its chart, and grows with it. */
#ifndef STN_MACHINE_STORE_OWNER_H
#define STN_MACHINE_STORE_OWNER_H

#include "machine/store/store.h"

/* Makes the store's chart private to it. */
void stn_store_own_chart(stn_store *store);

#endif
