/* A lone machine's short cuts change only its speed. One that is observed takes none of them. */
#include "random_chart.h"

#include "base/bytes.h"
#include "support/command.h"

enum { STATES = 5, CHARTS = 300, STEPS = 150 };

static const char *const state_names[STATES] = {"S0", "S1", "S2", "S3", "S4"};
static const char *const event_names[] = {"e", "f", "e.x", "g"};

typedef struct {
    uint64_t seed, history;
    stance_machine *machine;
} twin;

static bool one_in(uint64_t *seed, uint32_t count) {
    return test_random_below(seed, count) == 0;
}

static void note(twin *self, uint64_t what) {
    self->history = stn_hash_mix(self->history, what);
}

static void note_text(twin *self, const char *text) {
    note(self, text ? stn_hash_bytes(1, text, strlen(text)) : 0);
}

static void note_machine(twin *self) {
    double seconds = stance_machine_state_time(self->machine);
    note(self, stn_hash_bytes(stance_machine_current_id(self->machine), &seconds, sizeof seconds));
    note(self, stance_machine_state_updates(self->machine));
}

static void make_any_call(twin *self) {
    uint64_t *seed = &self->seed;
    stance_machine *machine = self->machine;
    stance_variable_id variable = 1 + test_random_below(seed, 3);
    uint32_t kind = test_random_below(seed, 16);
    stance_result result;
    if (kind == 0)
        result = random_call(seed, machine);
    else if (kind < 3)
        result = stance_machine_change_id(machine, 1 + test_random_below(seed, STATES), NULL);
    else if (kind < 7)
        result = stance_machine_send(machine, event_names[test_random_below(seed, 4)], NULL);
    else if (kind == 7)
        result = stance_machine_clear_locks(machine, NULL);
    else
        result = stance_machine_set_id(machine, variable, random_input(seed, variable == 3));
    note(self, result.status);
}

static void on_callback(stance_machine *machine, void *data) {
    (void)data;
    twin *self = stance_machine_user(machine);
    const stance_transition *transition = stance_machine_transition(machine);
    const stance_event *event = stance_machine_event(machine);
    note_machine(self);
    note_text(self, event ? event->name : NULL);
    if (transition) {
        note_text(self, transition->source);
        note_text(self, transition->target);
        note(self, transition->cause + 16U * transition->rule);
    }
    if (one_in(&self->seed, 5))
        make_any_call(self);
}

static void on_update(stance_machine *machine, double seconds, void *data) {
    note(stance_machine_user(machine), stn_hash_bytes(0, &seconds, sizeof seconds));
    on_callback(machine, data);
}

static void add_simple_rule(uint64_t *seed, stance_chart *chart) {
    static const char *const relations[] = {"<", "<=", ">", ">=", "==", "!="};
    static const char *const numbers[] = {"0", "0.1", "1", "2", "-3", "10", "1e-40", "16777217"};
    static const char *const rests[] = {"", "", "", " and b < 2", " or n > 1", " or a"};
    char variable = "abn"[test_random_below(seed, 3)];
    const char *relation = relations[test_random_below(seed, 6)];
    const char *number = numbers[test_random_below(seed, 8)];
    const char *when =
        test_format("%c %s %s%s", variable, relation, number, rests[test_random_below(seed, 6)]);
    stance_rule_desc rule = {.to = state_names[test_random_below(seed, STATES)]};
    uint32_t trigger = test_random_below(seed, 8);
    rule.from = one_in(seed, 8) ? NULL : state_names[test_random_below(seed, STATES)];
    rule.event = trigger < 4 ? event_names[test_random_below(seed, 3)] : NULL;
    rule.after = trigger == 4 ? (1 + test_random_below(seed, 9)) / 60.0 : 0;
    rule.after_updates = trigger == 5 ? 1 + test_random_below(seed, 9) : 0;
    rule.when = trigger > 5 || one_in(seed, 8) ? when : NULL;
    rule.reenter = one_in(seed, 6);
    rule.action = one_in(seed, 8) ? on_callback : NULL;
    assert_ok(stance_chart_add_rule(chart, &rule));
}

