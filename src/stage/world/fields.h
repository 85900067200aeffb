/* Small values as saves and recordings hold them. Reading one that is not valid fails the reader.
 */
#ifndef STN_STAGE_WORLD_FIELDS_H
#define STN_STAGE_WORLD_FIELDS_H

#include "base/bytes.h"

#include <stance/stage.h>

void stn_write_vec3(stn_writer *writer, stance_vec3 value);
stance_vec3 stn_read_vec3(stn_reader *reader);
void stn_write_shape(stn_writer *writer, const stance_shape *shape);
stance_shape stn_read_shape(stn_reader *reader);
int32_t stn_read_int32(stn_reader *reader);
/* A double that a float could hold. */
double stn_read_modest(stn_reader *reader);
const char *stn_read_short_text(stn_reader *reader, size_t most);
/* Fills in four bytes written at `at` with the size of what has followed them. */
void stn_patch_size(stn_writer *writer, size_t at);
/* What such a size covers. */
stn_reader stn_read_sized(stn_reader *reader);

static inline bool stn_reader_has_more(const stn_reader *reader) {
    return !reader->failed && reader->at < reader->size;
}

#endif
