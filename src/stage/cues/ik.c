#include "stage/cues/ik.h"

#include "anim/playback/goal_joints.h"
#include "anim/playback/goals.h"
#include "stage/cues/chart_cues.h"
#include "stage/world/frames.h"

#include <stance/posing.h>

/* Its `what` is the joint, and its `layer` the stn_goal_kind. A chart's feet are in the binding. */
enum { IK_FEET, IK_LOOK, IK_REACH, IK_LOOK_AT_TARGET, IK_REACH_FOR_TARGET };
enum { IK_AT_HEAD = STN_PLAN_FIRST_OWN };
enum {
    IK_X,
    IK_Y,
    IK_Z,
    IK_TOWARD,
    IK_WEIGHT,
    IK_FADE,
    IK_LIMIT, /* a look's yaw, a reach's softness, or the highest step */
    IK_PITCH,
    IK_CHAIN,
    IK_POLE_X,
    IK_POLE_Y,
    IK_POLE_Z,
    IK_NUMBERS
};

static stn_goal_kind goal_kind_of(unsigned mode) {
    static const stn_goal_kind kinds[] = {STN_GOAL_FOOT, STN_GOAL_LOOK, STN_GOAL_REACH,
                                          STN_GOAL_LOOK, STN_GOAL_REACH};
    return kinds[mode];
}

/* ---- Describing ---- */

static const char *describe_fade(double *numbers, double weight, double fade, bool no_fade) {
    numbers[IK_WEIGHT] = weight != 0 ? weight : 1;
    numbers[IK_FADE] = fade != 0 || no_fade ? fade : STN_DEFAULT_GOAL_FADE;
    if (weight > 1)
        return "an ik cue's weight is from 0 to 1";
    return no_fade && fade != 0 ? "an ik cue has both a fade and no_fade" : NULL;
}

static void describe_ik_point(double *numbers, stance_vec3 point) {
    numbers[0] = point.x;
    numbers[1] = point.y;
    numbers[2] = point.z;
}

static const char *describe_look(const stance_look *look, stn_cue *cue) {
    double *numbers = cue->plan.numbers;
    cue->name = look->joint ? look->joint : "";
    describe_ik_point(numbers + IK_X, look->point);
    numbers[IK_LIMIT] = look->max_yaw;
    numbers[IK_PITCH] = look->max_pitch;
    numbers[IK_CHAIN] = look->chain;
    return describe_fade(numbers, look->weight, look->fade, look->no_fade);
}

static const char *describe_reach(const stance_reach *reach, stn_cue *cue) {
    double *numbers = cue->plan.numbers;
    if (!reach->joint)
        return "a reach needs a joint";
    cue->name = reach->joint;
    describe_ik_point(numbers + IK_X, reach->point);
    describe_ik_point(numbers + IK_POLE_X, reach->pole);
    numbers[IK_LIMIT] = reach->softness;
    return describe_fade(numbers, reach->weight, reach->fade, reach->no_fade);
}

static const char *describe_ik(const stance_cue_desc *desc, stn_cue *cue, stn_cue_texts *texts) {
    const stance_ik *ik = desc->ik;
    bool toward = ik->toward != 0 || ik->expressions.toward;
    bool has_point = ik->expressions.x || ik->expressions.y || ik->expressions.z;
    if (!!ik->look + !!ik->reach + !!ik->feet != 1)
        return "an ik cue is exactly one of a look, a reach and feet";
    *texts = (stn_cue_texts){.numbers = {ik->expressions.x, ik->expressions.y, ik->expressions.z,
                                         ik->expressions.toward, ik->expressions.weight,
                                         ik->expressions.fade}};
    cue->plan.flags = stn_chain_flags(false, ik->detached, true);
    cue->plan.numbers[IK_TOWARD] = ik->toward;
    if (ik->reach) {
        cue->plan.mode = toward ? IK_REACH_FOR_TARGET : IK_REACH;
        return describe_reach(ik->reach, cue);
    }
    if (ik->look) {
        stance_vec3 point = ik->look->point;
        has_point |= point.x != 0 || point.y != 0 || point.z != 0;
        cue->plan.mode = toward ? IK_LOOK_AT_TARGET : IK_LOOK;
        cue->plan.flags |= stn_flag_if(toward && !has_point, IK_AT_HEAD);
        return describe_look(ik->look, cue);
    }
    _Static_assert((int)STANCE_MAX_FEET == (int)STN_CUE_MORE_NAMES,
                   "a cue has a name for each foot");
    memcpy(cue->more_names, ik->feet->joints, sizeof cue->more_names);
    cue->plan.numbers[IK_LIMIT] = ik->feet->max_step;
    return toward || has_point ? "planted feet have no point or target"
                               : describe_fade(cue->plan.numbers, ik->feet->weight, ik->feet->fade,
                                               ik->feet->no_fade);
}

