#include "stage/tick/statements.h"

#include "base/maths.h"
#include "stage/cues/instance.h"
#include "stage/tick/command.h"
#include "stage/world/place.h"

#include <float.h>
#include <math.h>

/* A script has nobody to hear of a refusal, such as that of a target that has gone. */
static void submit_for_statement(stn_target_ref ref, stn_command command) {
    command.target = stn_target_handle(ref);
    if (isnan(command.values[0] + command.values[1] + command.values[2])) {
        (void)stn_fault(&ref.group->stage->faults, STANCE_BAD_ARGUMENT,
                        "a position and a yaw must be finite");
        return;
    }
    (void)stn_stage_submit(ref.group->stage, &command);
}

/* A statement's coordinates are floats, as those of the public calls are. */
static double statement_coordinate(double number) {
    return fabs(number) > FLT_MAX ? copysign(FLT_MAX, number) : (float)number;
}

static stance_target statement_target(double number) {
    return number >= 1 && number <= INT32_MAX ? (stance_target)number : 0;
}

void stn_do_cue(stn_target_ref ref, const stn_host_statement *run) {
    stance_result result = stn_target_start_cue(ref, run->state, stn_cue_of(run->statement->cue));
    if (!result.ok)
        (void)stn_machine_report(stn_target_machine(ref), result.status);
}

static void submit_position(stn_target_ref ref, stn_command_kind kind, const double *values) {
    stn_command place = {.kind = kind};
    for (uint32_t axis = 0; axis < 3; axis++)
        place.values[axis] = statement_coordinate(values[axis]);
    submit_for_statement(ref, place);
}

void stn_do_place(stn_target_ref ref, const stn_host_statement *run) {
    submit_position(ref, STN_COMMAND_POSITION, run->values);
}

void stn_do_slide(stn_target_ref ref, const stn_host_statement *run) {
    submit_position(ref, STN_COMMAND_SLIDE, run->values);
}

static void face_yaw(stn_target_ref ref, double yaw) {
    submit_for_statement(
        ref, (stn_command){.kind = STN_COMMAND_YAW, .values = {statement_coordinate(yaw)}});
}

void stn_do_face(stn_target_ref ref, const stn_host_statement *run) {
    face_yaw(ref, run->values[0]);
}

static double float_coordinate(stn_target_ref ref, uint32_t axis) {
    const stn_transform *transform = stn_target_column(ref, STN_COLUMN_PLACE);
    return transform ? (float)transform->at[axis] + 0.0F : 0.0F;
}

void stn_do_face_toward(stn_target_ref ref, const stn_host_statement *run) {
    stn_target_ref other = stn_stage_lookup(ref.group->stage, statement_target(run->values[0]));
    if (!other.group)
        return;
    double x = float_coordinate(other, STN_AXIS_X) - float_coordinate(ref, STN_AXIS_X);
    double z = float_coordinate(other, STN_AXIS_Z) - float_coordinate(ref, STN_AXIS_Z);
    if (x != 0 || z != 0)
        face_yaw(ref, stn_atan2(x, z));
}

void stn_do_remove(stn_target_ref ref, const stn_host_statement *run) {
    stance_target target =
        run->count > 0 ? statement_target(run->values[0]) : stn_target_handle(ref);
    (void)stn_stage_submit(ref.group->stage,
                           &(stn_command){.kind = STN_COMMAND_REMOVE, .target = target});
}

void stn_do_retag(stn_target_ref ref, const stn_host_statement *run) {
    const char *tag = run->statement->name;
    stance_result result = tag ? stn_check_tag(&ref.group->stage->faults, "tag", tag) : stn_ok();
    stn_command retag = {
        .kind = STN_COMMAND_TAG, .target = stn_target_handle(ref), .name = tag ? tag : ""};
    if (result.ok)
        result = stn_stage_submit(ref.group->stage, &retag);
    if (stn_call_was_refused(result) && result.status != STANCE_SHUTTING_DOWN)
        (void)stn_machine_report(stn_target_machine(ref), result.status);
}

static void cancel_for_statement(stn_target_ref ref, stn_cue_kind kind, const char *name) {
    submit_for_statement(
        ref, (stn_command){.kind = STN_COMMAND_CANCEL, .number = kind, .name = name ? name : ""});
}

void stn_do_cancel_play(stn_target_ref ref, const stn_host_statement *run) {
    cancel_for_statement(ref, STN_CUE_PLAY, run->statement->name);
}

void stn_do_cancel_tween(stn_target_ref ref, const stn_host_statement *run) {
    cancel_for_statement(ref, STN_CUE_TWEEN, run->statement->name);
}

void stn_do_cancel_motion(stn_target_ref ref, const stn_host_statement *run) {
    cancel_for_statement(ref, STN_CUE_MOTION, run->statement->name);
}

void stn_do_cancel_turn(stn_target_ref ref, const stn_host_statement *run) {
    cancel_for_statement(ref, STN_CUE_TURN, run->statement->name);
}

void stn_do_cancel_knockback(stn_target_ref ref, const stn_host_statement *run) {
    cancel_for_statement(ref, STN_CUE_KNOCKBACK, run->statement->name);
}

void stn_do_cancel_ik(stn_target_ref ref, const stn_host_statement *run) {
    cancel_for_statement(ref, STN_CUE_IK, run->statement->name);
}

void stn_target_run_statement(stn_target_ref ref, const stn_host_statement *run) {
    static stn_stage_runner *const runners[] = {
#define STN_STATEMENT(kind, runner, ...) [kind] = NULL,
#define STN_STAGE_STATEMENT(kind, runner, ...) [kind] = (runner),
#include "chart/statement_rows.h"
    };
    STN_ASSERT(runners[run->statement->kind]);
    runners[run->statement->kind](ref, run);
}
