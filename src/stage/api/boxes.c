/* Where a target's hitboxes and hurtboxes are, for drawing. */
#include "stage/strikes/placing.h"

size_t stance_target_boxes(const stance_stage *stage, stance_target target, double fraction,
                           stance_live_box *boxes, size_t capacity) {
    if (!stage || (capacity > 0 && !boxes)) {
        (void)stn_stage_missing(stage, "the buffer");
        return 0;
    }
    stn_target_ref ref = stn_stage_lookup(stage, target);
    if (!ref.group)
        return 0;
    stn_box_set set;
    stn_target_box_set(ref, &set);
    const stn_cue *live[STANCE_MAX_BOXES];
    uint32_t count = 0;
    for (uint64_t slots = set.hitboxes | set.hurtboxes; slots; slots &= slots - 1)
        if (stn_box_is_in_window(ref, set.cues[stn_lowest_bit(slots)]))
            live[count++] = set.cues[stn_lowest_bit(slots)];
    uint32_t wanted = count < capacity ? count : (uint32_t)capacity;
    stn_segment placed[STANCE_MAX_BOXES];
    stn_stride stride = stn_target_stride(ref, stage->world.ticks);
    if (wanted > 0)
        stn_place_boxes(ref, &stride, fraction < 1 ? fmax(fraction, 0) : 1, live, wanted, placed);
    for (uint32_t i = 0; i < wanted; i++)
        boxes[i] = (stance_live_box){
            .kind = stn_cue_is_box(live[i], STANCE_HITBOX) ? STANCE_HITBOX : STANCE_HURTBOX,
            .name = live[i]->name,
            .from = stn_vector_to_floats(placed[i].from),
            .to = stn_vector_to_floats(placed[i].to),
            .radius = (float)live[i]->plan.numbers[STN_BOX_RADIUS]};
    return count;
}
