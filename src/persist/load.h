/* Checks and reads saves. */
#ifndef STN_PERSIST_LOAD_H
#define STN_PERSIST_LOAD_H

#include "persist/persist.h"
#include "persist/row_format.h"

/* Checks the magic and the version. `what` is "save" or "recording". */
stance_result stn_read_preamble(stn_reader *reader, const char *magic, uint32_t version,
                                const char *what);
/* Checks a save's size and checksum, and gives its body. */
stance_result stn_open_save(const void *bytes, size_t size, stance_attachment *attachment,
                            stn_reader *body);
stance_result stn_group_read(stn_group *group, stn_reader *reader, const stn_row_source *source,
                             stn_lost_fn *on_lost, void *data);

#endif
