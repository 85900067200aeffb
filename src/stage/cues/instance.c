/* What all kinds of instance share: starting, chaining, ending, and `done`. */
#include "stage/cues/instance.h"

#include "base/number.h"
#include "chart/events.h"
#include "machine/evaluate.h"
#include "stage/cues/defaults.h"
#include "stage/cues/instance_format.h"
#include "stage/cues/instance_list.h"
#include "stage/cues/play.h"
#include "stage/cues/rig_binding.h"

double stn_instance_evaluate(stn_target_ref ref, const stn_cue_instance *instance,
                             const stn_expression *expression) {
    return stn_machine_evaluate(stn_target_machine(ref), instance->state, expression);
}

bool stn_instance_read(stn_target_ref ref, stn_cue_instance *instance, unsigned number) {
    const stn_cue *cue = stn_instance_cue(ref, instance);
    if (!cue || !cue->expressions[number])
        return false;
    instance->numbers[number] = stn_cue_tame(
        instance->kind, number, stn_instance_evaluate(ref, instance, cue->expressions[number]));
    return true;
}

void stn_instance_read_speed(stn_target_ref ref, stn_cue_instance *instance, unsigned number) {
    const stn_cue *cue = stn_instance_cue(ref, instance);
    if (!cue || !cue->expressions[number])
        return;
    double speed = stn_instance_evaluate(ref, instance, cue->expressions[number]);
    bool is_news = speed < 0 && !(instance->flags & STN_PLAN_SPEED_REPORTED);
    instance->numbers[number] = stn_cue_tame(instance->kind, number, speed);
    instance->flags &= (uint16_t)~STN_PLAN_SPEED_REPORTED;
    instance->flags |= stn_flag_if(speed < 0, STN_PLAN_SPEED_REPORTED);
    if (!is_news)
        return;
    stn_set_error("%s: the speed is %s, and counts as 0 while it is negative", cue->base.label,
                  stn_number_text(speed).text);
    (void)stn_machine_report(stn_target_machine(ref), STANCE_BAD_ARGUMENT);
}

void stn_instance_signal_loss(stn_target_ref ref, const stn_cue_instance *instance,
                              stance_target sought) {
    /* Only a chart that names it gets it, so a rule on every event hears no more than `done`. */
    if (stn_chart_event_number(ref.group->chart, STN_LOST_EVENT))
        stn_target_signal(ref, STN_LOST_EVENT, "", instance->visit, sought);
}

stn_target_ref stn_instance_seek(stn_target_ref ref, stn_cue_instance *instance, unsigned number) {
    stn_instance_read(ref, instance, number);
    stance_target sought = stn_target_from_number(instance->numbers[number]);
    stn_target_ref other = stn_stage_lookup(ref.group->stage, sought);
    if (other.group)
        return other;
    instance->phase = STN_INSTANCE_ENDED;
    stn_instance_signal_loss(ref, instance, sought);
    return other;
}

bool stn_instance_varies(stn_target_ref ref, const stn_cue_instance *instance, unsigned numbers) {
    return instance->cue && (stn_instance_cue(ref, instance)->varying & numbers);
}

static bool are_rivals(const stn_cue_instance *older, const stn_cue_instance *newer) {
    stn_cue_rivals rivals = stn_instance_type(newer)->rivals;
    return older->kind == newer->kind &&
           (rivals != STN_RIVALS_SAME_WHAT || older->what == newer->what) &&
           (rivals != STN_RIVALS_SAME_VISIT || older->visit == newer->visit);
}

void stn_instance_take_over(stn_target_ref ref, const stn_cue_instance *instance) {
    for (stn_cue_instance *older = stn_first_instance(ref); older && older != instance;
         older = stn_instance_at(ref, older->next))
        if (are_rivals(older, instance))
            older->phase = STN_INSTANCE_ENDED;
}

stance_result stn_instance_begin(stn_target_ref ref, stn_cue_instance *instance,
                                 stn_animator_access *access) {
    STN_ASSERT(instance->phase == STN_INSTANCE_WAITING);
    const stn_cue_type *type = stn_instance_type(instance);
    instance->phase = STN_INSTANCE_RUNNING;
    instance->after = 0;
    return type->begin ? type->begin(ref, instance, access) : stn_ok();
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
    instance->what = binding.what;
    instance->layer = binding.layer;
    return stn_ok();
}

/* Looks its names up. */
static stance_result prepare_instance(stn_target_ref ref, const stn_cue *cue,
                                      stn_cue_instance *instance) {
    const stn_chart_cues *cues = stn_cues_of(ref.group->chart);
    if (cue->id && (cue->id > cues->cue_count || cues->cues[cue->id - 1] != cue))
        return stn_refuse(STANCE_BAD_ARGUMENT, "the cue \"%s\" was made for another chart",
                          cue->base.label);
    const stn_cue_type *type = stn_cue_types[cue->plan.kind];
    memset(instance, 0, offsetof(stn_cue_instance, numbers)); /* the plan gives those */
    instance->cue = cue->id;
    instance->what = cue->what;
    stn_instance_set_plan(instance, &cue->plan);
    if (type->progress == STN_KEEPS_PATH)
        instance->point_count = cue->path_count;
    if (stn_plan_needs_rig(&cue->plan))
        STN_TRY(bind_instance_to_rig(ref, cue, instance));
    if (type->resolve && !cue->id)
        STN_TRY(type->resolve(ref.group->chart, cue, &instance->what));
    return stn_ok();
}

