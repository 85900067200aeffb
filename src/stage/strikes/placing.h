/* Where a target's boxes are in the world, at a fraction of a tick. Any thread may ask. */
#ifndef STN_STAGE_STRIKES_PLACING_H
#define STN_STAGE_STRIKES_PLACING_H

#include "stage/cues/box.h"
#include "stage/space/capsule.h"
#include "stage/strikes/memo.h"
#include "stage/world/stride.h"

/* The joints of a box's two ends, or -1. The target has an animator if the box needs one. */
void stn_box_joints(const stn_rig_binding *binding, const stn_cue *box, int joints[2]);
/* NULL for a target with no animator. */
static inline stn_rig_binding *stn_target_rig_binding(stn_target_ref ref) {
    const stn_player *player = stn_target_player(ref);
    return player ? &ref.group->rig_bindings[player->rig_binding - 1] : NULL;
}

/* Samples only the joints that these boxes are on. `footing` is the target's at that fraction.
 * `memo` may be NULL. */
void stn_place_boxes(stn_target_ref ref, const stn_footing *footing, double fraction,
                     const stn_cue *const *boxes, uint32_t count, stn_segment *placed,
                     stn_memo *memo);
/* Into how many straight pieces to cut this much of the tick, with none longer than `seconds` of
 * its clips' time. */
uint32_t stn_pieces_of_tick(stn_target_ref ref, const stn_stride *stride, double share,
                            double seconds, uint32_t most);

#endif
