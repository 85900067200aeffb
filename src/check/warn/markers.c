#include "check/warn/markers.h"

#include "base/number.h"
#include "stage/cues/box.h"
#include "stage/cues/defaults.h"
#include "stage/world/event_filter.h"

#include <string.h>

enum { MOST_WINDOWS_CHECKED = 64 /* of one clip */ };

static stn_played_part whole_clip(const stance_rig *rig, const stn_cue *cue, const char *name) {
    int clip = rig ? stance_rig_find_clip(rig, name) : 0;
    if (!clip || stance_rig_clip(rig, clip).blend_parameters)
        return (stn_played_part){0};
    return (stn_played_part){cue, clip, 0, stance_rig_clip(rig, clip).length};
}

stn_played_part stn_part_played_by(const stance_rig *rig, const stn_cue *play) {
    const stn_cue_plan *plan = &play->plan;
    stn_played_part part = whole_clip(rig, play, play->name);
    if (!(stn_known_number(play, STN_PLAY_RATE) > 0) || plan->flags & STN_PLAN_YOYO)
        return part;
    bool has_end = plan->flags & STN_PLAY_HAS_END;
    /* A loop with no end goes round to the clip's very start. */
    if (has_end || plan->mode != STANCE_PLAY_LOOP)
        part.start = fmax(part.start, stn_known_number(play, STN_PLAY_START));
    if (has_end)
        part.end = fmin(part.end, stn_known_number(play, STN_PLAY_END));
    return part;
}

static bool part_has_time(stn_played_part part, double time) {
    return time >= part.start - STN_TIME_SLACK && time <= part.end + STN_TIME_SLACK;
}

static bool part_has_window(stn_played_part part, stance_window window) {
    return window.to > part.start + STN_TIME_SLACK && window.from <= part.end;
}

/* The marker's name, or NULL for another event. */
static const char *awaited_marker(const char *event) {
    if (strncmp(event, STN_AWAITED_MARKER, strlen(STN_AWAITED_MARKER)) == 0)
        return event + strlen(STN_AWAITED_MARKER);
    const char *dot = strchr(event, '.');
    return dot && strncmp(event, STN_LAYER_MARKER_EVENT, strlen(STN_LAYER_MARKER_EVENT)) == 0
               ? dot + 1
               : NULL;
}

typedef struct {
    const char *clip; /* NULL if none of the state's has the marker */
    double time;
    bool is_played;
} marker_sighting;

/* The first that is played, or else any. */
static marker_sighting sight_marker(const stn_timing_survey *survey, const stn_state *state,
                                    const char *name) {
    const stn_state_timing *own = &survey->states[state->id];
    marker_sighting best = {0};
    for (uint32_t place = 0; place < own->part_count; place++) {
        const stn_played_part *part = &own->parts[place];
        stance_clip_info clip = stance_rig_clip(survey->rig, part->clip);
        for (int i = 0; i < clip.marker_count; i++) {
            stance_marker_info marker = stance_rig_marker(survey->rig, part->clip, i);
            bool is_played = part_has_time(*part, marker.time);
            if (stn_event_matches(name, marker.name) &&
                (!best.is_played || (is_played && marker.time < best.time)))
                best = (marker_sighting){clip.name, marker.time, is_played};
        }
    }
    return best;
}

double stn_marker_due(const stn_timing_survey *survey, const stn_state *state, const char *event) {
    const stn_state_timing *own = &survey->states[state->id];
    const char *name = awaited_marker(event);
    marker_sighting seen =
        name && own->rate > 0 ? sight_marker(survey, state, name) : (marker_sighting){0};
    if (!seen.is_played)
        return INFINITY;
    double ahead = seen.time - stn_known_number(own->parts[0].cue, STN_PLAY_START);
    return ahead > -STN_TIME_SLACK ? ahead / own->rate : INFINITY;
}

static uint32_t own_scope(const stn_timing_survey *survey, stn_chart_scope scope) {
    return stn_scope_of_chart(survey->warner->chart_number, scope);
}

