/* A light copy of a rig, which borrows the original's joints and keys. */
#ifndef STN_ANIM_RIG_RIG_COPY_H
#define STN_ANIM_RIG_RIG_COPY_H

#include "anim/rig/rig.h"

/* Markers and clips can be added to the copy alone. It holds the original. */
stance_rig *stn_rig_copy(stance_rig *original);
/* Whether two rigs come from one, and have had the same things added to them. */
bool stn_rig_copies_agree(const stance_rig *a, const stance_rig *b);

#endif
