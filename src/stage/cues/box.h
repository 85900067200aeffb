/* Hitboxes and hurtboxes as a kind of cue. One that belongs to a state has an instance, which does
 * nothing but exist. One that lasts a target's whole life is only listed in the chart. */
#ifndef STN_STAGE_CUES_BOX_H
#define STN_STAGE_CUES_BOX_H

#include "stage/cues/kinds.h"

#include <stance/strike.h>

/* Its mode is a set of these. */
enum { STN_BOX_HURTS = 1, STN_BOX_IS_OFF = 2, STN_BOX_NEEDS_RIG = 4 };
/* Its numbers. Each offset is three. */
enum { STN_BOX_RADIUS, STN_BOX_OFFSET, STN_BOX_END_OFFSET = 4, STN_BOX_NUMBERS = 7 };
/* Its `more_names`. The first two are also its binding's `ids`, as a joint plus 1. */
enum { STN_BOX_JOINT, STN_BOX_END_JOINT, STN_BOX_WINDOW, STN_BOX_AGAINST };

extern const stn_cue_type stn_box_cue;

/* The boxes that a target has in force, windows aside. Each kind and name has a slot in its chart,
 * which is the cue's `what`. */
typedef struct {
    uint64_t hitboxes, hurtboxes; /* a bit for each slot */
    bool hides_shape;             /* some hurtbox, or the turning off of one, is in force */
    const stn_cue *cues[STANCE_MAX_BOXES];
    uint32_t serials[STANCE_MAX_BOXES]; /* of their instances; 0 for one of the chart's */
} stn_box_set;

void stn_target_box_set(stn_target_ref ref, stn_box_set *set);
/* Whether it has no window, or that is open. */
bool stn_box_is_in_window(stn_target_ref ref, const stn_cue *box);
/* Gives every target a box that was made for the chart, for its whole life. */
void stn_chart_keep_box_for_life(stance_chart *chart, const stance_cue *box);
/* Whether a hitbox with this list of tags can strike a target that has that tag. */
bool stn_box_is_against(const char *tags, const char *tag, bool ignore_case);

static inline bool stn_cue_is_box(const stn_cue *cue, stance_box_kind kind) {
    return cue->plan.kind == STN_CUE_BOX && !(cue->plan.mode & STN_BOX_IS_OFF) &&
           (cue->plan.mode & STN_BOX_HURTS) == (kind == STANCE_HURTBOX ? STN_BOX_HURTS : 0);
}

#endif
