/* What all kinds of act share: starting, chaining, ending, and `done`. */
#include "stage/act.h"

double stn_act_evaluate(stn_seat seat, const stn_act *act, const stn_expression *expression) {
    return stn_machine_evaluate(stn_seat_machine(seat), act->state, expression);
}

bool stn_act_read(stn_seat seat, stn_act *act, unsigned number) {
    const stn_cue *cue = stn_act_cue(seat, act);
    if (!cue || !cue->expressions[number])
        return false;
    act->plan.numbers[number] =
        stn_plan_tame(&act->plan, number, stn_act_evaluate(seat, act, cue->expressions[number]));
    return true;
}

void stn_act_take_over(stn_seat seat, const stn_act *act) {
    for (stn_act *older = stn_first_act(seat); older && older != act;
         older = stn_act_at(seat, older->next)) {
        unsigned kind = act->plan.kind;
        if (older->plan.kind == kind &&
            (kind == STN_CUE_MOTION ||
             (kind == STN_CUE_TWEEN ? older->what == act->what : older->visit == act->visit)))
            older->phase = STN_ACT_ENDED;
    }
}

stance_result stn_act_begin(stn_seat seat, stn_act *act, stn_performer *performer) {
    act->phase = STN_ACT_RUNNING;
    act->after = 0;
    if (act->plan.kind == STN_CUE_PLAY)
        return stn_play_begin(seat, act, performer);
    if (act->plan.kind == STN_CUE_TWEEN)
        stn_tween_begin(seat, act);
    else if (act->plan.kind == STN_CUE_MOTION)
        stn_motion_begin(seat, act);
    else
        stn_act_take_over(seat, act);
    return stn_ok();
}

static stance_result bind_act_to_rig(stn_seat seat, const stn_cue *cue, stn_act *act) {
    const stn_player *player = stn_seat_player(seat);
    stn_binding binding;
    if (!player)
        return stn_refuse(STANCE_UNKNOWN_CLIP, "the target has no rig to play clips from");
    if (cue->id) {
        STN_TRY(stn_group_prepare_cast(seat.group, player->cast));
        binding = seat.group->casts[player->cast - 1].bindings[cue->id - 1];
    } else {
        STN_TRY(stn_bind_cue(stn_seat_animator(seat)->setup, cue, &binding));
    }
    act->what = binding.clip;
    act->layer = binding.layer;
    return stn_ok();
}

/* Looks its names up, and makes all the room that it needs. */
static stance_result prepare_act(stn_seat seat, const stn_cue *cue, stn_act *act) {
    const stn_chart_cues *cues = stn_cues_of(seat.group->chart);
    if (cue->id && (cue->id > cues->cue_count || cues->cues[cue->id - 1] != cue))
        return stn_refuse(STANCE_BAD_ARGUMENT, "the cue \"%s\" was made for another chart",
                          cue->base.label);
    *act = (stn_act){
        .cue = cue->id, .what = cue->value, .point_count = cue->path_count, .plan = cue->plan};
    if (stn_plan_needs_rig(&cue->plan))
        STN_TRY(bind_act_to_rig(seat, cue, act));
    if (cue->plan.kind == STN_CUE_TWEEN && !cue->id)
        STN_TRY(stn_tween_find_value(seat.group->chart, cue->name, &act->what));
    if ((stn_act_moves(act) && !stn_seat_need(seat, STN_COLUMN_PLACE)) ||
        !stn_seat_reserve_acts(seat, 2, cue->path_count))
        return stn_out_of_memory();
    return stn_ok();
}

typedef struct {
    stn_act *last, *visit;
    uint32_t count;
    uint32_t unfinished; /* the serial of the visit's newest act that is not over */
} act_survey;

static act_survey survey_acts(stn_seat seat, stance_state_id state) {
    act_survey survey = {0};
    STN_EACH_ACT(act, seat) {
        survey.last = act;
        survey.count += act->plan.kind != STN_ACT_VISIT;
        if (act->state != state || act->plan.kind == STN_CUE_GAIT)
            continue;
        if (stn_act_is(act, STN_ACT_VISIT))
            survey.visit = act;
        else if (!stn_act_is_over(act))
            survey.unfinished = act->serial;
    }
    return survey;
}

static uint32_t next_act_serial(stn_seat seat) {
    stn_act_list *list = stn_seat_part(seat, STN_COLUMN_ACTS);
    list->serial = list->serial == UINT32_MAX ? 1 : list->serial + 1;
    return list->serial;
}

