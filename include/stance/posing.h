/* Steering the clips of a stage's targets, and the cues that make them look, reach and stand. */
#ifndef STANCE_POSING_H
#define STANCE_POSING_H

#include <stance/stage.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A look, a reach or planted feet. It fades in, lasts until its state exits, and fades out. It has
 * no part in `done`. Of two on one joint, the newer counts. Its point is in the world. */
struct stance_ik {
    const stance_look *look; /* exactly one of these three is set */
    const stance_reach *reach;
    const stance_feet *feet; /* only a chart's own cue can name them */
    /* With this, the point is in that target's own space, and a look with no point is at the height
     * of its head. The cue ends if that target goes, with the event `cue.lost`. */
    stance_target toward;
    bool detached;
    struct {
        const char *fade;
        const char *x, *y, *z, *toward, *weight; /* read every tick */
    } expressions;
};

STANCE_API stance_result stance_chart_add_ik(stance_chart *chart, const char *state,
                                             const stance_ik *ik);
/* Starts one by hand, as stance_target_play does a clip. */
STANCE_API stance_result stance_target_ik(stance_stage *stage, stance_target target,
                                          const stance_ik *ik);
/* `kind` is "look", "reach" or "feet", or NULL for all. */
STANCE_API stance_result stance_target_cancel_ik(stance_stage *stage, stance_target target,
                                                 const char *kind);

/* As stance_animator_set_rate and stance_animator_seek. `layer` is NULL for the base. */
STANCE_API stance_result stance_target_set_rate(stance_stage *stage, stance_target target,
                                                const char *layer, double rate);
STANCE_API stance_result stance_target_seek(stance_stage *stage, stance_target target,
                                            const char *layer, double seconds);
/* The fade for every clip or gait that begins or ends before the target's animator next moves, in
 * place of their own. Call it before a change of state. A rule does so with STANCE_DO_FADE. */
STANCE_API stance_result stance_target_set_fade(stance_stage *stage, stance_target target,
                                                double seconds, bool inertial);

/* A joint's matrix in the world, as for a weapon in a hand. At a fraction of 1 it is simulation.
 * Planted feet and outside poses have no part in it. */
STANCE_API stance_result stance_target_joint(const stance_stage *stage, stance_target target,
                                             const char *joint, double fraction,
                                             stance_matrix *world);

#ifdef __cplusplus
}
#endif

#endif
