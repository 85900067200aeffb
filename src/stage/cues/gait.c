#include "stage/cues/gait.h"

#include "stage/cues/chart_cues.h"

static const char *describe_gait(const stance_cue_desc *desc, stn_cue *cue, stn_cue_texts *texts) {
    const stance_gait *gait = desc->gait;
    cue->gaits = gait->clips;
    cue->plan.flags = STN_PLAN_ENDLESS;
    texts->numbers[STN_GAIT_SPEED] = gait->speed;
    double walk = gait->clips.walk_clip_speed, run = gait->clips.run_clip_speed;
    return walk >= 0 && run >= 0 && walk <= FLT_MAX && run <= FLT_MAX
               ? NULL
               : "a gait's clip speeds must be finite and not negative";
}

static void list_gait_clips(const stn_cue *cue, const char *names[STN_MOST_CUE_CLIPS]) {
    names[0] = cue->gaits.idle;
    names[1] = cue->gaits.walk;
    names[2] = cue->gaits.run;
}

static void caption_gait(stn_caption *caption, const stn_cue *cue) {
    const char *clips[STN_MOST_CUE_CLIPS];
    list_gait_clips(cue, clips);
    stn_caption_add(caption, "gait", "");
    for (size_t i = 0; i < STN_COUNT(clips); i++)
        if (clips[i])
            stn_caption_add(caption, caption->size > strlen("gait") ? ", " : " ", clips[i]);
    if (cue->expressions[STN_GAIT_SPEED])
        stn_caption_number(caption, " by ", cue, STN_GAIT_SPEED);
}

static stance_result bind_gait(const stn_anim_setup *setup, const stn_cue *cue,
                               stn_cue_binding *binding) {
    return stn_gait_set_find(setup->rig, &cue->gaits, &binding->gaits);
}

static stance_result begin_gait(stn_target_ref ref, stn_cue_instance *instance,
                                stn_animator_access *access) {
    (void)access;
    stn_instance_take_over(ref, instance);
    return stn_ok();
}

bool stn_gait_steer(stn_target_ref ref, stn_cue_instance *gait) {
    stn_turns *turns = stn_target_turns(ref);
    turns->paced &= ~stn_turn_bit(ref.row);
    if (!stn_target_player(ref))
        return false;
    const stance_animator animator = stn_animator_of(ref);
    stn_animator_use_gaits(&animator,
                           gait ? &stn_instance_binding(ref, gait)->gaits : &animator.setup->gaits);
    if (!gait || !stn_instance_read(ref, gait, STN_GAIT_SPEED))
        return false;
    turns->paced |= stn_turn_bit(ref.row);
    turns->speeds[ref.row % STN_TURN_ROWS] = fabs(gait->numbers[STN_GAIT_SPEED]);
    return stn_instance_varies(ref, gait, 1U << STN_GAIT_SPEED);
}

double stn_gait_keeping_speed(stn_target_ref ref, double speed) {
    if (!stn_target_player(ref))
        return speed;
    const stance_animator animator = stn_animator_of(ref);
    const double starts[] = {0, animator.setup->walk_start, animator.setup->run_start};
    bool keeps = stn_gait_pick(animator.setup, animator.state, speed) == animator.state->gait;
    return keeps ? speed : starts[animator.state->gait];
}

bool stn_gait_is_same_at(stn_target_ref ref, double speed, double other_speed) {
    if (!stn_target_player(ref))
        return true;
    const stance_animator animator = stn_animator_of(ref);
    return stn_gait_pick(animator.setup, animator.state, speed) ==
           stn_gait_pick(animator.setup, animator.state, other_speed);
}

const stn_cue_type stn_gait_cue = {
    .name = "gait",
    .desc_offset = offsetof(stance_cue_desc, gait),
    .number_count = STN_GAIT_NUMBERS,
    .number_names = {"speed"},
    .rig_modes = STN_EVERY_MODE,
    .rivals = STN_RIVALS_SAME_VISIT,
    .is_background = true,
    .is_chart_only = true,
    .describe = describe_gait,
    .caption = caption_gait,
    .clips = list_gait_clips,
    .bind = bind_gait,
    .begin = begin_gait,
};

stance_result stance_chart_add_gait(stance_chart *chart, const char *state,
                                    const stance_gait *gait) {
    static const stance_gait usual;
    return stn_chart_add_cue(chart, state, (stance_cue_desc){.gait = gait ? gait : &usual});
}
