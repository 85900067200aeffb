/* Adds and removes a stage's observers. */
#include "stage/tick/groups.h"
#include "stage/world/reports.h"

#include <stance/prove.h>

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

typedef struct {
    uint64_t *counts;
    uint32_t rule_count;
    stance_allocator allocator;
} rule_counter;

static void count_rule(const rule_counter *counter, stance_rule_id rule) {
    if (rule > 0 && rule <= counter->rule_count)
        counter->counts[rule - 1]++;
}

/* A buffered rule that is blocked fires later, from the queue. */
static void count_queued_rule(const stance_machine *machine, const stance_notice *notice,
                              void *counter) {
    (void)machine;
    const stance_transition *change =
        notice->kind == STANCE_NOTICE_ENTER ? notice->transition : NULL;
    if (change && change->cause == STANCE_CAUSE_QUEUE && change->target_id == notice->state)
        count_rule(counter, change->rule);
}

static void count_fired_rule(const stance_machine *machine, const stn_rule *rule,
                             stance_state_id source, stn_verdict verdict, void *counter) {
    (void)machine, (void)source;
    if (verdict == STN_VERDICT_FIRED)
        count_rule(counter, rule->id);
}

static void release_rule_counter(void *counter) {
    stance_allocator allocator = ((rule_counter *)counter)->allocator;
    stn_release(&allocator, counter);
}

stance_result stance_stage_count_rules(stance_stage *stage, stance_chart *chart, uint64_t *counts) {
    if (!stage || !counts)
        return stn_stage_missing(stage, "the list of counts");
    STN_TRY(stance_stage_add_chart(stage, chart));
    rule_counter *counter = stn_allocate(stn_stage_allocator(stage), 1, sizeof *counter);
    if (!counter || !stance_stage_add_cleanup(stage, release_rule_counter, counter).ok) {
        stn_release(stn_stage_allocator(stage), counter);
        return stn_out_of_memory();
    }
    *counter = (rule_counter){.rule_count = chart->rule_count, .allocator = stage->desc.allocator};
    counter->counts = counts;
    stn_observer observer = {.row = STN_EVERY_ROW,
                             .notice = count_queued_rule,
                             .verdict = count_fired_rule,
                             .data = counter};
    return stn_store_add_observer(stn_stage_find_group(stage, chart)->store, &observer)
               ? stn_ok()
               : stn_out_of_memory();
}
