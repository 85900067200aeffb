/* The statement that spawns a target. */
#include "stage/tick/statements.h"

#include "chart/symbols.h"
#include "stage/cues/rig_binding.h"
#include "stage/tick/command.h"
#include "stage/tick/groups.h"
#include "stage/tick/spawn.h"

#include <float.h>
#include <math.h>
#include <string.h>

static stance_result find_summoned_group(stance_stage *stage, const stn_statement *statement,
                                         stn_group **group) {
    if (statement->chart)
        return stn_stage_open_group(stage, statement->chart, group);
    for (uint32_t i = 0; i < stage->group_count; i++) {
        *group = stage->groups[i];
        if (strcmp((*group)->chart->name, statement->name) == 0)
            return stn_ok();
    }
    return stn_refuse(STANCE_UNKNOWN_NAME,
                      "cannot spawn \"%s\": the stage has not been given a chart of that name",
                      statement->name);
}

/* The spawner if it is of that chart, or else the one that it knows, or else the first there is. */
static stance_target target_to_link(stn_target_ref spawner, const stance_chart *linked) {
    const stance_chart *chart = spawner.group->chart;
    if (chart == linked)
        return stn_target_handle(spawner);
    for (stance_variable_id id = 1; id <= chart->variable_count; id++) {
        stance_target known = stn_store_column(spawner.group->store, id)[spawner.row].integer;
        if (chart->variables[id - 1].link == linked && known)
            return known;
    }
    const stn_group *group = stn_stage_find_group(spawner.group->stage, linked);
    for (uint32_t row = 0; group && row < group->store->count; row++)
        if (stn_group_target(group, row))
            return stn_group_target(group, row);
    return 0;
}

static stance_result set_summoned(const stn_command *spawn, stance_variable_id variable,
                                  double value) {
    stn_call set = {.kind = STN_CALL_SET, .variable = variable, .number = value};
    return stn_stage_submit(
        spawn->group->stage,
        &(stn_command){.kind = STN_COMMAND_CALL, .target = spawn->target, .call = &set});
}

static float summoned_coordinate(double number) {
    return isnan(number) ? 0 : (float)fmax(-FLT_MAX, fmin(number, FLT_MAX));
}

static stance_spawn describe_summoned(const stn_group *group, const stn_host_statement *run) {
    if (run->count == 0)
        return (stance_spawn){0};
    return (stance_spawn){.position = {summoned_coordinate(run->values[0]),
                                       summoned_coordinate(run->values[1]),
                                       summoned_coordinate(run->values[2])},
                          .yaw = run->count > 3 ? summoned_coordinate(run->values[3])
                                                : stn_group_defaults(group)->yaw,
                          .placed = true};
}

static stance_result summon_target(stn_target_ref ref, stn_group *group,
                                   const stn_host_statement *run) {
    const stance_chart *chart = group->chart;
    const char *const *names = run->statement->variables;
    stance_variable_id variables[STN_MAX_ARGUMENTS];
    uint32_t count = 0;
    for (; names[count]; count++)
        STN_TRY(stn_chart_resolve_variable(chart, names[count], &variables[count]));
    if (group->store->live + group->summoned >= STANCE_MAX_SPAWNED)
        return stn_refuse(
            STANCE_FULL,
            "cannot spawn another \"%s\": the stage has the limit of %d of them; it may be "
            "spawning without end, or never removing any",
            chart->name, STANCE_MAX_SPAWNED);
    stance_spawn spawn = describe_summoned(group, run);
    stn_command command = {.kind = STN_COMMAND_SPAWN,
                           .number = stn_group_rig(group, 1) != NULL,
                           .spawn = &spawn,
                           .group = group};
    STN_TRY(stn_stage_spawn_command(group->stage, &command));
    group->summoned++;
    for (stance_variable_id id = 1; id <= chart->variable_count; id++)
        if (chart->variables[id - 1].link)
            STN_TRY(set_summoned(&command, id, target_to_link(ref, chart->variables[id - 1].link)));
    for (uint32_t i = 0; i < count; i++)
        STN_TRY(set_summoned(&command, variables[i], run->arguments[i]));
    return stn_ok();
}

void stn_do_spawn(stn_target_ref ref, const stn_host_statement *run) {
    stance_stage *stage = ref.group->stage;
    stn_group *group = NULL;
    if (stage->closing)
        return;
    stance_result result = find_summoned_group(stage, run->statement, &group);
    if (result.ok)
        result = summon_target(ref, group, run);
    /* A whole crowd may be refused on one tick, and the first says it all. */
    if (result.ok || ref.group->summons_failed == stage->world.ticks + 1)
        return;
    ref.group->summons_failed = stage->world.ticks + 1;
    (void)stn_machine_report(stn_target_machine(ref), result.status);
}
