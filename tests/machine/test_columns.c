/* Column programs change only how fast a crowd runs: random charts give the same bits as lone
 * machines do, and as a stage does that runs every row by itself. */
#include "random_chart.h"

#include "machine/store/observers.h"
#include "support/command.h"

#include <stance/stage.h>

enum { SEEDS = 12, STATES = 7, VARIABLES = 4, TICKS = 40, MOST_ROWS = 700 };

static const char *const state_names[STATES] = {"S0", "S1", "S2", "S3", "S4", "S5", "S6"};
static const char *const variable_names[VARIABLES] = {"a", "b", "c", "n"};

typedef struct {
    uint64_t seed;
    bool on_stage; /* it may use what only a stage has */
} author;

static bool chance(author *self, uint32_t one_in) {
    return test_random_below(&self->seed, one_in) == 0;
}

#define PICK(self, list) (list)[test_random_below(&(self)->seed, sizeof(list) / sizeof *(list))]

static const char *random_truth(author *self, int depth);

static const char *random_number(author *self, int depth) {
    static const char *const leaves[] = {"a",  "b", "c",  "n",    "a",     "b",    "0.1", "2",
                                         "-3", "0", "dt", "time", "ticks", "self", "1e38"};
    static const char *const seen[] = {"x",
                                       "y",
                                       "z",
                                       "yaw",
                                       "distance(n)",
                                       "distance(n)",
                                       "distance(a, 0, 1)",
                                       "n.a",
                                       "n.n.x",
                                       "token",
                                       "count(T, 3)",
                                       "nearest(T)",
                                       "angle(n)",
                                       "exists(n)",
                                       "in(n, S1)",
                                       "held(go)",
                                       "touching(T)"};
    static const char *const unary[] = {"-(%s)",   "abs(%s)", "sgn(%s)",   "sqrt(%s)",
                                        "int(%s)", "sin(%s)", "after(%s)", "rnd(%s)"};
    static const char *const binary[] = {
        "(%s + %s)",   "(%s - %s)",      "(%s * %s)",         "(%s / %s)",        "(%s %% %s)",
        "min(%s, %s)", "max(%s, 1, %s)", "clamp(%s, -1, %s)", "lerp(%s, %s, 0.3)"};
    if (depth == 0 || chance(self, 4))
        return self->on_stage && chance(self, 3) ? PICK(self, seen) : PICK(self, leaves);
    if (chance(self, 10))
        return test_format("(%s)", random_truth(self, depth - 1));
    const char *first = random_number(self, depth - 1);
    if (chance(self, 3))
        return test_format(PICK(self, unary), first);
    const char *second = random_number(self, depth - 1);
    return test_format(PICK(self, binary), first, second);
}

static const char *random_truth(author *self, int depth) {
    static const char *const relations[] = {"<", "<=", ">", ">=", "==", "!=", "<", ">"};
    static const char *const joints[] = {"(%s and %s)", "(%s and %s)", "(%s or %s)",
                                         "not (%s or %s)"};
    if (depth > 0 && chance(self, 2)) {
        const char *first = random_truth(self, depth - 1), *second = random_truth(self, depth - 1);
        return test_format(PICK(self, joints), first, second);
    }
    if (chance(self, 8))
        return chance(self, 2) ? random_number(self, 1)
                               : test_format("in(%s)", PICK(self, state_names));
    const char *left = random_number(self, depth), *right = random_number(self, depth / 2);
    return test_format("(%s %s %s)", left, PICK(self, relations), right);
}

static stance_statement random_assignment(author *self) {
    const char *name = self->on_stage && chance(self, 12) ? "token" : PICK(self, variable_names);
    const char *value = random_number(self, (int)test_random_below(&self->seed, 3));
    if (chance(self, 2))
        value = test_format("%s %c (%s)", name, chance(self, 2) ? '+' : '-', value);
    return (stance_statement){.kind = STANCE_DO_SET, .name = name, .value = value};
}

static void add_random_statements(author *self, stance_chart *chart, const char *state) {
    while (!chance(self, 2)) {
        stance_statement branches[2] = {random_assignment(self)};
        branches[1] = random_assignment(self);
        stance_statement statement = branches[0];
        if (chance(self, 3))
            statement = (stance_statement){.kind = STANCE_DO_IF,
                                           .value = random_truth(self, 1),
                                           .then = {branches, 1},
                                           .otherwise = {branches + 1, chance(self, 2)}};
        assert_ok(stance_chart_add_statement(chart, state, STANCE_ON_UPDATE, &statement));
    }
    stance_statement others[] = {
        {.kind = STANCE_DO_POST, .name = "e", .seconds = 0.13},
        {.kind = STANCE_DO_POST, .name = "e", .updates = 5},
        {.kind = STANCE_DO_PLACE, .value = "x + 1, self % 3 - 1, self % 7"}};
    if (chance(self, 2))
        assert_ok(stance_chart_add_statement(
            chart, state, STANCE_ON_ENTER,
            &others[test_random_below(&self->seed, 2U + self->on_stage)]));
}

