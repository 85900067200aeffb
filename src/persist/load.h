/* Checks and reads saves. */
#ifndef STN_PERSIST_LOAD_H
#define STN_PERSIST_LOAD_H

#include "stage/sections/target_sections.h"
#include "stage/world/stage.h"

/* Checks a save's size and checksum, and gives its body. */
stance_result stn_open_save(const void *bytes, size_t size, stance_attachment *attachment,
                            stn_reader *body, uint32_t *version);
stance_result stn_group_read(stn_group *group, stn_reader *reader, const stn_row_source *source,
                             stn_lost_fn *on_lost, void *data);

#endif
