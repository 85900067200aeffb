/* What a trace hears from a stage, and which of its targets it follows. */
#include "trace/stage.h"

#include "stage/world/stage.h"
#include "trace/charts.h"
#include "trace/targets.h"

#include <stance/strike.h>

static uint32_t place_among_chosen(const stance_trace *trace, stance_target target) {
    uint32_t place = 0;
    while (place < trace->chosen_count && trace->chosen[place] != target)
        place++;
    return place;
}

static void trace_target(stance_trace *trace, stance_target target) {
    stn_target_ref ref = stn_stage_lookup(trace->stage, target);
    if (ref.group)
        stn_traced_group_add_traced_target(stn_trace_traced_group(trace, ref.group->store),
                                           ref.row);
}

static void trace_all_wanted(stance_trace *trace) {
    for (uint32_t i = 0; i < trace->chosen_count; i++)
        trace_target(trace, trace->chosen[i]);
    for (uint32_t rank = 0; !trace->chosen_only && rank < trace->stage->world.order_count; rank++) {
        const stn_group *group = stn_stage_group_at(trace->stage, rank);
        for (uint32_t row = 0; row < group->store->count; row++)
            if (stn_group_target(group, row))
                trace_target(trace, stn_group_target(group, row));
    }
    stn_trace_introduce_contacts(trace);
}

/* NULL for a target that is not traced. */
static stn_traced_target *find_traced_target(const stance_trace *trace, stance_target target) {
    stn_target_ref ref = stn_stage_lookup(trace->stage, target);
    for (uint32_t i = 0; ref.group && i < trace->group_count; i++) {
        const stn_traced_group *group = trace->groups[i];
        if (group->store == ref.group->store && ref.row < group->target_capacity)
            return group->targets[ref.row];
    }
    return NULL;
}

static void introduce_contact(const stance_trace *trace, stance_target target,
                              stance_target other) {
    stn_traced_target *traced = find_traced_target(trace, target);
    if (traced)
        STN_TRACED_TARGET_PUT(traced, STN_TRACE_CONTACT, {STN_TRACE_FOUND_TOUCHING}, {.text = ""},
                              {.integer = other});
}

void stn_trace_introduce_contacts(stance_trace *trace) {
    const stn_contacts *lists[] = {&trace->stage->world.overlaps,
                                   stn_touches_list(&trace->stage->world.touches)};
    for (size_t list = 0; list < STN_COUNT(lists) && !trace->failure; list++) {
        for (uint32_t i = 0; i < lists[list]->count; i++) {
            stn_contact pair = lists[list]->items[i];
            introduce_contact(trace, pair.low, pair.high);
            introduce_contact(trace, pair.high, pair.low);
        }
    }
}

/* Both the striker and the victim get a mark. */
static void trace_strike(stance_trace *trace, const stance_report *report) {
    const stance_strike *strike = report->strike;
    stn_traced_target *striker = find_traced_target(trace, report->target);
    stn_traced_target *victim = find_traced_target(trace, report->other);
    const char *part = *strike->hurtbox ? strike->hurtbox : "shape";
    char text[2 * STANCE_MAX_BOX_NAME + 32];
    (void)snprintf(text, sizeof text, "%s strikes the %s of", strike->hitbox, part);
    if (striker)
        stn_traced_target_mark(striker, "Strikes", text, report->other);
    (void)snprintf(text, sizeof text, "%s struck by the %s of", part, strike->hitbox);
    if (victim)
        stn_traced_target_mark(victim, "Strikes", text, report->target);
}

static void trace_target_report(stn_traced_target *traced, const stance_report *report) {
    stn_trace_field text = {.text = report->text};
    if (report->kind == STANCE_REPORT_ANIMATION)
        STN_TRACED_TARGET_PUT(traced, STN_TRACE_ANIMATION, {report->animation->kind}, text,
                              {.text = report->animation->name});
    else if (report->kind == STANCE_REPORT_PRESSED || report->kind == STANCE_REPORT_RELEASED)
        STN_TRACED_TARGET_PUT(traced, STN_TRACE_INPUT, {report->kind == STANCE_REPORT_PRESSED},
                              text);
    else if (report->kind == STANCE_REPORT_COLLIDE || report->kind == STANCE_REPORT_SEPARATE)
        STN_TRACED_TARGET_PUT(traced, STN_TRACE_CONTACT, {report->kind == STANCE_REPORT_COLLIDE},
                              text, {.integer = report->other});
}

