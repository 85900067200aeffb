/* A copy of a rig is light: it holds the original, and borrows its joints and keys. */
#ifndef STN_ANIM_RIG_RIG_COPY_H
#define STN_ANIM_RIG_RIG_COPY_H

#include "anim/rig/rig.h"

/* Whether two rigs come from one, and have had the same things added to them. */
bool stn_rig_copies_agree(const stance_rig *a, const stance_rig *b);

#endif
