/* Whatever the checker says of a random chart, running that chart must never prove wrong. */
#include "check/findings.h"
#include "machine/evaluate.h"
#include "support/data_chart.h"

#include <math.h>

enum { MOST = 64, KINDS = STANCE_FINDING_MISSING_MARKER + 1 };

typedef struct {
    bool unreachable[MOST], dead_end[MOST], silent[MOST];
    int counts[KINDS];
    uint64_t seed;
} claims;

static void keep_claim(const stance_finding *finding, void *data) {
    claims *said = data;
    said->counts[finding->kind]++;
    said->unreachable[finding->state] |= finding->kind == STANCE_FINDING_UNREACHABLE;
    said->dead_end[finding->state] |= finding->kind == STANCE_FINDING_DEAD_END;
    said->silent[finding->rule] |= strstr(finding->message, " never fires: ") != NULL;
}

static void test_entry(const stance_machine *machine, const stance_notice *notice, void *data) {
    (void)machine;
    const claims *said = data;
    if (notice->kind == STANCE_NOTICE_ENTER && said->unreachable[notice->state])
        fail_msg("seed %d enters the unreachable state %u", (int)said->seed, notice->state);
}

static void test_verdict(const stance_machine *machine, const stn_rule *rule,
                         stance_state_id source, stn_verdict verdict, void *data) {
    (void)machine, (void)source;
    const claims *said = data;
    if (verdict == STN_VERDICT_FIRED && said->silent[rule->id])
        fail_msg("seed %d fires the silent rule %u", (int)said->seed, rule->id);
}

static void take_step(stance_machine *machine, uint64_t *seed) {
    static const double values[] = {NAN, INFINITY, -1, 0, 0.1, 2, 2.5, 3};
    uint32_t roll = test_random_below(seed, 8);
    if (roll < 2)
        stance_machine_send(machine, data_chart_event(seed), NULL);
    else if (roll == 2)
        stance_machine_post(machine, data_chart_event(seed), NULL);
    else if (roll == 3)
        stance_machine_set(machine, "hp", values[test_random_below(seed, 8)]);
    else if (roll == 4)
        stance_machine_set(machine, "count", values[1 + test_random_below(seed, 7)]);
    else
        stance_machine_update(machine, 0.125);
}

static void test_claims(stance_chart *chart, claims *said, uint64_t *seed) {
    stance_machine *machine = stance_machine_create(chart, NULL);
    stn_observer observer = {
        .row = STN_EVERY_ROW, .notice = test_entry, .verdict = test_verdict, .data = said};
    assert_true(stn_store_add_observer(stn_machine_store(machine), &observer));
    assert_ok(stance_machine_add_observer(machine, test_entry, said));
    stance_machine_start(machine);
    bool stuck[MOST] = {false};
    for (int step = 0; step < 40; step++) {
        take_step(machine, seed);
        for (stance_state_id id = 1; id <= chart->state_count; id++) {
            if (stuck[id] && !stance_machine_is_active_id(machine, id))
                fail_msg("seed %d leaves the dead end %u", (int)said->seed, id);
            stuck[id] = said->dead_end[id] && stance_machine_is_active_id(machine, id);
        }
    }
    stance_machine_destroy(machine);
}

TEST(running_a_random_chart_never_contradicts_a_finding) {
    int counts[KINDS] = {0};
    for (uint64_t first_seed = 1; first_seed <= 2000; first_seed++) {
        uint64_t seed = first_seed;
        claims said = {.seed = seed};
        stance_chart *chart = data_chart_make(&seed, (data_chart_shape){.sparse = seed % 2});
        stance_check_desc desc = {.on_finding = keep_claim, .data = &said};
        assert_ok(stance_chart_check(chart, &desc, NULL));
        test_claims(chart, &said, &seed);
        stance_chart_destroy(chart);
        for (int kind = 0; kind < KINDS; kind++)
            counts[kind] += said.counts[kind];
    }
    for (int kind = STANCE_FINDING_UNREACHABLE; kind <= STANCE_FINDING_NEVER_HOLDS; kind++)
        assert_true(counts[kind] > 30);
}

static void add_condition(text_buffer *text, uint64_t *seed, int depth, bool *has_choice) {
    static const char *const signs[] = {"<", "<=", ">", ">=", "==", "!="};
    if (depth == 0) {
        bool negated = test_random_below(seed, 4) == 0;
        bool whole = test_random_below(seed, 3) == 0;
        const char *sign = signs[test_random_below(seed, whole ? 5 : 6)];
        /* Several values that an integer must differ from are more than the checker follows. */
        *has_choice |= whole && negated && sign[0] == '=';
        text_add(text, "%s(%s %s %u)", negated ? "!" : "", whole ? "n" : "a", sign,
                 test_random_below(seed, 3));
        return;
    }
    bool choice = test_random_below(seed, 6) == 0;
    *has_choice |= choice;
    text_add(text, "(");
    add_condition(text, seed, depth - 1, has_choice);
    text_add(text, choice ? " or " : " and ");
    add_condition(text, seed, depth - 1, has_choice);
    text_add(text, ")");
}

static bool some_values_meet(stance_chart *chart) {
    stance_machine *machine = stance_machine_create(chart, NULL);
    bool met = false;
    for (int i = 0; i < 8 * 5; i++) {
        int whole = i / 8 - 1;
        stance_machine_set(machine, "a", i % 8 == 7 ? NAN : i % 8 * 0.5 - 0.5);
        stance_machine_set(machine, "n", whole);
        met |= stn_is_true(stn_machine_evaluate(machine, 1, chart->rules[0]->when));
    }
    stance_machine_destroy(machine);
    return met;
}

TEST(a_condition_is_reported_only_when_no_values_meet_it) {
    uint64_t seed = 1;
    int reported = 0;
    for (int round = 0; round < 3000; round++) {
        text_buffer text = {0};
        bool has_choice = false;
        add_condition(&text, &seed, 2, &has_choice);
        stance_chart *chart = stance_chart_create(NULL);
        stance_chart_add_variable(chart, &(stance_variable_desc){.name = "a"});
        stance_chart_add_variable(chart, &(stance_variable_desc){.name = "n", .integer = true});
        stance_chart_add_state(chart, &(stance_state_desc){.name = "A"});
        assert_ok(
            stance_chart_add_rule(chart, &(stance_rule_desc){.from = "A", .when = text.bytes}));
        stance_check_summary summary;
        assert_ok(stance_chart_check(chart, NULL, &summary));
        bool met = some_values_meet(chart);
        if (summary.findings > 0 ? met : !met && !has_choice)
            fail_msg("%s is wrongly %s", text.bytes, met ? "reported" : "passed");
        reported += (int)summary.findings;
        stance_chart_destroy(chart);
        text_free(&text);
    }
    assert_true(reported > 500);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(running_a_random_chart_never_contradicts_a_finding),
        cmocka_unit_test(a_condition_is_reported_only_when_no_values_meet_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
