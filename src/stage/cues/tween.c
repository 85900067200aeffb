/* Tweens. Advancing one touches its own row alone, so it may run on any thread. */
#include "stage/cues/tween.h"

#include "stage/world/place.h"

static void set_tweened(stn_target_ref ref, const stn_cue_instance *instance, double value,
                        bool jumps) {
    if (instance->what < STN_FIRST_VARIABLE) {
        (jumps ? stn_target_jump : stn_target_move)(ref, instance->what, value);
        return;
    }
    stance_variable_id variable = instance->what - STN_FIRST_VARIABLE + 1;
    bool integer = ref.group->chart->variables[variable - 1].integer;
    stn_store_column(ref.group->store, variable)[ref.row] =
        stn_value_from_number(integer, integer ? round(value) : stn_clamp_to_float(value));
}

static void take_hold(stn_target_ref ref, stn_cue_instance *instance) {
    double *numbers = instance->plan.numbers;
    double from =
        instance->what < STN_FIRST_VARIABLE
            ? stn_target_axis(ref, instance->what)
            : stn_store_get(ref.group->store, ref.row, instance->what - STN_FIRST_VARIABLE + 1);
    numbers[STN_TWEEN_FROM] = stn_plan_tame(&instance->plan, STN_TWEEN_FROM, from);
    if (instance->plan.flags & STN_PLAN_RELATIVE)
        numbers[STN_TWEEN_TO] = stn_clamp_to_float(numbers[STN_TWEEN_TO] + numbers[STN_TWEEN_FROM]);
    instance->phase = STN_INSTANCE_RUNNING;
    stn_instance_take_over(ref, instance);
}

static double tween_last_value(const stn_cue_instance *instance) {
    return instance->plan
        .numbers[instance->plan.flags & STN_PLAN_YOYO ? STN_TWEEN_FROM : STN_TWEEN_TO];
}

void stn_tween_begin(stn_target_ref ref, stn_cue_instance *instance) {
    double *numbers = instance->plan.numbers;
    for (unsigned number = STN_TWEEN_TO; number <= STN_TWEEN_REPEAT; number++)
        stn_instance_read(ref, instance, number);
    numbers[STN_TWEEN_REPEAT] = floor(numbers[STN_TWEEN_REPEAT]);
    instance->phase = STN_INSTANCE_DELAYED;
    if (numbers[STN_TWEEN_DELAY] > 0)
        return;
    stn_instance_take_over(ref, instance);
    if (numbers[STN_TWEEN_SECONDS] > 0 || (instance->plan.flags & STN_PLAN_ENDLESS))
        return;
    /* One that takes no time is done at once, so that the next cue starts from its value. */
    take_hold(ref, instance);
    set_tweened(ref, instance, tween_last_value(instance), true);
    instance->phase = STN_INSTANCE_ENDED;
}

static double tween_value_at(const stn_cue_instance *instance, double time) {
    const double *numbers = instance->plan.numbers;
    double seconds = numbers[STN_TWEEN_SECONDS];
    if (fabs(time - seconds) <= STN_TIME_SLACK)
        return numbers[STN_TWEEN_TO];
    double part =
        stance_curve_at((stance_curve)instance->plan.mode, (stance_ease)instance->plan.ease,
                        time < seconds ? time / seconds : 2 - time / seconds);
    return numbers[STN_TWEEN_FROM] + (numbers[STN_TWEEN_TO] - numbers[STN_TWEEN_FROM]) * part;
}

void stn_tween_advance(stn_target_ref ref, stn_cue_instance *instance, double seconds) {
    double *numbers = instance->plan.numbers;
    instance->elapsed = stn_clamp_to_float(instance->elapsed + seconds);
    if (instance->phase == STN_INSTANCE_DELAYED) {
        if (!stn_time_reached(instance->elapsed, numbers[STN_TWEEN_DELAY]))
            return;
        instance->elapsed -= numbers[STN_TWEEN_DELAY];
        take_hold(ref, instance);
    }
    double length = numbers[STN_TWEEN_SECONDS] * (instance->plan.flags & STN_PLAN_YOYO ? 2 : 1);
    if (!stn_time_reached(instance->elapsed, length)) {
        set_tweened(ref, instance, tween_value_at(instance, instance->elapsed), false);
        return;
    }
    bool endless = instance->plan.flags & STN_PLAN_ENDLESS;
    double plays =
        length > STN_TIME_SLACK ? floor((instance->elapsed + STN_TIME_SLACK) / length) : INFINITY;
    if (plays < 1)
        plays = 1;
    if (!endless && plays > numbers[STN_TWEEN_REPEAT]) {
        set_tweened(ref, instance, tween_last_value(instance), false);
        instance->phase = STN_INSTANCE_ENDED;
        return;
    }
    numbers[STN_TWEEN_REPEAT] -= endless ? 0 : plays;
    instance->elapsed = isfinite(plays) ? instance->elapsed - plays * length : 0;
    set_tweened(ref, instance,
                instance->elapsed <= STN_TIME_SLACK ? tween_last_value(instance)
                                                    : tween_value_at(instance, instance->elapsed),
                false);
}
