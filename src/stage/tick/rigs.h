/* The rigs that spawns bring in place of their chart's, and which rigs a stage has in use. */
#ifndef STN_STAGE_TICK_RIGS_H
#define STN_STAGE_TICK_RIGS_H

#include "stage/world/stage.h"

/* Finds or adds a rig, and gives a player's `rig_binding` for it. */
stance_result stn_stage_open_rig(stance_stage *stage, const stance_rig *rig, uint32_t *rig_binding);
/* 0 for one that the stage does not know. */
uint32_t stn_stage_find_rig(const stance_stage *stage, const stance_rig *rig);
/* No target has it. */
void stn_stage_drop_rig(stance_stage *stage, uint32_t rig_binding);
/* Lets go of the rigs that the game has destroyed. */
void stn_stage_sweep_rigs(stance_stage *stage);

/* A target with this rig binding, or with 0 for none, has come to the group or left it. */
void stn_group_count_rig(stn_group *group, uint32_t rig_binding, bool came);
/* After a restore, a load or a reload. */
void stn_stage_recount_rigs(stance_stage *stage);

/* How saves and recordings refer to a rig. Reading gives 0, with the last error set, for one that
 * the stage does not know. */
void stn_write_rig_name(const stance_stage *stage, uint32_t rig_binding, stn_writer *writer);
uint32_t stn_read_rig_name(const stance_stage *stage, stn_reader *reader);

#endif
