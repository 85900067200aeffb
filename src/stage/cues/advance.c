/* Cues and animators advance in three passes over the targets that have any. The first reads
 * expressions and other targets, the second is arithmetic on one row and runs on any thread, and
 * the third tells the rules and the game. So the result cannot depend on the threads.
 *
 * On most ticks nothing happens to a target but that time passes. stn_turns remembers which targets
 * are like that, and the passes then go straight to the one instance that has work to do. */
#include "stage/cues/advance.h"

#include "anim/playback/coast.h"
#include "anim/playback/open_windows.h"
#include "anim/playback/update.h"
#include "base/tasks.h"
#include "stage/cues/defaults.h"
#include "stage/cues/gait.h"
#include "stage/cues/ik.h"
#include "stage/cues/instance_list.h"
#include "stage/cues/motion.h"
#include "stage/cues/play.h"
#include "stage/cues/warp_motion.h"

enum { ADVANCE_BLOCKS_PER_TASK = 4, MOST_EVENTS_IN_SECOND_PASS = 3 };

/* Without one of these flags, a row is neither paused nor scaled. */
enum { ROW_HAS_OWN_TIME = STN_ROW_PAUSED | 1 << STN_ENTRY_SCALE };

static uint32_t playing_blocks(const stn_group *group) {
    if (group->parts.marked[STN_MARK_PLAYING] == 0)
        return 0;
    return (group->store->count + STN_TURN_ROWS - 1) / STN_TURN_ROWS;
}

static bool is_target_paused(stn_target_ref ref) {
    return stn_store_row(ref.group->store, ref.row)->flags & STN_ROW_PAUSED;
}

static double turn_seconds(stn_target_ref ref) {
    const stn_store *store = ref.group->store;
    bool is_scaled = stn_store_row(store, ref.row)->flags & 1U << STN_ENTRY_SCALE;
    return is_scaled ? stn_store_scaled_step(store, ref.row) : store->step;
}

static bool is_advancing(const stn_cue_instance *instance) {
    return stn_instance_type(instance)->advance &&
           (instance->phase == STN_INSTANCE_RUNNING || instance->phase == STN_INSTANCE_DELAYED);
}

/* ---- The first pass ---- */

/* In a chain each waits for the one just before it, so a long chain needs no searches. */
static bool turn_has_come(stn_target_ref ref, const stn_cue_instance *instance,
                          const stn_cue_instance *previous) {
    const stn_cue_instance *before = previous && previous->serial == instance->after
                                         ? previous
                                         : stn_target_find_instance(ref, instance->after);
    return !before || stn_instance_is_over(before);
}

static uint32_t add_link(uint32_t links, uint32_t link) {
    return links ? STN_SEVERAL_INSTANCES : link;
}

static void steer_every_instance(stn_target_ref ref) {
    stn_turns *turns = stn_target_turns(ref);
    uint64_t bit = stn_turn_bit(ref.row);
    uint32_t steered = 0, advanced = 0, gait = 0;
    bool is_settled = true;
    const stn_cue_instance *previous = NULL;
    stn_animator_access access;
    stn_animator_access_open(&access, ref);
    turns->surveyed |= bit; /* until an observer stirs it again */
    for (uint32_t link = stn_first_link(ref); link;) {
        stn_cue_instance *instance = stn_instance_at(ref, link);
        const stn_cue_type *type = stn_instance_type(instance);
        is_settled &=
            instance->phase != STN_INSTANCE_WAITING && instance->phase != STN_INSTANCE_SHELVED;
        if (instance->phase == STN_INSTANCE_WAITING && turn_has_come(ref, instance, previous))
            (void)stn_instance_begin(ref, instance, &access);
        bool has_begun =
            instance->phase != STN_INSTANCE_WAITING && instance->phase != STN_INSTANCE_ENDED;
        if (stn_instance_is(instance, STN_CUE_GAIT))
            gait = link;
        else if (type->steer && has_begun && type->steer(ref, instance, &access))
            steered = add_link(steered, link);
        if (is_advancing(instance))
            advanced = add_link(advanced, link);
        if (access.queue.count > 0)
            stn_target_announce(ref, &access.queue);
        previous = instance;
        link = instance->next;
    }
    if (stn_gait_steer(ref, stn_instance_at(ref, gait)))
        steered = add_link(steered, gait);
    turns->steered[ref.row % STN_TURN_ROWS] = steered;
    turns->advanced[ref.row % STN_TURN_ROWS] = advanced;
    turns->advancing = advanced ? turns->advancing | bit : turns->advancing & ~bit;
    bool only_moves = advanced >> STN_LINK_BITS == STN_CUE_MOTION;
    turns->moving = only_moves ? turns->moving | bit : turns->moving & ~bit;
    turns->steering |= steered ? bit & turns->surveyed : 0;
    if (!is_settled || steered == STN_SEVERAL_INSTANCES)
        stn_target_stir(ref);
}

