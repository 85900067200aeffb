#include "prove/situation.h"

void view_target(const explorer *self, stance_target target, target_view *view) {
    view->target = target;
    view->machine = stance_target_machine(self->stage, target);
    view->facts =
        view->machine ? survey_of(&self->survey, stance_machine_chart(view->machine)) : NULL;
    view->active_count =
        view->facts ? stance_machine_active_states(view->machine, view->active, STANCE_MAX_ACTIVE)
                    : 0;
    /* A script may add states as it runs. */
    for (size_t i = 0; i < view->active_count; i++)
        if (view->active[i] > view->facts->state_count)
            view->active_count = 0;
}

uint64_t view_states_key(const target_view *view) {
    const char *name = view->facts ? stance_chart_name(view->facts->chart) : "";
    uint64_t key = stn_hash_bytes(0, name, strlen(name));
    for (size_t i = 0; i < view->active_count; i++)
        key = stn_hash_mix(key, view->active[i]);
    return key;
}

/* Whole numbers near zero, and further out four steps to each doubling. */
static uint64_t rough_value(double value) {
    enum { NEAR = 16 };
    double size = isfinite(value) ? fabs(value) : 0;
    return (uint64_t)(size <= NEAR ? ceil(size) : 4 * log2(size) + 1) * 2 + (value < 0);
}

uint64_t view_rough_variable(const target_view *view, stance_variable_id id) {
    const variable_facts *variable = &view->facts->variables[id];
    bool decides =
        variable->compared.count > 0 || variable->compared.is_truth || variable->is_checked;
    return variable->is_read && decides ? rough_value(stance_machine_get_id(view->machine, id)) : 0;
}

uint64_t view_rough_place(const explorer *self, const target_view *view) {
    stance_vec3 at = stance_target_position(self->stage, view->target);
    return rough_value(at.x / 2) << 32 | rough_value(at.y / 2) << 16 | rough_value(at.z / 2);
}

uint64_t view_rough_key(const explorer *self, const target_view *view) {
    uint64_t key = view_rough_place(self, view);
    for (stance_variable_id id = 1; view->facts && id <= view->facts->variable_count; id++)
        key = stn_hash_mix(key, view_rough_variable(view, id));
    return key;
}

bool view_could_be_stuck(const target_view *view) {
    bool has_open_leaf = false;
    for (size_t i = 0; i < view->active_count && !view->facts->is_scenery; i++) {
        const state_facts *state = &view->facts->states[view->active[i]];
        if (state->ends_chart)
            return false;
        has_open_leaf |= state->is_open_leaf;
    }
    return has_open_leaf;
}

uint32_t view_longest_timer(const target_view *view) {
    if (!view->facts)
        return 0;
    uint32_t longest = view->facts->any_clock.longest;
    for (size_t i = 0; i < view->active_count; i++)
        if (view->facts->states[view->active[i]].clock.longest > longest)
            longest = view->facts->states[view->active[i]].clock.longest;
    return longest;
}

unsigned view_exit_depends(const explorer *self, const target_view *view) {
    unsigned depends = view->facts->states[0].exit_depends;
    for (size_t i = 0; i < view->active_count; i++)
        depends |= view->facts->states[view->active[i]].exit_depends;
    if (!(depends & (ON_ITSELF | ON_GAME)))
        return 0;
    depends |= view->facts->cue_depends;
    /* Only a few of the places where the game could put a target are tried. */
    return depends & ON_PLACES && self->survey.game_places ? depends | ON_GAME : depends;
}

static uint64_t time_that_matters(const explorer *self, const target_view *view,
                                  stance_state_id id) {
    const state_facts *state = &view->facts->states[id];
    uint32_t horizon = state->clock.horizon > view->facts->any_clock.horizon
                           ? state->clock.horizon
                           : view->facts->any_clock.horizon;
    uint32_t period = state->clock.period ? state->clock.period : 1;
    if (horizon == 0 && period == 1)
        return 0;
    double ticks = round(stance_machine_time_in(view->machine, state->path) * self->survey.rate);
    uint64_t age = (uint64_t)fmin(ticks, SURVEY_ENDLESS);
    return age <= horizon ? age : horizon + 1 + (age - horizon - 1) % period;
}

uint64_t situation_key(explorer *self) {
    stn_writer key = {.hash_only = true,
                      .hash = stance_stage_hash_timeless(self->stage, self->survey.gaits_matter)};
    target_view view;
    explorer_list_targets(self);
    for (uint32_t i = 0; i < self->targets.count; i++) {
        view_target(self, self->targets.items[i], &view);
        for (size_t state = 0; state < view.active_count; state++)
            stn_write_uint(&key, time_that_matters(self, &view, view.active[state]));
        for (stance_variable_id id = 1; view.facts && id <= view.facts->variable_count; id++)
            if (view.facts->variables[id].is_read || self->survey.has_callbacks)
                stn_write_double(&key, stance_machine_get_id(view.machine, id));
    }
    return key.hash;
}

uint64_t situation_states_key(explorer *self) {
    uint64_t key = 0;
    target_view view;
    explorer_list_targets(self);
    for (uint32_t i = 0; i < self->targets.count; i++) {
        view_target(self, self->targets.items[i], &view);
        key += stn_hash_mix(view_states_key(&view),
                            view.target <= EXPLORER_MOST_TRACKED ? (uint64_t)view.target : 0);
    }
    return key;
}
