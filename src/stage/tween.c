/* Tweens. Advancing one touches its own row alone, so it may run on any thread. */
#include "stage/act.h"

static void set_tweened(stn_seat seat, const stn_act *act, double value, bool jumps) {
    if (act->what < STN_FIRST_VARIABLE) {
        (jumps ? stn_seat_jump : stn_seat_move)(seat, act->what, value);
        return;
    }
    stance_variable_id variable = act->what - STN_FIRST_VARIABLE + 1;
    bool integer = seat.group->chart->variables[variable - 1].integer;
    stn_store_column(seat.group->store, variable)[seat.row] =
        stn_value_from_number(integer, integer ? round(value) : stn_clamp_to_float(value));
}

static void take_hold(stn_seat seat, stn_act *act) {
    double *numbers = act->plan.numbers;
    double from =
        act->what < STN_FIRST_VARIABLE
            ? stn_seat_axis(seat, act->what)
            : stn_store_get(seat.group->store, seat.row, act->what - STN_FIRST_VARIABLE + 1);
    numbers[STN_TWEEN_FROM] = stn_plan_tame(&act->plan, STN_TWEEN_FROM, from);
    if (act->plan.flags & STN_PLAN_RELATIVE)
        numbers[STN_TWEEN_TO] = stn_clamp_to_float(numbers[STN_TWEEN_TO] + numbers[STN_TWEEN_FROM]);
    act->phase = STN_ACT_RUNNING;
    stn_act_take_over(seat, act);
}

static double tween_last_value(const stn_act *act) {
    return act->plan.numbers[act->plan.flags & STN_PLAN_YOYO ? STN_TWEEN_FROM : STN_TWEEN_TO];
}

void stn_tween_begin(stn_seat seat, stn_act *act) {
    double *numbers = act->plan.numbers;
    for (unsigned number = STN_TWEEN_TO; number <= STN_TWEEN_REPEAT; number++)
        stn_act_read(seat, act, number);
    numbers[STN_TWEEN_REPEAT] = floor(numbers[STN_TWEEN_REPEAT]);
    act->phase = STN_ACT_DELAYED;
    if (numbers[STN_TWEEN_DELAY] > 0)
        return;
    stn_act_take_over(seat, act);
    if (numbers[STN_TWEEN_SECONDS] > 0 || (act->plan.flags & STN_PLAN_ENDLESS))
        return;
    /* One that takes no time is done at once, so that the next cue starts from its value. */
    take_hold(seat, act);
    set_tweened(seat, act, tween_last_value(act), true);
    act->phase = STN_ACT_ENDED;
}

static double tween_value_at(const stn_act *act, double time) {
    const double *numbers = act->plan.numbers;
    double seconds = numbers[STN_TWEEN_SECONDS];
    if (fabs(time - seconds) <= STN_TIME_SLACK)
        return numbers[STN_TWEEN_TO];
    double part = stance_curve_at((stance_curve)act->plan.mode, (stance_ease)act->plan.ease,
                                  time < seconds ? time / seconds : 2 - time / seconds);
    return numbers[STN_TWEEN_FROM] + (numbers[STN_TWEEN_TO] - numbers[STN_TWEEN_FROM]) * part;
}

void stn_tween_advance(stn_seat seat, stn_act *act, double seconds) {
    double *numbers = act->plan.numbers;
    act->elapsed = stn_clamp_to_float(act->elapsed + seconds);
    if (act->phase == STN_ACT_DELAYED) {
        if (!stn_time_reached(act->elapsed, numbers[STN_TWEEN_DELAY]))
            return;
        act->elapsed -= numbers[STN_TWEEN_DELAY];
        take_hold(seat, act);
    }
    double length = numbers[STN_TWEEN_SECONDS] * (act->plan.flags & STN_PLAN_YOYO ? 2 : 1);
    if (!stn_time_reached(act->elapsed, length)) {
        set_tweened(seat, act, tween_value_at(act, act->elapsed), false);
        return;
    }
    bool endless = act->plan.flags & STN_PLAN_ENDLESS;
    double plays =
        length > STN_TIME_SLACK ? floor((act->elapsed + STN_TIME_SLACK) / length) : INFINITY;
    if (plays < 1)
        plays = 1;
    if (!endless && plays > numbers[STN_TWEEN_REPEAT]) {
        set_tweened(seat, act, tween_last_value(act), false);
        act->phase = STN_ACT_ENDED;
        return;
    }
    numbers[STN_TWEEN_REPEAT] -= endless ? 0 : plays;
    act->elapsed = isfinite(plays) ? act->elapsed - plays * length : 0;
    set_tweened(seat, act,
                act->elapsed <= STN_TIME_SLACK ? tween_last_value(act)
                                               : tween_value_at(act, act->elapsed),
                false);
}