static void steer_one_instance(stn_target_ref ref, stn_cue_instance *instance) {
    if (instance->kind == STN_CUE_GAIT) {
        (void)stn_gait_steer(ref, instance);
        return;
    }
    uint8_t phase = instance->phase;
    if (instance->kind == STN_CUE_MOTION) { /* it needs no animator, which is then not fetched */
        (void)stn_motion_cue.steer(ref, instance, NULL);
        if (instance->phase != phase)
            stn_target_stir(ref);
        return;
    }
    stn_animator_access access;
    stn_animator_access_open(&access, ref);
    (void)stn_instance_type(instance)->steer(ref, instance, &access);
    if (instance->phase != phase || access.queue.count > 0) {
        stn_target_stir(ref);
        stn_target_announce(ref, &access.queue);
    }
}

STN_INLINE void fetch_for_steering(stn_group *group, uint32_t block) {
    const stn_turns *turns = &group->parts.turns[block];
    stn_fetch_instances(group, block,
                        group->parts.marks[STN_MARK_PLAYING][block] & ~turns->surveyed);
    for (uint64_t rows = turns->steering; rows; rows &= rows - 1) {
        unsigned index = stn_lowest_bit(rows);
        const stn_cue_instance *instance = stn_instance_at(
            (stn_target_ref){group, block * STN_TURN_ROWS + index}, turns->steered[index]);
        STN_PREFETCH(instance);
        STN_PREFETCH(instance->numbers);
    }
}

static void steer_block(stn_group *group, uint32_t block) {
    stn_turns *turns = &group->parts.turns[block];
    const uint64_t *playing = &group->parts.marks[STN_MARK_PLAYING][block];
    if (block + 1 < playing_blocks(group))
        fetch_for_steering(group, block + 1);
    for (uint64_t ahead = UINT64_MAX, rows;
         (rows = *playing & (~turns->surveyed | turns->steering) & ahead) != 0;) {
        unsigned index = stn_lowest_bit(rows);
        stn_target_ref ref = {group, block * STN_TURN_ROWS + index};
        ahead = ~(uint64_t)1 << index;
        if (is_target_paused(ref))
            continue;
        if (!(turns->surveyed >> index & 1)) {
            steer_every_instance(ref);
            continue;
        }
        stn_cue_instance *instance = stn_instance_at(ref, turns->steered[index]);
        if (instance->kind != STN_CUE_MOTION || !stn_motion_keep_pursuing(ref, instance))
            steer_one_instance(ref, instance);
    }
}

/* ---- The second ---- */

/* False if that may have done more than let time pass. */
static bool advance_instances(stn_target_ref ref, uint32_t link, stn_cue_step *step) {
    if (link == STN_SEVERAL_INSTANCES) {
        bool all_run = true;
        STN_EACH_INSTANCE(instance, ref) {
            if (!is_advancing(instance))
                continue;
            all_run &= instance->phase == STN_INSTANCE_RUNNING;
            stn_instance_type(instance)->advance(ref, instance, step);
            all_run &= instance->phase == STN_INSTANCE_RUNNING;
        }
        return all_run;
    }
    stn_cue_instance *instance = stn_instance_at(ref, link);
    STN_ASSERT(is_advancing(instance) || !(stn_target_turns(ref)->calm & stn_turn_bit(ref.row)));
    if (is_advancing(instance))
        stn_instance_type(instance)->advance(ref, instance, step);
    return instance->phase == STN_INSTANCE_RUNNING;
}

/* 0 when no gait is playing, and otherwise the activity plus 1. */
static uint16_t playing_gait(stn_target_ref ref) {
    const stance_animator animator = stn_animator_of(ref);
    stance_activity activity = stance_animator_activity(&animator);
    return activity == STANCE_ACTIVITY_ACTION || !animator.state->gaits.clips[STANCE_ACTIVITY_IDLE]
               ? 0
               : (uint16_t)(activity + 1);
}

static bool follows_on_calling_thread(stn_target_ref ref) {
    STN_EACH_INSTANCE(instance, ref) {
        const stn_cue_type *type = stn_instance_type(instance);
        if (type->follow_calls_game && instance->phase == STN_INSTANCE_RUNNING &&
            type->follow_calls_game(ref, instance))
            return true;
    }
    return false;
}

