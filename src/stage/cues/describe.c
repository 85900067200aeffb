/* From the public descriptions of cues to one checked form. */
#include "base/text.h"
#include "stage/cues/cue.h"

#include <string.h>

#define CUE_DEFAULT_FADE 0.15

static uint8_t chain_flags(bool chained, bool detached, bool endless) {
    return (uint8_t)((chained ? STN_PLAN_CHAINED : 0) | (detached ? STN_PLAN_DETACHED : 0) |
                     (endless ? STN_PLAN_ENDLESS : 0));
}

/* An enum that is out of range has to stay so in a byte. */
static uint8_t enum_byte(unsigned value) {
    return value < UINT8_MAX ? (uint8_t)value : UINT8_MAX;
}

static const char *describe_play(const stance_play *play, stn_cue *cue, const char **texts) {
    if (!play->clip)
        return "a play needs a clip";
    if (play->no_fade && (play->fade != 0 || play->expressions.fade))
        return "a play has both a fade and no_fade";
    cue->name = play->clip;
    cue->layer = play->layer ? play->layer : "";
    cue->plan = (stn_cue_plan){
        .kind = STN_CUE_PLAY,
        .mode = enum_byte((unsigned)play->mode),
        .flags =
            (uint8_t)(chain_flags(play->chained, play->detached, play->mode == STANCE_PLAY_LOOP) |
                      (play->uninterruptible ? STN_PLAN_UNINTERRUPTIBLE : 0)),
        .priority = play->priority,
        .numbers = {play->fade != 0 || play->no_fade ? play->fade : CUE_DEFAULT_FADE,
                    play->rate != 0 ? play->rate : 1, play->start}};
    texts[STN_PLAY_FADE] = play->expressions.fade;
    texts[STN_PLAY_RATE] = play->expressions.rate;
    texts[STN_PLAY_START] = play->expressions.start;
    texts[STN_PLAY_X] = play->expressions.x;
    texts[STN_PLAY_Y] = play->expressions.y;
    texts[STN_PLAY_WEIGHT] = play->expressions.weight;
    return play->expressions.weight && !play->layer ? "a play's weight needs a layer over the base"
                                                    : NULL;
}

static const char *describe_gait(const stance_gait *gait, stn_cue *cue, const char **texts) {
    cue->gaits = gait->clips;
    cue->plan = (stn_cue_plan){.kind = STN_CUE_GAIT, .flags = STN_PLAN_ENDLESS};
    texts[STN_GAIT_SPEED] = gait->speed;
    double walk = gait->clips.walk_clip_speed, run = gait->clips.run_clip_speed;
    return walk >= 0 && run >= 0 && walk <= FLT_MAX && run <= FLT_MAX
               ? NULL
               : "a gait's clip speeds must be finite and not negative";
}

static const char *describe_tween(const stance_tween *tween, stn_cue *cue, const char **texts) {
    if (!tween->value)
        return "a tween needs the name of a value";
    cue->name = tween->value;
    cue->plan = (stn_cue_plan){
        .kind = STN_CUE_TWEEN,
        .mode = enum_byte((unsigned)tween->curve),
        .ease = enum_byte((unsigned)tween->ease),
        .flags = (uint8_t)(chain_flags(tween->chained, tween->detached, tween->forever) |
                           (tween->relative ? STN_PLAN_RELATIVE : 0) |
                           (tween->yoyo ? STN_PLAN_YOYO : 0)),
        .numbers = {tween->to, tween->seconds, tween->delay, tween->repeat}};
    texts[STN_TWEEN_TO] = tween->expressions.to;
    texts[STN_TWEEN_SECONDS] = tween->expressions.seconds;
    texts[STN_TWEEN_DELAY] = tween->expressions.delay;
    texts[STN_TWEEN_REPEAT] = tween->expressions.repeat;
    return NULL;
}

static const char *check_motion_goal(const stance_motion *motion, stn_motion_mode *mode) {
    bool point = motion->to.x != 0 || motion->to.y != 0 || motion->to.z != 0 ||
                 motion->expressions.x || motion->expressions.y || motion->expressions.z;
    bool toward = motion->toward != 0 || motion->expressions.toward;
    bool path = motion->path || motion->path_count > 0 || motion->expressions.path;
    if (point + toward + path + motion->root > 1)
        return "a motion takes only one of a point, a target, a path and root motion";
    if (path && (motion->path_count == 0 || (!motion->path && !motion->expressions.path)))
        return "a motion's path needs its points and their count";
    if (!motion->root && motion->speed == 0 && !motion->expressions.speed)
        return "a motion needs a speed";
    for (size_t i = 0; motion->path && i < motion->path_count; i++)
        if (!stn_vec3_is_finite(motion->path[i]))
            return "a motion's path has a point that is not finite";
    *mode = motion->root ? STN_GO_ROOT : path ? STN_GO_PATH : toward ? STN_GO_TOWARD : STN_GO_POINT;
    return NULL;
}

static const char *describe_motion(const stance_motion *motion, stn_cue *cue, const char **texts) {
    stn_motion_mode mode = STN_GO_POINT;
    const char *problem = check_motion_goal(motion, &mode);
    bool faces = motion->face || motion->turn_speed != 0 || motion->expressions.turn_speed;
    cue->path = motion->path;
    cue->path_count = (uint32_t)motion->path_count;
    cue->plan = (stn_cue_plan){
        .kind = STN_CUE_MOTION,
        .mode = (uint8_t)mode,
        .flags = (uint8_t)(chain_flags(motion->chained, motion->detached,
                                       motion->forever || motion->root) |
                           (motion->level ? STN_PLAN_LEVEL : 0) | (faces ? STN_PLAN_FACE : 0)),
        .numbers = {motion->to.x, motion->to.y, motion->to.z, motion->distance, motion->turn_speed,
                    motion->speed, motion->toward}};
    texts[STN_MOTION_X] = motion->expressions.x;
    texts[STN_MOTION_Y] = motion->expressions.y;
    texts[STN_MOTION_Z] = motion->expressions.z;
    texts[STN_MOTION_DISTANCE] = motion->expressions.distance;
    texts[STN_MOTION_TURN] = motion->expressions.turn_speed;
    texts[STN_MOTION_SPEED] = motion->expressions.speed;
    texts[STN_MOTION_TOWARD] = motion->expressions.toward;
    return problem;
}

