/* Ways to move a target beside its motion: turns, knockbacks and slides. The first two are cues, as
 * in <stance/cue.h>. */
#ifndef STANCE_MOVING_H
#define STANCE_MOVING_H

#include <stance/stage.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Turns the target the short way to the heading `to`, unless `toward` is given instead. It ends the
 * target's older turns. While it runs, a motion goes on moving but does not face its way. */
struct stance_turn {
    double to;            /* radians about +Y; 0 faces +Z */
    stance_target toward; /* the turn ends if that target goes, with the event `cue.lost` */
    double speed;         /* radians a second; by default it turns at once */
    bool forever;         /* keeps facing it, and reads the expression `to` on every tick */
    bool chained, detached;
    struct {
        const char *to;
        const char *toward, *speed; /* read every tick */
    } expressions;
};

/* Shoves the target by `by`, unless `from` is given instead. It starts fast and slows to nothing.
 * It adds to the target's motion and to its other knockbacks, and changes neither its heading nor
 * its gait. */
struct stance_knockback {
    stance_vec3 by; /* metres */
    /* `distance` metres straight away from this target, on the level. If that has gone, or stands
     * on the same spot, it goes backwards. */
    stance_target from;
    double distance;
    double seconds; /* 0.25 */
    bool chained, detached;
    struct {
        const char *x, *y, *z, *from, *distance, *seconds;
    } expressions;
};

/* Each has `state` start the cue on enter. */
STANCE_API stance_result stance_chart_add_turn(stance_chart *chart, const char *state,
                                               const stance_turn *turn);
STANCE_API stance_result stance_chart_add_knockback(stance_chart *chart, const char *state,
                                                    const stance_knockback *knockback);

/* These start and end them by hand, as stance_target_move and stance_target_cancel_motion do. */
STANCE_API stance_result stance_target_turn(stance_stage *stage, stance_target target,
                                            const stance_turn *turn);
STANCE_API stance_result stance_target_knockback(stance_stage *stage, stance_target target,
                                                 const stance_knockback *knockback);
STANCE_API stance_result stance_target_cancel_turn(stance_stage *stage, stance_target target);
STANCE_API stance_result stance_target_cancel_knockback(stance_stage *stage, stance_target target);

/* stance_target_set_position, but drawn as a move that takes this tick, or from outside the next.
 */
STANCE_API stance_result stance_target_slide(stance_stage *stage, stance_target target,
                                             stance_vec3 position);

/* Where the target's running motion is going: its point, its target, or its path's next point. For
 * one that goes `away`, it is what that flees. False with no such motion, or with root motion. */
STANCE_API bool stance_target_goal(const stance_stage *stage, stance_target target,
                                   stance_vec3 *goal);

#ifdef __cplusplus
}
#endif

#endif
