#include "stage/tick/input_queue.h"

#include "stage/world/input.h"

/* Gives the number of its action, or 0 for a command that is damaged. */
static uint32_t read_waiting_input(const stance_stage *stage, stn_reader *list,
                                   stn_command *input) {
    stn_reader body = stn_command_open(list, input);
    (void)stn_read_int(&body);
    input->number = stn_read_up_to(&body, STN_INPUT_HOLD);
    return stn_labels_find(&stage->world.actions, stn_read_text(&body));
}

static void drop_idle_actions(stance_stage *stage) {
    stn_label_set kept = {0};
    const stn_writer *lists[] = {&stage->world.inputs, &stage->spare_inputs};
    stn_stage_list_held_actions(stage, &kept);
    for (size_t i = 0; i < STN_COUNT(lists); i++) {
        stn_reader list = {.bytes = lists[i]->bytes, .size = lists[i]->size};
        for (stn_command input; stn_reader_has_more(&list);)
            stn_label_set_add(&kept, read_waiting_input(stage, &list, &input));
    }
    stn_labels_keep_only(&stage->world.actions, &kept);
}

static stance_result keep_input(stance_stage *stage, stn_target_ref ref, const stn_command *input) {
    stn_world *world = &stage->world;
    uint32_t added = 0;
    if (ref.group && !stn_target_need_column(ref, STN_COLUMN_INPUT))
        return stn_out_of_memory();
    if (!stn_labels_find(&world->actions, input->name)) {
        if (world->actions.used == STANCE_MAX_INPUT_ACTIONS)
            drop_idle_actions(stage);
        STN_TRY(stn_labels_add(&world->actions, stn_stage_allocator(stage), input->name,
                               STANCE_MAX_INPUT_ACTIONS, "input actions", &added));
    }
    if (stn_command_write(stage, input, false, &world->inputs))
        return stn_ok();
    if (added)
        stn_labels_undo(&world->actions, added);
    return stn_out_of_memory();
}

static stance_result resume_input(stance_stage *stage, stn_target_ref ref,
                                  const stn_command *input) {
    (void)ref;
    stn_stage_apply_input(stage, input);
    return stn_ok();
}

const stn_command_type stn_input_command = {
    .addressee = STN_FOR_ANY_OR_ALL,
    .timing = STN_NEVER_WAITS,
    .is_inert = true,
    .plain = {.most_number = STN_INPUT_HOLD, .longest_name = STANCE_MAX_TAG, .needs_name = true},
    .run = keep_input,
    .resume = resume_input,
};

/* The stage's `waiting_input` has the last word on each action for each addressee: where it ends in
 * the list, above whether it holds. These two stand for any single target's last hold or release.
 */
enum { LAST_SINGLE_HOLD = -2, LAST_SINGLE_RELEASE = -3 };

static uint64_t waiting_input_key(stance_target target, uint32_t action) {
    return (uint64_t)(uint32_t)target << 32 | action;
}

static uint64_t last_word_on(const stance_stage *stage, stance_target target, uint32_t action) {
    return stn_map_get(&stage->waiting_input, waiting_input_key(target, action));
}

static bool index_waiting_input(stance_stage *stage) {
    stn_map *words = &stage->waiting_input;
    stn_reader list = {.bytes = stage->world.inputs.bytes,
                       .size = stage->world.inputs.size,
                       .at = stage->indexed_input};
    for (stn_command input; stn_reader_has_more(&list); stage->indexed_input = list.at) {
        if (!stn_map_reserve(words, stn_stage_allocator(stage), 2))
            return false;
        uint32_t action = read_waiting_input(stage, &list, &input);
        bool holds = input.number != STN_INPUT_RELEASE;
        uint64_t word = (uint64_t)list.at << 1 | holds;
        stn_map_put(words, waiting_input_key(input.target, action), word);
        if (input.target != STANCE_EVERY_TARGET)
            stn_map_put(words,
                        waiting_input_key(holds ? LAST_SINGLE_HOLD : LAST_SINGLE_RELEASE, action),
                        word);
    }
    return true;
}

void stn_stage_forget_waiting_input(stance_stage *stage) {
    stn_map_clear(&stage->waiting_input);
    stage->indexed_input = 0;
}

/* A game that polls while it is paused must not pile up input. */
bool stn_stage_will_hold_as(stance_stage *stage, stance_target target, const char *name,
                            bool held) {
    stn_target_ref ref = stn_stage_lookup(stage, target);
    uint32_t action = stn_labels_find(&stage->world.actions, name);
    if (stage->depth > 0 || stage->frozen || !action ||
        (!ref.group && target != STANCE_EVERY_TARGET) || !index_waiting_input(stage))
        return false;
    uint64_t for_all = last_word_on(stage, STANCE_EVERY_TARGET, action);
    if (!ref.group)
        return (for_all & 1) == held &&
               for_all > last_word_on(stage, held ? LAST_SINGLE_RELEASE : LAST_SINGLE_HOLD, action);
    uint64_t own = last_word_on(stage, target, action), last = own > for_all ? own : for_all;
    return (last ? (last & 1) != 0 : stn_target_holds_action(ref, action)) == held;
}