static stn_act *enter_act(stn_seat seat, act_survey survey, stn_act *act, const stn_cue *cue) {
    if (act->state && !survey.visit) {
        stn_act visit = {.serial = next_act_serial(seat),
                         .state = act->state,
                         .phase = STN_ACT_RESTING,
                         .plan.kind = STN_ACT_VISIT};
        visit.visit = visit.serial;
        survey.last = survey.visit = stn_seat_append_act(seat, survey.last, &visit);
    }
    if (survey.visit) {
        act->visit = survey.visit->serial;
        if (stn_plan_is_finite(&act->plan))
            survey.visit->phase = STN_ACT_RUNNING;
    }
    act->serial = next_act_serial(seat);
    stn_act *added = stn_seat_append_act(seat, survey.last, act);
    for (uint32_t point = 0; point < cue->path_count; point++)
        *stn_act_point(seat, added, point) = cue->path[point];
    return added;
}

stance_result stn_seat_start_cue(stn_seat seat, stance_state_id state, const stn_cue *cue) {
    stn_act act;
    STN_TRY(prepare_act(seat, cue, &act));
    bool owned = state && !(cue->plan.flags & STN_PLAN_DETACHED) &&
                 stn_row_is_active(stn_store_row(seat.group->store, seat.row),
                                   seat.group->chart->states[state]);
    act.state = owned ? state : 0;
    act_survey survey = survey_acts(seat, act.state);
    if (survey.count >= STANCE_MAX_RUNNING_CUES)
        return stn_refuse(STANCE_FULL, "a target runs at most %d cues at once",
                          STANCE_MAX_RUNNING_CUES);
    act.after = cue->plan.flags & STN_PLAN_CHAINED ? survey.unfinished : 0;
    act.visit = survey.visit ? survey.visit->serial : owned ? UINT32_MAX : 0;

    stn_performer performer;
    stn_performer_open(&performer, seat);
    /* A clip played by hand may be turned down, and must then leave no trace. */
    if (!act.after && !cue->id && act.plan.kind == STN_CUE_PLAY)
        STN_TRY(stn_act_begin(seat, &act, &performer));
    stn_act *added = enter_act(seat, survey, &act, cue);
    stance_result result = added->phase == STN_ACT_WAITING && !added->after
                               ? stn_act_begin(seat, added, &performer)
                               : stn_ok();
    stn_seat_announce(seat, &performer.queue);
    return result;
}

static void end_act(stn_act *act, stn_performer *performer) {
    if (stn_act_is(act, STN_CUE_PLAY))
        stn_play_stop(act, performer);
    act->phase = STN_ACT_ENDED;
}

void stn_seat_end_visit(stn_seat seat, stance_state_id state) {
    stn_performer performer;
    stn_performer_open(&performer, seat);
    STN_EACH_ACT(act, seat) {
        if (act->state == state)
            end_act(act, &performer);
    }
    stn_seat_drop_ended_acts(seat);
    stn_seat_announce(seat, &performer.queue);
}

stance_result stn_seat_cancel(stn_seat seat, stn_cue_kind kind, const char *name) {
    uint32_t value = 0;
    uint16_t layer = 0;
    if (kind == STN_CUE_TWEEN && *name)
        STN_TRY(stn_tween_find_value(seat.group->chart, name, &value));
    if (kind == STN_CUE_PLAY && stn_seat_player(seat))
        STN_TRY(stn_layer_by_name(stn_seat_animator(seat)->setup, name, &layer));
    stn_performer performer;
    stn_performer_open(&performer, seat);
    STN_EACH_ACT(act, seat) {
        if (stn_act_is(act, kind) && act->layer == layer &&
            (kind != STN_CUE_TWEEN || !*name || act->what == value))
            end_act(act, &performer);
    }
    stn_seat_announce(seat, &performer.queue);
    return stn_ok();
}

bool stn_visit_is_busy(stn_seat seat, const stn_act *visit) {
    for (const stn_act *act = stn_act_at(seat, visit->next); act; act = stn_act_at(seat, act->next))
        if (act->visit == visit->serial && stn_plan_is_finite(&act->plan) && !stn_act_is_over(act))
            return true;
    return false;
}

void stn_seat_tidy_acts(stn_seat seat) {
    STN_EACH_ACT(visit, seat) {
        if (visit->plan.kind != STN_ACT_VISIT || visit->phase != STN_ACT_RUNNING ||
            stn_visit_is_busy(seat, visit))
            continue;
        visit->phase = STN_ACT_RESTING;
        stn_seat_signal(seat, "done", "", visit->serial, 0);
        stn_seat_report(seat, (stance_report){.kind = STANCE_REPORT_DONE, .state = visit->state});
    }
    stn_seat_drop_ended_acts(seat);
}