typedef struct {
    stn_cue_instance *last, *visit;
    uint32_t count;
    uint32_t unfinished; /* the serial of the visit's newest instance that is not over */
} instance_survey;

static instance_survey survey_instances(stn_target_ref ref, stance_state_id state) {
    instance_survey survey = {0};
    STN_EACH_INSTANCE(instance, ref) {
        survey.last = instance;
        survey.count += instance->kind != STN_INSTANCE_VISIT;
        if (instance->state != state || stn_instance_type(instance)->is_background)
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
        stn_cue_instance visit; /* it has no numbers, which take long to clear */
        memset(&visit, 0, offsetof(stn_cue_instance, numbers));
        visit.visit = visit.serial = next_instance_serial(ref);
        visit.state = instance->state;
        visit.phase = STN_INSTANCE_RESTING;
        visit.kind = STN_INSTANCE_VISIT;
        survey.last = survey.visit = stn_target_append_instance(ref, survey.last, &visit);
    }
    if (survey.visit) {
        instance->visit = survey.visit->serial;
        if (stn_flags_are_finite(instance->flags))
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
    if (!stn_target_reserve_instance(ref, &instance))
        return stn_out_of_memory();
    instance_survey survey = survey_instances(ref, instance.state);
    if (survey.count >= STANCE_MAX_RUNNING_CUES)
        return stn_refuse(STANCE_FULL, "a target runs at most %d cues at once",
                          STANCE_MAX_RUNNING_CUES);
    instance.after = cue->plan.flags & STN_PLAN_CHAINED ? survey.unfinished : 0;
    if (owned) /* A visit that has yet to be entered matches no other. */
        instance.visit = survey.visit ? survey.visit->serial : UINT32_MAX;

    stn_animator_access access;
    stn_animator_access_open(&access, ref);
    /* A clip played by hand may be turned down, and must then leave no trace. */
    if (!instance.after && !cue->id && instance.kind == STN_CUE_PLAY)
        STN_TRY(stn_instance_begin(ref, &instance, &access));
    stn_cue_instance *added = enter_instance(ref, survey, &instance, cue);
    stance_result result = added->phase == STN_INSTANCE_WAITING && !added->after
                               ? stn_instance_begin(ref, added, &access)
                               : stn_ok();
    stn_target_announce(ref, &access.queue);
    return result;
}

void stn_instance_end(stn_target_ref ref, stn_cue_instance *instance, stn_animator_access *access) {
    const stn_cue_type *type = stn_instance_type(instance);
    stn_instance_phase was = instance->phase;
    instance->phase = STN_INSTANCE_ENDED;
    if (type->end && was != STN_INSTANCE_ENDED)
        type->end(ref, instance, was, access);
}

void stn_target_end_visit(stn_target_ref ref, stance_state_id state) {
    stn_animator_access access;
    stn_animator_access_open(&access, ref);
    STN_EACH_INSTANCE(instance, ref) {
        if (instance->state == state)
            stn_instance_end(ref, instance, &access);
    }
    stn_target_drop_ended_instances(ref);
    stn_target_announce(ref, &access.queue);
}

stance_result stn_target_cancel(stn_target_ref ref, stn_cue_kind kind, const char *name) {
    stn_cue_filter filter = {0};
    if (stn_cue_types[kind]->find_cancelled)
        STN_TRY(stn_cue_types[kind]->find_cancelled(ref, name, &filter));
    stn_animator_access access;
    stn_animator_access_open(&access, ref);
    STN_EACH_INSTANCE(instance, ref) {
        if (instance->kind == kind && (!filter.by_layer || instance->layer == filter.layer) &&
            (!filter.by_what || instance->what == filter.what))
            stn_instance_end(ref, instance, &access);
    }
    stn_target_stir(ref);
    stn_target_announce(ref, &access.queue);
    return stn_ok();
}

bool stn_visit_is_busy(stn_target_ref ref, const stn_cue_instance *visit) {
    for (const stn_cue_instance *instance = stn_instance_at(ref, visit->next); instance;
         instance = stn_instance_at(ref, instance->next))
        if (instance->visit == visit->serial && stn_flags_are_finite(instance->flags) &&
            !stn_instance_is_over(instance))
            return true;
    return false;
}

void stn_target_tidy_instances(stn_target_ref ref) {
    STN_EACH_INSTANCE(visit, ref) {
        if (visit->kind != STN_INSTANCE_VISIT || visit->phase != STN_INSTANCE_RUNNING ||
            stn_visit_is_busy(ref, visit))
            continue;
        visit->phase = STN_INSTANCE_RESTING;
        stn_target_signal(ref, "done", "", visit->serial, 0);
        stn_target_report(ref, (stance_report){.kind = STANCE_REPORT_DONE, .state = visit->state});
    }
    stn_target_drop_ended_instances(ref);
}
