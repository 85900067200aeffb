#include "chart/extend.h"

#include "chart/symbols.h"

#include <string.h>

static bool state_is_own(const stance_chart *chart, const stn_state *state) {
    while (state && state->depth > 1)
        state = state->parent;
    return state && state->id > 0 && state->id <= chart->extension->own_states;
}

bool stn_chart_replaces_state(const stance_chart *chart, const char *name) {
    if (!chart || !chart->extension || !name)
        return false;
    name += *name == '/';
    size_t size = strcspn(name, "/");
    stance_state_id id = stn_names_find(&chart->names, STN_SCOPE_BARE, name, size);
    return id ? state_is_own(chart, chart->states[id])
              : stn_names_find(&chart->names, STN_SCOPE_LEFT_OUT, name, size) != 0;
}

bool stn_chart_replaces_symbol(const stance_chart *chart, const char *name) {
    if (!chart->extension || !name)
        return false;
    const stn_symbol *symbol = stn_chart_find_symbol(chart, name, strlen(name));
    return symbol && symbol < chart->symbols + chart->extension->own_symbols;
}

stance_result stn_chart_inherit_state(stance_chart *chart, const stance_state_desc *state,
                                      bool *is_left_out) {
    *is_left_out = false;
    if (!chart->extension || !state->name)
        return stn_ok();
    stance_state_id twin = stn_names_find(&chart->names, 0, state->name, strlen(state->name));
    *is_left_out = state->parent ? stn_chart_replaces_state(chart, state->parent)
                                 : state_is_own(chart, chart->states[twin]);
    if (!*is_left_out)
        return stn_ok();
    const char *name = stn_chart_copy_text(chart, state->name);
    if (!name || !stn_names_add(&chart->names, &chart->allocator, STN_SCOPE_LEFT_OUT, name, 1))
        return stn_out_of_memory();
    return state->destroy ? stance_chart_add_cleanup(chart, state->destroy, state->data) : stn_ok();
}

stance_result stn_chart_inherit_rule(stance_chart *chart, stance_rule_desc *rule,
                                     bool *is_left_out) {
    *is_left_out = stn_chart_replaces_state(chart, rule->from);
    if (!chart->extension || !rule->sources)
        return stn_ok();
    size_t count = 0, kept = 0;
    while (rule->sources[count])
        count++;
    const char **sources = stn_chart_allocate(chart, count + 1, sizeof *sources);
    if (!sources)
        return stn_out_of_memory();
    for (size_t i = 0; i < count; i++)
        if (!stn_chart_replaces_state(chart, rule->sources[i]))
            sources[kept++] = rule->sources[i];
    rule->sources = sources;
    *is_left_out = kept == 0;
    return stn_ok();
}

stance_result stance_chart_extend(stance_chart *chart, stance_build_fn *build_base, void *data) {
    if (!chart || !build_base)
        return stn_null_argument(chart, "the base's builder");
    const stn_extension *outer = chart->extension;
    stn_extension extension = {.own_states = chart->state_count,
                               .own_symbols = chart->symbol_count,
                               .depth = outer ? outer->depth + 1 : 1};
    if (extension.depth > STANCE_MAX_BASES)
        return stn_refuse(
            STANCE_TOO_LARGE,
            "a chart extends at most %d bases, one after another; they may go in a circle",
            STANCE_MAX_BASES);
    chart->extension = &extension;
    stance_result result = build_base(chart, data);
    chart->extension = outer;
    return result;
}
