/* The storage of a target's cue instances. */
#ifndef STN_STAGE_CUES_INSTANCE_LIST_H
#define STN_STAGE_CUES_INSTANCE_LIST_H

#include "stage/cues/instance.h"

/* Sizes the pools and the columns of a new group. */
void stn_group_size_cue_storage(stn_group *group);
/* Room for this many more instances of each kind that the chart has. */
bool stn_group_reserve_instances(stn_group *group, uint32_t count);
/* With the animators and instances of a group moved or replaced, forgets what was known of them. */
void stn_group_stir(stn_group *group);
void stn_group_copy_instances(stn_copier *copier, stn_group *group);

/* Room for this instance, with its path and a visit, and for whatever its kind needs. */
bool stn_target_reserve_instance(stn_target_ref ref, const stn_cue_instance *instance);
/* Needs that room. `last` is the list's last instance, or NULL. A path's points are left to fill
 * in. */
stn_cue_instance *stn_target_append_instance(stn_target_ref ref, stn_cue_instance *last,
                                             const stn_cue_instance *instance);
/* 0 for a kind that has no path. */
uint32_t stn_instance_point_count(const stn_cue_instance *instance);
stance_vec3 *stn_instance_point(stn_target_ref ref, const stn_cue_instance *instance,
                                uint32_t point);
stn_cue_instance *stn_target_find_instance(stn_target_ref ref, uint32_t serial);
void stn_target_drop_ended_instances(stn_target_ref ref);

/* Has the processor fetch the instances and animators of some rows of a block, ahead of their use.
 */
void stn_fetch_instances(stn_group *group, uint32_t block, uint64_t rows);

#endif
