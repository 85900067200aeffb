/* One target as saves and hashes hold it. */
#ifndef STN_PERSIST_ROW_FORMAT_H
#define STN_PERSIST_ROW_FORMAT_H

#include "persist/persist.h"

typedef struct {
    const stn_world *world;
    const stn_reader *rigs; /* at each of a save's rig names */
    uint32_t rig_count;
    stn_group *before; /* in a reload, the group that was written */
} stn_row_source;

void stn_write_actions(stn_writer *writer, const stn_actions *actions);
void stn_read_actions(stn_reader *reader, stn_actions *actions);
void stn_target_write_parts(stn_target_ref ref, stn_writer *writer);
stance_result stn_target_read_parts(stn_target_ref ref, stn_reader *reader,
                                    const stn_row_source *source);

#endif
