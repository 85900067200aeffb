#include "stage/cues/knockback.h"

#include "stage/cues/chart_cues.h"

#include <stance/moving.h>

#define KNOCKBACK_DEFAULT_SECONDS 0.25

enum { KNOCKED_BY_OFFSET, KNOCKED_FROM_TARGET };
enum {
    KNOCKBACK_X,
    KNOCKBACK_Y,
    KNOCKBACK_Z,
    KNOCKBACK_SECONDS,
    KNOCKBACK_FROM,
    KNOCKBACK_DISTANCE,
    KNOCKBACK_NUMBERS
};

static const char *describe_knockback(const stance_cue_desc *desc, stn_cue *cue,
                                      stn_cue_texts *texts) {
    const stance_knockback *shove = desc->knockback;
    bool has_offset = shove->by.x != 0 || shove->by.y != 0 || shove->by.z != 0 ||
                      shove->expressions.x || shove->expressions.y || shove->expressions.z;
    bool has_source = shove->from != 0 || shove->expressions.from;
    bool has_distance = shove->distance != 0 || shove->expressions.distance;
    cue->plan =
        (stn_cue_plan){.kind = STN_CUE_KNOCKBACK,
                       .mode = has_distance ? KNOCKED_FROM_TARGET : KNOCKED_BY_OFFSET,
                       .flags = stn_chain_flags(shove->chained, shove->detached, false),
                       .numbers = {shove->by.x, shove->by.y, shove->by.z,
                                   shove->seconds != 0 ? shove->seconds : KNOCKBACK_DEFAULT_SECONDS,
                                   shove->from, shove->distance}};
    *texts = (stn_cue_texts){.numbers = {shove->expressions.x, shove->expressions.y,
                                         shove->expressions.z, shove->expressions.seconds,
                                         shove->expressions.from, shove->expressions.distance}};
    if (has_offset && (has_source || has_distance))
        return "a knockback takes either `by`, or `from` and a `distance`";
    return has_source && !has_distance ? "a knockback from a target needs a distance" : NULL;
}

static void caption_knockback(stn_caption *caption, const stn_cue *cue) {
    if (cue->plan.mode == KNOCKED_FROM_TARGET) {
        stn_caption_number(caption, "knockback ", cue, KNOCKBACK_DISTANCE);
        stn_caption_number(caption, " from ", cue, KNOCKBACK_FROM);
    } else {
        stn_caption_point(caption, "knockback ", cue, KNOCKBACK_X);
    }
    stn_caption_number(caption, " in ", cue, KNOCKBACK_SECONDS);
}

static stance_result begin_knockback(stn_target_ref ref, stn_cue_instance *instance,
                                     stn_animator_access *access) {
    (void)access;
    double *numbers = instance->numbers;
    for (unsigned number = 0; number < KNOCKBACK_NUMBERS; number++)
        stn_instance_read(ref, instance, number);
    if (instance->mode == KNOCKED_BY_OFFSET)
        return stn_ok();
    stn_target_ref source =
        stn_stage_lookup(ref.group->stage, stn_target_from_number(numbers[KNOCKBACK_FROM]));
    double away[3] = {0};
    for (uint32_t axis = STN_AXIS_X; source.group && axis <= STN_AXIS_Z; axis += 2)
        away[axis] = stn_target_axis(ref, axis) - stn_target_axis(source, axis);
    (void)stn_normalise_or_back_off(away, stn_target_axis(ref, STN_AXIS_YAW));
    for (unsigned axis = 0; axis < 3; axis++)
        numbers[KNOCKBACK_X + axis] = stn_clamp_to_float(away[axis] * numbers[KNOCKBACK_DISTANCE]);
    return stn_ok();
}

/* It slows evenly, as under friction. */
static double part_covered(double time, double seconds) {
    return stance_curve_at(STANCE_CURVE_QUAD, STANCE_EASE_OUT, time > 0 ? time / seconds : 0);
}

static void advance_knockback(stn_target_ref ref, stn_cue_instance *instance, stn_cue_step *step) {
    if (step->seconds == 0)
        return;
    double seconds = instance->numbers[KNOCKBACK_SECONDS];
    double before = seconds > 0 ? part_covered(instance->elapsed, seconds) : 0;
    instance->elapsed = stn_clamp_to_float(instance->elapsed + step->seconds);
    bool ends = stn_time_reached(instance->elapsed, seconds);
    double part = (ends ? 1 : part_covered(instance->elapsed, seconds)) - before;
    for (uint32_t axis = 0; axis < 3; axis++)
        stn_target_move(ref, axis,
                        stn_target_axis(ref, axis) + instance->numbers[KNOCKBACK_X + axis] * part);
    if (ends)
        instance->phase = STN_INSTANCE_ENDED;
}

const stn_cue_type stn_knockback_cue = {
    .name = "knockback",
    .desc_offset = offsetof(stance_cue_desc, knockback),
    .number_count = KNOCKBACK_NUMBERS,
    .number_names = {"by", "by", "by", "seconds", "from", "distance"},
    .unsigned_numbers = 1 << KNOCKBACK_SECONDS | 1 << KNOCKBACK_FROM,
    .last_mode = KNOCKED_FROM_TARGET,
    .describe = describe_knockback,
    .caption = caption_knockback,
    .moves = stn_cue_always_moves,
    .begin = begin_knockback,
    .advance = advance_knockback,
};

stance_result stance_chart_add_knockback(stance_chart *chart, const char *state,
                                         const stance_knockback *knockback) {
    return stn_chart_add_cue(chart, state, (stance_cue_desc){.knockback = knockback});
}
