#include "explain/invariants.h"

#include "chart/expression/expression.h"
#include "chart/extend.h"
#include "chart/lookup.h"
#include "chart/vocabulary.h"
#include "explain/ask.h"
#include "machine/frame.h"

#include <stance/explain.h>

stance_result stance_chart_add_invariant(stance_chart *chart,
                                         const stance_invariant_desc *invariant) {
    if (!chart || !invariant || !invariant->when)
        return stn_null_argument(chart, "the invariant's condition");
    if (stn_chart_replaces_state(chart, invariant->state))
        return stn_ok();
    stn_state *state = stn_chart_root(chart);
    if (invariant->state)
        STN_TRY(stn_chart_resolve(chart, invariant->state, &state));
    /* The rules draw the numbers that they would have drawn without it. */
    uint32_t serial = state->random_serial;
    const stn_expression *when = NULL;
    stance_result result = stn_expression_parse(
        chart, invariant->when, &(stn_parse_options){.scope = state->id, .place = invariant->place},
        &when);
    state->random_serial = serial;
    STN_TRY(result);
    if (!stn_reserve(&chart->allocator, &chart->invariants, &chart->invariant_capacity,
                     (size_t)chart->invariant_count + 1, sizeof *chart->invariants))
        return stn_out_of_memory();
    chart->invariants[chart->invariant_count++].info =
        (stance_invariant_info){state->id, {when->text, invariant->place, {when->root, chart}}};
    return stn_ok();
}

stance_invariant_info stance_chart_invariant(const stance_chart *chart, uint32_t index) {
    return stn_chart_given(chart) && index < chart->invariant_count ? chart->invariants[index].info
                                                                    : (stance_invariant_info){0};
}

static bool invariant_is_broken(stance_machine *machine, const stance_invariant_info *invariant) {
    stance_state_id state =
        invariant->state ? invariant->state : stance_machine_current_id(machine);
    return state && stance_machine_is_active_id(machine, state) &&
           !stn_is_true(stn_ask_node(machine, state, invariant->when.terms.first));
}

uint32_t stn_next_broken_invariant(stance_machine *machine, uint32_t index) {
    const stance_chart *chart = stn_machine_store(machine)->chart;
    while (index < chart->invariant_count &&
           !invariant_is_broken(machine, &chart->invariants[index].info))
        index++;
    return index;
}

void stn_describe_broken_invariant(stance_machine *machine, uint32_t index) {
    const stance_chart *chart = stn_machine_store(machine)->chart;
    const stance_expression_info *when = &chart->invariants[index].info.when;
    stance_location at = stance_chart_locate(chart, when->place);
    stn_writer clauses = {.allocator = &chart->allocator};
    bool described = stance_machine_describe_condition(machine, when, stn_writer_sink(&clauses)).ok;
    stn_clear_error();
    if (at.place.line > 0 && *at.file)
        stn_set_error("%s:%d: ", at.file, at.place.line);
    stn_append_error("ALWAYS %s is broken", when->text);
    if (described && clauses.size > 0)
        stn_append_error("\n%.*s", (int)clauses.size - 1, (const char *)clauses.bytes);
    stn_writer_release(&clauses);
}

stance_result stance_machine_check_invariants(stance_machine *machine) {
    if (!machine)
        return stn_null_machine();
    uint32_t index = stn_next_broken_invariant(machine, 0);
    if (index == stn_machine_store(machine)->chart->invariant_count)
        return stn_ok();
    stn_describe_broken_invariant(machine, index);
    return stn_failure(STANCE_BROKEN_INVARIANT);
}
