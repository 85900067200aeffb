/* The explorer finds faults that are planted in the examples' scripts, and none in them as they
 * are. */
#include "records.h"

/* Both are a small part of what ten seconds allow. */
#define PLANTED_STEPS "150000"
#define STEPS "60000"

typedef struct {
    const char *example;
    const char *after, *cut, *put; /* the first `cut` that follows `after` becomes `put` */
    const char *finding;
} planted_fault;

static const planted_fault faults[] = {
    /* A way out is removed. */
    {"boxer.bas", "Swinging:", "WHEN DONE GOTO Still", "", "stuck in Swinging"},
    {"crowd.bas", "Flee:", "WHEN DONE GOTO Rest", "", "stuck in Flee"},
    {"platformer.bas", "Hurt:", "WHEN AFTER 0.6 GOTO Fall", "", "stuck in Hurt"},
    {"platformer.bas", "Taken:", "WHEN DONE DO REMOVE", "", "stuck in Taken"},
    {"rollback.bas", "Punch:", "WHEN DONE GOTO Ready", "", "stuck in Punch"},
    {"rollback.bas", "Reel:", "WHEN DONE GOTO Ready", "", "stuck in Reel"},
    {"terrain.bas", "Follow:", "WHEN DONE GOTO Reach", "", "stuck in Follow"},
    {"fight/fight.bas", "Attack:", "WHEN DONE GOTO Ready", "", "stuck in Attack"},
    {"fight/fight.bas", "STATE Goblin", "FINAL", "", "stuck in Dead"},
    {"scripts/creature.bas", "Walk:", "WHEN DONE GOTO Idle", "", "stuck in Walk"},
    /* A marker is misnamed, as one of another clip. */
    {"boxer.bas", "WHEN MARKER", "\"hit\"", "\"down\"", "stuck in Still"},
    {"fight/fight.bas", "LOCK commit", "\"recover\"", "\"down\"", "stuck in Attack"},
    /* A variable is overspent. */
    {"fight/fight.bas", "STATE Knight", "WHEN EVENT hit AND hp <= 1",
     "ALWAYS hp >= 0\nWHEN EVENT hit AND hp < 0", "(hp = -1)"},
    {"fight/fight.bas", "STATE Goblin", "WHEN EVENT hit DO hp -= 1",
     "ALWAYS hp >= 0\nWHEN EVENT hit DO hp -= 4", "(hp = -1)"},
    {"scripts/creature.bas", "Idle:", "WHEN walks >= 3", "ALWAYS walks <= 3\nWHEN walks > 3",
     "(walks = 4)"},
};

static const char *plant(const planted_fault *fault) {
    const char *text =
        test_read_file(test_format("%s/examples/%s", TEST_SOURCE_DIR, fault->example), NULL);
    const char *from = strstr(text, fault->after), *at = from ? strstr(from, fault->cut) : NULL;
    if (!at) {
        fail_msg("%s has no \"%s\" after \"%s\"", fault->example, fault->cut, fault->after);
        return NULL;
    }
    return test_scratch_text("planted.bas", test_format("%.*s%s%s", (int)(at - text), text,
                                                        fault->put, at + strlen(fault->cut)));
}

TEST(nine_in_ten_planted_faults_are_found_and_their_scenarios_show_them) {
    size_t count = sizeof faults / sizeof *faults, missed = 0;
    for (size_t i = 0; i < count; i++) {
        const char *script = plant(&faults[i]), *out = test_scratch_path(test_format("out%zu", i));
        test_output found = test_stance("explore", script, "--steps", PLANTED_STEPS, "--out", out,
                                        "--functions", "GROUND=0");
        if (found.status != 1 || !strstr(found.out, faults[i].finding)) {
            print_message("missed in %s: %s\n", faults[i].example, faults[i].finding);
            missed++;
            continue;
        }
        test_output tested = test_stance("test", out);
        assert_contains(tested.out, "\n0 passed");
        assert_null(strstr(tested.out, "could not be run"));
    }
    assert_in_range(missed, 0, count / 10);
}

TEST(nothing_is_found_in_the_examples_as_they_are) {
    static const char *const examples[] = {
        "boxer.bas",   "crowd.bas",       "platformer.bas",       "rollback.bas",
        "terrain.bas", "fight/fight.bas", "scripts/creature.bas", "dungeon/dungeon.bas"};
    for (size_t i = 0; i < sizeof examples / sizeof *examples; i++) {
        const char *script = test_format("%s/examples/%s", TEST_SOURCE_DIR, examples[i]);
        assert_exit(test_stance("explore", script, "--steps", STEPS, "--functions", "GROUND=0"), 0);
    }
}

TEST(nothing_is_found_in_the_luau_examples) {
    static const char *const examples[] = {"arena.luau", "scripts/creature.luau",
                                           "scripts/guard.luau"};
    for (size_t i = 0; i < sizeof examples / sizeof *examples; i++) {
        test_output found =
            test_stance("explore", test_format("%s/examples/%s", TEST_SOURCE_DIR, examples[i]),
                        "--steps", STEPS);
        if (strstr(found.err, "built without"))
            skip();
        assert_exit(found, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nine_in_ten_planted_faults_are_found_and_their_scenarios_show_them),
        cmocka_unit_test(nothing_is_found_in_the_examples_as_they_are),
        cmocka_unit_test(nothing_is_found_in_the_luau_examples),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