static void caption_ik(stn_caption *caption, const stn_cue *cue) {
    stn_goal_kind kind = goal_kind_of(cue->plan.mode);
    if (kind == STN_GOAL_FOOT) {
        stn_caption_add(caption, "plant feet", "");
        return;
    }
    stn_caption_add(caption, kind == STN_GOAL_LOOK ? "look" : "reach ",
                    kind == STN_GOAL_LOOK ? "" : cue->name);
    const char *word = kind == STN_GOAL_LOOK ? " at " : " to ";
    if (cue->plan.mode >= IK_LOOK_AT_TARGET)
        stn_caption_number(caption, word, cue, IK_TOWARD);
    else
        stn_caption_point(caption, word, cue, IK_X);
}

static stance_result bind_ik(const stn_anim_setup *setup, const stn_cue *cue,
                             stn_cue_binding *binding) {
    int joints[STANCE_MAX_FEET], count = 1;
    stn_goal_kind kind = goal_kind_of(cue->plan.mode);
    if (kind != STN_GOAL_FOOT)
        STN_TRY(stn_find_goal_joint(setup->rig, kind, cue->name, joints));
    else if (cue->id || !cue->more_names[0])
        STN_TRY(stn_find_feet(setup->rig, cue->more_names, &count, joints));
    else
        return stn_refuse(STANCE_UNSUPPORTED, "only a chart's own cue can name the feet");
    binding->what = (uint16_t)joints[0];
    binding->layer = (uint16_t)kind;
    binding->ids[STANCE_MAX_FEET] = (uint16_t)count;
    for (int i = 0; i < count; i++)
        binding->ids[i] = (uint16_t)joints[i];
    return stn_ok();
}

static bool reserve_ik(stn_target_ref ref, const stn_cue_instance *instance) {
    (void)instance;
    return stn_group_add_column(ref.group, STN_COLUMN_EXTRAS);
}

/* ---- Running ---- */

static stance_vec3 within_goal_range(const double *point) {
    float kept[3];
    for (int axis = 0; axis < 3; axis++)
        kept[axis] = (float)stn_kept_between(point[axis], -STN_FURTHEST_GOAL, STN_FURTHEST_GOAL);
    return (stance_vec3){kept[0], kept[1], kept[2]};
}

/* In its own target's space. False if the other target has gone. */
static bool find_ik_point(stn_target_ref ref, const stn_cue_instance *instance,
                          stance_vec3 *found) {
    const double *numbers = instance->numbers;
    double point[3] = {numbers[IK_X], numbers[IK_Y], numbers[IK_Z]};
    if (instance->mode >= IK_LOOK_AT_TARGET) {
        stn_target_ref other =
            stn_stage_lookup(ref.group->stage, stn_target_from_number(numbers[IK_TOWARD]));
        if (!other.group)
            return false;
        if (!(instance->flags & IK_AT_HEAD))
            stn_point_to_world(other, point);
        for (uint32_t axis = 0; (instance->flags & IK_AT_HEAD) && axis < 3; axis++)
            point[axis] = stn_target_axis(other, axis);
        if ((instance->flags & IK_AT_HEAD) && stn_target_player(other))
            point[1] += stn_target_anim_setup(other)->head_height;
    }
    stn_point_from_world(ref, point);
    *found = within_goal_range(point);
    return true;
}

