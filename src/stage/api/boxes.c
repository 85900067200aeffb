/* Lists a chart's hitboxes and hurtboxes, and where a target's are. */
#include "stage/cues/defaults.h"
#include "stage/strikes/placing.h"

static stance_box_kind kind_of_box(const stn_cue *box) {
    return stn_cue_is_box(box, STANCE_HITBOX) ? STANCE_HITBOX : STANCE_HURTBOX;
}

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
    fraction = fraction < 1 ? fmax(fraction, 0) : 1;
    stn_footing footing = stn_stride_at(&stride, fraction);
    if (wanted > 0)
        stn_place_boxes(ref, &footing, fraction, live, wanted, placed, NULL);
    for (uint32_t i = 0; i < wanted; i++)
        boxes[i] = (stance_live_box){.kind = kind_of_box(live[i]),
                                     .name = live[i]->name,
                                     .from = stn_vector_to_floats(placed[i].from),
                                     .to = stn_vector_to_floats(placed[i].to),
                                     .radius = (float)live[i]->plan.numbers[STN_BOX_RADIUS]};
    return count;
}

static stance_vec3 box_offset(const stn_cue *box, unsigned first) {
    const double *numbers = &box->plan.numbers[first];
    return stn_vector_to_floats((stn_vector){numbers[0], numbers[1], numbers[2]});
}

size_t stance_chart_boxes(const stance_chart *chart, stance_box *boxes, size_t capacity) {
    if (!chart || (capacity > 0 && !boxes)) {
        (void)stn_null_argument(chart, "the buffer");
        return 0;
    }
    const stn_chart_boxes *all = &stn_cues_of(chart)->boxes;
    size_t count = 0;
    for (uint64_t slots = all->hitboxes | all->hurtboxes; slots; slots &= slots - 1, count++) {
        const stn_cue *box = all->lifelong[stn_lowest_bit(slots)];
        if (count < capacity)
            boxes[count] = (stance_box){.kind = kind_of_box(box),
                                        .name = box->name,
                                        .radius = (float)box->plan.numbers[STN_BOX_RADIUS],
                                        .joint = box->more_names[STN_BOX_JOINT],
                                        .offset = box_offset(box, STN_BOX_OFFSET),
                                        .end_joint = box->more_names[STN_BOX_END_JOINT],
                                        .end_offset = box_offset(box, STN_BOX_END_OFFSET),
                                        .capsule = true,
                                        .during = box->more_names[STN_BOX_WINDOW],
                                        .against = box->more_names[STN_BOX_AGAINST]};
    }
    return count;
}
