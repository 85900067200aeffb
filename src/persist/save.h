/* Writes saves. */
#ifndef STN_PERSIST_SAVE_H
#define STN_PERSIST_SAVE_H

#include "stage/world/stage.h"

stance_result stn_stage_write_save(const stance_stage *stage, const stance_attachment *attachment,
                                   stn_writer *writer);
void stn_group_write(stn_group *group, stn_writer *writer);

#endif
