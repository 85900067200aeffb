/* The storage of a target's cue instances. */
#ifndef STN_STAGE_CUES_INSTANCE_LIST_H
#define STN_STAGE_CUES_INSTANCE_LIST_H

#include "stage/cues/instance.h"

/* Room for this many instances and a path of this many points. */
bool stn_target_reserve_instances(stn_target_ref ref, uint32_t instances, uint32_t points);
/* Needs that room. `last` is the list's last instance, or NULL. A path's points are left to fill
 * in. */
stn_cue_instance *stn_target_append_instance(stn_target_ref ref, stn_cue_instance *last,
                                             const stn_cue_instance *instance);
stance_vec3 *stn_instance_point(stn_target_ref ref, const stn_cue_instance *instance,
                                uint32_t point);
stn_cue_instance *stn_target_find_instance(stn_target_ref ref, uint32_t serial);
void stn_target_drop_ended_instances(stn_target_ref ref);

#endif
