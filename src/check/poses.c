#include "check/poses.h"

#include "anim/rig/markers.h"
#include "base/text.h"
#include "stage/cues/defaults.h"
#include "stage/cues/kinds.h"

#include <string.h>

typedef struct {
    stn_checker *checker;
    const stance_rig *rig;
} pose_survey;

static void report_pose_name(const pose_survey *survey, stance_finding finding) {
    finding.advice = "correct the name";
    stn_check_report(survey->checker, finding);
}

static void check_named_layer(const pose_survey *survey, const char *name, size_t size,
                              stance_finding finding) {
    const stance_animator_desc *animator = &stn_cues_of(survey->checker->chart)->defaults.animator;
    stn_speller speller = stn_speller_start(name, size);
    for (int i = 0; i < animator->layer_count; i++) {
        const char *own = animator->layers[i].name ? animator->layers[i].name : "";
        if (stn_text_equal_folded(own, strlen(own), name, size))
            return;
        stn_speller_offer(&speller, own);
    }
    stn_set_error("no layer named \"%.*s\"", (int)size, name);
    stn_speller_suggest(&speller);
    report_pose_name(survey, finding);
}

static void check_pose_words(const pose_survey *survey, const stn_node *node,
                             stance_finding finding) {
    finding.kind = STANCE_FINDING_MISSING_CLIP;
    for (; node; node = node->next) {
        if (node->op == STN_OP_PHASE && node->text)
            check_named_layer(survey, node->text, strlen(node->text), finding);
        if (node->op >= STN_OP_JOINT_X && node->op <= STN_OP_JOINT_Z && survey->rig &&
            stance_rig_find_joint(survey->rig, node->text) < 0)
            report_pose_name(survey, finding);
        check_pose_words(survey, node->first, finding);
    }
}

static void check_pose_cue(const pose_survey *survey, const stn_cue *cue) {
    stance_finding finding = {.kind = STANCE_FINDING_MISSING_CLIP, .place = cue->place};
    stn_cue_binding binding;
    for (unsigned number = 0; number < STN_PLAN_NUMBERS; number++)
        if (cue->expressions[number])
            check_pose_words(survey, cue->expressions[number]->root, finding);
    if (!survey->rig)
        return;
    if (cue->plan.kind == STN_CUE_IK &&
        !stn_cue_types[STN_CUE_IK]->bind(&(stn_anim_setup){.rig = survey->rig}, cue, &binding).ok)
        report_pose_name(survey, finding);
    if (cue->plan.kind != STN_CUE_MOTION || !*cue->name ||
        stn_rig_find_marker_name(survey->rig, cue->name))
        return;
    stn_set_error("no clip has a marker named \"%s\"", cue->name);
    finding.kind = STANCE_FINDING_MISSING_MARKER;
    report_pose_name(survey, finding);
}

static void check_pose_statement(void *data, const stn_statement *statement,
                                 stn_statement_owner owner) {
    stance_finding finding = {.place = statement->place, .state = owner.state->id};
    if (statement->value)
        check_pose_words(data, statement->value->root, finding);
}

void stn_check_poses(stn_checker *checker) {
    const stance_chart *chart = checker->chart;
    const stn_chart_cues *cues = stn_cues_of(chart);
    pose_survey survey = {checker, checker->desc.rig ? checker->desc.rig : cues->defaults.rig};
    for (uint32_t i = 0; i < cues->cue_count; i++)
        check_pose_cue(&survey, cues->cues[i]);
    stn_visit_chart_statements(chart, check_pose_statement, &survey);
    for (uint32_t i = 0; i < chart->rule_count; i++) {
        const stn_rule *rule = chart->rules[i];
        stance_finding finding = {.kind = STANCE_FINDING_MISSING_MARKER,
                                  .place = rule->place,
                                  .state = rule->sources[0],
                                  .rule = rule->id};
        for (uint32_t event = 0; event < rule->event_count; event++) {
            size_t size = strlen(STN_LAYER_MARKER_EVENT);
            if (strncmp(rule->events[event], STN_LAYER_MARKER_EVENT, size) != 0)
                continue;
            const char *layer = rule->events[event] + size;
            if (strcspn(layer, ".") > 0)
                check_named_layer(&survey, layer, strcspn(layer, "."), finding);
        }
        if (rule->when)
            check_pose_words(&survey, rule->when->root, finding);
    }
}
