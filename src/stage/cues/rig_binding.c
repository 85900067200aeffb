/* Looks a chart's clips and layers up in a rig, once for all the targets that share the two. */
#include "stage/cues/rig_binding.h"

#include "anim/playback/goal_joints.h"
#include "stage/cues/defaults.h"
#include "stage/cues/instance_list.h"
#include "stage/cues/kinds.h"
#include "stage/cues/opening.h"

#include <stance/inspect.h>

const stance_rig *stn_group_rig(const stn_group *group, uint32_t rig_binding) {
    if (rig_binding == 1)
        return stn_group_defaults(group)->rig;
    return rig_binding - 2 < group->stage->rig_count ? group->stage->rigs[rig_binding - 2].rig
                                                     : NULL;
}

/* Puts the cue's place, or else its label, before the last error. */
static stance_result blame_cue(const stance_chart *chart, const stn_cue *cue,
                               stance_status status) {
    stance_location at = stance_chart_locate(chart, cue->place);
    if (at.place.line > 0 && *at.file)
        return stn_refuse(status, "%s:%d:%d: %s", at.file, at.place.line, at.place.column,
                          stance_last_error());
    const char *name = stance_chart_name(chart);
    return stn_refuse(status, "%s%s%s: %s", name, *name ? ", " : "", cue->base.label,
                      stance_last_error());
}

stance_result stn_check_needs_no_rig(const stance_chart *chart) {
    const stn_cue *cue = stn_cues_of(chart)->first_clip;
    if (!cue)
        return stn_ok();
    stn_set_error("the target has no rig to play clips from; give one to the chart or the spawn");
    return blame_cue(chart, cue, STANCE_UNKNOWN_CLIP);
}

stance_result stn_layer_by_name(const stn_anim_setup *setup, const char *name, uint16_t *layer) {
    int found = *name ? stance_animator_find_layer(&(stance_animator){.setup = setup}, name) : 0;
    *layer = found > 0 ? (uint16_t)found : 0;
    return found < 0 ? stn_failure(STANCE_UNKNOWN_NAME) : stn_ok();
}

stance_result stn_bind_cue(const stn_anim_setup *setup, const stn_cue *cue,
                           stn_cue_binding *binding) {
    *binding = (stn_cue_binding){0};
    const stn_cue_type *type = stn_cue_types[cue->plan.kind];
    return type->bind && stn_plan_needs_rig(&cue->plan) ? type->bind(setup, cue, binding)
                                                        : stn_ok();
}

/* An animator may be on any thread, so the stage reports its faults itself. */
static void ignore_animator_fault(stance_status status, const char *message, void *data) {
    (void)status, (void)message, (void)data;
}

static stance_result make_rig_binding_setup(const stn_group *group, const stance_rig *rig,
                                            stn_anim_setup **setup) {
    const stn_chart_cues *cues = stn_cues_of(group->chart);
    if (cues->masked_joints && cues->masked_joints - 1 != stance_rig_joint_count(rig))
        return stn_refuse(STANCE_MISMATCH,
                          "the chart's layers have weights for %d joints, and this rig has %d",
                          cues->masked_joints - 1, stance_rig_joint_count(rig));
    stance_animator_desc desc = cues->defaults.animator;
    if (!desc.gaits.idle && !desc.gaits.walk && !desc.gaits.run) {
        desc.no_gaits = true;
        desc.gaits = (stance_gaits){0};
    }
    if (desc.fade == 0 && !desc.no_fade) {
        desc.fade = cues->defaults.fade;
        desc.no_fade = cues->defaults.no_fade;
    }
    desc.allocator = group->stage->desc.allocator;
    desc.on_fault = group->store->faults.handler;
    desc.fault_data = group->store->faults.data;
    STN_TRY(stn_anim_setup_create(rig, &desc, setup));
    (*setup)->keeps_pose = true;
    (*setup)->head_height = stn_head_height(rig);
    (*setup)->faults = (stn_faults){ignore_animator_fault, NULL};
    return stn_ok();
}

static stance_result bind_new_cues(const stn_group *group, stn_rig_binding *rig_binding) {
    const stn_chart_cues *cues = stn_cues_of(group->chart);
    if (!stn_reserve(stn_stage_allocator(group->stage), &rig_binding->bindings,
                     &rig_binding->binding_capacity, cues->cue_count,
                     sizeof *rig_binding->bindings))
        return stn_out_of_memory();
    for (; rig_binding->binding_count < cues->cue_count; rig_binding->binding_count++) {
        const stn_cue *cue = cues->cues[rig_binding->binding_count];
        stance_result result = stn_bind_cue(rig_binding->setup, cue,
                                            &rig_binding->bindings[rig_binding->binding_count]);
        if (!result.ok)
            return blame_cue(group->chart, cue, result.status);
    }
    return stn_ok();
}

stance_result stn_group_prepare_rig_binding(stn_group *group, uint32_t rig_binding) {
    if (!stn_reserve(stn_stage_allocator(group->stage), &group->rig_bindings,
                     &group->rig_binding_capacity, rig_binding, sizeof *group->rig_bindings))
        return stn_out_of_memory();
    stn_rig_binding *made = &group->rig_bindings[rig_binding - 1];
    if (made->setup)
        return bind_new_cues(group, made);
    STN_TRY(make_rig_binding_setup(group, stn_group_rig(group, rig_binding), &made->setup));
    made->serial = ++group->stage->rig_bindings_made;
    stance_result result = bind_new_cues(group, made);
    if (!result.ok) {
        stn_anim_setup_destroy(made->setup);
        made->setup = NULL;
        made->binding_count = 0;
        return result;
    }
    stn_choose_opening_clip(group->chart, made);
    return result;
}

void stn_group_drop_rig_binding(stn_group *group, uint32_t rig_binding) {
    if (rig_binding > group->rig_binding_capacity)
        return;
    stn_rig_binding *dropped = &group->rig_bindings[rig_binding - 1];
    if (dropped->setup)
        stn_anim_setup_destroy(dropped->setup);
    stn_release(stn_stage_allocator(group->stage), dropped->bindings);
    stn_release(stn_stage_allocator(group->stage), dropped->hurt_bounds);
    *dropped = (stn_rig_binding){0};
}

void stn_group_release_rig_bindings(stn_group *group) {
    for (uint32_t i = 0; i < group->rig_binding_capacity; i++)
        stn_group_drop_rig_binding(group, i + 1);
    stn_release(stn_stage_allocator(group->stage), group->rig_bindings);
}

static void point_animator(stn_target_ref ref) {
    if (stn_target_player(ref))
        *stn_target_animator(ref) = stn_animator_of(ref);
}

void stn_target_give_animator(stn_target_ref ref, uint32_t rig_binding) {
    stn_player *player = stn_target_column(ref, STN_COLUMN_PLAYER);
    player->rig_binding = rig_binding;
    point_animator(ref);
    stn_anim_state_init(stn_target_animator(ref)->setup, stn_target_animator(ref)->state);
    stn_target_mark(ref, STN_MARK_PLAYING, true);
    stn_target_stir(ref);
}

void stn_group_point_animators(stn_group *group) {
    stn_group_stir(group);
    for (uint32_t row = 0; group->parts.columns[STN_COLUMN_PLAYER] && row < group->store->count;
         row++)
        point_animator((stn_target_ref){group, row});
}
