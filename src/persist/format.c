#include "persist/format.h"

#include "base/error.h"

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
