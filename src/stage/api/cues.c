/* The public calls that play things on one target, and that sample poses. */
#include "base/text.h"
#include "stage/tick/command.h"
#include "stage/world/rig_binding.h"

/* Names are looked up only when the order is carried out, but they have to be fit to store. */
static stance_result submit_named(stance_stage *stage, const stn_command *command) {
    const char *names[] = {command->cue ? command->cue->name : command->name,
                           command->cue ? command->cue->layer : ""};
    for (size_t i = 0; i < STN_COUNT(names); i++)
        if (!stn_utf8_valid(names[i], strlen(names[i])))
            return stn_refuse(STANCE_BAD_NAME, "the name of a clip, layer or value is not UTF-8");
    return stn_stage_submit(stage, command);
}

static stance_result submit_cue(stance_stage *stage, stance_target target, stance_cue_desc desc) {
    stn_cue cue;
    if (!stage || (!desc.play && !desc.tween && !desc.motion))
        return stn_stage_missing(stage, "the description");
    STN_TRY(stn_cue_describe(&stage->faults, &desc, &cue, NULL));
    return submit_named(stage,
                        &(stn_command){.kind = STN_COMMAND_CUE, .target = target, .cue = &cue});
}

stance_result stance_target_play(stance_stage *stage, stance_target target,
                                 const stance_play *play) {
    return submit_cue(stage, target, (stance_cue_desc){.play = play});
}

stance_result stance_target_tween(stance_stage *stage, stance_target target,
                                  const stance_tween *tween) {
    return submit_cue(stage, target, (stance_cue_desc){.tween = tween});
}

stance_result stance_target_move(stance_stage *stage, stance_target target,
                                 const stance_motion *motion) {
    return submit_cue(stage, target, (stance_cue_desc){.motion = motion});
}

static stance_result submit_cancel(stance_stage *stage, stance_target target, stn_cue_kind kind,
                                   const char *name) {
    if (!stage)
        return stn_stage_missing(stage, "");
    return submit_named(stage, &(stn_command){.kind = STN_COMMAND_CANCEL,
                                              .target = target,
                                              .number = kind,
                                              .name = name ? name : ""});
}

stance_result stance_target_cancel_play(stance_stage *stage, stance_target target,
                                        const char *layer) {
    return submit_cancel(stage, target, STN_CUE_PLAY, layer);
}

stance_result stance_target_cancel_tween(stance_stage *stage, stance_target target,
                                         const char *value) {
    return submit_cancel(stage, target, STN_CUE_TWEEN, value);
}

stance_result stance_target_cancel_motion(stance_stage *stage, stance_target target) {
    return submit_cancel(stage, target, STN_CUE_MOTION, NULL);
}

/* `problem` is NULL when the values are good. */
static stance_result submit_control(stance_stage *stage, stn_command command, const char *problem) {
    if (!stage)
        return stn_stage_missing(stage, "");
    if (problem)
        return stn_fault(&stage->faults, STANCE_BAD_ARGUMENT, "%s", problem);
    command.name = command.name ? command.name : "";
    return submit_named(stage, &command);
}

stance_result stance_target_set_speed(stance_stage *stage, stance_target target, double speed) {
    stn_command command = {.kind = STN_COMMAND_SPEED, .target = target, .values = {speed}};
    return submit_control(
        stage, command,
        speed >= 0 && speed <= FLT_MAX ? NULL : "a speed must be finite and not negative");
}

stance_result stance_target_set_blend(stance_stage *stage, stance_target target, const char *layer,
                                      double x, double y) {
    stn_command command = {
        .kind = STN_COMMAND_BLEND, .target = target, .name = layer, .values = {x, y}};
    return submit_control(
        stage, command,
        fabs(x) <= FLT_MAX && fabs(y) <= FLT_MAX ? NULL : "blend parameters must be finite");
}

stance_result stance_target_set_layer_weight(stance_stage *stage, stance_target target,
                                             const char *layer, double weight) {
    stn_command command = {
        .kind = STN_COMMAND_WEIGHT, .target = target, .name = layer, .values = {weight}};
    return submit_control(stage, command,
                          layer && *layer && weight >= 0 && weight <= 1
                              ? NULL
                              : "a weight is from 0 to 1, for a named layer over the base");
}

const stance_animator *stance_target_animator(const stance_stage *stage, stance_target target) {
    stn_target_ref ref = stn_stage_ask(stage, target);
    return ref.group && stn_target_player(ref) ? stn_target_animator(ref) : NULL;
}

stance_result stance_stage_sample(stance_stage *stage, const stance_target *targets, size_t count,
                                  double fraction, const stance_pose *pose) {
    if (!stage || !pose || (count > 0 && !targets))
        return stn_stage_missing(stage, pose ? "the list of targets" : "the pose");
    if (count == 0)
        return stn_ok();
    if (!stn_reserve(stn_stage_allocator(stage), &stage->sampled, &stage->sampled_capacity, count,
                     sizeof(void *)))
        return stn_out_of_memory();
    for (size_t i = 0; i < count; i++) {
        stn_target_ref ref = stn_stage_lookup(stage, targets[i]);
        if (!ref.group)
            return stn_stage_stale(targets[i]);
        if (!stn_target_player(ref))
            return stn_refuse(STANCE_MISMATCH, "target %ld has no rig to pose", (long)targets[i]);
        stage->sampled[i] = stn_target_animator(ref);
    }
    stance_result result =
        stance_animator_sample_batch(stage->sampled, count, fraction, pose, &stage->desc.tasks);
    if (result.status == STANCE_BAD_ARGUMENT)
        stn_report_fault(&stage->faults, result.status);
    return result;
}
