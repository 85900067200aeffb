/* The calls of <stance/binding.h> that build a chart. */
#include "chart/chart.h"

#include "chart/lookup.h"
#include "chart/values.h"
#include "chart/vocabulary.h"

#include <stance/binding.h>
#include <stance/inspect.h>
#include <string.h>

void *stance_chart_allocate(stance_chart *chart, size_t count, size_t size) {
    return stn_chart_given(chart) ? stn_chart_allocate(chart, count, size) : NULL;
}

static stance_result check_binding_scope(const stance_chart *chart, stance_state_id scope) {
    if (!chart)
        return stn_null_argument(chart, "");
    if (scope > chart->state_count)
        return stn_fault(&chart->faults, STANCE_BAD_ARGUMENT, "the chart has no state number %u",
                         (unsigned)scope);
    return stn_ok();
}

stance_state_id stance_chart_find_state_near(const stance_chart *chart, stance_state_id scope,
                                             const char *state) {
    stn_state *found = NULL;
    if (!state)
        (void)stn_null_argument(chart, "the state's name");
    else if (check_binding_scope(chart, scope).ok)
        (void)stn_chart_resolve_near(chart, scope, state, strlen(state), &found);
    return found ? found->id : 0;
}

stance_result stance_chart_evaluate_constant(stance_chart *chart, const char *expression,
                                             double *value) {
    if (!chart || !expression || !value)
        return stn_null_argument(chart, "the expression or the place for its value");
    const stn_expression *parsed = NULL;
    /* Parsed as a statement's, so that a `rnd` in it takes no stream from the chart. */
    STN_TRY(stn_expression_parse(chart, expression, &(stn_parse_options){.draws = true}, &parsed));
    if (parsed->root->op != STN_OP_NUMBER)
        return stn_refuse(STANCE_UNSUPPORTED, "\"%.200s\" has no fixed, finite value", expression);
    *value = parsed->root->number;
    return stn_ok();
}

stance_result stance_chart_set_next_stream(stance_chart *chart, stance_state_id state,
                                           uint32_t stream) {
    STN_TRY(check_binding_scope(chart, state));
    /* A stream is the hash of the state's path plus the serial, which is raised before it is used.
     */
    stn_state *scope = chart->states[state];
    scope->random_serial = stream - (uint32_t)scope->path_hash - 1;
    return stn_ok();
}

stance_result stance_chart_set_fault_handler(stance_chart *chart, stance_fault_fn *on_fault,
                                             void *data) {
    if (!chart)
        return stn_null_argument(chart, "");
    if (stance_chart_user_count(chart) > 0)
        return stn_refuse(STANCE_IN_USE, "set a chart's fault handler before making machines");
    chart->faults = (stn_faults){on_fault, data};
    return stn_ok();
}

stance_result stance_chart_set_serial(stance_chart *chart, uint32_t serial) {
    if (!chart)
        return stn_null_argument(chart, "");
    chart->serial = serial;
    return stn_ok();
}

stance_result stance_chart_set_local_payloads(stance_chart *chart,
                                              stance_payload_test_fn *is_local) {
    if (!chart)
        return stn_null_argument(chart, "");
    /* Setting it again writes nothing, since other threads' machines may be reading it. */
    if (chart->payload_is_local != is_local)
        chart->payload_is_local = is_local;
    return stn_ok();
}

stance_result stance_chart_name_values(stance_chart *chart, const char *const *names) {
    if (!chart)
        return stn_null_argument(chart, "");
    return stn_chart_name_values(chart, names, 0, &chart->open_values);
}
