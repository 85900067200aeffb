/* What all kinds of instance share: starting, chaining, ending, and `done`. */
#include "stage/cues/instance.h"

#include "machine/evaluate.h"
#include "stage/cues/instance_list.h"
#include "stage/cues/motion.h"
#include "stage/cues/play.h"
#include "stage/cues/tween.h"
#include "stage/world/columns.h"
#include "stage/world/rig_binding.h"

double stn_instance_evaluate(stn_target_ref ref, const stn_cue_instance *instance,
                             const stn_expression *expression) {
    return stn_machine_evaluate(stn_target_machine(ref), instance->state, expression);
}

bool stn_instance_read(stn_target_ref ref, stn_cue_instance *instance, unsigned number) {
    const stn_cue *cue = stn_instance_cue(ref, instance);
    if (!cue || !cue->expressions[number])
        return false;
    instance->plan.numbers[number] = stn_plan_tame(
        &instance->plan, number, stn_instance_evaluate(ref, instance, cue->expressions[number]));
    return true;
}

void stn_instance_take_over(stn_target_ref ref, const stn_cue_instance *instance) {
    for (stn_cue_instance *older = stn_first_instance(ref); older && older != instance;
         older = stn_instance_at(ref, older->next)) {
        unsigned kind = instance->plan.kind;
        if (older->plan.kind == kind &&
            (kind == STN_CUE_MOTION || (kind == STN_CUE_TWEEN ? older->what == instance->what
                                                              : older->visit == instance->visit)))
            older->phase = STN_INSTANCE_ENDED;
    }
}

stance_result stn_instance_begin(stn_target_ref ref, stn_cue_instance *instance,
                                 stn_animator_access *access) {
    instance->phase = STN_INSTANCE_RUNNING;
    instance->after = 0;
    if (instance->plan.kind == STN_CUE_PLAY)
        return stn_play_begin(ref, instance, access);
    if (instance->plan.kind == STN_CUE_TWEEN)
        stn_tween_begin(ref, instance);
    else if (instance->plan.kind == STN_CUE_MOTION)
        stn_motion_begin(ref, instance);
    else
        stn_instance_take_over(ref, instance);
    return stn_ok();
}

static stance_result bind_instance_to_rig(stn_target_ref ref, const stn_cue *cue,
                                          stn_cue_instance *instance) {
    const stn_player *player = stn_target_player(ref);
    stn_cue_binding binding;
    if (!player)
        return stn_refuse(STANCE_UNKNOWN_CLIP, "the target has no rig to play clips from");
    if (cue->id) {
        STN_TRY(stn_group_prepare_rig_binding(ref.group, player->rig_binding));
        binding = ref.group->rig_bindings[player->rig_binding - 1].bindings[cue->id - 1];
    } else {
        STN_TRY(stn_bind_cue(stn_target_animator(ref)->setup, cue, &binding));
    }
    instance->what = binding.clip;
    instance->layer = binding.layer;
    return stn_ok();
}

/* Looks its names up, and makes all the room that it needs. */
static stance_result prepare_instance(stn_target_ref ref, const stn_cue *cue,
                                      stn_cue_instance *instance) {
    const stn_chart_cues *cues = stn_cues_of(ref.group->chart);
    if (cue->id && (cue->id > cues->cue_count || cues->cues[cue->id - 1] != cue))
        return stn_refuse(STANCE_BAD_ARGUMENT, "the cue \"%s\" was made for another chart",
                          cue->base.label);
    *instance = (stn_cue_instance){
        .cue = cue->id, .what = cue->value, .point_count = cue->path_count, .plan = cue->plan};
    if (stn_plan_needs_rig(&cue->plan))
        STN_TRY(bind_instance_to_rig(ref, cue, instance));
    if (cue->plan.kind == STN_CUE_TWEEN && !cue->id)
        STN_TRY(stn_tween_find_value(ref.group->chart, cue->name, &instance->what));
    if ((stn_instance_moves(instance) && !stn_target_need_column(ref, STN_COLUMN_PLACE)) ||
        !stn_target_reserve_instances(ref, 2, cue->path_count))
        return stn_out_of_memory();
    return stn_ok();
}

typedef struct {
    stn_cue_instance *last, *visit;
    uint32_t count;
    uint32_t unfinished; /* the serial of the visit's newest act that is not over */
} instance_survey;

static instance_survey survey_instances(stn_target_ref ref, stance_state_id state) {
    instance_survey survey = {0};
    STN_EACH_INSTANCE(instance, ref) {
        survey.last = instance;
        survey.count += instance->plan.kind != STN_INSTANCE_VISIT;
        if (instance->state != state || instance->plan.kind == STN_CUE_GAIT)
            continue;
        if (stn_instance_is(instance, STN_INSTANCE_VISIT))
            survey.visit = instance;
        else if (!stn_instance_is_over(instance))
            survey.unfinished = instance->serial;
    }
    return survey;
}

static uint32_t next_instance_serial(stn_target_ref ref) {
    stn_instance_list *list = stn_target_column(ref, STN_COLUMN_INSTANCES);
    list->serial = list->serial == UINT32_MAX ? 1 : list->serial + 1;
    return list->serial;
}

