/* Motions, tweens and animators, in three passes over the targets that have any. The first reads
 * expressions and other targets, the second is arithmetic on one row and runs on any thread, and
 * the third tells the rules and the game. So the result cannot depend on the threads. */
#include "stage/cues/advance.h"

#include "base/tasks.h"
#include "stage/cues/instance_list.h"
#include "stage/cues/motion.h"
#include "stage/cues/play.h"
#include "stage/cues/tween.h"
#include "stage/world/columns.h"
#include "stage/world/rig_binding.h"

enum { ADVANCE_ROWS_PER_TASK = 256 };

/* A row's instances are scattered over the pool, so each link of the lists ahead is fetched a few
 * rows before it is followed. */
static void fetch_instances_ahead(stn_group *group, uint32_t row, uint32_t end) {
    const stn_instance_list *lists = (const void *)group->parts.columns[STN_COLUMN_INSTANCES];
    for (uint32_t links = 0, ahead = 12; lists && ahead > 0 && row + ahead < end;
         links++, ahead -= 4) {
        stn_target_ref ref = {group, row + ahead};
        const stn_cue_instance *instance = stn_instance_at(ref, lists[ref.row].first);
        for (uint32_t link = 0; instance && link < links; link++)
            instance = stn_instance_at(ref, instance->next);
        if (!instance)
            continue;
        STN_PREFETCH(instance);
        STN_PREFETCH(&instance->plan);
        STN_PREFETCH(&instance->plan.numbers[STN_PLAN_NUMBERS - 1]);
    }
}

static bool turn_has_come(stn_target_ref ref, const stn_cue_instance *instance) {
    const stn_cue_instance *before = stn_target_find_instance(ref, instance->after);
    return !before || stn_instance_is_over(before);
}

/* Gives the gait that plays, if any does. */
static stn_cue_instance *steer_instances(stn_target_ref ref) {
    stn_cue_instance *gait = NULL;
    stn_animator_access access;
    stn_animator_access_open(&access, ref);
    STN_EACH_INSTANCE(instance, ref) {
        if (instance->phase == STN_INSTANCE_WAITING && turn_has_come(ref, instance))
            (void)stn_instance_begin(ref, instance, &access);
        if (stn_instance_is(instance, STN_CUE_GAIT))
            gait = instance;
        else if (stn_instance_is(instance, STN_CUE_PLAY))
            stn_play_steer(ref, instance, &access);
        else if (instance->plan.kind == STN_CUE_MOTION && instance->phase == STN_INSTANCE_RUNNING)
            stn_motion_aim(ref, instance);
        if (access.queue.count > 0)
            stn_target_announce(ref, &access.queue);
    }
    return gait;
}

static void plan_turn(stn_target_ref ref) {
    const stn_store *store = ref.group->store;
    uint32_t flags = stn_store_row(store, ref.row)->flags;
    stn_turn *turn = &ref.group->parts.turns[ref.row];
    turn->paused = flags & STN_ROW_PAUSED;
    turn->seconds = turn->paused                    ? 0
                    : flags & 1U << STN_ENTRY_SCALE ? stn_store_scaled_step(store, ref.row)
                                                    : store->step;
    turn->speed = -1;
    if (turn->paused)
        return;
    stn_cue_instance *gait = stn_first_instance(ref) ? steer_instances(ref) : NULL;
    const stn_player *player = stn_target_player(ref);
    if (!player)
        return;
    const stn_rig_binding *rig_binding = &ref.group->rig_bindings[player->rig_binding - 1];
    stn_animator_use_gaits(stn_target_animator(ref),
                           gait ? &rig_binding->bindings[gait->cue - 1].gaits
                                : &rig_binding->setup->gaits);
    if (gait && stn_instance_read(ref, gait, STN_GAIT_SPEED))
        turn->speed = fabs(gait->plan.numbers[STN_GAIT_SPEED]);
}

static bool follows_root(const stn_cue_instance *instance) {
    return instance->plan.kind == STN_CUE_MOTION && instance->plan.mode == STN_GO_ROOT &&
           instance->phase == STN_INSTANCE_RUNNING;
}

static void advance_instances(stn_target_ref ref, stn_turn *turn) {
    STN_EACH_INSTANCE(instance, ref) {
        if (instance->phase != STN_INSTANCE_RUNNING && instance->phase != STN_INSTANCE_DELAYED)
            continue;
        if (instance->plan.kind == STN_CUE_TWEEN) {
            stn_tween_advance(ref, instance, turn->seconds);
        } else if (instance->plan.kind == STN_CUE_MOTION && instance->plan.mode != STN_GO_ROOT) {
            double moved = stn_motion_advance(ref, instance, turn->seconds);
            if (turn->speed < 0 && turn->seconds > 0)
                turn->speed = stn_clamp_to_float(moved / turn->seconds);
        }
        turn->unfinished |= follows_root(instance) && ref.group->stage->desc.limit_root_motion;
    }
}

/* 0 when no gait is playing, and otherwise the activity plus 1. */
static uint16_t playing_gait(const stance_animator *animator) {
    stance_activity activity = stance_animator_activity(animator);
    return activity == STANCE_ACTIVITY_ACTION || !animator->state->gaits.clips[STANCE_ACTIVITY_IDLE]
               ? 0
               : (uint16_t)(activity + 1);
}

