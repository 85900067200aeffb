/* Writes a machine's row in its persistent form, which also gives its hash. */
#ifndef STN_MACHINE_PERSIST_WRITE_H
#define STN_MACHINE_PERSIST_WRITE_H

#include "machine/store/store.h"

/* The persistent form, matched by names. A row's hash is that of what a save would keep of it. */
void stn_store_write(const stn_store *store, stn_writer *writer);
void stn_store_write_row(const stn_store *store, uint32_t row, stn_writer *writer);

#endif
