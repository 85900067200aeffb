/* Motions, tweens and animators, in three passes over the targets that have any. The first reads
 * expressions and other targets, the second is arithmetic on one row and runs on any thread, and
 * the third tells the rules and the game. So the result cannot depend on the threads. */
#include "base/tasks.h"
#include "stage/act.h"

enum { ADVANCE_ROWS_PER_TASK = 256 };

/* A row's acts are scattered over the pool, so each link of the lists ahead is fetched a few rows
 * before it is followed. */
static void fetch_acts_ahead(stn_group *group, uint32_t row, uint32_t end) {
    const stn_act_list *lists = (const void *)group->parts.columns[STN_COLUMN_ACTS];
    for (uint32_t links = 0, ahead = 12; lists && ahead > 0 && row + ahead < end;
         links++, ahead -= 4) {
        stn_seat seat = {group, row + ahead};
        const stn_act *act = stn_act_at(seat, lists[seat.row].first);
        for (uint32_t link = 0; act && link < links; link++)
            act = stn_act_at(seat, act->next);
        if (!act)
            continue;
        STN_PREFETCH(act);
        STN_PREFETCH(&act->plan);
        STN_PREFETCH(&act->plan.numbers[STN_PLAN_NUMBERS - 1]);
    }
}

static bool turn_has_come(stn_seat seat, const stn_act *act) {
    const stn_act *before = stn_seat_find_act(seat, act->after);
    return !before || stn_act_is_over(before);
}

/* Gives the gait that plays, if any does. */
static stn_act *steer_acts(stn_seat seat) {
    stn_act *gait = NULL;
    stn_performer performer;
    stn_performer_open(&performer, seat);
    STN_EACH_ACT(act, seat) {
        if (act->phase == STN_ACT_WAITING && turn_has_come(seat, act))
            (void)stn_act_begin(seat, act, &performer);
        if (stn_act_is(act, STN_CUE_GAIT))
            gait = act;
        else if (stn_act_is(act, STN_CUE_PLAY))
            stn_play_steer(seat, act, &performer);
        else if (act->plan.kind == STN_CUE_MOTION && act->phase == STN_ACT_RUNNING)
            stn_motion_aim(seat, act);
        if (performer.queue.count > 0)
            stn_seat_announce(seat, &performer.queue);
    }
    return gait;
}

static void plan_turn(stn_seat seat) {
    const stn_store *store = seat.group->store;
    uint32_t flags = stn_store_row(store, seat.row)->flags;
    stn_turn *turn = &seat.group->parts.turns[seat.row];
    turn->paused = flags & STN_ROW_PAUSED;
    turn->seconds = turn->paused                   ? 0
                    : flags & 1U << STN_NOTE_SCALE ? stn_store_scaled_step(store, seat.row)
                                                   : store->step;
    turn->speed = -1;
    if (turn->paused)
        return;
    stn_act *gait = stn_first_act(seat) ? steer_acts(seat) : NULL;
    const stn_player *player = stn_seat_player(seat);
    if (!player)
        return;
    const stn_cast *cast = &seat.group->casts[player->cast - 1];
    stn_animator_use_gaits(stn_seat_animator(seat),
                           gait ? &cast->bindings[gait->cue - 1].gaits : &cast->setup->gaits);
    if (gait && stn_act_read(seat, gait, STN_GAIT_SPEED))
        turn->speed = fabs(gait->plan.numbers[STN_GAIT_SPEED]);
}

static bool follows_root(const stn_act *act) {
    return act->plan.kind == STN_CUE_MOTION && act->plan.mode == STN_GO_ROOT &&
           act->phase == STN_ACT_RUNNING;
}