/* The name of a number that cannot be negative, and otherwise NULL. */
static const char *unsigned_number_name(unsigned kind, unsigned number) {
    static const char *const names[STN_CUE_KINDS][STN_PLAN_NUMBERS] = {
        [STN_CUE_PLAY] = {"fade", "rate", "start"},
        [STN_CUE_TWEEN] = {NULL, "seconds", "delay", "repeat"},
        [STN_CUE_MOTION] = {NULL, NULL, NULL, "distance", "turn_speed", "speed", "toward"}};
    return names[kind][number];
}

double stn_plan_tame(const stn_cue_plan *plan, unsigned number, double value) {
    if (!isfinite(value) || (value < 0 && unsigned_number_name(plan->kind, number)))
        return 0;
    return stn_clamp_to_float(value);
}

static bool plan_modes_are_valid(const stn_cue_plan *plan) {
    static const uint8_t last_modes[STN_CUE_KINDS] = {STANCE_PLAY_LOOP, 0, STANCE_CURVE_BOUNCE,
                                                      STN_GO_ROOT};
    return plan->mode <= last_modes[plan->kind] && plan->ease <= STANCE_EASE_OUT;
}

/* STN_PLAN_NUMBERS when all are good. */
static unsigned first_bad_number(const stn_cue_plan *plan) {
    unsigned number = 0;
    while (number < STN_PLAN_NUMBERS &&
           stn_plan_tame(plan, number, plan->numbers[number]) == plan->numbers[number])
        number++;
    return number;
}

bool stn_plan_is_valid(const stn_cue_plan *plan) {
    return plan->kind < STN_CUE_KINDS && plan_modes_are_valid(plan) &&
           first_bad_number(plan) == STN_PLAN_NUMBERS;
}

static stance_result check_cue_plan(const stn_faults *faults, const stn_cue_plan *plan) {
    static const char *const kinds[] = {"play", "gait", "tween", "motion"};
    if (!plan_modes_are_valid(plan))
        return stn_fault(faults, STANCE_BAD_ARGUMENT, "a %s has an unknown %s", kinds[plan->kind],
                         plan->kind == STN_CUE_PLAY ? "mode" : "curve or ease");
    unsigned bad = first_bad_number(plan);
    if (bad == STN_PLAN_NUMBERS)
        return stn_ok();
    const char *name = unsigned_number_name(plan->kind, bad);
    return stn_fault(faults, STANCE_BAD_ARGUMENT, "a %s's `%s` must be finite%s", kinds[plan->kind],
                     name ? name : "to", name ? " and not negative" : "");
}

stance_result stn_cue_describe(const stn_faults *faults, const stance_cue_desc *desc, stn_cue *cue,
                               const char **texts) {
    const char *found[STN_PLAN_NUMBERS] = {0};
    *cue = (stn_cue){.name = "", .layer = "", .place = desc->place};
    if (desc->motion && desc->motion->path_count > STANCE_MAX_PATH_POINTS)
        return stn_refuse(STANCE_TOO_LARGE, "a path has at most %d points", STANCE_MAX_PATH_POINTS);
    const char *problem = "a cue is exactly one of a play, a gait, a tween and a motion";
    if (!!desc->play + !!desc->gait + !!desc->tween + !!desc->motion == 1)
        problem = desc->play     ? describe_play(desc->play, cue, found)
                  : desc->gait   ? describe_gait(desc->gait, cue, found)
                  : desc->tween  ? describe_tween(desc->tween, cue, found)
                  : desc->motion ? describe_motion(desc->motion, cue, found)
                                 : problem;
    bool has_texts = desc->motion && desc->motion->expressions.path;
    for (unsigned number = 0; number < STN_PLAN_NUMBERS; number++)
        has_texts |= found[number] != NULL;
    if (!problem && has_texts && !texts)
        problem = "only a chart's own cues can have expressions";
    if (problem)
        return stn_fault(faults, STANCE_BAD_ARGUMENT, "%s", problem);
    if (texts)
        memcpy(texts, found, sizeof found);
    return check_cue_plan(faults, &cue->plan);
}

static const char *const tween_axis_names[] = {"x", "y", "z", "yaw"};

stance_result stn_tween_find_value(const stance_chart *chart, const char *name, uint32_t *value) {
    size_t size = strlen(name);
    if (!stn_chart_find_symbol(chart, name, size))
        for (*value = 0; *value < STN_FIRST_VARIABLE; ++*value)
            if (stn_text_equal_folded(name, size, tween_axis_names[*value],
                                      strlen(tween_axis_names[*value])))
                return stn_ok();
    stance_variable_id variable = 0;
    stance_result result = stn_chart_resolve_variable(chart, name, &variable);
    *value = variable + STN_FIRST_VARIABLE - 1;
    return result;
}

const char *stn_tween_value_name(const stance_chart *chart, uint32_t value) {
    return value < STN_FIRST_VARIABLE ? tween_axis_names[value]
                                      : chart->variables[value - STN_FIRST_VARIABLE].name;
}
