/* A chart's cues with their names looked up in one rig. */
#ifndef STN_STAGE_CUES_RIG_BINDING_H
#define STN_STAGE_CUES_RIG_BINDING_H

#include "stage/cues/cue.h"
#include "stage/world/player.h"

/* Makes the rig binding if need be, and looks up every cue that the chart has by now. */
stance_result stn_group_prepare_rig_binding(stn_group *group, uint32_t rig_binding);
/* NULL when there is no such rig. */
const stance_rig *stn_group_rig(const stn_group *group, uint32_t rig_binding);
void stn_group_drop_rig_binding(stn_group *group, uint32_t rig_binding);
void stn_group_release_rig_bindings(stn_group *group);
/* Refuses a chart that plays clips, for a target with no rig. */
stance_result stn_check_needs_no_rig(const stance_chart *chart);
stance_result stn_bind_cue(const stn_anim_setup *setup, const stn_cue *cue,
                           stn_cue_binding *binding);
stance_result stn_layer_by_name(const stn_anim_setup *setup, const char *name, uint16_t *layer);
/* Gives the row an animator at rest. The rig binding is prepared and the column is there. */
void stn_target_give_animator(stn_target_ref ref, uint32_t rig_binding);
/* Points the group's `animators` at the states again, after those have moved or changed. */
void stn_group_point_animators(stn_group *group);

#endif
