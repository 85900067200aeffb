/* Gathers a recording's chunks, and passes them to its sink. */
#ifndef STN_PERSIST_CHUNKS_H
#define STN_PERSIST_CHUNKS_H

#include "persist/format.h"

typedef struct {
    stance_sink sink;
    stn_writer out;
    size_t open_at; /* where the open chunk starts */
    stn_chunk_kind open_kind;
    bool is_open;
    stance_status failure; /* the first; nothing is written after it */
} stn_chunk_writer;

void stn_chunks_fail(stn_chunk_writer *chunks, stance_status status);
/* The body then goes to `out`. Commands and mail join an open chunk of their kind. False once the
 * recording has failed. */
bool stn_chunks_open(stn_chunk_writer *chunks, stn_chunk_kind kind);
void stn_chunks_flush(stn_chunk_writer *chunks);

#endif
