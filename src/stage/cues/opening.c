#include "stage/cues/opening.h"

#include "stage/cues/defaults.h"
#include "stage/cues/play.h"

/* An action shows over a gait, and of two alike the later one does. */
static const stn_cue *uppermost_cue(const stn_cue *earlier, const stn_cue *later) {
    if (later->plan.kind == STN_CUE_PLAY && !*later->layer &&
        !(earlier && (later->plan.flags & STN_PLAN_CHAINED)))
        return later;
    bool hides_gaits = earlier && earlier->plan.kind == STN_CUE_PLAY;
    return later->plan.kind == STN_CUE_GAIT && !hides_gaits ? later : earlier;
}

static const stn_state *default_child(const stance_chart *chart, const stn_state *state) {
    if (state->default_rule && state->default_rule->target_count > 0)
        return chart->states[state->default_rule->targets[0]];
    return state->initial ? state->initial : state->first_child;
}

/* What shows once `state` and the states inside it have been entered by default. */
static const stn_cue *cue_on_entering(const stance_chart *chart, const stn_state *state,
                                      const stn_cue *shown) {
    for (const stn_statement *statement = state->statements[STANCE_ON_ENTER]; statement;
         statement = statement->next)
        if (statement->kind == STANCE_DO_CUE)
            shown = uppermost_cue(shown, stn_cue_of(statement->cue));
    if (!state->parallel)
        return state->first_child ? cue_on_entering(chart, default_child(chart, state), shown)
                                  : shown;
    for (const stn_state *region = state->first_child; region; region = region->next_sibling)
        shown = cue_on_entering(chart, region, shown);
    return shown;
}

void stn_choose_opening_clip(const stance_chart *chart, const stn_rig_binding *rig_binding) {
    const stn_chart_cues *cues = stn_cues_of(chart);
    stn_anim_setup *setup = rig_binding->setup;
    const stn_cue *cue = cue_on_entering(chart, stn_chart_root(chart), NULL);
    setup->opening_clip = setup->gaits.clips[STANCE_ACTIVITY_IDLE];
    for (uint32_t i = 0; !cue && !setup->opening_clip && i < cues->cue_count; i++)
        cue = uppermost_cue(NULL, cues->cues[i]);
    /* A cue that was made for another chart is refused when it is started. */
    if (!cue || cue->id > rig_binding->binding_count || cues->cues[cue->id - 1] != cue)
        return;
    const stn_cue_binding *binding = &rig_binding->bindings[cue->id - 1];
    bool is_play = cue->plan.kind == STN_CUE_PLAY;
    setup->opening_clip = is_play ? binding->what : binding->gaits.clips[STANCE_ACTIVITY_IDLE];
    setup->opening_time = is_play ? (float)cue->plan.numbers[STN_PLAY_START] : 0;
}