static stance_result plant_instance_feet(stn_target_ref ref, const stn_cue_instance *instance,
                                         const stance_animator *animator,
                                         stn_goal_request *request) {
    static const char *const usual[STANCE_MAX_FEET] = {0};
    const stn_cue_binding *binding = instance->cue ? stn_instance_binding(ref, instance) : NULL;
    int joints[STANCE_MAX_FEET], count = binding ? binding->ids[STANCE_MAX_FEET] : 0;
    if (!binding)
        STN_TRY(stn_find_feet(animator->setup->rig, usual, &count, joints));
    request->limits[0] = (float)instance->numbers[IK_LIMIT];
    for (int i = 0; i < count; i++) {
        request->joint = binding ? binding->ids[i] : joints[i];
        STN_TRY(stn_animator_set_goal(animator, request));
    }
    return stn_ok();
}

static stance_result set_instance_goal(stn_target_ref ref, const stn_cue_instance *instance,
                                       const stance_animator *animator, bool glides) {
    const double *numbers = instance->numbers;
    stn_goal_request request = {.kind = goal_kind_of(instance->mode),
                                .joint = (int)instance->what,
                                .place.weight = (float)stn_at_most(numbers[IK_WEIGHT], 1),
                                .fade = stn_bounded_seconds(numbers[IK_FADE]),
                                .pole = within_goal_range(numbers + IK_POLE_X),
                                .glides = glides};
    if (request.kind == STN_GOAL_FOOT)
        return plant_instance_feet(ref, instance, animator, &request);
    if (request.kind == STN_GOAL_LOOK) {
        request.chain = numbers[IK_CHAIN] >= 1
                            ? (int)stn_at_most(numbers[IK_CHAIN], STN_PART_JOINTS)
                            : STN_DEFAULT_LOOK_CHAIN;
        stn_look_limits(numbers[IK_LIMIT], numbers[IK_PITCH], request.limits);
    } else {
        stn_reach_limits(numbers[IK_LIMIT], request.limits);
    }
    return find_ik_point(ref, instance, &request.place.point)
               ? stn_animator_set_goal(animator, &request)
               : stn_ok();
}

static void end_ik(stn_target_ref ref, stn_cue_instance *instance, stn_instance_phase was,
                   stn_animator_access *access) {
    (void)was;
    if (!stn_target_player(ref))
        return;
    stn_animator_end_goals(&access->animator, goal_kind_of(instance->mode),
                           instance->mode == IK_FEET ? -1 : (int)instance->what,
                           stn_bounded_seconds(instance->numbers[IK_FADE]));
    stn_target_stir(ref); /* an older cue may have the joint back */
}

static bool are_on_one_joint(const stn_cue_instance *a, const stn_cue_instance *b) {
    return a->layer == b->layer && a->what == b->what;
}

static stance_result begin_ik(stn_target_ref ref, stn_cue_instance *instance,
                              stn_animator_access *access) {
    for (unsigned number = IK_X; number <= IK_FADE; number++)
        stn_instance_read(ref, instance, number);
    for (stn_cue_instance *older = stn_first_instance(ref); older != instance;
         older = stn_instance_at(ref, older->next))
        if (older->kind == instance->kind && older->visit == instance->visit &&
            are_on_one_joint(older, instance))
            older->phase = STN_INSTANCE_ENDED;
    stance_result result = set_instance_goal(ref, instance, &access->animator, true);
    if (!result.ok) {
        instance->phase = STN_INSTANCE_ENDED;
        end_ik(ref, instance, STN_INSTANCE_RUNNING, access);
    }
    return result;
}

static bool is_ik_overruled(stn_target_ref ref, const stn_cue_instance *instance) {
    for (const stn_cue_instance *newer = stn_instance_at(ref, instance->next); newer;
         newer = stn_instance_at(ref, newer->next))
        if (stn_instance_is(newer, STN_CUE_IK) && are_on_one_joint(instance, newer))
            return true;
    return false;
}