/* What follows the animator's update. True when the instances need tidying. */
static bool finish_turn(stn_target_ref ref, bool animated) {
    bool is_untidy = false, ever_follows = false;
    STN_EACH_INSTANCE(instance, ref) {
        const stn_cue_type *type = stn_instance_type(instance);
        if (type->follow && instance->phase == STN_INSTANCE_RUNNING) {
            type->follow(ref, instance, animated);
            is_untidy |= instance->phase != STN_INSTANCE_RUNNING;
            ever_follows |= stn_mode_is_among(instance->mode, type->ever_following_modes);
        }
        /* What a visit is waiting for may have ended, and been dropped, before this pass. */
        is_untidy |= instance->phase == STN_INSTANCE_ENDED ||
                     (instance->kind == STN_INSTANCE_VISIT &&
                      instance->phase == STN_INSTANCE_RUNNING && !stn_visit_is_busy(ref, instance));
    }
    stn_turns *turns = stn_target_turns(ref);
    if (is_untidy)
        stn_target_stir(ref);
    else if (!ever_follows)
        turns->calm |= turns->surveyed & stn_turn_bit(ref.row);
    return is_untidy;
}

static bool update_animator(stn_target_ref ref, double speed, stn_anim_queue *queue) {
    stance_animator animator = stn_animator_of(ref);
    animator.events = queue;
    return stance_animator_update(&animator, speed, turn_seconds(ref)).ok;
}

/* The turn in which something may happen. `*events` counts those that the block holds. */
static STN_NOINLINE void take_full_turn(stn_target_ref ref, double speed, bool has_coasted,
                                        uint32_t *events) {
    stn_turns *turns = stn_target_turns(ref);
    uint64_t bit = stn_turn_bit(ref.row);
    const stn_player *player = stn_target_player(ref);
    stn_anim_queue queue = {.items = turns->events + *events,
                            .capacity = MOST_EVENTS_IN_SECOND_PASS};
    bool has_room = *events + MOST_EVENTS_IN_SECOND_PASS <= STN_TURN_EVENTS;
    const stn_cue_instance *first = stn_first_instance(ref);
    if (first) /* the next may be in a pool, and can come while the animator is updated */
        STN_PREFETCH(stn_instance_at(ref, first->next));
    turns->event_counts[ref.row % STN_TURN_ROWS] = 0;
    if (player && !has_coasted && !(has_room && update_animator(ref, speed, &queue))) {
        turns->speeds[ref.row % STN_TURN_ROWS] = speed;
        turns->overflowed |= bit;
    } else {
        turns->event_counts[ref.row % STN_TURN_ROWS] = (uint8_t)queue.count;
        *events += queue.count;
    }
    if ((turns->overflowed & bit) || (!(turns->calm & bit) && follows_on_calling_thread(ref)))
        turns->unfinished |= bit;
    if ((turns->unfinished & bit) || finish_turn(ref, true) || queue.count > 0 ||
        (player && playing_gait(ref) != player->reported))
        turns->news |= bit;
}

/* Gives the rows that are paused. */
static uint64_t measure_steps(stn_group *group, uint32_t block, uint64_t rows,
                              stn_cue_step *steps) {
    const stn_turns *turns = &group->parts.turns[block];
    const stn_store *store = group->store;
    uint64_t paused = 0;
    for (uint64_t left = rows; left; left &= left - 1) {
        unsigned index = stn_lowest_bit(left);
        stn_target_ref ref = {group, block * STN_TURN_ROWS + index};
        steps[index] = (stn_cue_step){store->step, -1};
        if (STN_LIKELY(!(stn_store_row(store, ref.row)->flags & ROW_HAS_OWN_TIME)))
            continue;
        paused |= (uint64_t)is_target_paused(ref) << index;
        steps[index].seconds = turn_seconds(ref);
    }
    for (uint64_t left = rows & turns->paced; left; left &= left - 1)
        steps[stn_lowest_bit(left)].speed = turns->speeds[stn_lowest_bit(left)];
    return paused;
}

/* Gives the rows that are still calm. Motions, which most crowds have, go in one batch. */
static uint64_t advance_block(stn_group *group, uint32_t block, uint64_t rows,
                              stn_cue_step *steps) {
    const stn_turns *turns = &group->parts.turns[block];
    uint64_t calm = turns->calm, moving = rows & turns->surveyed & turns->moving;
    uint64_t busy = rows & (turns->advancing | ~turns->surveyed) & ~moving;
    for (; busy; busy &= busy - 1) {
        unsigned index = stn_lowest_bit(busy);
        stn_target_ref ref = {group, block * STN_TURN_ROWS + index};
        uint32_t link =
            turns->surveyed >> index & 1 ? turns->advanced[index] : STN_SEVERAL_INSTANCES;
        if (!advance_instances(ref, link, &steps[index]))
            calm &= ~stn_turn_bit(index);
    }
    return moving ? calm & ~stn_advance_motions(group, block, moving, steps) : calm;
}

