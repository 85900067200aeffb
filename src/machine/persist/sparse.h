/* How a snapshot leaves out what a store no longer uses, once that is the greater part: the rows of
 * a crowd that has shrunk, and the entries of a rush that has passed. */
#ifndef STN_MACHINE_PERSIST_SPARSE_H
#define STN_MACHINE_PERSIST_SPARSE_H

#include "base/copier.h"
#include "machine/store/store.h"

bool stn_store_has_sparse_rows(const stn_store *store);
/* Copies which rows are in use and the order of the free ones, and sets the copier's `rows`.
 * `live` is the snapshot's count of rows in use. */
void stn_copy_sparse_rows(stn_copier *copier, stn_store *store, uint32_t live);

bool stn_store_has_sparse_entries(const stn_store *store);
/* Copies each row's entries with their payloads, after the rows. They come back under new indices,
 * at the start of their pools. */
void stn_copy_sparse_entries(stn_copier *copier, stn_store *store);

#endif
