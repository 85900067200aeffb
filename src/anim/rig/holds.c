#include "anim/rig/holds.h"

#include "anim/rig/rig.h"
#include "base/atomic.h"

/* The counts are no part of what a rig means, so a constant rig has them too. */
static stance_rig *countable_rig(const stance_rig *rig) {
    return (stance_rig *)rig;
}

static void free_rig(stance_rig *rig) {
    stance_allocator allocator = rig->allocator;
    for (int clip = 1; clip <= rig->clip_count; clip++) {
        stn_release(&allocator, rig->clips[clip].block);
        stn_release(&allocator, rig->clips[clip].markers);
    }
    stn_release(&allocator, rig->clips);
    stn_release(&allocator, (void *)rig->marker_names);
    stn_names_release(&rig->names, &allocator);
    stn_arena_release(&rig->arena, &allocator);
    stn_rig_drop_hold(rig->original);
    stn_release(&allocator, rig);
}

void stn_rig_hold(const stance_rig *rig) {
    if (rig)
        stn_atomic_add(&countable_rig(rig)->holds, 1);
}

void stn_rig_drop_hold(const stance_rig *rig) {
    if (rig && stn_atomic_add(&countable_rig(rig)->holds, -1) == 0)
        free_rig(countable_rig(rig));
}

void stn_rig_begin_use(const stance_rig *rig) {
    stn_rig_hold(rig);
    if (rig)
        stn_atomic_add(&countable_rig(rig)->uses, 1);
}

void stn_rig_end_use(const stance_rig *rig) {
    if (rig)
        stn_atomic_add(&countable_rig(rig)->uses, -1);
    stn_rig_drop_hold(rig);
}

bool stn_rig_is_abandoned(const stance_rig *rig) {
    return stn_atomic_load(&countable_rig(rig)->abandoned) != 0;
}

stance_rig *stn_rig_add_owner(stance_rig *rig) {
    stn_atomic_add(&rig->other_owners, 1);
    return rig;
}

void stance_rig_destroy(stance_rig *rig) {
    if (!rig || stn_atomic_add(&rig->other_owners, -1) > 0)
        return;
    if (stn_atomic_load(&rig->uses) > 0)
        (void)stn_fault(&rig->faults, STANCE_BAD_ARGUMENT,
                        "the rig is still used by an animator or a target; destroy those first");
    else if (!stn_atomic_exchange(&rig->abandoned, 1))
        stn_rig_drop_hold(rig);
}
