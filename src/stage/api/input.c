/* Presses and releases input actions. */
#include "stage/world/input.h"
#include "stage/tick/command.h"
#include "stage/tick/input_queue.h"

static stance_result submit_input(stance_stage *stage, stance_target target, const char *action,
                                  stn_input_kind kind) {
    if (!stage)
        return stn_stage_missing(stage, "");
    STN_TRY(stn_check_tag(&stage->faults, "input action", action));
    return stn_stage_submit(
        stage, &(stn_command){
                   .kind = STN_COMMAND_INPUT, .target = target, .number = kind, .name = action});
}

stance_result stance_target_press(stance_stage *stage, stance_target target, const char *action) {
    return submit_input(stage, target, action, STN_INPUT_PRESS);
}

stance_result stance_target_release(stance_stage *stage, stance_target target, const char *action) {
    return submit_input(stage, target, action, STN_INPUT_RELEASE);
}

stance_result stance_target_set_held(stance_stage *stage, stance_target target, const char *action,
                                     bool held) {
    if (stage && action && stn_stage_will_hold_as(stage, target, action, held))
        return stn_ok();
    return submit_input(stage, target, action, held ? STN_INPUT_HOLD : STN_INPUT_RELEASE);
}

bool stance_target_is_held(const stance_stage *stage, stance_target target, const char *action) {
    if (!stage || !action) {
        (void)stn_stage_missing(stage, "the input action");
        return false;
    }
    if (target == STANCE_EVERY_TARGET)
        return stn_stage_holds(stage, action);
    stn_target_ref ref = stn_stage_lookup(stage, target);
    return ref.group && stn_target_holds(ref, action);
}
