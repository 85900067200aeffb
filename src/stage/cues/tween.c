#include "stage/cues/tween.h"

#include "base/text.h"
#include "chart/symbols.h"
#include "stage/cues/chart_cues.h"

enum { TWEEN_ACCUMULATES = STN_PLAN_FIRST_OWN };

static const char *describe_tween(const stance_cue_desc *desc, stn_cue *cue, stn_cue_texts *texts) {
    const stance_tween *tween = desc->tween;
    if (!tween->value)
        return "a tween needs the name of a value";
    cue->name = tween->value;
    cue->plan =
        (stn_cue_plan){.kind = STN_CUE_TWEEN,
                       .mode = stn_enum_byte((unsigned)tween->curve),
                       .ease = stn_enum_byte((unsigned)tween->ease),
                       .flags = (stn_chain_flags(tween->chained, tween->detached, tween->forever) |
                                 stn_flag_if(tween->relative, STN_PLAN_RELATIVE) |
                                 stn_flag_if(tween->yoyo, STN_PLAN_YOYO) |
                                 stn_flag_if(tween->accumulate, TWEEN_ACCUMULATES)),
                       .numbers = {tween->to, tween->seconds, tween->delay, tween->repeat}};
    texts->numbers[STN_TWEEN_TO] = tween->expressions.to;
    texts->numbers[STN_TWEEN_SECONDS] = tween->expressions.seconds;
    texts->numbers[STN_TWEEN_DELAY] = tween->expressions.delay;
    texts->numbers[STN_TWEEN_REPEAT] = tween->expressions.repeat;
    return tween->accumulate && (!tween->relative || tween->yoyo)
               ? "only a relative tween that is no yoyo can accumulate"
               : NULL;
}

static void caption_tween(stn_caption *caption, const stn_cue *cue) {
    stn_caption_add(caption, "tween ", cue->name);
    stn_caption_number(caption, cue->plan.flags & STN_PLAN_RELATIVE ? " by " : " to ", cue,
                       STN_TWEEN_TO);
    stn_caption_number(caption, " in ", cue, STN_TWEEN_SECONDS);
    stn_caption_add(caption, cue->plan.flags & TWEEN_ACCUMULATES ? " and accumulate" : "", "");
}

static const char *const tween_axis_names[] = {"x", "y", "z", "yaw"};

static stance_result find_tweened(const stance_chart *chart, const char *name, uint32_t *value) {
    size_t size = strlen(name);
    if (!stn_chart_find_symbol(chart, name, size))
        for (*value = 0; *value < STN_FIRST_VARIABLE; ++*value)
            if (stn_text_equal_folded(name, size, tween_axis_names[*value],
                                      strlen(tween_axis_names[*value])))
                return stn_ok();
    stance_variable_id variable = 0;
    stance_result result = stn_chart_resolve_variable(chart, name, &variable);
    *value = variable + STN_FIRST_VARIABLE - 1;
    if (result.ok &&
        (chart->variables[variable - 1].shared || chart->variables[variable - 1].textual))
        return stn_refuse(STANCE_UNKNOWN_NAME,
                          "\"%s\" is shared or holds text, so it cannot be tweened", name);
    return result;
}

static stance_result resolve_tween(const stance_chart *chart, const stn_cue *cue, uint32_t *what) {
    return find_tweened(chart, cue->name, what);
}

static bool tweens_an_axis(uint32_t what) {
    return what < STN_FIRST_VARIABLE;
}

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
    double *numbers = instance->numbers;
    double from =
        instance->what < STN_FIRST_VARIABLE
            ? stn_target_axis(ref, instance->what)
            : stn_store_get(ref.group->store, ref.row, instance->what - STN_FIRST_VARIABLE + 1);
    numbers[STN_TWEEN_FROM] = stn_cue_tame(instance->kind, STN_TWEEN_FROM, from);
    if (instance->flags & STN_PLAN_RELATIVE)
        numbers[STN_TWEEN_TO] = stn_clamp_to_float(numbers[STN_TWEEN_TO] + numbers[STN_TWEEN_FROM]);
    instance->phase = STN_INSTANCE_RUNNING;
    stn_instance_take_over(ref, instance);
}

