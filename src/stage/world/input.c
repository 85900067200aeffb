/* Named actions. The stage keeps what is held for everyone, and a target only where it differs, so
 * input for a whole crowd costs nothing for those that cannot hear it. */
#include "stage/world/input.h"

#include "base/text.h"
#include "stage/world/reports.h"
#include "stage/world/signals.h"

static bool action_is_on(const stn_actions *actions, uint32_t action) {
    return actions && (actions->bits[(action - 1) / 64] >> ((action - 1) % 64) & 1);
}

static void switch_action(stn_actions *actions, uint32_t action, bool on) {
    if (actions && action_is_on(actions, action) != on)
        actions->bits[(action - 1) / 64] ^= (uint64_t)1 << ((action - 1) % 64);
}

bool stn_target_holds_action(stn_target_ref ref, uint32_t action) {
    return action_is_on(&ref.group->stage->world.held, action) !=
           action_is_on(stn_target_column(ref, STN_COLUMN_INPUT), action);
}

bool stn_stage_holds(const stance_stage *stage, const char *action) {
    uint32_t found = stn_labels_find(&stage->world.actions, action);
    return found && action_is_on(&stage->world.held, found);
}

bool stn_target_holds(stn_target_ref ref, const char *action) {
    const stn_labels *actions = &ref.group->stage->world.actions;
    uint32_t found = stn_labels_find(actions, action);
    if (found || !ref.group->chart->ignore_case)
        return found && stn_target_holds_action(ref, found);
    for (uint32_t i = 0; i < actions->count; i++) {
        const char *text = actions->items[i].text;
        if (stn_text_equal_folded(text, strlen(text), action, strlen(action)) &&
            stn_target_holds_action(ref, i + 1))
            return true;
    }
    return false;
}

void stn_stage_list_held_actions(const stance_stage *stage, stn_label_set *set) {
    stn_actions held = stage->world.held;
    for (uint32_t rank = 0; rank < stage->world.order_count; rank++) {
        const stn_group *group = stn_stage_group_at(stage, rank);
        const stn_actions *own = (const void *)group->parts.columns[STN_COLUMN_INPUT];
        for (uint32_t row = 0; own && row < group->store->count; row++)
            for (size_t i = 0; i < STN_COUNT(held.bits); i++)
                held.bits[i] |= own[row].bits[i];
    }
    for (uint32_t action = 1; action <= stage->world.actions.count; action++)
        if (action_is_on(&held, action))
            stn_label_set_add(set, action);
}

static bool gives_edge(const stn_command *input, bool was_held) {
    return input->number == STN_INPUT_PRESS || was_held == (input->number == STN_INPUT_RELEASE);
}

static stance_report edge_report(const stn_command *input) {
    return (stance_report){.kind = input->number == STN_INPUT_RELEASE ? STANCE_REPORT_RELEASED
                                                                      : STANCE_REPORT_PRESSED,
                           .target = input->target,
                           .text = input->name};
}

/* An edge as one chart hears it. */
typedef struct {
    uint32_t action;
    bool is_release;
    bool is_heard;
    bool release_is_heard;
    char event[STN_EVENT_NAME_SIZE];
} input_edge;

static void describe_edge(input_edge *edge, stn_group *group, const stn_command *input,
                          uint32_t action) {
    edge->action = action;
    edge->is_release = input->number == STN_INPUT_RELEASE;
    edge->release_is_heard = edge->is_heard =
        stn_group_hears(group, "released", input->name, edge->event);
    if (!edge->is_release)
        edge->is_heard = stn_group_hears(group, "pressed", input->name, edge->event);
}

/* A paused target misses a press, and so it is not owed that press's release. */
static void give_edge(stn_target_ref ref, const input_edge *edge, bool was_held) {
    stn_store *store = ref.group->store;
    bool is_paused = stn_store_is_paused(store, ref.row);
    bool is_owed_release =
        was_held && !action_is_on(stn_target_column(ref, STN_COLUMN_MISSED), edge->action);
    bool misses_press = is_paused && !edge->is_release && !is_owed_release;
    if (misses_press && edge->release_is_heard && !stn_target_need_column(ref, STN_COLUMN_MISSED))
        (void)stn_machine_report(stn_target_machine(ref), STANCE_OUT_OF_MEMORY);
    switch_action(stn_target_column(ref, STN_COLUMN_MISSED), edge->action,
                  misses_press && edge->release_is_heard);
    if (edge->is_heard && (!is_paused || (edge->is_release && is_owed_release)))
        stn_target_post(
            ref, &(stn_call){.kind = STN_CALL_POST, .name = edge->event, .from_stage = true});
}

static void input_for_one(stn_target_ref ref, const stn_command *input, uint32_t action) {
    bool was_held = stn_target_holds_action(ref, action);
    if (!gives_edge(input, was_held))
        return;
    stn_actions *own = stn_target_need_column(ref, STN_COLUMN_INPUT);
    if (!own) {
        (void)stn_machine_report(stn_target_machine(ref), STANCE_OUT_OF_MEMORY);
        return;
    }
    switch_action(own, action,
                  action_is_on(&ref.group->stage->world.held, action) !=
                      (input->number != STN_INPUT_RELEASE));
    stn_target_report(ref, edge_report(input));
    input_edge edge;
    describe_edge(&edge, ref.group, input, action);
    give_edge(ref, &edge, was_held);
}

static void input_for_all(stance_stage *stage, const stn_command *input, uint32_t action) {
    bool was_held = action_is_on(&stage->world.held, action);
    bool shared_edge = gives_edge(input, was_held);
    switch_action(&stage->world.held, action, input->number != STN_INPUT_RELEASE);
    if (shared_edge && stn_stage_is_observed(stage))
        stn_stage_report(stage, edge_report(input));
    for (uint32_t rank = 0; rank < stage->world.order_count; rank++) {
        stn_target_ref ref = {stn_stage_group_at(stage, rank), 0};
        input_edge edge;
        describe_edge(&edge, ref.group, input, action);
        if (!ref.group->parts.columns[STN_COLUMN_INPUT] &&
            !(shared_edge && (edge.is_heard || edge.release_is_heard)))
            continue;
        for (; ref.row < ref.group->store->count; ref.row++) {
            stn_actions *own = stn_target_column(ref, STN_COLUMN_INPUT);
            bool differed = action_is_on(own, action);
            switch_action(own, action, false);
            if (!stn_group_target(ref.group, ref.row) || !gives_edge(input, was_held != differed))
                continue;
            if (!shared_edge)
                stn_target_report(ref, edge_report(input));
            give_edge(ref, &edge, was_held != differed);
        }
    }
}

void stn_stage_apply_input(stance_stage *stage, const stn_command *input) {
    uint32_t action = stn_labels_find(&stage->world.actions, input->name);
    stn_target_ref ref = stn_stage_lookup(stage, input->target);
    if (action && input->target == STANCE_EVERY_TARGET)
        input_for_all(stage, input, action);
    else if (action && ref.group)
        input_for_one(ref, input, action);
}
