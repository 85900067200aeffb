#include "random_chart.h"

#include "chart/chart.h"

#include <math.h>

static const char *const names[RANDOM_STATES] = {"S0", "S1", "S2", "S3",  "S4",  "S5",  "S6",
                                                 "S7", "S8", "S9", "S10", "S11", "S12", "S13"};
static const char *const events[] = {"e", "f", "e.x", "done"};
static const double thresholds[] = {0, 0.1, 1, 2, -3, 10, 301, 1e-40, 16777217, -1e30};

static const char *const value_names[] = {"p", "q", NULL};

static bool one_in(uint64_t *seed, uint32_t count) {
    return test_random_below(seed, count) == 0;
}

static const char *any_state(uint64_t *seed) {
    return names[test_random_below(seed, RANDOM_STATES)];
}

double random_input(uint64_t *seed, bool integer) {
    static const double odd[] = {INFINITY, -INFINITY, -0.0, NAN};
    if (one_in(seed, 12))
        return odd[test_random_below(seed, integer ? 3 : 4)];
    double threshold = thresholds[test_random_below(seed, 10)];
    if (one_in(seed, 2))
        return threshold + test_random_between(seed, -2, 2);
    if (one_in(seed, 2))
        return threshold;
    return nextafterf((float)threshold, one_in(seed, 2) ? 1e38F : -1e38F);
}

static int write_condition(uint64_t *seed, char *text, int depth) {
    static const char *const relations[] = {"<", "<=", ">", ">=", "==", "!="};
    static const char *const others[] = {"a + b < 1", "a",         "time > 0.1",
                                         "rnd < 0.1", "1 / b > 2", "a < b"};
    uint32_t forms = depth > 0 ? 24 : 16;
    uint32_t form = depth < 0 ? 2 : test_random_below(seed, forms);
    if (form >= 16) {
        int size = sprintf(text, form == 16 ? "not (" : "(");
        size += write_condition(seed, text + size, depth - 1);
        size += sprintf(text + size, form % 3 ? " and " : " or ");
        size += write_condition(seed, text + size, depth - 1);
        return size + sprintf(text + size, ")");
    }
    if (form == 0)
        return sprintf(text, "%s", others[test_random_below(seed, 6)]);
    if (form == 1)
        return sprintf(text, "in(%s)", any_state(seed));
    char variable = "abn"[test_random_below(seed, 3)];
    const char *relation = relations[test_random_below(seed, 6)];
    return sprintf(text, "%c %s %.17g", variable, relation,
                   thresholds[test_random_below(seed, 10)]);
}

static void add_states(uint64_t *seed, stance_chart *chart, const stance_state_desc *callbacks) {
    bool nested = !one_in(seed, 3);
    bool regions = nested && !one_in(seed, 3);
    bool is_history[RANDOM_STATES] = {0};
    for (uint32_t i = 0; i < RANDOM_STATES; i++) {
        stance_state_desc state = *callbacks;
        uint32_t parent = test_random_below(seed, i + 1);
        state.name = names[i];
        state.parent =
            nested && parent < i && !is_history[parent] && !one_in(seed, 5) ? names[parent] : NULL;
        state.update = one_in(seed, 6) ? callbacks->update : NULL;
        state.batch_update = one_in(seed, 3) ? callbacks->batch_update : NULL;
        is_history[i] = state.parent && one_in(seed, 8);
        if (is_history[i]) {
            state.history = one_in(seed, 2) ? STANCE_HISTORY_DEEP : STANCE_HISTORY_SHALLOW;
        } else {
            state.parallel = regions && one_in(seed, 3);
            state.final = one_in(seed, 10);
            state.values = i == 0 ? value_names : NULL;
            state.remember = (stance_history)(one_in(seed, 3) ? test_random_below(seed, 3) : 0);
        }
        assert_ok(stance_chart_add_state(chart, &state));
    }
}

/* Only timers, events and comparisons joined by `and`, which a crowd has a quicker way to run. */
static void add_plain_rule(uint64_t *seed, stance_chart *chart) {
    char when[256];
    int size = write_condition(seed, when, -1);
    if (one_in(seed, 3)) {
        size += sprintf(when + size, one_in(seed, 2) ? " and " : " and not ");
        write_condition(seed, when + size, -1);
    }
    stance_rule_desc rule = {.from = one_in(seed, 10) ? NULL : any_state(seed)};
    uint32_t trigger = test_random_below(seed, 8);
    rule.to = any_state(seed);
    rule.event = trigger == 0 ? "e" : NULL;
    rule.after = trigger == 1 || trigger == 2 ? (1 + test_random_below(seed, 40)) / 120.0 : 0;
    rule.when = trigger > 2 || one_in(seed, 6) ? when : NULL;
    rule.priority = one_in(seed, 10);
    rule.late = one_in(seed, 8);
    assert_ok(stance_chart_add_rule(chart, &rule));
}

