/* Gaits: which clips they are, which of them a speed selects, and how fast it then plays. */
#ifndef STN_ANIM_PLAYBACK_GAITS_H
#define STN_ANIM_PLAYBACK_GAITS_H

#include "anim/playback/amounts.h"
#include "anim/playback/setup.h"

/* Looks the clips up once, ahead of use. A missing one is refused as STANCE_UNKNOWN_CLIP, and a bad
 * speed as STANCE_BAD_ARGUMENT, which is not reported to any handler. */
stance_result stn_gait_set_find(const stance_rig *rig, const stance_gaits *gaits,
                                stn_gait_set *set);

static inline uint8_t stn_gait_pick(const stn_anim_setup *setup, const stn_anim_state *state,
                                    double speed) {
    if (!state->gaits.clips[STANCE_ACTIVITY_IDLE])
        return STANCE_ACTIVITY_IDLE;
    if (speed >= setup->run_start ||
        (state->gait == STANCE_ACTIVITY_RUN && speed > setup->run_stop))
        return STANCE_ACTIVITY_RUN;
    bool keeps_walking = state->gait != STANCE_ACTIVITY_IDLE && speed > setup->walk_stop;
    return keeps_walking || speed >= setup->walk_start ? STANCE_ACTIVITY_WALK
                                                       : STANCE_ACTIVITY_IDLE;
}

static inline uint16_t stn_gait_flags(unsigned gait) {
    static const uint16_t strides[] = {0, STN_PLAYBACK_WALKS, STN_PLAYBACK_RUNS};
    return STN_PLAYBACK_GAIT | STN_PLAYBACK_LOOPS | strides[gait];
}

static inline bool stn_playback_strides(unsigned flags) {
    return flags & (STN_PLAYBACK_WALKS | STN_PLAYBACK_RUNS);
}

/* The rate that a gait's playback with these flags would have by itself. */
static inline double stn_gait_rate(const stn_gait_set *gaits, double speed, unsigned flags) {
    double clip_speed = gaits->clip_speeds[(flags & STN_PLAYBACK_RUNS) != 0];
    if (clip_speed == 0 || !stn_playback_strides(flags))
        return 1;
    return stn_kept_between(speed / clip_speed, 1e-9, STN_FASTEST_RATE);
}

/* Whether the base layer keeps the pose that it has, for want of a gait to go back to. */
static inline bool stn_base_keeps_pose(const stn_anim_setup *setup, const stn_anim_state *state) {
    return setup->keeps_pose && !state->gaits.clips[STANCE_ACTIVITY_IDLE];
}

#endif
