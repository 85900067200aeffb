/* The public calls that play things on one target, and that sample poses. */
#include "stage/api/cues.h"
#include "base/text.h"
#include "stage/cues/defaults.h"
#include "stage/cues/kinds.h"
#include "stage/cues/rig_binding.h"
#include "stage/tick/command.h"

/* Names are looked up only when the command is carried out, but they have to be fit to store. */
static bool is_storable_name(const char *name) {
    return !name || stn_utf8_valid(name, strlen(name));
}

static stance_result submit_named(stance_stage *stage, const stn_command *command) {
    const stn_cue *cue = command->cue;
    bool storable = cue ? is_storable_name(cue->name) && is_storable_name(cue->layer)
                        : is_storable_name(command->name);
    for (size_t i = 0; cue && i < STN_CUE_MORE_NAMES; i++)
        storable &= is_storable_name(cue->more_names[i]);
    if (!storable)
        return stn_refuse(STANCE_BAD_NAME, "the name of a clip, layer or value is not UTF-8");
    return stn_stage_submit(stage, command);
}

stance_result stn_submit_cue(stance_stage *stage, stance_target target, const void *given,
                             stance_cue_desc desc) {
    stn_cue cue;
    if (!stage || !given)
        return stn_stage_missing(stage, "the description");
    STN_TRY(stn_cue_describe(&stage->faults, &desc, &cue, NULL));
    const stance_chart *chart = cue.takes_default_fade ? stance_target_chart(stage, target) : NULL;
    if (chart)
        stn_cue_apply_default_fade(&cue, &stn_cues_of(chart)->defaults);
    return submit_named(stage,
                        &(stn_command){.kind = STN_COMMAND_CUE, .target = target, .cue = &cue});
}

stance_result stance_target_play(stance_stage *stage, stance_target target,
                                 const stance_play *play) {
    return stn_submit_cue(stage, target, play, (stance_cue_desc){.play = play});
}

stance_result stance_target_tween(stance_stage *stage, stance_target target,
                                  const stance_tween *tween) {
    return stn_submit_cue(stage, target, tween, (stance_cue_desc){.tween = tween});
}

stance_result stance_target_move(stance_stage *stage, stance_target target,
                                 const stance_motion *motion) {
    return stn_submit_cue(stage, target, motion, (stance_cue_desc){.motion = motion});
}

stance_result stn_submit_cancel(stance_stage *stage, stance_target target, stn_cue_kind kind,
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
    return stn_submit_cancel(stage, target, STN_CUE_PLAY, layer);
}

stance_result stance_target_cancel_tween(stance_stage *stage, stance_target target,
                                         const char *value) {
    return stn_submit_cancel(stage, target, STN_CUE_TWEEN, value);
}

stance_result stance_target_cancel_motion(stance_stage *stage, stance_target target) {
    return stn_submit_cancel(stage, target, STN_CUE_MOTION, NULL);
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
    stance_pose placed = *pose;
    stance_ground ground;
    if (pose->ground && !pose->ground->placements && fraction >= 0 && fraction <= 1) {
        if (!stn_reserve(stn_stage_allocator(stage), &stage->sampled_places,
                         &stage->sampled_places_capacity, count, sizeof *stage->sampled_places))
            return stn_out_of_memory();
        for (size_t i = 0; i < count; i++)
            stage->sampled_places[i] = stance_target_placement(stage, targets[i], fraction);
        ground = *pose->ground;
        ground.placements = stage->sampled_places;
        placed.ground = &ground;
    }
    stance_result result =
        stance_animator_sample_batch(stage->sampled, count, fraction, &placed, &stage->desc.tasks);
    if (result.status == STANCE_BAD_ARGUMENT)
        stn_report_fault(&stage->faults, result.status);
    return result;
}