static void trace_report(void *data, const stance_report *report) {
    stance_trace *trace = data;
    const stance_stage *stage = trace->stage;
    if (trace->failure)
        return;
    if (report->kind == STANCE_REPORT_TICK_ENDS) {
        stn_trace_end_frame(trace, stn_stage_step(stage));
    } else if (report->kind == STANCE_REPORT_RESTORED || report->kind == STANCE_REPORT_RELOADED) {
        bool reloaded = report->kind == STANCE_REPORT_RELOADED;
        stn_trace_jump(trace, reloaded ? "reload" : "restore", stage->world.ticks);
        /* The old chart may be destroyed now, and another made in its place. */
        for (uint32_t i = 0; reloaded && i < trace->group_count; i++)
            stn_traced_group_forget(trace->groups[i]);
        trace_all_wanted(trace);
    } else if (report->kind == STANCE_REPORT_SPAWNED) {
        if (!trace->chosen_only)
            trace_target(trace, report->target);
    } else if (report->kind == STANCE_REPORT_STRIKE) {
        trace_strike(trace, report);
    } else if (report->target == STANCE_EVERY_TARGET) {
        STN_EACH_TRACED_TARGET(traced, trace)
            trace_target_report(traced, report);
    } else if (report->target && !stage->frozen) {
        stn_traced_target *traced = find_traced_target(trace, report->target);
        if (traced)
            trace_target_report(traced, report);
    }
}

static void close_trace_with_stage(void *data) {
    stance_trace *trace = data;
    stn_hooks_detach(&trace->stage->hooks, &trace->hook);
    stn_trace_destroy(trace);
}

static const stn_hook_calls trace_hook_calls = {.report = trace_report,
                                                .closing = close_trace_with_stage};
/* The debugger closes its own trace. */
static const stn_hook_calls listened_hook_calls = {.report = trace_report};

stance_result stn_trace_leave_stage(stance_trace *trace) {
    if (trace->stage->depth > 0)
        return stn_fault(&trace->stage->faults, STANCE_REENTRANT,
                         "a trace cannot be closed in a callback");
    stn_hooks_detach(&trace->stage->hooks, &trace->hook);
    return stn_ok();
}

stance_trace *stn_trace_join_stage(stance_stage *stage, const stance_trace_desc *desc,
                                   const stn_trace_listener *listener) {
    stance_trace *trace =
        stn_trace_create(stage, stn_stage_allocator(stage), &stage->faults, desc, listener);
    if (!trace)
        return NULL;
    trace->tick = stage->world.ticks;
    trace_all_wanted(trace);
    if (!stn_trace_finish_start(trace))
        return NULL;
    stn_hooks_attach(&stage->hooks, &trace->hook,
                     listener ? &listened_hook_calls : &trace_hook_calls, trace);
    return trace;
}

stance_trace *stance_trace_stage(stance_stage *stage, const stance_trace_desc *desc) {
    if (!stage) {
        (void)stn_fault(NULL, STANCE_BAD_ARGUMENT, "the stage is null");
        return NULL;
    }
    if (stage->depth > 0) {
        (void)stn_fault(&stage->faults, STANCE_REENTRANT, "a trace cannot start in a callback");
        return NULL;
    }
    if (stn_hooks_find(&stage->hooks, &trace_hook_calls)) {
        stn_set_error("the stage is being traced already");
        return NULL;
    }
    return stn_trace_join_stage(stage, desc, NULL);
}

stance_result stance_trace_choose(stance_trace *trace, stance_target target, bool chosen) {
    if (!trace || !trace->chosen_only)
        return stn_fault(trace && trace->stage ? &trace->stage->faults : NULL, STANCE_BAD_ARGUMENT,
                         "targets can be chosen only in a stage's trace that has chosen_only");
    if (trace->stage->depth > 0)
        return stn_fault(&trace->stage->faults, STANCE_REENTRANT,
                         "a trace's targets cannot be chosen in a callback");
    uint32_t place = place_among_chosen(trace, target);
    if (chosen && !stance_target_exists(trace->stage, target))
        return stn_refuse(STANCE_STALE_TARGET, "there is no target %ld to trace", (long)target);
    if (chosen == (place < trace->chosen_count))
        return stn_ok();
    if (!chosen) {
        trace->chosen[place] = trace->chosen[--trace->chosen_count];
        stn_traced_target *traced = find_traced_target(trace, target);
        if (traced)
            stn_traced_target_retire(traced, STN_TRACE_UNCHOSEN);
        return stn_ok();
    }
    if (!stn_reserve(&trace->allocator, &trace->chosen, &trace->chosen_capacity, (size_t)place + 1,
                     sizeof target))
        return stn_out_of_memory();
    trace->chosen[trace->chosen_count++] = target;
    trace_target(trace, target);
    return stn_ok();
}

void stn_traced_target_introduce_on_stage(stn_traced_target *traced) {
    const stance_stage *stage = traced->group->trace->stage;
    const stn_labels *actions = &stage->world.actions;
    for (uint32_t i = 0; i < actions->count; i++)
        if (stance_target_is_held(stage, traced->target, actions->items[i].text))
            STN_TRACED_TARGET_PUT(traced, STN_TRACE_INPUT, {true},
                                  {.text = actions->items[i].text});
    const stance_animator *animator = stance_target_animator(stage, traced->target);
    traced->generation = animator ? animator->state->generations : 0;
}
