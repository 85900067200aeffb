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

/* The same by value, for a target that has one. It spares a crowd a read from far away. */
static inline stance_animator stn_animator_of(stn_target_ref ref) {
    stn_player *player = stn_target_column(ref, STN_COLUMN_PLAYER);
    STN_ASSERT(player && player->rig_binding);
    return (stance_animator){.setup = ref.group->rig_bindings[player->rig_binding - 1].setup,
                             .state = (stn_anim_state *)(player + 1),
                             .extras = stn_target_column(ref, STN_COLUMN_EXTRAS)};
}

/* NULL for a target with no animator. */
static inline const stn_anim_setup *stn_target_anim_setup(stn_target_ref ref) {
    return stn_target_player(ref) ? stn_target_animator(ref)->setup : NULL;
}

/* An ordinary tick reads no further into a player than the base layer's first fading clip. */
enum {
    STN_BUSY_PLAYER_BYTES =
        sizeof(stn_player) + sizeof(stn_anim_state) + offsetof(stn_layer_state, fading[1])
};

/* What does nothing but fetch has to be inlined, or gcc drops the call as having no effect. */
STN_INLINE void stn_fetch_bytes(const void *bytes, size_t size) {
    for (size_t at = 0; at < size; at += 64)
        STN_PREFETCH((const char *)bytes + at);
}

/* Fetches what says where the target is and which clips it is playing. */
STN_INLINE void stn_fetch_player(stn_target_ref ref) {
    STN_PREFETCH(stn_target_column(ref, STN_COLUMN_PLACE));
    const stn_player *player = stn_target_column(ref, STN_COLUMN_PLAYER);
    if (!player)
        return;
    stn_fetch_bytes(player, STN_BUSY_PLAYER_BYTES);
    STN_PREFETCH(stn_store_row(ref.group->store, ref.row));
}

#endif
