#include "stage/tick/input_queue.h"

#include "stage/world/input.h"

static stance_result keep_input(stance_stage *stage, stn_target_ref ref, const stn_command *input) {
    stn_world *world = &stage->world;
    uint32_t action, known = world->actions.count;
    if (ref.group && !stn_target_need_column(ref, STN_COLUMN_INPUT))
        return stn_out_of_memory();
    STN_TRY(stn_labels_add(&world->actions, stn_stage_allocator(stage), input->name,
                           STANCE_MAX_INPUT_ACTIONS, "input actions", &action));
    if (stn_command_write(stage, input, false, &world->inputs))
        return stn_ok();
    world->actions.count = known;
    return stn_out_of_memory();
}

static stance_result resume_input(stance_stage *stage, stn_target_ref ref,
                                  const stn_command *input) {
    (void)ref;
    stn_stage_apply_input(stage, input);
    return stn_ok();
}

const stn_command_type stn_input_command = {
    .name = "input",
    .addressee = STN_FOR_ANY_OR_ALL,
    .timing = STN_NEVER_WAITS,
    .is_inert = true,
    .plain = {.most_number = STN_INPUT_HOLD, .longest_name = STANCE_MAX_TAG, .needs_name = true},
    .run = keep_input,
    .resume = resume_input,
};

/* A game that polls while it is paused must not pile up input. Past a short list the search is not
 * worth its time, and a command that changes nothing is harmless. */
bool stn_stage_will_hold_as(stance_stage *stage, stance_target target, const char *action,
                            bool held) {
    enum { LONGEST_SEARCHED_INPUT = 4096 };
    const stn_writer *inputs = &stage->world.inputs;
    stn_target_ref ref = stn_stage_lookup(stage, target);
    if (stage->depth > 0 || stage->frozen || inputs->size > LONGEST_SEARCHED_INPUT ||
        (!ref.group && target != STANCE_EVERY_TARGET))
        return false;
    uint32_t known = stn_labels_find(&stage->world.actions, action);
    bool same = ref.group && known && stn_target_holds_action(ref, known) == held;
    for (stn_reader list = {.bytes = inputs->bytes, .size = inputs->size};
         stn_reader_has_more(&list);) {
        stn_command input;
        stn_command_room room;
        if (!stn_command_read(stage, &list, false, &input, &room).ok ||
            input.kind != STN_COMMAND_INPUT || strcmp(input.name, action) != 0)
            continue;
        bool agrees = (input.number != STN_INPUT_RELEASE) == held;
        if (input.target == target || input.target == STANCE_EVERY_TARGET)
            same = agrees;
        else if (!ref.group)
            same &= agrees;
    }
    return same;
}
