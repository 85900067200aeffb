#include "check/boxes.h"

#include "base/text.h"
#include "stage/cues/box.h"
#include "stage/cues/defaults.h"

#include <string.h>

#define STRIKE_EVENT "strike."

static void check_window_name(stn_checker *checker, const stance_rig *rig, const char *name,
                              stance_finding finding) {
    if (!rig || !name || stance_rig_find_window(rig, name))
        return;
    finding.kind = STANCE_FINDING_MISSING_MARKER;
    finding.advice = "correct the name, or add the window to a clip";
    stn_check_report(checker, finding);
}

static void check_windows_in(stn_checker *checker, const stance_rig *rig, const stn_node *node,
                             stance_finding finding) {
    for (; node; node = node->next) {
        if (node->op == STN_OP_DURING)
            check_window_name(checker, rig, node->text, finding);
        check_windows_in(checker, rig, node->first, finding);
    }
}

static void check_box(stn_checker *checker, const stance_rig *rig, const stn_cue *box) {
    const char *const *names = box->more_names;
    check_window_name(checker, rig, names[STN_BOX_WINDOW], (stance_finding){.place = box->place});
    for (size_t end = STN_BOX_JOINT; rig && end <= STN_BOX_END_JOINT; end++) {
        if (!names[end] || stance_rig_find_joint(rig, names[end]) >= 0)
            continue;
        stn_check_report(checker, (stance_finding){.kind = STANCE_FINDING_MISSING_CLIP,
                                                   .place = box->place,
                                                   .advice = "correct the name of the joint"});
        return;
    }
}

/* In a chart with no hitbox, `strike` is an event of the game's own. */
static void check_strike_event(stn_checker *checker, const char *event, stance_finding finding) {
    const stn_chart_boxes *boxes = &stn_cues_of(checker->chart)->boxes;
    if (boxes->count == 0 || strncmp(event, STRIKE_EVENT, strlen(STRIKE_EVENT)) != 0)
        return;
    const char *name = event + strlen(STRIKE_EVENT);
    size_t size = strcspn(name, ".*");
    stn_speller speller = stn_speller_start(name, size);
    for (uint32_t slot = 0; slot < boxes->slot_count; slot++) {
        const stn_cue *box = boxes->first_in_slot[slot];
        if (box->plan.mode & STN_BOX_HURTS)
            continue;
        if (strlen(box->name) == size && strncmp(box->name, name, size) == 0)
            return;
        stn_speller_offer(&speller, box->name);
    }
    if (size == 0)
        return;
    stn_set_error("this waits for a strike, but there is no hitbox named \"%.*s\" here", (int)size,
                  name);
    stn_speller_suggest(&speller);
    finding.kind = STANCE_FINDING_NEVER_HOLDS;
    finding.advice = "name one of its own hitboxes; a victim hears only what the attacker sends it";
    stn_check_report(checker, finding);
}

void stn_check_boxes(stn_checker *checker) {
    const stance_chart *chart = checker->chart;
    const stn_chart_cues *cues = stn_cues_of(chart);
    const stance_rig *rig = checker->desc.rig ? checker->desc.rig : cues->defaults.rig;
    for (uint32_t i = 0; i < cues->cue_count; i++)
        if (cues->cues[i]->plan.kind == STN_CUE_BOX)
            check_box(checker, rig, cues->cues[i]);
    for (uint32_t i = 0; i < chart->rule_count; i++) {
        const stn_rule *rule = chart->rules[i];
        stance_finding finding = {
            .place = rule->place, .state = rule->sources[0], .rule = rule->id};
        for (uint32_t event = 0; event < rule->event_count; event++)
            check_strike_event(checker, rule->events[event], finding);
        if (rule->when)
            check_windows_in(checker, rig, rule->when->root, finding);
    }
}
