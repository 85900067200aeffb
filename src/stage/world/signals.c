#include "stage/world/signals.h"

#include "stage/world/command_data.h"

void stn_target_post(stn_target_ref ref, const stn_call *post) {
    if (!stn_target_is_running(ref))
        return;
    stance_result result = stn_machine_perform(stn_target_machine(ref), post);
    if (result.status == STANCE_FULL || result.status == STANCE_OUT_OF_MEMORY)
        (void)stn_machine_report(stn_target_machine(ref), result.status);
}

void stn_target_signal(stn_target_ref ref, const char *prefix, const char *name, uint32_t visit,
                       stance_target other) {
    stance_stage *stage = ref.group->stage;
    char event[STN_EVENT_NAME_SIZE];
    if (!stn_group_hears(ref.group, prefix, name, event))
        return;
    stn_command signal = {.kind = STN_COMMAND_SIGNAL,
                          .target = stn_target_handle(ref),
                          .other = other,
                          .number = visit,
                          .name = event};
    size_t start = stn_command_begin(&stage->world.signals, &signal);
    stn_command_write_plain(&stage->world.signals, &signal, 0);
    if (!stn_command_end(&stage->world.signals, start))
        (void)stn_machine_report(stn_target_machine(ref), STANCE_OUT_OF_MEMORY);
}
