/* A target's animator. */
#ifndef STN_STAGE_WORLD_PLAYER_H
#define STN_STAGE_WORLD_PLAYER_H

#include "stage/world/group.h"

/* NULL for a target with no animator. */
static inline stn_player *stn_target_player(stn_target_ref ref) {
    stn_player *player = stn_target_column(ref, STN_COLUMN_PLAYER);
    return player && player->rig_binding ? player : NULL;
}

static inline stance_animator *stn_target_animator(stn_target_ref ref) {
    return &ref.group->parts.animators[ref.row];
}

/* NULL for a target with no animator. */
static inline const stn_anim_setup *stn_target_anim_setup(stn_target_ref ref) {
    return stn_target_player(ref) ? stn_target_animator(ref)->setup : NULL;
}

/* Fetches what says which clips the target is playing, and where it is. */
static inline void stn_fetch_player(stn_target_ref ref) {
    const stn_player *player = stn_target_column(ref, STN_COLUMN_PLAYER);
    if (!player)
        return;
    STN_PREFETCH(player);
    STN_PREFETCH(&((const stn_anim_state *)(player + 1))->layers[0].fading_count);
    STN_PREFETCH(stn_target_animator(ref));
    STN_PREFETCH(stn_target_column(ref, STN_COLUMN_PLACE));
}

#endif