static double tween_last_value(const stn_cue_instance *instance) {
    return instance->numbers[instance->flags & STN_PLAN_YOYO ? STN_TWEEN_FROM : STN_TWEEN_TO];
}

/* Moves one that accumulates on to the play this many later. */
static void carry_forward(stn_cue_instance *instance, double plays) {
    double *numbers = instance->numbers, by = numbers[STN_TWEEN_TO] - numbers[STN_TWEEN_FROM];
    if (!(instance->flags & TWEEN_ACCUMULATES) || plays == 0)
        return;
    numbers[STN_TWEEN_FROM] = stn_clamp_to_float(numbers[STN_TWEEN_TO] + by * (plays - 1));
    numbers[STN_TWEEN_TO] = stn_clamp_to_float(numbers[STN_TWEEN_FROM] + by);
}

static stance_result begin_tween(stn_target_ref ref, stn_cue_instance *instance,
                                 stn_animator_access *access) {
    (void)access;
    double *numbers = instance->numbers;
    for (unsigned number = STN_TWEEN_TO; number <= STN_TWEEN_REPEAT; number++)
        stn_instance_read(ref, instance, number);
    numbers[STN_TWEEN_REPEAT] = floor(numbers[STN_TWEEN_REPEAT]);
    instance->phase = STN_INSTANCE_DELAYED;
    if (numbers[STN_TWEEN_DELAY] > 0)
        return stn_ok();
    stn_instance_take_over(ref, instance);
    if (numbers[STN_TWEEN_SECONDS] > 0 || (instance->flags & STN_PLAN_ENDLESS))
        return stn_ok();
    /* One that takes no time is done at once, so that the next cue starts from its value. */
    take_hold(ref, instance);
    carry_forward(instance, numbers[STN_TWEEN_REPEAT]);
    set_tweened(ref, instance, tween_last_value(instance), true);
    instance->phase = STN_INSTANCE_ENDED;
    return stn_ok();
}

static double tween_value_at(const stn_cue_instance *instance, double time) {
    const double *numbers = instance->numbers;
    double seconds = numbers[STN_TWEEN_SECONDS];
    if (fabs(time - seconds) <= STN_TIME_SLACK)
        return numbers[STN_TWEEN_TO];
    double part = stance_curve_at((stance_curve)instance->mode, (stance_ease)instance->ease,
                                  time < seconds ? time / seconds : 2 - time / seconds);
    return numbers[STN_TWEEN_FROM] + (numbers[STN_TWEEN_TO] - numbers[STN_TWEEN_FROM]) * part;
}

/* A repeat is drawn from its start, and not sliding back there from the end of the play before. A
 * heading that has gone whole turns is there already. */
static void draw_from_start(stn_target_ref ref, const stn_cue_instance *instance) {
    double from = instance->numbers[STN_TWEEN_FROM];
    if (!tweens_an_axis(instance->what) || (instance->flags & (STN_PLAN_YOYO | TWEEN_ACCUMULATES)))
        return;
    if (instance->what != STN_AXIS_YAW ||
        fabs(stn_wrap_heading(instance->numbers[STN_TWEEN_TO] - from)) > 0.01)
        stn_target_jump(ref, instance->what, from);
}

