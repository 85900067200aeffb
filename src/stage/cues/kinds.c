#include "stage/cues/kinds.h"

#include "stage/cues/box.h"
#include "stage/cues/gait.h"
#include "stage/cues/ik.h"
#include "stage/cues/knockback.h"
#include "stage/cues/motion.h"
#include "stage/cues/play.h"
#include "stage/cues/turn.h"
#include "stage/cues/tween.h"

#include <string.h>

static const stn_cue_type visit_type = {.name = "visit"};

const stn_cue_type *const stn_cue_types[STN_CUE_KINDS + 1] = {
    /* clang-format off */
    [STN_CUE_PLAY] = &stn_play_cue,
    [STN_CUE_GAIT] = &stn_gait_cue,
    [STN_CUE_TWEEN] = &stn_tween_cue,
    [STN_CUE_MOTION] = &stn_motion_cue,
    [STN_CUE_TURN] = &stn_turn_cue,
    [STN_CUE_KNOCKBACK] = &stn_knockback_cue,
    [STN_CUE_BOX] = &stn_box_cue,
    [STN_CUE_IK] = &stn_ik_cue,
    [STN_INSTANCE_VISIT] = &visit_type,
    /* clang-format on */
};

bool stn_cue_always_moves(uint32_t what) {
    (void)what;
    return true;
}

const char *stn_cue_kind_name(unsigned kind) {
    return stn_cue_types[kind]->name;
}

static bool is_unsigned_number(unsigned kind, unsigned number) {
    return stn_cue_types[kind]->unsigned_numbers >> number & 1;
}

double stn_cue_tame(unsigned kind, unsigned number, double value) {
    if (!isfinite(value) || (value < 0 && is_unsigned_number(kind, number)))
        return 0;
    return stn_clamp_to_float(value);
}

static bool plan_modes_are_valid(const stn_cue_plan *plan) {
    return plan->mode <= stn_cue_types[plan->kind]->last_mode && plan->ease <= STANCE_EASE_OUT;
}

/* STN_PLAN_NUMBERS when all are good. */
static unsigned first_bad_number(const stn_cue_plan *plan) {
    for (unsigned number = 0; number < STN_PLAN_NUMBERS; number++) {
        double value = plan->numbers[number];
        bool is_used = number < stn_cue_types[plan->kind]->number_count;
        if (value != (is_used ? stn_cue_tame(plan->kind, number, value) : 0))
            return number;
    }
    return STN_PLAN_NUMBERS;
}

bool stn_plan_is_valid(const stn_cue_plan *plan) {
    return plan->kind < STN_CUE_KINDS && plan_modes_are_valid(plan) &&
           first_bad_number(plan) == STN_PLAN_NUMBERS;
}

static stance_result check_cue_plan(const stn_faults *faults, const stn_cue_plan *plan) {
    const stn_cue_type *type = stn_cue_types[plan->kind];
    if (!plan_modes_are_valid(plan))
        return stn_fault(faults, STANCE_BAD_ARGUMENT, "a %s has an unknown %s", type->name,
                         type->mode_name ? type->mode_name : "mode");
    unsigned bad = first_bad_number(plan);
    if (bad == STN_PLAN_NUMBERS)
        return stn_ok();
    STN_ASSERT(bad < type->number_count && type->number_names[bad]);
    return stn_fault(faults, STANCE_BAD_ARGUMENT, "a %s's `%s` must be finite%s", type->name,
                     type->number_names[bad],
                     is_unsigned_number(plan->kind, bad) ? " and not negative" : "");
}

/* STN_CUE_KINDS unless exactly one kind is described. */
static unsigned described_kind(const stance_cue_desc *desc) {
    unsigned found = 0, count = 0;
    for (unsigned kind = 0; kind < STN_CUE_KINDS; kind++) {
        const void *given;
        memcpy(&given, (const char *)desc + stn_cue_types[kind]->desc_offset, sizeof given);
        found = given ? kind : found;
        count += given != NULL;
    }
    return count == 1 ? found : STN_CUE_KINDS;
}

static bool has_cue_texts(const stn_cue_texts *texts) {
    bool has = texts->path != NULL;
    for (unsigned number = 0; number < STN_PLAN_NUMBERS; number++)
        has |= texts->numbers[number] != NULL;
    return has;
}

stance_result stn_cue_describe(const stn_faults *faults, const stance_cue_desc *desc, stn_cue *cue,
                               stn_cue_texts *texts) {
    stn_cue_texts found = {0};
    unsigned kind = described_kind(desc);
    *cue = (stn_cue){.plan.kind = (uint8_t)kind, .name = "", .layer = "", .place = desc->place};
    if (desc->motion && desc->motion->path_count > STANCE_MAX_PATH_POINTS)
        return stn_refuse(STANCE_TOO_LARGE, "a path has at most %d points", STANCE_MAX_PATH_POINTS);
    const char *problem =
        kind < STN_CUE_KINDS
            ? stn_cue_types[kind]->describe(desc, cue, &found)
            : "a cue is exactly one of a play, a gait, a tween, a motion or the like";
    if (!problem && !texts && has_cue_texts(&found))
        problem = "only a chart's own cues can have expressions";
    if (problem)
        return stn_fault(faults, STANCE_BAD_ARGUMENT, "%s", problem);
    STN_ASSERT(cue->plan.kind == kind && stn_plan_has_path(&cue->plan) == (cue->path_count > 0));
    if (texts)
        *texts = found;
    return check_cue_plan(faults, &cue->plan);
}
