/* The rigs that spawns bring in place of their chart's. */
#ifndef STN_STAGE_WORLD_RIGS_H
#define STN_STAGE_WORLD_RIGS_H

#include "stage/world/stage.h"

/* Finds or adds a rig, and gives a player's `rig_binding` for it. */
stance_result stn_stage_open_rig(stance_stage *stage, const stance_rig *rig, uint32_t *rig_binding);

/* How saves and recordings refer to a rig. Reading gives 0, with the last error set, for one that
 * the stage does not know. */
void stn_write_rig_name(const stance_stage *stage, uint32_t rig_binding, stn_writer *writer);
uint32_t stn_read_rig_name(const stance_stage *stage, stn_reader *reader);

#endif
