/* Groups and what they are made of, and the handle table that finds a target in one. */
#ifndef STN_STAGE_WORLD_GROUP_H
#define STN_STAGE_WORLD_GROUP_H

#include "stage/world/fields.h"
#include "stage/world/stage.h"

/* A group that the stage does not yet hold. NULL when out of memory. */
stn_group *stn_group_create(stance_stage *stage, stance_chart *chart, uint32_t index);
void stn_group_destroy(stn_group *group);
stn_group *stn_stage_find_group(const stance_stage *stage, const stance_chart *chart);
/* Finds or adds it. A null chart is the one with no states. */
stance_result stn_stage_open_group(stance_stage *stage, stance_chart *chart, stn_group **group);
/* Gives it its place in the order of updates. */
bool stn_group_prepare_enlisting(stn_group *group);
void stn_group_enlist(stn_group *group);
/* Finds or adds a rig, and gives a player's `rig_binding` for it. */
stance_result stn_stage_open_rig(stance_stage *stage, const stance_rig *rig, uint32_t *rig_binding);

static inline const stance_target_defaults *stn_group_defaults(const stn_group *group) {
    return &stn_cues_of(group->chart)->defaults;
}

/* How saves and recordings refer to a chart or a rig. Reading gives NULL or 0, with the last error
 * set, for one that the stage does not know. */
void stn_write_chart_name(const stn_group *group, stn_writer *writer);
stn_group *stn_read_chart_name(stance_stage *stage, stn_reader *reader);
void stn_write_rig_name(const stance_stage *stage, uint32_t rig_binding, stn_writer *writer);
uint32_t stn_read_rig_name(const stance_stage *stage, stn_reader *reader);

#endif
