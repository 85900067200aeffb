#include "stage/cues/defaults.h"

#include "anim/rig/holds.h"
#include "base/text.h"

#include <string.h>

const stn_chart_cues *stn_cues_of(const stance_chart *chart) {
    static const stn_chart_cues none;
    return chart->stage_data ? chart->stage_data : &none;
}

stn_chart_cues *stn_cues_open(stance_chart *chart) {
    if (!chart->stage_data)
        chart->stage_data = stn_chart_allocate(chart, 1, sizeof(stn_chart_cues));
    return chart->stage_data;
}

bool stn_chart_keep_text(stance_chart *chart, const char **text) {
    if (!*text)
        return true;
    *text = stn_chart_copy_text(chart, *text);
    return *text != NULL;
}

bool stn_chart_keep_gaits(stance_chart *chart, stance_gaits *gaits) {
    return stn_chart_keep_text(chart, &gaits->idle) && stn_chart_keep_text(chart, &gaits->walk) &&
           stn_chart_keep_text(chart, &gaits->run);
}

static bool keep_joint_names(stance_chart *chart, const char *const **names, int count) {
    if (!*names || count <= 0)
        return true;
    const char **kept = stn_chart_allocate(chart, (size_t)count, sizeof *kept);
    for (int i = 0; kept && i < count; i++) {
        kept[i] = (*names)[i];
        if (!stn_chart_keep_text(chart, &kept[i]))
            return false;
    }
    *names = kept;
    return kept != NULL;
}

static bool keep_layer_desc(stance_chart *chart, stance_layer_desc *layer, int joints) {
    if (layer->joint_weights) {
        float *weights = stn_chart_allocate(chart, (size_t)joints, sizeof *weights);
        if (!weights)
            return false;
        layer->joint_weights =
            memcpy(weights, layer->joint_weights, (size_t)joints * sizeof *weights);
    }
    return stn_chart_keep_text(chart, &layer->name) &&
           stn_chart_keep_text(chart, &layer->reference) &&
           keep_joint_names(chart, &layer->joints, layer->joint_count) &&
           keep_joint_names(chart, &layer->except, layer->except_count);
}

static bool keep_animator_desc(stance_chart *chart, stance_animator_desc *desc, int joints) {
    size_t count = (size_t)desc->layer_count;
    stance_layer_desc *layers = count > 0 ? stn_chart_allocate(chart, count, sizeof *layers) : NULL;
    for (size_t i = 0; i < count; i++) {
        if (!layers)
            return false;
        layers[i] = desc->layers[i];
        if (!keep_layer_desc(chart, &layers[i], joints))
            return false;
    }
    desc->layers = layers;
    return stn_chart_keep_gaits(chart, &desc->gaits) &&
           stn_chart_keep_text(chart, &desc->root_motion.joint);
}

static stance_result check_target_defaults(const stn_faults *faults,
                                           const stance_target_defaults *defaults, bool *masked) {
    const stance_animator_desc *animator = &defaults->animator;
    if (animator->layer_count < 0 || (animator->layer_count > 0 && !animator->layers))
        return stn_fault(faults, STANCE_BAD_ARGUMENT,
                         "the animator's layers do not match their count");
    if (animator->layer_count > STANCE_MAX_LAYERS)
        return stn_refuse(STANCE_TOO_LARGE, "an animator has at most %d layers over the base",
                          STANCE_MAX_LAYERS);
    for (int i = 0; i < animator->layer_count; i++)
        *masked |= animator->layers[i].joint_weights != NULL;
    if (*masked && !defaults->rig)
        return stn_fault(faults, STANCE_BAD_ARGUMENT,
                         "a layer with joint_weights needs the chart to have a rig");
    if (!stn_vec3_is_finite(defaults->position) || !isfinite(defaults->yaw))
        return stn_fault(faults, STANCE_BAD_ARGUMENT, "a position and a yaw must be finite");
    if (!(defaults->fade >= 0 && defaults->fade <= FLT_MAX) ||
        (defaults->no_fade && defaults->fade > 0))
        return stn_fault(
            faults, STANCE_BAD_ARGUMENT,
            "a fade must be finite and not negative, and not be set along with no_fade");
    if (defaults->data_size > STANCE_MAX_TARGET_DATA)
        return stn_refuse(STANCE_TOO_LARGE, "a target has at most %d bytes of the game's own",
                          STANCE_MAX_TARGET_DATA);
    if (defaults->tag)
        STN_TRY(stn_check_tag(faults, "tag", defaults->tag));
    return stn_check_shape(faults, &defaults->shape);
}

static void drop_default_rig(void *cues) {
    stn_rig_drop_hold(((stn_chart_cues *)cues)->defaults.rig);
}

static bool hold_default_rig(stance_chart *chart, stn_chart_cues *cues, const stance_rig *rig) {
    if (rig && !cues->drops_rig && !stance_chart_add_cleanup(chart, drop_default_rig, cues).ok)
        return false;
    cues->drops_rig |= rig != NULL;
    stn_rig_hold(rig);
    stn_rig_drop_hold(cues->defaults.rig);
    return true;
}

stance_result stance_chart_set_target_defaults(stance_chart *chart,
                                               const stance_target_defaults *defaults) {
    if (!chart)
        return stn_null_argument(chart, "");
    if (chart->users > 0)
        return stn_refuse(
            STANCE_IN_USE,
            "a chart's target defaults cannot change once a stage or a machine has it");
    stance_target_defaults kept = defaults ? *defaults : (stance_target_defaults){0};
    bool masked = false;
    STN_TRY(check_target_defaults(&chart->faults, &kept, &masked));
    int joints = masked ? stance_rig_joint_count(kept.rig) : 0;
    stn_chart_cues *cues = stn_cues_open(chart);
    if (!cues || !stn_chart_keep_text(chart, &kept.tag) ||
        !keep_animator_desc(chart, &kept.animator, joints) ||
        !hold_default_rig(chart, cues, kept.rig))
        return stn_out_of_memory();
    cues->defaults = kept;
    for (uint32_t i = 0; i < cues->cue_count; i++)
        stn_cue_apply_default_fade((stn_cue *)cues->cues[i], &kept);
    cues->masked_joints = masked ? joints + 1 : 0;
    return stn_ok();
}

stance_target_defaults stance_chart_target_defaults(const stance_chart *chart) {
    return stn_chart_given(chart) ? stn_cues_of(chart)->defaults : (stance_target_defaults){0};
}
