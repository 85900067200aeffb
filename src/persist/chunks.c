#include "persist/chunks.h"

#include "stage/world/fields.h"

void stn_chunks_fail(stn_chunk_writer *chunks, stance_status status) {
    if (!chunks->failure)
        chunks->failure = status;
}

static void close_chunk(stn_chunk_writer *chunks) {
    stn_writer *out = &chunks->out;
    if (!chunks->is_open)
        return;
    chunks->is_open = false;
    stn_patch_size(out, chunks->open_at);
    if (!out->failed)
        stn_write_u64(out,
                      stn_hash_bytes(0, out->bytes + chunks->open_at, out->size - chunks->open_at));
}

bool stn_chunks_open(stn_chunk_writer *chunks, stn_chunk_kind kind) {
    bool is_list = kind == STN_CHUNK_COMMANDS || kind == STN_CHUNK_MAIL;
    bool joins = is_list && chunks->is_open && chunks->open_kind == kind;
    if (!chunks->failure && !joins) {
        close_chunk(chunks);
        chunks->is_open = true;
        chunks->open_kind = kind;
        chunks->open_at = chunks->out.size;
        stn_write_u32(&chunks->out, 0);
        stn_write_uint(&chunks->out, kind);
    }
    if (chunks->out.failed)
        stn_chunks_fail(chunks, STANCE_OUT_OF_MEMORY);
    return !chunks->failure;
}

void stn_chunks_flush(stn_chunk_writer *chunks) {
    close_chunk(chunks);
    if (chunks->out.failed)
        stn_chunks_fail(chunks, STANCE_OUT_OF_MEMORY);
    if (!chunks->failure &&
        !chunks->sink.write(chunks->out.bytes, chunks->out.size, chunks->sink.data))
        stn_chunks_fail(chunks, STANCE_IO_ERROR);
    chunks->out.size = 0;
}