static void advance_acts(stn_seat seat, stn_turn *turn) {
    STN_EACH_ACT(act, seat) {
        if (act->phase != STN_ACT_RUNNING && act->phase != STN_ACT_DELAYED)
            continue;
        if (act->plan.kind == STN_CUE_TWEEN) {
            stn_tween_advance(seat, act, turn->seconds);
        } else if (act->plan.kind == STN_CUE_MOTION && act->plan.mode != STN_GO_ROOT) {
            double moved = stn_motion_advance(seat, act, turn->seconds);
            if (turn->speed < 0 && turn->seconds > 0)
                turn->speed = stn_clamp_to_float(moved / turn->seconds);
        }
        turn->unfinished |= follows_root(act) && seat.group->stage->desc.limit_root_motion;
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
static void finish_turn(stn_seat seat, stn_turn *turn, bool animated) {
    STN_EACH_ACT(act, seat) {
        if (act->plan.kind == STN_CUE_PLAY)
            turn->has_news |= stn_play_follow(seat, act);
        else if (animated && follows_root(act))
            stn_motion_follow_root(seat, act);
        /* What a visit is waiting for may have ended, and been dropped, before this pass. */
        turn->has_news |= act->phase == STN_ACT_ENDED ||
                          (act->plan.kind == STN_ACT_VISIT && act->phase == STN_ACT_RUNNING &&
                           !stn_visit_is_busy(seat, act));
    }
}

static bool update_animator(stn_seat seat, const stn_turn *turn, stn_anim_queue *queue) {
    stance_animator animator = *stn_seat_animator(seat);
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

static void take_turn(stn_seat seat) {
    stn_turn *turn = &seat.group->parts.turns[seat.row];
    const stn_player *player = stn_seat_player(seat);
    turn->event_count = 0;
    turn->overflowed = turn->unfinished = turn->has_news = false;
    if (turn->paused) {
        if (player)
            hold_still(stn_seat_animator(seat));
        return;
    }
    advance_acts(seat, turn);
    if (player) {
        stn_anim_queue queue = {.items = turn->events, .capacity = STN_TURN_EVENTS};
        turn->speed = turn->speed < 0 ? player->speed : turn->speed;
        turn->overflowed = !update_animator(seat, turn, &queue);
        turn->event_count = turn->overflowed ? 0 : (uint8_t)queue.count;
        turn->unfinished |= turn->overflowed;
        turn->has_news = turn->unfinished || queue.count > 0 ||
                         playing_gait(stn_seat_animator(seat)) != player->reported;
    }
    if (!turn->unfinished)
        finish_turn(seat, turn, true);
}

static void take_turns(size_t index, void *context) {
    stn_group *group = context;
    uint32_t first = (uint32_t)index * ADVANCE_ROWS_PER_TASK, end = first + ADVANCE_ROWS_PER_TASK;
    end = end < group->store->count ? end : group->store->count;
    STN_EACH_MARKED(row, group, STN_MARK_PLAYING, first, end) {
        fetch_acts_ahead(group, row, end);
        take_turn((stn_seat){group, row});
    }
}

static void tell_of_turn(stn_seat seat, stn_turn *turn) {
    stn_anim_queue queue = {
        .items = turn->events, .capacity = STN_TURN_EVENTS, .count = turn->event_count};
    bool animated = true;
    if (turn->overflowed) {
        queue = (stn_anim_queue){.items = seat.group->stage->anim_events,
                                 .capacity = STN_MOST_ANIM_EVENTS};
        animated = update_animator(seat, turn, &queue);
        if (!animated)
            (void)stn_machine_report(stn_seat_machine(seat), STANCE_EVENT_OVERFLOW);
    }
    if (turn->unfinished)
        finish_turn(seat, turn, animated);
    stn_seat_announce(seat, &queue);
    stn_player *player = stn_seat_player(seat);
    uint16_t gait = player ? playing_gait(stn_seat_animator(seat)) : 0;
    if (player && gait != player->reported) {
        player->reported = gait;
        if (gait)
            stn_seat_report(
                seat, (stance_report){.kind = STANCE_REPORT_GAIT,
                                      .text = stance_activity_name((stance_activity)(gait - 1))});
    }
    stn_seat_tidy_acts(seat);
}

static uint32_t playing_rows(const stn_group *group) {
    return group->parts.marked[STN_MARK_PLAYING] > 0 ? group->store->count : 0;
}

void stn_stage_advance(stance_stage *stage) {
    for (uint32_t rank = 0; rank < stage->world.order_count; rank++) {
        stn_group *group = stn_stage_group_at(stage, rank);
        uint32_t end = playing_rows(group);
        STN_EACH_MARKED(row, group, STN_MARK_PLAYING, 0, end) {
            fetch_acts_ahead(group, row, end);
            plan_turn((stn_seat){group, row});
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
                tell_of_turn((stn_seat){group, row}, &group->parts.turns[row]);
        }
    }
}
