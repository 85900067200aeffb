/* A row that wakes goes straight to the rule that a lone machine comes to by trying them all. */
#include "support/support.h"

#include <math.h>
#include <stance/stage.h>
#include <stdio.h>

static const float values[] = {-INFINITY, -2,   -1.5F, -0.0F, 0,        1e-40F, 0.1F,
                               1,         1.5F, 2,     3e9F,  INFINITY, NAN};
enum { VALUES = sizeof values / sizeof *values };

/* Only a batch can put any float at all in a lone machine's variable. */
static void fill_variables(const stance_batch *batch, void *data) {
    (void)data;
    for (size_t i = 0; i < batch->count; i++) {
        float value = *(const float *)stance_machine_user(stance_batch_machine(batch, i));
        stance_batch_floats(batch, 1)[batch->rows[i]] = value;
        stance_batch_integers(batch, 2)[batch->rows[i]] =
            fabsf(value) < 9 ? (int32_t)value : INT32_MIN;
    }
}

/* The timer wakes every row, whether or not the condition before it holds. */
static stance_chart *make_race(const char *condition) {
    stance_chart *chart = stance_chart_create(NULL);
    assert_ok(stance_chart_add_variable(chart, &(stance_variable_desc){.name = "f"}));
    assert_ok(
        stance_chart_add_variable(chart, &(stance_variable_desc){.name = "n", .integer = true}));
    const stance_state_desc states[] = {{.name = "Filling", .batch_update = fill_variables},
                                        {.name = "Outer"},
                                        {.name = "Asking", .parent = "Outer"},
                                        {.name = "Held"},
                                        {.name = "Failed"}};
    const stance_rule_desc rules[] = {{.from = "Filling", .to = "Asking", .after = 0.01},
                                      {.from = "Outer", .to = "Failed", .after = 0.01},
                                      {.from = "Asking", .to = "Outer", .after = 0.01},
                                      {.from = "Asking", .to = "Held", .when = condition}};
    for (size_t i = 0; i < sizeof states / sizeof *states; i++)
        assert_ok(stance_chart_add_state(chart, &states[i]));
    for (size_t i = 0; i < sizeof rules / sizeof *rules; i++)
        assert_ok(stance_chart_add_rule(chart, &rules[i]));
    return chart;
}

/* Gives for how many of the values the condition held. */
static int race_with_lone_machines(const char *condition) {
    stance_chart *chart = make_race(condition);
    stance_stage *stage = stance_stage_create(NULL);
    int held = 0;
    for (size_t i = 0; i < VALUES; i++)
        assert_true(stance_stage_spawn(stage, chart, &(stance_spawn){.user = (void *)&values[i]}));
    for (int tick = 0; tick < 3; tick++)
        assert_ok(stance_stage_tick(stage));
    for (size_t i = 0; i < VALUES; i++) {
        stance_machine *lone = stance_machine_create(chart, (void *)&values[i]);
        assert_ok(stance_machine_start(lone));
        for (int tick = 0; tick < 3; tick++)
            assert_ok(stance_machine_update(lone, 1.0 / 60));
        const char *state =
            stance_machine_current(stance_target_machine(stage, (stance_target)i + 1));
        if (stance_machine_is_active(lone, "Outer") || !stance_machine_is_active(lone, state))
            fail_msg("%s for %g: %s on a stage, and %s alone", condition, values[i], state,
                     stance_machine_current(lone));
        held += stance_machine_is_active(lone, "Held");
        stance_machine_destroy(lone);
    }
    assert_ok(stance_stage_destroy(stage));
    stance_chart_destroy(chart);
    return held;
}

TEST(every_test_of_a_variable_holds_on_a_stage_as_it_does_alone) {
    static const char *const forms[][2] = {{"f", ""},           {"n", ""},
                                           {"not (f", ")"},     {"not (n", ")"},
                                           {"n < 2 and f", ""}, {"n < 2 and f > -2 and n", ""}};
    static const char *const relations[] = {"<", "<=", "==", "!=", ">=", ">"};
    static const char *const numbers[] = {"0", "1", "-1.5", "0.1", "3000000000"};
    int held = 0, races = 0;
    for (size_t form = 0; form < sizeof forms / sizeof *forms; form++) {
        for (size_t relation = 0; relation < sizeof relations / sizeof *relations; relation++) {
            for (size_t number = 0; number < sizeof numbers / sizeof *numbers; number++, races++) {
                char condition[64];
                (void)snprintf(condition, sizeof condition, "%s %s %s%s", forms[form][0],
                               relations[relation], numbers[number], forms[form][1]);
                held += race_with_lone_machines(condition);
            }
        }
    }
    assert_in_range(held, races * VALUES / 4, races * VALUES * 3 / 4);
}