STN_INLINE unsigned count_fading_clips(const stance_animator *animator) {
    unsigned count = animator->state->layers[0].fading_count;
    STN_KEEP_LOOP
    for (int layer = 1; layer < animator->setup->layer_count; layer++)
        count += animator->state->layers[layer].fading_count;
    return count;
}

/* Gives the rows whose animator could not coast, and leaves the gait's speed in `steps`. While an
 * animator is in the cache, it is quick to note what spares the search for strikes a look at it. */
STN_INLINE uint64_t coast_rows(stn_group *group, uint32_t block, uint64_t rows, stn_cue_step *steps,
                               bool has_boxes) {
    enum { PLAYERS_AHEAD = 16 };
    const stn_columns *parts = &group->parts;
    if (!parts->columns[STN_COLUMN_PLAYER])
        return 0;
    size_t size = parts->sizes[STN_COLUMN_PLAYER];
    size_t ahead = block + 1 < playing_blocks(group) ? PLAYERS_AHEAD * size : 0;
    uint8_t *players = parts->columns[STN_COLUMN_PLAYER] + (size_t)block * STN_TURN_ROWS * size;
    const stn_rig_binding *rig_bindings = group->rig_bindings;
    uint64_t stuck = 0, windowless = 0, faded = 0;
    for (; rows; rows &= rows - 1) {
        unsigned index = stn_lowest_bit(rows);
        stn_player *player = (void *)(players + index * size);
        stn_fetch_bytes((uint8_t *)player + ahead, STN_BUSY_PLAYER_BYTES);
        if (!player->rig_binding)
            continue;
        const double speeds[] = {steps[index].speed, player->speed};
        double speed = steps[index].speed = speeds[steps[index].speed < 0];
        const stance_animator animator = {.setup = rig_bindings[player->rig_binding - 1].setup,
                                          .state = (stn_anim_state *)(player + 1)};
        unsigned fading = has_boxes ? count_fading_clips(&animator) : 0;
        if (!stn_animator_coast(animator.setup, animator.state, speed, steps[index].seconds)) {
            stuck |= rows & (0 - rows);
        } else if (has_boxes) {
            windowless |= (uint64_t)!stn_animator_may_have_spans(&animator) << index;
            faded |= (uint64_t)(count_fading_clips(&animator) != fading) << index;
        }
    }
    parts->turns[block].measured &= ~(stuck | faded);
    parts->turns[block].windowless = windowless;
    return stuck;
}

static STN_NOINLINE uint64_t coast_block(stn_group *group, uint32_t block, uint64_t rows,
                                         stn_cue_step *steps) {
    return stn_cues_of(group->chart)->boxes.count > 0
               ? coast_rows(group, block, rows, steps, true)
               : coast_rows(group, block, rows, steps, false);
}

static void take_turns_in_block(stn_group *group, uint32_t block) {
    stn_turns *turns = &group->parts.turns[block];
    stn_cue_step steps[STN_TURN_ROWS];
    if (block + 1 < playing_blocks(group)) {
        stn_fetch_bytes(turns + 1, offsetof(stn_turns, speeds));
        stn_fetch_bytes(stn_store_row(group->store, (block + 1) * STN_TURN_ROWS),
                        (size_t)STN_TURN_ROWS * group->store->row_size);
    }
    uint64_t rows = group->parts.marks[STN_MARK_PLAYING][block];
    uint64_t paused = measure_steps(group, block, rows, steps);
    rows &= ~paused;
    uint64_t calm = advance_block(group, block, rows, steps);
    uint64_t stuck = coast_block(group, block, rows, steps);
    turns->measured &= ~paused;
    for (; paused; paused &= paused - 1) {
        stn_target_ref ref = {group, block * STN_TURN_ROWS + stn_lowest_bit(paused)};
        if (stn_target_player(ref))
            stn_animator_hold_still(stn_target_animator(ref));
    }
    uint32_t events = 0;
    turns->news = turns->overflowed = turns->unfinished = 0;
    rows = (rows & ~calm) | stuck;
    stn_fetch_instances(group, block, rows);
    for (; rows; rows &= rows - 1) {
        unsigned index = stn_lowest_bit(rows);
        take_full_turn((stn_target_ref){group, block * STN_TURN_ROWS + index}, steps[index].speed,
                       !(stuck >> index & 1), &events);
    }
}

