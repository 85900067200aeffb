/* What keeps a rig alive. Something that merely points to a rig, such as a chart, holds it: the rig
 * may be destroyed, and is freed when the last hold goes. Something that plays it uses it: to
 * destroy the rig then is a fault. Any thread may call these. */
#ifndef STN_ANIM_RIG_HOLDS_H
#define STN_ANIM_RIG_HOLDS_H

#include <stance/rig.h>

/* NULL is harmless in these four. A use is also a hold. */
void stn_rig_hold(const stance_rig *rig);
void stn_rig_drop_hold(const stance_rig *rig);
void stn_rig_begin_use(const stance_rig *rig);
void stn_rig_end_use(const stance_rig *rig);
/* It then takes one more stance_rig_destroy. */
stance_rig *stn_rig_add_owner(stance_rig *rig);
/* Whether its owner has called stance_rig_destroy. */
bool stn_rig_is_abandoned(const stance_rig *rig);

#endif
