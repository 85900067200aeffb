#include "check/cues.h"

#include "base/text.h"
#include "stage/cues/defaults.h"
#include "stage/cues/kinds.h"

#include <string.h>

#define MARKER_EVENT "marker."

/* Past this many clips in one state, any marker is taken to be among them. */
enum { MOST_CLIPS_LISTED = 4 };

/* What a state starts by its own statements. */
typedef struct {
    bool finite, has_gait;
    bool holds_final; /* at any depth, whose end may be its own */
    uint32_t clip_count;
    int clips[MOST_CLIPS_LISTED];
} state_cues;

typedef struct {
    stn_checker *checker;
    const stance_rig *rig;
    state_cues *states;
    stn_names markers; /* in the scope of each clip that has it, and in scope 0 */
    bool seeks;        /* some cue is after a target, which it may lose */
    bool open;         /* rules, callbacks or sends may raise markers and `done` in any state */
} cue_survey;

static void check_clip(cue_survey *survey, const char *name, stance_place place,
                       stance_state_id state) {
    if (!survey->rig || !name || !*name || stance_rig_find_clip(survey->rig, name))
        return;
    stn_check_report(survey->checker,
                     (stance_finding){STANCE_FINDING_MISSING_CLIP, place, state,
                                      .advice = "correct the name, or add the clip to the model"});
}

static void check_gait_clips(cue_survey *survey, const stance_gaits *gaits, stance_place place,
                             stance_state_id state) {
    check_clip(survey, gaits->idle, place, state);
    check_clip(survey, gaits->walk, place, state);
    check_clip(survey, gaits->run, place, state);
}

static bool is_stage_event(const char *event) {
    return strcmp(event, "done") == 0 || strncmp(event, MARKER_EVENT, strlen(MARKER_EVENT)) == 0;
}

static void survey_cue(void *data, const stn_statement *statement, stn_statement_owner owner) {
    cue_survey *survey = data;
    if (stn_statement_form_of(statement->kind)->subject == STN_NAMES_EVENT)
        survey->open |=
            is_stage_event(statement->name) || strcmp(statement->name, STN_LOST_EVENT) == 0;
    if (statement->kind != STANCE_DO_CUE)
        return;
    const stn_cue *cue = stn_cue_of(statement->cue);
    stance_place place = cue->place.line > 0 ? cue->place : statement->place;
    state_cues *own = &survey->states[owner.state->id];
    const stn_rule *rule = owner.rule;
    survey->open |= (cue->plan.flags & STN_PLAN_DETACHED) || owner.moment == STANCE_ON_EXIT ||
                    (rule && (rule->any || rule->source_count > 1 || stn_rule_changes_state(rule)));
    own->finite |= stn_plan_is_finite(&cue->plan);
    const stn_cue_type *type = stn_cue_types[cue->plan.kind];
    const char *clips[STN_MOST_CUE_CLIPS] = {0};
    if (type->clips)
        type->clips(cue, clips);
    survey->seeks |= stn_mode_is_among(cue->plan.mode, type->seeking_modes);
    own->has_gait |= cue->plan.kind == STN_CUE_GAIT;
    for (size_t i = 0; i < STN_COUNT(clips); i++) {
        check_clip(survey, clips[i], place, owner.state->id);
        if (clips[i] && survey->rig && own->clip_count++ < MOST_CLIPS_LISTED)
            own->clips[own->clip_count - 1] = stance_rig_find_clip(survey->rig, clips[i]);
    }
}

/* A rule on "marker.step" also hears "marker.step.left", so each such prefix is indexed too. */
static void index_marker(cue_survey *survey, int clip, const char *name) {
    stn_checker *checker = survey->checker;
    const stance_allocator *allocator = &checker->chart->allocator;
    for (size_t size = 1; name[size - 1]; size++) {
        if (name[size] != '.' && name[size] != '\0')
            continue;
        const char *stem = stn_arena_copy(&checker->arena, allocator, name, size);
        for (int all = 0; all < 2; all++) {
            uint32_t scope = all ? 0 : (uint32_t)clip;
            checker->out_of_memory |=
                !stem || (!stn_names_find_folded(&survey->markers, scope, stem, size) &&
                          !stn_names_add(&survey->markers, allocator, scope, stem, (uint32_t)clip));
        }
    }
}

static uint32_t clip_with_marker(const cue_survey *survey, int scope, const char *name,
                                 size_t size) {
    return stn_names_find_folded(&survey->markers, (uint32_t)scope, name, size);
}

/* Whether what the state itself starts is all that can raise its markers and its `done`. */
static bool is_sealed(const cue_survey *survey, const stn_state *state) {
    return state->id && !survey->open;
}

static bool own_clips_lack(const cue_survey *survey, const stn_state *state, const char *name,
                           size_t size) {
    if (!is_sealed(survey, state) || state->depth > 1 || state->first_child)
        return false;
    const state_cues *own = &survey->states[state->id];
    const stance_gaits *usual = &stn_cues_of(survey->checker->chart)->defaults.animator.gaits;
    if (own->has_gait || own->clip_count - 1 >= MOST_CLIPS_LISTED || usual->idle || usual->walk ||
        usual->run)
        return false;
    for (uint32_t i = 0; i < own->clip_count; i++)
        if (!own->clips[i] || stance_rig_clip(survey->rig, own->clips[i]).blend_parameters ||
            clip_with_marker(survey, own->clips[i], name, size))
            return false;
    return true;
}