static void take_turns(size_t task, void *context) {
    stn_group *group = context;
    uint32_t first = (uint32_t)task * ADVANCE_BLOCKS_PER_TASK, blocks = playing_blocks(group);
    for (uint32_t block = first; block < first + ADVANCE_BLOCKS_PER_TASK && block < blocks; block++)
        take_turns_in_block(group, block);
}

/* ---- The third ---- */

static void report_gait(stn_target_ref ref) {
    stn_player *player = stn_target_player(ref);
    uint16_t gait = player ? playing_gait(ref) : 0;
    if (!player || gait == player->reported)
        return;
    player->reported = gait;
    if (gait)
        stn_target_report(
            ref, (stance_report){.kind = STANCE_REPORT_GAIT,
                                 .text = stance_activity_name((stance_activity)(gait - 1))});
}

static void tell_of_turn(stn_target_ref ref, stn_anim_event *events, uint32_t count) {
    stn_anim_queue queue = {
        .items = events, .capacity = MOST_EVENTS_IN_SECOND_PASS, .count = count};
    const stn_turns *turns = stn_target_turns(ref);
    uint64_t bit = stn_turn_bit(ref.row);
    bool animated = true;
    if (turns->overflowed & bit) {
        queue = (stn_anim_queue){.items = ref.group->stage->anim_events,
                                 .capacity = STN_MOST_ANIM_EVENTS};
        animated = update_animator(ref, turns->speeds[ref.row % STN_TURN_ROWS], &queue);
        if (!animated)
            (void)stn_machine_report(stn_target_machine(ref), STANCE_EVENT_OVERFLOW);
    }
    if (turns->unfinished & bit)
        (void)finish_turn(ref, animated);
    stn_target_announce(ref, &queue);
    report_gait(ref);
    if (!(turns->surveyed & bit))
        stn_target_tidy_instances(ref);
}

static void tell_of_block(stn_group *group, uint32_t block) {
    stn_turns *turns = &group->parts.turns[block];
    stn_anim_event *events = turns->events;
    if (block + 1 < playing_blocks(group))
        stn_fetch_instances(group, block + 1, turns[1].news);
    for (uint64_t rows = turns->news; rows; rows &= rows - 1) {
        unsigned index = stn_lowest_bit(rows);
        uint32_t count = turns->event_counts[index];
        tell_of_turn((stn_target_ref){group, block * STN_TURN_ROWS + index}, events, count);
        events += count;
    }
    turns->news = 0;
}

/* ---- And last, what has to know where everything has got to ---- */

static void visit_rows_once(stn_group *group, uint32_t block, uint64_t *rows,
                            void (*visit)(stn_target_ref)) {
    for (; *rows; *rows &= *rows - 1)
        visit((stn_target_ref){group, block * STN_TURN_ROWS + stn_lowest_bit(*rows)});
}

static void warp_block(stn_group *group, uint32_t block) {
    visit_rows_once(group, block, &group->parts.turns[block].warping, stn_target_take_warped_step);
}

static void aim_block(stn_group *group, uint32_t block) {
    visit_rows_once(group, block, &group->parts.turns[block].aiming, stn_target_settle_goals);
}

static void visit_playing_blocks(stance_stage *stage, void (*visit)(stn_group *, uint32_t)) {
    for (uint32_t rank = 0; rank < stage->world.order_count; rank++) {
        stn_group *group = stn_stage_group_at(stage, rank);
        for (uint32_t block = 0, blocks = playing_blocks(group); block < blocks; block++)
            visit(group, block);
    }
}

void stn_stage_advance(stance_stage *stage) {
    visit_playing_blocks(stage, steer_block);
    for (uint32_t rank = 0; rank < stage->world.order_count; rank++) {
        stn_group *group = stn_stage_group_at(stage, rank);
        bool worth_sharing =
            group->parts.marked[STN_MARK_PLAYING] > ADVANCE_BLOCKS_PER_TASK * STN_TURN_ROWS;
        stn_run_tasks(
            worth_sharing ? &stage->desc.tasks : NULL, take_turns,
            (playing_blocks(group) + ADVANCE_BLOCKS_PER_TASK - 1) / ADVANCE_BLOCKS_PER_TASK, group);
    }
    visit_playing_blocks(stage, tell_of_block);
    visit_playing_blocks(stage, warp_block);
    visit_playing_blocks(stage, aim_block);
}