static void index_played_part(stn_timing_survey *survey, stn_played_part part, const char *layer) {
    stn_warner *warner = survey->warner;
    survey->knows_all_clips &= part.clip != 0;
    if (!part.clip)
        return;
    for (int i = 0; i < stance_rig_clip(survey->rig, part.clip).marker_count; i++) {
        stance_marker_info marker = stance_rig_marker(survey->rig, part.clip, i);
        if (!part_has_time(part, marker.time))
            continue;
        stn_set_error(STN_AWAITED_MARKER "%s", marker.name);
        stn_warner_add_stems(warner, own_scope(survey, STN_CHART_PLAYS_MARKER), stn_error_text);
        stn_set_error(STN_LAYER_MARKER_EVENT "%s.%s", layer, marker.name);
        stn_warner_add_stems(warner, own_scope(survey, STN_CHART_PLAYS_MARKER), stn_error_text);
    }
    stance_window windows[MOST_WINDOWS_CHECKED];
    size_t count = stance_rig_windows(survey->rig, part.clip, windows, STN_COUNT(windows));
    survey->knows_all_clips &= count <= STN_COUNT(windows);
    for (size_t i = 0; i < count && i < STN_COUNT(windows); i++)
        if (part_has_window(part, windows[i]))
            stn_warner_add(warner, own_scope(survey, STN_CHART_PLAYS_WINDOW), windows[i].name,
                           strlen(windows[i].name));
}

static void index_gait_clips(stn_timing_survey *survey, const stance_gaits *gaits) {
    const char *const clips[] = {gaits->idle, gaits->walk, gaits->run};
    for (size_t i = 0; i < STN_COUNT(clips); i++)
        if (clips[i] && *clips[i])
            index_played_part(survey, whole_clip(survey->rig, NULL, clips[i]), "");
}

static void index_played_clips(stn_timing_survey *survey) {
    const stn_chart_cues *cues = stn_cues_of(survey->warner->chart);
    survey->knows_all_clips &= cues->first_clip != NULL;
    index_gait_clips(survey, &cues->defaults.animator.gaits);
    for (uint32_t i = 0; i < cues->cue_count; i++) {
        const stn_cue *cue = cues->cues[i];
        if (cue->plan.kind == STN_CUE_PLAY)
            index_played_part(survey, stn_part_played_by(survey->rig, cue), cue->layer);
        if (cue->plan.kind == STN_CUE_GAIT) {
            survey->knows_all_clips &= cue->gaits.idle != NULL;
            index_gait_clips(survey, &cue->gaits);
        }
    }
    for (int clip = 1; clip <= stance_rig_clip_count(survey->rig); clip++)
        for (int i = 0; i < stance_rig_clip(survey->rig, clip).marker_count; i++)
            stn_warner_add_stems(survey->warner, own_scope(survey, STN_CHART_HAS_MARKER),
                                 stance_rig_marker(survey->rig, clip, i).name);
}

/* Whether no other layer, region or outer state's gait can be playing beside what it starts. */
static bool plays_alone(const stn_timing_survey *survey, const stn_state *state) {
    const stn_chart_cues *cues = stn_cues_of(survey->warner->chart);
    bool has_company = cues->defaults.animator.layer_count > 0 ||
                       (state->depth > 1 && cues->kinds & 1U << STN_CUE_GAIT);
    for (const stn_state *outer = state->parent; outer; outer = outer->parent)
        has_company |= outer->parallel;
    return !has_company && survey->states[state->id].part_count > 0;
}

static bool check_marker_in_state(const stn_timing_survey *survey, const stn_state *state,
                                  const char *event, stance_place place) {
    const char *name = awaited_marker(event);
    marker_sighting seen = sight_marker(survey, state, name);
    double due = stn_marker_due(survey, state, event);
    if (!seen.clip ||
        (seen.is_played && (isinf(due) || due <= survey->states[state->id].longest_stay)))
        return true;
    stn_set_error("\"%s\" waits for the marker \"%s\", at %s s of \"%s\", but %s", state->path,
                  name, stn_number_text(round(seen.time * 1000) / 1000).text, seen.clip,
                  seen.is_played ? "it is always left sooner"
                                 : "that part of the clip is not played");
    stn_add_warning(survey->warner, STANCE_FINDING_TOO_LATE, place,
                    seen.is_played
                        ? "let the state last longer, or move the marker"
                        : "change the FROM or TO of its PLAY, or wait for something else");
    return false;
}

