/* What saves and recordings have in common: they open with a magic word and a version. */
#ifndef STN_PERSIST_FORMAT_H
#define STN_PERSIST_FORMAT_H

#include "base/bytes.h"

/* A release that adds a section, or that corrects the course of a simulation, raises it.
 *
 *   1  the first
 *   2  tagged sections of the stage, and later ones of targets; recordings mark snapshots */
enum { STN_FORMAT_VERSION = 2 };

enum { STN_MAGIC_SIZE = 8 };

/* The first byte is not text, and the last shows a change of line endings. */
#define STN_SAVE_MAGIC "\x89STNSAV\n"
#define STN_MACHINE_MAGIC "\x89STNONE\n"
#define STN_RECORDING_MAGIC "\x89STNREC\n"

/* A recording is its preamble and then chunks: a size, a kind, the bytes, and their checksum. */
typedef enum {
    STN_CHUNK_SAVE,
    STN_CHUNK_COMMANDS,
    STN_CHUNK_MAIL,
    STN_CHUNK_TICK,
    STN_CHUNK_END,
    STN_CHUNK_MARK,   /* a snapshot was taken; marks count from 0 */
    STN_CHUNK_REWIND, /* the snapshot of this mark was restored */
    STN_CHUNK_KINDS
} stn_chunk_kind;

void stn_write_preamble(stn_writer *writer, const char *magic);
/* Checks the magic, and sets the reader's version. `what` is "save" or "recording". */
stance_result stn_read_preamble(stn_reader *reader, const char *magic, const char *what,
                                uint32_t *version);

/* After its preamble a save has a size, its body, and a checksum of everything from `start`. */
void stn_write_seal(stn_writer *writer, size_t start, size_t size_at);
stance_result stn_read_sealed(stn_reader *reader, stn_reader *body);
/* Gives the sink a save if it was `written` well, and releases the writer either way. */
stance_result stn_deliver_save(stn_writer *writer, stance_result written, stance_sink sink);

#endif