static void add_random_rules(author *self, stance_chart *chart) {
    for (uint32_t left = 2 + test_random_below(&self->seed, 8); left > 0; left--) {
        stance_statement action = random_assignment(self);
        stance_rule_desc rule = {.from = chance(self, 10) ? NULL : PICK(self, state_names)};
        rule.to = chance(self, 6) ? NULL : PICK(self, state_names);
        rule.statements = (stance_statements){&action, !rule.to};
        rule.event = chance(self, 6) ? "e" : NULL;
        rule.after = !rule.event && chance(self, 3) ? 0.11 : 0;
        rule.when =
            (rule.event || rule.after > 0) && chance(self, 2) ? NULL : random_truth(self, 2);
        rule.late = chance(self, 5);
        assert_ok(stance_chart_add_rule(chart, &rule));
    }
}

/* The rows of one side, whose callbacks read and write each other's variables. */
typedef struct {
    stance_stage *stage; /* NULL for lone machines */
    stance_machine *machines[MOST_ROWS];
    float *kept; /* the array of `a`, once it has been asked for */
    uint32_t count;
    uint64_t history;
} side;

static side *running;

static void meddle(stance_machine *machine, void *data) {
    (void)data;
    uint32_t row = (uint32_t)(uintptr_t)stance_machine_user(machine);
    uint64_t draw = stn_hash_mix(running->history, row);
    uint32_t other =
        (row + running->count + (uint32_t)(draw >> 8) % (draw & 1 ? 9 : 600) - 3) % running->count;
    float seen = (float)stance_machine_get(running->machines[other], "b");
    running->history = stn_hash_mix(draw, seen > 1);
    if (draw % 5 > 0)
        return;
    float value = (float)(draw >> 60) - 8;
    if (!running->stage || (draw & 16)) {
        stance_machine_set(running->machines[other], "a", value);
        return;
    }
    if (!running->kept)
        running->kept = stance_stage_floats(running->stage, stance_machine_chart(machine), "a");
    running->kept[other] = value;
}

static void meddle_on_update(stance_machine *machine, double seconds, void *data) {
    (void)seconds;
    meddle(machine, data);
}

static void ignore_fault(stance_status status, const char *message, void *data) {
    (void)status, (void)message, (void)data;
}

static stance_chart *make_random_chart(author *self) {
    stance_chart *chart =
        stance_chart_create(&(stance_chart_desc){.name = "T", .on_fault = ignore_fault});
    for (int i = 0; i < VARIABLES; i++)
        assert_ok(stance_chart_add_variable(
            chart, &(stance_variable_desc){.name = variable_names[i], .integer = i == 3}));
    assert_ok(
        stance_chart_add_variable(chart, &(stance_variable_desc){.name = "token", .shared = true}));
    bool nested = chance(self, 2);
    for (uint32_t i = 0; i < STATES; i++) {
        stance_state_desc state = {.name = state_names[i], .enter = meddle};
        state.parent = nested && i > 0 && chance(self, 2)
                           ? state_names[test_random_below(&self->seed, i)]
                           : NULL;
        state.parallel = nested && chance(self, 6);
        state.update = chance(self, 10) ? meddle_on_update : NULL;
        assert_ok(stance_chart_add_state(chart, &state));
    }
    for (uint32_t i = 0; i < STATES; i++)
        add_random_statements(self, chart, state_names[i]);
    add_random_rules(self, chart);
    assert_ok(
        stance_chart_set_target_defaults(chart, &(stance_target_defaults){.shape.radius = 0.3F}));
    return chart;
}

static void ignore_verdict(const stance_machine *machine, const stn_rule *rule,
                           stance_state_id source, stn_verdict verdict, void *data) {
    (void)machine, (void)rule, (void)source, (void)verdict, (void)data;
}

static void ignore_notice(const stance_machine *machine, const stance_notice *notice, void *data) {
    (void)machine, (void)notice, (void)data;
}