/* `state` is the one that waits, or NULL. */
static void check_awaited_marker(const stn_timing_survey *survey, const stn_state *state,
                                 const char *event, stance_place place) {
    stn_warner *warner = survey->warner;
    const char *name = awaited_marker(event);
    if (!name || (state && !check_marker_in_state(survey, state, event, place)))
        return;
    bool names_layer = name != event + strlen(STN_AWAITED_MARKER);
    /* These are the checker's own findings: no clip has it, or none of the state's does. */
    if (!stn_warner_find(warner, own_scope(survey, STN_CHART_HAS_MARKER), name) ||
        (state && state->depth == 1 && survey->states[state->id].part_count > 0 && !names_layer))
        return;
    bool state_lacks_it =
        state && plays_alone(survey, state) && !sight_marker(survey, state, name).clip;
    if (!survey->knows_all_clips ||
        (!state_lacks_it &&
         stn_warner_find(warner, own_scope(survey, STN_CHART_PLAYS_MARKER), event)) ||
        stn_warner_find(warner, STN_MEET_SENT, event))
        return;
    stn_set_error("the marker \"%s\" is in nothing that this %s plays%s", name,
                  state_lacks_it ? "state" : "block", names_layer ? " on that layer" : "");
    stn_add_warning(warner, STANCE_FINDING_TOO_LATE, place,
                    "play the part of a clip that has it, or wait for something else");
}

static bool state_skips_window(const stn_timing_survey *survey, const stn_state *state,
                               const char *name) {
    const stn_state_timing *own = &survey->states[state->id];
    for (uint32_t place = 0; place < own->part_count; place++) {
        const stn_played_part *part = &own->parts[place];
        stance_window windows[MOST_WINDOWS_CHECKED];
        size_t count = stance_rig_windows(survey->rig, part->clip, windows, STN_COUNT(windows));
        if (count > STN_COUNT(windows))
            return false;
        for (size_t i = 0; i < count; i++)
            if (stn_text_equal_folded(name, strlen(name), windows[i].name,
                                      strlen(windows[i].name)) &&
                part_has_window(*part, windows[i]))
                return false;
    }
    return plays_alone(survey, state);
}

static void check_awaited_window(const stn_timing_survey *survey, const stn_state *state,
                                 const char *name, stance_place place) {
    if (!name || !stance_rig_find_window(survey->rig, name))
        return;
    if (state && state_skips_window(survey, state, name))
        stn_set_error(
            "the window \"%s\" never opens in \"%s\": it is in nothing that the state plays", name,
            state->path);
    else if (survey->knows_all_clips &&
             !stn_names_find_folded(&survey->warner->names,
                                    own_scope(survey, STN_CHART_PLAYS_WINDOW), name, strlen(name)))
        stn_set_error("the window \"%s\" never opens: it is in nothing that this block plays",
                      name);
    else
        return;
    stn_add_warning(survey->warner, STANCE_FINDING_TOO_LATE, place,
                    "play the part of a clip that has it, or move the window");
}

static void check_asked_window(void *survey, const stn_node *node, const stn_state *state,
                               stance_place place) {
    if (node->op == STN_OP_DURING)
        check_awaited_window(survey, state, node->text, place);
}

static void check_statement_markers(void *data, const stn_statement *statement,
                                    stn_statement_owner owner) {
    const stn_timing_survey *survey = data;
    const stn_state *state = owner.rule ? NULL : owner.state;
    const stn_cue *cue = statement->kind == STANCE_DO_CUE ? stn_cue_of(statement->cue) : NULL;
    if (statement->kind == STANCE_DO_LOCK && statement->id)
        check_awaited_marker(survey, state, survey->warner->chart->releases[statement->id - 1],
                             statement->place);
    if (cue && cue->plan.kind == STN_CUE_BOX)
        check_awaited_window(survey, state, cue->more_names[STN_BOX_WINDOW], statement->place);
}

void stn_warn_of_markers(stn_timing_survey *survey) {
    const stance_chart *chart = survey->warner->chart;
    if (!survey->rig)
        return;
    index_played_clips(survey);
    for (uint32_t i = 0; i < chart->rule_count; i++) {
        const stn_rule *rule = chart->rules[i];
        const stn_state *state =
            !rule->any && rule->source_count == 1 ? chart->states[rule->sources[0]] : NULL;
        for (uint32_t event = 0; event < rule->event_count; event++)
            check_awaited_marker(survey, state, rule->events[event], rule->place);
    }
    stn_visit_chart_statements(chart, check_statement_markers, survey);
    stn_visit_chart_nodes(chart, check_asked_window, survey);
    const stn_chart_boxes *boxes = &stn_cues_of(chart)->boxes;
    for (uint32_t slot = 0; slot < boxes->slot_count; slot++)
        if ((boxes->hitboxes | boxes->hurtboxes) >> slot & 1)
            check_awaited_window(survey, NULL, boxes->lifelong[slot]->more_names[STN_BOX_WINDOW],
                                 boxes->lifelong[slot]->place);
}