static stn_cue_instance *enter_instance(stn_target_ref ref, instance_survey survey,
                                        stn_cue_instance *instance, const stn_cue *cue) {
    if (instance->state && !survey.visit) {
        stn_cue_instance visit = {.serial = next_instance_serial(ref),
                                  .state = instance->state,
                                  .phase = STN_INSTANCE_RESTING,
                                  .plan.kind = STN_INSTANCE_VISIT};
        visit.visit = visit.serial;
        survey.last = survey.visit = stn_target_append_instance(ref, survey.last, &visit);
    }
    if (survey.visit) {
        instance->visit = survey.visit->serial;
        if (stn_plan_is_finite(&instance->plan))
            survey.visit->phase = STN_INSTANCE_RUNNING;
    }
    instance->serial = next_instance_serial(ref);
    stn_cue_instance *added = stn_target_append_instance(ref, survey.last, instance);
    for (uint32_t point = 0; point < cue->path_count; point++)
        *stn_instance_point(ref, added, point) = cue->path[point];
    return added;
}

stance_result stn_target_start_cue(stn_target_ref ref, stance_state_id state, const stn_cue *cue) {
    stn_cue_instance instance;
    STN_TRY(prepare_instance(ref, cue, &instance));
    bool owned = state && !(cue->plan.flags & STN_PLAN_DETACHED) &&
                 stn_row_is_active(stn_store_row(ref.group->store, ref.row),
                                   ref.group->chart->states[state]);
    instance.state = owned ? state : 0;
    instance_survey survey = survey_instances(ref, instance.state);
    if (survey.count >= STANCE_MAX_RUNNING_CUES)
        return stn_refuse(STANCE_FULL, "a target runs at most %d cues at once",
                          STANCE_MAX_RUNNING_CUES);
    instance.after = cue->plan.flags & STN_PLAN_CHAINED ? survey.unfinished : 0;
    instance.visit = survey.visit ? survey.visit->serial : owned ? UINT32_MAX : 0;

    stn_animator_access access;
    stn_animator_access_open(&access, ref);
    /* A clip played by hand may be turned down, and must then leave no trace. */
    if (!instance.after && !cue->id && instance.plan.kind == STN_CUE_PLAY)
        STN_TRY(stn_instance_begin(ref, &instance, &access));
    stn_cue_instance *added = enter_instance(ref, survey, &instance, cue);
    stance_result result = added->phase == STN_INSTANCE_WAITING && !added->after
                               ? stn_instance_begin(ref, added, &access)
                               : stn_ok();
    stn_target_announce(ref, &access.queue);
    return result;
}

static void end_instance(stn_cue_instance *instance, stn_animator_access *access) {
    if (stn_instance_is(instance, STN_CUE_PLAY))
        stn_play_stop(instance, access);
    instance->phase = STN_INSTANCE_ENDED;
}

void stn_target_end_visit(stn_target_ref ref, stance_state_id state) {
    stn_animator_access access;
    stn_animator_access_open(&access, ref);
    STN_EACH_INSTANCE(instance, ref) {
        if (instance->state == state)
            end_instance(instance, &access);
    }
    stn_target_drop_ended_instances(ref);
    stn_target_announce(ref, &access.queue);
}

stance_result stn_target_cancel(stn_target_ref ref, stn_cue_kind kind, const char *name) {
    uint32_t value = 0;
    uint16_t layer = 0;
    if (kind == STN_CUE_TWEEN && *name)
        STN_TRY(stn_tween_find_value(ref.group->chart, name, &value));
    if (kind == STN_CUE_PLAY && stn_target_player(ref))
        STN_TRY(stn_layer_by_name(stn_target_animator(ref)->setup, name, &layer));
    stn_animator_access access;
    stn_animator_access_open(&access, ref);
    STN_EACH_INSTANCE(instance, ref) {
        if (stn_instance_is(instance, kind) && instance->layer == layer &&
            (kind != STN_CUE_TWEEN || !*name || instance->what == value))
            end_instance(instance, &access);
    }
    stn_target_announce(ref, &access.queue);
    return stn_ok();
}

bool stn_visit_is_busy(stn_target_ref ref, const stn_cue_instance *visit) {
    for (const stn_cue_instance *instance = stn_instance_at(ref, visit->next); instance;
         instance = stn_instance_at(ref, instance->next))
        if (instance->visit == visit->serial && stn_plan_is_finite(&instance->plan) &&
            !stn_instance_is_over(instance))
            return true;
    return false;
}

void stn_target_tidy_instances(stn_target_ref ref) {
    STN_EACH_INSTANCE(visit, ref) {
        if (visit->plan.kind != STN_INSTANCE_VISIT || visit->phase != STN_INSTANCE_RUNNING ||
            stn_visit_is_busy(ref, visit))
            continue;
        visit->phase = STN_INSTANCE_RESTING;
        stn_target_signal(ref, "done", "", visit->serial, 0);
        stn_target_report(ref, (stance_report){.kind = STANCE_REPORT_DONE, .state = visit->state});
    }
    stn_target_drop_ended_instances(ref);
}