static void add_random_rule(uint64_t *seed, stance_chart *chart) {
    static const stance_statement actions[] = {
        {.kind = STANCE_DO_SET, .name = "n", .value = "n mod 5 + 1"},
        {.kind = STANCE_DO_SET, .name = "a", .value = "rnd(-3, 3)"},
        {.kind = STANCE_DO_POST, .name = "f", .seconds = 0.05},
        {.kind = STANCE_DO_LOCK, .name = "brief", .updates = 3},
        {.kind = STANCE_DO_QUEUE, .name = "S1", .updates = 4},
    };
    char when[1024];
    write_condition(seed, when, 2);
    stance_rule_desc rule = {.from = one_in(seed, 8) ? NULL : any_state(seed)};
    rule.to = one_in(seed, 8) ? NULL : any_state(seed);
    uint32_t trigger = test_random_below(seed, 10);
    rule.event = trigger < 2 ? events[test_random_below(seed, 4)] : NULL;
    rule.after = trigger == 2 || trigger == 3 ? (1 + test_random_below(seed, 40)) / 120.0 : 0;
    rule.after_updates = trigger == 4 ? 1 + test_random_below(seed, 9) : 0;
    rule.every = trigger == 5 ? (1 + test_random_below(seed, 30)) / 100.0 : 0;
    rule.when = trigger > 5 || one_in(seed, 3) ? when : NULL;
    rule.priority = one_in(seed, 8) ? (int)test_random_below(seed, 3) - 1 : 0;
    rule.force = one_in(seed, 6);
    rule.reenter = one_in(seed, 6);
    rule.internal = one_in(seed, 3);
    rule.late = one_in(seed, 6);
    rule.immediate = trigger > 5 && !rule.late && one_in(seed, 12);
    rule.push = rule.to && one_in(seed, 12);
    rule.pop = !rule.to && one_in(seed, 4);
    rule.buffer_updates = one_in(seed, 5) ? 5 : 0;
    if (!rule.to || one_in(seed, 5))
        rule.statements = (stance_statements){&actions[test_random_below(seed, 5)], 1};
    assert_ok(stance_chart_add_rule(chart, &rule));
}

/* Values, choices, cooldowns, freezes, and timers that keep deadlines. S0 takes values. */
static void add_deciding_rule(uint64_t *seed, stance_chart *chart) {
    static const stance_statement choices[] = {
        {.kind = STANCE_DO_CHANGE, .name = "S0", .arguments = "n, 1", .value = "n"},
        {.kind = STANCE_DO_CHANGE, .name = "S1"},
        {.kind = STANCE_DO_CHANGE, .name = "S2", .value = "2"}};
    static const stance_statement actions[] = {
        {.kind = STANCE_DO_CHOOSE, .then = {choices, 3}},
        {.kind = STANCE_DO_FREEZE, .time = "rnd(0.1)"},
        {.kind = STANCE_DO_POST,
         .name = "e",
         .arguments = "rnd",
         .time = "n",
         .time_in_updates = true},
        {.kind = STANCE_DO_QUEUE, .name = "S0", .arguments = "3", .time = "0.1"}};
    stance_rule_desc rule = {.from = one_in(seed, 3) ? NULL : any_state(seed)};
    uint32_t trigger = test_random_below(seed, 6);
    rule.event = trigger < 2 ? "e" : NULL;
    rule.values = trigger < 2 ? value_names : NULL;
    rule.every_time = trigger == 2 ? "rnd(2, 20)" : NULL;
    rule.after_time = trigger == 3 ? "n + 3" : NULL;
    rule.time_in_updates = true;
    rule.every = trigger == 4 ? 0.21 : 0;
    rule.after = trigger == 5 ? 0.4 : 0;
    rule.overall = trigger > 3 || (trigger > 1 && one_in(seed, 2));
    if (one_in(seed, 2)) {
        rule.to = "S0";
        rule.arguments = trigger < 2 ? "q, p + n" : "ticks";
        rule.buffer_while = one_in(seed, 2) ? "a < 10 and going(S1) == 0" : NULL;
    } else {
        rule.statements = (stance_statements){&actions[test_random_below(seed, 4)], 1};
    }
    assert_ok(stance_chart_add_rule(chart, &rule));
}

