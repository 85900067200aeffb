/* Spawns and removes targets. */
#include "stage/tick/spawn.h"
#include "base/text.h"
#include "stage/cues/rig_binding.h"
#include "stage/tick/command.h"
#include "stage/tick/groups.h"
#include "stage/tick/rigs.h"

#include <stdio.h>

static stance_result check_spawn(const stance_stage *stage, const stance_spawn *spawn) {
    if (spawn->name && (strlen(spawn->name) > STANCE_MAX_NAME ||
                        !stn_utf8_valid(spawn->name, strlen(spawn->name))))
        return stn_refuse(STANCE_BAD_NAME, "a target's name must be at most %d bytes of UTF-8",
                          STANCE_MAX_NAME);
    if (spawn->tag)
        STN_TRY(stn_check_tag(&stage->faults, "tag", spawn->tag));
    if (!stn_vec3_is_finite(spawn->position) || !isfinite(spawn->yaw))
        return stn_fault(&stage->faults, STANCE_BAD_ARGUMENT,
                         "a position and a yaw must be finite");
    return stn_check_shape(&stage->faults, &spawn->shape);
}

static stance_result spawn_target(stance_stage *stage, stance_chart *chart, stn_command *command) {
    STN_TRY(stn_stage_check_not_frozen(stage));
    if (stage->closing)
        return stn_refuse(STANCE_SHUTTING_DOWN, "the stage is being destroyed");
    STN_TRY(check_spawn(stage, command->spawn));
    STN_TRY(stn_stage_open_group(stage, chart, &command->group));
    const stance_rig *own = command->spawn->rig, *usual = stn_group_rig(command->group, 1);
    command->number = usual != NULL;
    if (!own || own == usual)
        return stn_stage_spawn_command(stage, command);
    bool is_known = stn_stage_find_rig(stage, own) != 0;
    STN_TRY(stn_stage_open_rig(stage, own, &command->number));
    stance_result result = stn_group_prepare_rig_binding(command->group, command->number);
    if (result.ok)
        return stn_stage_spawn_command(stage, command);
    if (!is_known)
        stn_stage_drop_rig(stage, command->number);
    return result;
}

stance_target stance_stage_spawn(stance_stage *stage, stance_chart *chart,
                                 const stance_spawn *spawn) {
    static const stance_spawn usual;
    stn_command command = {.kind = STN_COMMAND_SPAWN, .spawn = spawn ? spawn : &usual};
    return stn_stage_given(stage) && spawn_target(stage, chart, &command).ok ? command.target : 0;
}

stance_result stance_stage_populate(stance_stage *stage, stance_chart *chart, uint32_t times) {
    STN_TRY(stn_stage_check_idle(stage, "populate"));
    STN_TRY(stance_stage_add_chart(stage, chart));
    const stance_target_defaults *defaults = stn_chart_defaults(chart);
    uint64_t count = (uint64_t)(defaults->count || defaults->counted ? defaults->count : 1) * times;
    if (count > STANCE_MAX_TARGETS - stage->world.handles.count)
        return stn_refuse(STANCE_TOO_LARGE, "a stage has at most %d targets", STANCE_MAX_TARGETS);
    STN_TRY(stance_stage_reserve(stage, chart, (uint32_t)count, 0));
    /* A name that is cut here is still too long, so the spawn is refused. */
    char name[2 * STANCE_MAX_NAME];
    for (uint32_t i = 0; i < count; i++) {
        (void)snprintf(name, sizeof name, "%s#%lu", stance_chart_name(chart), i + 1UL);
        stance_spawn spawn = {.name = count > 1 ? name : stance_chart_name(chart)};
        STN_TRY(
            spawn_target(stage, chart, &(stn_command){.kind = STN_COMMAND_SPAWN, .spawn = &spawn}));
    }
    return stn_ok();
}

stance_result stance_stage_remove(stance_stage *stage, stance_target target) {
    if (!stage)
        return stn_stage_missing(stage, "");
    return stn_stage_submit(stage, &(stn_command){.kind = STN_COMMAND_REMOVE, .target = target});
}