static bool steer_ik(stn_target_ref ref, stn_cue_instance *instance, stn_animator_access *access) {
    if (is_ik_overruled(ref, instance))
        return false;
    for (unsigned number = IK_X; number <= IK_Z; number++)
        stn_instance_read(ref, instance, number);
    stn_instance_read(ref, instance, IK_WEIGHT);
    if (instance->mode >= IK_LOOK_AT_TARGET && !stn_instance_seek(ref, instance, IK_TOWARD).group) {
        end_ik(ref, instance, STN_INSTANCE_RUNNING, access);
        return false;
    }
    /* With no room, it waits for some. */
    bool is_set = set_instance_goal(ref, instance, &access->animator, false).ok;
    if (instance->mode != IK_FEET)
        stn_target_turns(ref)->aiming |= stn_turn_bit(ref.row);
    return instance->mode != IK_FEET || !is_set ||
           stn_instance_varies(ref, instance, 1U << IK_WEIGHT);
}

void stn_target_settle_goals(stn_target_ref ref) {
    STN_EACH_INSTANCE(instance, ref) {
        stance_vec3 point;
        if (stn_instance_is(instance, STN_CUE_IK) && instance->mode != IK_FEET &&
            find_ik_point(ref, instance, &point))
            stn_animator_correct_goal(stn_target_animator(ref), goal_kind_of(instance->mode),
                                      (int)instance->what, point);
    }
}

static stance_result find_cancelled_ik(stn_target_ref ref, const char *name,
                                       stn_cue_filter *filter) {
    static const char *const kinds[] = {"feet", "look", "reach"}; /* by stn_goal_kind */
    (void)ref;
    filter->by_layer = *name != '\0';
    while (filter->layer < STN_COUNT(kinds) && strcmp(kinds[filter->layer], name) != 0)
        filter->layer++;
    return filter->by_layer && filter->layer == STN_COUNT(kinds)
               ? stn_refuse(STANCE_UNKNOWN_NAME,
                            "an ik cue is a \"look\", a \"reach\" or \"feet\", not \"%s\"", name)
               : stn_ok();
}

/* ---- Saving ---- */

static void write_ik(stn_target_ref ref, const stn_cue_instance *instance, stn_writer *writer) {
    const stn_anim_setup *setup = stn_target_anim_setup(ref);
    stn_write_text(writer, setup ? stance_rig_joint(setup->rig, (int)instance->what).name : "");
}

static bool read_ik(stn_target_ref ref, stn_cue_instance *instance, stn_reader *reader,
                    const char **name) {
    const stn_anim_setup *setup = stn_target_anim_setup(ref);
    const char *saved = stn_read_text(reader);
    int joint = 0;
    instance->layer = (uint16_t)goal_kind_of(instance->mode);
    bool found =
        setup && stn_find_goal_joint(setup->rig, goal_kind_of(instance->mode), saved, &joint).ok;
    instance->what = found ? (uint32_t)joint : 0;
    *name = instance->layer == STN_GOAL_REACH ? saved : "";
    return found;
}

const stn_cue_type stn_ik_cue = {
    .name = "ik",
    .desc_offset = offsetof(stance_cue_desc, ik),
    .number_count = IK_NUMBERS,
    .number_names = {"point", "point", "point", "toward", "weight", "fade", "limit", "max_pitch",
                     "chain", "pole", "pole", "pole"},
    .unsigned_numbers = (1 << IK_POLE_X) - (1 << IK_TOWARD),
    .last_mode = IK_REACH_FOR_TARGET,
    .rig_modes = STN_EVERY_MODE,
    .seeking_modes = 1 << IK_LOOK_AT_TARGET | 1 << IK_REACH_FOR_TARGET,
    .progress = STN_KEEPS_GENERATION, /* so that `end` hears when a reload takes it away */
    .is_background = true,
    .describe = describe_ik,
    .caption = caption_ik,
    .bind = bind_ik,
    .reserve = reserve_ik,
    .begin = begin_ik,
    .steer = steer_ik,
    .end = end_ik,
    .find_cancelled = find_cancelled_ik,
    .write = write_ik,
    .read = read_ik,
};

stance_result stance_chart_add_ik(stance_chart *chart, const char *state, const stance_ik *ik) {
    return stn_chart_add_cue(chart, state, (stance_cue_desc){.ik = ik});
}