/* What follows the animator's update. */
static void finish_turn(stn_target_ref ref, stn_turn *turn, bool animated) {
    STN_EACH_INSTANCE(instance, ref) {
        if (instance->plan.kind == STN_CUE_PLAY)
            turn->has_news |= stn_play_follow(ref, instance);
        else if (animated && follows_root(instance))
            stn_motion_follow_root(ref, instance);
        /* What a visit is waiting for may have ended, and been dropped, before this pass. */
        turn->has_news |=
            instance->phase == STN_INSTANCE_ENDED ||
            (instance->plan.kind == STN_INSTANCE_VISIT && instance->phase == STN_INSTANCE_RUNNING &&
             !stn_visit_is_busy(ref, instance));
    }
}

static bool update_animator(stn_target_ref ref, const stn_turn *turn, stn_anim_queue *queue) {
    stance_animator animator = *stn_target_animator(ref);
    animator.events = queue;
    return stance_animator_update(&animator, turn->speed, turn->seconds).ok;
}

/* So that every fraction of the tick gives the same pose. */
static void hold_still(const stance_animator *animator) {
    animator->state->step = 0;
    animator->state->motion = (stance_root_motion){0};
    for (int layer = 0; layer < animator->setup->layer_count; layer++)
        animator->state->layers[layer].before = animator->state->layers[layer].now;
}

static void take_turn(stn_target_ref ref) {
    stn_turn *turn = &ref.group->parts.turns[ref.row];
    const stn_player *player = stn_target_player(ref);
    turn->event_count = 0;
    turn->overflowed = turn->unfinished = turn->has_news = false;
    if (turn->paused) {
        if (player)
            hold_still(stn_target_animator(ref));
        return;
    }
    advance_instances(ref, turn);
    if (player) {
        stn_anim_queue queue = {.items = turn->events, .capacity = STN_TURN_EVENTS};
        turn->speed = turn->speed < 0 ? player->speed : turn->speed;
        turn->overflowed = !update_animator(ref, turn, &queue);
        turn->event_count = turn->overflowed ? 0 : (uint8_t)queue.count;
        turn->unfinished |= turn->overflowed;
        turn->has_news = turn->unfinished || queue.count > 0 ||
                         playing_gait(stn_target_animator(ref)) != player->reported;
    }
    if (!turn->unfinished)
        finish_turn(ref, turn, true);
}

static void take_turns(size_t index, void *context) {
    stn_group *group = context;
    uint32_t first = (uint32_t)index * ADVANCE_ROWS_PER_TASK, end = first + ADVANCE_ROWS_PER_TASK;
    end = end < group->store->count ? end : group->store->count;
    STN_EACH_MARKED(row, group, STN_MARK_PLAYING, first, end) {
        fetch_instances_ahead(group, row, end);
        take_turn((stn_target_ref){group, row});
    }
}

static void tell_of_turn(stn_target_ref ref, stn_turn *turn) {
    stn_anim_queue queue = {
        .items = turn->events, .capacity = STN_TURN_EVENTS, .count = turn->event_count};
    bool animated = true;
    if (turn->overflowed) {
        queue = (stn_anim_queue){.items = ref.group->stage->anim_events,
                                 .capacity = STN_MOST_ANIM_EVENTS};
        animated = update_animator(ref, turn, &queue);
        if (!animated)
            (void)stn_machine_report(stn_target_machine(ref), STANCE_EVENT_OVERFLOW);
    }
    if (turn->unfinished)
        finish_turn(ref, turn, animated);
    stn_target_announce(ref, &queue);
    stn_player *player = stn_target_player(ref);
    uint16_t gait = player ? playing_gait(stn_target_animator(ref)) : 0;
    if (player && gait != player->reported) {
        player->reported = gait;
        if (gait)
            stn_target_report(
                ref, (stance_report){.kind = STANCE_REPORT_GAIT,
                                     .text = stance_activity_name((stance_activity)(gait - 1))});
    }
    stn_target_tidy_instances(ref);
}

static uint32_t playing_rows(const stn_group *group) {
    return group->parts.marked[STN_MARK_PLAYING] > 0 ? group->store->count : 0;
}

void stn_stage_advance(stance_stage *stage) {
    for (uint32_t rank = 0; rank < stage->world.order_count; rank++) {
        stn_group *group = stn_stage_group_at(stage, rank);
        uint32_t end = playing_rows(group);
        STN_EACH_MARKED(row, group, STN_MARK_PLAYING, 0, end) {
            fetch_instances_ahead(group, row, end);
            plan_turn((stn_target_ref){group, row});
        }
    }
    for (uint32_t rank = 0; rank < stage->world.order_count; rank++) {
        stn_group *group = stn_stage_group_at(stage, rank);
        bool worth_sharing = group->parts.marked[STN_MARK_PLAYING] > ADVANCE_ROWS_PER_TASK;
        stn_run_tasks(worth_sharing ? &stage->desc.tasks : NULL, take_turns,
                      (playing_rows(group) + ADVANCE_ROWS_PER_TASK - 1) / ADVANCE_ROWS_PER_TASK,
                      group);
    }
    for (uint32_t rank = 0; rank < stage->world.order_count; rank++) {
        stn_group *group = stn_stage_group_at(stage, rank);
        uint32_t end = playing_rows(group);
        STN_EACH_MARKED(row, group, STN_MARK_PLAYING, 0, end) {
            if (group->parts.turns[row].has_news)
                tell_of_turn((stn_target_ref){group, row}, &group->parts.turns[row]);
        }
    }
}