static void add_deciding(uint64_t *seed, stance_chart *chart) {
    for (uint32_t rules = 1 + test_random_below(seed, 5); rules > 0; rules--)
        add_deciding_rule(seed, chart);
    assert_ok(stance_chart_add_statement(
        chart, any_state(seed), STANCE_ON_ENTER,
        &(stance_statement){.kind = STANCE_DO_COOLDOWN, .seconds = 0.2}));
    assert_ok(stance_chart_add_statement(
        chart, "S0", STANCE_ON_UPDATE,
        &(stance_statement){.kind = STANCE_DO_SET, .name = "a", .value = "p - q"}));
}

stance_chart *random_chart(uint64_t *seed, const stance_chart_desc *desc,
                           const stance_state_desc *callbacks) {
    stance_chart *chart = stance_chart_create(desc);
    add_states(seed, chart, callbacks);
    assert_ok(stance_chart_add_variable(chart, &(stance_variable_desc){.name = "a", .value = 5}));
    assert_ok(stance_chart_add_variable(chart, &(stance_variable_desc){.name = "b", .value = 0.5}));
    assert_ok(
        stance_chart_add_variable(chart, &(stance_variable_desc){.name = "n", .integer = true}));
    bool plain = one_in(seed, 3);
    for (uint32_t rules = 6 + test_random_below(seed, 24); rules > 0; rules--)
        (plain ? add_plain_rule : add_random_rule)(seed, chart);
    for (uint32_t locks = test_random_below(seed, 4); locks > 0; locks--) {
        stance_lock_desc lock = {.state = any_state(seed), .name = "commit", .until = "f"};
        lock.seconds = test_random_below(seed, 30) / 100.0;
        assert_ok(stance_chart_add_lock(chart, &lock));
    }
    for (uint32_t guards = test_random_below(seed, 3); guards > 0; guards--) {
        stance_guard_desc guard = {
            .state = any_state(seed), .name = "g", .gate = guards % 2, .when = "b < 2"};
        assert_ok(stance_chart_add_guard(chart, &guard));
    }
    if (!plain && one_in(seed, 2))
        add_deciding(seed, chart);
    return chart;
}

stance_result random_call(uint64_t *seed, stance_machine *machine) {
    const char *state = any_state(seed);
    const char *event = events[test_random_below(seed, 3)];
    stance_request request = {.payload = seed,
                              .payload_size = test_random_below(seed, 2) * sizeof *seed};
    request.force = one_in(seed, 4);
    request.reenter = one_in(seed, 4);
    request.lifetime = test_random_below(seed, 3) / 10.0;
    request.values[0] = test_random_below(seed, 3);
    switch (test_random_below(seed, 20)) {
    case 0:
        return one_in(seed, 2) ? stance_machine_stop(machine) : stance_machine_back(machine, NULL);
    case 1:
        return stance_machine_push(machine, state, &request);
    case 2:
        return stance_machine_pop(machine, &request);
    case 3:
    case 4:
        return stance_machine_queue(machine, state, &request);
    case 5:
        return stance_machine_lock(machine, state, NULL);
    case 6:
        return stance_machine_clear_locks(machine, NULL);
    case 7:
    case 8:
        return stance_machine_send(machine, event, NULL);
    case 9:
    case 10:
        return stance_machine_post(machine, event,
                                   &(stance_message){.delay = request.lifetime,
                                                     .other = 3,
                                                     .values = {1, request.values[0]}});
    case 11:
        return stance_machine_set_paused(machine, one_in(seed, 4));
    case 12:
        return stance_machine_set_time_scale(machine, one_in(seed, 3) ? 0.5 : 1);
    case 13:
        stance_machine_set_queue_phase(machine, (stance_queue_phase)test_random_below(seed, 3));
        return stance_machine_try_queue(machine);
    case 14:
        return stance_machine_freeze(machine, request.lifetime, 0);
    default:
        return stance_machine_change(machine, state, &request);
    }
}

void assert_legal_states(const stance_machine *machine) {
    const stance_chart *chart = stance_machine_chart(machine);
    for (stance_state_id id = 0; id <= RANDOM_STATES; id++) {
        const stn_state *state = chart->states[id];
        bool active =
            id ? stance_machine_is_active_id(machine, id) : stance_machine_current_id(machine) != 0;
        assert_false(active && state->history);
        uint32_t children = 0;
        uint32_t active_children = 0;
        for (const stn_state *child = state->first_child; child; child = child->next_sibling) {
            children++;
            active_children += stance_machine_is_active_id(machine, child->id);
        }
        uint32_t when_active = state->parallel ? children : children > 0;
        assert_int_equal(active_children, active ? when_active : 0);
    }
}
