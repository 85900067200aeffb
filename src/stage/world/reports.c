#include "stage/world/reports.h"

void stn_stage_report(stance_stage *stage, stance_report report) {
    report.tick = stage->world.ticks;
    if (!report.text)
        report.text = "";
    if (report.kind != STANCE_REPORT_NOTICE)
        stn_hooks_report(&stage->hooks, &report);
    for (uint32_t i = 0; i < stage->listener_count; i++)
        if (stage->listeners[i].report)
            stage->listeners[i].report(stage, &report, stage->listeners[i].data);
}

void stn_target_report(stn_target_ref ref, stance_report report) {
    if (!stn_stage_is_observed(ref.group->stage))
        return;
    report.target = stn_target_handle(ref);
    report.machine = stn_target_machine(ref);
    report.user = stance_machine_user(report.machine);
    stn_stage_report(ref.group->stage, report);
}

static void pass_notice_on(const stance_machine *machine, const stance_notice *notice, void *data) {
    (void)data;
    stn_target_report(stn_machine_ref(machine), (stance_report){.kind = STANCE_REPORT_NOTICE,
                                                                .notice = notice,
                                                                .text = notice->text,
                                                                .state = notice->state});
}

bool stn_group_listen(stn_group *group) {
    bool wanted = false;
    for (uint32_t i = 0; i < group->stage->listener_count; i++)
        wanted |= group->stage->listeners[i].report != NULL;
    stn_observer observer = {.row = STN_EVERY_ROW, .notice = pass_notice_on, .data = group->stage};
    if (wanted && !group->heard && !stn_store_add_observer(group->store, &observer))
        return false;
    if (!wanted && group->heard)
        stn_store_remove_observer(group->store, &observer);
    group->heard = wanted;
    return true;
}
