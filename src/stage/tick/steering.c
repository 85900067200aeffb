#include "stage/tick/steering.h"

#include "anim/playback/actions.h"
#include "anim/pose/joints.h"
#include "base/text.h"
#include "stage/cues/instance.h"
#include "stage/cues/rig_binding.h"
#include "stage/tick/command.h"
#include "stage/tick/statements.h"
#include "stage/world/frames.h"

static stance_result run_steer_command(stance_stage *stage, stn_target_ref ref,
                                       const stn_command *command) {
    (void)stage;
    bool inertial = command->number == STN_STEER_INERTIAL_FADE;
    bool fades = inertial || command->number == STN_STEER_FADE;
    if (!stn_target_player(ref))
        return fades ? stn_ok()
                     : stn_refuse(STANCE_UNKNOWN_CLIP, "the target has no rig, and so no animator");
    if (inertial && !stn_group_add_column(ref.group, STN_COLUMN_EXTRAS))
        return stn_out_of_memory();
    stance_animator *animator = stn_target_animator(ref);
    uint16_t layer;
    STN_TRY(stn_layer_by_name(animator->setup, command->name, &layer));
    stn_target_stir(ref);
    if (command->number == STN_STEER_RATE)
        return stance_animator_set_rate(animator, layer, command->values[0]);
    if (command->number == STN_STEER_SEEK)
        return stance_animator_seek(animator, layer, command->values[0]);
    stn_animator_override_fade(animator, stn_bounded_seconds(fabs(command->values[0])), inertial);
    return stn_ok();
}

const stn_command_type stn_steer_command = {
    .timing = STN_WAITS_FOR_TICK,
    .plain = {.values = 1, .most_number = STN_STEER_INERTIAL_FADE},
    .run = run_steer_command,
    .resume = run_steer_command,
};

stance_result stn_submit_steering(stance_stage *stage, stance_target target, stn_steering what,
                                  const char *layer, double value) {
    if (what == STN_STEER_RATE && !(fabs(value) <= STN_FASTEST_RATE))
        return stn_fault(&stage->faults, STANCE_BAD_ARGUMENT,
                         "a rate must be within a million of zero");
    if (what != STN_STEER_RATE && !(value >= 0 && value <= FLT_MAX))
        return stn_fault(&stage->faults, STANCE_BAD_ARGUMENT, "%s must be finite and not negative",
                         what == STN_STEER_SEEK ? "a time to seek" : "a fade");
    if (layer && !stn_utf8_valid(layer, strlen(layer)))
        return stn_refuse(STANCE_BAD_NAME, "the name of a layer is not UTF-8");
    return stn_stage_submit(stage, &(stn_command){.kind = STN_COMMAND_STEER,
                                                  .target = target,
                                                  .number = what,
                                                  .name = layer ? layer : "",
                                                  .values = {value}});
}

/* As for a cue's times, one below zero counts as zero. */
static void steer_for_statement(stn_target_ref ref, const stn_host_statement *run,
                                stn_steering what) {
    (void)stn_submit_steering(ref.group->stage, stn_target_handle(ref), what, run->statement->name,
                              run->values[0] < 0 ? 0 : run->values[0]);
}

void stn_do_seek(stn_target_ref ref, const stn_host_statement *run) {
    steer_for_statement(ref, run, STN_STEER_SEEK);
}

void stn_do_fade(stn_target_ref ref, const stn_host_statement *run) {
    steer_for_statement(ref, run, STN_STEER_FADE);
}

void stn_do_inertial_fade(stn_target_ref ref, const stn_host_statement *run) {
    steer_for_statement(ref, run, STN_STEER_INERTIAL_FADE);
}

/* A layer that the rig lacks has no phase, and a joint that it lacks is where the target is. */
double stn_answer_pose_word(stn_target_ref ref, const stn_node *node) {
    const stance_animator *animator = stn_target_player(ref) ? stn_target_animator(ref) : NULL;
    if (node->op == STN_OP_PHASE || node->op == STN_OP_FRAME) {
        int layer = node->text ? stance_animator_find_layer(animator, node->text) : 0;
        return node->op == STN_OP_PHASE ? stance_animator_phase(animator, layer)
                                        : stance_animator_frame(animator, layer);
    }
    int joint = animator ? stance_rig_find_joint(animator->setup->rig, node->text) : -1;
    stance_matrix model = {0};
    if (joint >= 0)
        stn_animator_joints(animator, 1, &joint, 1, &model);
    double point[3] = {model.m[0][3], model.m[1][3], model.m[2][3]};
    stn_point_to_world(ref, point);
    return point[node->op - STN_OP_JOINT_X];
}