static void advance_tween(stn_target_ref ref, stn_cue_instance *instance, stn_cue_step *step) {
    double *numbers = instance->numbers;
    if (instance->phase == STN_INSTANCE_RUNNING && instance->elapsed <= STN_TIME_SLACK)
        draw_from_start(ref, instance);
    instance->elapsed = stn_clamp_to_float(instance->elapsed + step->seconds);
    if (instance->phase == STN_INSTANCE_DELAYED) {
        if (!stn_time_reached(instance->elapsed, numbers[STN_TWEEN_DELAY]))
            return;
        instance->elapsed -= numbers[STN_TWEEN_DELAY];
        take_hold(ref, instance);
    }
    double length = numbers[STN_TWEEN_SECONDS] * (instance->flags & STN_PLAN_YOYO ? 2 : 1);
    if (!stn_time_reached(instance->elapsed, length)) {
        set_tweened(ref, instance, tween_value_at(instance, instance->elapsed), false);
        return;
    }
    bool endless = instance->flags & STN_PLAN_ENDLESS;
    double plays =
        length > STN_TIME_SLACK ? floor((instance->elapsed + STN_TIME_SLACK) / length) : INFINITY;
    if (plays < 1)
        plays = 1;
    if (!endless && plays > numbers[STN_TWEEN_REPEAT]) {
        carry_forward(instance, numbers[STN_TWEEN_REPEAT]);
        set_tweened(ref, instance, tween_last_value(instance), false);
        instance->phase = STN_INSTANCE_ENDED;
        return;
    }
    numbers[STN_TWEEN_REPEAT] -= endless ? 0 : plays;
    instance->elapsed = isfinite(plays) ? instance->elapsed - plays * length : 0;
    carry_forward(instance, isfinite(plays) ? plays : 1);
    if (instance->elapsed <= STN_TIME_SLACK) {
        bool ends_at_from = instance->flags & (STN_PLAN_YOYO | TWEEN_ACCUMULATES);
        set_tweened(ref, instance, numbers[ends_at_from ? STN_TWEEN_FROM : STN_TWEEN_TO], false);
        return;
    }
    draw_from_start(ref, instance);
    set_tweened(ref, instance, tween_value_at(instance, instance->elapsed), false);
}

static stance_result find_cancelled_tweens(stn_target_ref ref, const char *value,
                                           stn_cue_filter *filter) {
    filter->by_what = *value;
    return *value ? find_tweened(ref.group->chart, value, &filter->what) : stn_ok();
}

static void write_tween(stn_target_ref ref, const stn_cue_instance *instance, stn_writer *writer) {
    uint32_t what = instance->what;
    stn_write_text(writer, tweens_an_axis(what)
                               ? tween_axis_names[what]
                               : ref.group->chart->variables[what - STN_FIRST_VARIABLE].name);
}

static bool read_tween(stn_target_ref ref, stn_cue_instance *instance, stn_reader *reader,
                       const char **name) {
    *name = stn_read_text(reader);
    bool found = find_tweened(ref.group->chart, *name, &instance->what).ok;
    instance->what = found ? instance->what : 0;
    return found;
}

const stn_cue_type stn_tween_cue = {
    .name = "tween",
    .desc_offset = offsetof(stance_cue_desc, tween),
    .number_count = STN_TWEEN_NUMBERS,
    .number_names = {"to", "seconds", "delay", "repeat", "from"},
    .unsigned_numbers = 1 << STN_TWEEN_SECONDS | 1 << STN_TWEEN_DELAY | 1 << STN_TWEEN_REPEAT,
    .last_mode = STANCE_CURVE_BOUNCE,
    .mode_name = "curve or ease",
    .rivals = STN_RIVALS_SAME_WHAT,
    .describe = describe_tween,
    .caption = caption_tween,
    .resolve = resolve_tween,
    .moves = tweens_an_axis,
    .begin = begin_tween,
    .advance = advance_tween,
    .find_cancelled = find_cancelled_tweens,
    .write = write_tween,
    .read = read_tween,
};

stance_result stance_chart_add_tween(stance_chart *chart, const char *state,
                                     const stance_tween *tween) {
    return stn_chart_add_cue(chart, state, (stance_cue_desc){.tween = tween});
}