static stance_chart *make_simple_chart(uint64_t *seed, test_faults *faults) {
    static const stance_variable_desc variables[] = {
        {.name = "a"}, {.name = "b"}, {.name = "n", .integer = true}};
    stance_chart *chart =
        stance_chart_create(&(stance_chart_desc){.on_fault = test_on_fault, .fault_data = faults});
    for (size_t i = 0; i < 3; i++)
        assert_ok(stance_chart_add_variable(chart, &variables[i]));
    bool nested = one_in(seed, 4);
    for (size_t i = 0; i < STATES; i++) {
        stance_state_desc state = {.name = state_names[i], .enter = on_callback};
        state.exit = one_in(seed, 2) ? on_callback : NULL;
        state.update = one_in(seed, 2) ? on_update : NULL;
        state.parent = nested && i > 2 ? "S1" : NULL;
        state.final = i == STATES - 1 && one_in(seed, 3);
        assert_ok(stance_chart_add_state(chart, &state));
    }
    for (uint32_t left = 3 + test_random_below(seed, 14); left > 0; left--)
        add_simple_rule(seed, chart);
    if (one_in(seed, 3))
        assert_ok(stance_chart_add_lock(
            chart, &(stance_lock_desc){.state = "S2", .seconds = 0.05, .until = "f"}));
    return chart;
}

static void ignore_notice(const stance_machine *machine, const stance_notice *notice, void *data) {
    (void)machine, (void)notice, (void)data;
}

static void take_step(twin *self) {
    make_any_call(self);
    note(self,
         stance_machine_update(self->machine, test_random_below(&self->seed, 3) / 60.0).status);
    note_machine(self);
}

TEST(an_unobserved_machine_does_all_that_an_observed_one_does) {
    for (uint64_t number = 0; number < CHARTS; number++) {
        uint64_t seed = number;
        test_faults faults = {0};
        stance_chart *chart = make_simple_chart(&seed, &faults);
        twin twins[2] = {{.seed = seed}, {.seed = seed}};
        for (int i = 0; i < 2; i++)
            twins[i].machine = stance_machine_create(chart, &twins[i]);
        assert_ok(stance_machine_add_observer(twins[1].machine, ignore_notice, NULL));
        for (int step = 0; step < STEPS; step++) {
            take_step(&twins[0]);
            take_step(&twins[1]);
            if (twins[0].history != twins[1].history)
                fail_msg("seed %d: they differ at step %d", (int)number, step);
        }
        for (int i = 0; i < 2; i++)
            assert_ok(stance_machine_destroy(twins[i].machine));
        stance_chart_destroy(chart);
    }
}

TEST(an_event_that_waits_for_a_late_rule_leaves_delayed_ones_in_order) {
    static const stance_statement posts[] = {{.kind = STANCE_DO_POST, .name = "e", .seconds = 0.02},
                                             {.kind = STANCE_DO_POST, .name = "f", .updates = 2}};
    static const stance_rule_desc rules[] = {{.from = "S0", .to = "S1", .event = "e"},
                                             {.from = "S0", .to = "S2", .event = "f"},
                                             {.from = "S0", .event = "g", .late = true}};
    stance_machine *machine = stance_machine_create(NULL, NULL);
    stance_chart *chart = stance_machine_chart(machine);
    for (size_t i = 0; i < 3; i++)
        assert_ok(stance_chart_add_state(chart, &(stance_state_desc){.name = state_names[i]}));
    for (size_t i = 0; i < 3; i++)
        assert_ok(stance_chart_add_rule(chart, &rules[i]));
    for (size_t i = 0; i < 2; i++)
        assert_ok(stance_chart_add_statement(chart, "S0", STANCE_ON_ENTER, &posts[i]));
    assert_ok(stance_machine_start(machine));
    assert_ok(stance_machine_update(machine, 0.01));
    assert_ok(stance_machine_post(machine, "g", NULL));
    assert_ok(stance_machine_update(machine, 0.01));
    assert_ok(stance_machine_update(machine, 0.01));
    assert_string_equal(stance_machine_current(machine), "S1");
    assert_ok(stance_machine_destroy(machine));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_unobserved_machine_does_all_that_an_observed_one_does),
        cmocka_unit_test(an_event_that_waits_for_a_late_rule_leaves_delayed_ones_in_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
