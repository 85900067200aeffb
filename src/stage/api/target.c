/* Finding targets, and reaching their machines and variables. */
#include "chart/lookup.h"
#include "chart/symbols.h"
#include "machine/api/calls.h"
#include "stage/tick/command.h"
#include "stage/tick/groups.h"
#include "stage/tick/host.h"
#include "stage/world/handle_table.h"
#include "stage/world/names.h"

size_t stance_stage_targets(const stance_stage *stage, const stance_chart *chart,
                            stance_target *targets, size_t capacity) {
    if (!stage || (capacity > 0 && !targets)) {
        (void)stn_stage_missing(stage, "the buffer");
        return 0;
    }
    size_t count = 0;
    for (uint32_t rank = 0; rank < stage->world.order_count; rank++) {
        const stn_group *group = stn_stage_group_at(stage, rank);
        if (chart && group->chart != chart)
            continue;
        size_t at = count;
        for (uint32_t row = 0; at < capacity && row < group->store->count; row++)
            if (stn_group_target(group, row))
                targets[at++] = stn_group_target(group, row);
        count += group->store->live;
    }
    return count;
}

stance_target stance_stage_find(const stance_stage *stage, const char *name) {
    if (!stage || !name) {
        (void)stn_stage_missing(stage, "the name");
        return 0;
    }
    /* Only its index of names changes. */
    return stn_stage_find_name((stance_stage *)stage, name);
}

bool stance_target_exists(const stance_stage *stage, stance_target target) {
    return stn_stage_ask(stage, target).group != NULL;
}

stance_machine *stance_target_machine(const stance_stage *stage, stance_target target) {
    stn_target_ref ref = stn_stage_ask(stage, target);
    if (ref.group && stage->hooks.hear_commands)
        stn_hooks_reaching(&stage->hooks, target);
    return ref.group ? stn_target_machine(ref) : NULL;
}

stance_stage *stance_machine_stage(const stance_machine *machine) {
    if (!machine) {
        (void)stn_fault(NULL, STANCE_BAD_ARGUMENT, "the machine is null");
        return NULL;
    }
    return stn_machine_store(machine)->host == &stn_stage_host
               ? stn_machine_ref(machine).group->stage
               : NULL;
}

stance_target stance_machine_target(const stance_machine *machine) {
    if (!stance_machine_stage(machine))
        return 0;
    stn_target_ref ref = stn_machine_ref(machine);
    return ref.row < ref.group->store->count ? stn_group_target(ref.group, ref.row) : 0;
}

/* The three calls below check their own arguments only for a target that has no machine yet. */
static stance_result find_addressee(stance_stage *stage, stance_target target,
                                    stance_machine **machine, const stance_chart **chart) {
    if (!stage)
        return stn_stage_missing(stage, "");
    const stn_group *group = stn_stage_group_of(stage, target);
    if (!group)
        return stn_stage_stale(target);
    *machine = stance_target_machine(stage, target);
    *chart = group->chart;
    return stn_ok();
}

static stance_result submit_target_call(stance_stage *stage, stance_target target,
                                        const stance_chart *chart, const stn_call *call) {
    STN_TRY(
        stn_check_payload(chart->payload_size, &stage->faults, call->payload, call->payload_size));
    return stn_stage_submit(
        stage, &(stn_command){.kind = STN_COMMAND_CALL, .target = target, .call = call});
}

stance_result stance_target_set(stance_stage *stage, stance_target target, const char *variable,
                                double value) {
    stance_machine *machine;
    const stance_chart *chart;
    STN_TRY(find_addressee(stage, target, &machine, &chart));
    if (machine)
        return stance_machine_set(machine, variable, value);
    stn_call call = {.kind = STN_CALL_SET, .number = value};
    STN_TRY(stn_chart_resolve_variable(chart, variable, &call.variable));
    if (isnan(value) && chart->variables[call.variable - 1].integer)
        return stn_fault(&stage->faults, STANCE_BAD_ARGUMENT, "the integer \"%s\" cannot hold NaN",
                         variable);
    return submit_target_call(stage, target, chart, &call);
}

stance_result stance_target_send(stance_stage *stage, stance_target target, const char *event,
                                 const stance_message *message) {
    stance_machine *machine;
    const stance_chart *chart;
    STN_TRY(find_addressee(stage, target, &machine, &chart));
    if (machine)
        return stance_machine_send(machine, event, message);
    stn_call call = {.kind = STN_CALL_SEND};
    STN_TRY(stn_call_from_message(&call, event, message, chart->payload_size, &stage->faults));
    return submit_target_call(stage, target, chart, &call);
}