enum { WRITTEN_ROWS = 140, MOST_LENT = 3 };

typedef struct {
    float *column;
    stance_machine *receiver; /* or NULL, to write to the column */
    const char *variable;
    uint32_t row;
} meddling;

static void meddle(stance_machine *machine, void *data) {
    (void)machine;
    const meddling *self = data;
    if (self->receiver)
        assert_ok(stance_machine_set(self->receiver, self->variable, 1));
    else
        self->column[self->row] = 1;
}

static stance_chart *make_meddled_chart(meddling *self, int lent) {
    static const char *const variables[MOST_LENT] = {"a", "b", "c"};
    static const char *const conditions[MOST_LENT] = {"a > 0", "b > 0", "c > 0"};
    stance_chart *chart = stance_chart_create(NULL);
    const stance_state_desc states[] = {{.name = "Waiting"},
                                        {.name = "Meddling", .enter = meddle, .data = self},
                                        {.name = "Seen"},
                                        {.name = "Missed"}};
    for (size_t i = 0; i < sizeof states / sizeof *states; i++)
        assert_ok(stance_chart_add_state(chart, &states[i]));
    for (int i = 0; i < lent; i++) {
        self->variable = variables[i];
        assert_ok(stance_chart_add_variable(chart, &(stance_variable_desc){.name = variables[i]}));
        assert_ok(stance_chart_add_rule(
            chart, &(stance_rule_desc){.from = "Waiting", .to = "Seen", .when = conditions[i]}));
    }
    assert_ok(stance_chart_add_variable(chart, &(stance_variable_desc){.name = "part"}));
    assert_ok(stance_chart_add_rule(
        chart, &(stance_rule_desc){.from = "Waiting", .to = "Meddling", .when = "part == 1"}));
    assert_ok(stance_chart_add_rule(
        chart, &(stance_rule_desc){.from = "Waiting", .to = "Missed", .when = "part == 2"}));
    return chart;
}

/* The written row is asleep, or awake and about to fire a later rule. */
static void write_ahead(stance_simd simd, uint32_t writer, uint32_t written, bool awake,
                        bool by_call) {
    int lent = 1 + (int)((writer + written) % MOST_LENT);
    meddling self = {.row = written};
    stance_chart *chart = make_meddled_chart(&self, lent);
    stance_stage *stage = stance_stage_create(&(stance_stage_desc){.simd = simd});
    stance_machine *machines[WRITTEN_ROWS];
    for (size_t row = 0; row < WRITTEN_ROWS; row++)
        machines[row] = stance_target_machine(stage, stance_stage_spawn(stage, chart, NULL));
    for (uint32_t id = 1; !by_call && id <= (uint32_t)lent; id++)
        self.column = stance_stage_floats(stage, chart, stance_chart_variable_name(chart, id));
    self.receiver = by_call ? machines[written] : NULL;
    assert_ok(stance_stage_tick(stage));
    assert_ok(stance_machine_set(machines[writer], "part", 1));
    if (awake)
        assert_ok(stance_machine_set(machines[written], "part", 2));
    assert_ok(stance_stage_tick(stage));
    assert_string_equal(stance_machine_current(machines[written]), "Seen");
    assert_ok(stance_stage_destroy(stage));
    stance_chart_destroy(chart);
}

static void write_at_every_distance(stance_simd simd, uint32_t writer) {
    for (uint32_t written = writer + 1; written < WRITTEN_ROWS; written++) {
        write_ahead(simd, writer, written, false, false);
        write_ahead(simd, writer, written, true, false);
    }
    write_ahead(simd, writer, writer + 2, true, true);
}

TEST(a_write_to_a_later_row_counts_on_the_same_tick_at_any_distance) {
    static const uint32_t writers[] = {0, 7, 62, 100, 131};
    for (stance_simd simd = STANCE_SIMD_SCALAR; simd <= STANCE_SIMD_WASM; simd++)
        for (size_t i = 0; i < sizeof writers / sizeof *writers && stance_simd_available(simd); i++)
            write_at_every_distance(simd, writers[i]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_test_of_a_variable_holds_on_a_stage_as_it_does_alone),
        cmocka_unit_test(a_write_to_a_later_row_counts_on_the_same_tick_at_any_distance),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