static void populate(side *self, stance_chart *chart, uint64_t seed) {
    for (uint32_t row = 0; row < self->count; row++) {
        void *user = (void *)(uintptr_t)row; /* NOLINT(performance-no-int-to-ptr) */
        stance_spawn spawn = {.user = user, .position = {(float)(row % 30), 0, (float)(row % 23)}};
        self->machines[row] =
            self->stage
                ? stance_target_machine(self->stage, stance_stage_spawn(self->stage, chart, &spawn))
                : stance_machine_create(chart, user);
        /* A lone machine has the handle and the random stream of the first target. */
        if (!self->stage)
            stn_store_row(stn_machine_store(self->machines[row]), 0)->id = (int32_t)row + 1;
    }
    running = self;
    for (uint32_t row = 0; row < self->count; row++) {
        for (int i = 0; i < VARIABLES; i++)
            stance_machine_set(self->machines[row], variable_names[i],
                               i == 3 ? test_random_below(&seed, self->count + 9)
                                      : random_input(&seed, false));
        stance_machine_change(self->machines[row], state_names[test_random_below(&seed, STATES)],
                              NULL);
    }
}

static void run_side(side *self, int tick) {
    running = self;
    if (self->stage && tick % 9 == 3)
        assert_ok(stance_target_set_held(self->stage, STANCE_EVERY_TARGET, "go", tick % 2));
    if (self->stage)
        assert_ok(stance_stage_tick(self->stage));
    for (uint32_t row = 0; !self->stage && row < self->count; row++)
        stance_machine_update(self->machines[row], 1.0 / 60);
}

static void check_sides(const side *sides, uint64_t seed, int tick) {
    bool same = sides[0].history == sides[1].history;
    for (uint32_t row = 0; same && row < sides->count; row++) {
        const stance_machine *ours = sides[0].machines[row], *theirs = sides[1].machines[row];
        same = stance_machine_current_id(ours) == stance_machine_current_id(theirs);
        for (stance_variable_id id = 1; id <= VARIABLES; id++) {
            double values[2] = {stance_machine_get_id(ours, id), stance_machine_get_id(theirs, id)};
            same &= stn_hash_bytes(0, values, sizeof *values) ==
                    stn_hash_bytes(0, values + 1, sizeof *values);
        }
    }
    if (!same ||
        (sides[1].stage && stance_stage_hash(sides[0].stage) != stance_stage_hash(sides[1].stage)))
        fail_msg("seed %d: they differ on tick %d", (int)seed, tick);
}

static void compare_sides(uint64_t seed, stance_simd simd, bool on_stage) {
    static side sides[2];
    author writer = {seed, .on_stage = on_stage};
    stance_chart *chart = make_random_chart(&writer);
    for (int i = 0; i < 2; i++) {
        sides[i] = (side){.count = seed % 4 ? 90 : MOST_ROWS};
        if (i == 0 || on_stage)
            sides[i].stage = stance_stage_create(&(stance_stage_desc){.simd = simd});
        populate(&sides[i], chart, seed);
    }
    /* A row whose verdicts are wanted always gets an ordinary update. */
    stn_observer explainer = {STN_EVERY_ROW, ignore_notice, .verdict = ignore_verdict};
    assert_true(!on_stage ||
                stn_store_add_observer(stn_machine_store(sides[1].machines[0]), &explainer));
    for (int tick = 0; tick < TICKS; tick++) {
        run_side(&sides[0], tick);
        run_side(&sides[1], tick);
        check_sides(sides, seed, tick);
    }
    stance_stage_destroy(sides[0].stage);
    stance_stage_destroy(sides[1].stage);
    for (uint32_t row = 0; !on_stage && row < sides->count; row++)
        stance_machine_destroy(sides[1].machines[row]);
    stance_chart_destroy(chart);
}

static void compare_in_every_form(bool on_stage) {
    for (stance_simd simd = STANCE_SIMD_SCALAR; simd < 8; simd++)
        for (uint64_t seed = 0; seed < SEEDS && stance_simd_available(simd); seed++)
            compare_sides(seed + (uint64_t)10000 * simd, simd, on_stage);
}

TEST(a_crowd_equals_lone_machines_in_conditions_statements_callbacks_and_array_writes) {
    compare_in_every_form(false);
}

TEST(a_crowd_that_sees_moves_and_shares_equals_one_that_runs_every_row) {
    compare_in_every_form(true);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(
            a_crowd_equals_lone_machines_in_conditions_statements_callbacks_and_array_writes),
        cmocka_unit_test(a_crowd_that_sees_moves_and_shares_equals_one_that_runs_every_row),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