stance_result stance_target_change(stance_stage *stage, stance_target target, const char *state,
                                   const stance_request *request) {
    stance_machine *machine;
    const stance_chart *chart;
    stn_state *found;
    STN_TRY(find_addressee(stage, target, &machine, &chart));
    if (machine)
        return stance_machine_change(machine, state, request);
    STN_TRY(stn_chart_resolve(chart, state, &found));
    stn_call call = {.kind = STN_CALL_CHANGE, .state = found->id};
    STN_TRY(stn_call_from_request(&call, request, chart->payload_size, &stage->faults));
    return submit_target_call(stage, target, chart, &call);
}

stance_result stance_target_set_user(stance_stage *stage, stance_target target, void *user) {
    if (!stage)
        return stn_stage_missing(stage, "");
    stn_command command = {
        .kind = STN_COMMAND_USER, .target = target, .spawn = &(stance_spawn){.user = user}};
    return stn_stage_awaited(stage, target) ? stn_stage_submit(stage, &command)
                                            : stn_stage_execute(stage, &command);
}

stance_chart *stance_target_chart(const stance_stage *stage, stance_target target) {
    const stn_group *group = stn_stage_given(stage) ? stn_stage_group_of(stage, target) : NULL;
    return group && group->chart != stage->no_chart ? group->chart : NULL;
}

const char *stance_target_name(const stance_stage *stage, stance_target target) {
    stn_target_ref ref = stn_stage_ask(stage, target);
    const char *name = ref.group ? stn_target_column(ref, STN_COLUMN_NAME) : NULL;
    return name ? name : "";
}

static void lend_group(stn_group *group, stance_target target) {
    if (!group->lent)
        stn_hooks_lending(&group->stage->hooks, group);
    group->lent = true;
    if (group->stage->hooks.hear_commands)
        stn_hooks_reaching(&group->stage->hooks, target);
}

void *stance_target_data(stance_stage *stage, stance_target target) {
    stn_target_ref ref = stn_stage_ask(stage, target);
    if (!ref.group || !stn_target_column(ref, STN_COLUMN_DATA))
        return NULL;
    lend_group(ref.group, target);
    return stn_target_column(ref, STN_COLUMN_DATA);
}

static void *lend_column(stance_stage *stage, const stance_chart *chart, const char *name,
                         bool integer) {
    stance_variable_id variable;
    if (!stn_stage_given(stage) || !stn_chart_resolve_variable(chart, name, &variable).ok)
        return NULL;
    stn_group *group = stn_stage_find_group(stage, chart);
    if (!group || group->store->capacity == 0) {
        stn_set_error("the stage has no room yet for targets of that chart");
        return NULL;
    }
    if (chart->variables[variable - 1].shared) {
        stn_set_error("the variable \"%s\" is shared, so it has one value and no array", name);
        return NULL;
    }
    if (chart->variables[variable - 1].integer != integer) {
        stn_set_error("the variable \"%s\" is %s", name, integer ? "a float" : "an integer");
        return NULL;
    }
    lend_group(group, STANCE_EVERY_TARGET);
    stn_store_lend(group->store, variable);
    return stn_store_column(group->store, variable);
}

float *stance_stage_floats(stance_stage *stage, const stance_chart *chart, const char *variable) {
    return lend_column(stage, chart, variable, false);
}

int32_t *stance_stage_integers(stance_stage *stage, const stance_chart *chart,
                               const char *variable) {
    return lend_column(stage, chart, variable, true);
}

uint32_t stance_stage_row_count(const stance_stage *stage, const stance_chart *chart) {
    const stn_group *group = stn_stage_given(stage) ? stn_stage_find_group(stage, chart) : NULL;
    return group ? group->store->count : 0;
}

int32_t stance_target_row(const stance_stage *stage, stance_target target) {
    stn_target_ref ref = stn_stage_ask(stage, target);
    return ref.group ? (int32_t)ref.row : -1;
}

stance_target stance_stage_target_at(const stance_stage *stage, const stance_chart *chart,
                                     uint32_t row) {
    const stn_group *group = stn_stage_given(stage) ? stn_stage_find_group(stage, chart) : NULL;
    return group && row < group->store->count ? stn_group_target(group, row) : 0;
}
