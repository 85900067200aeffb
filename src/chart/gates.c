#include "chart/gates.h"

#include "base/text.h"
#include "chart/extend.h"
#include "chart/lookup.h"
#include "chart/vocabulary.h"

#include <string.h>

stn_guard *stn_state_find_guard(const stn_state *state, stance_gate gate, const char *name) {
    stn_guard *guard = state->guards[gate];
    while (guard && strcmp(guard->name, name) != 0)
        guard = guard->next;
    return guard;
}

static stance_result resolve_gate(const stance_chart *chart, const char *name, stance_gate gate,
                                  stn_state **state) {
    STN_TRY(stn_chart_resolve(chart, name, state));
    if ((unsigned)gate > STANCE_GATE_ENTER)
        return stn_fault(&chart->faults, STANCE_BAD_ARGUMENT, "%d is not a stance_gate", (int)gate);
    return stn_ok();
}

stance_result stn_chart_resolve_guard(const stance_chart *chart, const char *state_name,
                                      stance_gate gate, const char *name, stn_state **state,
                                      stn_guard **guard) {
    STN_TRY(resolve_gate(chart, state_name, gate, state));
    if (!name)
        return stn_null_argument(chart, "the guard's name");
    *guard = stn_state_find_guard(*state, gate, name);
    if (*guard)
        return stn_ok();
    stn_speller speller = stn_speller_start(name, strlen(name));
    for (const stn_guard *other = (*state)->guards[gate]; other; other = other->next)
        stn_speller_offer(&speller, other->name);
    stn_set_error("\"%s\" has no %s guard named \"%s\"", (*state)->path, stn_gate_word(gate), name);
    stn_speller_suggest(&speller);
    return stn_failure(STANCE_UNKNOWN_NAME);
}

stance_result stance_chart_add_guard(stance_chart *chart, const stance_guard_desc *desc) {
    if (!chart || !desc)
        return stn_null_argument(chart, "the guard's description");
    if (stn_chart_replaces_state(chart, desc->state))
        return stn_ok();
    stn_state *state = NULL;
    STN_TRY(resolve_gate(chart, desc->state, desc->gate, &state));
    if (!desc->guard && !desc->when)
        return stn_null_argument(chart, "the guard");
    STN_TRY(stn_check_short_name(&chart->faults, "guard", desc->name));
    if (stn_state_find_guard(state, desc->gate, desc->name))
        return stn_refuse(STANCE_DUPLICATE_NAME, "\"%s\" already has an %s guard named \"%s\"",
                          state->path, stn_gate_word(desc->gate), desc->name);
    const stn_expression *when = NULL;
    stn_parse_options options = {.scope = state->id, .place = desc->place};
    if (desc->when)
        STN_TRY(stn_expression_parse(chart, desc->when, &options, &when));

    /* A removed guard's memory is used again, so adding and removing in turn does not grow. */
    stn_guard **spare = &chart->spare_guards;
    while (*spare && strcmp((*spare)->name, desc->name) != 0)
        spare = &(*spare)->next_spare;
    stn_guard *guard = *spare ? *spare : stn_chart_allocate(chart, 1, sizeof *guard);
    const char *name = *spare ? (*spare)->name : stn_chart_copy_text(chart, desc->name);
    if (!guard || !name)
        return stn_out_of_memory();
    *spare = guard->next_spare;
    *guard = (stn_guard){.name = name,
                         .id = ++chart->guard_serial,
                         .when = when,
                         .function = desc->guard,
                         .data = desc->data,
                         .place = desc->place};
    stn_guard **end = &state->guards[desc->gate];
    while (*end)
        end = &(*end)->next;
    *end = guard;
    chart->revision += !(chart->features & STN_HAS_GUARDS);
    chart->features |= STN_HAS_GUARDS;
    return stn_ok();
}

stance_result stance_chart_add_exit_guard(stance_chart *chart, const char *state, const char *name,
                                          stance_guard_fn *guard, void *data) {
    stance_guard_desc desc = {.state = state, .name = name, .guard = guard, .data = data};
    return stance_chart_add_guard(chart, &desc);
}

stance_result stance_chart_add_enter_guard(stance_chart *chart, const char *state, const char *name,
                                           stance_guard_fn *guard, void *data) {
    stance_guard_desc desc = {
        .state = state, .name = name, .gate = STANCE_GATE_ENTER, .guard = guard, .data = data};
    return stance_chart_add_guard(chart, &desc);
}

static void retire_guard(stance_chart *chart, stn_guard **at) {
    stn_guard *guard = *at;
    *at = guard->next;
    guard->next_spare = chart->spare_guards;
    chart->spare_guards = guard;
}

stance_result stance_chart_remove_guard(stance_chart *chart, const char *state, stance_gate gate,
                                        const char *name) {
    stn_state *owner = NULL;
    stn_guard *guard = NULL;
    STN_TRY(stn_chart_resolve_guard(chart, state, gate, name, &owner, &guard));
    stn_guard **at = &owner->guards[gate];
    while (*at != guard)
        at = &(*at)->next;
    retire_guard(chart, at);
    return stn_ok();
}

stance_result stance_chart_clear_guards(stance_chart *chart, const char *state, stance_gate gate) {
    stn_state *owner = NULL;
    STN_TRY(resolve_gate(chart, state, gate, &owner));
    while (owner->guards[gate])
        retire_guard(chart, &owner->guards[gate]);
    return stn_ok();
}

static const stn_state *gate_owner(const stance_chart *chart, const char *state, stance_gate gate) {
    if (chart && state && (unsigned)gate <= STANCE_GATE_ENTER)
        return stn_chart_lookup(chart, state);
    (void)stn_null_argument(chart, "the state's name or its gate");
    return NULL;
}

uint32_t stance_chart_guard_count(const stance_chart *chart, const char *state, stance_gate gate) {
    const stn_state *owner = gate_owner(chart, state, gate);
    uint32_t count = 0;
    for (const stn_guard *guard = owner ? owner->guards[gate] : NULL; guard; guard = guard->next)
        count++;
    return count;
}

bool stance_chart_has_guard(const stance_chart *chart, const char *state, stance_gate gate,
                            const char *name) {
    const stn_state *owner = gate_owner(chart, name ? state : NULL, gate);
    return owner && stn_state_find_guard(owner, gate, name);
}

stance_result stance_chart_add_lock(stance_chart *chart, const stance_lock_desc *lock) {
    if (!chart || !lock)
        return stn_null_argument(chart, "the lock's description");
    stance_statement statement = {.kind = STANCE_DO_LOCK,
                                  .name = lock->name,
                                  .seconds = lock->seconds,
                                  .updates = lock->updates,
                                  .until = lock->until};
    return stance_chart_add_statement(chart, lock->state, STANCE_ON_ENTER, &statement);
}
