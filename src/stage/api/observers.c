/* Adds and removes a stage's observers. */
#include "stage/world/reports.h"

/* A removed listener leaves a gap while callbacks run, so that a loop over them skips none. */
static bool update_listening(stance_stage *stage) {
    if (!stn_stage_is_busy(stage)) {
        uint32_t kept = 0;
        for (uint32_t i = 0; i < stage->listener_count; i++)
            if (stage->listeners[i].report)
                stage->listeners[kept++] = stage->listeners[i];
        stage->listener_count = kept;
    }
    for (uint32_t i = 0; i < stage->group_count; i++)
        if (!stn_group_listen(stage->groups[i]))
            return false;
    return true;
}

stance_result stance_stage_add_observer(stance_stage *stage, stance_report_fn *observer,
                                        void *data) {
    if (!stage || !observer)
        return stn_stage_missing(stage, "the observer");
    if (!stn_reserve(stn_stage_allocator(stage), &stage->listeners, &stage->listener_capacity,
                     (size_t)stage->listener_count + 1, sizeof *stage->listeners))
        return stn_out_of_memory();
    stage->listeners[stage->listener_count++] = (stn_listener){observer, data};
    if (update_listening(stage))
        return stn_ok();
    stage->listener_count--;
    (void)update_listening(stage);
    return stn_out_of_memory();
}

stance_result stance_stage_remove_observer(stance_stage *stage, stance_report_fn *observer,
                                           void *data) {
    if (!stage || !observer)
        return stn_stage_missing(stage, "the observer");
    for (uint32_t i = 0; i < stage->listener_count; i++) {
        if (stage->listeners[i].report != observer || stage->listeners[i].data != data)
            continue;
        stage->listeners[i] = (stn_listener){0};
        (void)update_listening(stage);
        return stn_ok();
    }
    return stn_refuse(STANCE_UNKNOWN_NAME, "the stage has no such observer");
}
