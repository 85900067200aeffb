#include "persist/format.h"

#include "base/error.h"
#include "stage/world/fields.h"

#include <string.h>

void stn_write_preamble(stn_writer *writer, const char *magic) {
    stn_write_bytes(writer, magic, STN_MAGIC_SIZE);
    stn_write_u32(writer, STN_FORMAT_VERSION);
}

stance_result stn_read_preamble(stn_reader *reader, const char *magic, const char *what,
                                uint32_t *version) {
    if (reader->size == 0)
        return stn_refuse(STANCE_BAD_FILE, "this is not a Stance %s: it is empty", what);
    size_t start = reader->size < STN_MAGIC_SIZE ? reader->size : STN_MAGIC_SIZE;
    if (memcmp(reader->bytes, magic, start) != 0)
        return stn_refuse(STANCE_BAD_FILE, "this is not a Stance %s", what);
    stn_read_bytes(reader, STN_MAGIC_SIZE);
    *version = stn_read_u32(reader);
    if (reader->failed)
        return stn_refuse(STANCE_BAD_FILE, "the %s is cut short", what);
    if (*version == 0)
        return stn_refuse(STANCE_BAD_FILE, "the %s is damaged: it has no version", what);
    if (*version > STN_FORMAT_VERSION)
        return stn_refuse(STANCE_UNSUPPORTED,
                          "the %s is in format version %lu, which is newer than this library's %d",
                          what, (unsigned long)*version, STN_FORMAT_VERSION);
    return stn_ok();
}

void stn_write_seal(stn_writer *writer, size_t start, size_t size_at) {
    stn_patch_size(writer, size_at);
    if (!writer->failed)
        stn_write_u64(writer, stn_hash_bytes(0, writer->bytes + start, writer->size - start));
}

stance_result stn_read_sealed(stn_reader *reader, stn_reader *body) {
    *body = stn_read_sized(reader);
    size_t covered = reader->at;
    uint64_t checksum = stn_read_u64(reader);
    if (reader->failed)
        return stn_refuse(STANCE_BAD_FILE, "the save is cut short, or its size is damaged");
    if (checksum != stn_hash_bytes(0, reader->bytes, covered) || reader->at != reader->size)
        return stn_refuse(STANCE_BAD_FILE, "the save is damaged: %s",
                          reader->at == reader->size ? "its checksum does not match"
                                                     : "it is longer than it says");
    return stn_ok();
}

stance_result stn_deliver_save(stn_writer *writer, stance_result written, stance_sink sink) {
    if (written.ok && !sink.write(writer->bytes, writer->size, sink.data))
        written = stn_refuse(STANCE_IO_ERROR, "the save could not be written");
    stn_writer_release(writer);
    return written;
}