static void name_missing_marker(const cue_survey *survey, const char *name, size_t size) {
    /* Spelling each against every marker would cost their product. */
    enum { MOST_SUGGESTIONS = 100 };
    stn_speller speller = stn_speller_start(name, size);
    for (uint32_t i = 0;
         i < survey->markers.capacity && survey->checker->summary.findings < MOST_SUGGESTIONS; i++)
        if (survey->markers.entries[i].value)
            stn_speller_offer(&speller, survey->markers.entries[i].name);
    stn_set_error("no clip has a marker named \"%.*s\"", (int)size, name);
    stn_speller_suggest(&speller);
}

/* `finding` has the kind for a `done` that never comes. `state` is the root if it is one of
 * several. */
static void check_awaited(cue_survey *survey, const char *event, const stn_state *state,
                          stance_finding finding) {
    if (strcmp(event, "done") == 0) {
        if (!is_sealed(survey, state) || survey->states[state->id].finite ||
            survey->states[state->id].holds_final)
            return;
        stn_set_error("\"%s\" waits for done, but starts nothing that ends", state->path);
        finding.advice = state->first_child
                             ? "mark one of the states inside it final"
                             : "play a clip that does not loop, or wait for a time instead";
        stn_check_report(survey->checker, finding);
        return;
    }
    if (strcmp(event, STN_LOST_EVENT) == 0 && !survey->seeks && !survey->open) {
        stn_set_error("it waits for a cue to lose its target, but no cue has one");
        finding.advice = "move or turn toward a target, or take this out";
        stn_check_report(survey->checker, finding);
    }
    bool has_layer = strncmp(event, STN_LAYER_MARKER_EVENT, strlen(STN_LAYER_MARKER_EVENT)) == 0;
    if (!survey->rig || !(is_stage_event(event) || (has_layer && strchr(event, '.'))))
        return;
    const char *name = strchr(event, '.') + 1;
    size_t size = strlen(name);
    if (size == 0 || name[size - 1] == '*' || name[size - 1] == '.')
        return;
    uint32_t clip = clip_with_marker(survey, 0, name, size);
    if (!clip)
        name_missing_marker(survey, name, size);
    else if (own_clips_lack(survey, state, name, size))
        stn_set_error("\"%s\" waits for the marker \"%s\", which is in \"%s\" and in no clip that "
                      "it plays",
                      state->path, name, stance_rig_clip(survey->rig, (int)clip).name);
    else
        return;
    finding.kind = STANCE_FINDING_MISSING_MARKER;
    finding.advice = "correct the name, or add the marker to the clip";
    stn_check_report(survey->checker, finding);
}

static void check_lock_event(void *data, const stn_statement *statement,
                             stn_statement_owner owner) {
    cue_survey *survey = data;
    if (statement->kind != STANCE_DO_LOCK || !statement->id)
        return;
    check_awaited(survey, survey->checker->chart->releases[statement->id - 1],
                  owner.rule ? stn_chart_root(survey->checker->chart) : owner.state,
                  (stance_finding){STANCE_FINDING_STUCK_LOCK, statement->place, owner.state->id,
                                   .rule = owner.rule ? owner.rule->id : 0});
}

static void check_stage_events(cue_survey *survey) {
    const stance_chart *chart = survey->checker->chart;
    for (int clip = 1; survey->rig && clip <= stance_rig_clip_count(survey->rig); clip++)
        for (int i = 0, count = stance_rig_clip(survey->rig, clip).marker_count; i < count; i++)
            index_marker(survey, clip, stance_rig_marker(survey->rig, clip, i).name);
    for (uint32_t i = 0; i < chart->rule_count; i++) {
        const stn_rule *rule = chart->rules[i];
        bool single = !rule->any && rule->source_count == 1;
        for (uint32_t event = 0; event < rule->event_count; event++)
            check_awaited(survey, rule->events[event], chart->states[single ? rule->sources[0] : 0],
                          (stance_finding){STANCE_FINDING_NEVER_HOLDS, rule->place,
                                           rule->sources[0], .rule = rule->id});
    }
    stn_visit_chart_statements(chart, check_lock_event, survey);
}

void stn_check_cues(stn_checker *checker) {
    const stance_chart *chart = checker->chart;
    const stn_chart_cues *cues = stn_cues_of(chart);
    cue_survey survey = {.checker = checker,
                         .rig = checker->desc.rig ? checker->desc.rig : cues->defaults.rig,
                         /* With no cue at all, `done` is an event of the game's own. */
                         .open = checker->has_hidden_code || cues->cue_count == 0};
    survey.states =
        stn_check_allocate(checker, (size_t)chart->state_count + 1, sizeof *survey.states);
    if (!survey.states)
        return;
    for (uint32_t id = chart->state_count; id > 0; id--)
        survey.states[chart->states[id]->parent->id].holds_final |=
            chart->states[id]->final || survey.states[id].holds_final;
    check_gait_clips(&survey, &cues->defaults.animator.gaits, (stance_place){0}, 0);
    stn_visit_chart_statements(chart, survey_cue, &survey);
    check_stage_events(&survey);
    stn_names_release(&survey.markers, &chart->allocator);
}
