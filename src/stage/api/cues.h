/* What the public calls that start or cancel a cue by hand come down to. */
#ifndef STN_STAGE_API_CUES_H
#define STN_STAGE_API_CUES_H

#include "stage/cues/cue.h"

/* `given` is the one description that `desc` points to, which the caller may have left null. */
stance_result stn_submit_cue(stance_stage *stage, stance_target target, const void *given,
                             stance_cue_desc desc);
/* `name` is for the kind's `find_cancelled`, and may be NULL. */
stance_result stn_submit_cancel(stance_stage *stage, stance_target target, stn_cue_kind kind,
                                const char *name);

#endif
