/* Shapes, tags, and the contacts that they and the game make. */
#include "stage/tick/command.h"
#include "stage/world/body.h"
#include "stage/world/contact.h"

stance_result stance_target_set_shape(stance_stage *stage, stance_target target,
                                      const stance_shape *shape) {
    if (!stage)
        return stn_stage_missing(stage, "");
    stance_spawn with = {.shape = shape ? *shape : (stance_shape){0}};
    STN_TRY(stn_check_shape(&stage->faults, &with.shape));
    return stn_stage_submit(
        stage, &(stn_command){.kind = STN_COMMAND_SHAPE, .target = target, .spawn = &with});
}

stance_shape stance_target_shape(const stance_stage *stage, stance_target target) {
    stn_target_ref ref = stn_stage_ask(stage, target);
    return ref.group ? stn_target_shape(ref) : (stance_shape){0};
}

stance_result stance_target_set_tag(stance_stage *stage, stance_target target, const char *tag) {
    if (!stage)
        return stn_stage_missing(stage, "");
    if (tag)
        STN_TRY(stn_check_tag(&stage->faults, "tag", tag));
    return stn_stage_submit(
        stage, &(stn_command){.kind = STN_COMMAND_TAG, .target = target, .name = tag ? tag : ""});
}

const char *stance_target_tag(const stance_stage *stage, stance_target target) {
    stn_target_ref ref = stn_stage_ask(stage, target);
    return ref.group ? stn_target_tag(ref) : "";
}

stance_result stance_stage_set_contact(stance_stage *stage, stance_target a, stance_target b,
                                       bool touching) {
    if (!stage)
        return stn_stage_missing(stage, "");
    if (!stn_stage_group_of(stage, b))
        return stn_stage_stale(b);
    if (a == b)
        return stn_fault(&stage->faults, STANCE_BAD_ARGUMENT, "a target cannot touch itself");
    return stn_stage_submit(
        stage,
        &(stn_command){.kind = STN_COMMAND_CONTACT, .target = a, .other = b, .number = touching});
}

bool stance_stage_touching(const stance_stage *stage, stance_target a, stance_target b) {
    return stn_stage_given(stage) && stn_stage_in_contact(stage, a, b);
}
